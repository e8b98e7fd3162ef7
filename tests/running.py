"""Run a chapter through papermill, and look inside its kernel."""

import pickle
import tempfile
from pathlib import Path

from nbformat.v4 import new_code_cell
from support import ROOT

from manyvars.exercises.matching import equivalent
from manyvars.publish import kernels, notebooks, parameters
from manyvars.publish.execute import execute


def stored(number):
    """The book's own chapter of that number. A fork may have another."""
    (test,) = (ROOT / "tests" / "chapters").glob(f"test_{number}_*.py")
    return notebooks.read(ROOT / "notebooks" / f"{test.stem[5:].replace('_', '-')}.ipynb")


def run(notebook, **values):
    chapters = (ROOT / "notebooks").glob("*.ipynb")
    kernels.start(name for path in chapters for name in notebooks.imports(notebooks.read(path)))
    return execute(notebook, name="chapter", cwd=ROOT / "notebooks", parameters=values).notebook


def computed(number, expressions, **values):
    """Run a chapter, then evaluate each of the named expressions in its kernel.

    To save time, no figure is drawn and no solution is run. `run_with` does both.
    """
    notebook = stored(number)
    text_only = new_code_cell("get_ipython().display_formatter.active_types = ['text/plain']")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "values"
        items = ", ".join(f"{name!r}: {code}" for name, code in expressions.items())
        probe = f"import pandas\npandas.to_pickle({{{items}}}, {str(file)!r})"
        notebook.cells = [text_only, *notebooks.code_cells(notebook), new_code_cell(probe)]
        run(notebook, **values)
        return pickle.loads(file.read_bytes())


def run_with(number, **typed):
    """Run a chapter with parameters as `-p` takes them. Return the claims that became false.

    The run must print no warning, and its exercises must keep their answers.
    """
    notebook = stored(number)
    done = run(notebook, **parameters.check(notebook, typed.items()))
    assert [
        output.text for output in notebooks.outputs(done) if output.get("name") == "stderr"
    ] == []
    before, after = notebooks.answers(notebook), notebooks.answers(done)
    assert [k for k in before if not equivalent(after[k]["answer"], before[k]["answer"])] == []
    return notebooks.false_claims(done)
