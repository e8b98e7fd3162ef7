"""What a student writes among the exercises reaches neither the solutions nor the site."""

import json
import shutil

from commands import manyvars

from manyvars.publish import notebooks

SOLUTION = (
    "<details>\n<summary>Solution</summary>\n\n```python\nanswer = 3 * base\n```\n\n</details>"
)
EXERCISES = "<p></p>\n\n## Exercises"


def answers(book):
    key = json.loads((book.root / "answers.json").read_text(encoding="utf-8"))
    return {name: entry["answer"]["values"] for name, entry in key.items()}


def test_attempts_change_no_answer_stop_no_build_and_stay_in_her_notebook(book):
    start = ["from manyvars import check\nbase = 41", EXERCISES]
    book.write("01-a", *start, 'answer = ...\ncheck("x-1", answer)', SOLUTION)
    book.build("--save")
    attempts = ["base = 'scratch work'", 'base = 0\nanswer = (unfinished\ncheck("x-1", answer)']
    book.write("01-a", *start, *attempts, SOLUTION)

    assert book.build("--strict", "--save") == []
    assert answers(book) == {"x-1": [[123]]}
    download = (book.root / "_build/html/_sources/notebooks/01-a.ipynb").read_text(encoding="utf-8")
    for public in (book.page("01-a"), download):
        assert "scratch" not in public
        assert "unfinished" not in public
        assert "x-1" in public
    assert [cell.source for cell in notebooks.read(book.path("01-a")).cells[-3:-1]] == attempts


def test_a_notebook_that_the_contents_do_not_list_is_never_published(book):
    book.write("01-a", "1")
    for folder in ("_output/week/teacher", "report"):
        (book.root / folder).mkdir(parents=True)
        shutil.copy(book.path("01-a"), book.root / folder / "private.ipynb")
    book.build("--strict")
    assert list((book.root / "_build" / "html").rglob("private*")) == []


def test_a_fork_keeps_its_own_chapter_14(book):
    for name, exercise, base in [("14-clustering", "14.1", 1), ("14-plants", "14-1", 2)]:
        book.write(name, f"base = {base}", f'check("{exercise}", ...)', SOLUTION)
    book.build("--strict", "--save")
    assert answers(book) == {"14.1": [[3]], "14-1": [[6]]}
    printed = manyvars("run", "14", "--out", "trial", cwd=book.root, fails=True)
    assert "14-clustering, 14-plants" in printed
