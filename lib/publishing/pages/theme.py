"""What each page gets beyond the theme's own: buttons, links between cards, a search index."""

import re
from collections.abc import Sequence
from math import ceil
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from lib.proof.display.statements import anchor
from lib.publishing import addresses
from lib.publishing.ledger.rows import Row
from lib.publishing.reference import names
from lib.publishing.reference.directives import ledger_of

_PAPERS = {
    "bias": "Implicit bias (Lai and Muthukumar), arXiv text",
    "jmlr": "Implicit bias (Lai and Muthukumar), JMLR edition",
    "ferero": "FERERO (Chen and others)",
}
# book.js loads MathJax itself. Thebe is not used, and its script throws.
_UNUSED = re.compile("mathjax|thebe", re.IGNORECASE)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-read", _say_running_time, priority=900)
    app.connect("html-page-context", _offer_notebook, priority=400)  # before the theme's buttons
    app.connect("html-page-context", _add_buttons, priority=600)
    app.connect("html-page-context", _prepare, priority=900)
    return {}


def _say_running_time(app: Sphinx, doctree: nodes.document) -> None:
    page, title = app.env.docname, doctree.next_node(nodes.title)
    seconds = app.env.metadata[page].get("seconds")
    if seconds and page.startswith("chapters/") and title is not None:
        text = f"This chapter's code ran in {ceil(float(seconds))} s when the page was built."
        line = nodes.paragraph(text=text, classes=["running-time"])
        title.parent.insert(title.parent.index(title) + 1, line)


def _offer_notebook(
    app: Sphinx, page: str, template: str, context: dict[str, Any], *_: Any
) -> None:
    if "seconds" in app.env.metadata.get(page, {}):
        context["ipynb_source"] = f"{page}.ipynb"


def _add_buttons(app: Sphinx, page: str, template: str, context: dict[str, Any], *_: Any) -> None:
    """The theme's own would cost a second click, and know only a few hosts."""
    binder = context.get("ipynb_source") and addresses.binder_link(page)
    for url, icon, label, tooltip in [
        (addresses.repository(), "code-branch", "repository-button", "The book's repository"),
        (binder, "rocket", "launch-button", "Run this chapter in Binder"),
    ]:
        if url:
            button = {"url": url, "icon": f"fas fa-{icon}", "label": label, "tooltip": tooltip}
            context["header_buttons"].insert(0, {"type": "link", **button})


def _prepare(app: Sphinx, page: str, template: str, context: dict[str, Any], *_: Any) -> None:
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if not _UNUSED.search(f"{script.filename} {script.attributes.get('body')}")
    ]
    ledger = ledger_of(app.env)
    if page == "search":
        early = [row for row in ledger.rows if not names.is_new_in_print(row)]
        context["statement_index"] = [
            *(_entry(row, names.number(row), names.paper(row)) for row in early),
            *(_entry(row, row.published[0]["label"], "jmlr") for row in ledger.published),
        ]
    if "body" in context:
        context["body"] = _with_links(context["body"], ledger.rows, context["content_root"])


def _with_links(body: str, rows: Sequence[Row], root: str) -> str:
    """A card names the statement or the verdict that it links to. Only the ledger knows where."""
    urls = {anchor(row.id): row.main.url for row in rows}
    for row in rows:
        urls[anchor("verdict", row.id)] = names.verdict_url(row)
        urls |= {anchor(row.id, part.claim.part): part.url for part in row.parts}

    def link(found: re.Match[str]) -> str:
        return f'{found[0]} href="{root}{urls[found[1]]}"' if found[1] in urls else found[0]

    return re.sub(r'<a data-link="([^"]+)"', link, body)


def _entry(row: Row, label: str, text: str) -> dict[str, str]:
    """The statement under its number in one text, for the search page."""
    source = _PAPERS.get(text, "This book")
    if row.published and not names.is_new_in_print(row):
        source += f": {names.numbers(row, text == 'jmlr')}"
    shared = {"title": names.subtitle(row), "url": row.main.url, "verdict": row.verdict}
    return {"number": label, "paper": source, **shared}
