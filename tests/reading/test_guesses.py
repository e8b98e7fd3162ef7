"""Ordinary predictors and rows are not taken for people, clusters, aggregates or totals."""

import numpy as np
import pandas as pd
import pytest

from manyvars.reading import read


def model(columns, **options):
    frame = pd.DataFrame(columns).assign(v=lambda f: f.index**2 % 11 / 4, y=lambda f: f.index % 7.5)
    return read(frame, kind="mixed", response="y", clustered=True, **options)


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("when", [f"Week {i}" for i in range(12)]),
        ("variety", [f"V{i}" for i in range(12)]),
        ("given", [f"T{i:02}" for i in range(12)]),
        ("diet", [f"D{i:02}" for i in range(12)]),
        ("dose", list(range(1, 26))),
        ("visitnr", list(range(1, 16))),
        ("port", ["San Jose", "St Louis", "São Paulo", "Santa Maria", "Oslo"]),
        ("origin", ["N. America", "S. America", "Europe", "Asia"]),
        ("Tree", ["Red Oak", "Sugar Maple", "White Pine"]),
        ("Subject", ["Art History", "Computer Science"]),
        ("seen", ["Wilson's Warbler", "Clark's Nutcracker", "Jack pine", "Aloe vera"]),
        ("strain", ["Lewis", "Fischer", "Long-Evans", "Wistar"]),
        ("County name", ["Adams", "Clark", "Johnson", "Cook"]),
    ],
)
def test_the_levels_of_a_factor_are_no_people(name, levels):
    table = model({name: levels * 3})
    assert list(table.x) == [name, "v"] and table.clusters is None and not table.flags


def test_balanced_small_numbers_are_units_only_with_a_trait_or_occasions():
    numbers = np.repeat(np.arange(1, 26), 3)
    table = model({"load": numbers})
    assert list(table.x) == ["load", "v"] and table.clusters is None
    [cure] = table.flags[0].settings
    assert model({"load": numbers}, clustered_by=cure.value).clusters.nunique() == 25
    for sign in ({"sex": numbers % 2}, {"week": [1, 2, 3] * 25}):
        assert model({"wer": numbers, **sign}).clusters.name == "wer"


@pytest.mark.parametrize("name", ["Subject", "wer"])
def test_what_is_crossed_with_the_units_stays_a_variable(name):
    codes = np.repeat([f"M{i:02}" for i in range(30)], 20)
    table = model({"load": list(range(1, 21)) * 30, name: codes})
    assert list(table.x) == ["load", "v"] and table.clusters.name == name


def test_codes_within_the_clusters_are_no_variable_but_those_that_they_share_are():
    pupils = np.repeat(np.arange(48), 2)
    codes = {"wer": [f"P{i}" for i in pupils], "plan": [f"K{i // 4}" for i in pupils]}
    table = model({"school": pupils // 2, **codes})
    assert list(table.x) == ["plan", "v"] and table.clusters.name == "school"


def test_pupils_numbered_anew_in_each_school_are_not_the_clusters():
    table = model({"pupil": list(range(1, 13)) * 15, "school": np.repeat(range(1, 16), 12)})
    assert table.clusters.name == "school"


@pytest.mark.parametrize(
    ("places", "flagged"),
    [
        (["France", "Italy", "Spain", "Asia", "Africa"] * 3, False),
        (["Germany", "Italy", "China", "Global"] * 5, False),
        (["China", "India", "Japan", "United States", "EU27"], True),
        (["Australia", "India", "Pakistan", "World XI"], False),
        (np.repeat(["France", "Italy", "Spain", "Europe", "World"], [9, 4, 7, 3, 5]), True),
    ],
)
def test_a_place_that_sums_up_no_others_is_kept(places, flagged):
    table = model({"market": places})
    assert len(table.x) == len(places) and bool(table.flags) == flagged


def test_aggregates_are_found_among_hundreds_of_places():
    places = ["France", "Peru", "South Africa", "Japan", *(f"Isle {i}" for i in range(400))]
    assert len(model({"place": [*places, "World", "Asia"]}).x) == len(places)


@pytest.mark.parametrize("answer", ["All day", "Average"])
def test_an_answer_near_the_means_by_chance_is_no_summary(answer):
    frame = pd.DataFrame({"a": [1, 2, 3, 4, 5, 4] * 5, "b": [5, 2, 3, 1, 3, 3] * 5})
    frame["use"] = ["Little", "Much"] * 15
    frame.loc[14, "use"] = answer
    assert len(read(frame).x) == 30


def test_a_redcap_form_that_repeats_only_at_some_events_keeps_its_instances(saved):
    lines = ["record_id,redcap_event_name,redcap_repeat_instrument,redcap_repeat_instance,bp,hr"]
    for i in range(1, 6):
        lines += [f"{i},first,,,{110 + i * i},{70 - i}", f"{i},later,drugs,1,,"]
        lines += [f"{i},later,vitals,{k},{120 + i * k},{60 + k}" for k in (1, 2)]
    table = read(saved("\n".join(lines)), columns="bp,hr")
    assert len(table.x) == 15 and not table.rows_dropped


def test_a_code_in_a_yes_or_no_item_is_flagged_beside_counts():
    counts = {f"n{k}": [i * k % 23 for i in range(30)] for k in range(2, 7)}
    [flag] = read(pd.DataFrame({**counts, "smokes": [0, 1, 0, 1, 0, 9] * 5})).flags
    assert flag.code == "likely_code"
