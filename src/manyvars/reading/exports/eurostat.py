"""Eurostat: a colon for "not available", letters that flag a value, and totals for the EU."""

import re

import pyarrow.compute as pc

from manyvars.reading import aggregates
from manyvars.reading.exports._layouts import (
    Rows,
    keys,
    mark_bookkeeping,
    rewrite,
    row,
    set_aside,
)
from manyvars.reading.limits import Check
from manyvars.reading.source import Cells, Source

NAME = "Eurostat"
# A bulk file's first cell names several columns: "unit,sex,geo\time".
DIMENSIONS = re.compile(r"(\w+(?:,\w+)*)\\\w+ *(\t|$)")
GROUPS = (
    r"(EU|EA|EEA|EFTA)(\d\d.*|_V|[:_].*)?|EUR_OTH|WORLD|DE_TOT"
    r"|(European (Union|Economic Area|Free Trade)|Euro area|Germany including former GDR).*"
)


def recognise(found: list[str], names: list[str], below: Rows) -> bool:
    sheet = (
        found[0] == "time" and bool(below) and keys(below[0][:1])[0] in ("geolabels", "geocodes")
    )
    long = "obsvalue" in found and ("lastupdate" in found or "geo" in found)
    older = found[0] == "geotime" or ({"geo", "value"} <= set(found) and "TIME" in names)
    return bool(DIMENSIONS.match(names[0])) or sheet or long or older


def adapt(source: Source) -> None:
    if found := DIMENSIONS.match(source.names[0]):
        _split_first(source, found[1].split(","))
    elif keys(row(source, 0))[0] in ("geolabels", "geocodes"):
        for i, cell in enumerate(row(source, 0)):
            source.names[i] = cell or source.names[i]
        source.skip = 1
    everything = range(len(source.names))
    rewrite(source, everything, r"^\s*:( .*)?$", "", "A colon marks a value that is not available")
    note = "Letters that flag a value, such as p for provisional, were dropped"
    rewrite(source, everything, r"^\s*(-?[\d.,]+) (?:[b-fmnprsuz]{1,4}|@[A-Z])\s*$", r"\1", note)
    mark_bookkeeping(source, "dataflow|structure.*|lastupdate|obsflag|confstatus|flagandfootnotes")
    set_aside(source, "geo(time|labels|codes)?", GROUPS, aggregates.REASON)
    source.decimal = source.decimal or "."


def _split_first(source: Source, names: list[str]) -> None:
    """Make a column of each dimension that the first column lists."""
    inner, extra = source.load, len(names) - 1

    def load(positions: list[int], check: Check) -> list[Cells]:
        own = sorted({max(i - extra, 0) for i in positions})
        loaded = dict(zip(own, inner(own, check), strict=True))
        padded = pc.binary_join_element_wise(loaded[0], "," * extra, "") if 0 in loaded else None
        return [
            loaded[i - extra] if i > extra else pc.list_element(pc.split_pattern(padded, ","), i)
            for i in positions
        ]

    source.load, source.names = load, names + source.names[1:]
    source.head = [cells[0].split(",") + cells[1:] for cells in source.head]
