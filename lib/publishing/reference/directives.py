"""The directives that set what a build found. ``{NAME} ARGUMENTS`` renders ``NAME.html``."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

from lib.publishing.ledger.rows import Ledger
from lib.publishing.reference import names, rules
from lib.publishing.reference.docstrings import escape_docstring
from lib.publishing.reference.proof_map import ProofMap

# What the second argument of each may be. The first names a text: see `names.rows_of`.
_CHOICES = {
    "ledger-table": [""],
    "ledger-map": [""],
    "ledger-argued": [""],
    "ledger-errata": ["", "failures", "slips", "hypotheses", "gaps"],
    "ledger-trusted": ["cited", "prose"],
    "kernel-rules": [""],
}


def ledger_of(env: BuildEnvironment) -> Ledger:
    return env.proofbook_ledger  # type: ignore[attr-defined]


def _maths(text: str) -> Markup:
    """In the ledger's text only ``$...$`` is markup."""
    maths = r'<span class="math">\\(\1\\)</span>'
    return Markup(re.sub(r"\$+([^$]+)\$+", maths, str(escape(text))))


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters["maths"] = _maths
_TEMPLATES.tests["new_in_print"] = names.is_new_in_print
_TEMPLATES.globals |= {"names": names, "rules": rules, "ProofMap": ProofMap}


class Listing(SphinxDirective):
    optional_arguments = 2

    def run(self) -> list[nodes.Node]:
        text, choice = (self.arguments + ["", ""])[:2]
        if choice not in _CHOICES[self.name]:
            raise self.error(f"The second argument must be one of {_CHOICES[self.name]}.")
        ledger = ledger_of(self.env)
        html = _TEMPLATES.get_template(f"{self.name}.html").render(
            ledger=ledger,
            rows=names.rows_of(ledger, text),
            text=text,
            choice=choice,
            root="../" * self.env.docname.count("/"),
        )
        return [nodes.raw("", html, format="html")]


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("sphinx.ext.autodoc")
    for name in _CHOICES:
        app.add_directive(name, Listing)
    app.connect("autodoc-process-docstring", escape_docstring, priority=400)  # before napoleon
    return {}
