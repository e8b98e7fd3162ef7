"""What a column's name says that it holds."""

import re


def _set(words: str) -> set[str]:
    return set(words.split())


IDS = _set("fid guid id identifier mrn objectid pid ssn uid uuid")
SERIALS = _set(
    "case code index key no nr nro num number obs record row rownames rows seqn serial unnamed"
)
PEOPLE = _set(
    "alumno animal bird chick child cow customer dog elev employee individual kid leerling mouse "
    "naam name namn navn nimi nom nombre nome oppilas paciente participant participante patient "
    "person pig plant ppt proband pt pupil rat respondent schüler student subj subject sujet "
    "sujeto surname teilnehmer tree user volunteer worker élève"
)
GROUPS = _set(
    "batch center centre classroom clinic cluster company couple family firm herd hospital "
    "household interviewer litter nest plot psu school site teacher team therapist village"
)
UNITS = PEOPLE | GROUPS
# Two capitalised words under one of these are a person's name.
NAMED = PEOPLE | _set("doctor interviewer nurse observer rater teacher therapist")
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
# These may be numbered like people, but their effects are what a study is about.
FACTORS = STEPS | _set(
    "category col column condition education experience gen genotype grade group idx index item "
    "model period question region rep replicate row run session size species stage strain t "
    "treatment trt type variety visit wave x y"
)
DURATION = re.compile(r"\bduration\b|\btime (taken|spent|elapsed|to complete)|completion time")
TELLING = IDS | SERIALS | UNITS | CODES | {"duration", "time"}

_WORD = re.compile(r"[^\W\d_]+")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")


def words(name: str) -> list[str]:
    """The words of a name such as "PupilID_2", in lower case."""
    return _WORD.findall(name if name.islower() else _HUMP.sub(" ", name).lower())


def names_id(name: list[str]) -> bool:
    """Whether these words say "identifier": "Pupil ID" and "id_school" do, "ID score" does not."""
    if not name:
        return False
    fused = name[-1].endswith("id") and name[-1][:-2] in UNITS | SERIALS | {"hh", "class"}
    fused |= len(name[-1]) > len("nummer") and name[-1].endswith(("nr", "nummer", "numero"))
    fused |= name[-1].endswith("no") and name[-1][:-2] in UNITS
    return name[-1] in IDS or fused or (name[0] in IDS and set(name[1:]) <= UNITS | SERIALS)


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
