"""Our directives. Most render the template of their name, in ``lib/publishing/reference``."""

import re
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from nbformat import NotebookNode
from sphinx.environment import BuildEnvironment
from sphinx.highlighting import PygmentsBridge
from sphinx.util.docutils import SphinxDirective

from lib.files import write_atomically
from lib.publishing import addresses
from lib.publishing.ledger.rows import Ledger
from lib.publishing.notebooks.assignments import student_notebooks, title_of
from lib.publishing.notebooks.reader import how_to_get_lib
from lib.publishing.notebooks.wheel import wheel_name
from lib.publishing.reference import names, rules
from lib.publishing.reference.proof_map import ProofMap

# What the second argument of each may be. The first names a text: see `names.rows_of`.
_CHOICES = {
    "ledger-table": [""],
    "ledger-map": [""],
    "ledger-argued": [""],
    "ledger-errata": ["", "failures", "slips", "hypotheses", "gaps"],
    "ledger-trusted": ["cited", "prose"],
    "kernel-rules": [""],
    "get-the-library": [""],
}
_QUESTION = re.compile(r"^## +(?:\d+\. +)?(.+)$", re.MULTILINE)
_PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def ledger_of(env: BuildEnvironment) -> Ledger:
    return env.proofbook_ledger  # type: ignore[attr-defined]


def _maths(text: str) -> Markup:
    """In the ledger's text only ``$...$`` is markup."""
    maths = r'<span class="math">\\(\1\\)</span>'
    return Markup(re.sub(r"\$+([^$]+)\$+", maths, str(escape(text))))


_TEMPLATES = Environment(
    loader=PackageLoader("lib.publishing", "reference"), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters |= {"maths": _maths, "highlight": PygmentsBridge().highlight_block}
_TEMPLATES.tests["new_in_print"] = names.is_new_in_print
_TEMPLATES.globals |= {"names": names, "rules": rules, "ProofMap": ProofMap}
_TEMPLATES.globals |= {"addresses": addresses, "wheel_name": wheel_name}


def _render(env: BuildEnvironment, template: str, **values: Any) -> nodes.raw:
    root = "../" * env.docname.count("/")
    html = _TEMPLATES.get_template(f"{template}.html").render(root=root, **values)
    return nodes.raw("", html, format="html")


class Listing(SphinxDirective):
    optional_arguments = 2

    def run(self) -> list[nodes.Node]:
        text, choice = (self.arguments + ["", ""])[:2]
        if choice not in _CHOICES[self.name]:
            raise self.error(f"The second argument must be one of {_CHOICES[self.name]}.")
        ledger = ledger_of(self.env)
        rows = names.rows_of(ledger, text)
        return [_render(self.env, self.name, ledger=ledger, rows=rows, text=text, choice=choice)]


class AssignmentList(SphinxDirective):
    """A section for each assignment: its opening text, its questions, and ways to open it."""

    def run(self) -> list[nodes.Node]:
        notebooks = student_notebooks(Path(self.env.srcdir))
        return [self._section(name, notebook) for name, notebook in notebooks.items()]

    def _section(self, name: str, notebook: NotebookNode) -> nodes.section:
        texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
        opening = _QUESTION.split(texts[0].strip().partition("\n")[2])[0]
        questions = "".join(f"1. {title}\n" for text in texts for title in _QUESTION.findall(text))
        section = nodes.section(ids=[nodes.make_id(Path(name).name)], classes=["assignment"])
        section += nodes.title("", "", *self.parse_inline(title_of(notebook))[0])
        section += self.parse_text_to_nodes(f"{opening}\n\n{questions}")
        section += _render(self.env, "get-an-assignment", name=name)

        notebook.cells.insert(0, how_to_get_lib())
        download = Path(self.env.app.outdir, f"_sources/{name}.ipynb")
        write_atomically(download, nbformat.writes(notebook))
        return section


class ScratchCell(SphinxDirective):
    """One live cell, made of the first N Python blocks of a file. It takes the path and N."""

    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        path, count = self.arguments
        text = Path(self.env.relfn2path(path)[1]).read_text(encoding="utf-8")
        code = "\n".join(_PYTHON_BLOCK.findall(text)[: int(count)]).strip()
        block = nodes.literal_block(code, code, language="python")
        source = nodes.container("", block, classes=["cell_input"])
        return [nodes.container("", source, classes=["cell", "scratch"])]


DIRECTIVES = dict.fromkeys(_CHOICES, Listing) | {
    "assignment-list": AssignmentList,
    "scratch-cell": ScratchCell,
}
