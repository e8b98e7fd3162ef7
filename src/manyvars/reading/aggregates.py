"""Rows for the world, a region or an income group, in a table of countries."""

import re
from collections.abc import Iterable

import numpy as np

from manyvars.reading.column import Column
from manyvars.reading.spelling import matching

REASON = "a region or group of countries, not a country"
COLUMN = re.compile("countr|entity|econom|nation|location|geo|area", re.IGNORECASE)
FEWEST_COUNTRIES, MANY_COUNTRIES = 3, 30  # of the well-known ones below
MOST_PLACES = 1_000

# No person comes from one of these, so they mark a table of statistics.
GROUPS = re.compile(
    r"(world|global|(eu|ea|eea)[-_ ]?\(?\d\d|euro ?(area|zone)|european union \W*\d\d|(non-)?oecd"
    r"|g-?(7|20)|brics|asean|(high|low|(upper|lower)?[- ]?middle|low (&|and) middle)[- ]income"
    r"|(very )?(high|medium|low) human development|(least |more |less )?develop(ed|ing) (countries"
    r"|regions|economies)|advanced economies|emerging markets?|all countries|organi[sz]ation for "
    r"economic|small island developing)([\W_].*)?|wld|oavg|owid_wrl",
    re.IGNORECASE,
)
REGIONS = re.compile(
    r"(?!south africa$|central african)((north|south|east|west)(ern)?[- ]|central |latin "
    r"|sub-saharan |middle )*(africa|americas?|asia|europe|oceania|middle east|arab (states|world)"
    r"|european union|eu|efta|caribbean)((,| and | & |-| \().*)?",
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
COUNTRIES = re.compile(
    r"(?i:argentina|australia|austria|bangladesh|belgium|brazil|canada|chile|china|colombia|denmark"
    r"|egypt|estonia|ethiopia|finland|france|germany|ghana|greece|hungary|india|indonesia|ireland"
    r"|italy|japan|kenya|mexico|netherlands|nigeria|norway|pakistan|peru|poland|portugal|romania"
    r"|spain|sweden|switzerland|thailand|uganda|united kingdom|united states)"
    r"|AUS|AUT|BEL|BRA|CAN|CHN|DEU|DNK|ESP|FIN|FRA|GBR|IND|ITA|JPN|MEX|NLD|POL|SWE|USA"
    r"|AT|BE|DK|ES|FI|FR|IT|NL|PL|PT|SE"
)


def find(columns: Iterable[Column]) -> tuple[np.ndarray, list[int]]:
    """Mark the aggregates, by the first column of countries, and give the rows that may be some.

    Beside a few countries, "Asia" may be the rest of Asia, or where some people were born.
    """
    for column in columns:
        if column.is_numeric or not FEWEST_COUNTRIES < len(column.tally) <= MOST_PLACES:
            continue
        places, codes = column.values.categories, column.values.codes
        if (countries := matching(places, COUNTRIES).sum()) < FEWEST_COUNTRIES:
            continue
        groups = matching(places, GROUPS)
        marked = np.append(groups | matching(places, REGIONS) | matching(places, BANK), False)[
            codes
        ]
        if groups.any() or (countries >= MANY_COUNTRIES and column.is_distinct):
            return marked, []
        return np.array(False), np.flatnonzero(marked & column.is_distinct).tolist()
    return np.array(False), []
