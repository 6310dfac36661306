"""The near neighbours of a statement: a stronger constant, a flipped sign, a hypothesis fewer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ..core.errors import ProofError
from ..core.terms import RELATIONS, Claim, Term, compare, for_all, make, term
from ..instances.instance import Instance
from ..instances.numbers import sign
from ..statement import Statement

TENTH = Fraction(1, 10)
FLIPPED = {"<": ">", "<=": ">=", "==": ">", ">=": "<=", ">": "<"}
SLOPES = {"add": (1, 1), "subtract": (1, -1), "negate": (-1,), "power": (1,)}

Examples = Sequence[Instance]
Edit = Callable[[Term, int, Examples], Term | None]


@dataclass(frozen=True, eq=False)
class Mutant:
    """A statement's hypotheses and conclusions after one change."""

    name: str
    hypotheses: dict[str, Claim]
    conclusions: dict[str, Claim]
    dropped: str | None = None


def mutants(statement: Statement, examples: Examples) -> list[Mutant]:
    """The examples tell which terms are negative, and so which way a change claims more."""
    hypotheses, conclusions = dict(statement.hypotheses), statement.conclusions
    found = []
    for name, claim in conclusions.items():
        for change, changed in _changes(claim, examples):
            label = f"{change} in {name}" if name else change
            found.append(Mutant(label, hypotheses, conclusions | {name: changed}))
    for name, claim in hypotheses.items():
        found.append(Mutant(f"drop {name}", hypotheses | {name: _idle(claim)}, conclusions, name))
    return found


def _idle(claim: Claim) -> Claim:
    """A claim of the same form that says nothing, so that the steps which name it still run."""
    if claim.op == "forall":
        return for_all(claim.args[0], claim.args[1], _idle(claim.args[2]))
    if claim.op not in RELATIONS:
        return term(0) <= 0
    nothing = 0 * claim.gap
    return compare(nothing + 1 if claim.relation == ">" else nothing, claim.relation, term(0))


def _changes(claim: Claim, examples: Examples) -> Iterator[tuple[str, Claim]]:
    if claim.op == "forall":
        symbols, given, body = claim.args
        yield from ((name, for_all(symbols, given, x)) for name, x in _changes(body, examples))
    elif claim.op in RELATIONS:
        tightened = _edited(claim, _tighten, examples)
        yield "stronger constant", _squeezed(claim, examples) if tightened is None else tightened
        yield "flipped inequality", compare(claim.left, FLIPPED[claim.op], claim.right)
        if (flipped := _edited(claim, _flip_sign, examples)) is not None:
            yield "flipped sign", flipped


def _squeezed(claim: Claim, examples: Examples) -> Claim:
    """With no constant written, scale the greater side; a side that is 0 can only be shifted."""
    if claim.greater is term(0) or claim.lesser is term(0):
        return compare(claim.greater - TENTH**2, claim.relation, claim.lesser)
    factor = 1 - _sign(claim.greater, examples) * TENTH
    return compare(factor * claim.greater, claim.relation, claim.lesser)


def _tighten(x: Term, slope: int, examples: Examples) -> Term | None:
    if x.op != "number" or x.args[0] == 0:
        return None
    return term(x.args[0] - slope * TENTH * abs(x.args[0]))


def _flip_sign(x: Term, slope: int, examples: Examples) -> Term | None:
    if x.op not in ("add", "subtract") or slope * SLOPES[x.op][1] * _sign(x.args[1], examples) < 0:
        return None
    return x.args[0] - x.args[1] if x.op == "add" else x.args[0] + x.args[1]


def _edited(claim: Claim, edit: Edit, examples: Examples) -> Claim | None:
    """The claim with the first edit that narrows its gap, if there is one."""
    for slope in (1, -1) if claim.op == "==" else (1,):
        if (greater := _first(claim.greater, slope, edit, examples)) is not None:
            return compare(greater, claim.relation, claim.lesser)
        if (lesser := _first(claim.lesser, -slope, edit, examples)) is not None:
            return compare(claim.greater, claim.relation, lesser)
    return None


def _first(x: Term, slope: int, edit: Edit, examples: Examples) -> Term | None:
    if (changed := edit(x, slope, examples)) is not None:
        return changed
    for k, own in enumerate(_slopes(x, examples)):
        if (changed := _first(x.args[k], slope * own, edit, examples)) is not None:
            return make(Term, x.op, *x.args[:k], changed, *x.args[k + 1 :], shape=x.shape)
    return None


def _slopes(x: Term, examples: Examples) -> tuple[int, ...]:
    """For each operand, whether the term rises (1) or falls (-1) with it."""
    if x.op not in ("multiply", "divide"):
        return SLOPES.get(x.op, ())
    left, right = (_sign(operand, examples) for operand in x.args)
    return right, left if x.op == "multiply" else -left


def _sign(x: Term, examples: Examples) -> int:
    """The sign in the first example that shows one. Failing that, the sign as it is written."""
    for example in examples:
        with suppress(ProofError):  # It may hold a quantified symbol, which has no value.
            if len(signs := {sign(value) for value in example(x).flat} - {0}) == 1:
                return signs.pop()
    if x.op in ("multiply", "divide"):
        return _sign(x.args[0], examples) * _sign(x.args[1], examples)
    if x.op == "negate":
        return -_sign(x.args[0], examples)
    return -1 if x.op == "number" and x.args[0] < 0 else 1
