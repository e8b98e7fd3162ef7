"""Rows for the world, a region or an income group, in a table of countries."""

import re
from collections.abc import Iterable

import numpy as np

from manyvars.messages import Flag, Setting
from manyvars.reading.column import Column
from manyvars.reading.spelling import matching

REASON = "a region or group of countries, not a country"
COLUMN = re.compile("countr|entity|econom|nation|location|geo|area", re.IGNORECASE)
FEWEST_COUNTRIES, MANY_COUNTRIES = 3, 30  # of the well-known ones below
MOST_PLACES = 1_000
SKEW = 4  # in a table of statistics, no place has this many times the median rows

# No person comes from one of these, so they mark a table of statistics.
GROUPS = re.compile(
    r"world( total| average| ?\(.*\))?"
    r"|((eu|ea|eea)[-_ ]?\(?\d\d|euro ?(area|zone)|european union \W*\d\d|(non-)?oecd"
    r"|g-?(7|20)|brics|asean|(high|low|(upper|lower)?[- ]?middle|low (&|and) middle)[- ]income"
    r"|(very )?(high|medium|low) human development|(least |more |less )?develop(ed|ing) (countries"
    r"|regions|economies)|advanced economies|emerging markets?|all countries|organi[sz]ation for "
    r"economic|small island developing)([\W_].*)?|wld|oavg|owid_wrl",
    re.IGNORECASE,
)
REGIONS = re.compile(
    r"(?!south africa$|central african)((north|south|east|west)(ern)?[- ]|central |latin "
    r"|sub-saharan |middle )*(africa|americas?|asia|europe|oceania|middle east|arab (states|world)"
    r"|european union|eu|efta|caribbean|global)((,| and | & |-| \().*)?",
    re.IGNORECASE,
)
# Those of the World Bank.
BANK_CODES = (
    "AFE AFW ARB CEB CSS EAP EAR EAS ECA ECS EMU EUU FCS HIC HPC IBD IBT IDA IDB IDX INX LAC LCN "
    "LDC LIC LMC LMY LTE MEA MIC MNA NAC NOC OEC OED OSS PRE PSS PST SAS SSA SSF SST TEA TEC TLA "
    "TMN TSA TSS UMC WLD"
).replace(" ", "|")
BANK_NAMES = (
    r"(?i:World|Arab World|Euro area|European Union|OECD members|North America|South Asia.*"
    r"|.*\bincome\b.*|.*small states|.*demographic dividend|IDA .*|IBRD .*|Not classified"
    r"|(East Asia|Europe|Latin America|Middle East) (&|and) .*|Middle East, .*|Sub-Saharan Africa.*"
    r"|Africa (Eastern|Western) .*|Central Europe and .*|Fragile and .*|Heavily indebted .*"
    r"|Least developed .*)"
)
BANK = re.compile(f"{BANK_CODES}|{BANK_NAMES}")
EUROPE = re.compile(r"(?i:(eu|ea|eea)([-_ (\d].*)?|euro ?(area|zone).*|european union.*)")
MEMBERS = re.compile(
    "(?i:austria|belgium|denmark|estonia|finland|france|germany|greece|hungary|ireland|italy"
    "|netherlands|poland|portugal|romania|spain|sweden)"
    "|AUT|BEL|DEU|DNK|ESP|FIN|FRA|ITA|NLD|POL|SWE|AT|BE|DK|ES|FI|FR|IT|NL|PL|PT|SE"
)
COUNTRIES = re.compile(
    "(?i:argentina|australia|bangladesh|brazil|canada|chile|china|colombia|egypt|ethiopia|ghana"
    "|india|indonesia|japan|kenya|mexico|nigeria|norway|pakistan|peru|switzerland|thailand|uganda"
    f"|united kingdom|united states)|AUS|BRA|CAN|CHN|GBR|IND|JPN|MEX|USA|{MEMBERS.pattern}"
)


def find(columns: Iterable[Column], flags: list[Flag]) -> tuple[np.ndarray, list[int]]:
    """Mark the aggregates, by the first column of countries, and give the rows that may be some.

    Beside a few countries, "Asia" may be the rest of Asia. Where places have unequally many rows,
    those may be people or firms, and "World" a firm's market.
    """
    for column in columns:
        if column.is_numeric or not FEWEST_COUNTRIES < len(column.tally) <= MOST_PLACES:
            continue
        places, rows = column.tally.index, column.tally.to_numpy()
        if (countries := matching(places, COUNTRIES).sum()) < FEWEST_COUNTRIES:
            continue
        groups = matching(places, GROUPS)
        wider = groups | matching(places, REGIONS) | matching(places, BANK)
        if not matching(places, MEMBERS).any():  # the EU then counts nothing twice
            wider &= ~matching(places, EUROPE)
        marked = column.values.isin(places[wider])
        balanced = 2 * np.bincount(rows).max() > len(rows)
        worldwide = countries >= MANY_COUNTRIES and rows.max() < SKEW * np.median(rows)
        if worldwide or (balanced and groups.any()):
            return marked, []
        if column.is_distinct:
            return np.array(False), np.flatnonzero(marked).tolist()
        if (groups & wider).any():
            flags.append(_flag(column.name, marked.sum()))
        break
    return np.array(False), []


def _flag(name: str, rows: int) -> Flag:
    return Flag(
        "summary_row",
        f"In '{name}', {rows:,} of the file's rows are for regions or groups of countries. If they "
        "sum up other rows, leave them out with ",
        Setting("where"),
        ".",
        columns=[name],
    )
