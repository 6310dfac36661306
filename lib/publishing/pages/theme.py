"""What each page gets beyond the theme's own: buttons, links between cards, a search index."""

import re
from collections.abc import Sequence
from math import ceil
from typing import Any

from sphinx.application import Sphinx

from lib.proof.display.statements import anchor
from lib.publishing import addresses
from lib.publishing.ledger.rows import Row
from lib.publishing.pages.directives import ledger_of
from lib.publishing.reference import names

_PAPERS = {
    "bias": "Implicit bias (Lai and Muthukumar), arXiv text",
    "jmlr": "Implicit bias (Lai and Muthukumar), JMLR edition",
    "ferero": "FERERO (Chen and others)",
}
# book.js loads MathJax itself. Thebe is not used, and its script throws.
_UNUSED = re.compile("mathjax|thebe", re.IGNORECASE)


def offer_notebook(app: Sphinx, page: str, template: str, context: dict[str, Any], *_: Any) -> None:
    if "seconds" in app.env.metadata.get(page, {}):
        context["ipynb_source"] = f"{page}.ipynb"


def finish_page(app: Sphinx, page: str, template: str, context: dict[str, Any], *_: Any) -> None:
    scripts, ledger = context["script_files"], ledger_of(app.env)
    scripts[:] = [x for x in scripts if not _UNUSED.search(f"{x.filename} {x.attributes}")]
    context["header_buttons"][:0] = _buttons(page if context.get("ipynb_source") else None)
    if page == "search":
        early = [row for row in ledger.rows if not names.is_new_in_print(row)]
        context["statement_index"] = [
            *(_entry(row, names.number(row), names.paper(row)) for row in early),
            *(_entry(row, row.published[0]["label"], "jmlr") for row in ledger.published),
        ]
    if "body" in context:
        context["body"] = _with_links(context["body"], ledger.rows, context["content_root"])
    if page.startswith("chapters/") and (seconds := app.env.metadata[page].get("seconds")):
        text = f"This chapter's code ran in {ceil(float(seconds))} s when the page was built."
        line = f'</h1><p class="running-time">{text}</p>'
        context["body"] = context["body"].replace("</h1>", line, 1)


def _buttons(notebook: str | None) -> list[dict[str, str]]:
    """The theme's own would cost a second click, and know only a few hosts."""
    binder = notebook and addresses.binder_link(notebook)
    return [
        {"type": "link", "url": url, "icon": f"fas fa-{icon}", "label": label, "tooltip": tooltip}
        for url, icon, label, tooltip in [
            (binder, "rocket", "launch-button", "Run this chapter in Binder"),
            (addresses.repository(), "code-branch", "repository-button", "The book's repository"),
        ]
        if url
    ]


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
