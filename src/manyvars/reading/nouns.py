"""What a column's name says that it holds."""

import re


def _set(words: str) -> set[str]:
    return set(words.split())


IDS = _set("fid guid id identifier mrn objectid pid ssn uid uuid")
SERIALS = _set(
    "case code index key no nr nro num number obs record row rownames rows seqn serial unnamed"
)
PEOPLE = _set(
    "alumno child consumer customer elev employee individual kid leerling naam name namn navn nimi "
    "nom nombre nome oppilas paciente participant participante patient person ppt proband pt pupil "
    "respondent schüler student subj sujet sujeto surname teilnehmer user volunteer worker élève"
)
ORGANISMS = _set("animal bird chick cow dog mouse pig plant rat tree")
INDIVIDUALS = PEOPLE | ORGANISMS | {"subject"}
GROUPS = _set(
    "batch center centre classroom clinic cluster company couple family firm herd hospital "
    "household interviewer litter nest plot psu school site teacher team therapist village"
)
UNITS = INDIVIDUALS | GROUPS
# Two capitalised words under one of these are a person's name.
NAMED = PEOPLE | _set("doctor interviewer nurse observer rater teacher therapist")
# These are often called after people: the Lewis rat, the Granny Smith, Johnson County.
NAMESAKES = ORGANISMS | _set(
    "area brand breed city clinic company country county cultivar district firm hospital island "
    "lake location make method model park product region river school site species state station "
    "strain street taxon test town treatment university variety village"
)
THINGS = _set("account form order questionnaire sample specimen ticket tube")
CODES = _set("barcode code fips fipsno isbn")
PHONES = _set(
    "cellphone fax handy mobile phone tel telefon telefone telefonnummer telefono telephone "
    "teléfono téléphone whatsapp"
)
POSTCODES = _set("plz postal postcode zip zipcode")
# With many values, numbers under these names are codes, not amounts.
PLACES = _set("class classe country county district klas klasse state town")
# These may rise by one from row to row and still be measurements.
STEPS = _set(
    "age conc concentration day depth distance dosage dose hour level minute month rank score "
    "temperature time trial week year"
)
STEPS |= {f"{word}s" for word in STEPS}
# The occasions on which a person is measured again.
OCCASIONS = _set(
    "day days jour month months occasion period semaine semana session tag time trial visit "
    "wave week weeks wk woche year years zeit"
)
# These may be numbered like people, but their effects are what a study is about.
FACTORS = (STEPS | OCCASIONS) | _set(
    "arm behandlung category col column compound condition cultivar diagnosis diet dosis drug "
    "education experience fertiliser fertilizer gen genotype grade group hybrid icd idx index item "
    "line method model position product quarter question rate region rep replicate row run size "
    "sorte species stage stimulus strain t temp traitement tratamiento treat treatment trt type "
    "var variety x y"
)
DURATION = re.compile(r"\bduration\b|\btime (taken|spent|elapsed|to complete)|completion time")
TELLING = IDS | SERIALS | UNITS | CODES | {"duration", "time"}

_WORD = re.compile(r"[^\W\d_]+")
_NUMBERED = re.compile(r"(.{5,}(?=nr)|.+(?=nummer|numero))(nr|nummer|numero)")  # as in "pupilnr"
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")


def words(name: str) -> list[str]:
    """The words of a name such as "PupilID_2", in lower case."""
    return _WORD.findall(name if name.islower() else _HUMP.sub(" ", name).lower())


def names_id(name: list[str]) -> bool:
    """Whether these words say "identifier": "Pupil ID" and "id_school" do, "ID score" does not."""
    if not name:
        return False
    last = name[-1]
    fused = last.endswith("id") and last[:-2] in UNITS | SERIALS | {"hh", "class"}
    fused |= last.endswith("no") and last[:-2] in UNITS
    if numbered := _NUMBERED.fullmatch(last):
        fused |= numbered[1] not in FACTORS
    return last in IDS or fused or (name[0] in IDS and set(name[1:]) <= UNITS | SERIALS)


def names_units(name: list[str]) -> bool:
    """Whether these words name people or groups: "Subject", "school code" or "Pupil ID"."""
    if not name:
        return False
    return names_id(name) or (name[0] in UNITS and set(name[1:]) <= SERIALS | {"name"})


def could_number_rows(name: str) -> bool:
    """Whether a name says nothing, as "X" and "#" do, or says "number" or "identifier"."""
    own = words(name)
    return len("".join(own)) <= 1 or set(own) <= SERIALS | UNITS | {"column"} or names_id(own)


def names_code(name: list[str]) -> bool:
    """Whether these words name a code, such as "dep_code" or "Sample number"."""
    numbered = len(name) > 1 and name[0] in THINGS and set(name[1:]) <= SERIALS
    return numbered or (bool(name) and name[-1] in CODES)
