"""Find a book's root and read its chapters, which are the pages that are notebooks."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from myst_nb.core.read import (
    MystMetadataParsingError,
    is_myst_markdown_notebook,
    read_myst_markdown_notebook,
)
from nbformat import NotebookNode

from lib.publishing.declarations import spell_out
from lib.publishing.errors import BuildError


@dataclass(frozen=True)
class Chapter:
    """A notebook, with its source's path relative to the book's root."""

    source: str
    notebook: NotebookNode
    part: str = ""  # the caption of its part of the contents
    number: int = 0  # 0 if it has none

    @property
    def name(self) -> str:
        """Sphinx's name for the page: its path with no suffix."""
        return Path(self.source).with_suffix("").as_posix()

    @property
    def title(self) -> str:
        prose = "\n".join(c.source for c in self.notebook.cells if c.cell_type == "markdown")
        heading = re.search(r"^# (.+)", prose, re.MULTILINE)
        return heading[1] if heading else self.source

    @property
    def code_cells(self) -> list[NotebookNode]:
        return [cell for cell in self.notebook.cells if cell.cell_type == "code"]

    def locate(self, index: int) -> str:
        """Where the notebook's cell number ``index`` starts, in a form that editors can open."""
        lines = self.notebook.metadata.get("source_map")
        return f"{self.source}:{lines[index]}" if lines else f"{self.source}, cell {index + 1}"


def find_root(start: Path) -> Path:
    """The nearest folder at or above ``start`` that holds a book."""
    start = start.resolve()
    for folder in (start, *start.parents):
        if (folder / "_config.yml").is_file() and (folder / "_toc.yml").is_file():
            return folder
    raise BuildError(f"No book here: neither {start} nor a parent has _config.yml and _toc.yml.")


def read_chapter(root: Path, path: Path) -> Chapter | None:
    """Read the page at ``path``. A page that is not a notebook gives None."""
    source = path.relative_to(root).as_posix()
    try:
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix == ".ipynb":
            notebook = nbformat.reads(text, as_version=4)
        elif is_myst_markdown_notebook(text):
            notebook = read_myst_markdown_notebook(text, add_source_map=True, path=path)
        else:
            return None
        for cell in notebook.cells:
            if "declaration" in cell.metadata.get("tags", []):
                cell.source = spell_out(cell.source)
    except (MystMetadataParsingError, ValueError) as error:
        raise BuildError(f"{source} cannot be read as a notebook: {error}") from None
    return Chapter(source, notebook)
