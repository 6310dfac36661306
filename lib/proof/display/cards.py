"""Cards: what a cell shows its reader, together with the record that it leaves for the ledger."""

import html
import re
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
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


@dataclass(frozen=True)
class Named:
    """A formula or a sentence with its name beside it. Short ones share a line."""

    name: str
    content: str | Math


@dataclass(frozen=True)
class Fold:
    """Blocks that open on a click."""

    summary: str
    blocks: Sequence["Block"]


Block = str | Math | Note | Table | Verbatim | Named | Fold

# A notebook has no style sheet of ours, so a card carries its frame. JupyterLab lets only plain
# values through, and these suit its light and dark themes. The site's cards.css overrides them.
_BLUE, _GREEN, _RED = "40,110,170", "30,125,90", "190,55,45"
_COLOURS = {
    "statement": _BLUE,
    "cited": "125,80,170",
    "prose": "155,100,0",
    **dict.fromkeys(["exact", "qed", "witness", "passed"], _GREEN),
    **dict.fromkeys(["printed", "counterexample", "failed"], _RED),
}
_GREY = "100,110,120"
_RULES = {"cited": "double", "prose": "dashed", "symbolic": "dotted", "numerical": "dotted"}


@dataclass(frozen=True)
class Card:
    """`links` maps phrases of the text to their targets.

    A target is "#anchor" on the same page, or the bare anchor of a card anywhere in the book,
    which only the site can locate. An `urgent` card is printed even in a plain script.
    """

    kind: str
    badge: str
    heading: str
    blocks: Sequence[Block] = ()
    record: dict[str, Any] | None = None
    anchor: str = ""
    links: Mapping[str, str] = field(default_factory=dict)
    urgent: bool = False

    def formats(self) -> dict[str, str]:
        heading = f"**{_markdown(self.badge)}.** {_markdown(self.heading)}"
        return {
            "text/html": self._html(),
            "text/markdown": "\n\n".join([heading, *map(_markdown, self.blocks)]),
            "text/plain": "\n".join(map(_plain, [f"[{self.badge}] {self.heading}", *self.blocks])),
        }

    def _html(self) -> str:
        colour, rule = _COLOURS.get(self.kind, _GREY), _RULES.get(self.kind, "solid")
        frame = (
            f"margin:6px 0;padding:8px 14px;border-left:4px {rule} rgb({colour});"
            f"background-color:rgba({colour},0.08)"
        )
        pill = f"padding:1px 8px;border-radius:9px;color:#fff;background-color:rgb({colour})"
        anchor = f' id="{html.escape(self.anchor)}"' if self.anchor else ""
        return (
            f'<div class="proof-card proof-{self.kind} mathjax_process"{anchor} style="{frame}">'
            f'<p class="proof-heading"><strong class="proof-badge" style="{pill}">'
            f"{_inline(self.badge, {})}</strong> "
            f"<strong>{_inline(self.heading, self.links)}</strong></p>"
            f"{''.join(_html(block, self.links) for block in self.blocks)}</div>"
        )


def _inline(text: str, links: Mapping[str, str]) -> str:
    """Text stays text; only what stands between dollar signs is mathematics."""
    targets = {html.escape(phrase, quote=False).lower(): to for phrase, to in links.items()}
    phrases = [rf"(?<!\w){re.escape(x)}(?!\w)" for x in sorted(targets, key=len, reverse=True)]

    def mark(found: re.Match[str]) -> str:
        target = targets.get(found[0].lower())
        if target is None:
            return rf'<span class="math">\({found[0][1:-1]}\)</span>'
        attribute = "href" if target.startswith("#") else "data-link"
        return f'<a {attribute}="{html.escape(target)}">{found[0]}</a>'

    pattern = "|".join([r"\$[^$]+\$", *phrases])
    return re.sub(pattern, mark, html.escape(text, quote=False), flags=re.IGNORECASE)


def _html(block: Block, links: Mapping[str, str]) -> str:
    match block:
        case Math(latex):
            return rf'<div class="proof-math">\[{html.escape(latex, quote=False)}\]</div>'
        case Table([header, *rows]):
            cells = [
                "".join(f'<{tag} style="text-align:left">{_inline(x, links)}</{tag}>' for x in row)
                for tag, row in [("th", header), *(("td", row) for row in rows)]
            ]
            return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"
        case Verbatim(text):
            style = "white-space:pre-wrap;word-break:normal"  # JupyterLab would break words.
            return f'<pre style="{style}">{html.escape(text)}</pre>'
        case Note(text):
            return f'<p class="proof-note"><small>{_inline(text, links)}</small></p>'
        case Named(name, content):
            label = f'<small class="proof-name">({_inline(name, {})})</small>'
            if isinstance(content, Math):
                return f'<div class="proof-long">{label}{_html(content, links)}</div>'
            return (
                '<div class="proof-short" style="display:inline-block;margin:4px 24px 4px 0">'
                f"{_inline(content, links)} {label}</div>"
            )
        case Fold(summary, blocks):
            inside = "".join(_html(x, links) for x in blocks)
            return f"<details><summary>{_inline(summary, {})}</summary>{inside}</details>"
    return f"<p>{_inline(str(block), links)}</p>"


def _lines(block: Block) -> Sequence[str | Math | Verbatim]:
    """The block with no nesting, for the formats that have none."""
    match block:
        case Table(rows):
            return [": ".join(filter(None, row)) for row in rows[1:]]
        case Named(name, content):
            return [f"{name}:", content] if isinstance(content, Math) else [f"{name}: {content}"]
        case Fold(summary, blocks):
            return [f"{summary}:", *(line for x in blocks for line in _lines(x))]
        case Note(text):
            return [text]
    return [block]


def _markdown(block: Block) -> str:
    def line(x: str | Math | Verbatim) -> str:
        if isinstance(x, Math):
            return f"$${x.latex}$$"
        if isinstance(x, Verbatim):
            return textwrap.indent(x.text, "    ")
        return "$".join(
            part.strip() if k % 2 else re.sub(r"([\\`*_<>\[\]])", r"\\\1", part)
            for k, part in enumerate(x.split("$"))
        )

    return "\n\n".join(map(line, _lines(block)))


def _plain(block: Block) -> str:
    def line(x: str | Math | Verbatim) -> str:
        if isinstance(x, Math):
            return "    " + plain(x.latex)
        return plain_text(x if isinstance(x, str) else x.text)

    return "\n".join(map(line, _lines(block)))


def plain_text(text: str) -> str:
    return re.sub(r"\$([^$]+)\$", lambda m: plain(m[1]), text)


def refusal(error: Exception) -> Card:
    first, _, rest = str(error).partition("\n")
    return Card("failed", "Refused", first, [Verbatim(rest)] if rest else [])


def show_as_card(error_type: type[Exception]) -> None:
    """Have a notebook show such an error as a card, and not a traceback. The cell still fails."""

    def render(error: Exception) -> list[str]:
        if not getattr(error, "shown", False):  # IPython asks a second time, for its history.
            error.shown = True  # type: ignore[attr-defined]
            show(refusal(error))
        return [f"{error_type.__name__}: the cell stopped at this refusal."]

    error_type._render_traceback_ = render  # type: ignore[attr-defined]


def _in_notebook(card: Card) -> None:
    ipython = sys.modules.get("IPython")
    if ipython is not None and ipython.get_ipython() is not None:
        metadata = {"proofcheck": card.record} if card.record else {}
        ipython.display.display(card.formats(), raw=True, metadata=metadata)
    elif card.urgent:
        print(card.formats()["text/plain"], file=sys.stderr)


_VIEWER: ContextVar[Callable[[Card], None]] = ContextVar("viewer", default=_in_notebook)


def show(card: Card) -> None:
    """Display the card in a notebook. Anywhere else, only an urgent one shows."""
    _VIEWER.get()(card)


@contextmanager
def shown_by(viewer: Callable[[Card], None]) -> Iterator[None]:
    """Hand every card to `viewer`, and none to the notebook."""
    token = _VIEWER.set(viewer)
    try:
        yield
    finally:
        _VIEWER.reset(token)


def quietly() -> AbstractContextManager[None]:
    """Show no cards, and so record nothing."""
    return shown_by(lambda card: None)
