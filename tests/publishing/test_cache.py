from types import SimpleNamespace

import pytest

from lib.publishing.errors import BuildError
from lib.publishing.execution import cache
from lib.publishing.execution.cache import RUNS_KEPT, Cache

OUTPUTS = [{"output_type": "stream", "name": "stdout", "text": "π\n"}]


def store(book, code, meanwhile=lambda: None):
    chapter = book.chapter("one", code)
    with Cache(book.root).storing(chapter):
        chapter.code_cells[0].outputs, chapter.notebook.metadata.seconds = OUTPUTS, 1.5
        meanwhile()


def restored(book, code):
    chapter = book.chapter("one", code)
    if Cache(book.root).restore(chapter):
        return chapter.code_cells[0].outputs, chapter.notebook.metadata.seconds
    return None


@pytest.fixture
def book(book):
    """The small book with a library of its own, in which top imports middle imports bottom."""
    book.write("lib/__init__.py", "")
    book.write("lib/top/__init__.py", "def later():\n    from ..middle import inner\n")
    book.write("lib/middle/__init__.py", "")
    book.write("lib/middle/inner.py", "from lib import bottom\n")
    book.write("lib/middle/style.txt", "blue")
    book.write("lib/bottom.py", "import lib.top\n")
    book.write("lib/apart.py", "")
    book.write("lib/datasets.py", "import os\ndef fingerprint(): return os.environ['FOUND']\n")
    return book


def key(book, code, **options):
    return Cache(book.root).key(book.chapter("one", code, **options))


def test_code_and_tags_change_the_key_and_prose_does_not(book):
    assert key(book, "x = 1") == key(book, "x = 1", prose="Some words.")
    assert key(book, "x = 1") != key(book, "x = 2")
    assert key(book, "x = 1") != key(book, ":tags: [raises-exception]\nx = 1")


@pytest.mark.parametrize(
    "code",
    [
        "import lib.top",
        "from lib import top as t",
        "from lib.top import *",
        "%matplotlib inline\nfrom lib.top import later",
        "import importlib\nimportlib.import_module('lib.top')",
    ],
)
@pytest.mark.parametrize("file", ["__init__.py", "middle/style.txt", "bottom.py"])
def test_whatever_a_chapter_imports_changes_its_key(book, code, file):
    before = key(book, code)
    book.write(f"lib/{file}", "changed = True")
    assert key(book, code) != before


def test_the_rest_of_the_library_does_not(book):
    before = key(book, "import lib.top")
    book.write("lib/apart.py", "changed = True")
    book.write("lib/top/__pycache__/__init__.cpython-311.pyc", "bytecode")
    assert key(book, "import lib.top") == before


def test_package_versions_change_the_key(book, monkeypatch):
    keys = set()
    for version in ("2.4.5", "2.4.6"):
        installed = [SimpleNamespace(name="numpy", version=version)]
        monkeypatch.setattr(cache.metadata, "distributions", installed.copy)
        keys.add(key(book, "x = 1"))
    assert len(keys) == 2


def test_data_sets_change_the_key_only_of_chapters_that_load_them(book, monkeypatch):
    monkeypatch.setenv("FOUND", "digits")
    loader, other = key(book, "from lib import datasets"), key(book, "import lib.top")
    monkeypatch.setenv("FOUND", "digits and speech")
    assert key(book, "from lib import datasets") != loader
    assert key(book, "import lib.top") == other
    monkeypatch.delenv("FOUND")
    with pytest.raises(BuildError, match="could not list the data sets"):
        key(book, "from lib import datasets")


def test_a_stored_run_comes_back_unless_it_is_damaged(book):
    assert restored(book, "x = 1") is None
    store(book, "x = 1")
    assert restored(book, "x = 1") == (OUTPUTS, 1.5)
    [entry] = (book.root / "_build/cache/chapters/one").iterdir()
    for damage in (entry.read_text()[:-9], "", "[]", '{"seconds": 1, "outputs": []}'):
        entry.write_text(damage)
        assert restored(book, "x = 1") is None


def test_a_run_during_which_the_library_changed_is_not_kept(book):
    store(book, "import lib.top", lambda: book.write("lib/bottom.py", "changed = True"))
    assert not list(book.root.glob("_build/cache/**/*.json"))


def test_old_runs_are_dropped(book):
    for number in range(RUNS_KEPT + 2):
        store(book, f"x = {number}")
    assert len(list((book.root / "_build/cache/chapters/one").iterdir())) == RUNS_KEPT
