import numpy as np
import pandas as pd
import pytest
from support import REFERENCE, ROOT, assert_close, r_fit, r_table

import manyvars
from manyvars import UserError, datasets

DATA = ROOT / "data"
CHILDREN = REFERENCE / "data" / "ca-children.csv"
PLANE = ["Dim1", "Dim2"]


@pytest.mark.parametrize("case", ["caithness", "authors"])
def test_a_file_of_counts_needs_no_options(case):
    report = manyvars.analyse("ca", DATA / f"{case}.csv")
    theirs = r_table(case, "coordinates")
    assert report.tables["coordinates"]["id"].tolist() == theirs["id"].tolist()
    assert_close(report.tables["coordinates"][PLANE], theirs[PLANE], signs=True)
    assert f"= {r_fit(case)['chi_square']:.1f}, p < 0.001" in report.text
    assert report.flags == []


def test_supplementary_rows_and_columns_agree_with_r(analyse):
    theirs = r_table("ca-children", "supplementary")
    report = analyse("ca", CHILDREN, "--supplementary", ",".join(theirs.index))
    ours = report.table("supplementary").set_index("id").loc[theirs.index]
    assert_close(ours[PLANE], theirs.iloc[:, :2], signs=True)
    assert_close(ours["cos2"], theirs.iloc[:, 2:].sum(axis=1))
    assert_close(report.fit["chi_square"], r_fit("ca-children")["chi_square"])
    assert "should not be named" in report.word_text  # the second dimension


def test_new_rows_are_placed_by_their_profiles_whatever_their_size():
    counts = pd.read_csv(CHILDREN).iloc[:, :6]
    new = counts[14:].set_index("id") * 1000
    report = manyvars.analyse("ca", counts[:14], predict=new.reset_index())
    theirs = r_table("ca-children", "supplementary").iloc[:4, :2]
    assert_close(report.tables["new_predictions"][PLANE], theirs, signs=True)


def test_a_category_of_rows_lies_at_their_weighted_mean():
    letters = datasets.authors()
    author = letters.index.str.split("(").str[1].str[:-1]
    frame = letters.assign(author=author, share=letters["e"] / letters.sum(axis=1))
    report = manyvars.analyse("ca", frame.reset_index(), supplementary="author,share")
    rows, masses = (
        r_table("authors", "coordinates").loc["row", PLANE],
        letters.sum(axis=1).to_numpy(),
    )
    means = [np.average(rows[author == a], 0, masses[author == a]) for a in sorted(set(author))]
    assert_close(report.tables["supplementary"].sort_values("id")[PLANE], means, signs=True)
    c = np.cov(frame["share"], rows["Dim2"], aweights=masses)
    found = report.tables["supplementary_correlations"]["Dim2"]
    assert_close(found.abs(), [abs(c[0, 1]) / np.sqrt(c[0, 0] * c[1, 1])])


def test_two_columns_of_cases_or_of_counted_cells_give_the_same_table():
    cells = datasets.caithness().stack().rename("Freq").reset_index()
    cases = cells.loc[cells.index.repeat(cells["Freq"]), ["eyes", "hair"]].reset_index(drop=True)
    for frame in (cells, cases):
        found = manyvars.analyse("ca", frame).tables["eigenvalues"]["eigenvalue"]
        assert_close(found, r_table("caithness", "eigenvalues")["eigenvalue"])


def test_a_supplementary_copy_of_a_column_falls_on_its_categories():
    tea = datasets.tea()
    frame = tea[["age_Q", "Tea"]].assign(again=tea["Tea"], age=tea["age"])
    report = manyvars.analyse("ca", frame, supplementary="again,age")
    assert_close(report.tables["supplementary"][PLANE], report.model.columns.coordinates)


def test_a_table_with_one_dimension_is_drawn(analyse):
    report = analyse("ca", DATA / "tea.csv", "--columns", "SPC,sex")
    assert "only 1 dimension" in report.text


@pytest.mark.parametrize(("file", "cure"), [("roads.csv", "mds"), ("tea.csv", "mca")])
def test_a_refusal_names_the_method_that_suits(file, cure):
    with pytest.raises(UserError, match=cure):
        manyvars.analyse("ca", DATA / file)


@pytest.mark.parametrize("from_cases", [False, True])
def test_the_cure_for_a_rare_row_takes_that_row_off_the_map(from_cases):
    names = pd.Index(["a", "b", "it's rare"], name="first answer")
    table = pd.DataFrame([[300, 200, 1], [200, 300, 1], [1, 1, 20]], names, list(names))
    table.loc["Ensemble"] = table.sum()  # which must not come back on the map
    cells = table.rename_axis(columns="second").stack().rename("Freq")
    data = (cells if from_cases else table).reset_index()
    options = {"counts": "Freq"} if from_cases else {}
    flags = manyvars.analyse("ca", data, **options).flags
    [cure] = next(flag for flag in flags if "the row 'it" in flag).settings
    cured = manyvars.analyse("ca", data, **options, **{cure.name: cure.value})
    assert cured.model.counts.shape == (2, 3)


def test_the_totals_of_a_table_in_long_form_count_no_case_twice():
    table = datasets.caithness()
    table.loc["Total"] = table.sum()
    cells = table.stack().rename("Freq").reset_index()
    options = {"counts": "Freq", "supplementary": "again"}
    report = manyvars.analyse("ca", cells.assign(again=cells["hair"]), **options)
    assert_close(report.tables["supplementary"][PLANE], report.model.columns.coordinates[PLANE])


def with_totals(name):
    table = datasets.caithness()
    table[name] = table.sum(axis=1)
    table.loc[name] = table.sum()
    return table


@pytest.mark.parametrize("total", ["Total", "Ensemble"])
@pytest.mark.parametrize("line", ["blue", "red"])  # a row, and a column
def test_a_total_that_counts_a_supplementary_line_is_still_left_out(total, line):
    clean, summed = (
        manyvars.analyse("ca", table.reset_index(), supplementary=line).tables
        for table in (datasets.caithness(), with_totals(total))
    )
    for name in ("coordinates", "supplementary"):
        pd.testing.assert_frame_equal(summed[name], clean[name])


@pytest.mark.parametrize("method", ["ca", "mca"])
def test_a_total_that_a_filter_has_left_too_large_is_flagged(method):
    cells = with_totals("Total").stack().rename("Freq").reset_index()
    report = manyvars.analyse(method, cells, counts="Freq", where="eyes != 'blue'")
    assert any("`eyes` not in ['Total']" in f for f in report.flags if f.code == "total_category")
