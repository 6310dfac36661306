"""The outputs of chapters that ran cleanly, stored under a hash of all that they depend on."""

import hashlib
import inspect
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from importlib import metadata
from pathlib import Path

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

from lib import jupyter
from lib.files import write_atomically
from lib.publishing.chapters import Chapter
from lib.publishing.errors import BuildError
from lib.publishing.execution import kernel
from lib.publishing.execution.library import files_used, find_library

# Keeping a few runs of each chapter makes it free to undo an edit or to change branch.
RUNS_KEPT = 4


class Cache:
    """The runs stored in ``_build/cache`` under the book's root. Builds may share it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._library = find_library(root)

    def key(self, chapter: Chapter) -> str:
        """A hash of everything that can change the outputs. Prose cannot, so it is left out."""
        plain_python = TransformerManager().transform_cell
        files = files_used(self._library, [plain_python(c.source) for c in chapter.code_cells])
        loads_data = any(name.startswith("lib/datasets") for name in files)
        ingredients = {
            "cells": [(cell.source, cell.metadata.get("tags", [])) for cell in chapter.code_cells],
            "library": {name: _digest(content) for name, content in files.items()},
            "packages": self._packages,
            "data": self._data_sets if loads_data else None,
            "runner": [_digest(Path(inspect.getfile(x)).read_bytes()) for x in (kernel, jupyter)],
        }
        return _digest(json.dumps(ingredients, sort_keys=True).encode())

    def restore(self, chapter: Chapter) -> bool:
        """Fill in the outputs of a stored run, unless it is absent or damaged."""
        try:
            run = nbformat.from_dict(json.loads(self._entry(chapter).read_bytes()))
            cells = list(zip(chapter.code_cells, run["outputs"], strict=True))
            chapter.notebook.metadata.seconds = run["seconds"]
        except (OSError, ValueError, KeyError, TypeError):
            return False
        for cell, outputs in cells:
            cell.outputs = outputs
        return True

    @contextmanager
    def storing(self, chapter: Chapter) -> Iterator[None]:
        """Keep the run that happens within, unless it fails or ``lib`` is edited meanwhile."""
        entry = self._entry(chapter)
        yield
        if self._entry(chapter) != entry:
            return
        seconds = chapter.notebook.metadata.seconds
        outputs = [cell.outputs for cell in chapter.code_cells]
        write_atomically(entry, json.dumps({"seconds": seconds, "outputs": outputs}))
        with suppress(FileNotFoundError):  # Another build may be pruning too.
            entries = sorted(entry.parent.glob("*.json"), key=lambda file: file.stat().st_mtime)
            for old in entries[:-RUNS_KEPT]:
                old.unlink()

    def _entry(self, chapter: Chapter) -> Path:
        return self._root / "_build" / "cache" / chapter.name / f"{self.key(chapter)[:32]}.json"

    @cached_property
    def _packages(self) -> list[str]:
        return [sys.version, *sorted({f"{d.name}=={d.version}" for d in metadata.distributions()})]

    @cached_property
    def _data_sets(self) -> str:
        # Asked in a process set up like a chapter's, so that the answer is what a chapter sees.
        question = "from lib.datasets import fingerprint; print(fingerprint())"
        answer = subprocess.run(
            [sys.executable, "-P", "-c", question],
            env=kernel.environment(self._root),
            capture_output=True,
            encoding="utf-8",
        )
        if answer.returncode:
            raise BuildError(f"lib.datasets could not list the data sets:\n{answer.stderr}")
        return answer.stdout


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
