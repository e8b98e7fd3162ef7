"""Set-up by run.py, and what differs on Windows, macOS and Colab, as far as any system can tell."""

import ast
import asyncio
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from itertools import product

import pytest
from commands import COMMAND, SmallBook, environment
from support import ROOT

from manyvars import UserError, colab
from manyvars.publish import browser

SUPPORTED = runpy.run_path(str(ROOT / "run.py"))["SUPPORTED"]
SYSTEMS = [
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]
PINS = set(re.findall(r"^\S+", (ROOT / "requirements.txt").read_text(encoding="utf-8"), re.M))
UV = [sys.executable, "-m", "uv", "pip"]
RESOLVE = [*UV, "compile", "--quiet"]


def call(*command, cwd=ROOT, **changes):
    env = environment(PYTHONPATH="", **changes)
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    wanted = tmp_path_factory.mktemp("index") / "requirements.in"
    wanted.write_text("uv", encoding="utf-8")
    if call(*RESOLVE, "--refresh-package", "uv", wanted).returncode:
        pytest.skip("No package index can be reached.")


@pytest.fixture(scope="module")
def lock(index, tmp_path_factory):
    """What pyproject.toml comes to under the pins, with every file that the index has of each."""
    file = tmp_path_factory.mktemp("lock") / "pylock.toml"
    project = ["pyproject.toml", "--extra", "test", "-c", "requirements.txt"]
    done = call(*RESOLVE, *project, "--universal", "--python-version", SUPPORTED[0], "-o", file)
    assert done.returncode == 0, done.stderr
    return file


def test_every_library_is_pinned(lock):
    libraries = tomllib.loads(lock.read_text(encoding="utf-8"))["packages"]
    assert {f"{one['name']}=={one['version']}" for one in libraries} == PINS


@pytest.mark.parametrize(("system", "python"), list(product(SYSTEMS, SUPPORTED)))
def test_the_pins_need_no_compiler(lock, tmp_path, system, python):
    rehearse = [*UV, "install", "--dry-run", "--offline", "--python", sys.executable, "-r", lock]
    wheels = ["--only-binary", ":all:", "--no-binary", "factor-analyzer"]  # it is plain Python
    where = ["--target", tmp_path, "--python-platform", system, "--python-version", python]
    done = call(*rehearse, *wheels, *where)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def clone(tmp_path):
    """Enough of the book for `--help`, with one pin, in a folder whose name has accents."""
    folder = tmp_path / "Jyväskylä Åbo"
    for name in ("book", "data", "notebooks"):
        (folder / name).mkdir(parents=True)
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("run.py", "pyproject.toml", "README.md", "LICENSE", "_config.yml", "_toc.yml"):
        shutil.copy(ROOT / name, folder)
    uv = next(pin for pin in PINS if pin.startswith("uv=="))
    (folder / "requirements.txt").write_text(uv, encoding="utf-8")
    return folder


def test_run_py_sets_up_once_and_needs_no_pth_file(index, clone):
    (clone / ".venv").mkdir()
    (clone / ".venv" / "pyvenv.cfg").write_text("version = 3.10.0", encoding="utf-8")
    first, second = (call(sys.executable, "run.py", "--help", cwd=clone) for _ in range(2))
    assert "Installing" in first.stdout and "usage: manyvars" in first.stdout, first.stderr
    assert second.stdout.startswith("usage: manyvars")
    assert not list(clone.glob(".venv/**/*manyvars*.pth"))
    # An editor starts this Python by itself, from any folder.
    scripts = clone / ".venv" / ("Scripts" if os.name == "nt" else "bin")
    code = "import manyvars.home; print(manyvars.home.original())"
    found = call(shutil.which("python", path=scripts), "-c", code, cwd=clone.parent)
    assert found.stdout.strip() == str(clone.resolve())
    assert call(shutil.which("manyvars", path=scripts), "--help").returncode == 0
    project = (clone / "pyproject.toml").read_text(encoding="utf-8")
    newer = project.replace('\nversion = "', '\nversion = "9')
    (clone / "pyproject.toml").write_text(newer, encoding="utf-8")
    assert "Installing" in call(sys.executable, "run.py", "--help", cwd=clone).stdout


def test_a_failed_set_up_leaves_no_venv(clone):
    done = call(sys.executable, "run.py", "--help", cwd=clone, PIP_NO_INDEX="1", PIP_FIND_LINKS="")
    assert done.returncode == 1
    assert "The set-up failed" in done.stderr and "Traceback" not in done.stderr
    assert not (clone / ".venv").exists()


@pytest.mark.parametrize("minor", [10, 15])
def test_an_unsupported_python_is_named_before_anything_is_made(clone, minor):
    code = f"import run, sys; sys.version_info = (3, {minor}); run.main()"
    done = call(sys.executable, "-c", code, cwd=clone, PYTHONSAFEPATH="")
    assert f"needs Python 3.11 to 3.14, and this is 3.{minor}" in done.stderr
    assert not (clone / ".venv").exists()


def test_no_text_is_read_or_written_in_the_encoding_of_the_system():
    """On Windows, that is not UTF-8."""
    faults = []
    for file in [ROOT / "run.py", *(ROOT / "src").rglob("*.py")]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Call(ast.Attribute(_, "read_text" | "write_text") | ast.Name("open")):
                    text = ast.unparse(node)
                    if not any(word in text for word in ("encoding=", "'utf-8'", "'rb'", "'wb'")):
                        faults.append(f"{file.name}: {text}")
    assert faults == []


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_browser_starts_after_papermill_has_chosen_its_event_loop():
    class NoPrograms(asyncio.DefaultEventLoopPolicy):
        """As on Windows, where papermill's choice cannot start a program."""

        def new_event_loop(self):
            return asyncio.selector_events.BaseSelectorEventLoop()

    try:
        browser.find()
    except UserError as error:
        pytest.skip(str(error))
    asyncio.set_event_loop_policy(NoPrograms())
    with browser.launch() as chromium:
        assert chromium.new_page().evaluate("6 * 7") == 42


def test_a_first_slow_scan_of_the_fonts_leaves_no_warning(tmp_path):
    book = SmallBook(tmp_path / "book")
    book.write("01-a", "if True:\n    import matplotlib.font_manager")
    script = '#!/bin/sh\nif [ "$1" = --help ]; then echo --format; else sleep 6; fi\n'
    (slow := tmp_path / "fc-list").write_text(script, encoding="utf-8")
    slow.chmod(0o755)
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    book.build("--strict", PATH=path, MPLCONFIGDIR=str(tmp_path), MANYVARS_NO_FORK="1")
    assert "font cache" not in book.printed + book.page("01-a")


def test_a_low_limit_on_open_files_stops_no_build(tmp_path):
    book = SmallBook(tmp_path / "book")
    for name in ("01-a", "02-b"):
        book.write(name, "1")
    limited = ["sh", "-c", 'ulimit -S -n 32; exec "$@"', "sh"] if os.name == "posix" else []
    env = environment(MANYVARS_NO_FORK="1")
    subprocess.run([*limited, *COMMAND, "build"], cwd=book.root, env=env, check=True, timeout=300)


def test_colab_is_told_to_restart_only_if_a_loaded_library_was_replaced(tmp_path, monkeypatch):
    (tmp_path / "content").mkdir()
    monkeypatch.chdir(tmp_path / "content")
    with monkeypatch.context() as old_session:
        old_session.setattr("pandas.__version__", "2.2.3")
        with pytest.raises(UserError, match=r"old pandas\. .*Restart session"):
            colab.prepare()
    for _ in range(2):
        colab.prepare()
    assert os.path.isfile("../data/usarrests.csv")  # noqa: PTH113  # where a recipe reads it
