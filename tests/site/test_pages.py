"""Every page, in a real browser, from file://."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from axe_playwright_python.sync_playwright import Axe
from commands import ADDED, SmallBook
from support import ROOT

from manyvars.publish.book import Book

BOOK = Book.open(ROOT)
PAGES = [BOOK.name(page) for page in BOOK.pages if page not in ADDED]
RAW_MARKUP = (
    r"\*\*\w|\w\*\*|\$\$|\\\(|\\[a-z]{3,}|:::|```|\]\(|<details|<!--|\{\w+\}`|\bnan\b|np\.float"
)
PROSE = """() => {
  const copy = document.querySelector("article").cloneNode(true);
  copy.querySelectorAll("pre, code, script, style, .katex, .live").forEach(e => e.remove());
  return copy.textContent;
}"""
# axe takes its time over every element, so a block is dropped if it shows nothing new: no element
# whose ancestry, classes, attributes and emptiness have not yet been met on this page.
THIN = """() => {
  const first = new Map();
  const kind = (e) => e.matches("article, section") ? "" : kind(e.parentElement) +
    [e.tagName, e.classList, e.getAttributeNames(), e.style.color, !e.textContent.trim()];
  const all = (selector) => [...document.querySelectorAll(`article :is(${selector})`)];
  for (const formula of all(".katex").slice(4)) formula.textContent = "x";
  const blocks = "section > :not(section), details > :not(summary), li, tbody tr, pre > span";
  for (const block of all(blocks).reverse()) {
    const elements = [block, ...block.querySelectorAll("*")];
    for (const one of elements) if (!first.has(kind(one))) first.set(kind(one), one);
    if (!elements.some((one) => first.get(kind(one)) == one)) block.remove();
  }
}"""


def local(url):
    return Path(url2pathname(urlsplit(url).path))


@cache
def anchors(file):
    return set(re.findall(r' id="([^"]+)"', file.read_text(encoding="utf-8")))


def serious_findings(tab):
    found = (
        Axe()
        .run(tab, options={"resultTypes": ["violations"], "preload": False})
        .response["violations"]
    )
    serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
    return [(rule["id"], node["html"][:120]) for rule in serious for node in rule["nodes"][:3]]


@pytest.mark.parametrize("name", PAGES)
def test_page(tab, visit, site, name):
    visit(name)
    tab.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    assert re.findall(f".{{0,20}}(?:{RAW_MARKUP}).{{0,20}}", tab.evaluate(PROSE)) == []
    assert tab.locator(".katex-error, .math:not(:has(.katex))").count() == 0

    for url in tab.eval_on_selector_all("a[href]", "links => links.map(a => a.href)"):
        if url.startswith("file:"):
            place = urlsplit(url).fragment
            assert local(url).is_file(), url
            assert not place or place in anchors(local(url)), url

    images = tab.eval_on_selector_all(
        "article img", "all => all.map(i => [i.src, i.alt, i.naturalWidth])"
    )
    assert all(len(alt) > 20 and width for _, alt, width in images)
    own_files = [site / f"{name}.html", *(local(source) for source, _, _ in images)]
    assert sum(file.stat().st_size for file in own_files) < 2_000_000

    tab.set_viewport_size({"width": 375, "height": 740})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    article = "document.querySelector('.bd-article-container')"
    assert tab.evaluate(f"{article}.scrollWidth - {article}.clientWidth") <= 0

    tab.evaluate(THIN)
    for theme, width in [("dark", 375), ("light", 1280)]:
        tab.set_viewport_size({"width": width, "height": 740})
        tab.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
        tab.evaluate("Promise.allSettled(document.getAnimations().map(a => a.finished))")
        assert serious_findings(tab) == []


def test_the_front_door_leads_to_the_welcome_page(tab, site):
    tab.goto((site / "index.html").as_uri())
    tab.wait_for_url("**/book/index.html")
    assert "Many Variables" in tab.inner_text("article h1")


def test_a_notebook_downloads(tab, visit, built):
    visit("notebooks/02-linear-regression")
    tab.hover(".dropdown-download-buttons button")
    with tab.expect_download() as download:
        tab.click("a.btn-download-source-button")
    source = built / "notebooks" / "02-linear-regression.ipynb"
    assert Path(download.value.path()).read_bytes() == source.read_bytes()


def test_the_dark_theme_prints_in_dark_ink(tab, visit):
    tab.emulate_media(color_scheme="dark")
    visit("book/setup")
    ink = "getComputedStyle(document.querySelector('article p')).color"
    tab.evaluate(f"addEventListener('beforeprint', () => {{ window.printed = {ink}; }})")
    tab.pdf()
    on_paper, on_screen = (
        [int(part) for part in re.findall(r"\d+", tab.evaluate(colour))]
        for colour in ("printed", ink)
    )
    assert max(on_paper) < 80 < 180 < min(on_screen)


def test_the_flowchart_leads_to_a_chapter(phone, visit):
    visit("book/which-method")
    phone.locator(".flowchart").get_by_role("link", name="Nearest neighbours").tap()
    phone.wait_for_url("**/07-nearest-neighbours.html")


def test_the_edit_and_launch_buttons_follow_the_repository(tab, tmp_path):
    book = SmallBook(tmp_path / "book")
    book.write("01-a")
    book.build(GITHUB_REPOSITORY="ada/course")

    def links(menu):
        tab.hover(f".dropdown-{menu}-buttons button")
        shown = tab.locator(f".dropdown-{menu}-buttons a:visible")
        return shown.evaluate_all("links => links.map(link => link.href)")

    site, notebook = book.root / "_build" / "html", "notebooks/01-a.ipynb"
    tab.goto((site / "notebooks" / "01-a.html").as_uri())
    assert f"https://github.com/ada/course/edit/main/{notebook}" in links("source")
    assert sorted(links("launch")) == [
        f"https://colab.research.google.com/github/ada/course/blob/main/{notebook}",
        f"https://mybinder.org/v2/gh/ada/course/main?urlpath=lab/tree/{notebook}",
    ]
    tab.goto((site / "book" / "index.html").as_uri())
    assert "https://github.com/ada/course/edit/main/book/index.md" in links("source")
    assert tab.locator(".dropdown-launch-buttons, a.to-pdf").count() == 0
