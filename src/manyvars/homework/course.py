"""What `assign` writes and `grade` reads: the roster, the secret and each student's key."""

import hmac
import json
import re
import secrets
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd

from manyvars import files, reading
from manyvars.errors import UserError, suggestion
from manyvars.messages import Setting

FORMAT = 1
KEY = "key.json"
CODE = r"MV-[0-9A-F]{12}"  # names a paper, and says nothing of its seed
_TRIES = 30  # seeds for one student
_NAME = re.compile(r"(first|last|full|given|family|sur|student)?[ _]?name|student", re.IGNORECASE)

Question = dict[str, Any]  # number, title, text, marks; and a `key`, or a `scheme` and `model`


@dataclass
class Course:
    """One homework set to one class. All of this stays in the folder `teacher`."""

    folder: Path
    homework: str
    title: str
    secret: str
    id_column: str
    roster: list[dict[str, str]]
    version: str = ""  # of the homework's code, when it was last assigned

    @classmethod
    def open(cls, folder: Path) -> "Course":
        try:
            saved = json.loads((folder / "teacher" / "course.json").read_text(encoding="utf-8"))
            del saved["format"]
            return cls(folder, **saved)
        except (OSError, ValueError, KeyError, TypeError):
            raise UserError(
                f"'{folder}' has no teacher/course.json that can be read. Name the folder that "
                "`manyvars assign` wrote."
            ) from None

    @classmethod
    def begin(cls, folder: Path, homework: str, title: str, id_column: str) -> "Course":
        """The course that the folder holds, or else a new one with a new secret."""
        if not any((folder / part).exists() for part in ("teacher", "students")):
            return cls(folder, homework, title, secrets.token_hex(32), id_column, [])
        course = cls.open(folder)
        if (course.homework, course.id_column) != (homework, id_column):
            raise UserError(
                f"'{folder}' holds the homework {course.homework}, with ids from the column "
                f"'{course.id_column}'. Give each homework its own ",
                Setting("out"),
                " folder.",
            )
        return course

    @property
    def ids(self) -> list[str]:
        return [row[self.id_column] for row in self.roster]

    @cached_property
    def names(self) -> dict[str, str]:
        """Each student's name, which is empty if no column of the roster is headed as one."""
        return {
            id: " ".join(cell for column, cell in row.items() if _NAME.fullmatch(column)).strip()
            for id, row in zip(self.ids, self.roster, strict=True)
        }

    def label(self, id: str) -> str:
        """A student as the teacher knows her."""
        return id if self.names[id] in ("", id) else f"{self.names[id]} ({id})"

    def enrol(self, roster: pd.DataFrame) -> None:
        """Add the students who are new, and renew the details of the others."""
        rows = dict(zip(self.ids, self.roster, strict=True))
        rows |= {row[self.id_column]: row for row in roster.to_dict("records")}
        self.roster = list(rows.values())
        names = pd.Index([folder_name(id).casefold() for id in self.ids])
        for id in pd.Index(self.ids)[names.duplicated()]:
            raise UserError(f"The id '{id}' differs from another only in letter case. Change one.")

    def save(self) -> None:
        saved = {"format": FORMAT} | asdict(self)
        del saved["folder"]
        files.write(self.folder / "teacher" / "course.json", json.dumps(saved, indent=1))

    def seeds(self, id: str) -> Iterator[int]:
        return (int(self._digest(f"seed {attempt}", id)[:8], 16) for attempt in range(_TRIES))

    def code(self, id: str) -> str:
        return f"MV-{self._digest('code', id)[:12].upper()}"

    def place(self, side: str, id: str) -> Path:
        """A student's folder under "students" or "teacher"."""
        return self.folder / side / folder_name(id)

    def has_paper(self, id: str) -> bool:
        return (self.place("teacher", id) / KEY).exists() and self.place("students", id).exists()

    def questions(self, id: str) -> list[Question]:
        file = self.place("teacher", id) / KEY
        if not file.is_file():
            raise UserError(f"'{file}' is missing. Run the same `manyvars assign` again.")
        return json.loads(file.read_text(encoding="utf-8"))

    def _digest(self, purpose: str, id: str) -> str:
        message = json.dumps([purpose, self.homework, id]).encode()
        return hmac.new(self.secret.encode(), message, "sha256").hexdigest()


def folder_name(id: str) -> str:
    """The id, with whatever could not stand in a folder's name written as in a web address."""
    name = "".join(c if c.isalnum() or c in "@+-_. " else quote(c, safe="") for c in id)
    return name if name == name.strip(".") else name.replace(".", "%2E")


def read_roster(file: Path, id: str | None) -> tuple[pd.DataFrame, str]:
    """The students, as the text that the file holds, and the name of the column of ids."""
    roster = reading.cells(file)
    named = [name for name in roster if name.strip().casefold() == (id or "id").casefold()]
    if not named:
        raise UserError(
            f"'{file.name}' has no column '{id or 'id'}'.{suggestion(id or 'id', roster.columns)} "
            f"It has {', '.join(roster.columns)}. Name the students' ids with ",
            Setting("id", "COL"),
            ".",
        )
    column = id if id and id in named else named[0]
    ids = roster[column] = roster[column].str.strip()
    for repeated in ids[ids.duplicated() & (ids != "")]:
        raise UserError(
            f"'{file.name}' lists the id '{repeated}' twice. Give each student one row."
        )
    for _, row in roster[ids == ""].iterrows():  # such as Canvas's "Points Possible"
        if cells := [cell.strip() for cell in row if cell.strip()]:
            print(f"Note: the row '{' '.join(cells[:2])}' has no {column}, and gets no homework.")
    if not (ids != "").any():
        raise UserError(f"The column '{column}' of '{file.name}' holds no id.")
    return roster[ids != ""], column
