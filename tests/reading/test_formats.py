"""Files from other programs: `files/make.R` wrote the surveys, and LibreOffice the clinic's."""

import gzip
import re
import shutil
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import shapefile

from manyvars import UserError, datasets
from manyvars.reading import cells, read

FILES = Path(__file__).parent / "files"
surveys = pytest.mark.parametrize(
    "file", [FILES / "survey.sav", FILES / "survey.dta"], ids=["SPSS", "Stata"]
)


@surveys
def test_labels_and_declared_missing_values(file):
    table = read(file, kind="mixed", id="id")
    assert list(table.x.index) == list("124678")
    assert table.missing == {"age": 1, "q1": 1}
    assert table.x["age"].tolist() == [23, 35, 41, 52, 38, 44.5]
    assert table.x["mood"].tolist() == [0, 3, 10, 8, 2, 6]  # labelled at its ends only
    assert list(table.x["sex"].cat.categories) == ["male", "female"]
    assert list(table.x["q1"].cat.categories) == ["disagree", "neutral", "agree"]
    assert list(table.x["town"].cat.categories) == ["Åbo", "Köln"]
    assert table.labels == {"sex": "Sex at birth", "q1": "I like tea"}
    assert table.left_out == {"seen": "dates or times"}


def test_declared_codes_are_reported():
    notes = " ".join(read(FILES / "survey.sav").notes)
    assert "990 to 999 as missing, in 'age'" in notes and "9 as missing, in 'q1'" in notes


@surveys
def test_labelled_ratings_are_numbers_where_numbers_are_needed(file):
    table = read(file, reverse="q2")
    assert list(table.x) == ["age", "q1", "q2", "mood"]
    assert table.x["q2"].tolist() == [1, 2, 2, 1, 1, 3]
    assert table.left_out["sex"] == "labelled categories, not numbers"
    assert read(file, columns="sex").x["sex"].tolist() == [1, 2, 2, 1, 2, 1, 1, 2]


@surveys
@pytest.mark.parametrize("value", ["1", "male"])
def test_options_take_a_code_or_its_label(file, value):
    assert list(read(file, response="sex", event=value).y.cat.categories) == ["female", "male"]
    code = {"1": "2", "male": "neutral"}[value]
    assert read(file, columns="q2", missing=[code]).x["q2"].tolist() == [3, 1, 1, 3, 3, 1]


def test_labels_that_are_no_amounts_are_flagged(tmp_path):
    scale = {1: "never", 2: "sometimes", 3: "often", 4: "Don’t know"}
    labels = {"q1": scale, "q2": scale, "job": dict(enumerate("ABCD", 1))}
    frame = pd.DataFrame({"q1": [1, 4, 2, 3, 2], "q2": [2, 1, 3, 3, 1], "job": [4, 1, 2, 3, 1]})
    pyreadstat.write_sav(frame, file := tmp_path / "a.sav", variable_value_labels=labels)
    unanswered, unordered = read(file).flags
    assert 'missing = "q1=4"' in unanswered and "codes of 'job'" in unordered


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_spreadsheet_with_cover_title_formulas_and_notes(suffix):
    table = read(FILES / f"clinic.{suffix}", kind="mixed", id="name")
    assert list(table.x.index) == ["Aino", "Bo", "Dee", "Eli", "Fay"]
    assert table.x["height"].tolist() == [1.625, 1.805, 1.595, 1.905, 1.685]
    np.testing.assert_allclose(table.x["bmi"], table.x["weight"] / table.x["height"] ** 2)
    yes, no = (1, 0) if suffix == "ods" else ("TRUE", "FALSE")  # as LibreOffice stored them
    assert table.x["smokes"].tolist() == [yes, no, yes, no, no]
    assert (table.rows_read, table.left_out) == (6, {"seen": "dates or times"})


def test_sheets_and_numbers_stored_as_text(tmp_path):
    book = openpyxl.Workbook()
    for name, first in [("Spring", 1.234), ("Autumn", 5)]:
        sheet = book.create_sheet(name)
        for row in [("a", "b"), (first, "3,5"), (2, "4"), ("7", "1,25")]:
            sheet.append(row)
    book.save(file := tmp_path / "book.xlsx")
    table = read(file, decimal="comma")
    assert table.x.to_dict("list") == {"a": [1.234, 2, 7], "b": [3.5, 4, 1.25]}
    assert "'Autumn'" in table.flags[0]
    assert read(file, sheet="autumn").x["a"][1] == 5
    with pytest.raises(UserError, match="Did you mean 'Autumn'"):
        read(file, sheet="Autum")


def workbook(file, rows, merged=(), first=(1, 1)):
    book = openpyxl.Workbook()
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            book.active.cell(first[0] + i, first[1] + j, value)
    for span in merged:
        book.active.merge_cells(span)
    book.save(file)
    return file


def test_merged_cells_in_a_table_that_does_not_start_in_the_corner(tmp_path):
    rows = [("site", "v"), ("N", 3), (None, 1), ("S", 4), (None, 1.5), (None, 9)]
    file = workbook(tmp_path / "a.xlsx", rows, ["C4:C5", "C6:C8"], first=(3, 3))
    assert read(file, kind="mixed").x["site"].tolist() == list("NNSSS")


@pytest.mark.parametrize("cell", ["XFD1048576", "XFD900", "AZ1048576"])
def test_a_far_stray_cell_is_refused_by_name(tmp_path, cell):
    book = openpyxl.load_workbook(
        workbook(file := tmp_path / "a.xlsx", [("a", "b"), (1, 2), (4, 3)])
    )
    book.create_sheet("Other").append(["c", "d"])
    book["Other"].append([5, 6])
    book["Other"].append([8, 2])
    book.active[cell] = "x"
    book.save(file)
    with pytest.raises(UserError, match=f"as far as {cell}"):
        read(file)
    assert read(file, sheet="Other").x["c"].tolist() == [5, 8]


def test_a_far_stray_cell_in_an_opendocument_file_is_refused(tmp_path):
    stray = (
        b'<table:table-row table:number-rows-repeated="1000000"/>'
        b'<table:table-row><table:table-cell table:number-columns-repeated="50"/>'
        b'<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    with ZipFile(FILES / "clinic.ods") as old, ZipFile(file := tmp_path / "a.ods", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</table:table>", stray + b"</table:table>"))
    with pytest.raises(UserError, match="and column 51"):
        read(file)


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (b"1," * 3_000_000, "bytes in one line"),
        (b"\n" * 11_000_000, "lines"),
        (b"1," * 60_000, "columns"),
    ],
    ids=["line", "lines", "columns"],
)
def test_a_small_gzip_of_a_huge_text_is_refused(saved, content, limit):
    with pytest.raises(UserError, match=f"{limit}, which is the limit"):
        read(saved(gzip.compress(b"a,b\n" + content + b"\n1,2\n", 1), "a.csv.gz"))


@pytest.mark.parametrize(
    "name", ["utf8", "utf_8", "UTF-8-sig", "latin_1", "latin1", "1252", "mac_roman"]
)
def test_encodings_have_the_same_names_in_every_format(saved, name):
    expected = "Köln".encode().decode(name)
    for file in (FILES / "survey.sav", FILES / "survey.dta", saved("town\nKöln\nBonn\nKöln\n")):
        assert expected in read(file, kind="mixed", columns="town", encoding=name).x["town"].values
    flags = read(FILES / "clinic.xlsx", encoding=name).flags
    assert "encoding" in [flag.option for flag in flags]


@pytest.mark.parametrize(
    ("write", "format"),
    [(pyreadstat.write_dta, format) for format in ("%tm", "%tq", "%tdCCYY-NN-DD", "%tc")]
    + [(pyreadstat.write_sav, format) for format in ("MOYR8", "QYR8", "EDATE10", "TIME8")]
    + [(pyreadstat.write_xport, "MONYY7")],
)
def test_a_declared_date_is_no_number(tmp_path, write, format):
    frame = pd.DataFrame({"a": [3.5, 1, 4, 1], "at": [730.0, 712, 745, 9e17]})
    file = tmp_path / f"a.{write.__name__.removeprefix('write_')}"
    write(frame, file, variable_format={"at": format})
    assert read(file).left_out == {"at": "dates or times"}


def test_a_weight_is_found_behind_long_texts(tmp_path):
    frame = pd.DataFrame({"s": ["a" * 20, "b"] * 2, "t": ["c" * 600, "d"] * 2, "x": [3.0, 1, 4, 2]})
    pyreadstat.write_sav(frame.assign(w=[0.5, 1, 2, 0]), file := tmp_path / "a.sav")
    content = bytearray(file.read_bytes())
    content[76:80] = content[68:72]  # the weight is in the last slot
    file.write_bytes(content)
    table = read(file, weighted=True)
    assert table.weights.tolist() == [0.5, 1, 2] and list(table.x) == ["x"]
    assert list(table.excluded.values()) == [1]
    assert [flag.code for flag in read(file).flags] == ["weights_unused"]
    assert read(file, weighted=True, weights="none").weights is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name\nAnn Lee\nBo Ek\n", {"name": ["Ann Lee", "Bo Ek"]}),
        ("id,paper\n", {"id": [], "paper": []}),
        ('Class\n\nid;mark\n007;"a\nb"\nTotal;\n', {"id": ["007", "Total"], "mark": ["a\nb", ""]}),
    ],
)
def test_cells_are_kept_as_typed(saved, text, expected):
    assert cells(saved(text)).to_dict("list") == expected


def test_dbase():
    columns = ["Litercy", "Crm_prs"]
    table = read(datasets.path("Guerry_85.dbf"), columns=columns, id="dept")
    assert table.x.to_numpy().tolist() == datasets.guerry()[columns].to_numpy().tolist()


def test_dbase_in_a_windows_encoding(tmp_path):
    with shapefile.DbfWriter(file := tmp_path / "towns.dbf", encoding="cp1252") as writer:
        writer.field("town", "C", 20)
        writer.field("size", "N", 8, 2)
        for record in [("São Paulo", 1.5), ("Köln", None), ("Jyväskylä", 3)]:
            writer.record(*record)
    assert read(file, id="town").x["size"].to_dict() == {"São Paulo": 1.5, "Jyväskylä": 3}


def test_parquet(tmp_path):
    frame = pd.DataFrame(
        {
            "key": pd.array([2**60 + i for i in range(6)], "Int64"),
            "n": pd.array([3, None, 4, 1, 5, 9], "Int64"),
            "size": pd.Categorical(["small", "large"] * 3, ["small", "large"], ordered=True),
            "ok": pd.array([True, False, False, True, True, None], "boolean"),
            "at": pd.date_range("2024-01-01", periods=6, freq="h", tz="UTC"),
            "tags": [[1], [2, 3], [], [4], [5], [6]],
        },
        index=[3, 8, 9, 20, 31, 32],
    )
    frame.to_parquet(file := tmp_path / "data.parquet")
    table = read(file, kind="mixed", id="key")
    assert table.x.to_dict("list") == {
        "n": [3, 4, 1, 5],
        "size": ["small", "small", "large", "small"],
        "ok": ["TRUE", "FALSE", "TRUE", "TRUE"],
    }
    assert list(table.x["size"].cat.categories) == ["small", "large"]
    assert table.x.index[1] == str(2**60 + 2)


def test_content_counts_for_more_than_the_extension(saved, tmp_path):
    assert len(read(saved("a\tb\n3\t4\n5\t9\n", "export.xls")).x) == 2
    assert read(shutil.copy(FILES / "clinic.xlsx", tmp_path / "clinic.csv")).rows_read == 6


def test_a_name_is_never_a_pattern(saved):
    saved("a,b\n1,2\n3,5\n", "data1.csv")
    assert read(saved("a,b\n7,8\n9,4\n", "data[1].csv")).x["a"].tolist() == [7, 9]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"a,b\n", "no rows of data"),
        ("a.json", b"[]", "not in a known format"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "not text"),
        ("a.csv.gz", gzip.compress(b"a,b\n" + b"1,2\n" * 999)[:-12], "damaged"),
        ("a.parquet", b"PAR1 and no more", "damaged"),
        ("a.dbf", b"\x03 and no more", "damaged"),
        *[
            (name, (FILES / name).read_bytes()[:600], "damaged")
            for name in ["clinic.xlsx", "clinic.xls", "survey.sav", "survey.dta"]
        ],
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_unreadable_files(saved, name, content, message):
    with pytest.raises(UserError, match=message):
        read(saved(content, name))


def test_absent_files(saved, tmp_path):
    with pytest.raises(UserError, match=r"no file .*dta.csv'. Did you mean 'data.csv'"):
        read(saved("a").with_name("dta.csv"))
    with pytest.raises(UserError, match="is a folder"):
        read(tmp_path)


def test_a_merged_cell_of_an_opendocument_sheet_fills_its_rows(tmp_path):
    def cell(text, rows=1):
        span = f'table:number-rows-spanned="{rows}" office:value-type="string"'
        return f"<table:table-cell {span}><text:p>{text}</text:p></table:table-cell>"

    covered = "<table:covered-table-cell/>"
    sites = [cell("site"), cell("X", 3), covered, covered, cell("Y", 2), covered]
    rows = (cell(v) + site for v, site in zip(["v", 5, 1, 4, 2, 8], sites, strict=True))
    xml = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with ZipFile(FILES / "clinic.ods") as old, ZipFile(file := tmp_path / "a.ods", "w") as new:
        for name in old.namelist():
            pattern = rb"(?s)<table:table-row.*</table:table-row>"
            new.writestr(name, re.sub(pattern, xml.encode(), old.read(name)))
    assert "".join(read(file, kind="mixed").x["site"]) == "XXXYY"


@pytest.mark.parametrize(("first", "known"), [(0, True), (1, False)])
def test_of_the_labelled_codes_0_and_1_the_event_is_1(tmp_path, first, known):
    frame = pd.DataFrame({"died": [first, first + 1] * 3, "age": [50, 61, 47, 70, 66, 58]})
    labels = {"died": {first: "Living", first + 1: "Dead"}}
    frame.to_stata(file := tmp_path / "a.dta", write_index=False, value_labels=labels)
    table = read(file, response="died")
    assert table.y.cat.categories[-1] == "Dead" and table.event_known is known
