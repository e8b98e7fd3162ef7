"""Tables are rounded for reading, exact as CSV, and never computed or taken as markup."""

import csv

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from manyvars.documents import Table, csv_files, grid, web
from manyvars.documents.numbers import number


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (0.123456, None, "0.123"),
        (-12.3456, None, "−12.3"),
        (9.996, None, "10.0"),
        (64992.4, None, "64,992"),
        (0.00001234, None, "1.23 × 10⁻⁵"),
        (-2.5e12, None, "−2.50 × 10¹²"),
        (np.int64(2008), None, "2008"),
        (2008.4, None, "2008"),
        (2008.0, "g", "2008"),
        (0.8, "g", "0.8"),
        (12345678.0, "g", "12,345,678"),
        (-0.001, 2, "0.00"),
        (0.0004, "p", "< 0.001"),
        (0.0456, "p", "0.046"),
        (0.9996, "probability", "> 0.999"),
        (1.0, "probability", "1.000"),
        (0.256, ".1%", "25.6%"),
        (-np.inf, 2, "−∞"),
        (np.nan, 2, "–"),
    ],
)
def test_numbers(value, form, text):
    assert number(value, form) == text


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        ([12.3456, 0.51234, -3], ["12.35", "0.51", "−3.00"]),
        ([78863.0, -4758.0], ["78,863", "−4,758"]),
        ([3.0, 12.0, np.nan], ["3", "12", ""]),
        ([0.5, 0.25, 1e-17], ["0.500", "0.250", "0.000"]),
        ([1234.5, 0.000123], ["1234", "0.000123"]),  # too unlike to share their decimals
    ],
)
def test_a_column_keeps_to_one_number_of_decimals(values, cells):
    [column] = grid.columns(Table(pd.DataFrame({"x": values}), ""))
    assert column.cells == cells


def test_labels_and_cells_are_shown_as_typed():
    labels = ["<b>x</b>", "a|b", "*a*", "`c`", "$a$", "back\\", "&amp;", "[a](b)"]
    table = pd.DataFrame({"_n_": labels, "v": 0.5}, pd.Index(labels, name="<i>"))
    html = web.table(Table(table, "", 1, {"v": "*v*"}, bold=table[["v"]] > 0))
    page = BeautifulSoup(html, "lxml")
    rows = [[cell.get_text() for cell in row(["th", "td"])] for row in page("tr")]
    assert rows == [["<i>", "_n_", "v"], *([label, label, "0.5"] for label in labels)]
    assert [tag.get_text() for tag in page("em")] == ["v"]
    assert len(page("strong")) == len(labels)


def written(table, tmp_path):
    csv_files.write(table, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("dtype", ["str", "category", object])
def test_a_spreadsheet_computes_nothing(tmp_path, dtype):
    formulas = ["=1+1", "+A1", "-1+1", "@SUM(A1)", "\t=1"]
    plain = ["-1", "-2.5e-3", "+", "-", "a=b", 'say "a,b"', "two\nlines", "Жук"]
    table = pd.DataFrame({"=name": pd.Series(formulas + plain, dtype=dtype)})
    cells = [row[0] for row in written(table, tmp_path)]
    assert cells == ["'=name", *(f"'{text}" for text in formulas), *plain]


def test_numbers_keep_every_digit_and_their_sign(tmp_path):
    values = np.random.default_rng(1).normal(size=50) * 10.0 ** np.arange(-25, 25)
    assert [float(row[0]) for row in written(pd.DataFrame({"x": values}), tmp_path)[1:]] == [
        *values
    ]


def test_repeated_names_mixed_cells_and_gaps(tmp_path):
    table = pd.DataFrame([[1, "a", np.nan], [2, -3.5, 0.5]], columns=["id", "id", 7])
    assert written(table, tmp_path) == [["id", "id", "7"], ["1", "a", ""], ["2", "-3.5", "0.5"]]
