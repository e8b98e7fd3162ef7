"""A chapter's slide deck, cut from its own figures, formulas and sentences.

A cell whose `slideshow.slide_type` is "slide" or "subslide" starts a slide, and one with "-" or
"fragment" adds to it. Prose that is not shown becomes the speaker's notes, unless it is "skip".
Beside `slide_type`, a cell may have a `title`, `code: true`, and `show`: the opening words of the
sentences, list items or formulas to show, if not all.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape

from nbformat import NotebookNode

from manyvars.prose import FALSE_CLAIM
from manyvars.publish import notebooks, page, solutions

_STARTS, _ADDS = ("slide", "subslide"), ("-", "fragment")
_CAPTION = "**Figure.**"
_FOLDED = re.compile(r"<details>.*?</details>|<!--.*?-->", re.DOTALL)
_HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)
_FORMULA = re.compile(r"(\$\$.*?\$\$)", re.DOTALL)
_ITEM = re.compile(r"^(?:[-*]|\d+\.) ", re.MULTILINE)
# A sentence runs to a stop before a capital or markup, but not one in maths, code or a link.
_SENTENCE = re.compile(
    r"(?:\$[^$]*\$|`[^`]*`|\[[^\]]*\]|.)+?(?:[.?!][\"”)]?(?=\s+[A-Z*`$\[\"“])|\Z)", re.DOTALL
)
_MATHS_AND_STOP = re.compile(r'<span class="math inline">[^<]{1,30}</span>[.,;:]')
_STYLES = ["reveal/reveal.css", "katex/katex.min.css", "fonts.css", "pygments.css", "slides.css"]
_SCRIPTS = ["katex.min.js", "reveal/reveal.js", "reveal/notes.js", "slides.js"]


@dataclass
class Slide:
    """`pictures` and `text` are HTML. `notes` are Markdown."""

    title: str
    pictures: list[str] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)  # entries of `show` that open nothing


def has_deck(notebook: NotebookNode) -> bool:
    kinds = (cell.metadata.get("slideshow", {}).get("slide_type") for cell in notebook.cells)
    return any(kind in _STARTS for kind in kinds)


def cut(notebook: NotebookNode) -> list[Slide]:
    """The slides that the cells ask for. The first holds the title, and the opening as notes."""
    if not has_deck(notebook):
        return []
    slides, heading, warnings = [Slide(notebooks.title(notebook))], "", []
    for cell, is_attempt in zip(notebook.cells, solutions.attempts(notebook), strict=True):
        marks = cell.metadata.get("slideshow", {})
        kind, prose = marks.get("slide_type"), _prose(cell)
        headings = _HEADING.findall(prose)
        if kind in _STARTS:
            own = headings[0] if prose.startswith("#") else heading
            slides.append(Slide(marks.get("title") or own or slides[0].title))
        heading = [heading, *headings][-1]
        warnings += _false_claims(cell)
        if kind == "skip" or is_attempt or notebooks.tagged(cell, "remove-cell"):
            continue
        prose = _HEADING.sub("", prose).replace(_CAPTION, "")
        if kind in _STARTS + _ADDS:
            _add(slides[-1], cell, prose)
            slides[-1].text += map(page.markdown, warnings)  # a claim stands before its text
            warnings = []
        elif heading not in ("Key terms", "Further reading") and not heading.startswith("Exercise"):
            slides[-1].notes.append(prose)
    return slides


def render(slides: list[Slide], chapter: str, link: str) -> str:
    """The deck as a page in the site's folder `slides`, which `link` leads back from."""
    first, *rest = slides
    keys = "Arrow keys turn the slides. <kbd>S</kbd> shows the speaker's notes."
    opening = (
        f'<section class="title"><p>{escape(chapter)}</p><h1>{page.inline(first.title)}</h1>'
        f'<p class="keys">{keys} <a href="?print-pdf">Print</a>, or '
        f'<a href="?print-pdf&amp;showNotes=separate-page">print with notes</a>. '
        f'<a href="{escape(link)}">Read the chapter</a>.</p>{_notes(first)}</section>'
    )
    head = "".join(f'<link rel="stylesheet" href="../_static/{name}">' for name in _STYLES)
    scripts = "".join(f'<script src="../_static/{name}"></script>' for name in _SCRIPTS)
    sections = "\n".join([opening, *map(_section, rest)])
    return (
        '<!doctype html>\n<html lang="en" data-theme="light"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(first.title)}: slides</title>{head}\n'
        f'<div class="reveal"><div class="slides">\n{sections}\n</div></div>\n{scripts}</html>\n'
    )


def units(prose: str) -> Iterator[str]:
    """Markdown, cut into what a slide can show alone: sentences, items, formulas and tables."""
    for piece in _FORMULA.split(prose):
        for block in [piece] if piece.startswith("$$") else re.split(r"\n\s*\n", piece):
            block = re.sub(r"^> ?", "", block.strip(), flags=re.MULTILINE)
            if block.startswith(("$$", "|", "```")):
                yield block
            elif block:
                is_list = _ITEM.match(block) or re.search(r":\n(- |1\. )", block)
                lead, *items = _ITEM.split(block) if is_list else [" ".join(block.split())]
                yield from filter(None, map(str.strip, _SENTENCE.findall(lead)))
                yield from (f"- {' '.join(item.split())}" for item in items)


def _prose(cell: NotebookNode) -> str:
    """A cell's Markdown, or that which its code wrote, without the folded boxes."""
    if cell.cell_type == "markdown":
        text = notebooks.markdown(cell)
    else:
        shown = (o for o in cell.get("outputs", []) if FALSE_CLAIM not in o.get("metadata", {}))
        text = "\n\n".join(o.get("data", {}).get("text/markdown", "") for o in shown)
    return _FOLDED.sub("", text).strip()


def _false_claims(cell: NotebookNode) -> list[str]:
    outputs = cell.get("outputs", [])
    return [o.data["text/markdown"] for o in outputs if FALSE_CLAIM in o.get("metadata", {})]


def _add(slide: Slide, cell: NotebookNode, prose: str) -> None:
    marks = cell.metadata.slideshow
    parts = [page.code(cell.source)] if marks.get("code") else []
    alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
    for output in cell.get("outputs", []):
        if "image/png" in output.get("data", {}):
            slide.pictures.append(page.output(output, alt))
        elif "text/markdown" not in output.get("data", {}):
            parts.append(page.output(output, alt))

    def plain(text: str) -> str:
        return " ".join(re.sub(r"^- |[*`\[]", "", text).split())

    found = list(units(prose))
    wanted = tuple(map(plain, marks.get("show", [""])))
    shown = [unit for unit in found if plain(unit).startswith(wanted)]
    slide.lost += [w for w in wanted if w and not any(plain(unit).startswith(w) for unit in shown)]
    parts += map(page.markdown, shown)
    step = ' class="fragment"' if marks.slide_type == "fragment" else ""
    if parts:
        slide.text.append(f"<div{step}>{''.join(parts)}</div>")
    if len(shown) < len(found):
        slide.notes.append(prose)


def _section(slide: Slide) -> str:
    pictures = "".join(f"<figure>{picture}</figure>" for picture in slide.pictures)
    text = f'<div class="text">{"".join(slide.text)}</div>' if slide.text else ""
    body = f'<div class="body">{pictures}{text}</div>'
    body = _MATHS_AND_STOP.sub(r'<span class="whole">\g<0></span>', body)
    return f"<section><h2>{page.inline(slide.title)}</h2>{body}{_notes(slide)}</section>"


def _notes(slide: Slide) -> str:
    return f'<aside class="notes">{"".join(map(page.markdown, slide.notes))}</aside>'
