"""Rows for the world, a region or an income group, in a table of countries."""

import re
from collections.abc import Iterable

import numpy as np

from manyvars.reading.column import Column
from manyvars.reading.spelling import matching

REASON = "a region or group of countries, not a country"
COLUMN = re.compile("countr|entity|econom|nation|location|geo|area", re.IGNORECASE)
FEWEST_COUNTRIES = 3  # of the well-known ones below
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
COUNTRIES = re.compile(
    r"(?i:argentina|australia|austria|bangladesh|belgium|brazil|canada|chile|china|colombia|denmark"
    r"|egypt|estonia|ethiopia|finland|france|germany|ghana|greece|hungary|india|indonesia|ireland"
    r"|italy|japan|kenya|mexico|netherlands|nigeria|norway|pakistan|peru|poland|portugal|romania"
    r"|spain|sweden|switzerland|thailand|uganda|united kingdom|united states)"
    r"|AUS|AUT|BEL|BRA|CAN|CHN|DEU|DNK|ESP|FIN|FRA|GBR|IND|ITA|JPN|MEX|NLD|POL|SWE|USA"
    r"|AT|BE|DK|ES|FI|FR|IT|NL|PL|PT|SE"
)


def find(columns: Iterable[Column]) -> np.ndarray:
    """Mark the aggregates, by the first column that names countries."""
    worded = (
        c for c in columns if not c.is_numeric and FEWEST_COUNTRIES < len(c.tally) <= MOST_PLACES
    )
    named = (c for c in worded if matching(c.tally.index, COUNTRIES).sum() >= FEWEST_COUNTRIES)
    if (column := next(named, None)) is None:
        return np.array(False)
    places = column.values.categories
    groups = matching(places, GROUPS)
    # In a survey, "Asia" may stand beside countries as the place where some people were born.
    if not groups.any() and not column.is_distinct:
        return np.array(False)
    return np.append(groups | matching(places, REGIONS), False)[column.values.codes]
