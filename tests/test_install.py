"""Installed with plain pip, outside the checkout, in a path with spaces and accents."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from commands import environment
from support import ROOT

from manyvars.publish.book import Book

PIP = [sys.executable, "-m", "pip", "-q"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def call(*command, cwd):
    done = subprocess.run(
        command, cwd=cwd, env=environment(PYTHONPATH=""), capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the work tree, with a download lying in it."""
    copy = tmp_path_factory.mktemp("source") / "dépôt local"
    ignored = shutil.ignore_patterns(".*", "_build", "__pycache__", "tests")
    shutil.copytree(ROOT, copy, ignore=ignored)
    (copy / "data" / "downloads").mkdir(exist_ok=True)
    (copy / "data" / "downloads" / "private.csv").touch()
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "A copy"]):
        call("git", *command, cwd=copy)
    return copy


def install(source, folder):
    """Install into a new environment that borrows this one's libraries. Return its command."""
    venv.create(folder / "env", symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", {"base": folder / "env", "platbase": folder / "env"})
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"), "locale")
    python = shutil.which("python", path=paths["scripts"])
    call(python, *PIP[1:], "install", "--ignore-installed", *OFFLINE, source, cwd=folder)
    assert "études" in call(python, "-c", "import manyvars; print(manyvars.__file__)", cwd=folder)
    return shutil.which("manyvars", path=paths["scripts"])


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_new_build_and_analyse(repository, tmp_path, route):
    folder = tmp_path / "mes études"
    folder.mkdir()
    source = f"git+{repository.as_uri()}"
    if route == "wheel":
        call(*PIP, "wheel", *OFFLINE, repository, cwd=folder)
        (source,) = folder.glob("*.whl")
        assert not [name for name in zipfile.ZipFile(source).namelist() if "downloads" in name]
    manyvars = install(source, folder)

    shutil.copy(ROOT / "data" / "usarrests.csv", folder / "données.csv")
    call(
        manyvars, "analyse", "pca", "données.csv", "--id", "State", "--out", "résultat", cwd=folder
    )
    assert "62.0%" in (folder / "résultat" / "report.html").read_text(encoding="utf-8")

    call(manyvars, "new", "my book", cwd=folder)
    copy = folder / "my book"
    for file in [*Book.open(ROOT).pages, *ROOT.glob("data/*.*"), *ROOT.glob("notebooks/*/*.ipynb")]:
        assert (copy / file.relative_to(ROOT)).read_bytes() == file.read_bytes()
    # The site's tests build every chapter of such a copy, so one is enough here.
    (copy / "_toc.yml").write_text(
        "format: jb-book\nroot: notebooks/08-pca-basics\n", encoding="utf-8"
    )
    call(manyvars, "build", cwd=copy)
    for page in ("notebooks", "slides"):
        assert (copy / "_build" / "html" / page / "08-pca-basics.html").is_file()
