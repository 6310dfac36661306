"""The body of a statement's card, and of the table of its evidence."""

from collections.abc import Mapping, Sequence

from ..core.terms import Claim, Term
from .cards import Block, Math, Note, Table
from .latex import definitions, fill, set_out, set_out_definitions

VERDICTS = {
    "holds": "it holds as printed",
    "repaired": "repaired, so the intended result stands in the form given here",
    "refuted": "refuted as printed, and corrected here",
    "new": "not in the texts that we checked",
    "unavailable": "our copy lacks the statement",
}
EVIDENCE = {
    "exact": "Exact steps",
    "uses": "Rests on",
    "cited": "Cited",
    "prose": "Argued in prose",
    "witness": "Exact witnesses",
    "counterexample": "Exact counterexamples",
    "symbolic": "Symbolic checks",
    "numerical": "Numerical checks",
}


def claim_block(claim: Claim, fixed: frozenset[Term] = frozenset()) -> Block:
    return fill(*claim.args) if claim.op == "words" else Math(set_out(claim, fixed))


def statement(
    setting: str, hypotheses: Mapping[str, Claim], conclusions: Mapping[str, Claim]
) -> list[Block]:
    blocks: list[Block] = [setting] if setting else []
    if names := definitions(*hypotheses.values(), *conclusions.values()):
        blocks += ["Write", Math(set_out_definitions(names))]
    if hypotheses:
        rows = []
        for name, claim in hypotheses.items():
            block = claim_block(claim)
            rows.append(
                (name, rf"$\displaystyle {block.latex}$" if isinstance(block, Math) else str(block))
            )
        blocks += [Table([("Suppose", ""), *rows])]
    for number, (name, claim) in enumerate(conclusions.items()):
        opening = "And" if number else "Then" if hypotheses else "For all values of the symbols"
        blocks += [f"{opening} ({name})" if name else opening, claim_block(claim)]
    return blocks


def provenance(source: str, verdict: str, reconstructed: bool, printed: bool) -> list[Block]:
    text = f"Source: {source.rstrip('.')}."
    if printed:
        text += " This form is false; a counterexample follows."
    elif verdict != "new":
        text += f" Verdict on that text: {VERDICTS[verdict]}."
    if reconstructed:
        text += " The formulas are our reconstruction, because our copy lacks them."
    return [Note(text)]


def summary(results: Sequence[tuple[str, Sequence[tuple[str, str]]]]) -> list[Block]:
    blocks: list[Block] = []
    for name, evidence in results:
        rows = [(name, "")]
        for kind, label in EVIDENCE.items():
            found = [*dict.fromkeys(text for k, text in evidence if k == kind)]
            if kind in ("exact", "witness", "counterexample") and found:
                rows.append((label, str(len(found))))
            elif found:
                rows.append((label, "; ".join(text.rstrip(".") for text in found)))
        blocks.append(Table(rows))
    return blocks
