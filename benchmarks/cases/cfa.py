"""Confirmatory factors of a questionnaire.

Ours always finds robust statistics, standardised estimates and modification indices. R is asked
for them on complete rows, and only for the fit on incomplete ones.
"""

import pandas as pd

from benchmarks.cases import Case
from benchmarks.cases.efa import questionnaire, with_gaps
from manyvars.methods import cfa

_COMPLETE = """fit <- lavaan::cfa("{}", d, std.lv = TRUE, estimator = "MLR")
lavaan::fitMeasures(fit); lavaan::standardizedSolution(fit); lavaan::modindices(fit)"""
_INCOMPLETE = 'lavaan::cfa("{}", d, std.lv = TRUE, missing = "ml")'


def _case(rows: int, traits: int = 5, missing: float = 0) -> Case:
    scales = {f"f{f}": [f"item{5 * f + i}" for i in range(5)] for f in range(traits)}
    model = "; ".join(f"{name} =~ {' + '.join(items)}" for name, items in scales.items())

    def data() -> pd.DataFrame:
        return with_gaps(questionnaire(rows, traits), missing)

    gaps = f"{missing:.1%} missing" if missing else "with robust tests"
    return Case(
        name=f"Confirmatory factors, {rows:,} x {5 * traits}, {gaps}",
        data=data,
        ours=lambda x: cfa.fit(x, scales=scales, impute=missing > 0),
        plain=None,
        r=(_INCOMPLETE if missing else _COMPLETE).format(model),
    )


CASES = [_case(43_000), _case(900, 9), _case(2800, missing=0.007), _case(2000, missing=0.05)]
