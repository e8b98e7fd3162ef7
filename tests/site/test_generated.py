"""The glossary, the index, the data sets and the reference, as they are stored."""

import re

import pytest
from commands import ADDED
from nbformat.v4 import new_markdown_cell, new_notebook
from support import ROOT

import manyvars
from manyvars.publish import notebooks
from manyvars.publish.book import Book, read_yaml
from manyvars.publish.extension import generated, terms

BOOK = Book.open(ROOT)


@pytest.fixture(scope="module")
def runs():
    return {path: notebooks.read(path) for path in BOOK.notebooks}


@pytest.fixture(scope="module")
def pages(runs):
    return {path.stem: text for path, text in generated.stored(BOOK, runs).items()}


@pytest.mark.skipif(bool(ADDED), reason="a fork need not store its own chapters' terms")
@pytest.mark.parametrize("name", ["datasets", "glossary", "reference", "terms"])
def test_the_stored_page_is_current(pages, name):
    is_current = (ROOT / "book" / f"{name}.md").read_text(encoding="utf-8") == pages[name]
    assert is_current, "run `python run.py build --save`"


def test_every_key_term_is_marked_where_it_is_explained(runs):
    found, _ = terms.mark(ROOT, runs)
    ours = [term for term in found if term.chapter not in ADDED]
    assert [term.name for term in ours if term.headings[term.chapter] == "Key terms"] == []
    others = {name for term in found for name in term.other_names}
    assert others == set(read_yaml(ROOT / "_config.yml")["other_names"])


def test_the_index_has_the_methods(pages):
    for name in ("PCA", "LDA", "MCA", "Linear regression"):
        assert re.search(rf"^- {name}\b.*\*\*\[\d+\]", pages["terms"], re.MULTILINE), name


def test_the_reference_has_every_public_call(pages):
    listed = set(re.findall(r"^### `(.*)`", pages["reference"], re.MULTILINE))
    methods = [
        path.parent.name for path in (ROOT / "src/manyvars/analyses").glob("[a-z]*/__init__.py")
    ]
    wanted = {*manyvars.__all__, "Report", "homework.ask", "documents.Figure", "plots.biplot"}
    assert (wanted | {f"{method}.fit" for method in methods}) - listed == {"UserError"}
    assert "pca.fit(x, *, components=None" in pages["reference"]
    assert "- `standardise` (*bool*): Divide each column" in pages["reference"]


def test_only_marked_uses_are_indexed_and_storing_keeps_the_authors_words(tmp_path):
    texts = {
        "01-a": "# A\n\n## Idea\n\nRecall `**recall**`.\n\n## Rates\n\nIts **recalls** differ.\n\n"
        "## Key terms\n\n- **Recall**: the share found.",
        "02-b": "# B\n\n## Other\n\nRecall that [this](x.md) is no term.",
        "03-c": "# C\n\n## Again\n\nThe recall of [chapter 1](01-a.ipynb).",
    }
    runs = {
        tmp_path / f"{name}.ipynb": new_notebook(cells=[new_markdown_cell(text)])
        for name, text in texts.items()
    }
    (tmp_path / "_config.yml").write_text(
        "other_names: {Hit rate: Recall, Lost: No such term}", encoding="utf-8"
    )
    page = tmp_path / "index.md"
    page.write_text(
        "Before\n\n<!-- generated: index -->\n\nBetween\n\n<!-- generated: glossary -->\n\nAfter\n",
        encoding="utf-8",
    )
    book = Book(tmp_path, [*runs, page])
    generated.store(book, runs)
    once = page.read_text(encoding="utf-8")
    places = "**[1](01-a.ipynb#Rates)**, [3](03-c.ipynb#Again)"
    assert f"- Recall: {places}\n" in once
    assert f"- Hit rate (*Recall*): {places}\n" in once
    assert re.findall("Before|Between|After|Lost", once) == ["Before", "Between", "After"]
    generated.store(book, runs)
    assert page.read_text(encoding="utf-8") == once
