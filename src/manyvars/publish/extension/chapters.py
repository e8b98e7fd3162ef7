"""Rewrite a notebook that reads well in JupyterLab into one that MyST-NB renders well."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode

from manyvars.publish import notebooks, slides, solutions, tables
from manyvars.publish.notebooks import TITLE

Cell = dict[str, Any]
CHART = "application/vnd.vegalite.v5+json"
_CAPTION = "**Figure.**"
_NOTE = re.compile(r"^> \*\*(Note|Trap|Warning|Changed result)\.\*\*(.*(?:\n>.*)*)", re.MULTILINE)
_ANCHOR = re.compile(r"(\]\([^():\s]*#)([^)\s]+)\)")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_FOLDED = re.compile(r"<details>(?=\s*<summary>(Trap|The mathematics|Solution)\b)")
_ON_SCREEN = re.compile(r"(?<=[.?*] )On the site\b.*?\.(?= [A-Z]|$)")  # a caption's sentence
_COLUMNS = re.compile(r"\S  +\S.*\n.")  # printed text that wrapping would put out of line
_STORED = (
    "> **Note.** This page shows the chapter's stored run. Its data could not be downloaded "
    "when the site was built, so it was not run again."
)


def for_site(notebook: NotebookNode, stem: str) -> str:
    """The notebook's JSON, with prose outputs, captions, notes and solutions made into cells."""
    chapter = f"{int(digits[0])}." if (digits := re.match(r"\d+", stem)) else ""
    figures = (f"**Figure {chapter}{number}.**" for number in count(1))
    source = [c for c in notebook.cells if not notebooks.tagged(c, "injected-parameters")]
    texts = [notebooks.markdown(cell) if cell.cell_type == "markdown" else "" for cell in source]
    attempts = solutions.attempts(NotebookNode(cells=source))
    cells: list[Cell] = []
    for i, cell in enumerate(source):
        if attempts[i]:
            cells.append(_new_code(cell.source, [*cell.metadata.get("tags", []), "attempt"]))
        elif cell.cell_type == "code":
            caption = ""
            pictured = any("image/png" in output.get("data", {}) for output in cell.outputs)
            if pictured and i + 1 < len(texts) and texts[i + 1].startswith(_CAPTION):
                caption, _, texts[i + 1] = texts[i + 1].partition("\n\n")
                caption = caption.replace(_CAPTION, next(figures), 1)
                caption = _ON_SCREEN.sub(r'<span class="on-screen">\g<0></span>', caption)
            cells += _code(cell.source, cell.outputs, cell.metadata, caption)
        elif solutions.fences(cell):
            cells += _solution(cell)
        elif texts[i]:
            cells.append(_prose(texts[i]))
    cells = [
        c for c in cells if c.get("outputs") or "remove-input" not in c["metadata"].get("tags", [])
    ]
    if not notebooks.title(notebook):
        cells.insert(0, _prose(f"# {stem}"))
    note = admonitions(_STORED) if notebook.metadata.get("manyvars", {}).get("stored") else ""
    if slides.has_deck(notebook):
        link = f'<a href="../slides/{quote(stem)}.html">Slides for this chapter</a>'
        note += f'\n\n<p class="to-slides">{link}</p>\n\n'
    first = next(c for c in cells if c["cell_type"] == "markdown" and TITLE.search(c["source"]))
    first["source"] = TITLE.sub(lambda m: f"# {chapter} {m[1]}\n\n{note}", first["source"], 1)
    metadata = {"kernelspec": notebooks.KERNELSPEC, "language_info": notebooks.LANGUAGE}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def admonitions(text: str) -> str:
    """Turn each quote that starts like `> **Note.**` into an admonition."""

    def box(match: re.Match[str]) -> str:
        body = re.sub(r"^> ?", "", match[2].strip(), flags=re.MULTILINE)
        kind = {"Note": "note", "Changed result": "danger"}.get(match[1], "warning")
        return f":::{{admonition}} {match[1]}\n:class: {kind}\n\n{body}\n:::\n"

    return _NOTE.sub(box, text)


def _prose(text: str) -> Cell:
    text = _ANCHOR.sub(lambda link: f"{link[1]}{link[2].lower()})", text)  # as MyST spells them
    text = re.sub(r"(?<=\w\*) ([=<]) ", "\u00a0\\1\u00a0", text)  # keep "*p* = 0.05" on one line
    text = re.sub(r"(?<=\[[Cc]hapter) (?=\d)", "\u00a0", text)
    text = _FOLDED.sub(lambda box: f'<details class="{box[1].split()[-1].lower()}">', text)
    return {"cell_type": "markdown", "metadata": {}, "source": admonitions(text)}


def _code(source: str, outputs: list[Any], metadata: Cell, caption: str = "") -> Iterator[Cell]:
    """The cell, with each sentence or figure among its outputs as a cell of its own."""
    tags = metadata.get("tags", [])
    if "remove-cell" in tags:
        return
    cell = _new_code(source, tags)
    for output in [] if "remove-output" in tags else outputs:
        data = output.get("data", {})
        if "text/markdown" in data:
            yield from [cell, _prose(data["text/markdown"])]
            cell = _new_code("", ["remove-input"])
        elif "image/png" in data:
            yield from [cell, *_figure(output, metadata.get("mystnb", {}), caption)]
            cell, caption = _new_code("", ["remove-input"]), ""
        elif "text/html" in data:
            html = tables.typeset(data["text/html"])
            cell["outputs"].append({**output, "data": {**data, "text/html": html}})
        elif data != {"text/plain": ""}:
            if _COLUMNS.search(output.get("text", data.get("text/plain", ""))):
                cell["metadata"]["tags"] = sorted({*cell["metadata"]["tags"], "aligned"})
            cell["outputs"].append(output)
    yield cell


def _figure(output: NotebookNode, options: Cell, caption: str) -> Iterator[Cell]:
    """A captioned picture. A chart's specification follows it, for charts.js to bring to life."""
    cell = _new_code("", ["remove-input"])
    picture = {"image/png": output.data["image/png"]}
    cell["outputs"] = [
        {"output_type": "display_data", "data": picture, "metadata": output.metadata}
    ]
    alt = options.get("image", {}).get("alt") or re.sub(r"[*`]|<.*?>", "", caption) or "A figure"
    cell["metadata"]["mystnb"] = {
        "image": {"alt": alt},
        "figure": {"caption": caption, "classes": "plot"},
    }
    yield cell
    if CHART in output.data:
        spec = json.dumps(output.data[CHART], separators=(",", ":")).replace("<", "\\u003c")
        yield _prose(f'<script type="application/json" class="chart">{spec}</script>')


def _solution(cell: NotebookNode) -> Iterator[Cell]:
    """The solution's fences as code cells with their outputs, but for those in a comment."""
    outputs = cell.metadata.get("manyvars", {}).get("outputs", [])
    hidden = [range(*comment.span()) for comment in _COMMENT.finditer(cell.source)]
    position = 0
    for i, fence in enumerate(solutions.fences(cell)):
        shown = outputs[i] if i < len(outputs) else []
        if any(fence.start() in span for span in hidden):
            yield from _code("", shown, {"tags": ["remove-input"]})
        else:
            yield _prose(_COMMENT.sub("", cell.source[position : fence.start()]))
            yield from _code(fence[1].rstrip(), shown, {})
            position = fence.end()
    yield _prose(_COMMENT.sub("", cell.source[position:]))


def _new_code(source: str, tags: list[str]) -> Cell:
    code: Cell = {"cell_type": "code", "execution_count": None, "outputs": []}
    return code | {
        "source": source or "pass",  # MyST-NB skips a cell with no code
        "metadata": {"tags": tags},
    }
