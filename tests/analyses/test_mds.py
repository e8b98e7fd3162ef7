import numpy as np
import pandas as pd
import pytest
from support import ROOT, assert_close, r_fit, r_table

import manyvars
from manyvars import UserError

ROADS, PENGUINS = ROOT / "data/roads.csv", ROOT / "data/penguins.csv"


def test_the_report_agrees_with_r(analyse):
    columns = "Crm_prs,Crm_prp,Litercy,Donatns,Infants,Suicids"
    options = ["--id", "dept", "--columns", columns, "--metric", "manhattan"]
    report = analyse("mds", ROOT / "data/Guerry_85.dbf", *options)
    theirs = r_table("guerry-manhattan", "coordinates")
    assert_close(report.table("coordinates").loc[theirs.index], theirs, signs=True)
    assert_close(report.table("eigenvalues"), r_table("guerry-manhattan", "eigenvalues"))
    assert_close(report.fit[["n", "goodness_of_fit"]], r_fit("guerry-manhattan"))
    assert "goodness of fit is only 0.38" in report.text


def test_a_matrix_of_distances_is_mapped_as_such():
    ours = manyvars.analyse("mds", ROADS).tables["coordinates"].set_index("id")
    theirs = r_table("roads", "coordinates")
    assert_close(ours.loc[theirs.index], theirs, signs=True)


def test_a_nonmetric_map_reports_kruskals_stress_and_no_eigenvalues():
    report = manyvars.analyse("mds", ROADS, nonmetric=True)
    assert f"stress-1 was {r_fit('roads-distances')['stress']:.3f}, a fair fit" in report.text
    assert "eigenvalue" not in report.text


def test_supplementary_columns_describe_the_map_and_do_not_move_it():
    plain = manyvars.analyse("mds", PENGUINS, columns="bill_length_mm:flipper_length_mm")
    report = manyvars.analyse("mds", PENGUINS, supplementary="species,sex,body_mass_g")
    assert report.tables["coordinates"].equals(plain.tables["coordinates"])
    rows = report.tables["supplementary"].groupby("variable")["n"].max()
    assert rows.to_dict() == {"body_mass_g": 342, "sex": 333, "species": 342}
    assert "species with Dim1" in report.text


@pytest.mark.parametrize(
    "option", [{"metric": "manhattan"}, {"standardise": False}, {"predict": PENGUINS}]
)
def test_options_that_need_columns_are_refused_for_a_matrix(option):
    with pytest.raises(UserError) as error:
        manyvars.analyse("mds", ROADS, **option)
    assert error.value.option in option


def test_too_many_rows_are_refused():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(10_001, 2)), columns=["a", "b"])
    with pytest.raises(UserError, match="10,000"):
        manyvars.analyse("mds", data, metric="manhattan")


def test_a_category_that_makes_a_dimension_is_named():
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"side": ["left", "right"] * 20, "height": rng.normal(size=40)})
    report = manyvars.analyse("mds", x, metric="gower")
    first = report.model.coordinates["Dim1"]
    share = first.groupby(x["side"].to_numpy()).transform("mean").var() / first.var()
    assert f"Dim1 went most with side (η² = {share:.2f})" in report.text


def test_a_collapsed_map_is_not_called_a_good_fit():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(30, 6)) + 50 * (np.arange(30) % 2)[:, None]
    text = " ".join(
        manyvars.analyse("mds", pd.DataFrame(x).add_prefix("x"), nonmetric=True).text.split()
    )
    assert "no sign of a good map, because rows have collapsed" in text
    assert "good fit" not in text
