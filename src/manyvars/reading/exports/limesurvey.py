"""LimeSurvey: one row of question codes, of their wording, or of both."""

import re

from manyvars.reading.exports._layouts import (
    BOOKKEEPING,
    Rows,
    keys,
    label_items,
    mark_bookkeeping,
    rewrite,
)
from manyvars.reading.nouns import words
from manyvars.reading.source import Source
from manyvars.reading.spelling import is_date

NAME = "LimeSurvey"
SIGNS = re.compile("submitdate|datesubmitted|lastpage|startlanguage")
OWN = (
    "id|responseid|submitdate|datesubmitted|lastpage|startlanguage|seed|token|accesscode|startdate"
    "|datestarted|datestamp|datelastaction|ipaddr|ipaddress|refurl|referrerurl|interviewtime"
    r"|totaltime|(group|question)time.*"
)
OTHER = "-oth-"
_CODE_AND_WORDING = re.compile(r"(\w+(?:\[\w+\])*)(?:\. |---)(.+)", re.DOTALL)


def recognise(found: list[str], names: list[str], below: Rows) -> bool:
    signs = sum(bool(SIGNS.match(key)) for key in found)
    arrays = any(name.endswith("]") for name in names)
    return signs + arrays > 1 or _opens_as_usual(names, below)


def adapt(source: Source) -> None:
    pairs = [_CODE_AND_WORDING.fullmatch(name) for name in source.names]
    if pairs[0] and pairs[1]:
        for i, pair in enumerate(pairs):
            if pair:
                source.names[i], source.labels[i] = pair[1], " ".join(pair[2].split())
    mark_bookkeeping(source, OWN)
    if _opens_as_usual(source.names, source.head):
        seeded = all(re.fullmatch(r"\d{5,10}", "".join(row[4:5])) for row in source.head[:5])
        source.roles |= dict.fromkeys(range(4 + seeded), BOOKKEEPING)
    _name_other_answers(source)
    label_items(source)
    found = keys(source.names)
    if "interviewtime" in found:  # the timings of groups and questions follow it
        timings = range(found.index("interviewtime"), len(found))
        mark_bookkeeping(source, ".*time", (key * (i in timings) for i, key in enumerate(found)))
    items = [i for i, name in enumerate(source.names) if name.rstrip().endswith("]")]
    note = "In arrays, answer codes such as A1 were read as their numbers"
    rewrite(source, items, r"^AO?0*(\d+)$", r"\1", note)
    rewrite(source, range(len(found)), "^N/A$", "", "N/A marks a question that was not answered")


def _opens_as_usual(names: list[str], rows: Rows) -> bool:
    """Whether the rows open with an id, a time, a page and a language, under any headings."""
    starts = [row[:4] for row in rows[:5] if len(row) > 4]
    return (
        "id" in words(names[0])
        and any(is_date(start[1]) for start in starts)
        and all(
            re.fullmatch(r"\d+,-?\d{0,3},[a-z]{2}(-\w+)?", f"{id},{page},{language}")
            for id, _, page, language in starts
        )
    )


def _name_other_answers(source: Source) -> None:
    """A list that offers "Other" holds the codes of categories, and -oth- for that one."""
    lists = {name.removesuffix("[other]") for name in source.names if name.endswith("[other]")}
    for i in (i for i, name in enumerate(source.names) if name in lists):
        seen = {cell for row in source.head for cell in row[i : i + 1]} - {""}
        if OTHER in seen or (seen and all(map(str.isdecimal, seen))):
            codes = sorted(seen - {OTHER}, key=lambda code: (len(code), code))
            source.answers[i] = {code: code for code in codes} | {OTHER: "Other"}
