import re

import pytest
from running import stored

from manyvars.publish import notebooks, repository


def address(folder, setting=""):
    (folder / "_config.yml").write_text(f"repository: {{url: '{setting}'}}", encoding="utf-8")
    return repository.find(folder)


@pytest.mark.parametrize(
    "setting", ["git@github.com:me/my.book.git", "https://token@github.com/me/my.book/"]
)
def test_the_setting_comes_first_and_is_cleaned(tmp_path, monkeypatch, setting):
    monkeypatch.setenv("GITHUB_REPOSITORY", "other/one")
    assert address(tmp_path, setting).url == "https://github.com/me/my.book"
    assert address(tmp_path).url == "https://github.com/other/one"


def test_a_local_remote_is_no_address(tmp_path):
    assert address(tmp_path, "/home/me/book.git") is None


def test_the_install_cell_installs_from_the_address_when_the_package_is_absent(tmp_path):
    notebook = repository.stamp(stored("02"), address(tmp_path, "github.com/me/book"))
    assert notebooks.holds_its_run(notebook)
    (cell,) = (cell for cell in notebook.cells if notebooks.tagged(cell, "install"))
    for package, expected in [("manyvars", []), ("absent", ["git+https://github.com/me/book"])]:
        installed = []
        code = cell.source.replace('"manyvars"', repr(package))
        code = re.sub(r"%pip install .*?(\S+)$", r"installed.append(f\1)", code, flags=re.MULTILINE)
        exec(code, {"installed": installed})
        assert installed == expected
