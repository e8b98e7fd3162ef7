"""The sheet on which the teacher gives marks of her own. Her entries are never overwritten."""

from codecs import BOM_UTF8
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from manyvars import files, reading
from manyvars.documents import csv_files
from manyvars.errors import UserError
from manyvars.exercises.matching import Encoded
from manyvars.homework.answers import Submission
from manyvars.homework.course import Course, Question
from manyvars.homework.submissions import Problem

SHEET = "written.csv"
_COLUMNS = ("answer", "mark", "comment", "model")  # of each question in words
_CELL = 32_000  # the most characters that a spreadsheet's cell holds

Row = dict[str, str]


@dataclass
class Sheet:
    """Its rows, and the teacher's marks and comments by student and question."""

    rows: list[Row]
    is_changed: bool = False
    marks: dict[tuple[str, int], float] = field(default_factory=dict)
    comments: dict[tuple[str, int], str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def save(self, file: Path) -> None:
        """Write the sheet if it has gained anything, with the mark by which Excel knows UTF-8."""
        if self.is_changed:
            files.write(file, BOM_UTF8 + csv_files.as_bytes(pd.DataFrame(self.rows).fillna("")))

    def show_answer(self, row: Row, question: Question, submission: Submission | None) -> None:
        """Put an answer in words into its row, with room for a mark and a comment."""
        number = question["number"]
        answer, mark, comment, model = (f"q{number}_{name}" for name in _COLUMNS)
        for column in (answer, mark, comment):
            row.setdefault(column, "")
        row[model] = row.get(model) or question["model"]
        if submission is None:
            return
        text = as_words(submission.answers.get(number))[:_CELL]
        if _squeezed(row[answer]) != _squeezed(text):
            self.is_changed, row[answer] = True, text
            if row[mark]:
                detail = f"Question {number} has changed since you marked it. Your mark stands."
                self.problems.append(Problem("changed", row["id"], submission.file, detail))

    def take_mark(self, row: Row, question: Question) -> None:
        """Read the mark and the comment that the teacher has typed, if any."""
        id, number, worth = row["id"], question["number"], question["marks"]
        self.comments[id, number] = row.get(f"q{number}_comment", "")
        if typed := row.get(f"q{number}_mark", "").strip():
            value = pd.to_numeric(typed.replace(",", "."), errors="coerce")
            if 0 <= value <= worth:
                self.marks[id, number] = float(value)
            else:
                detail = f"Question {number} takes 0 to {worth:g}, not '{typed}'."
                self.problems.append(Problem("bad mark", id, SHEET, detail))


def merge(
    file: Path, course: Course, keys: dict[str, list[Question]], handed_in: dict[str, Submission]
) -> Sheet:
    """Bring the sheet up to date with the submissions, and take the marks from it."""
    before = reading.cells(file) if file.exists() else pd.DataFrame({"id": [], "paper": []})
    if "paper" not in before or before["paper"][before["paper"] != ""].duplicated().any():
        raise UserError(f"'{file}' needs its column 'paper', with each code once. Put that back.")
    sheet = Sheet(before.to_dict("records"))
    # Rows are known by the paper's code, since a spreadsheet turns the id 007 into 7.
    by_paper = {row["paper"]: row for row in sheet.rows}
    for id, questions in keys.items():
        row = by_paper.get(code := course.code(id))
        if row is None:
            sheet.rows.append(row := {"id": id, "paper": code})
            sheet.is_changed = True
        row["id"] = id
        for question in questions:
            if "scheme" in question:
                sheet.show_answer(row, question, handed_in.get(id))
            sheet.take_mark(row, question)
    return sheet


def as_words(answer: Encoded | None) -> str:
    """An encoded answer as text."""
    return " ".join(str(value) for row in answer["values"] for value in row) if answer else ""


def _squeezed(text: str) -> str:
    """Only the plain letters and digits, which survive any program that saves the sheet."""
    return "".join(letter for letter in text if letter.isascii() and letter.isalnum()) or text[:1]
