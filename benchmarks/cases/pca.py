"""Principal components, their scores and parallel analysis.

`prcomp` alone takes well under a second on these tables. The cost lies in parallel analysis, for
which R makes as many draws as we do on the wide tables, and 20 against our 1,000 on the tall one.
"""

from benchmarks import tables
from benchmarks.cases import Case
from benchmarks.cases.efa import parallel
from manyvars.methods import pca


def _case(rows: int, columns: int, draws: int = 50) -> Case:
    return Case(
        name=f"Principal components and parallel analysis, {rows:,} x {columns:,}",
        data=lambda: tables.wide(rows, columns).filter(like="x"),
        ours=lambda x: pca.fit(x).scores,
        plain=None,
        r="prcomp(d, scale. = TRUE)",
        r_checks=parallel(draws),
    )


CASES = [_case(90_000, 20, draws=20), _case(3_100, 400), _case(110, 3_700)]
