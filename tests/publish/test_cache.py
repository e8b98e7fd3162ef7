"""The cache saves work, and is never stale."""

import os
import py_compile
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from commands import CHAPTERS, COMMAND, environment

from manyvars import home
from manyvars.publish import notebooks, reads


def test_only_what_changed_is_redone(book):
    book.write("01-a", "print(6 * k)", parameters="k = 7")
    book.write("02-b", "print('b')")
    assert book.build() == ["01-a", "02-b"]
    assert book.build() == []
    assert "Rendering" not in book.printed

    book.write("01-a", "print(6 * k)", parameters="k = 7", prose="Reworded.")
    assert book.build() == []
    assert "Reworded." in book.page("01-a")
    assert ">42\n" in book.page("01-a")

    book.write("01-a", "print(6 * k)", parameters="k = 9")
    assert book.build() == ["01-a"]
    assert ">54\n" in book.page("01-a")

    book.write("02-b", "print('b' * 5)")
    book.write("03-new", "print('c')")
    assert book.build() == ["02-b", "03-new"]
    assert "bbbbb" in book.page("02-b")
    assert "03-new.html" in book.page("01-a")

    shutil.rmtree(book.root / "_build" / "html")
    assert book.build() == []
    assert "bbbbb" in book.page("02-b")
    assert book.build("--force") == book.chapters


def test_changed_data_is_noticed_wherever_it_lies_and_whatever_its_date(book, tmp_path):
    places = [book.root / "data" / "mine.txt", tmp_path / "elsewhere.txt"]
    for file in places:
        file.write_text("old", encoding="utf-8")
    book.write("01-a", *(f"print(open({str(file)!r}).read())" for file in places))
    book.build()
    for file, text in zip(places, ["one", "two"], strict=True):
        before = file.stat()
        file.write_text(text, encoding="utf-8")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert book.build() == ["01-a"]
        assert f">{text}\n" in book.page("01-a")


def test_a_changed_data_file_reruns_only_the_chapters_that_may_read_it(book):
    data = book.root / "data"
    for name in "ab":
        (data / f"{name}.csv").write_text("x\n1\n", encoding="utf-8")
    book.write("01-a", "import pandas as pd", "pd.read_csv('../data/' + 'a.csv')")
    book.write("02-b", "import pandas as pd", "pd.read_csv('../data/' + 'b.csv')")
    book.write("03-unseen", "import pyarrow.csv", "pyarrow.csv.read_csv('../data/' + 'a.csv')")
    book.build()
    (data / "a.csv").write_text("x\n2\n", encoding="utf-8")
    assert book.build() == ["01-a", "03-unseen"]


def test_every_chapter_reads_its_files_in_plain_sight():
    for path in CHAPTERS:
        chapter = notebooks.read(path)
        assert reads.are_all_seen(notebooks.code(chapter), notebooks.imports(chapter)), path.name


def test_changed_source_and_package_versions_are_noticed(book, tmp_path):
    site = tmp_path / "site"
    shutil.copytree(home.PACKAGE, site / "manyvars")
    (site / "extra-1.0.dist-info").mkdir()
    (site / "manyvars" / "value.py").write_text("VALUE = 111", encoding="utf-8")
    book.write("01-a", "from manyvars.value import VALUE\nprint(VALUE)")
    book.build(PYTHONPATH=str(site))

    (site / "manyvars" / "value.py").write_text("VALUE = 2222", encoding="utf-8")
    assert book.build(PYTHONPATH=str(site)) == ["01-a"]
    assert ">2222\n" in book.page("01-a")

    (site / "extra-1.0.dist-info").rename(site / "extra-1.1.dist-info")
    assert book.build(PYTHONPATH=str(site)) == ["01-a"]


def test_a_killed_build_leaves_the_last_site_and_no_kernel(book):
    book.write("01-a", "print('first')")
    book.build()
    for word, sign in [("second", "Notebooks:"), ("third", "Rendering")]:
        good = book.page("01-a")
        book.write("01-a", "import time; time.sleep(0.5)", f"print({word!r}.upper())")
        book.log.write_text("", encoding="utf-8")
        options = {"cwd": book.root, "env": environment(), "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*COMMAND, "build"], **options) as build:
            next(line for line in build.stdout if sign in line)
            while not book.log.read_text(encoding="utf-8"):
                time.sleep(0.02)
            children = psutil.Process(build.pid).children(recursive=True)
            build.kill()
        alive = psutil.wait_procs(children, timeout=20)[1]
        assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
        assert book.page("01-a") == good
        book.build()
        assert word.upper() in book.page("01-a")


if sys.platform != "win32":  # which cannot send Ctrl-C to one process alone

    @pytest.mark.parametrize("delay", [0.1, 1.5])
    def test_ctrl_c_stops_a_build_even_while_kernels_are_starting(book, delay):
        book.write("01-a", "import sklearn.cluster", "import time; time.sleep(600)")
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        before = signal.signal(signal.SIGINT, signal.default_int_handler)  # if it was ignored
        build = subprocess.Popen([*COMMAND, "build"], cwd=book.root, env=environment(), **pipes)
        signal.signal(signal.SIGINT, before)
        try:
            build.stdout.readline()
            time.sleep(delay)
            build.send_signal(signal.SIGINT)
            assert build.communicate(timeout=60)[0].strip().startswith("Stopped.")
        finally:
            build.kill()


def test_modules_folders_and_files_read_by_c_are_watched(book):
    root = book.root
    for folder in ("notebooks/lib", "surveys", "more", "downloads"):
        (root / folder).mkdir(parents=True)
    code = {
        "01-module": "from lib.mine import VALUE\nprint('is', VALUE)",
        "02-folder": "import glob\nprint('is', len(glob.glob('../surveys/*.csv')) * 111)",
        "03-c": "import pyarrow\nprint('is', pyarrow.OSFile('../more/x.txt').read().decode())",
        "04-names": "print('is', open('../downloads/' + '.x').read())",
    }
    for name, cell in code.items():
        book.write(name, cell)
    for count, value in enumerate(["111", "222"]):
        module = root / "notebooks/lib/mine.py"
        module.write_text(f"VALUE = {value}" + " " * count, encoding="utf-8")
        py_compile.compile(module)  # so that importing it does not open the source
        for file in (f"surveys/{value}.csv", "more/x.txt", "downloads/.x"):
            (root / file).write_text(value, encoding="utf-8")
        assert book.build() == list(code)
        assert all(f">is {value}\n" in book.page(name) for name in code)
    assert book.build() == []


def test_a_changed_picture_or_a_site_that_was_written_over_is_rendered_again(book):
    picture = book.root / "pictures" / "a.svg"
    picture.parent.mkdir()
    book.write("01-a", "print('fresh' * 2)", prose="![A picture](../pictures/a.svg)")
    for size in (10, 20):
        picture.write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}"/>', encoding="utf-8"
        )
        book.build()
        assert (book.root / "_build/html/_images/a.svg").read_text(
            encoding="utf-8"
        ) == picture.read_text(encoding="utf-8")

    plain = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", "."]
    subprocess.run(plain, cwd=book.root, env=environment(), check=True, capture_output=True)
    assert "freshfresh" not in book.page("01-a")  # it renders the stored run, and there is none
    assert book.build() == []
    assert "freshfresh" in book.page("01-a")
