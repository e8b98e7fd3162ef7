"""`manyvars assign`: a paper of her own for each student on the roster."""

import json
from pathlib import Path

from tqdm import tqdm

from manyvars import files, home
from manyvars.errors import UserError
from manyvars.homework import handout, papers
from manyvars.homework.course import KEY, Course, read_roster
from manyvars.prose import listing
from manyvars.publish import notebooks, repository


def assign(name: str, roster_file: Path, id: str | None, out: Path) -> None:
    """Write the folders of the students who have none yet. No student's file is ever changed."""
    homework = papers.locate(name)
    roster, id_column = read_roster(roster_file, id)
    title = notebooks.title(notebooks.read(homework)) or homework.stem
    course = Course.begin(out, homework.stem, title, id_column)
    course.enrol(roster)
    version = papers.version(homework)
    if course.version != version:
        _renew_keys(course, homework, list(filter(course.has_paper, course.ids)))
    course.version = version
    book = home.enclosing()
    address = repository.find(book) if book else None
    waiting = [id for id in course.ids if not course.has_paper(id)]
    for student in tqdm(waiting, "Papers", leave=False, disable=None):
        paper = papers.first_fair(homework, course.seeds(student))
        if not _has_same_data(course, student, paper):
            raise UserError(
                f"{homework.name} no longer gives the data that {student} was handed. Put back "
                "the homework as it was, and run this again."
            )
        if student == waiting[0]:  # the homework runs, so the secret must now be kept
            course.save()
        own = repository.stamp(handout.for_student(paper, student, course.code(student)), address)
        contents = {
            "students": {homework.name: notebooks.as_text(own), handout.DATA: paper.data},
            "teacher": _teachers_files(course, student, paper),
        }
        for side, texts in contents.items():
            for file, text in texts.items():
                if not (path := course.place(side, student) / file).exists():
                    files.write(path, text)
    course.save()
    print(f"Papers written: {len(waiting)}; there already: {len(course.ids) - len(waiting)}.")
    print(f"Give each student her folder in {out / 'students'}.")
    print(f"Keep {out / 'teacher'} private. Marking needs it.")


def _renew_keys(course: Course, homework: Path, ids: list[str]) -> None:
    """Renew the keys from an edited homework, where it still sets the paper that was handed out."""
    renewed, kept = 0, []
    for id in tqdm(ids, "Keys", leave=False, disable=None):
        place, before = course.place("teacher", id), course.questions(id)
        try:
            paper = papers.draw(homework, papers.seed_of(notebooks.read(place / homework.name)))
        except papers.Unsuitable:
            kept.append(id)
            continue
        is_same_text = [q["text"] for q in paper.questions] == [q["text"] for q in before]
        if not (is_same_text and _has_same_data(course, id, paper)):
            kept.append(id)
        elif json.dumps(paper.questions) != json.dumps(before):
            renewed += 1
            for file, text in _teachers_files(course, id, paper).items():
                files.write(place / file, text)
    if renewed or kept:
        print(f"The homework has been edited. Keys renewed: {renewed}.")
    if kept:
        whose = "every student" if kept == ids else listing(kept)
        print(f"It fails, or sets another paper, for {whose}. Those keys are as before.")


def _has_same_data(course: Course, id: str, paper: papers.Paper) -> bool:
    """Whether the data that she was given, if any, are this paper's."""
    given = course.place("teacher", id) / handout.DATA
    return not given.exists() or given.read_bytes() == paper.data.encode()


def _teachers_files(course: Course, id: str, paper: papers.Paper) -> dict[str, str]:
    worked = handout.for_teacher(paper, id, course.code(id))
    return {
        f"{course.homework}.ipynb": notebooks.as_text(worked),
        handout.DATA: paper.data,
        KEY: json.dumps(paper.questions, indent=1),  # last, since it shows that a paper is whole
    }
