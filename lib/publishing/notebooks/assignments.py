"""The students' versions of the assignments. The masters never leave this module."""

import re
from pathlib import Path

from nbformat import NotebookNode

from lib.coursework import CourseworkError, student_notebook
from lib.publishing.errors import BuildError


def student_notebooks(root: Path) -> dict[str, NotebookNode]:
    """Each by a name such as ``assignments/ferero-1``, in the order of their titles."""
    notebooks = {}
    for master in root.glob("assignments/*.md"):
        name = f"assignments/{master.stem}"
        try:
            notebooks[name] = student_notebook(master)
        except CourseworkError as error:
            raise BuildError(str(error)) from None
        first = notebooks[name].cells[0]
        if first.cell_type != "markdown" or not first.source.strip().startswith("# "):
            raise BuildError(f"{name}.md must start with its title, as `# Title`.")
    return dict(sorted(notebooks.items(), key=lambda item: _natural(title_of(item[1]))))


def title_of(notebook: NotebookNode) -> str:
    return str(notebook.cells[0].source).strip().partition("\n")[0].removeprefix("# ")


def _natural(text: str) -> list[str]:
    """A key by which Assignment 10 follows Assignment 9."""
    return [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", text)]
