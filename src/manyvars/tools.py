"""The commands that hand over to another program."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from manyvars.errors import UserError


def lab(arguments: list[str]) -> int:
    """Open JupyterLab in the current folder."""
    hook = "--ContentsManager.pre_save_hook=manyvars.publish.saving.tidy"
    return _python("jupyterlab", hook, *arguments)


def test(arguments: list[str]) -> int:
    """Run ruff, mypy and pytest, stopping at the first that fails."""
    if not (Path("tests").is_dir() and Path("pyproject.toml").is_file()):
        raise UserError(
            "The tests are in the project's repository. Run this at the top of a clone."
        )
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the workers already fill the cores
    return (
        _python("ruff", "check")
        or _python("ruff", "format", "--check")
        or _python("mypy")
        or _python("pytest", "-n", "2", "--dist", "loadfile", *arguments)
    )


def _python(*module: str) -> int:
    # Ctrl-C reaches the program too. It must be left to stop in its own way, or to carry on.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([sys.executable, "-m", *module])
