"""A chain of bounds: put for a term what a fact bounds it by, until little of the goal is left."""

from collections.abc import Callable, Iterator
from itertools import islice

from ...core.atoms import atom, lowest_terms, over_one_line, reciprocal
from ...core.errors import ProofError
from ...core.kernel import Fact
from ...core.normal import normal
from ...core.polynomials import Polynomial, atoms_of, multiply, plus, scaled
from ...core.terms import ONE, ZERO, Comparison, Divide, Index, Size, Term
from ..atoms import coefficient
from ..knowledge import add_up, attempt, gap_of
from .scene import Scene, named, readable

LONGEST_CHAIN, MOST_CHAINS, SHORT = 4, 8, 12


def chained(scene: Scene, prove: Callable[[Comparison, list[Fact]], Fact | None]) -> Fact:
    """A factor of a bounded term may be any formula whose sign is at hand."""
    goal = scene.goal
    facts = [x for x in scene.facts if not x.claim.shape and len(gap_of(x)) <= SHORT]
    chains = _chains(scene, lowest_terms(normal(goal.gap)), facts, []) if goal.sign != "==" else ()
    for rest, links, unused in islice(chains, MOST_CHAINS):
        below = _denominator(scene, rest)
        cleared = Comparison(
            readable(lowest_terms(multiply(rest, normal(below)))), goal.relation, ZERO
        )
        if (links or below is not ONE) and (fact := prove(cleared, unused)) is not None:
            total = scene.kernel.restate(goal, add_up([fact / below, *links]))
            return named(total, "a chain of bounds" if links else "clearing denominators")[0]
    raise ProofError("No chain of bounds gives it.")


def _chains(
    scene: Scene, p: Polynomial, facts: list[Fact], links: list[Fact]
) -> Iterator[tuple[Polynomial, list[Fact], list[Fact]]]:
    """What is left of p, less multiples of facts that each remove an atom. The longest first."""
    for x in atoms_of(p) if len(links) < LONGEST_CHAIN else ():
        for fact in (y for y in facts if _bounds(gap_of(y), x) and _is_linear(p, x)):
            slope = reciprocal(coefficient(gap_of(fact), x, 1))
            factor = lowest_terms(multiply(coefficient(p, x, 1), slope))
            if (link := attempt(fact.__mul__, readable(factor))) is not None:
                rest = lowest_terms(plus([p, scaled(gap_of(link), -1)]))
                others = [y for y in facts if y is not fact]
                yield from _chains(scene, rest, others, [*links, link])
    yield p, links, facts


def _is_linear(p: Polynomial, x: str) -> bool:
    return {dict(m).get(x, 0) for m in p} - {0} == {1}


def _bounds(gap: Polynomial, x: str) -> bool:
    """Whether it bounds the atom by other terms. A sign alone is left to the certificate."""
    alone = _is_linear(gap, x) and coefficient(gap, x, 1).keys() == {()}
    return alone and len(gap) > 1 and not isinstance(atom(x), Index | Size | Divide)


def _denominator(scene: Scene, p: Polynomial) -> Term:
    """A positive product that rids p of the sums that it divides by."""
    found = ONE
    for name, k in over_one_line(p)[1].items():
        if isinstance(x := atom(name), Divide):
            side = 1 if scene.at_hand(x.denominator > 0) is not None else -1
            found *= (side * x.denominator) ** k
    return found
