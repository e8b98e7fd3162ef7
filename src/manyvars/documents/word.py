"""A document as a Word file, with real styles, tables and captions."""

import re
from copy import deepcopy
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

import docx
from docx.document import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Emu, Pt
from docx.table import _Cell
from docx.text.paragraph import Paragraph
from markdown_it.tree import SyntaxTreeNode

from manyvars.documents import grid, word_styles
from manyvars.documents.blocks import Bullets, Code, Figure, Heading, Note, Reference, Table, Text
from manyvars.documents.document import Caption, Document
from manyvars.documents.markup import PARSER, markdown, one_line
from manyvars.documents.pictures import Picture

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TALLEST = Cm(19)  # leaves room for the caption
_LETTER = 0.6  # the mean width of a letter, generously, as a share of the type size
_PADDING = Pt(12)  # the two margins of a table's cell, and a little air
_LONGEST_WORD = 20  # a longer one may break
_PHRASE = 30  # letters
_PAGE_LINES = 34  # a table of this many lines surely fits on a page
_STYLES = {"blockquote": "Note", "bullet_list": "List Bullet", "ordered_list": "List Number"}


def write(document: Document, file: Path) -> None:
    """Write the document to `file`."""
    word = docx.Document()
    word_styles.apply(word)
    about = word.core_properties
    about.title, about.author, about.comments, about.last_modified_by = document.title, "", "", ""
    about.created = about.modified = datetime.now(UTC)
    footer = word.sections[0].footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _add_field(footer, "PAGE", "1")
    for block in document:
        match block:
            case Heading(text, level):
                word.add_heading(_clean(text), level - 1)  # level 0 is Word's title
            case Text() | Bullets() | Note() | Reference():
                _add_prose(word, SyntaxTreeNode(PARSER.parse(markdown(block, document.interface))))
            case Code(text):
                _add_paragraph(word, "Code").add_run(_clean(text))
            case Caption():
                _add_caption(word, block)
            case Table():
                _add_table(word, grid.columns(block))
            case Figure():
                _add_picture(word, document.artist.picture(block), one_line(block.alt))
    word.save(str(file))


def _add_paragraph(word: WordFile, style: str) -> Paragraph:
    paragraph = word.add_paragraph()
    paragraph._p.style = word_styles.identifier(style)
    return paragraph


def _add_prose(word: WordFile, node: SyntaxTreeNode, style: str = "Body Text") -> None:
    if node.type == "heading":
        _add_text(word.add_heading(level=int(node.tag[1]) - 1), node)
    elif node.type == "paragraph":
        _add_text(_add_paragraph(word, style), node)
    elif node.type in ("fence", "code_block"):
        _add_paragraph(word, "Code").add_run(_clean(node.content.rstrip()))
    else:
        for child in node.children:
            _add_prose(word, child, _STYLES.get(node.type, style))


def _add_caption(word: WordFile, caption: Caption) -> None:
    """A SEQ field lets Word renumber the caption, and list it, once it is pasted into a thesis."""
    paragraph = _add_paragraph(word, "Caption")
    paragraph.paragraph_format.keep_with_next = caption.kind == "Table"
    paragraph.add_run(f"{caption.kind} ").bold = True
    _add_field(paragraph, f"SEQ {caption.kind} \\* ARABIC", str(caption.number), bold=True)
    paragraph.add_run(". ").bold = True
    _add_text(paragraph, _inline(caption.text))


def _inline(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(PARSER.parseInline(text))


def _add_text(paragraph: Paragraph, node: SyntaxTreeNode, marks: tuple[str, ...] = ()) -> None:
    marks = (*marks, node.type)
    for child in node.children:
        _add_text(paragraph, child, marks)
    if not node.children and (text := _plain(node)):
        run = paragraph.add_run(text, "Inline Code" if node.type == "code_inline" else None)
        run.bold, run.italic = "strong" in marks or None, "em" in marks or None


def _plain(node: SyntaxTreeNode) -> str:
    if node.children or node.is_nested or node.is_root:
        return "".join(map(_plain, node.children))
    return " " if node.type in ("softbreak", "hardbreak") else _clean(node.content)


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def _add_field(paragraph: Paragraph, code: str, shown: str, bold: bool | None = None) -> None:
    """Add a field that Word keeps up to date, holding its present value."""
    for step in ("begin", "code", "separate", "value", "end"):
        run = paragraph.add_run(shown if step == "value" else None)
        run.bold = bold
        if step == "code":
            run.element.append(instruction := OxmlElement("w:instrText"))
            instruction.text = code
        elif step != "value":
            run.element.append(OxmlElement("w:fldChar", {qn("w:fldCharType"): step}))


def _add_picture(word: WordFile, picture: Picture, alt: str) -> None:
    shape = _add_paragraph(word, "Figure").add_run().add_picture(BytesIO(picture.for_print))
    scale = min(1, word_styles.TEXT_WIDTH / shape.width, _TALLEST / shape.height)
    shape.width, shape.height = Emu(int(shape.width * scale)), Emu(int(shape.height * scale))
    shape._inline.docPr.set("descr", _clean(alt))


def _add_table(word: WordFile, columns: list[grid.Column]) -> None:
    headers = [_inline(column.header) for column in columns]
    texts = [list(map(_plain, headers)), *map(list, zip(*(c.cells for c in columns), strict=True))]
    size, widths = _fit_columns(texts)
    # A table that surely fits on a page is kept whole; a longer one keeps only its first rows.
    room = [max(1, (width - _PADDING) / Pt(size * _LETTER)) for width in widths]
    lines = sum(max(1 + len(t) // r for t, r in zip(row, room, strict=True)) for row in texts)
    together = len(texts) - 1 if lines <= _PAGE_LINES else 3

    # Every row is a copy of the first, which is much quicker than styling each cell.
    table = word.add_table(1, len(widths), "Results")
    table.autofit = False
    blank = table.rows[0]._tr
    blank.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
    for column, place, width in zip(columns, table.columns, widths, strict=True):
        place.width = place.cells[0].width = width
        paragraph = place.cells[0].paragraphs[0]
        paragraph._p.style = word_styles.identifier(word_styles.TABLE_TEXT[size])
        paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if column.is_numeric else None
    table._tbl.remove(blank)
    for index, cells in enumerate(texts):
        table._tbl.append(row := deepcopy(blank))
        paragraphs = [_Cell(cell, table).paragraphs[0] for cell in row.tc_lst]
        paragraphs[0].paragraph_format.keep_with_next = index < together or None
        if index == 0:
            row.trPr.append(OxmlElement("w:tblHeader"))  # repeated on each page
        for paragraph, header, column, text in zip(
            paragraphs, headers, columns, cells, strict=True
        ):
            if index == 0:
                _add_text(paragraph, header)
            elif text:
                (run := paragraph.add_run())._r.add_t(_clean(text))
                if column.bold[index - 1]:
                    run.bold = True
    _add_paragraph(word, "After Table")


def _fit_columns(rows: list[list[str]]) -> tuple[int, list[Emu]]:
    """The largest type size at which no word breaks, and the columns' widths at that size."""
    columns = list(zip(*rows, strict=True))
    wanted = [1 + max(map(len, column)) for column in columns]
    needed = list(map(_longest_word, columns))
    # In the largest type, a column of phrases must also have room for several words to a line.
    roomy = sum(max(least, min(most, _PHRASE)) for least, most in zip(needed, wanted, strict=True))
    for size in word_styles.TABLE_TEXT:
        letter = Pt(size * _LETTER)
        room = (word_styles.TEXT_WIDTH - _PADDING * len(columns)) / letter
        if (roomy if size == max(word_styles.TABLE_TEXT) else sum(needed)) <= room:
            break
    else:  # something must break: a header, and not a number
        wanted, needed = needed, [_longest_word(column[1:]) for column in columns]
    # Spare room goes first to the columns that would wrap, and then a little to all.
    spare, wrapped = max(0, room - sum(needed)), sum(wanted) - sum(needed)
    share = min(1, spare / max(1, wrapped))
    air = min(5, (spare - share * wrapped) / len(columns))
    widths = [
        _PADDING + letter * (least + share * (most - least) + air)
        for least, most in zip(needed, wanted, strict=True)
    ]
    squeeze = min(1, word_styles.TEXT_WIDTH / sum(widths))
    return size, [Emu(int(width * squeeze)) for width in widths]


def _longest_word(cells: tuple[str, ...]) -> int:
    """The letters that a column needs, with one to spare. "< 0.001" is one word."""
    words = re.sub("([<>]) ", r"\1\1", " ".join(cells)).split()
    return 1 + min(_LONGEST_WORD, max(map(len, words), default=0))
