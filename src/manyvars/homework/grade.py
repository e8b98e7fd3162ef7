"""`manyvars grade`: from submissions to marks, feedback and a page for the teacher."""

from collections import Counter
from functools import partial
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from manyvars import files, folder
from manyvars.documents import csv_files
from manyvars.exercises.marking import mark
from manyvars.homework import likeness, pages, submissions, written
from manyvars.homework.answers import Submission
from manyvars.homework.course import Course, Question, folder_name
from manyvars.homework.pages import Marked
from manyvars.homework.submissions import Problem

_SHARES = {"right": 1, "slip": 0.5, "wrong": 0}  # of a question's marks


def grade(assigned: Path, place: Path, out: Path) -> None:
    """Mark all that was handed in. A second run also takes in the marks on the sheet."""
    course = Course.open(assigned)
    keys = {id: course.questions(id) for id in course.ids}
    handed_in, problems = submissions.collect(place, course, keys)
    sheet = written.merge(out / written.SHEET, course, keys, handed_in)
    problems += sheet.problems
    begun = {number for _, number in sheet.marks}  # questions in words count once marking begins
    everyone = {
        id: [_mark(id, question, handed_in.get(id), sheet, begun) for question in keys[id]]
        for id in tqdm(course.ids, "Marking", leave=False, disable=None)
    }
    present = handed_in.keys() | {id for id, _ in sheet.marks}
    marked = {id: answers for id, answers in everyone.items() if id in present}
    for id, answers in marked.items():
        if waiting := [one.number for one in answers if one.counts and one.marks is None]:
            detail = f"The total is empty until you mark {submissions.questions(waiting)}."
            problems.append(Problem("unmarked", id, written.SHEET, detail))
    wrong = {
        (id, one.number): one.answer
        for id, answers in marked.items()
        for one in answers
        if one.answer and one.kind in ("wrong", "slip")
    }
    own = {id: [problem for problem in problems if problem.id == id] for id in course.ids}
    remarks = {id: "; ".join(dict.fromkeys(one.kind for one in own[id])) for id in own}
    contents: dict[str, str | bytes] = {
        "grades.csv": csv_files.as_bytes(_grades(course, everyone, present, remarks)),
        "teacher.html": pages.for_teacher(course, marked, problems, [*likeness.find(wrong, keys)]),
    }
    for id, answers in everyone.items():
        feedback = pages.for_student(course, id, answers, own[id])
        contents[f"feedback/{folder_name(id)}.html"] = feedback
    writers = {name: partial(files.write, content=content) for name, content in contents.items()}
    folder.deliver(writers, out, remove_stale=True)
    sheet.save(out / written.SHEET)

    for kind, count in Counter(problem.kind for problem in problems).most_common():
        print(f"  {kind}: {count}")
    print(f"Marked {len(marked)} of {len(course.ids)} students. Open {out / 'teacher.html'}.")
    if any(not one.counts for answers in marked.values() for one in answers):
        print(f"Enter marks for the answers in words in {out / written.SHEET}, and run this again.")


def _mark(
    id: str,
    question: Question,
    submission: Submission | None,
    sheet: written.Sheet,
    begun: set[int],
) -> Marked:
    number = question["number"]
    answer = submission.answers.get(number) if submission else None
    in_words = "scheme" in question
    comment = sheet.comments.get((id, number), "")
    marked = partial(
        Marked, question, answer, comment=comment, counts=number in begun or not in_words
    )
    if (id, number) in sheet.marks or (in_words and answer):
        return marked("teacher", sheet.marks.get((id, number)))
    if answer is None:
        return marked("blank", 0)
    found = mark(answer, question["key"])
    return marked(found.kind, _SHARES[found.kind] * question["marks"], found.advice)


def _grades(
    course: Course, everyone: dict[str, list[Marked]], present: set[str], remarks: dict[str, str]
) -> pd.DataFrame:
    """The roster with the marks. One who handed nothing in has empty cells, and no zero."""
    rows = []
    for id, answers in everyone.items():
        total, out_of = pages.totals(answers)
        row = {f"q{one.number}": one.marks if one.counts else None for one in answers}
        row = row | {"total": total} if id in present else dict.fromkeys([*row, "total"])
        rows.append(row | {"out_of": out_of, "remarks": remarks[id]})
    marks = pd.DataFrame(rows)
    roster = pd.DataFrame(course.roster).fillna("")
    roster = roster.rename(columns=lambda name: f"{name} (roster)" if name in marks else name)
    return pd.concat([roster, marks], axis=1)
