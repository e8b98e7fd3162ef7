"""People's names and e-mail addresses, which a report must not show unasked."""

import re
import unicodedata
from functools import lru_cache

from manyvars.reading import nouns
from manyvars.reading.column import Column
from manyvars.reading.spelling import as_text

ADDRESS = re.compile(r"(\S+ ){0,4}\S+@[\w-]+\.[a-z]")  # of e-mail, but not within a question
TITLED = re.compile(
    r"(Dr|Prof|Mr|Mrs|Ms|Miss|Mme|Frau|Herr|Sra?)\.? +[A-Z]"
    r"|(?![NSEW]\. ?\w+$)([A-Z]\. ?)+[A-Z][a-z]+$"  # initials, but not as in "N. America"
)
FULL_NAME = re.compile(r"[A-ZÀ-Ž][^\s\d]+( [a-z]{2,3})* [A-ZÀ-Ž][^\s\d]+")
# What is only called after a person: "St Louis", "Wilson's Warbler" or "Jack pine".
NAMESAKE = re.compile(
    r"(?i:\b(san|são|sao|saint|st|santa|port|fort|lake)\b)|\w['’]s\b|^[A-Z][a-z]+ [a-z]{4,}$"
)
LONGEST_NAME = 4  # words
SAMPLE = 200  # different values, which show whether a column holds names
FEWEST_SUBJECTS = 10  # fewer may be taught, as "Art History" is
LEAST_KNOWN, FEWEST_KNOWN = 0.15, 3  # of those values: the list below is far from complete

# Common given names and surnames of many countries, but none that is also a usual word or place.
_NAMES = """
aaron abdul adam adriana ahmed aino aisha alan albert alejandro alessandro alex alexander
alexandra ali alice alicia amanda amelia amina amir amit amy ana anders andrea andreas andrew
angela anita ann anna anne anthony antonio antti anya arjun arthur barbara ben benjamin beth betty
bob bram brian bruno camille carl carla carlos carmen carol caroline catherine charles chloe chris
christian christina christine christopher claire clara claudia daan daniel daniela dave david
deborah dennis diana diego dmitri donald donna dorothy edward elena elias elisa elizabeth ella
ellen emil emily emma eric erik ethan eva fatima felix femke fernando finn francesca francesco
francisco frank gabriel gary george giovanni giulia giuseppe greg hana hanna hannah hans harry
hassan heikki helen helena henri henry hiroshi hugo ian ibrahim igor ines ingrid irene irina
isabel isabella ivan jack jacob jakub james jan jane janet jason javier jean jeff jennifer jens
jeroen jesse jessica jim joao joe joel johan johanna johannes john jonas jonathan jorge jose
joseph joshua juan judith juha julia julian julie justin karen karin karl katarzyna kate katharina
katherine katie kelly ken kevin kim klaus koen lars laura lauren lea lena leo leon liam lieke
linda lisa lotte louis louise luca lucas lucia lucy luis luka lukas luke maja manuel marc marco
margaret maria marie marija mario marta martha martin mary mateo matteo matthew matthias matti
mehmet mei melissa mia michael michel michelle miguel mike mikko mohamed mohammed monica monika
muhammad mustafa nadia nancy natalia nathan nicholas nick nicolas nicole niels nikola nina noah
noor nora olga oliver olivia omar oscar pablo patricia patrick paul paula pedro pekka peter petra
philip pierre pieter piotr priya rachel rafael rahul raj rebecca rene richard robert roberto ruth
ryan sam samantha samuel sandra sanna sanne sara sarah scott sebastian sergei sergio sharon silvia
simon simone sophia sophie stefan stephanie stephen steve steven susan susanne sven tatiana teresa
thijs thomas tim timo timothy tobias tom tomas tomasz tony ursula vera vincent vladimir walter wei
william wolfgang yuki yusuf zoe
adams ahmad allen andersen anderson andersson bernard bianchi chen clark davies davis dubois
edwards evans fernandez ferrari fischer garcia gonzalez hansen harris hernandez huang hughes
ivanov jansen jensen johansson johnson jones khan korhonen kowalski kumar lee lewis liu lopez
martinez meyer miller moore muller murphy nguyen nielsen novak nowak patel perez petrov roberts
robinson rodriguez rossi sanchez santos sato schmidt schneider silva singh smith tanaka taylor
thompson virtanen walker wang weber williams wilson wright yilmaz zhang
"""
NAMES = frozenset(_NAMES.split())


def holds_names(column: Column) -> bool:
    """Whether a column's words or labels are people's names or e-mail addresses."""
    if column.is_numeric and not column.answers:
        return False
    words, heading = sample(column), nouns.words(column.name)
    subjects = heading == ["subject"] and len(words) >= FEWEST_SUBJECTS
    personal = subjects or (len(heading) == 1 and heading[0] in nouns.NAMED)
    if personal and all(map(FULL_NAME.fullmatch, words)):
        return bool(words)
    noun = next((word for word in reversed(heading) if word != "name"), "")
    return _are_names(words) and (noun not in nouns.NAMESAKES or any(map(ADDRESS.match, words)))


def sample(column: Column) -> tuple[str, ...]:
    """A column's first different values, by their labels if they have any."""
    values = column.tally.index[:SAMPLE] if len(column.tally) > SAMPLE else column.words
    return tuple(column.answers.get(value) or as_text(value) for value in values)


def is_name(cell: str) -> bool:
    """Whether a cell is an e-mail address, a name with a title, or has a common name in it."""
    if ADDRESS.match(cell) or TITLED.match(cell):
        return True
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", cell)).lower()
    parts = re.findall(r"[^\W\d_]+", bare)
    return len(parts) <= LONGEST_NAME and not NAMES.isdisjoint(parts) and not NAMESAKE.search(cell)


@lru_cache(maxsize=256)
def _are_names(words: tuple[str, ...]) -> bool:
    known = sum(map(is_name, words))
    return known >= max(LEAST_KNOWN * len(words), min(FEWEST_KNOWN, len(words) / 2), 2)
