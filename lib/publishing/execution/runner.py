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

    async def run(chapter: Chapter) -> None:
        if cache.restore(chapter):
            outcome = f"cached (ran in {chapter.notebook.metadata.seconds:.1f} s)"
        else:
            try:
                async with slots:
                    with cache.storing(chapter):
                        await run_chapter(root, chapter, cell_seconds)
                outcome = f"ran in {chapter.notebook.metadata.seconds:.1f} s"
            except BuildError as error:
                failures.append(str(error))
                outcome = "FAILED"
        print(f"[{next(finished)}/{len(chapters)}] {chapter.source}: {outcome}", flush=True)

    async def run_all() -> None:
        # Last first: the long experiments end the book, and would leave the other cores idle.
        async with asyncio.TaskGroup() as tasks:
            for chapter in reversed(chapters):
                tasks.create_task(run(chapter))

    # On first use matplotlib indexes the fonts and says so on stderr, which fails a chapter.
    importlib.import_module("matplotlib.font_manager")
    print("Running the chapters", flush=True)
    asyncio.run(run_all())
    if failures:
        raise BuildError("\n\n".join(sorted(failures)))


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_JOBS)
