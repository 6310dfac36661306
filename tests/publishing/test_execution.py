import sys

import pytest

from lib.publishing.errors import BuildError
from lib.publishing.execution.runner import execute


def printed(chapter):
    return "".join(output.text for cell in chapter.code_cells for output in cell.outputs)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("x = (", "SyntaxError"),
        ("assert 1 > 2", "AssertionError"),
        ("import warnings; warnings.warn('overflow')", "wrote to stderr.*overflow"),
        (":tags: [raises-exception]\nx = 1", "raised nothing"),
        ("import os; os._exit(1)", "the kernel died"),
    ],
)
def test_a_fault_names_its_line_and_is_not_cached(book, monkeypatch, code, message):
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    with pytest.raises(BuildError, match=f"(?s)^chapters/one.md:12: .*{message}"):
        execute(book.root, [book.chapter("one", "x = 0", code)], cell_seconds=60)
    assert not list(book.root.glob("_build/cache/**/*.json"))


def test_an_endless_cell_is_stopped(book):
    with pytest.raises(BuildError, match="past the limit of 1 s"):
        execute(book.root, [book.chapter("one", "import time; time.sleep(600)")], cell_seconds=1)


def test_a_failure_shown_on_purpose_loses_its_traceback(book):
    chapter = book.chapter("one", ":tags: [raises-exception]\nraise ValueError('too large')")
    execute(book.root, [chapter], cell_seconds=60)
    assert chapter.code_cells[0].outputs[0].traceback == ["ValueError: too large"]


def test_a_chapter_runs_in_this_python_with_one_thread(book, monkeypatch):
    book.write("jupyter/kernels/python3/kernel.json", '{"argv": ["no-such-python"]}')
    monkeypatch.setenv("JUPYTER_PATH", str(book.root / "jupyter"))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    code = "import os, sys; print(sys.prefix, os.environ['OPENBLAS_NUM_THREADS'], os.getcwd())"
    chapter = book.chapter("one", code)
    execute(book.root, [chapter], cell_seconds=60)
    assert printed(chapter) == f"{sys.prefix} 1 {book.root / 'chapters'}\n"


def test_chapters_run_side_by_side(book):
    # Each waits for the other's file, so in sequence the first would never end.
    meet = (
        "import os, time\nopen({!r}, 'w').close()\nwhile not os.path.exists({!r}): time.sleep(.1)"
    )
    chapters = [book.chapter(a, meet.format(a, b), "print('met')") for a, b in ("xy", "yx")]
    execute(book.root, chapters, cell_seconds=120, jobs=2)
    assert [printed(chapter) for chapter in chapters] == ["met\n", "met\n"]


def test_every_failure_is_reported_and_only_failures_rerun(book, capsys):
    token = "import uuid; print(uuid.uuid4())"
    good = book.chapter("good", token)
    with pytest.raises(BuildError, match=r"(?s)chapters/bad\.md.*chapters/worse\.md"):
        chapters = [book.chapter("bad", "1 / 0"), book.chapter("worse", "[][0]"), good]
        execute(book.root, chapters, cell_seconds=60)
    assert "chapters/good.md: ran in" in capsys.readouterr().out

    again = book.chapter("good", token)
    execute(book.root, [again, book.chapter("bad", "1 / 1")], cell_seconds=60)
    assert printed(again) == printed(good) != ""
    progress = capsys.readouterr().out
    assert "[1/2] chapters/good.md: cached" in progress
    assert "[2/2] chapters/bad.md: ran in" in progress


def test_the_last_chapter_starts_first(book, capsys):
    chapters = [book.chapter("opening", "1"), book.chapter("experiment", "2")]
    execute(book.root, chapters, cell_seconds=60, jobs=1)
    assert "[1/2] chapters/experiment.md: ran in" in capsys.readouterr().out
