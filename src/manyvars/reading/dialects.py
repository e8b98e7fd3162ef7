"""How a text file is written: chardet finds its encoding, and CleverCSV its separator."""

import codecs
import csv
import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.reading.exports import eurostat
from manyvars.reading.limits import MAX_RUN_ON

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
# Those that spreadsheets and statistics programs write. Rare ones would win on short samples.
ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 "
    "cp1256 cp1257 cp874 cp932 cp949 gb18030 big5 mac-roman"
)
SAMPLE_CELLS = 2_000  # from which the encoding is found
SAMPLE = 5_000  # characters from which the separator is
FIRST_LINES, LATER_LINES = 5, 55  # the top may be all preamble, so most lines come from below it
LINE_START = 1_000  # characters of a line that show its separator
_CELL = re.compile(rb"[^,;\t\n]*[,;\t\n]?")
_QUOTED = re.compile(r'"(?:[^"]|"")*"\s*')
_UTF_16 = re.compile(rb"\0[^\0]\0")  # NUL is half of most of its characters
_SPACED_NUMBERS = re.compile(r" *[-+.\d]+ +[-+.\d]+ +\S")


class Dialect(NamedTuple):
    delimiter: str
    quotechar: str = '"'
    escapechar: str | None = None


def detect_encoding(blocks: Iterable[bytes]) -> str:
    """Ask chardet, which judges by its first 16 kB, so is given only cells that are not ASCII."""
    import chardet

    cells = (cell for block in blocks if _tells(block) for cell in _CELL.findall(block))
    sample = b"".join(islice((cell for cell in cells if _tells(cell)), SAMPLE_CELLS))
    found = chardet.detect(sample, include_encodings=ENCODINGS.split(), prefer_superset=True)
    if found["encoding"] is None:
        raise UnicodeError("its bytes fit no usual encoding")
    return codecs.lookup(found["encoding"]).name


def detect_dialect(lines: list[str], separator: str | None, file: str) -> Dialect:
    """Find the separator and the quotation mark of a file that starts with these lines."""
    if not separator and lines and eurostat.DIMENSIONS.match(lines[0]):
        return Dialect("\t")
    if only := _only_separator(lines[: FIRST_LINES + LATER_LINES], separator):
        return Dialect(only)

    from clevercsv import Sniffer  # slow to import, and most files do without it

    starts = [_start(line) for line in lines[:FIRST_LINES] + lines[FIRST_LINES:][-LATER_LINES:]]
    while len(starts) > FIRST_LINES + 2 and sum(map(len, starts)) > SAMPLE:
        del starts[FIRST_LINES]
    found = Sniffer().sniff("".join(starts), [separator] if separator else list(SEPARATORS))
    if found is None and not separator:
        raise UserError(
            f"The separator of '{file}' is unclear. Name it with ", Setting("separator"), "."
        )
    delimiter = separator or (found and found.delimiter) or ","
    if not separator and delimiter == "\t" and all(map(_SPACED_NUMBERS.match, starts[1:])):
        delimiter = " "  # numbers aligned with spaces, and a tab before a label
    worded = not any(character.isdigit() for line in starts for character in line)
    if not separator and delimiter == " " and worded and len(starts[0].split()) == 1:
        delimiter = ","  # one column of words
    return Dialect(
        delimiter, (found and found.quotechar) or '"', (found and found.escapechar) or None
    )


def detect_wrapping(lines: list[str], separator: str | None) -> str | None:
    """Give the outer separator, if each row lies whole in the first cell of its line.

    Excel saves a file so if it opened it with the wrong separator: `"a,b,c"` or `a,b,c;;`.
    """
    lines = [line.rstrip("\n") for line in lines[:FIRST_LINES] if len(line) <= MAX_RUN_ON]
    for outer in ";,\t":
        rows = [next(csv.reader([line], delimiter=outer)) for line in lines]
        alone = [
            not any(row[1:]) and (len(row) > 1 or bool(_QUOTED.fullmatch(line)))
            for row, line in zip(rows, lines, strict=True)
        ]
        if alone and alone[0] and 2 * sum(alone) > len(alone):
            inner = (mark for mark in separator or ",;\t" if mark != outer)
            if any(all(mark in row[0] for row in rows) for mark in inner):
                return outer
    return None


def unwrapped(line: str, outer: str) -> str:
    """The row that such a line holds. Excel cut it wherever a value had the outer separator."""
    return outer.join(next(csv.reader([line], delimiter=outer), [])).rstrip(outer) + "\n"


def known_encoding(name: str) -> str:
    """Check the name that a user gave for an encoding."""
    try:
        "".encode(name)
    except LookupError:
        raise UserError(f"'{name}' is not an encoding. Try utf-8, cp1252 or utf-16.") from None
    return name


def known_separator(name: str) -> str:
    """Turn a separator, or its name, into one character."""
    separator = {"\\t": "\t", **{word: mark for mark, word in SEPARATORS.items()}}.get(name, name)
    if len(separator) != 1 or separator in '"\r\n':
        raise UserError(
            Setting("separator"), f" takes one character, or 'tab' or 'space', not '{name}'."
        )
    return separator


def _only_separator(lines: list[str], given: str | None) -> str | None:
    """The one separator that gives every line as many cells, if the quoting is the usual one."""
    if not lines or max(map(len, lines)) > MAX_RUN_ON:
        return None
    text = "\n" + "".join(lines)
    even = [
        mark
        for mark in given or SEPARATORS
        if mark in lines[0] and len(set(map(len, csv.reader(lines, delimiter=mark)))) == 1
    ]
    if len(even) != 1 or even == [" "] or "\\" in text or "\n'" in text or f"{even[0]}'" in text:
        return None
    return even[0] if len(next(csv.reader(lines, delimiter=even[0]))) > 1 else None


def _tells(text: bytes) -> bool:
    return not text.isascii() or (b"\0" in text and bool(_UTF_16.search(text)))


def _start(line: str) -> str:
    """A line, or the start of a long one, cut outside quotation marks."""
    line = line.replace("\0", "")
    if len(line) <= LINE_START:
        return line
    start = line[:LINE_START]
    return (start.rpartition('"')[0] if start.count('"') % 2 else start) + "\n"
