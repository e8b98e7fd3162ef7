"""One sheet of an Excel or OpenDocument workbook."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from manyvars.errors import UserError, suggestion
from manyvars.messages import Flag, Setting
from manyvars.reading import extents, grid, limits
from manyvars.reading.options import Options
from manyvars.reading.source import Source
from manyvars.reading.spelling import quoted, spell

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


def open_sheet(path: Path, options: Options) -> Source:
    """Open the sheet that the user named, or the first visible one that is not a cover."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    parts, spans = extents.survey(path)
    is_excel = bool(parts) or not zipfile.is_zipfile(path)  # calamine knows no others' merged cells
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    if options.sheet:
        names = [_named(str(options.sheet), [each.name for each in sheets], path.name)]
    if not names:
        raise UserError(
            f"'{path.name}' has no visible sheet. Name one with ", Setting("sheet"), "."
        )

    def get(name: str) -> "CalamineSheet":
        if name in parts:
            extents.require_compact(path, name, parts[name])
        return book.get_sheet_by_name(name, load_merged_cells=is_excel)

    # A cover sheet has one column or none.
    sheet = next((each for each in map(get, names) if each.width > 1), None) or get(names[0])
    limits.require(
        sheet.width * sheet.height, limits.MAX_SHEET_CELLS, path.name, "cells in a sheet"
    )
    merged = _merged_downwards(sheet, sheet.merged_cell_ranges if is_excel else spans[sheet.name])
    format = f"a spreadsheet (sheet '{sheet.name}')"
    source = grid.open_rows(path.name, format, _rows(sheet, merged, options.decimal), options)
    if merged:
        source.notes.append("A cell that is merged over several rows gave its value to each.")
    if others := [name for name in names if name != sheet.name]:
        text = f"Only the sheet '{sheet.name}' of '{path.name}' was read. It also has "
        source.flags.append(
            Flag("other_sheets", text, f"{quoted(others)}: choose with ", Setting("sheet"), ".")
        )
    return source


def _named(typed: str, names: list[str], file: str) -> str:
    for name in names:
        if name.strip().casefold() == typed.strip().casefold():
            return name
    raise UserError(
        f"'{file}' has no sheet '{typed}'.{suggestion(typed, names)} "
        f"Its sheets are {quoted(names)}."
    )


def _merged_downwards(
    sheet: "CalamineSheet", spans: list[extents.Span]
) -> dict[int, list[tuple[int, int]]]:
    """For each row in which merged cells begin, their columns and their last rows."""
    found: dict[int, list[tuple[int, int]]] = {}
    left = sheet.start[1] if sheet.start else 0
    for (top, column), (bottom, _) in spans:
        if bottom > top and 0 <= column - left < sheet.width:
            found.setdefault(top, []).append((column - left, bottom))
    return found


def _rows(
    sheet: "CalamineSheet", merged: dict[int, list[tuple[int, int]]], decimal: str | None
) -> Iterator[list[str] | int]:
    from python_calamine import CellError

    running: dict[int, tuple[str, int]] = {}  # column -> a merged cell's text and last row
    if not sheet.height:
        return
    rows: Iterator[list] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows):
        if row.count("") == len(row):
            yield 1
            continue
        cells = [c.value if type(c) is CellError else spell(c, decimal) for c in row]
        running |= {column: (cells[column], last) for column, last in merged.get(number, [])}
        for column, (text, last) in running.items():
            cells[column] = text if number <= last else cells[column]
        yield cells
