"""`manyvars.analyse`, and the sections that every report shares."""

import subprocess
import sys
from html import unescape

import numpy as np
import pandas as pd
import pytest
from reporting import Written
from scipy import stats
from support import ROOT, assert_close

import manyvars
from manyvars import UserError
from manyvars.analyses.wording import names
from manyvars.messages import Flag, Setting, worded
from manyvars.methods import pca

ARRESTS, PENGUINS = ROOT / "data" / "usarrests.csv", ROOT / "data" / "penguins.csv"

UNTOUCHED = """
import gc, logging, multiprocessing, os, random, signal, sys, threading, warnings
import matplotlib.pyplot as plt, numpy as np, pandas as pd, scipy.stats, sklearn.cluster

def state():
    return [
        dict(os.environ), os.getcwd(), list(sys.meta_path), list(warnings.filters), gc.isenabled(),
        dict(plt.rcParams), plt.get_fignums(), plt.gcf(), len(plt.gca().lines), random.getstate(),
        np.random.get_state()[1].tolist(), signal.getsignal(signal.SIGINT), np.geterr(),
        logging.getLogger("matplotlib.font_manager").level, multiprocessing.active_children(),
    ]

plt.plot([1, 2])
before = state()
import manyvars
manyvars.analyse("pca", sys.argv[1]).save("report")
assert [i for i, (a, b) in enumerate(zip(before, state())) if a != b] == []
assert [name for name in sys.modules if name.startswith(("manyvars.publish", "papermill"))] == []
"""


def test_it_changes_nothing_else_in_the_process(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", UNTOUCHED, ARRESTS], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_it_saves_what_the_command_saves(analyse, tmp_path):
    by_command = analyse("pca", ARRESTS, "--id", "State", "--components", "2").folder
    manyvars.analyse("pca", ARRESTS, id="State", components=2).save(tmp_path)
    files = sorted(file.relative_to(by_command) for file in by_command.rglob("*"))
    assert files == sorted(file.relative_to(tmp_path) for file in tmp_path.rglob("*"))
    for file in (file for file in files if file.suffix in (".csv", ".png")):
        assert (tmp_path / file).read_bytes() == (by_command / file).read_bytes()


def test_a_dataframe_is_neither_changed_nor_stored(tmp_path):
    frame = pd.read_csv(ARRESTS).assign(note=[f"private remark {i}" for i in range(50)])
    copy = frame.copy()
    manyvars.analyse("pca", frame, reverse=["Rape"]).save(tmp_path)
    pd.testing.assert_frame_equal(frame, copy)
    assert "private remark" not in (tmp_path / "report.ipynb").read_text(encoding="utf-8")
    assert "private remark" not in Written(tmp_path).text


def test_each_interface_words_a_cure_in_its_own_terms():
    with pytest.raises(UserError) as refusal:
        manyvars.analyse("pca", ARRESTS, components=9)
    assert refusal.value.option == "components"
    assert "Set components to" in str(refusal.value)
    assert "Set --components to" in worded(refusal.value.parts, "command")
    flag = Flag("heywood", "Try ", Setting("factors", 3), ".", columns=["a"])
    assert (flag, worded([flag], "command")) == ("Try factors = 3.", "Try --factors 3.")
    assert (flag.code, flag.columns, flag.option) == ("heywood", ("a",), "factors")


def test_a_number_by_position_is_never_taken_for_a_switch():
    with pytest.raises(TypeError, match="positional"):
        pca.fit(pd.read_csv(ARRESTS, index_col=0), 2)


def test_many_dropped_rows_are_compared_with_those_kept():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(300, 3)), columns=["y", "age", "income"])
    frame["site"] = rng.choice(list("ABC"), 300)
    lost = (frame["age"] > 0.5) & (rng.random(300) < 0.8)
    frame.loc[lost, "income"] = np.nan
    report = manyvars.analyse("regression", frame, response="y")
    found = report.tables["dropped_rows"].groupby("variable")["p_value"].first()
    welch = stats.ttest_ind(frame["y"][lost], frame["y"][~lost], equal_var=False)
    pearson = stats.chi2_contingency(pd.crosstab(frame["site"], lost))
    assert_close(found[["y", "site"]], [welch.pvalue, pearson.pvalue])
    [flag] = [flag for flag in report.flags if flag.code == "dropped_rows_differ"]
    assert (flag.columns, flag.option) == (("age",), "impute")
    few = manyvars.analyse("regression", frame[~lost | (lost.cumsum() < 5)], response="y")
    assert "dropped_rows" not in few.tables


def test_new_rows_that_the_model_cannot_judge_are_named():
    columns = ["species", "flipper_length_mm", "body_mass_g"]
    rows = [
        ("Adelie", 190, 3700),
        ("Emperor", 190, 3700),
        ("Gentoo", 21.5, 5000),
        ("Gentoo", None, 5000),
    ]
    new = pd.DataFrame([*rows, ("Gentoo", 172, 6300)], columns=columns)
    report = manyvars.analyse(
        "regression", PENGUINS, response="bill_depth_mm", columns=columns, predict=new
    )
    found = report.tables["new_predictions"]
    assert found["predicted"].notna().tolist() == [True, False, True, False, True]
    assert found["outside_data"].tolist() == [False, False, True, False, True]
    assert_close(found["predicted"][:1], report.model.predict(new[:1]))
    flags = {flag.code: flag for flag in report.flags}
    assert "'Emperor'" in flags["unseen_category"]
    assert flags["new_rows_outside"].columns == ("flipper_length_mm",)
    assert "'4'" in flags["new_rows_incomplete"]
    assert "'5'" in flags["new_rows_remote"]
    with pytest.raises(UserError, match="Emperor"):
        report.model.predict(new)


def test_a_stated_scale_has_its_scores_and_reliability():
    frame = pd.read_csv(ROOT / "data" / "holzinger.csv")
    items = frame.loc[:, "t05_geninfo":"t09_wordmean"]
    report = manyvars.analyse(
        "regression", frame, response="t01_visperc", columns="verbal", scale={"verbal": list(items)}
    )
    assert_close(report.tables["scales"]["verbal"], items.mean(axis=1))
    alpha = 5 / 4 * (1 - items.var().sum() / items.sum(axis=1).var())
    assert_close(report.tables["reliability"]["alpha"], [alpha])


def test_the_people_who_form_a_mixed_models_groups_are_counted_and_not_listed():
    sleep = pd.read_csv(ROOT / "data" / "sleep.csv")
    sleep["Subject"] = "Person" + sleep["Subject"].astype(str)
    sleep.loc[::12, "Reaction"] = np.nan
    report = manyvars.analyse("mixed", sleep, formula="Reaction ~ Days + (1 | Subject)")
    assert "Subject 0 18 groups" in report.text
    assert "Person" not in report.text + report.tables["dropped_rows"].to_csv()


def test_a_refusal_says_when_dropped_rows_may_be_its_cause():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 2)), columns=["dose", "age"])
    frame["ill"] = np.where(frame["dose"] > 0, "yes", "no")
    frame.loc[:9, ["ill", "age"]] = ["yes", np.nan]
    with pytest.raises(UserError, match=r"10 of the 60 rows were dropped.*'age'.*impute = True"):
        manyvars.analyse("logistic", frame, response="ill")


@pytest.mark.parametrize("ordinal", [False, True])
def test_imputation_is_advised_only_where_it_would_be_accepted(ordinal):
    rng = np.random.default_rng(1)
    hidden = rng.normal(size=(300, 1)) + rng.normal(size=(300, 5))
    items = pd.DataFrame(np.digitize(hidden, [-1, 0, 1]) + 1.0).add_prefix("item")
    report = manyvars.analyse("efa", items.mask(rng.random((300, 5)) < 0.03), ordinal=ordinal)
    assert ("add impute = True" in report.text) != ordinal


def test_labels_that_are_sentences_are_quoted_in_a_list():
    listed = names(["Panic easily.", "Age, years", "Body mass index", "U.S."])
    assert unescape(listed) == "“Panic easily”, “Age, years”, Body mass index and U.S."
