"""Confirmatory factors, with robust tests, standardised estimates and modification indices."""

import pandas as pd

from benchmarks.cases import Case
from benchmarks.cases.efa import questionnaire, with_gaps
from manyvars.methods import cfa

_R = """fit <- lavaan::cfa("{}", d, std.lv = TRUE, estimator = "MLR", missing = "{}")"""
_R_CHECKS = "lavaan::fitMeasures(fit); lavaan::standardizedSolution(fit); lavaan::modindices(fit)"


def _case(rows: int, traits: int = 5, missing: float = 0) -> Case:
    scales = {f"f{f}": [f"item{5 * f + i}" for i in range(5)] for f in range(traits)}
    model = "; ".join(f"{name} =~ {' + '.join(items)}" for name, items in scales.items())

    def data() -> pd.DataFrame:
        return with_gaps(questionnaire(rows, traits), missing)

    gaps = f"{missing:.1%} missing" if missing else "complete"
    return Case(
        name=f"Confirmatory factors, {rows:,} x {5 * traits}, {gaps}",
        data=data,
        ours=lambda x: cfa.fit(x, scales=scales, impute=missing > 0),
        plain=None,
        r=_R.format(model, "ml" if missing else "listwise"),
        r_checks=_R_CHECKS,
    )


CASES = [_case(43_000), _case(900, 9), _case(2800, missing=0.007), _case(1100, 4, missing=0.05)]
