from types import SimpleNamespace

import pandas as pd
import pytest

from manyvars.analyses._factors import incomplete


@pytest.mark.parametrize(("rmsea", "moved"), [(0.052, False), (0.07, True)])
def test_a_grade_moves_only_if_its_index_does(rmsea, moved):
    def summary(model):
        loadings = pd.DataFrame({"F1": [0.5, 0.6, 0.7]})
        return incomplete.Summary(loadings, 0.3, {}, {"the number": 1}, {"RMSEA": model.grade})

    complete = SimpleNamespace(grade=("fair", rmsea))
    model = SimpleNamespace(grade=("close", 0.049), complete_cases=complete)
    said = incomplete.verdict(model, summary, SimpleNamespace(label=str))
    assert ("another conclusion about the grade of the RMSEA" in said) == moved
    assert ("no conclusion moved" in said) != moved
