"""How the reference pages choose, order and name statements."""

import re

from lib.proof.display.statements import anchor
from lib.publishing.ledger.parts import Part, count_steps
from lib.publishing.ledger.rows import Ledger, Row, Support

_KINDS = ("theorem", "proposition", "lemma", "corollary", "example")


def rows_of(ledger: Ledger, text: str) -> list[Row]:
    """The statements of one text, in the order of its numbers.

    ``text`` is the prefix of a paper's ids, or ``jmlr`` for the whole published edition, or
    ``early`` for what only the early text has, or ``all``.
    """
    if text == "jmlr":  # It numbers all its statements in one sequence.
        return sorted(ledger.published, key=lambda row: int(row.published[0]["label"].split()[-1]))
    rows = [row for row in ledger.rows if text in (paper(row), "all")]
    return sorted(ledger.early_only if text == "early" else rows, key=_paper_order)


def paper(row: Row) -> str:
    """The prefix of its id. Both editions of the paper on implicit bias count as ``bias``."""
    return row.id.partition(":")[0].replace("jmlr", "bias")


def is_new_in_print(row: Row) -> bool:
    return row.id.startswith("jmlr:")


def number(row: Row) -> str:
    """Such as "Lemma 2" or "JMLR Lemma 20". It is empty if no paper numbers the statement."""
    match = re.fullmatch(r"(?!book:)[^:]+:([a-z]+)-(\d+)", row.id)
    own = f"{match[1].capitalize()} {match[2]}" if match else ""
    return f"JMLR {own}" if is_new_in_print(row) else own


def numbers(row: Row, published_first: bool = False) -> str:
    """Its number in each edition that has it."""
    if is_new_in_print(row) or not row.published:
        return number(row)
    [entry] = row.published
    later = f"JMLR {entry['label']}"
    if entry["verdict"] != row.verdict:  # The early verdict must not pass for the later one's.
        return f"{number(row)} (replaced by {later})"
    return f"{later} · early {number(row)}" if published_first else f"{number(row)} · {later}"


def name(row: Row, part: Part) -> str:
    """A part, as a sentence names it. Only the claim goes by its number alone."""
    title, own = str(part.statement["title"]), part.claim.part
    if not number(row):
        return title
    return number(row) if row.claim.parts == [part] else f"{number(row)} ({own or title})"


def name_of(support: Support) -> str:
    row = support.row
    return (number(row) or row.title) if support is row.claim else name(row, support.parts[0])


def subtitle(row: Row) -> str:
    """A refuted result goes by the title of its false form."""
    part = row.refuted[0] if row.verdict == "refuted" and row.refuted else row.main
    return str(part.statement["title"])


def gravity(row: Row) -> str:
    """The gravest thing that is wrong with it. Only failures and slips have a counterexample."""
    if row.is_false:
        return "failures" if row.verdict == "refuted" else "slips"
    return "hypotheses" if row.summary.added else "gaps"


def verdict_url(row: Row, in_print: bool = False) -> str:
    """Its erratum, or else its entry among the results."""
    if row.errata:
        return f"book/errata.html#{anchor('erratum', row.id, 'published' * in_print)}"
    return f"book/results.html#{anchor('result', row.id)}"


def checks(row: Row) -> dict[str, int]:
    counts = {kind: len(row.events(kind)) for kind in ("symbolic", "numerical")}
    examples = len(row.events("counterexample"))
    return counts | {"counterexample" + "s" * (examples > 1): examples}


def totals(rows: list[Row]) -> str:
    """The share of exact steps, and how many of the proved statements take nothing on trust."""
    steps = count_steps(part for row in rows for part in row.parts)
    exact, total = steps["exact"], sum(steps.values())
    if not total:
        return ""
    standings = [row.claim.standing for row in rows if row.claim.standing != "unproved"]
    # Rounded down, so that 100% is never shown while a step is taken on trust.
    return (
        f"Exact steps, in all parts: {exact} of {total} ({100 * exact // total}%). "
        f"Of {len(standings)} proved claims, counting all that each inherits, "
        f"{standings.count('checked')} are fully checked, {standings.count('cited')} rest on a "
        f"cited step and {standings.count('prose')} on a prose step."
    )


def _paper_order(row: Row) -> tuple[bool, int, int]:
    """Theorems first, and each kind by its number. Unnumbered results keep their order."""
    kind, _, count = number(row).removeprefix("JMLR ").lower().partition(" ")
    rank = _KINDS.index(kind) if kind in _KINDS else len(_KINDS)
    return is_new_in_print(row), rank, int(count or 0)
