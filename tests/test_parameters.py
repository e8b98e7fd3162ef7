"""A parameters cell that was edited in a notebook is checked as it runs."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from manyvars import UserError, check_parameters
from manyvars.homework import papers

CELL = """\
# any of: age, sex,
# goout
predictors = ["age"]
join = (
    "exact"  # one of: exact, loose
)
share = 0.5  # from 0 to 0.9
folds = 10  # from 2 to 50
robust = False
seed = 1

check_parameters()"""


@pytest.fixture
def run():
    settings = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell.instance(config=settings)
    shell.user_ns["check_parameters"] = check_parameters
    yield lambda old, new: shell.run_cell(CELL.replace(old, new), store_history=True).raise_error()
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()
    papers._shell.cache_clear()  # it would go on using the shell that has just been dropped


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["age"]', '["age", "gout"]', "predictors cannot be 'gout'.* Did you mean 'goout'"),
        ('["age"]', '"age"', r"a list, such as \['age'\]"),
        ('["age"]', '["age", "age"]', "no repeats"),
        ('["age"]', "[]", "one or more"),
        ('"exact"', '"Exact"', "Did you mean 'exact'"),
        ('"exact"', '["exact"]', "a single value"),
        ("= 0.5", "= 50", "a number from 0 to 0.9"),
        ("= 0.5", "= 0,5", "a single value"),
        ("= 10", "= 2.5", "a whole number from 2 to 50"),
        ("= 10", '= "10"', "cannot be '10'"),
        ("False", '"False"', "no quotes"),
        ("seed = 1", "seed = -1", "from 0 to"),
    ],
)
def test_a_mistake_is_refused_in_its_own_cell(run, old, new, message):
    with pytest.raises(UserError, match=message):
        run(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [('["age"]', '"age goout".split()'), ("= 0.5", "= 0"), ("10  # from 2 to 50", "506")],
)
def test_any_allowed_value_passes_however_it_is_written(run, old, new):
    run(old, new)
