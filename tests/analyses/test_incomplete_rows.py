from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import manyvars
from manyvars.analyses._factors import incomplete
from manyvars.methods import efa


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


def test_missing_values_do_not_make_a_poor_model_look_fair():
    rng = np.random.default_rng(0)
    traits = rng.multivariate_normal([0, 0], [[1, 0.78], [0.78, 1]], 3000).repeat(4, axis=1)
    x = pd.DataFrame(traits + rng.normal(size=traits.shape)).add_prefix("q")
    gappy = x.mask(rng.random(x.shape) < 0.35)
    whole = efa.fit(x, factors=1).rmsea

    explored = manyvars.analyse("efa", gappy, factors=1, impute=True)
    assert explored.model.rmsea < 0.08 < whole
    assert explored.model.complete_rmsea == pytest.approx(whole, abs=0.01)
    assert "a poor fit" in explored.text

    confirmed = manyvars.analyse("cfa", gappy, scale="one=q0:q7", impute=True)
    assert confirmed.model.preferred.rmsea == pytest.approx(whole, abs=0.01)
    assert "poor_fit" in {f.code for f in explored.flags} & {f.code for f in confirmed.flags}
