"""A build that is killed must leave nothing that lets the next one pass wrongly."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from lib.publishing.execution.cache import Cache

ROOT = Path(__file__).parents[2]
HANG_ONCE = """\
import pathlib, time
if not (mark := pathlib.Path("reached")).exists():
    mark.touch()
    time.sleep(300)"""


@contextmanager
def hanging_build(book):
    """Yields the build's process, and then its children, once a chapter has reached HANG_ONCE."""
    build = psutil.Popen(
        [sys.executable, "-P", "-m", "lib.cli", "build", "--jobs", "1"],
        env={**os.environ, "PYTHONPATH": str(ROOT), "PROOFBOOK_ROOT": str(book.root)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    family = [build]
    try:
        while not (book.root / "chapters/reached").exists():
            assert build.poll() is None
            time.sleep(0.1)
        family += build.children(recursive=True)
        yield family
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        build.wait()


def test_ctrl_c_ends_the_running_kernel_and_starts_no_other(book):
    book.chapter("waiting", "open('started', 'w').close()")
    book.chapter("one", HANG_ONCE)
    with hanging_build(book) as (build, kernel):
        build.send_signal(signal.SIGINT)
        assert build.wait(timeout=120) == 130
        assert not kernel.is_running()
    assert not (book.root / "chapters/started").exists()


def test_a_chapter_killed_before_its_false_step_fails_the_next_build(book):
    book.write("_build/html/ledger.json", "from an earlier build")
    book.chapter("one", "print('fine so far')", HANG_ONCE, "assert 1 > 2, 'a false step'")
    with hanging_build(book):
        pass
    assert not (book.site / "ledger.json").exists()

    result = book.proofbook("build")
    assert result.returncode == 1
    assert "a false step" in result.stderr
    assert not (book.site / "ledger.json").exists()


def test_a_run_killed_while_it_is_stored_is_not_found(book):
    chapter = book.chapter("one", "x = 1")
    code = """
import os, pathlib, sys
from lib.publishing.execution.cache import Cache
from lib.publishing.chapters import read_chapter

root = pathlib.Path(sys.argv[1])
cache, chapter = Cache(root), read_chapter(root, root / "chapters/one.md")
os.fsync = lambda file: os._exit(9)
with cache.storing(chapter):
    chapter.notebook.metadata.seconds = 1.0
"""
    assert subprocess.call([sys.executable, "-c", code, book.root], cwd=ROOT) == 9
    [leftover] = (book.root / "_build/cache/chapters/one").iterdir()
    assert leftover.suffix == ".tmp"
    assert not Cache(book.root).restore(chapter)
