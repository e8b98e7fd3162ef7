"""Run the `manyvars` command as a user would, on a small book made for the test."""

import os
import shutil
import subprocess
import sys

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from support import ROOT

from manyvars.publish import notebooks
from manyvars.publish.book import Book

COMMAND = [sys.executable, "-P", "-m", "manyvars"]

# A fork's own chapters must build, but the house style binds only those that have a test file.
_TESTED = {file.stem[5:].replace("_", "-") for file in ROOT.glob("tests/chapters/test_*.py")}
_LISTED = Book.open(ROOT).notebooks
CHAPTERS = [path for path in _LISTED if path.stem in _TESTED and path.parent.name == "notebooks"]
NOTEBOOKS = [path for path in _LISTED if path in CHAPTERS or path.parent.name == "book"]
ADDED = [path for path in _LISTED if path not in NOTEBOOKS]


def environment(**changes):
    return {**os.environ, "GITHUB_REPOSITORY": "", "PYTHONIOENCODING": "utf-8", **changes}


def manyvars(*arguments, cwd, fails=False, **env):
    """Return all that the command printed. It must end as expected, and show no traceback."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env=environment(**env),
        capture_output=True,
        encoding="utf-8",
    )
    printed = done.stdout + done.stderr
    assert (done.returncode != 0) == fails, printed
    assert "Traceback" not in printed
    return printed


class SmallBook:
    """A book with the real settings and no chapters yet. It logs which chapters run."""

    def __init__(self, root):
        self.root, self.chapters = root, []
        self.log = root.with_name("runs.log")
        shutil.copytree(ROOT / "book" / "images", root / "book" / "images")
        (root / "data").mkdir()
        for name in ("_config.yml", "data/catalogue.toml"):
            shutil.copy(ROOT / name, root / name)
        (root / "book" / "index.md").write_text("# Welcome\n", encoding="utf-8")

    def path(self, name):
        return self.root / "notebooks" / f"{name}.ipynb"

    def write(self, name, *cells, parameters=None, prose="Some prose."):
        """Write a chapter. Each of `cells` is code, or Markdown if it starts with `<`."""
        log = f"print({name!r}, file=open({str(self.log)!r}, 'a', 1))"
        made = [new_markdown_cell(f"# Chapter {name}\n\n{prose}"), new_code_cell(log)]
        if parameters:
            made.append(new_code_cell(parameters, metadata={"tags": ["parameters"]}))
        made += [(new_markdown_cell if text[0] == "<" else new_code_cell)(text) for text in cells]
        notebooks.write(new_notebook(cells=made), self.path(name))
        self.chapters = sorted({*self.chapters, name})
        listed = "".join(f"  - file: notebooks/{chapter}\n" for chapter in self.chapters)
        (self.root / "_toc.yml").write_text(
            f"format: jb-book\nroot: book/index\nchapters:\n{listed}", encoding="utf-8"
        )

    def build(self, *options, **keywords):
        """Build, keep what was printed, and return the chapters that ran."""
        self.log.write_text("", encoding="utf-8")
        self.printed = manyvars("build", *options, cwd=self.root, **keywords)
        return sorted(self.log.read_text(encoding="utf-8").split())

    def page(self, name):
        return (self.root / "_build/html/notebooks" / f"{name}.html").read_text(encoding="utf-8")
