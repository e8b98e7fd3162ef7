"""A student's feedback, and the teacher's page on the class."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pandas as pd
from nbformat.v4 import new_markdown_cell, new_notebook

from manyvars.documents import Table, web
from manyvars.exercises.matching import Encoded, has_labels
from manyvars.homework.course import Course, Question
from manyvars.homework.likeness import Likeness
from manyvars.homework.submissions import ACCIDENTS, Problem, questions
from manyvars.homework.written import as_words
from manyvars.prose import literal
from manyvars.publish import page

_VERDICTS = {"right": "Right.", "slip": "A slip.", "wrong": "Not right.", "blank": "No answer."}
_TOLD = {  # of the problems with her files, a student is told these, and never of another's file
    "missing": "No notebook of this homework was found for you.",
    "damaged": "A file of yours could not be read as a notebook.",
    "wrong week": "A notebook of yours belongs to another homework.",
    "doubled": "There were several notebooks for your paper, and one was marked.",
}
_SHOWN_VALUES = 20


@dataclass(frozen=True)
class Marked:
    """One answer. `marks` is None while it waits for the teacher."""

    question: Question
    answer: Encoded | None
    kind: str  # right, slip, wrong or blank; or teacher, if the mark is hers to give
    marks: float | None
    advice: str = ""  # in Markdown
    comment: str = ""  # the teacher's, as she typed it
    counts: bool = True  # towards the total

    @property
    def number(self) -> int:
        return self.question["number"]


def totals(answers: list[Marked]) -> tuple[float | None, float]:
    """The marks earned, unless some are still to be given, and those on offer."""
    marks = [one.marks for one in answers if one.counts]
    out_of = sum(one.question["marks"] for one in answers if one.counts)
    return None if None in marks else sum(filter(None, marks)), out_of


def for_student(course: Course, id: str, answers: list[Marked], problems: list[Problem]) -> str:
    """Her marks, with the right answers. One who may still hand in is not shown them."""
    kinds = {problem.kind for problem in problems}
    parts = [literal(course.title)]
    parts += [f"> **Note.** {told}" for kind, told in _TOLD.items() if kind in kinds]
    parts += [f"> **Note.** {one.detail}" for one in problems if one.kind in ACCIDENTS]
    if any(one.kind != "blank" for one in answers):
        total, out_of = totals(answers)
        if total is not None:
            more = "" if all(one.counts for one in answers) else " The answers in words come later."
            parts.append(f"You have **{total:g} of {out_of:g}** marks.{more}")
        parts += [part for one in answers for part in _feedback(one)]
    return _page(f"Feedback for {id}", parts)


def for_teacher(
    course: Course,
    marked: dict[str, list[Marked]],
    problems: list[Problem],
    likenesses: list[Likeness],
) -> str:
    """What went wrong with the submissions, and with the questions."""
    parts = [f"{len(marked)} of {len(course.ids)} students were marked."]
    for heading, ids in {
        "Students without a mark": [id for id in course.ids if id not in marked],
        "Marks that need a look": list(marked),
        "Files of no known student": [""],
    }.items():
        if items := [item for id in ids for item in _problems(course, id, problems)]:
            parts += [f"## {heading}", "\n".join(items)]
    by_question = defaultdict(list)
    for one in (one for answers in marked.values() for one in answers):
        by_question[one.number].append(one)
    if by_question:
        parts += _questions(by_question)
    parts += _likenesses(course, likenesses)
    for first, *_ in by_question.values():
        if scheme := first.question.get("scheme"):
            title = literal(first.question["title"])
            parts += [f"## How to mark question {first.number}: {title}", scheme]
    return _page(course.title, parts)


def _feedback(one: Marked) -> Iterator[str]:
    question, is_marked = one.question, one.marks is not None and one.counts
    marks = f"{one.marks:g} of {question['marks']:g}" if is_marked else "not marked yet"
    yield f"## {one.number}. {literal(question['title'])} ({marks})"
    yield question["text"].partition("\n")[2]
    if one.answer and "key" in question:
        yield f"**Your answer.** {_shown(one.answer)}"
    elif one.answer:
        yield "**Your answer.** " + "\n\n".join(map(literal, as_words(one.answer).split("\n\n")))
    if one.kind != "teacher":
        yield f"**{_VERDICTS[one.kind]}** {one.advice}"
    if one.comment and is_marked:
        yield f"**Comment.** {literal(one.comment)}"
    if "key" in question and one.kind != "right":
        yield f"**The right answer.** {_shown(question['key']['answer'])}"
    elif "model" in question and is_marked:
        yield f"**A model answer.** {literal(question['model'])}"


def _problems(course: Course, id: str, problems: list[Problem]) -> Iterator[str]:
    """A student's item in a list. That her notebook is missing goes unsaid beside its cause."""
    own = [problem for problem in problems if problem.id == id]
    if own and id:
        yield f"- **{literal(course.label(id))}**"
    for problem in [problem for problem in own if problem.kind != "missing"] or own:
        file = f" <small>({literal(problem.file)})</small>" if problem.file else ""
        item = f"- *{problem.kind.capitalize()}.* {literal(problem.detail)}{file}"
        yield f"  {item}" if id else item


def _questions(by_question: dict[int, list[Marked]]) -> Iterator[str]:
    rows, slips = {}, Counter[tuple[int, str]]()
    for number, answers in by_question.items():
        question, kinds = answers[0].question, Counter(one.kind for one in answers)
        marks = pd.Series([one.marks for one in answers if one.counts], dtype=float)
        rows[f"{number}. {question['title']}"] = {
            "Share of marks": marks.mean() / question["marks"],
            **{k.capitalize(): kinds[k] for k in _VERDICTS if "key" in question or k == "blank"},
        }
        slips.update((number, one.advice) for one in answers if one.kind == "slip")
    table = pd.DataFrame(rows.values(), pd.Index(rows, name="Question"))
    yield "## Questions"
    yield "How the class did on each question, in numbers of students. A slip earns half marks."
    yield web.table(Table(table, "", {"Share of marks": ".0%"}))
    if slips:
        yield "## Slips, the commonest first"
        yield "\n".join(
            f"- **{n}** in question {q}: {slip}" for (q, slip), n in slips.most_common()
        )


def _likenesses(course: Course, found: list[Likeness]) -> Iterator[str]:
    yield "## Answers that fit another student's data"
    if not found:
        yield "None was found. This compares only numbers, and cannot see shared work."
        return
    yield (
        "These are things to look into, and no proof of copying. A swapped data file, or two "
        "people at one computer, leaves the same trace. Nothing was taken off for it, and the "
        "students' pages do not mention it."
    )
    yield "\n".join(
        f"- The answers of {literal(course.label(one.id))} to {questions(one.questions)} would be "
        f"right for the data of {literal(course.label(one.other))}."
        for one in found
    )


def _shown(answer: Encoded) -> str:
    rows = [
        " ".join(f"{value:.6g}" if isinstance(value, float) else str(value) for value in row)
        for row in answer["values"][:_SHOWN_VALUES]
    ]
    if has_labels(answer):
        rows = [f"{label}: {row}" for label, row in zip(answer["rows"], rows, strict=False)]
    return literal(", ".join(rows) + ", …" * (len(answer["values"]) > _SHOWN_VALUES))


def _page(title: str, parts: Iterable[str]) -> str:
    """Set Markdown as a notebook does, formulas and all. Other text must be `literal` by now."""
    cell = new_markdown_cell("\n\n".join([f"# {literal(title)}", *parts]))
    return page.render(new_notebook(cells=[cell]), title)
