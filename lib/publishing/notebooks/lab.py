"""Write the readers' notebooks into a checkout, and open them in JupyterLab."""

import hashlib
import json
import os
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode, v4

from lib.files import write_atomically
from lib.publishing.addresses import NOTEBOOKS
from lib.publishing.contents import Entry, read_contents
from lib.publishing.errors import BuildError
from lib.publishing.execution.cache import Cache
from lib.publishing.notebooks.assignments import student_notebooks
from lib.publishing.notebooks.reader import KERNEL, reader_notebook, remove_build_code
from lib.publishing.notebooks.references import References

_WRITTEN = ".written.json"  # The cells of each notebook as we wrote it, by their hash.
_VIEWERS = {"defaultViewers": {"markdown": "Jupytext Notebook", "myst": "Jupytext Notebook"}}
# If installed, one draws a folded solution open, and the other's Validate passes a blank answer.
_MISLEADING = {"disabledExtensions": {"jupyterlab-myst": True, "@jupyter/nbgrader": True}}
_WELCOME = """# Executable Proofs

Each chapter runs by itself. These copies are yours: one that you have edited is never replaced.
To start a chapter afresh, delete its file and run `proofbook notebooks`."""


def write_notebooks(root: Path) -> Path:
    """Write every notebook that holds no work of the reader's, and return the contents page."""
    contents = read_contents(root, root / "_toc.yml")
    cache = Cache(root)
    references, notebooks = References(root, contents), student_notebooks(root)
    notebooks["contents"] = _contents_page(contents, notebooks)
    for chapter in (entry.chapter for entry in contents):
        cache.restore(chapter)
        remove_build_code(chapter)
        notebooks[chapter.name] = reader_notebook(chapter, references, alone=False)

    folder = root / NOTEBOOKS
    written = json.loads((folder / _WRITTEN).read_bytes()) if (folder / _WRITTEN).exists() else {}
    for name, notebook in notebooks.items():
        path, fresh = folder / f"{name}.ipynb", _digest(notebook)
        if path.exists() and written.get(name) == fresh:
            continue
        if path.exists() and not _is_untouched(path, written.get(name)):
            print(f"Kept your {path}. The book's version is newer: move yours away to get it.")
            continue
        write_atomically(path, nbformat.writes(notebook))
        written[name] = fresh
    write_atomically(folder / _WRITTEN, json.dumps(written))
    return folder / "contents.ipynb"


def open_lab(root: Path, source: Path | None = None, browser: bool = True) -> None:
    """Run JupyterLab on the contents page, or on a chapter's ``source``, until it is stopped."""
    for package in ("jupyterlab", "jupytext"):
        if find_spec(package) is None:
            raise BuildError(f"{package} is missing: install the extra 'teach'.")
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


def _contents_page(contents: list[Entry], assignments: dict[str, NotebookNode]) -> NotebookNode:
    lines = [_WELCOME]
    for part, entries in groupby(contents, lambda entry: entry.part):
        lines.append(f"\n## {part}\n" if part else "")
        for entry in entries:
            bullet = f"{entry.number}." if entry.number else "-"
            lines.append(f"{bullet} [{entry.chapter.title}]({quote(entry.chapter.name)}.ipynb)")
    if assignments:
        lines.append("\n## Assignments\n")
    for name, notebook in assignments.items():
        title = notebook.cells[0].source.strip().splitlines()[0].removeprefix("# ")
        lines.append(f"- [{title}]({quote(name)}.ipynb)")
    cells = [v4.new_markdown_cell("\n".join(lines))]
    return v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _is_untouched(path: Path, written: str | None) -> bool:
    try:
        return _digest(nbformat.read(path, as_version=4)) == written
    except (ValueError, nbformat.ValidationError):
        return False


def _digest(notebook: NotebookNode) -> str:
    return hashlib.sha256(json.dumps([cell.source for cell in notebook.cells]).encode()).hexdigest()
