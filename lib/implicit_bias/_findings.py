"""What became of each claim in Assumption 1, for one loss."""

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import sympy as sp

Status = Literal["established", "refuted", "not settled"]
Method = Literal["symbolic", "numerical"]


@dataclass(frozen=True)
class Finding:
    """One claim of Assumption 1. Sample points can refute it, but never establish it."""

    part: int
    claim: str
    status: Status
    method: Method
    reason: str


@dataclass(frozen=True)
class LossReport:
    """The findings on a loss, and the exponent r of its tail, which is None if none was found."""

    findings: tuple[Finding, ...]
    exponent: "sp.Expr | None"

    def status(self, part: int | None = None) -> Status:
        """The outcome for one of the parts 1 to 4, or by default for the whole assumption."""
        if part not in (None, 1, 2, 3, 4):
            raise ValueError(f"Assumption 1 has the parts 1 to 4, not {part!r}.")
        found = {x.status for x in self.findings if part in (None, x.part)}
        if "refuted" in found:
            return "refuted"
        return "not settled" if "not settled" in found else "established"

    def _summary(self) -> str:
        tail = "No exponent was found." if self.exponent is None else f"r = {self.exponent}."
        return f"Assumption 1 is {self.status()}. {tail}"

    def __str__(self) -> str:
        rows = (f"{x.part}. {x.claim}: {x.status} ({x.method}). {x.reason}" for x in self.findings)
        return "\n".join([self._summary(), *rows])

    def _repr_html_(self) -> str:
        def row(tag: str, *cells: object) -> str:
            start = f'<{tag} style="text-align: left">'
            return "<tr>" + "".join(f"{start}{escape(str(x))}</{tag}>" for x in cells) + "</tr>"

        head = row("th", "Part", "Claim", "Outcome", "Method", "Why")
        body = "".join(
            row("td", x.part, x.claim, x.status, x.method, x.reason) for x in self.findings
        )
        table = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
        return f"<p><strong>{escape(self._summary())}</strong></p>{table}"


def examine_loss(loss: "sp.Expr") -> LossReport:
    """Test a formula against the paper's Assumption 1, and find the exponent r of its tail.

    A claim is *established* by sympy's signs and limits, which are evidence and not a proof by
    the book's kernel. It is *refuted* by a limit or at a sample point, and otherwise *not settled*.

    Args:
        loss: An increasing function of one symbol, which is taken to be real. It may use
            ``Piecewise``, ``Abs``, ``Max`` and ``Min``, with cuts at numbers.

    Returns:
        A report that prints as a table. It has the ``exponent`` (None if none was found),
        ``status(part=None)`` for one of the parts 1 to 4 or for all, and ``findings``, each with
        a ``part``, ``claim``, ``status``, ``method`` and ``reason``.

    Raises:
        TypeError: ``loss`` is not a sympy expression.
        ValueError: It has a float, a parameter, over 60 operations, or a function that sympy
            cannot differentiate, such as ``floor``.

    >>> import sympy as sp
    >>> report = examine_loss(sp.exp(2 * sp.Symbol("z")))
    >>> report.status(), report.exponent
    ('established', 1)
    """
    from ._assumption import examine  # sympy takes longer to import than the rest of this package

    return examine(loss)
