"""`manyvars run`, and the parameters that papermill alone would get wrong."""

import pytest
from commands import manyvars
from nbformat.v4 import new_code_cell, new_notebook

from manyvars import UserError
from manyvars.publish import notebooks, parameters

CELL = """seed = 1  # as in a = b
flag = True
share = 0.8  # from 0.5 to 0.9
word = "promax"
rotation = "none"  # one of: none, varimax
# Which to use; any of: a, b,
# c
columns = [
    "a",
]
sizes = [3, 4]"""


def convert(name, text, cell=CELL):
    notebook = new_notebook(cells=[new_code_cell(cell, metadata={"tags": ["parameters"]})])
    return parameters.check(notebook, [(name, text)])[name]


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("seed", "010", 10),
        ("flag", "false", False),
        ("share", "0.5", 0.5),
        ("word", "no", "no"),
        ("columns", "a, c", ["a", "c"]),
        ("columns", "['b']", ["b"]),
        ("sizes", "2,5", [2, 5]),
    ],
)
def test_values_take_the_type_of_the_default(name, text, value):
    assert repr(convert(name, text)) == repr(value)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("sead", "1", "Did you mean 'seed'.*flag"),
        ("seed", "1.5", "whole number"),
        ("seed", "-1", "from 0 to"),
        ("flag", "maybe", "true or false"),
        ("share", "80", "from 0.5 to 0.9"),
        ("share", "nan", "a number"),
        ("rotation", "promax", "one of: none, varimax"),
        ("columns", "a,d", "any of: a, b, c"),
        ("columns", "a,a", "no repeats"),
    ],
)
def test_unsuitable_values_are_refused(name, text, message):
    with pytest.raises(UserError, match=message):
        convert(name, text)


def test_a_derived_value_in_the_parameters_cell_is_refused():
    with pytest.raises(UserError, match="next cell"):
        convert("k", "2", "k = 3\ndouble = 2 * k")


def test_run_writes_a_notebook_and_a_page_and_spares_edited_ones(book, tmp_path):
    code = "from pathlib import Path\nprint(seed * 6, flag, Path.cwd().name)"
    solution = (
        "<details><summary>Solution</summary>\n\n```python\nprint(seed * 11)\n```\n</details>"
    )
    book.write("05-a", code, solution, parameters=CELL, prose="Maths: $x^2$.")
    out = tmp_path / "out {braces}"
    command = ["run", "5", "-p", "seed", "7", "-p", "flag", "no", "--out", out]
    manyvars(*command, cwd=book.root)
    assert "42 False notebooks" in (out / "05-a.html").read_text(encoding="utf-8")
    assert "<pre>77\n</pre></details>" in (out / "05-a.html").read_text(encoding="utf-8")
    done = notebooks.read(out / "05-a.ipynb")
    assert done.metadata.papermill.parameters == {"seed": 7, "flag": False}

    done.cells[0].source += " My notes."
    notebooks.write(done, out / "05-a.ipynb")
    book.log.write_text("", encoding="utf-8")
    assert "would overwrite" in manyvars(*command, cwd=book.root, fails=True)
    assert "seed" in manyvars("run", "a", "-p", "sed", "7", "--out", out, cwd=book.root, fails=True)
    assert book.log.read_text(encoding="utf-8") == ""
