import json
from pathlib import Path

import pytest

from lib.cli import main
from lib.coursework import CourseworkError, student_notebook
from lib.coursework._numbers import drawn_source, student_key


def numbers(path):
    cells = json.loads(Path(path).read_bytes())["cells"]
    return next("".join(cell["source"]) for cell in cells if cell["id"] == "numbers")


def test_a_release_holds_nothing_secret(course):
    Path("class.csv").write_text("id\n007\n8\n")
    course.release("--roster", "class.csv")
    seed = Path("executable-proofs/seed.txt").read_text().strip()
    files = sorted(path for path in Path("out").rglob("*") if path.is_file())
    assert files == [Path("out/007/tiny.ipynb"), Path("out/8/tiny.ipynb")]
    for secret in seed, "factor * x", "31337", "a - b", "model answer", "negative", "_secret_range":
        assert not any(secret in path.read_text(encoding="utf-8") for path in files)


def test_nbgrader_accepts_the_released_metadata(tiny):
    from nbgrader.nbgraderformat import MetadataValidator

    notebook = student_notebook(tiny)
    MetadataValidator().validate_nb(notebook)
    assert sum(cell.metadata.nbgrader.get("points", 0) for cell in notebook.cells) == 7


def test_numbers_depend_on_the_seed_and_the_student_alone(course):
    seen = []
    for seed, roster in ("s", "id\n007\n7\n"), ("s", "id\nx\n7\n007\n"), ("t", "id\n007\n7\n"):
        Path("class.csv").write_text(roster)
        course.release("--roster", "class.csv", "--seed", seed)
        seen.append((numbers("out/007/tiny.ipynb"), numbers("out/7/tiny.ipynb")))
    assert seen[0] == seen[1] and len({*seen[0], *seen[2]}) == 4


def test_the_draws_never_change():
    """A notebook released today must be graded with the same numbers by any later version."""
    source = "from lib.coursework import Draw\nx = [Draw().integer(1, 1000), Draw().choice('abc')]"
    assert drawn_source(source, student_key("seed", "tiny", "007")) == "x = [152, 'b']"


def test_odd_ids_stay_inside_the_output_folder(course):
    Path("class.csv").write_text("id\n../up\n<b>\nCON\n..\n")
    course.release("--roster", "class.csv")
    folders = {path.parent.name for path in Path().rglob("tiny.ipynb")}
    assert folders == {"%2E.%2Fup", "%3Cb%3E", "%43ON", "%2E%2E"}


def test_a_release_replaces_a_release_but_never_work(course, solved):
    course.release()
    course.release()
    Path("out/tiny.ipynb").write_text(work := json.dumps(solved()))
    with pytest.raises(SystemExit, match="somebody's work"):
        course.release()
    assert Path("out/tiny.ipynb").read_text() == work


def test_a_master_is_found_in_the_book_or_in_the_teachers_folder(course, tiny, monkeypatch):
    monkeypatch.setenv("PROOFBOOK_ROOT", str(tiny.parents[2]))
    assert main(["release", "implicit-bias-1", "--out", "out"]) == 0
    assert main(["release", "tiny", "--masters", str(tiny.parent), "--out", "out"]) == 0
    assert {path.stem for path in Path("out").iterdir()} == {"implicit-bias-1", "tiny"}
    with pytest.raises(SystemExit, match="no assignment 'tiny'. It has: .*implicit-bias-1"):
        main(["release", "tiny", "--out", "out"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    ### END SOLUTION\n", "", "has no END"),
        ("    ### BEGIN SOLUTION\n", "", "out of turn"),
        ("BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST", "mistyped marker"),
        ("BEGIN SOLUTION", "begin solution", "mistyped marker"),
        (":answer: scale", "", "belongs in an `answer`"),
        (":answer: scale", ":anwser: scale", "unknown option"),
        (":answer: proof", ":answer: scale", "two cells"),
        (":check: proof", ":check: poof", "no earlier code cell"),
        (":points: 2", "", "needs `points`"),
        (":tags: [numbers]", ":tags: numbers", "as a list"),
        (":tags: [numbers]", ":tags: [[numbers]]", "as a list"),
        ('"essay"', '"score"', "a column of grades.csv"),
        ('{"answer": "essay", "points": 4}', '{"points": 4}', "`points` belong"),
        ("factor = Draw()", "factor = {1}; Draw()", "leaves {1} in factor"),
    ],
)
def test_a_faulty_master_is_refused(tiny, tmp_path, old, new, message):
    path = tmp_path / "faulty.md"
    path.write_text(tiny.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    with pytest.raises(CourseworkError) as refusal:
        student_notebook(path)
    assert message in str(refusal.value)
