"""grades.csv, the teacher's marks and the feedback pages. No kernel is started."""

from pathlib import Path

import pytest

from lib.cli import main

pytestmark = pytest.mark.usefixtures("runs")


def edit(name, old, new):
    path = Path("graded", name)
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def summary(row):
    return row["status"], row["score"], row["essay"]


def test_a_written_answer_waits_for_its_mark_and_regrading_keeps_it(course, solved, runs):
    course.hand_in("007.ipynb", solved())
    row = course.grade()["007"]
    assert [*row][:7] == ["student", "status", "score", "max_score", "scale", "proof", "essay"]
    assert summary(row) == ("needs manual marking", "3", "") and row["max_score"] == "7"

    # As a German spreadsheet saves it, with the ID's zeros gone.
    marks = "Student;Question;Mark;Comment\r\n7;essay;2,5;Schön\r\n"
    Path("graded/marks.csv").write_bytes(marks.encode("cp1252"))
    assert summary(course.grade()["007"]) == ("graded", "5.5", "2.5")
    assert "Schön" in Path("graded/feedback/007.html").read_text(encoding="utf-8")
    assert len(runs) == 1

    course.hand_in("007.ipynb", solved(scale="pass", essay="Second thoughts."))
    for _ in range(2):
        row = course.grade()["007"]
        assert summary(row) == ("graded", "4.5", "2.5") and "essay has changed" in row["note"]
    edit("marks.csv", "2.5", "3")
    row = course.grade()["007"]
    assert (row["score"], row["note"]) == ("5", "")


def test_marks_typed_into_grades_csv_are_kept_too(course, solved):
    course.hand_in("ada.ipynb", solved())
    course.grade()
    edit("grades.csv", "7,1,2,,", "7,1,0.5,4,")
    for _ in range(2):
        assert summary(course.grade()["ada"]) == ("graded", "5.5", "4")
    edit("marks.csv", "ada,proof,0.5", "ada,proof,")
    assert course.grade()["ada"]["score"] == "7"


def test_a_mark_outlives_a_run_that_lacks_its_student(course, solved):
    course.hand_in("ada.ipynb", solved())
    course.grade()
    edit("marks.csv", "ada,essay,,", "ada,essay,4,")
    assert [*course.grade(source=str(Path("in/ada.ipynb").rename("ben.ipynb")))] == ["ben"]
    course.hand_in("ada.ipynb", solved())
    assert course.grade()["ada"]["score"] == "7"


@pytest.mark.parametrize("mark", ["5", "-1", "good", "nan"])
def test_a_mistyped_mark_is_named_and_nothing_is_rewritten(course, solved, mark):
    course.hand_in("ada.ipynb", solved())
    course.grade()
    edit("marks.csv", "ada,essay,,", f"ada,essay,{mark},")
    typed = Path("graded/marks.csv").read_bytes()
    with pytest.raises(SystemExit, match="line 2: the mark for essay is a number from 0 to 4"):
        course.grade()
    assert Path("graded/marks.csv").read_bytes() == typed


def test_a_blank_written_answer_earns_nothing_but_a_misplaced_one_waits(course, solved):
    course.release()
    Path("in").mkdir()
    Path("out/tiny.ipynb").rename("in/untouched.ipynb")
    notebook = solved(essay="*Write your answer here.*")
    notebook["cells"].append({"cell_type": "markdown", "source": "Down here."})
    course.hand_in("below.ipynb", notebook)
    rows = course.grade()
    assert summary(rows["untouched"]) == ("graded", "0", "0")
    assert summary(rows["below"]) == ("needs manual marking", "3", "")
    assert "Down here." in Path("graded/written.html").read_text(encoding="utf-8")


def test_a_students_text_stays_text(course, solved):
    Path("class.csv").write_text("id,name\n=1+1,<b>\n", encoding="utf-8")
    course.hand_in("=1+1.ipynb", solved(essay="<script>alert(1)</script>"))
    assert [*course.grade("--roster", "class.csv")] == ["'=1+1"]
    edit("marks.csv", "essay,,4,", "essay,1,4,<i>")
    assert course.grade("--roster", "class.csv")["'=1+1"]["score"] == "4"
    for page in "written.html", "feedback/=1+1.html":
        text = Path("graded", page).read_text(encoding="utf-8")
        assert "&lt;b&gt;" in text and "&lt;script&gt;" in text
        assert not any(tag in text for tag in ("<b>", "<i>", "<script"))


def test_an_interrupted_run_resumes(course, solved, runs, tiny):
    course.hand_in("ada.ipynb", solved())
    ctrl_c = "import os\nif not os.path.exists('ready'): raise KeyboardInterrupt"
    course.hand_in("ben.ipynb", solved(scale=ctrl_c))
    assert main(["grade", str(tiny), "in", "--out", "graded"]) == 130
    assert summary(course.rows()["ben"]) == ("pending", "", "")
    Path("ready").touch()
    assert [row["score"] for row in course.grade().values()] == ["3", "2"]
    assert len(runs) == 3


def test_somebody_elses_grades_are_not_replaced(course, solved):
    course.hand_in("ada.ipynb", solved())
    Path("graded").mkdir()
    Path("graded/grades.csv").write_text("precious")
    with pytest.raises(SystemExit, match="not from this command"):
        course.grade()
    assert [path.read_text() for path in Path("graded").iterdir()] == ["precious"]


def grade_variant(tiny, old, new):
    """Grade against the tiny master with some of its text replaced."""
    Path("tiny.md").write_text(tiny.read_text("utf-8").replace(old, new), encoding="utf-8")
    assert main(["grade", "tiny.md", "in", "--out", "graded"]) == 0


@pytest.mark.parametrize("name", ["sca-le", "max-score"])
def test_columns_that_differ_only_in_punctuation_stay_apart(course, solved, tiny, name):
    course.hand_in("ada.ipynb", solved())
    for _ in range(2):
        grade_variant(tiny, ": proof\n", f": {name}\n")
        row = course.rows()["ada"]
        assert (row["scale"], row[name], row["note"]) == ("1", "2", "")


def test_the_teacher_can_give_full_marks_that_are_a_sum_of_decimals(course, solved, tiny):
    checks = ":points: 0.1\n\npass\n```\n\n```{code-cell} ipython3\n:check: proof\n:points: 0.7"
    course.hand_in("ada.ipynb", solved(proof="def prove(p): pass"))
    grade_variant(tiny, ":points: 2", checks)
    edit("marks.csv", "ada,essay,,4,", "ada,proof,0.8,,")
    grade_variant(tiny, ":points: 2", checks)
    assert course.rows()["ada"]["proof"] == "0.8"
