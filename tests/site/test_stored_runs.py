"""What is committed is what a fresh run gives, and each chapter has a chapter's parts."""

import json
import re

import pytest
from commands import CHAPTERS, NOTEBOOKS
from support import ROOT

from manyvars.exercises import answers_file
from manyvars.exercises.matching import equivalent
from manyvars.publish import notebooks, parameters
from manyvars.publish.extension.chapters import CHART

CLOSING = ["How to report it", "The recipe", "Summary", "Key terms", "Further reading", "Exercises"]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def readable(notebook):
    """The text and numbers of each output; for a picture, only that it is there."""
    for output in notebooks.outputs(notebook):
        data = output.get("data", {})
        yield "a picture" if "image/png" in data else output.get("text", data.get("text/plain"))


@each(NOTEBOOKS)
def test_the_stored_run_is_current(built, path):
    stored, fresh = notebooks.read(path), notebooks.read(built / path.relative_to(ROOT))
    assert notebooks.holds_its_run(stored), "run `python run.py build --save`"
    assert list(readable(stored)) == list(readable(fresh))
    assert path.stat().st_size < 1_000_000
    assert not re.search(r"/(home|root|tmp|Users)/|0x[0-9a-f]{9}", "".join(readable(stored)))


def test_the_stored_answers_are_current(built):
    stored, fresh = (
        json.loads(answers_file(book).read_text(encoding="utf-8")) for book in (None, built)
    )
    for name in (name for path in NOTEBOOKS for name in notebooks.answers(notebooks.read(path))):
        entry = fresh[name]
        assert equivalent(stored[name]["answer"], entry["answer"], entry["ignore"]), name
        assert [slip[0] for slip in stored[name]["slips"]] == [slip[0] for slip in entry["slips"]]


@each(CHAPTERS)
def test_a_chapter_has_all_its_parts(path):
    notebook = notebooks.read(path)
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    headings = re.findall(r"^## (.*)", text, re.MULTILINE)
    assert headings[-len(CLOSING) :] == CLOSING
    parts = ("You will learn", "You need", "<summary>In R", "<summary>The mathematics")
    assert [part for part in parts if part not in text] == []
    assert text.count("**Figure.**") >= 5
    assert parameters.declared(notebook)
    checked, exercises = len(notebooks.answers(notebook)), text.count("\n### Exercise ")
    assert 6 <= checked <= text.count("<summary>Hint")
    assert checked + 2 <= exercises == text.count("<summary>Solution")  # a pencil and an open one


@each(NOTEBOOKS)
def test_every_figure_has_a_caption_and_alt_text(path):
    cells = notebooks.read(path).cells
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        if pictures := [o for o in cell.get("outputs", []) if "image/png" in o.get("data", {})]:
            assert len(pictures) == 1
            assert len(cell.metadata.mystnb.image.alt) > 30
            assert following.source.startswith("**Figure.**")


def test_each_key_term_is_defined_once():
    text = "\n".join(cell.source for path in NOTEBOOKS for cell in notebooks.read(path).cells)
    terms = [term.lower() for term in re.findall(r"^- \*\*(.+?)\*\*: ", text, re.MULTILINE)]
    assert sorted(terms) == sorted(set(terms))


@each(CHAPTERS)
def test_no_chart_embeds_a_column_of_a_downloaded_table(path):
    from manyvars import datasets

    notebook = notebooks.read(path)
    charts = [o.data[CHART] for o in notebooks.outputs(notebook) if CHART in o.get("data", {})]
    embedded = [rows for chart in charts for rows in chart.get("datasets", {}).values()]
    assert len(embedded) >= len(charts)
    embedded = [json.loads(rows) if isinstance(rows, str) else rows for rows in embedded]
    for name, entry in datasets.catalogue().items() if charts else ():
        if name in datasets.__all__ and any("url" in file for file in entry["files"].values()):
            columns = getattr(datasets, name)().select_dtypes("number").items()
            theirs = [
                set(column.dropna().round(2)) for _, column in columns if column.nunique() > 20
            ]
            for rows in embedded:
                for key in rows[0]:
                    ours = {
                        round(row[key], 2) for row in rows if isinstance(row.get(key), int | float)
                    }
                    assert not any(
                        len(ours & values) > 0.9 * len(ours | values) for values in theirs
                    )
