"""Delivering a report never harms a file of the user's, or the last good report."""

import errno
import json
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from manyvars import UserError, folder

FIRST = {"report.docx": "one", "tables/fit.csv": "1", "tables/scores.csv": "s"}
SECOND = {"report.docx": "two", "tables/fit.csv": "2", "tables/wcss.csv": "w"}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "my {report} é"


@pytest.fixture
def deliver(out):
    def run(files, inputs=()):
        writers = {name: partial(Path.write_text, data=text) for name, text in files.items()}
        folder.deliver(writers, out, inputs=inputs, remove_stale=True)

    return run


def contents(out):
    files = (file for file in out.rglob("*") if file.is_file() and file.name != folder.RECORD)
    return {file.relative_to(out).as_posix(): file.read_text(encoding="utf-8") for file in files}


def notebook(source, outputs):
    return json.dumps({"cells": [{"source": source, "outputs": outputs}]})


def test_a_rerun_replaces_our_files_and_removes_our_stale_ones(deliver, out):
    deliver(FIRST)
    (out / "tables/mine.csv").write_text("mine", encoding="utf-8")
    deliver(SECOND)
    assert contents(out) == SECOND | {"tables/mine.csv": "mine"}


@pytest.mark.parametrize("name", ["report.docx", "tables/fit.csv", "tables/wcss.csv"])
def test_a_file_that_she_edited_or_made_stops_the_whole_delivery(deliver, out, name):
    deliver(FIRST)
    (out / name).write_text("hers", encoding="utf-8")
    with pytest.raises(UserError, match=name):
        deliver(SECOND)
    assert contents(out) == FIRST | {name: "hers"}


def test_a_stale_file_stays_once_she_has_edited_it(deliver, out):
    deliver(FIRST)
    (out / "tables/scores.csv").write_text("hers", encoding="utf-8")
    deliver(SECOND)
    assert contents(out) == SECOND | {"tables/scores.csv": "hers"}


def test_an_earlier_result_used_as_input_is_neither_replaced_nor_removed(deliver, out):
    deliver(FIRST)
    scores = [out / "tables/scores.csv"]
    with pytest.raises(UserError, match=r"scores\.csv"):
        deliver(FIRST, scores)
    deliver(SECOND, scores)
    assert contents(out) == SECOND | {"tables/scores.csv": "s"}


def test_rerunning_a_notebook_is_not_editing_it(deliver, out):
    deliver({"report.ipynb": notebook("k = 1", [])})
    (out / "report.ipynb").write_text(notebook(["k = 1"], ["new output"]), encoding="utf-8")
    deliver(FIRST)  # as the notebook itself does
    deliver({"report.ipynb": notebook("k = 2", [])})
    (out / "report.ipynb").write_text(notebook("k = 3", []), encoding="utf-8")
    with pytest.raises(UserError, match=r"report\.ipynb"):
        deliver({"report.ipynb": notebook("k = 4", [])})


@pytest.mark.parametrize("failing", range(7))
@pytest.mark.parametrize(
    ("error", "seen"), [(PermissionError, UserError), (KeyboardInterrupt, KeyboardInterrupt)]
)
def test_a_move_that_fails_leaves_the_last_report(deliver, out, monkeypatch, failing, error, seen):
    deliver(FIRST)
    moves, replace = count(), Path.replace

    def sometimes(self, target):
        if next(moves) == failing:
            raise error
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", sometimes)
    with pytest.raises(seen):
        deliver(SECOND)
    assert contents(out) == FIRST
    deliver(SECOND)
    assert contents(out) == SECOND


def test_a_damaged_record_makes_every_file_the_users(deliver, out):
    deliver(FIRST)
    (out / folder.RECORD).write_text("<<<<<<< conflict", encoding="utf-8")
    with pytest.raises(UserError, match="would overwrite"):
        deliver(SECOND)


def test_a_file_in_place_of_the_folder_is_refused(deliver, out):
    out.write_text("hers", encoding="utf-8")
    with pytest.raises(UserError, match="is a file, not a folder"):
        deliver(FIRST)


def test_a_failed_write_names_its_cause_and_leaves_no_folder(out):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(UserError, match="No space left on device") as refusal:
        folder.deliver({"tables/scores.csv": full}, out / "deeper")
    assert "Word" not in str(refusal.value)
    assert not out.exists()


def test_the_next_run_clears_what_a_killed_run_had_staged(deliver, out):
    program = (
        "import os, pathlib, sys; from manyvars import folder; folder.deliver({"
        "'tables/scores.csv': lambda file: file.write_text('private'), 'b': lambda _: os._exit(9)"
        "}, pathlib.Path(sys.argv[1]))"
    )
    subprocess.run([sys.executable, "-c", program, out])
    assert "private" in contents(out).values()
    deliver(FIRST)
    assert contents(out) == FIRST
