from functools import partial

import numpy as np
import pandas as pd

from benchmarks.cases import Case
from manyvars.methods import mixed

ROWS = 100_000


def grouped(rows: int, **groups: np.ndarray) -> pd.DataFrame:
    """A line in `x` with a level for each group, and a slope for each group of the first column."""
    rng = np.random.default_rng(2)
    data = pd.DataFrame({"x": rng.normal(size=rows)} | groups)
    effects = [rng.normal(size=(2, codes.max() + 1))[:, codes] for codes in groups.values()]
    slope = 1 + effects[0][1] / 2
    return data.assign(y=sum(e[0] for e in effects) + slope * data["x"] + rng.normal(size=rows))


def slopes() -> pd.DataFrame:
    return grouped(ROWS, g=np.random.default_rng(1).integers(5000, size=ROWS))


def nested() -> pd.DataFrame:
    pupil = np.random.default_rng(1).integers(20_000, size=ROWS)
    return grouped(ROWS, school=pupil // 100, room=pupil // 20, pupil=pupil)


def crossed() -> pd.DataFrame:
    person, item = np.random.default_rng(1).integers([1000, 300], size=(30_000, 2)).T
    return grouped(30_000, person=person, item=item)


def ratings() -> pd.DataFrame:
    """The shape of lme4's InstEval: students rate lecturers, some far more often than others."""
    rng, rows = np.random.default_rng(1), 73_000
    student, lecturer = rng.integers(3000, size=rows), (1100 * rng.random(rows) ** 2).astype(int)
    return grouped(rows, student=student, lecturer=lecturer, department=lecturer % 14)


def ours(data: pd.DataFrame, formula: str) -> object:
    return mixed.fit(data, formula=formula).tables()


def with_statsmodels(data: pd.DataFrame) -> object:
    import statsmodels.formula.api as smf

    return smf.mixedlm("y ~ x", data, groups="g", re_formula="~x").fit()


CASES = [
    Case(
        f"Mixed model, {name}",
        data,
        ours=partial(ours, formula=formula),
        plain=with_statsmodels if data is slopes else None,
        r=f"summary(lmerTest::lmer({formula}, d))",
    )
    for name, data, formula in [
        ("100,000 rows in 5,000 groups, random slope", slopes, "y ~ x + (x | g)"),
        ("100,000 rows in three nested levels", nested, "y ~ x + (1 | school/room/pupil)"),
        ("30,000 rows, 1,000 x 300 crossed", crossed, "y ~ x + (x | person) + (1 | item)"),
        (
            "73,000 rows, 3,000 x 1,100 x 14 crossed",
            ratings,
            "y ~ x + (1 | student) + (1 | lecturer) + (1 | department)",
        ),
    ]
]
