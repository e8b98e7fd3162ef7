"""The answers that a handed-in notebook records. Its code is never run."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from manyvars.exercises.matching import Encoded
from manyvars.exercises.values import encode
from manyvars.homework.course import Question
from manyvars.homework.uploads import Upload

_RECORDED = re.compile(r"Recorded answer (\d{1,4}): (.*)")
_CALL = re.compile(r"^\s*record\(\s*(\d{1,4})\s*,", re.MULTILINE)
_BLANK = re.compile(r'answer = (?:\.\.\.|r"""\s*\.\.\.\s*""")\s*record\((\d{1,4}), answer\)\s*\Z')
_WORDS = re.compile(r'\Aanswer = r"""(.*)"""\s*record\((\d{1,4}), answer\)\s*\Z', re.DOTALL)
_HEADING = re.compile(r"## Question (\d{1,4}):")
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError)


@dataclass
class Submission:
    """One notebook. Its dicts and sets are by the number of the question."""

    file: str
    saved: datetime
    answers: dict[int, Encoded] = field(default_factory=dict)
    accidents: dict[int, str] = field(default_factory=dict)  # the kind of each, such as "unsaved"
    skipped: set[int] = field(default_factory=set)  # the cell is as it was handed out
    markdown: dict[int, str] = field(default_factory=dict)  # from the question's heading on

    def settle(self, questions: list[Question]) -> None:
        """Take Markdown for an answer in words, and note each question that no cell records."""
        for question in questions:
            number = question["number"]
            if number in self.answers:
                continue
            words = self.markdown.get(number, "").replace(question["text"], "").strip()
            if words and "scheme" in question:
                self.answers[number] = encode(words)
                self.accidents.pop(number, None)
            elif number not in self.skipped:
                self.accidents.setdefault(number, "no cell")


def read(upload: Upload) -> Submission | None:
    """What the file records, or None if it is no notebook."""
    submission = Submission(upload.name, upload.saved)
    try:
        cells = json.loads(upload.text)["cells"]
        number = 0
        for cell in (cell for cell in cells if cell["cell_type"] != "code"):
            text = "".join(cell["source"])
            number = int(heading[1]) if (heading := _HEADING.match(text)) else number
            submission.markdown[number] = f"{submission.markdown.get(number, '')}\n\n{text}"
        code = [cell for cell in cells if cell["cell_type"] == "code"]
        for cell in sorted(code, key=lambda cell: cell.get("execution_count") or 0):
            _read_code(cell, submission)
    except _MALFORMED:
        return None
    return submission


def _read_code(cell: dict[str, Any], submission: Submission) -> None:
    """Add a cell's answers. They replace those of the cells that were run before it."""
    answers, accidents = submission.answers, submission.accidents
    source, printed = "".join(cell["source"]), "".join(map(_printed, cell["outputs"]))
    recorded = {int(number): _decoded(answer) for number, answer in _RECORDED.findall(printed)}
    if blank := _BLANK.search(source):
        submission.skipped.add(int(blank[1]))
    elif words := _WORDS.search(source):  # these can be read, though the cell was never run
        recorded[int(words[2])] = encode(words[1].strip())
    else:
        failed = any(output.get("output_type") == "error" for output in cell["outputs"])
        kind = "wrong form" if "Not recorded." in printed else "failed" if failed else "unsaved"
        accidents |= dict.fromkeys(set(map(int, _CALL.findall(source))) - answers.keys(), kind)
    for number, answer in recorded.items():
        if number not in answers:
            accidents.pop(number, None)
        elif answer != answers[number]:
            accidents[number] = "two answers"
        answers[number] = answer


def _printed(output: dict[str, Any]) -> str:
    if "text" in output:
        return "".join(output["text"])
    return "\n" + "".join(output.get("data", {}).get("text/plain", "")) + "\n"


def _decoded(answer: str) -> Encoded:
    """Undo `recording.line`. A line that was tampered with counts as text."""
    try:
        value = json.loads(answer)
        if isinstance(value, dict) and isinstance(value.get("values"), list):
            labels = {k: list(map(str, value[k])) for k in ("rows", "columns") if k in value}
            return encode(value["values"]) | labels
        return encode(value)
    except _MALFORMED:
        return encode(answer)
