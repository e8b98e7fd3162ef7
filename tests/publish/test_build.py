import json
import multiprocessing
import re
import subprocess
import sys
from pathlib import Path

import pytest
from commands import manyvars
from nbformat.v4 import new_output

from manyvars.publish import notebooks
from manyvars.publish.extension.chapters import for_site

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
SOLUTION = """<details>
<summary>Solution</summary>

```python
answer = 3 * 41
print(answer)
```

<!--
```python
slips = {"You added.": 3 + 41}
```
-->

</details>"""


def test_a_false_claim_is_shown_and_fails_a_strict_build(book):
    code = "from manyvars import claim, say\nsay(f'k is {-k}')\nclaim(k < 5, 'k is small')"
    book.write("01-a", code, parameters="k = 3")
    book.build("--strict")
    assert "k is −3" in book.page("01-a")
    assert "k is small" not in book.page("01-a")

    book.write("01-a", code, parameters="k = 8")
    book.build("--strict", fails=True)
    assert "01-a.ipynb: no longer true: k is small" in book.printed
    book.build()
    assert "The text says that k is small" in book.page("01-a")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1 / 0", "01-a.ipynb, cell 4, failed:\n\n    x = 1 / 0\n\nZeroDivisionError"),
        ("x = 1\n" * 20 + "x / 0\nx", "cell 4, line 21, failed:"),
        ("from manyvars import UserError\nraise UserError('No.')", "01-a.ipynb, cell 4: No.\n"),
        (SOLUTION.replace("3 * 41", "oops"), "the solution in cell 4"),
        ("import os; os._exit(1)", "01-a.ipynb: the kernel died"),
        ("raise SystemExit", "ended the run early"),
    ],
    ids=["cell", "line", "refusal", "solution", "crash", "exit"],
)
def test_a_broken_cell_is_named_and_nothing_is_lost(book, code, message):
    book.write("01-a", "print('fine')", code)
    site = book.root / "_build" / "html" / "index.html"
    site.parent.mkdir(parents=True)
    site.write_text("the last good site", encoding="utf-8")
    source = book.path("01-a").read_bytes()
    book.build("--save", fails=True)
    assert message in book.printed
    assert site.read_text(encoding="utf-8") == "the last good site"
    assert book.path("01-a").read_bytes() == source


def test_a_strict_build_refuses_warnings(book):
    book.write("01-a", "import warnings; warnings.warn('careful')")
    book.build("--strict", fails=True)
    assert "careful" in book.printed
    book.write("01-a", "1", prose="[A dead link](nowhere.md)")
    book.build("--strict", fails=True)
    assert re.search("01-a.ipynb: WARNING: .*nowhere.md", book.printed)


def test_solutions_run_and_are_saved_for_check(book):
    book.write("01-a", "from manyvars import check", 'answer = ...\ncheck("x-1", answer)', SOLUTION)
    (book.root / "answers.json").write_text('{"x-removed": {}, "unlisted-1": {}}', encoding="utf-8")
    book.build("--save")
    assert list(json.loads((book.root / "answers.json").read_text(encoding="utf-8"))) == [
        "unlisted-1",
        "x-1",
    ]
    assert ">123\n" in book.page("01-a")
    assert "You added" not in book.page("01-a")
    assert json.loads((book.root / "answers.json").read_text(encoding="utf-8"))["x-1"]["answer"][
        "values"
    ] == [[123]]
    saved = book.path("01-a").read_bytes()
    book.build("--save", "--force", MANYVARS_NO_FORK="1")
    assert book.path("01-a").read_bytes() == saved

    program = "import manyvars; manyvars.prose.say = print; manyvars.check('x-1', 44)"
    assert b"You added." in subprocess.check_output([sys.executable, "-c", program], cwd=book.root)


def test_a_notebook_saved_from_another_jupyter_builds(book):
    book.write("01-a", "print('hello' * 2)", "%time pass")
    notebook = json.loads(book.path("01-a").read_text(encoding="utf-8"))
    notebook["metadata"] = {"kernelspec": {"name": "conda-env-mine", "display_name": "Mine"}}
    notebook["cells"].append(notebook["cells"][-1] | {"source": [], "id": "empty"})
    notebook["cells"].append({"cell_type": "raw", "metadata": {}, "source": "raw", "id": "raw"})
    book.path("01-a").write_text(json.dumps(notebook).replace("\n", "\r\n"), encoding="utf-8")
    book.build("--strict")
    assert "hellohello" in book.page("01-a")


def test_without_a_download_the_stored_run_stands_in(book, tmp_path):
    code = "from manyvars import datasets\nprint(len(datasets.human()))"
    book.write("01-a", code)
    notebook = notebooks.read(book.path("01-a"))
    for cell in notebooks.code_cells(notebook):
        cell.execution_count = 1
    cell.outputs = [new_output("stream", text="from before")]
    notebooks.write(notebooks.with_run(notebook, notebook), book.path("01-a"))
    offline = {"MANYVARS_MIRROR": str(tmp_path / "empty")}

    book.build(**offline)
    assert "01-a: shown from its stored run" in book.printed
    assert "from before" in book.page("01-a")
    assert "could not be downloaded" in book.page("01-a")
    book.build("--strict", fails=True, **offline)

    book.path("01-a").write_text(
        book.path("01-a").read_text(encoding="utf-8").replace("len(", "type("), encoding="utf-8"
    )
    book.build(fails=True, **offline)
    assert "human_development.csv" in book.printed
    assert "manyvars fetch" in book.printed


def test_links_follow_the_repository_and_are_absent_without_one(book):
    book.write("01-a", "1")
    book.build()
    assert not any(word in book.page("01-a") for word in ("mybinder", "colab.res", "github.com"))
    for command in (
        ["init", "-q"],
        ["remote", "add", "origin", "https://me:secret@github.com/me/fork.git"],
    ):
        subprocess.run(["git", *command], cwd=book.root, check=True)
    book.build()
    page = book.page("01-a")
    assert "github.com/me/fork/edit/main/notebooks/01-a.ipynb" in page
    assert "mybinder.org/v2/gh/me/fork/main?urlpath=lab/tree/notebooks/01-a.ipynb" in page
    assert "colab.research.google.com/github/me/fork/blob/main/notebooks/01-a.ipynb" in page
    assert "secret" not in page


def test_mistakes_get_a_cause_and_a_cure(book, tmp_path):
    assert "manyvars new" in manyvars("build", cwd=tmp_path, fails=True)
    book.write("01-a", "1")
    book.build("--pdf", fails=True, MANYVARS_BROWSER="no-such-browser")
    assert "Install Chromium" in book.printed
    book.path("01-a").write_text("<<<<<<< HEAD", encoding="utf-8")
    book.build(fails=True)
    assert "01-a.ipynb is not a notebook" in book.printed
    book.path("01-a").unlink()
    book.build(fails=True)
    assert "_toc.yml lists notebooks/01-a" in book.printed


def test_what_works_in_lab_works_in_the_build(book):
    processes = "import multiprocessing\nprint('by', multiprocessing.get_start_method())"
    cells = ["import mine", processes, "1 / 0", "never_run", "'folded'"]
    book.write("01-a", *cells, prose="![A dot](attachment:a%20dot.png)")
    (book.root / "notebooks" / "mine.py").write_text(
        "print('beside the notebook')", encoding="utf-8"
    )
    for name in ("mine.py", "random.py"):
        (book.root / name).write_text("raise RuntimeError", encoding="utf-8")
    notebook = notebooks.read(book.path("01-a"))
    notebook.cells[0].attachments = {"a dot.png": {"image/png": DOT}}
    for place, tag in enumerate(["raises-exception", "skip-execution", "hide-input"], start=-3):
        notebook.cells[place].metadata.tags = [tag]
    notebooks.write(notebook, book.path("01-a"))

    book.build("--strict", "--save")
    page = book.page("01-a")
    assert "beside the notebook" in page
    assert f"by {multiprocessing.get_start_method()}\n" in page
    assert "ZeroDivisionError: division by zero" in page
    assert re.search(r'<img alt="A dot" src="(data:image/png|\.\./_images/)', page)
    assert notebooks.read(book.path("01-a")).cells[-1].metadata.jupyter.source_hidden


def test_a_copied_exercise_needs_a_new_name(book):
    for name in ("01-a", "02-b"):
        book.write(name, "from manyvars import check", 'check("x-1", ...)', SOLUTION)
    assert book.build("--save", fails=True) == []
    assert "01-a.ipynb and 02-b.ipynb each have an exercise 'x-1'" in book.printed


def test_a_run_stored_in_format_1_still_stands_in():
    """Forks hold such notebooks, so never renew this file."""
    notebook = notebooks.read(Path(__file__).with_name("format-1.json"))
    assert notebooks.holds_its_run(notebook)
    assert notebooks.answers(notebook)["x-1"]["answer"] == {"values": [[123]]}
    assert notebooks.false_claims(notebook) == ["k is small"]
    assert '"123\\n"' in for_site(notebook, "01-a")
