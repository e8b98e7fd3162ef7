"""How far a workbook's sheets reach, found before they are loaded with all their empty cells."""

import re
import zipfile
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from manyvars.errors import UserError
from manyvars.reading import limits

BLOCK = 2**22  # bytes of a sheet that are searched at a time
_CELL = re.compile(rb'<(?:\w+:)?c (?:[^>]* )?r="([A-Z]{1,3})(\d+)"[^>/]*><(?!/)')  # with a value
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


Span = tuple[tuple[int, int], tuple[int, int]]  # a merged cell's first and last (row, column)


def survey(path: Path) -> tuple[dict[str, str], dict[str, list[Span]]]:
    """Give where each sheet lies in an .xlsx file, and the merged cells of an .ods file's sheets.

    An OpenDocument file is loaded whole, so all its sheets are measured now.
    """
    spans: dict[str, list[Span]] = defaultdict(list)
    if not zipfile.is_zipfile(path):
        return {}, spans
    with zipfile.ZipFile(path) as book:
        size = sum(part.file_size for part in book.infolist())
        limits.require(size, limits.MAX_SHEET_BYTES, path.name, "bytes once it is unpacked")
        if "content.xml" in book.namelist():
            spans |= _survey_ods(book, path.name)
        index = ["xl/workbook.xml", "xl/_rels/workbook.xml.rels"]
        if not set(index) <= set(book.namelist()):
            return {}, spans
        sheets, links = (ElementTree.fromstring(book.read(name)) for name in index)
    targets = {link.get("Id"): link.get("Target", "").removeprefix("/xl/") for link in links}
    parts = {
        sheet.get("name", ""): f"xl/{targets[link]}"
        for sheet in sheets.iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id") and link in targets
    }
    return parts, spans


def require_compact(path: Path, sheet: str, part: str) -> None:
    """Refuse a sheet of an .xlsx file that spans too many cells."""
    count, lowest, widest = 0, (b"A", b"1"), (b"A", b"1")
    with zipfile.ZipFile(path) as book, book.open(part) as file:
        while cells := file.read(BLOCK):
            if found := _CELL.findall(cells):
                count, lowest = count + len(found), found[-1]
                widest = max(widest, *dict(found).items(), key=lambda cell: (len(cell[0]), cell[0]))
                limits.require(count, limits.MAX_SHEET_CELLS, path.name, "cells in a sheet")
    width = sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(widest[0])))
    far = " and ".join(dict.fromkeys(b"".join(cell).decode() for cell in (lowest, widest)))
    _require_filled(width * int(lowest[1]) - count, far, sheet, path.name)


def _survey_ods(book: zipfile.ZipFile, file: str) -> dict[str, list[Span]]:
    """The same check where a row or a cell may say that it is repeated. Give the merged cells."""
    sheets: dict[str, list[Span]] = {}
    spans: list[Span] = []
    row = count = height = width = 0
    with book.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            if element.tag == f"{_TABLE}table-row":
                row += int(element.get(f"{_TABLE}number-rows-repeated", 1))
                column = 0
                for cell in element:
                    if rows := cell.get(f"{_TABLE}number-rows-spanned"):
                        spans.append(((row - 1, column), (row + int(rows) - 2, column)))
                    column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                    if len(cell) or any(key.endswith("}value-type") for key in cell.attrib):
                        count, height, width = count + 1, row, max(width, column)
                element.clear()
            elif element.tag == f"{_TABLE}table":
                name, far = element.get(f"{_TABLE}name", ""), f"row {height:,} and column {width:,}"
                _require_filled(width * height - count, far, name, file)
                sheets[name], spans = spans, []
                row = count = height = width = 0
    return sheets


def _require_filled(empty: int, far: str, sheet: str, file: str) -> None:
    if empty > limits.MAX_EMPTY_CELLS:
        raise UserError(
            f"The sheet '{sheet}' of '{file}' reaches as far as {far}, and the limit is "
            f"{limits.MAX_EMPTY_CELLS:,} empty cells within that. Delete whatever lies outside "
            "the table, or copy the table to a new file.",
            code="too_large",
        )
