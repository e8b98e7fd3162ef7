"""The World Bank: countries in rows, with regions and income groups among them."""

from manyvars.reading.aggregates import REASON as AGGREGATES
from manyvars.reading.exports._layouts import Rows, set_aside
from manyvars.reading.source import Source

NAME = "the World Bank"
CODES = (
    "AFE AFW ARB CEB CSS EAP EAR EAS ECA ECS EMU EUU FCS HIC HPC IBD IBT IDA IDB IDX INX LAC LCN "
    "LDC LIC LMC LMY LTE MEA MIC MNA NAC NOC OEC OED OSS PRE PSS PST SAS SSA SSF SST TEA TEC TLA "
    "TMN TSA TSS UMC WLD"
)
NAMES = (
    r"(?i:World|Arab World|Euro area|European Union|OECD members|North America|South Asia.*"
    r"|.*\bincome\b.*|.*small states|.*demographic dividend|IDA .*|IBRD .*|Not classified"
    r"|(East Asia|Europe|Latin America|Middle East) (&|and) .*|Middle East, .*|Sub-Saharan Africa.*"
    r"|Africa (Eastern|Western) .*|Central Europe and .*|Fragile and .*|Heavily indebted .*"
    r"|Least developed .*)"
)


def recognise(found: list[str], names: list[str], below: Rows) -> bool:
    beside = {"countrycode", "seriesname", "seriescode", "indicatorname", "indicatorcode"}
    return "countryname" in found and bool(beside.intersection(found))


def adapt(source: Source) -> None:
    set_aside(source, "countrycode", CODES.replace(" ", "|"), AGGREGATES)
    set_aside(source, "countryname", NAMES, AGGREGATES)
