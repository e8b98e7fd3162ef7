"""The World Bank: countries in rows, with regions and income groups among them."""

from manyvars.reading import aggregates
from manyvars.reading.exports._layouts import Rows, set_aside
from manyvars.reading.source import Source

NAME = "the World Bank"


def recognise(found: list[str], names: list[str], below: Rows) -> bool:
    beside = {"countrycode", "seriesname", "seriescode", "indicatorname", "indicatorcode"}
    return "countryname" in found and bool(beside.intersection(found))


def adapt(source: Source) -> None:
    set_aside(source, "countrycode", aggregates.BANK_CODES, aggregates.REASON)
    set_aside(source, "countryname", aggregates.BANK_NAMES, aggregates.REASON)
