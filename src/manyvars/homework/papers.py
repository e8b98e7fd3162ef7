"""A student's paper: one run of a homework notebook, with her own seed."""

import ast
import hashlib
import io
import sys
import warnings
from base64 import b64encode
from collections.abc import Iterable
from contextlib import chdir
from copy import copy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import matplotlib
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output
from traitlets.config import Config

from manyvars import home
from manyvars.errors import UserError
from manyvars.exercises.marking import is_right
from manyvars.homework import PART
from manyvars.homework.course import Question
from manyvars.publish import notebooks

_INJECTED = "injected-parameters"  # the tag of the cell that sets a paper's seed


class Unsuitable(UserError):
    """This seed gives no fair paper, though another may."""


@dataclass(frozen=True)
class Paper:
    """The executed notebook, and what it handed out and asked."""

    worked: NotebookNode
    opening: list[NotebookNode]  # the cells before the first question that a student may see
    data: str
    questions: list[Question]


def locate(name: str) -> Path:
    """A homework notebook: the file of that name, or else the book's for that chapter."""
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name).absolute()
    if Path(name).name != name:
        raise UserError(f"There is no notebook '{name}'. Check its name and folder.")
    books = (home.original(), home.enclosing() or home.original())
    found = {file.name: file for book in books for file in book.glob("notebooks/homework/*.ipynb")}
    return home.find(name, sorted(found.values(), key=lambda file: file.name))


def first_fair(homework: Path, seeds: Iterable[int]) -> Paper:
    """The paper of the first seed that runs, and in which no slip could pass for the answer."""
    for seed in seeds:
        try:
            return draw(homework, seed)
        except Unsuitable as error:
            failure = error
    raise UserError(f"No seed that was tried gives a fair paper. With the last: {failure}")


def draw(homework: Path, seed: int) -> Paper:
    """Run a homework in this process, since a kernel for each student would be slow."""
    source = _source(homework, homework.stat().st_mtime_ns)
    notebook = NotebookNode(source)
    notebook.cells = [copy(c) for c in source.cells if not notebooks.tagged(c, _INJECTED)]
    after = [i + 1 for i, cell in enumerate(notebook.cells) if notebooks.tagged(cell, "parameters")]
    if not after:
        raise UserError(f"{homework.name} needs a cell `seed = 0` with the tag 'parameters'.")
    injected = new_code_cell(f"seed = {seed}", metadata={"tags": [_INJECTED]})
    notebook.cells.insert(after[0], injected)
    shell = _shell()
    shell.user_ns.clear()
    shell.init_user_ns()
    opening, parts = [], []
    with chdir(homework.parent), warnings.catch_warnings():
        warnings.simplefilter("default")
        warnings.filterwarnings("ignore", ".* is non-interactive")  # from `plt.show()`
        for count, cell in enumerate(notebook.cells, start=1):
            if cell.cell_type == "code" and not notebooks.tagged(cell, "install"):
                cell.outputs = _run(cell.source, f"{homework.name}, cell {count}")
                cell.execution_count = count
                parts += [
                    o.metadata.pop(PART) for o in cell.outputs if PART in o.get("metadata", {})
                ]
            elif not any("number" in part for part in parts):
                opening.append(cell)
    tables = [part["data"] for part in parts if "data" in part]
    if len(tables) != 1:
        raise UserError(f"{homework.name} must call `hand_out` once.")
    return Paper(notebook, opening, tables[0], _questions(parts, homework.name))


def seed_of(worked: NotebookNode) -> int:
    """The seed with which a paper was drawn."""
    cell = next(cell for cell in worked.cells if notebooks.tagged(cell, _INJECTED))
    return int(cell.source.removeprefix("seed = "))


def version(homework: Path) -> str:
    """A fingerprint of a homework's code."""
    code = [cell.source for cell in notebooks.read(homework).cells if cell.cell_type == "code"]
    return hashlib.sha256("".join(code).encode()).hexdigest()


def _questions(parts: list[dict[str, Any]], name: str) -> list[Question]:
    questions: dict[int, Question] = {}
    for part in parts:
        if "number" in part:
            question = questions.setdefault(part["number"], {})
            if (question.keys() & part.keys()) - {"number"}:
                raise UserError(f"{name} has two questions with the number {part['number']}.")
            question.update(part)
    for number, question in questions.items():
        if "text" not in question or ("key" in question) == ("scheme" in question):
            raise UserError(f"{name}: question {number} needs `ask`, then `solution` or `scheme`.")
        if "key" in question:
            _require_fair(question["key"], f"{name}, question {number}")
    if not questions:
        raise UserError(f"{name} asks no question. Call `ask`.")
    return list(questions.values())


def _require_fair(key: dict[str, Any], place: str) -> None:
    if {"nan", "inf", "-inf"} & {value for row in key["answer"]["values"] for value in row}:
        raise Unsuitable(f"{place}: the answer is not finite.")
    for advice, slip in key["slips"]:
        rounded = [[_two_digits(value) for value in row] for row in slip["values"]]
        if any(is_right(one, key) for one in (slip, slip | {"values": rounded})):
            raise Unsuitable(f"{place}: this slip would be marked right: {advice}")


def _two_digits(value: Any) -> Any:
    return float(f"{value:.2g}") if isinstance(value, float) else value


@cache
def _source(homework: Path, _modified: int) -> NotebookNode:
    return notebooks.read(homework)


@cache
def _shell() -> InteractiveShell:
    main = sys.modules["__main__"]
    shell = InteractiveShell.instance(
        config=Config(HistoryManager={"enabled": False}), cache_size=0
    )
    sys.modules["__main__"] = main  # the shell puts its own there
    matplotlib.use("agg")  # figures go into the notebook, and never to a window
    shell.register_magic_function(lambda _: None, magic_name="matplotlib")
    return shell


@cache
def _compiled(source: str) -> list[CodeType]:
    """A cell's code. As in a notebook, it may use magics, and shows its last expression."""
    body = ast.parse(_shell().transform_cell(source)).body
    is_shown = body and isinstance(body[-1], ast.Expr) and not source.rstrip().endswith(";")
    last = [body.pop()] if is_shown else []
    return [
        compile(ast.Module(body, []), "<cell>", "exec"),
        compile(ast.Interactive(last), "<cell>", "single"),
    ]


def _run(source: str, place: str) -> list[NotebookNode]:
    """A cell's outputs. An error or a warning means that this sample will not do."""
    try:
        with capture_output() as shown:
            for code in _compiled(source):
                exec(code, _shell().user_ns)
    except Exception as error:
        raise Unsuitable(f"{place} failed. {type(error).__name__}: {error}") from None
    if shown.stderr:
        raise Unsuitable(f"{place} printed a warning: {shown.stderr.strip()}")
    outputs = [new_output("stream", text=shown.stdout)] if shown.stdout else []
    outputs += [new_output("display_data", {"image/png": png}) for png in _figures()]
    for one in shown.outputs:
        plain = {"output_type": "display_data", "data": one.data, "metadata": one.metadata or {}}
        outputs.append(NotebookNode(plain))
    return outputs


def _figures() -> Iterable[str]:
    plt = sys.modules.get("matplotlib.pyplot")
    for number in plt.get_fignums() if plt else ():
        plt.figure(number).savefig(picture := io.BytesIO(), dpi=90)  # type: ignore[union-attr]
        plt.close(number)  # type: ignore[union-attr]
        yield b64encode(picture.getvalue()).decode()
