"""Cards: what a cell shows its reader, together with the record that it leaves for the ledger."""

import html
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from .plain import plain


@dataclass(frozen=True)
class Math:
    latex: str


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Table:
    rows: Sequence[Sequence[str]]  # the first is the header


@dataclass(frozen=True)
class Verbatim:
    text: str


Block = str | Math | Note | Table | Verbatim
_SILENT = ContextVar("silent", default=False)


def _html(text: str) -> str:
    """Text stays text; only what stands between dollar signs is mathematics."""
    escaped = html.escape(text, quote=False)
    return re.sub(r"\$([^$]+)\$", r'<span class="math">\\(\1\\)</span>', escaped)


def _html_block(block: Block) -> str:
    if isinstance(block, Math):
        return rf'<div class="proof-math">\[{html.escape(block.latex, quote=False)}\]</div>'
    if isinstance(block, Table):
        rows = [
            "".join(f"<t{'d' if k else 'h'}>{_html(x)}</t{'d' if k else 'h'}>" for x in row)
            for k, row in enumerate(block.rows)
        ]
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
    if isinstance(block, Verbatim):
        return f'<pre style="white-space: pre-wrap">{html.escape(block.text)}</pre>'
    if isinstance(block, Note):
        return f'<p class="proof-note">{_html(block.text)}</p>'
    return f"<p>{_html(block)}</p>"


def _markdown_block(block: Block) -> str:
    if isinstance(block, Math):
        return f"$${block.latex}$$"
    if isinstance(block, Verbatim):
        return textwrap.indent(block.text, "    ")
    if isinstance(block, Table):
        return "\n".join(
            "- " + _markdown_block(": ".join(filter(None, row))) for row in block.rows[1:]
        )
    parts = (block.text if isinstance(block, Note) else block).split("$")
    return "$".join(
        x.strip() if k % 2 else re.sub(r"([\\`*_<>\[\]])", r"\\\1", x) for k, x in enumerate(parts)
    )


def _plain_block(block: Block) -> str:
    if isinstance(block, Math):
        return "    " + plain(block.latex)
    if isinstance(block, Table):
        return "\n".join(_plain_block(": ".join(filter(None, row))) for row in block.rows[1:])
    return plain_text(block if isinstance(block, str) else block.text)


def plain_text(text: str) -> str:
    return re.sub(r"\$([^$]+)\$", lambda m: plain(m[1]), text)


@dataclass(frozen=True)
class Card:
    kind: str
    badge: str
    heading: str
    blocks: Sequence[Block] = ()
    record: dict[str, Any] | None = None
    anchor: str = ""

    def formats(self) -> dict[str, str]:
        anchor = f' id="{html.escape(self.anchor)}"' if self.anchor else ""
        badge = f'<span class="proof-badge">{_html(self.badge)}</span>'
        page = (
            f'<div class="proof-card proof-{self.kind} mathjax_process"{anchor}>'
            f'<p class="proof-heading">{badge} {_html(self.heading)}</p>'
            f"{''.join(map(_html_block, self.blocks))}</div>"
        )
        heading = f"**{_markdown_block(self.badge)}.** {_markdown_block(self.heading)}"
        return {
            "text/html": page,
            "text/markdown": "\n\n".join([heading, *map(_markdown_block, self.blocks)]),
            "text/plain": "\n".join(
                map(_plain_block, [f"[{self.badge}] {self.heading}", *self.blocks])
            ),
        }


def show(card: Card) -> None:
    """Display the card in a notebook. Anywhere else, the library stays silent."""
    ipython = sys.modules.get("IPython")
    if ipython is not None and ipython.get_ipython() is not None and not _SILENT.get():
        metadata = {"proofcheck": card.record} if card.record else {}
        ipython.display.display(card.formats(), raw=True, metadata=metadata)


@contextmanager
def silence() -> Iterator[None]:
    """Show no cards, and so record nothing."""
    token = _SILENT.set(True)
    try:
        yield
    finally:
        _SILENT.reset(token)
