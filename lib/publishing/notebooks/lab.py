"""Write the readers' notebooks into a checkout, and open them in JupyterLab."""

import json
import os
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode, v4

from lib.coursework.release.notebook import sources_digest
from lib.files import write_atomically
from lib.publishing.addresses import NOTEBOOKS
from lib.publishing.chapters import Chapter
from lib.publishing.contents import read_contents
from lib.publishing.errors import BuildError
from lib.publishing.execution.cache import Cache
from lib.publishing.notebooks.assignments import student_notebooks, title_of
from lib.publishing.notebooks.reader import KERNEL, reader_notebook, remove_build_code
from lib.publishing.notebooks.references import References

_VIEWERS = {"defaultViewers": {"markdown": "Jupytext Notebook", "myst": "Jupytext Notebook"}}
# If installed, one draws a folded solution open, and the other's Validate passes a blank answer.
_MISLEADING = {"disabledExtensions": {"jupyterlab-myst": True, "@jupyter/nbgrader": True}}
_WELCOME = """# Executable Proofs

Each chapter runs by itself. These copies are yours: one that you have edited is never replaced.
To start a chapter afresh, delete its file and run `proofbook notebooks`."""


def write_notebooks(root: Path) -> Path:
    """Write every notebook that holds no work of the reader's, and return the contents page."""
    chapters, cache = read_contents(root, root / "_toc.yml"), Cache(root)
    references, notebooks = References(root, chapters), student_notebooks(root)
    notebooks["contents"] = _contents_page(chapters, notebooks)
    for chapter in chapters:
        cache.restore(chapter)
        remove_build_code(chapter)
        notebooks[chapter.name] = reader_notebook(chapter, references, alone=False)
    for name, notebook in notebooks.items():
        _write_unless_edited(root / NOTEBOOKS / f"{name}.ipynb", notebook)
    return root / NOTEBOOKS / "contents.ipynb"


def open_lab(root: Path, source: Path | None = None, browser: bool = True) -> None:
    """Run JupyterLab on the contents page, or on a chapter's ``source``, until it is stopped."""
    settings = root / "_build" / "lab"  # so that the user's own settings are left alone
    if source is None:
        first = write_notebooks(root)
        write_atomically(settings / "labconfig/page_config.json", json.dumps(_MISLEADING))
        paths = [str(settings), os.environ.get("JUPYTER_CONFIG_PATH")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    elif (first := source.resolve()).is_file() and first.is_relative_to(root):
        viewers = settings / "@jupyterlab/docmanager-extension/plugin.jupyterlab-settings"
        write_atomically(viewers, json.dumps(_VIEWERS))
        os.environ["JUPYTERLAB_SETTINGS_DIR"] = str(settings)
    else:
        raise BuildError(f"{source} is not a file of the book at {root}.")

    from jupyterlab.labapp import LabApp  # It is an extra, and reads the variables above.

    start = f"--LabApp.default_url=/lab/tree/{quote(first.relative_to(root).as_posix())}"
    options = ["--allow-root", f"--ServerApp.root_dir={root}", start]
    LabApp.launch_instance(options if browser else [*options, "--no-browser"])


def _contents_page(chapters: list[Chapter], assignments: dict[str, NotebookNode]) -> NotebookNode:
    lines = [_WELCOME]
    for part, members in groupby(chapters, lambda chapter: chapter.part):
        lines.append(f"\n## {part}\n" if part else "")
        for chapter in members:
            bullet = f"{chapter.number}." if chapter.number else "-"
            lines.append(f"{bullet} [{chapter.title}]({quote(chapter.name)}.ipynb)")
    if assignments:
        lines.append("\n## Assignments\n")
        lines += [f"- [{title_of(x)}]({quote(name)}.ipynb)" for name, x in assignments.items()]
    cells = [v4.new_markdown_cell("\n".join(lines))]
    return v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _write_unless_edited(path: Path, notebook: NotebookNode) -> None:
    """A notebook carries the hash of its cells as we wrote them, which shows a reader's edits."""
    notebook.metadata.written = sources_digest(cell.source for cell in notebook.cells)
    if path.exists():
        try:
            old = nbformat.read(path, as_version=4)
        except (ValueError, nbformat.ValidationError):
            old = v4.new_notebook()
        if old.metadata.get("written") == notebook.metadata.written:
            return
        if old.metadata.get("written") != sources_digest(cell.source for cell in old.cells):
            print(f"Kept your {path}. The book's version is newer: move yours away to get it.")
            return
    write_atomically(path, nbformat.writes(notebook))
