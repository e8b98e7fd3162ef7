"""Each program's layout, in small made-up files."""

import openpyxl
import pytest

from manyvars.reading import read

QUALTRICS = """StartDate,Status,Duration (in seconds),ResponseId,LocationLatitude,DistributionChannel,Q1_1,Q1_2,T_Page Submit,Q1_DO_1
Start Date,Response Type,Duration (in seconds),Response ID,Location Latitude,Distribution Channel,"Rate
us - tea",Rate us - cake,Timing - Page Submit,Display Order
{ids}2026-01-01 10:00,{preview},61,R_1,60.1,preview,5,5,1.2,1
2026-01-02 10:00,{real},72,R_2,61.5,anonymous,1,2,3.4,2
2026-01-03 10:00,{real},95,R_3,59.9,anonymous,4,3,2.2,1
2026-01-04 10:00,{real},33,R_4,62.0,email,2,5,8.1,2
"""  # noqa: E501
IDS = ",".join(['"{""ImportId"":""x""}"'] * 10) + "\n"


@pytest.mark.parametrize("ids", [IDS, ""])
@pytest.mark.parametrize(("preview", "real"), [(1, 0), ("Survey Preview", "IP Address")])
def test_qualtrics(saved, ids, preview, real):
    file = saved(QUALTRICS.format(ids=ids, preview=preview, real=real))
    table = read(file, kind="mixed")
    assert table.x.to_dict("list") == {"Q1_1": [1, 4, 2], "Q1_2": [2, 3, 5]}
    assert (table.rows_read, list(table.excluded.values())) == (4, [1])
    assert table.label("Q1_1") == "Rate us - tea"
    assert read(file, columns="Duration (in seconds)").x.iloc[:, 0].tolist() == [72, 95, 33]


def test_qualtrics_in_another_language(saved):
    text = "StartDate,Progress,ResponseId,Q1\nAnfangsdatum,Stand,Antwort-ID,Alter?\n"
    table = read(saved(text + "2026-01-01 10:00,100,R_1,31\n2026-01-02 11:00,90,R_2,45\n"))
    assert table.x.to_dict("list") == {"Q1": [31, 45]}


def test_qualtrics_in_its_older_layout(saved):
    text = "V1,V2,V7,V10,Q1\nResponseID,ResponseSet,Status,Finished,Age?\n"
    table = read(saved(text + "R_1,Default,0,1,31\nR_2,Default,0,0,45\nR_3,Default,0,1,28\n"))
    assert table.x.to_dict("list") == {"Q1": [31, 45, 28]}


def test_surveymonkey_names_each_part_of_a_question(saved):
    text = (
        "Respondent ID,Collector ID,Tea,,Cake,,Age\n,,taste,price,taste,size,Open-Ended Response\n"
    )
    table = read(saved(text + "11,7,1,2,3,4,31\n12,8,2,5,1,1,45\n13,7,4,4,2,3,28\n"))
    assert list(table.x) == ["Tea - taste", "price", "Cake - taste", "size", "Age"]
    assert table.labels["size"] == "Cake - size" and len(table.x) == 3


@pytest.mark.parametrize(
    "header",
    [
        "id,submitdate,lastpage,seed,Q[a],Q[b],car,interviewtime,QTime",
        "id. Response ID,submitdate. Date submitted,lastpage. Last page,seed. Seed,Q[a]. Tea?,"
        "Q[b]. Cake?,car. A car?,interviewtime. Total time,QTime. Question time: Q",
    ],
)
def test_limesurvey(saved, header):
    rows = [
        "3,,1,771,A1,A5,Y,61.5,3",
        "4,,2,92,A3,A2,N,70.1,9",
        "7,,2,15,A4,A2,N/A,9.9,4",
        "9,,1,8,A2,A4,N,3.2,5",
    ]
    table = read(saved("\n".join([header, *rows])), kind="mixed")
    assert table.x.to_dict("list") == {"Q[a]": [1, 3, 2], "Q[b]": [5, 2, 4], "car": list("YNN")}


def test_google_forms_items_are_labelled_by_their_rows(saved):
    text = "Timestamp,Email Address,How was it? [tea],How was it? [cake]\n"
    table = read(saved(text + "1/2/2026 9:00,a@b.c,1,2\n1/2/2026 9:05,d@b.c,4,1\n"), kind="mixed")
    assert [table.label(name) for name in table.x] == ["tea", "cake"]
    assert list(read(saved(text + "1/2/2026,a@b.c,1,2\n1/3/2026,,4,1\n"), columns="cake").x) == [
        "How was it? [cake]"
    ]


def test_microsoft_forms(saved):
    text = "ID,Start time,Completion time,Email,Name,Age\n"
    rows = "".join(
        f"{i},1/2/26 9:00,1/2/26 9:10,{'ab'[i % 2]}@b.c,,{i * i}\n" for i in (2, 3, 7, 8)
    )
    assert list(read(saved(text + rows), kind="mixed").x) == ["Age"]


def test_redcap_events_are_repeated_measures(saved):
    header = "study_id,redcap_event_name,redcap_repeat_instance,weight,visit_complete\n"
    rows = (
        f"{i // 2 + 101},week_{i % 2}_arm_1,{i % 3},{60 + i * i % 17},{i % 3}\n" for i in range(24)
    )
    table = read(saved(header + "".join(rows)), kind="mixed", clustered=True)
    assert list(table.x) == ["redcap_event_name", "weight"] and table.clusters.nunique() == 12


BANK = """Country Name,Country Code,Series Name,2019 [YR2019],2020 [YR2020]
Chad,TCD,GDP,1.5,2
World,WLD,GDP,90,80
Peru,PER,GDP,4,3.5
Fiji,FJI,GDP,..,1
Low income,LIC,GDP,9,8
Mali,MLI,GDP,2,2.5
,,,,
Data from database: World Development Indicators,,,,
Last Updated: 01/01/2026,,,,
"""


def test_world_bank_aggregates_are_used_only_if_asked_for_alone(saved):
    table = read(saved(BANK), id="Country Name")
    assert list(table.x.index) == ["Chad", "Peru", "Mali"] and table.rows_read == 6
    only = read(saved(BANK), id="Country Name", where="`Country Code` in ['WLD', 'LIC']")
    assert list(only.x.index) == ["World", "Low income"]


def test_eurostat_bulk_file(saved):
    text = "freq,unit,geo\\TIME_PERIOD\t2020 \t2021 \n"
    rows = [
        "A,PC,AT\t1.250 b\t2 ",
        "A,PC,EU27_2020\t3 e\t4 ",
        "A,PC,BE\t: c\t1 ",
        "A,PC,FI\t5 \t7.5 ep",
    ]
    table = read(saved(text + "\n".join(rows), "a.tsv"), id="geo")
    assert table.x.to_dict("index") == {
        "AT": {"2020": 1.25, "2021": 2},
        "FI": {"2020": 5, "2021": 7.5},
    }


def test_eurostat_spreadsheet(tmp_path):
    book = openpyxl.Workbook()
    rows = [["Dataset:", "Life expectancy"], [], ["Sex", None, "Total"], []]
    rows += [["TIME", "2020", None, "2021", None], ["GEO (Labels)"]]
    rows += [["European Union - 27 countries (from 2020)", 80.4, "ep", 80.1, "ep"]]
    rows += [["Belgium", 80.8, None, 81.9], ["Malta", ":", None, 82.5], ["Spain", 82.4, "b", 83.3]]
    for row in [*rows, [], ["Special value"], [":", "not available"]]:
        book.active.append(row)
    book.save(file := tmp_path / "a.xlsx")
    table = read(file, id="GEO (Labels)")
    assert table.x.to_dict("list") == {"2020": [80.8, 82.4], "2021": [81.9, 83.3]}


def test_a_table_that_only_shares_some_names_is_no_export(saved):
    table = read(saved("Timestamp,StartDate,Progress,Finished\n1,2,10,0\n5,3,70,1\n2,9,40,1\n"))
    assert "Progress" in table.x and not table.files[0].notes


def test_limesurvey_under_headings_in_another_language(saved):
    text = "Réponse ID,Envoi,Page,Langue,Graine,Goût [thé],Goût [café]\n"
    text += "4,2026-01-01 10:00:00,2,fr,81234567,A1,A3\n7,,1,fr,1934567,A2,A5\n"
    table = read(saved(text + "9,2026-01-03 10:00:00,3,fr,555123,A4,A1\n"))
    assert table.x.to_numpy().T.tolist() == [[1, 2, 4], [3, 5, 1]]


def test_a_limesurvey_list_with_other_is_categories(saved):
    text = "startlanguage,A[1],A[2],job,job[other]\n"
    file = saved(text + "en,1,4,-oth-,baker\nen,2,2,2,\nfi,5,3,1,\nen,3,1,2,\n")
    assert list(read(file).x) == ["A[1]", "A[2]"]
    assert list(read(file, kind="mixed").x["job"].cat.categories) == ["1", "2", "Other"]


def test_the_marks_of_a_google_quiz_are_numbers(saved):
    rows = "".join(f"2026/01/01 10:0{i},{i}.00 / 5,{20 + i * i}\n" for i in (4, 1, 3))
    table = read(saved(f"Timestamp,Total score,How old are you?\n{rows}"))
    assert table.x["Total score"].tolist() == [4, 1, 3]


def test_a_redcap_record_gives_clusters_whatever_it_is_called(saved):
    rows = "".join(f"{i // 2},v{i % 2},{i * i % 7},{i % 5}\n" for i in range(30))
    table = read(saved(f"studyno,redcap_event_name,x,y\n{rows}"), response="y", clustered=True)
    assert table.clusters.nunique() == 15


def test_a_series_that_ends_in_total_is_not_flagged(saved):
    rows = '"Births, total",4.5,1.5\n"Deaths, youth total (%)",7.5,4\nIncome,1,6\n'
    assert not read(saved(f"Series,a,b\n{rows}")).flags


def test_surveymonkey_tick_boxes(saved):
    text = "Respondent ID,Collector ID,Pets?,\n,,Cat,Dog\n11,7,Cat,\n12,7,,\n13,7,Cat,Dog\n14,7,,\n"
    table = read(saved(text), kind="categorical")
    assert table.x.to_dict("list") == {"Cat": ["Yes", "No"] * 2, "Dog": ["No", "No", "Yes", "No"]}


def test_redcap_repeating_forms_take_the_values_of_their_record(saved):
    lines = ["record_id,redcap_repeat_instrument,redcap_repeat_instance,age,sex,bp,dose"]
    for i in range(12):
        lines += [f"{i + 1},,,{30 + i * i % 17},{'fm'[i % 2]},,", f"{i + 1},drugs,1,,,,{i % 4}"]
        lines += [f"{i + 1},vitals,{k},,,{110 + i * k}," for k in (1, 2)]
    file = saved("\n".join(lines))
    table = read(file, kind="mixed", response="bp", columns="age,sex", clustered=True)
    assert table.x["age"].tolist() == [30 + (i // 2) ** 2 % 17 for i in range(24)]
    assert "".join(table.x["sex"][:4]) == "ffmm" and table.clusters.nunique() == 12
    assert (table.rows_dropped, sum(table.excluded.values())) == (0, 24)
    people = read(file, kind="mixed", columns="age,sex")
    assert len(people.x) == 12 and not people.flags


@pytest.mark.parametrize("years", [1, 3])
@pytest.mark.parametrize(
    ("places", "groups"),
    [
        (
            "France/Kenya/Peru/South Africa/Japan",
            "World/EU27/Sub-Saharan Africa/Low-income countries",
        ),
        ("FRA/DEU/ITA/ZAF/JPN", "OECD/EA19/G-7"),
    ],
)
def test_aggregates_among_countries_in_any_layout(saved, places, groups, years):
    names = f"{groups}/{places}".split("/") * years
    rows = "".join(f"{i % 3}.5,{i * i % 7},{i % 5},{name}\n" for i, name in enumerate(names))
    table = read(saved(f"a,b,c,Entity\n{rows}"), columns="a,b")
    assert len(table.x) == 5 * years and not table.flags
    assert len(read(saved(f"a,b,c,Entity\n{rows}"), drop_rows="none").x) == len(names)


def test_a_region_beside_a_few_countries_is_kept_and_the_world_may_be_supplementary(saved):
    text = "from,a,b\nFrance,1,5\nItaly,4,2\nSpain,7,3\nAsia,2,8\n"
    table = read(saved(text))
    assert len(table.x) == 4 and "Data row 4" in table.flags[0]
    assert (
        "World"
        in read(saved(f"{text}World,90,70\n"), forms=["counts"], supplementary="World").x.index
    )
