"""For any table: no row goes uncounted, no cell changes another, and no private text gets out."""

import csv
import html
import io
import re
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import manyvars
from manyvars import UserError
from manyvars.reading import read

seeded = settings(max_examples=40, derandomize=True, deadline=None)
SECRET = "zq7"  # in every cell of the columns that are not analysed
LABELS = [
    "Max",
    "Min",
    "Total",
    "Mean",
    "N",
    "Note: late",
    "* see",
    "# 4",
    "Source",
    "a, b",
    '5" x',
]
TYPOS = [
    "45,00",
    "3.45",
    "1,234",
    "1.234",
    "1 234",
    "12%",
    "-",
    "n/a",
    "",
    "refused",
    "1e3",
    "2026-01-05",
]
STYLES = {"{:.0f}": 100, "{:.3f}": 100, "{:,.0f}": 90_000, "{:.1f}": 9}


@st.composite
def tables(draw):
    """Rows of a name, two or three numbers and a remark, with gaps and awkward labels."""
    random = np.random.default_rng(draw(st.integers(0, 2**16)))
    count = draw(st.integers(12, 70))
    styles = draw(st.lists(st.sampled_from(list(STYLES)), min_size=2, max_size=3))
    rows = [
        [
            f"{SECRET} {i}",
            *(s.format(random.uniform(0.1, 1) * STYLES[s]) for s in styles),
            f"{SECRET}r{i}",
        ]
        for i in range(count)
    ]
    places = st.sampled_from([0, 1, count // 2, count - 2, count - 1])
    for row, label in draw(st.lists(st.tuples(places, st.sampled_from(LABELS)), max_size=3)):
        rows[row][0] = label
    for row, column in draw(
        st.lists(st.tuples(places, st.integers(0, len(styles) + 1)), max_size=4)
    ):
        rows[row][column] = ""
    return [["name", *"abc"[: len(styles)], "remark"], *(row for row in rows if any(row))]


def save(folder, rows, gap=None):
    text = io.StringIO()
    csv.writer(text).writerows(rows if gap is None else [*rows[:-gap], [], *rows[-gap:]])
    (file := folder / "data.csv").write_text(text.getvalue(), "utf-8", newline="")
    return file


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("rules")


@seeded
@given(tables(), st.none() | st.integers(1, 5), st.sampled_from([None, "a > 2", "not missing(b)"]))
def test_every_row_is_used_or_counted(folder, rows, gap, where):
    table = read(save(folder, rows, gap), columns="a", where=where)
    assert table.rows_read == len(table.x) + table.rows_dropped + sum(table.excluded.values())
    assert table.rows_read == len(rows) - 1 or table.files[0].notes
    if where is None:
        assert table.x["a"].tolist() == [float(r[1].replace(",", "")) for r in rows[1:] if r[1]]


@seeded
@given(tables(), st.integers(1, 12), st.sampled_from(TYPOS), st.sampled_from([None, "point"]))
def test_changing_one_cell_changes_no_other(folder, rows, row, typo, decimal):
    options = {"columns": "a,b", "impute": True, "decimal": decimal}
    rows[row][2] = rows[row][2] or "7"
    before = read(save(folder, rows), **options).x
    rows[row][1] = typo
    try:
        after = read(save(folder, rows), **options).x
    except UserError as error:
        assert error.code in ("stray_cell", "decimal_unclear")
    else:
        assert after.drop(index=row).equals(before.drop(index=row))
        assert after["b"].equals(before["b"])


@seeded
@given(tables(), st.none() | st.integers(1, 5), st.sampled_from(["numeric", "mixed"]))
def test_the_account_quotes_no_unanalysed_cell(folder, rows, gap, kind):
    rows.insert(
        1, [f"{SECRET} first", *["withheld", "omitted", "gone"][: len(rows[0]) - 2], SECRET]
    )
    table = read(
        save(folder, [[f"{SECRET} title"], *rows, [f"Note: {SECRET}"]], gap),
        kind=kind,
        missing=["withheld", "omitted", "gone"],
    )
    said = [
        table.files,
        table.notes,
        table.flags,
        table.left_out,
        table.labels,
        list(table.x.index),
    ]
    assert SECRET not in str(said)


@settings(seeded, max_examples=3)
@given(tables(), st.sampled_from([("pca", {}), ("regression", {"response": "a"})]))
def test_no_format_of_the_report_holds_unanalysed_text(tmp_path_factory, rows, analysis):
    folder, (method, options) = tmp_path_factory.mktemp("private"), analysis
    manyvars.analyse(method, save(folder, rows, gap=2), **options).save(folder / "out")
    word = zipfile.ZipFile(folder / "out" / "report.docx").read("word/document.xml").decode()
    pages = [(folder / "out" / f"report.{end}").read_text("utf-8") for end in ("html", "ipynb")]
    for text in (word, *pages):
        assert SECRET not in html.unescape(re.sub(r"[\w+/]{70,}", "", text))  # but for the images
