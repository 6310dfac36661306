"""Give every chapter its outputs: from the cache, or by running the chapters side by side."""

import asyncio
import importlib
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from lib.publishing.chapters import Chapter
from lib.publishing.errors import BuildError
from lib.publishing.execution.cache import Cache
from lib.publishing.execution.kernel import run_chapter

# A kernel takes about 400 MB, so memory runs out before the cores of a large machine do.
MOST_JOBS = 8


def execute(root: Path, chapters: Sequence[Chapter], cell_seconds: int, jobs: int = 0) -> None:
    """One failure does not stop the other chapters: the BuildError reports them all."""
    cache, slots = Cache(root), asyncio.Semaphore(jobs or default_jobs())
    finished, failures = count(1), []

    def report(chapter: Chapter, outcome: str) -> None:
        print(f"[{next(finished)}/{len(chapters)}] {chapter.source}: {outcome}", flush=True)

    async def run(chapter: Chapter) -> None:
        async with slots:
            try:
                with cache.storing(chapter):
                    await run_chapter(root, chapter, cell_seconds)
                report(chapter, f"ran in {chapter.notebook.metadata.seconds:.1f} s")
            except BuildError as error:
                failures.append(str(error))
                report(chapter, "FAILED")

    async def run_all(stale: Sequence[Chapter]) -> None:
        # Last first: the long experiments end the book, and would leave the other cores idle.
        async with asyncio.TaskGroup() as tasks:
            for chapter in reversed(stale):
                tasks.create_task(run(chapter))

    stale = []
    for chapter in chapters:
        if cache.restore(chapter):
            report(chapter, f"cached (ran in {chapter.notebook.metadata.seconds:.1f} s)")
        else:
            stale.append(chapter)
    if stale:
        # On first use matplotlib indexes the fonts and says so on stderr, which fails a chapter.
        importlib.import_module("matplotlib.font_manager")
        print(f"Running {len(stale)} of {len(chapters)} chapters", flush=True)
        asyncio.run(run_all(stale))
    if failures:
        raise BuildError("\n\n".join(sorted(failures)))


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_JOBS)
