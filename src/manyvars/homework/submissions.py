"""Whose each handed-in file is, which of her files counts, and what went wrong."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from manyvars.homework import answers, uploads
from manyvars.homework.answers import Submission
from manyvars.homework.course import CODE, Course, Question
from manyvars.homework.handout import DATA
from manyvars.prose import listing

ACCIDENTS = {  # what can befall one answer, in words for both the teacher and the student
    "unsaved": "Nothing was recorded, since the cell was not run before the notebook was saved.",
    "wrong form": "Nothing was recorded, since the answer did not have the form asked for.",
    "failed": "Nothing was recorded, since the cell stopped with an error.",
    "no cell": "Nothing was recorded, since no cell has a call of record with that number.",
    "two answers": "Two cells record different answers, and the one that was run last counts.",
}
_NO_NOTEBOOK = "It is not a notebook (.ipynb), or is cut short or garbled. Ask for it again."
_NOT_AN_ID = re.compile(r"\(\d+\)|(?<!\d)\d\d-[a-z-]+")  # the number of a copy or a chapter


@dataclass(frozen=True)
class Problem:
    """Something for the teacher to see to. `kind` is a word or two, such as "doubled"."""

    kind: str
    id: str
    file: str
    detail: str


def collect(
    place: Path, course: Course, keys: dict[str, list[Question]]
) -> tuple[dict[str, Submission], list[Problem]]:
    """The submission that counts for each student who has one, and all that went wrong."""
    owners = {course.code(id): id for id in course.ids}
    found: dict[str, list[Submission]] = defaultdict(list)
    problems, doubtful = [], set()
    for upload in uploads.find(place):
        codes = [code for code, _ in Counter(re.findall(CODE, upload.text)).most_common()]
        papers = [owners[code] for code in codes if code in owners]
        by_id, by_name = _named(upload.name, course)
        named = by_id or by_name
        id = papers[0] if papers else named[0] if len(named) == 1 else ""
        submission = answers.read(upload)
        if submission is None:
            problems.append(Problem("damaged", id, upload.name, upload.fault or _NO_NOTEBOOK))
        elif codes and not papers:
            detail = f"It is a paper of another week or class, and not of {course.homework}."
            problems.append(Problem("wrong week", id, upload.name, detail))
        elif not id:
            detail = "It has no paper's code. Put the student's id into the file's name."
            problems.append(Problem("unknown", "", upload.name, detail))
        else:
            submission.settle(keys[id])
            found[id].append(submission)
            # A file's name may point to another student by chance, as upload-012.ipynb does.
            if rivals := {one for group in (by_id, by_name) if id not in group for one in group}:
                doubtful.add(upload.name)
                detail = (
                    f"It is the paper of {course.label(id)}, and is taken as hers, but the file's "
                    f"name points to {listing(map(course.label, sorted(rivals)))}."
                )
                problems += [Problem("mixed up", one, upload.name, detail) for one in (id, *rivals)]
            if others := listing(map(course.label, papers[1:]), empty=""):
                detail = f"It also has cells from the paper of {others}."
                problems.append(Problem("mixed up", id, upload.name, detail))

    # A data file is no fault, unless it is all that a known student handed in.
    problems = [p for p in problems if not (p.file.endswith(DATA) and (p.id in found or not p.id))]
    chosen = {}
    for id in course.ids:
        if id in found:
            *rest, chosen[id] = sorted(found[id], key=lambda one: _preference(one, doubtful))
            problems += _faults(id, chosen[id], rest)
        else:
            problems.append(Problem("missing", id, "", "No notebook of this homework was found."))
    return chosen, problems


def questions(numbers: list[int]) -> str:
    """Write "question 2" or "questions 2, 4 and 5"."""
    return f"question{'s' * (len(numbers) > 1)} {listing(sorted(numbers))}"


def _preference(submission: Submission, doubtful: set[str]) -> tuple:
    """Of several, the latest counts; but not one under another's name, nor a blank one."""
    file, recorded = submission.file, len(submission.answers)
    return file not in doubtful, recorded > 0, submission.saved, recorded, file


def _faults(id: str, chosen: Submission, others: list[Submission]) -> Iterator[Problem]:
    for other in others:
        detail = f"This one was marked. '{other.file}' has " + (
            "the same answers."
            if other.answers == chosen.answers
            else "other answers: to mark those, remove this one."
        )
        yield Problem("doubled", id, chosen.file, detail)
    if not (chosen.answers or chosen.accidents):
        yield Problem("unsaved", id, chosen.file, "It is as blank as when it was handed out.")
    for kind, cause in ACCIDENTS.items():
        if numbers := [number for number, what in chosen.accidents.items() if what == kind]:
            yield Problem(kind, id, chosen.file, f"{questions(numbers).capitalize()}. {cause}")


def _named(file: str, course: Course) -> tuple[list[str], list[str]]:
    """The students whose id stands whole in a file's path, and those whose full name does."""
    path = _NOT_AN_ID.sub(" ", file.casefold())
    by_id = [
        id
        for id in course.ids
        if id.casefold() in path
        and re.search(rf"(?<![^\W_]){re.escape(id.casefold())}(?![^\W_])", path)
    ]
    words = _words(path)
    names = ((id, _words(name)) for id, name in course.names.items())
    return by_id, [id for id, name in names if len(name) > 1 and name <= words]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", text.casefold())))
