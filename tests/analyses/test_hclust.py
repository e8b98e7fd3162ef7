import numpy as np
import pandas as pd
from support import ROOT, assert_close, r_fit, r_table

import manyvars
from manyvars.methods._clustering import validity


def test_the_pottery_agrees_with_r(analyse):
    options = ["--supplementary", "kiln", "--categorical", "kiln"]
    report = analyse("hclust", ROOT / "data/pottery.csv", *options)
    assert_close(report.table("merges")["height"], r_table("pottery-ward", "merges")["height"])
    assert_close(report.fit[r_fit("pottery-ward").index], r_fit("pottery-ward"))
    assert report.fit["clusters_found"] == 1
    assert "3 clusters held 21, 14 and 10 rows" in report.word_text
    assert "Ward, J. H. (1963)" in report.text


def test_any_category_brings_gowers_distance_and_average_linkage():
    report = manyvars.analyse("hclust", ROOT / "data/penguins.csv", columns="island:sex")
    assert_close(report.tables["merges"]["height"], r_table("penguins-gower", "merges")["height"])
    assert "Gower's (1971) distances" in report.text
    assert set(report.tables["categories"]["variable"]) == {"island", "sex"}
    assert [flag.code for flag in report.flags] == ["repeats_column"]


def test_a_metric_for_numbers_leaves_the_categories_out():
    report = manyvars.analyse("hclust", ROOT / "data/iris.csv", metric="euclidean")
    assert "Species" in report.data.left_out
    assert report.model.linkage == "ward"


def test_a_matrix_is_clustered_as_such_and_its_members_are_named():
    report = manyvars.analyse("hclust", ROOT / "data/roads.csv", clusters=3)
    theirs = r_table("roads-distances", "merges")["height"]
    assert_close(report.tables["merges"]["height"][:9], theirs)
    assert "It holds Athens and Rome." in report.text
    assert "With only 21 rows" in report.text


def test_no_gap_is_claimed_beside_a_cluster_that_the_sample_missed(monkeypatch):
    monkeypatch.setattr(validity, "GAP_ROWS", 100)
    points = np.random.default_rng(0).normal(size=(400, 2)) + np.arange(400)[:, None] % 2 * 12
    points[0] = 200, -200
    report = manyvars.analyse("hclust", pd.DataFrame(points, columns=["a", "b"]), clusters=3)
    assert len(report.model.gaps) == 1
    assert "a clear gap at 1 of the 2 borders" in report.text
