"""A week of a course: papers are set, answered with the usual accidents, and marked."""

import json
import os
import shutil
import sys
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from commands import manyvars
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from manyvars import UserError
from manyvars.exercises.marking import key
from manyvars.exercises.values import encode
from manyvars.homework import likeness
from manyvars.homework.assign import assign
from manyvars.homework.course import Course
from manyvars.homework.grade import grade
from manyvars.publish import notebooks

IDS = ["007", "b12", "c/3", "d4", "e5", "f6", "g7"]
NAMES = ["Berg", "Li", "Li", "Öberg", "Diaz", "Roy", "Kim"]
ROSTER = "Student;ID;Section\n    Points Possible;;\n" + "".join(
    f"Åsa {name};{id};=A1\n" for name, id in zip(NAMES, IDS, strict=True)
)
HOMEWORK = """\
%matplotlib inline
import matplotlib.pyplot as plt
import pandas as pd
from manyvars.homework import ask, hand_out, scheme, solution

data = hand_out(pd.read_csv("plants.csv").sample(20, random_state=seed))
plt.figure(figsize=(1, 1))
plt.show()
ask(1, "Mean", "The mean height, $x_1 < x_2$?")
solution(1, data["height"].mean(), {"That is the sum.": data["height"].sum()})
ask(2, "Range", "The least and the greatest?", marks=2)
solution(2, {"least": data["height"].min(), "greatest": data["height"].max()})
ask(3, "Why", "Say why.", marks=3)
scheme(3, "Three marks for a reason.", "The model reason.")"""


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """A teacher's own homework on her own file, and her class list."""
    folder = tmp_path_factory.mktemp("private")
    pd.DataFrame({"height": [1.1**i for i in range(100)]}).to_csv(
        folder / "plants.csv", index=False
    )
    seed = new_code_cell("seed = 0", metadata={"tags": ["parameters"]})
    cells = [new_markdown_cell("# Plants"), seed, new_code_cell(HOMEWORK)]
    cells.append(new_markdown_cell("A worked remark."))
    notebooks.write(new_notebook(cells=cells), folder / "plants.ipynb")
    (folder / "class.csv").write_text(ROSTER, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def course(private):
    Course(private / "week", "plants", "Plants", "a fixed secret", "ID", []).save()
    manyvars("assign", "plants.ipynb", "--roster", "class.csv", "--out", "week", cwd=private)
    return Course.open(private / "week")


def paper(course, id, side="students"):
    return course.place(side, id) / "plants.ipynb"


def right(course, id, number):
    return [value for [value] in course.questions(id)[number - 1]["key"]["answer"]["values"]]


def answered(course, id, file, answers):
    """Fill in a paper and run it, where `manyvars` cannot be imported."""
    notebook = notebooks.read(paper(course, id))
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for number, answer in answers.items():
        cells[1 + number].source = f"answer = {answer!r}\nrecord({number}, answer)"
    namespace = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(paper(course, id).parent)
        for name in [name for name in sys.modules if name.split(".")[0] == "manyvars"]:
            patch.setitem(sys.modules, name, None)
        for cell in cells:
            with redirect_stdout(printed := StringIO()), redirect_stderr(printed):
                exec(cell.source, namespace)
            cell.outputs = [new_output("stream", text=printed.getvalue())]
    notebooks.write(notebook, file)
    return "".join(cell.outputs[0].text for cell in cells)


def page(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "lxml").main


def grades(marks):
    return pd.read_csv(marks / "grades.csv", dtype={"ID": str}, index_col="ID")


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_her_folder_holds_no_answer_seed_or_solution(course):
    folder = course.place("students", "007")
    assert sorted(file.name for file in folder.iterdir()) == ["data.csv", "plants.ipynb"]
    text = paper(course, "007").read_text(encoding="utf-8")
    secrets = [course.secret, *map(str, course.seeds("007")), str(right(course, "007", 1)[0])[:6]]
    assert not [w for w in [*secrets, "sum.", "reason", "worked", "sample("] if w in text]


@pytest.mark.parametrize("lacking", [None, "version"])  # which 2.0.0 did not store
def test_a_late_student_changes_nobody_elses_paper(course, private, tmp_path, lacking):
    week = shutil.copytree(course.folder, tmp_path / "week")
    saved = json.loads((file := week / "teacher" / "course.json").read_text("utf-8"))
    file.write_text(json.dumps({k: v for k, v in saved.items() if k != lacking}), "utf-8")
    before = snapshot(week)
    (tmp_path / "late.csv").write_text("ID,Student\nz9,Late\n", "utf-8")
    assign(str(private / "plants.ipynb"), tmp_path / "late.csv", None, week)
    changed = [file.name for file, content in before.items() if file.read_bytes() != content]
    assert changed == ["course.json"]
    assert Course.open(week).ids == [*IDS, "z9"]
    with pytest.raises(UserError, match="holds the homework plants"):
        assign("08", tmp_path / "late.csv", None, week)


def test_recording_tells_the_form_and_not_the_truth(course, tmp_path):
    printed = answered(course, "007", tmp_path / "a", {1: -1.0, 2: 5.0, 3: 4})
    assert "Recorded answer 1: -1.0" in printed
    assert "Not recorded. It asks for 2 values, and you gave one value." in printed
    assert "Not recorded. It asks for words" in printed


def test_the_cause_of_an_unrecorded_answer_is_named_and_words_need_no_run(course, tmp_path):
    answered(course, "007", tmp_path / "a.ipynb", {1: 1.0, 2: 5.0})
    notebook = notebooks.read(tmp_path / "a.ipynb")
    notebook.cells[-1].source = notebook.cells[-1].source.replace("...", 'Never "run".')
    notebooks.write(notebook, tmp_path / "a.ipynb")
    grade(course.folder, tmp_path / "a.ipynb", tmp_path / "marks")
    assert grades(tmp_path / "marks").loc["007", "remarks"] == "wrong form"
    assert pd.read_csv(tmp_path / "marks" / "written.csv")["q3_answer"][0] == 'Never "run".'


def test_the_worked_answers_earn_full_marks(course, tmp_path):
    grade(course.folder, course.folder / "teacher", tmp_path)
    assert (grades(tmp_path)[["total", "out_of"]] == 3).all(axis=None)
    assert grades(tmp_path)["remarks"].isna().all()
    assert (tmp_path / "grades.csv").read_bytes().startswith(b'"Student"')  # no byte-order mark


@pytest.fixture(scope="module")
def handed_in(course, private):
    box = private / "box"
    box.mkdir()
    [mean], (least, greatest) = right(course, "007", 1), right(course, "007", 2)
    words = '=1+1 <script>alert("x")</script> é\nsecond line'
    ends = {"greatest": greatest, "least": least}
    answered(course, "007", box / "early.ipynb", {1: 0.5})
    os.utime(box / "early.ipynb", (1e9, 1e9))
    answered(course, "007", box / "Untitled (2).txt", {1: mean, 2: ends, 3: words})
    answered(course, "b12", box / "b.ipynb", {1: 20 * right(course, "b12", 1)[0], 3: "No idea."})
    answered(course, "c/3", box / "c.ipynb", {1: mean})
    trap = notebooks.read(paper(course, "d4"))
    trap.cells.append(new_code_cell(f"open({str(private / 'ran')!r}, 'w')"))
    notebooks.write(trap, box / "d.ipynb")
    (box / "e.ipynb").write_bytes(paper(course, "e5").read_bytes()[:3000])
    other = paper(course, "f6").read_text("utf-8").replace(course.code("f6"), "MV-0123456789AB")
    (box / "f6_homework.ipynb").write_text(other, "utf-8")
    with zipfile.ZipFile(private / "box.zip", "w") as archive:
        for file in box.iterdir():
            archive.write(file, f"Åsa_assignsubmission_file/{file.name}")
        archive.writestr("__MACOSX/._b.ipynb", "clutter")
    return private / "box.zip"


def test_accidents_are_listed_and_stop_nothing(course, handed_in, tmp_path):
    grade(course.folder, handed_in, tmp_path)
    marks = grades(tmp_path)
    assert marks["total"].fillna(-1).to_dict() == dict(
        zip(IDS, [3, 0.5, 0, 0, -1, -1, -1], strict=True)
    )
    assert marks["remarks"].dropna().to_dict() == {
        "007": "doubled",
        "d4": "unsaved",
        "e5": "damaged; missing",
        "f6": "wrong week; missing",
        "g7": "missing",
    }
    assert (marks["Student"]["007"], marks["Section"]["007"]) == ("Åsa Berg", "'=A1")
    assert not (handed_in.parent / "ran").exists()

    teacher = page(tmp_path / "teacher.html").get_text()
    assert "1 in question 1: That is the sum." in teacher
    assert "Åsa Li (c/3) to question 1 would be right for the data of Åsa Berg" in teacher
    assert "That is the sum." in page(tmp_path / "feedback" / "b12.html").get_text()
    assert "007" not in page(tmp_path / "feedback" / "c%2F3.html").get_text()
    own = page(tmp_path / "feedback" / "007.html")
    assert '<script>alert("x")</script>' in own.get_text()
    assert len(own("script")) == 1  # ours, which sets the question's formula
    assert own.select_one(".math").get_text() == "x_1 < x_2"


def test_a_second_run_merges_the_written_marks_and_never_overwrites_them(
    course, handed_in, tmp_path
):
    box, marks = shutil.copytree(handed_in.with_suffix(""), tmp_path / "box"), tmp_path / "marks"
    grade(course.folder, box, marks)
    sheet = pd.read_csv(marks / "written.csv", dtype=str)
    assert sheet["q3_answer"][0].startswith("'=1+1")
    # As a continental Excel saves it: sorted, with semicolons, and without the id's zeros.
    sheet = sheet.assign(id=sheet["id"].str.lstrip("0"), mine="kept")
    sheet.loc[0, ["q3_mark", "q3_comment"]] = ["2,5", "Très bien"]
    sheet[::-1].to_csv(marks / "written.csv", sep=";", index=False, encoding="utf-8-sig")
    answered(course, "g7", box / "late.ipynb", {3: "Late words."})

    grade(course.folder, box, marks)
    assert grades(marks).loc["007", ["q3", "total", "out_of"]].tolist() == [2.5, 5.5, 6]
    assert grades(marks).loc["b12", "remarks"] == "unmarked"
    assert pd.isna(grades(marks).loc["b12", "total"])
    assert "Très bien" in page(marks / "feedback" / "007.html").get_text()
    sheet = pd.read_csv(marks / "written.csv", dtype=str, index_col="id")
    assert sheet.loc["007", ["q3_mark", "mine"]].tolist() == ["2,5", "kept"]
    assert sheet.loc["g7", "q3_answer"] == "Late words."


@pytest.mark.parametrize(("given", "found"), [(1.2345012, 1), (1.2345, 0)])
def test_a_zero_inside_a_copied_number_counts_as_a_digit(given, found):
    keys = {"a": [{"number": 1, "key": key(1.2345012)}]}
    assert len(list(likeness.find({("b", 1): encode(given)}, keys))) == found


def test_no_answer_is_lost_in_silence(course, tmp_path):
    answered(course, "007", tmp_path / "a.ipynb", {1: right(course, "007", 1)[0]})
    notebook = notebooks.read(tmp_path / "a.ipynb")
    [output] = notebook.cells[-5].outputs
    output.text = f"printed with no new line {output.text}"
    notebook.cells.append(new_markdown_cell("Words in Markdown."))
    notebooks.write(notebook, tmp_path / "a.ipynb")
    answered(course, "b12", tmp_path / "b.ipynb", {1: 1.0})
    notebook = notebooks.read(tmp_path / "b.ipynb")
    copied = new_output("stream", text="Recorded answer 1: 2.0")
    notebook.cells[-3] = new_code_cell("record(1, 2.0)", outputs=[copied])
    notebooks.write(notebook, tmp_path / "b.ipynb")

    grade(course.folder, tmp_path, marks := tmp_path / "marks")
    assert grades(marks).loc["007", "q1"] == 1
    assert pd.read_csv(marks / "written.csv")["q3_answer"][0] == "Words in Markdown."
    assert grades(marks).loc["b12", "remarks"] == "no cell; two answers"


@pytest.mark.parametrize("name", ["upload-007.ipynb", "A\u030asa Berg_55_file/d4.ipynb"])
def test_a_paper_under_anothers_name_counts_for_its_owner_unless_she_has_one(
    course, tmp_path, name
):
    box, marks = tmp_path / "box", tmp_path / "marks"
    (box / name).parent.mkdir(parents=True)
    shutil.copy(paper(course, "d4", "teacher"), box / name)
    grade(course.folder, box, marks)
    assert grades(marks)["total"].dropna().to_dict() == {"d4": 3}
    assert grades(marks)["remarks"][["007", "d4"]].tolist() == ["mixed up; missing", "mixed up"]

    answered(course, "d4", box / "own.ipynb", {1: right(course, "d4", 1)[0]})
    os.utime(box / "own.ipynb", (1e9, 1e9))  # earlier, and with fewer answers
    grade(course.folder, box, marks)
    assert grades(marks)["total"].dropna().to_dict() == {"d4": 1}
    assert grades(marks)["remarks"][["007", "d4"]].str.contains("mixed up").all()


def test_the_teacher_can_give_any_mark_herself(course, tmp_path):
    (box := tmp_path / "box").mkdir()
    (box / "Åsa Roy.pdf").write_bytes(b"%PDF")
    shutil.copy(paper(course, "007", "teacher"), box)
    grade(course.folder, box, tmp_path)
    assert grades(tmp_path).loc["f6", "remarks"] == "damaged; missing"
    sheet = pd.read_csv(tmp_path / "written.csv", dtype=str, index_col="id")
    sheet.loc["f6", ["q2_mark", "q2_comment"]] = ["2", "Read from your PDF"]
    sheet.loc["007", "q2_comment"] = "A comment needs no mark"
    sheet.to_csv(tmp_path / "written.csv")
    grade(course.folder, box, tmp_path)
    assert grades(tmp_path)["total"].dropna().to_dict() == {"007": 3, "f6": 2}
    assert "Read from your PDF" in page(tmp_path / "feedback" / "f6.html").get_text()
    assert "A comment needs no mark" in page(tmp_path / "feedback" / "007.html").get_text()


def test_a_mended_solution_renews_the_keys_of_the_same_papers(course, private, tmp_path, capsys):
    week = shutil.copytree(course.folder, tmp_path / "week")
    shutil.copy(private / "plants.csv", tmp_path)
    handed_out, homework = snapshot(week / "students"), tmp_path / "plants.ipynb"
    text = (private / "plants.ipynb").read_text("utf-8").replace(".mean()", ".mean() + 1000")
    for edited in (text, text.replace("sample(20", "sample(21")):
        homework.write_text(edited, "utf-8")
        assign(str(homework), private / "class.csv", None, week)
        assert right(Course.open(week), "007", 1)[0] == pytest.approx(
            right(course, "007", 1)[0] + 1000
        )
    assert "sets another paper, for every student" in capsys.readouterr().out
    assert snapshot(week / "students") == handed_out


@pytest.mark.parametrize(
    "line",
    ["[[1, 2], [3]]", '{"values": [[1], [2, 3]], "rows": 5}', "1" + "0" * 400, "[]", "{", "NaN"],
)
def test_a_tampered_line_is_a_wrong_answer(course, tmp_path, line):
    notebook = json.loads(paper(course, "007").read_text("utf-8"))
    text = "".join(f"Recorded answer {number}: {line}\n" for number in (1, 2, 3, 9))
    notebook["cells"][-1]["outputs"] = [{"output_type": "stream", "text": text}]
    (tmp_path / "a.ipynb").write_text(json.dumps(notebook), "utf-8")
    grade(course.folder, tmp_path / "a.ipynb", tmp_path / "marks")
    assert grades(tmp_path / "marks").loc["007", "total"] == 0
