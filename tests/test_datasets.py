import functools
import http.server
import threading

import pytest
from support import ROOT

from manyvars import UserError, datasets
from manyvars.datasets import files
from manyvars.errors import DataUnavailable
from manyvars.files import digest

FILES = {name: f for entry in datasets.catalogue().values() for name, f in entry["files"].items()}
CONTENT = b"a,b\n1,2\n"


def test_shipped_files_are_the_catalogued_ones():
    shipped = {name: file["sha256"] for name, file in FILES.items() if "url" not in file}
    assert {name: digest(ROOT / "data" / name) for name in shipped} == shipped
    assert not any((ROOT / "data" / name).exists() for name in FILES.keys() - shipped)


@pytest.mark.parametrize("name", sorted(datasets.catalogue().keys() & set(datasets.__all__)))
def test_the_catalogue_describes_real_columns(name):
    entry, table = datasets.catalogue()[name], getattr(datasets, name)()
    assert all(entry[key] for key in ("title", "about", "source", "terms", "columns"))
    described = {column for names in entry["columns"] for column in names.split(", ")}
    assert described <= {*table.columns, table.index.name}


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A book whose one download is served on loopback from the folder that this yields."""
    served, book = tmp_path / "served", tmp_path / "book"
    served.mkdir()
    (served / "x.csv").write_bytes(CONTENT)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as web:
        threading.Thread(target=web.serve_forever, args=(0.01,)).start()
        (book / "data").mkdir(parents=True)
        (book / "_toc.yml").touch()
        base = f"http://127.0.0.1:{web.server_port}"
        entry = f'[x.files."x.csv"]\nsha256 = "{digest(served / "x.csv")}"\nurl = "{base}/x.csv"'
        (book / "data" / "catalogue.toml").write_text(entry, encoding="utf-8")
        monkeypatch.chdir(book)
        monkeypatch.setenv("MANYVARS_MIRROR", "")
        yield served, base
        web.shutdown()


def test_a_file_is_downloaded_once(server):
    kept = datasets.path("x.csv")
    (server[0] / "x.csv").unlink()
    assert datasets.path("x.csv").read_bytes() == CONTENT
    assert kept.parent.name == "downloads"


@pytest.mark.parametrize("damaged", [CONTENT[:-2], CONTENT.replace(b"1", b"7")])
def test_a_truncated_or_altered_download_is_refused_and_not_kept(server, tmp_path, damaged):
    (server[0] / "x.csv").write_bytes(damaged)
    with pytest.raises(DataUnavailable, match="truncated or altered"):
        datasets.path("x.csv")
    assert list((tmp_path / "book" / "data" / "downloads").iterdir()) == []


def test_a_mirror_is_the_only_source(server, tmp_path, monkeypatch):
    served, base = server
    monkeypatch.setenv("MANYVARS_MIRROR", str(tmp_path))
    with pytest.raises(DataUnavailable, match="could not be had"):
        datasets.path("x.csv")
    (served / "class").mkdir()
    (served / "x.csv").rename(served / "class" / "x.csv")
    monkeypatch.setenv("MANYVARS_MIRROR", f"{base}/class/")
    assert datasets.path("x.csv").read_bytes() == CONTENT


def test_fetch_fills_a_mirror_and_overwrites_nothing(server, tmp_path, monkeypatch):
    (copy,) = files.fetch(tmp_path / "stick")
    datasets.path("x.csv").unlink()
    (server[0] / "x.csv").unlink()
    monkeypatch.setenv("MANYVARS_MIRROR", "../stick")  # as seen from the top of the book
    monkeypatch.chdir("data")
    assert datasets.path("x.csv").read_bytes() == CONTENT
    copy.write_text("mine", encoding="utf-8")
    with pytest.raises(UserError, match="Move it"):
        files.fetch(tmp_path / "stick")
    assert copy.read_text(encoding="utf-8") == "mine"
