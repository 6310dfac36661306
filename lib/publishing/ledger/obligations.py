"""What the book as a whole must show for each statement, whichever chapter shows it."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from lib.publishing.ledger.parts import Part
from lib.publishing.ledger.records import Record
from lib.publishing.ledger.rows import Ledger, Row
from lib.publishing.ledger.summaries import FOLDER

#: Each kind of repair, and whether the printed form is false.
REPAIRS = {"proof": False, "hypothesis": False, "boundary": True, "misprint": True}


def contradictions(ledger: Ledger) -> Iterator[str]:
    """Faults that no further chapter could mend."""
    forms: dict[tuple[str, str], Part] = {}
    editions: dict[tuple[str, str], Record] = {}  # Two editions may differ in their verdict.
    for part in ledger.parts:
        if (form := forms.setdefault(part.claim[:2], part)) is not part:
            yield (
                f"{part.records[0].where}: {part.claim} has other hypotheses or another conclusion "
                f"than at {form.records[0].where}. Give each form its own part."
            )
        for card in part.events("statement"):
            first = editions.setdefault((card["id"], card["published"]), card)
            if card["verdict"] != first["verdict"]:
                yield (
                    f"{card.where}: {card.claim} has the verdict {card['verdict']}, but "
                    f"{first.claim} has {first['verdict']} at {first.where}."
                )
        if part.proofs and part.refutations:
            where = part.proofs[0].where
            yield f"{where}: {part.claim} is proved, yet a counterexample meets all its hypotheses."
    try:
        TopologicalSorter({part: part.uses for part in ledger.parts}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        chain = " uses ".join(str(part.claim) for part in cycle)
        yield f"{cycle[0].proofs[0].where}: the argument is circular: {chain}."


def gaps(ledger: Ledger) -> Iterator[str]:
    """Evidence that is owed, and that no chapter of ``ledger`` supplies."""
    proved = {part.claim for part in ledger.parts if part.proofs}
    for part in ledger.parts:
        faults = [
            f"uses {x}, which no chapter proves in that form" for x in part.needs if x not in proved
        ]
        for fault in [*_in_part(part), *faults]:
            yield f"{part.records[0].where}: {part.claim} {fault}."
    for row in [*ledger.rows, *ledger.published]:
        yield from (f"{row.main.statement.where}: {row.id} {fault}." for fault in _in_row(row))


def disagreements(ledger: Ledger) -> Iterator[str]:
    """Where a paper's file of verdicts differs from the evidence. It need not have one."""
    files = {name.partition(":")[0] for name in ledger.summaries}
    for row in [*ledger.rows, *ledger.published]:
        if (paper := row.id.partition(":")[0]) in files:
            yield from (f"{FOLDER}/{paper}.toml: {row.id} {fault}." for fault in _in_summary(row))
    shown = {row.id: {part.claim.part for part in row.parts} for row in ledger.rows}
    for name, summary in ledger.summaries.items():
        listed = {*summary.parts, *(summary.published or summary).parts}
        if name not in shown or not listed <= shown[name]:
            paper = name.partition(":")[0]
            yield f"{FOLDER}/{paper}.toml: no chapter shows {name}, with the parts that it lists."


def _in_part(part: Part) -> Iterator[str]:
    if not part.events("statement"):
        yield "has evidence, but is never shown"
        return
    role, verdict = part.statement["role"], part.statement["verdict"]
    if role == "printed" and not part.refutations:
        yield "is shown as false, but no counterexample meets its hypotheses"
    if role != "printed" and not part.proofs and (role, verdict) != ("words", "unavailable"):
        yield "has no finished proof"
    if role == "theorem" and not part.events("witness"):
        yield "has no witness that its hypotheses can all hold"


def _in_row(row: Row) -> Iterator[str]:
    if row.verdict in ("repaired", "refuted") and not row.errata:
        yield f"is {row.verdict}, but has no erratum"
    if row.verdict == "refuted" and not row.is_false:
        yield "is refuted, but no counterexample meets every printed hypothesis"
    from_a_paper = not row.id.startswith("book:") and row.verdict != "unavailable"
    if from_a_paper and not row.events("numerical"):
        yield "has no numerical check"


def _in_summary(row: Row) -> Iterator[str]:
    summary, verdict = row.summary, row.verdict
    if not (summary.says and summary.proves and summary.differs):
        yield "needs the three lines says, proves and differs"
    if unknown := set(summary.repairs) - set(REPAIRS):
        yield f"has the repair {min(unknown)!r}, which is not one of {', '.join(REPAIRS)}"
    if ("hypothesis" in summary.repairs) != bool(summary.added):
        yield "must list what it adds if, and only if, its repair is a hypothesis"
    assumed = {name for part in row.parts for name in part.statement["hypotheses"]}
    for name in sorted(set(summary.added) - assumed):
        yield f"is said to add the hypothesis {name!r}, which no part has"
    if (verdict == "repaired") != bool(summary.repairs):
        yield "must name its kinds of repair if, and only if, it is repaired"
    if verdict == "repaired" and row.is_false != any(map(REPAIRS.get, summary.repairs)):
        yield "must have a counterexample if, and only if, its repair is a boundary or a misprint"
    if verdict in ("holds", "unavailable") and (row.is_false or row.errata):
        yield f"has the verdict {verdict}, yet it has a counterexample or an erratum"
    if verdict in ("holds", "repaired") and row.claim.standing == "unproved":
        yield f"has the verdict {verdict}, but its claim has no proof"
