"""The Python calls in the tables of "Coming from R" run, in the order of the page."""

import re

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from support import ROOT

from manyvars import datasets
from manyvars.methods import cfa

PAGE = (ROOT / "book" / "from-r.md").read_text(encoding="utf-8")
IMPORTS = re.search(r"```python\n(.*?)```", PAGE, re.S)[1]
PYTHON_CELL = re.compile(r"^\| .+? \| `([^`]+)`.* \|$", re.M)
SECTIONS = {
    part.partition("\n")[0]: calls
    for part in PAGE.split("\n## ")[1:]
    if (calls := [call.replace(r"\|", "|") for call in PYTHON_CELL.findall(part)])
}


def examples(section):
    """The names that the page takes as given, as that section means them."""
    pupils = datasets.holzinger()
    x = pupils.loc[:, "t01_visperc":"t13_sccaps"].astype(float)
    z = (x - x.mean()) / x.std()
    d = x.iloc[:, 4:8].set_axis([*"abcy"], axis=1)
    d = d.assign(g=pupils["ageyr"].clip(12, 15).astype(str), h=pupils["school"], w=pupils["ageyr"])
    given = {
        "x": x,
        "z": z,
        "d": d,
        "y": pupils["t24_woody"],
        "new": d.head(),
        "file": datasets.path("iris.csv"),
    }
    if section == "Tables":
        return given | {"d": d.assign(id=d.index), "e": pd.DataFrame({"id": d.index})}
    if section == "Logistic regression":
        return given | {"d": d.assign(y=pupils["female"] - 1)}
    if section in ("Discriminant analysis", "Clusters and neighbours"):
        return given | {"y": pupils["school"], "new": z.head()}
    if section == "Multiple correspondence analysis":
        return given | {"x": datasets.tea().iloc[:, :8]}
    if section == "MANOVA and canonical correlation":
        return given | {"y": pupils.loc[:, "t20_deduction":"t24_woody"]}
    if section == "Trees and mixtures":
        return given | {"x": x.iloc[:60, :2], "a": d["g"], "b": d["h"]}
    if section == "Mixed models":
        return {"d": datasets.sleep().set_axis([*"yag"], axis=1)}
    if section == "Confirmatory factor analysis":
        scales = {"f": list(x)[4:9]}
        freed = cfa.fit(x, scales=scales, correlate=[tuple(scales["f"][:2])])
        return given | {"m0": cfa.fit(x, scales=scales), "m1": freed}
    two = ["PC1", "PC2"]
    return given | {
        "scores": z.iloc[:, :2].set_axis(two, axis=1),
        "loadings": x.corr().iloc[:, :2].set_axis(two, axis=1),
        "distances": pd.DataFrame(squareform(pdist(z.head(20)))),
        "r": x.corr(),
        "n": len(x),
        "items": (z.iloc[:, :3] > 0).astype(int),
        "counts": datasets.caithness(),
    }


def test_the_tables_are_found():
    assert len(SECTIONS) == PAGE.count("| R | Python |")


@pytest.mark.parametrize("section", SECTIONS)
def test_every_call_runs(section):
    names, failed = examples(section), {}
    exec(IMPORTS, names)
    for call in SECTIONS[section]:
        try:
            exec(call, names)
        except Exception as error:
            failed[call] = repr(error)
    plt.close("all")
    assert failed == {}
