"""The facts that a search may use: instances and sums of the given ones, and each atom's laws."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import permutations

from ..core import powers
from ..core.atoms import ATOMS
from ..core.kernel import Fact
from ..core.terms import Claim, Term, subterms, term
from ..rules import exponential, indices, trigonometry
from . import lifting
from .knowledge import attempt, gap_of, strict
from .polynomials import (
    atom_term,
    atoms_of,
    expression_term,
    kind,
    monomial_term,
    polynomial,
    square_ratio,
    symbol,
    times,
)
from .signs import Signs

QUICK, THOROUGH = 2, 4  # rounds of products
SHORT = 4  # monomials
MOST_LIFTED = 60


class Gatherer(Signs, ABC):
    @abstractmethod
    def _prove(self, claim: Claim, using: Sequence[Fact], rounds: int = THOROUGH) -> Fact:
        """Some laws take a small search of their own."""

    def _gather(self, wrong: Fact, using: Sequence[Fact], lift: bool) -> list[Fact]:
        """The supposition first, then instances and sums of the given facts, then free laws."""
        scalars = [wrong, *(fact for fact in using if not fact.claim.shape)]
        names = atoms_of(*map(gap_of, scalars))
        evident = self._evident(wrong.claim, *(fact.claim for fact in using))
        facts = [wrong, *(x for fact in using for x in self._instances_of(fact, names))]
        facts = self._safe_when_empty(facts, own := wrong.claim.symbols("index"))
        facts += self._sums_of(using, facts, lift) + self._squared(wrong)
        facts += self._safe_when_empty(evident, own)
        facts += [
            x
            for fact in facts
            if (x := attempt(self._without_squared_roots, fact)) not in (None, fact)
        ]
        seen: set[str] = set()
        while names := [x for x in atoms_of(*map(gap_of, facts)) if x not in seen]:
            seen.update(names)
            facts += [law for name in names for law in attempt(self._laws, name) or []]
        facts += self._scaled_roots([x for x in sorted(seen) if kind(x) == "power"])
        distinct = {(frozenset(gap_of(x).items()), x.claim.relation): x for x in reversed(facts)}
        return [wrong, *(x for x in facts[1:] if x in distinct.values() and gap_of(x) or strict(x))]

    def _laws(self, name: str) -> list[Fact]:
        found, x = ATOMS[symbol(name)], atom_term(name)
        if found.kind in ("size", "index"):
            return self.bounds(x)
        if found.kind == "argmax":
            return indices.argmax_bounds(self, x.args[0])
        if found.kind == "inverse":
            return [self.arithmetic(x * x.args[1] == 1)]
        if found.kind == "abs":
            value = self._abs_value(name)
            return powers.abs_laws(self, x.args[0]) if value is None else [value]
        if found.kind == "power":
            vanishing = (
                [] if strict(self._sign(x)) else [attempt(powers.power_of_zero, self, *x.args)]
            )
            root = [powers.root(self, x.args[0])] if x.args[1] is term(Fraction(1, 2)) else []
            return root + [fact for fact in vanishing if fact is not None]
        if found.kind == "delta":
            return [indices.zero_or_one(self, found.label, *map(expression_term, found.parts))]
        if found.kind == "builtin" and found.label in ("sin", "cos"):
            return trigonometry.circle(self, x.args[1])
        return exponential.at_origin(self) if found.kind == "builtin" else []

    def _without_squared_roots(self, fact: Fact) -> Fact:
        """The fact with x for each square of the root of x. That saves the search rounds."""
        for m, c in gap_of(fact).items():
            for name, k in m:
                x = atom_term(name) if kind(name) == "power" and abs(k) >= 2 else None
                if x is None or x.args[1] is not term(Fraction(1, 2)):
                    continue
                if k > 0 or len(polynomial(x.args[0])) == 1:
                    factor = (
                        -c * monomial_term(times(m, ((name, -2),)))
                        if k > 0
                        else c * monomial_term(m) / x.args[0]
                    )
                    return self._without_squared_roots(fact + powers.root(self, x.args[0]) * factor)
        return fact

    def _scaled_roots(self, names: list[str]) -> list[Fact]:
        """‖c v‖ == c ‖v‖, wherever both roots occur and the sign of c is known."""
        roots = [x for x in map(atom_term, names) if x.args[1] is term(Fraction(1, 2))]
        found = []
        for x, y in permutations(roots, 2):
            c = square_ratio(polynomial(x.args[0]), polynomial(y.args[0]))
            if c is not None and (side := self._monomial_side(c[1])):
                claim = x == side[0] * c[0] * monomial_term(c[1]) * y
                key = ("scaled", frozenset([x, y]))
                found.append(self._remembered(key, partial(self._prove, claim, [], QUICK + 1)))
        return [fact for fact in dict.fromkeys(found) if fact is not None]

    def _abs_value(self, name: str) -> Fact | None:
        """|x| == x or |x| == -x, if the sign of x is at hand."""
        x = atom_term(name).args[0]
        side = next((y for y in (x, -x) if self._sign(y) is not None), None)
        return None if side is None else attempt(powers.abs_of_nonnegative, self, side)

    def _evident(self, *claims: Claim) -> list[Fact]:
        """Squares and sums of squares in the formulas, whose signs expanding would hide."""
        nodes = dict.fromkeys(x for claim in claims for x in subterms(claim))
        free = frozenset().union(*(claim.free for claim in claims))
        terms = [x for x in nodes if isinstance(x, Term) and not x.shape and x.free <= free]
        for x in terms:
            if x.op == "power":
                self._sign(x.args[0])  # learnt now, before the base is expanded
        signs = [self._sign(x) for x in terms if x.op in ("repeat", "sum", "total")]
        return [fact for fact in signs if fact is not None and not self._plain(fact)]

    def _squared(self, wrong: Fact) -> list[Fact]:
        """x > 0 gives x² > 0. With roots about, x > y >= 0 is more useful as x² > y²."""
        claim = wrong.claim
        if claim.lesser is term(0) or claim.greater is term(0):
            return [wrong * wrong] if len(gap_of(wrong)) <= SHORT else []
        if not any(kind(x) in ("power", "abs") for x in atoms_of(gap_of(wrong))):
            return []
        floor = self._sign(claim.lesser)
        return [] if floor is None else [wrong * (wrong + floor + floor)]

    def _sums_of(self, using: Sequence[Fact], facts: list[Fact], lift: bool) -> list[Fact]:
        """Each entrywise fact summed as it is, and times whatever fits it into another sum."""
        general = [pair for fact in using for pair in self._summable(fact, facts[0].claim)]
        plain = [self._sum_over(summed, fact) for summed, fact in general]
        lifted: list[Fact] = []
        seen: set[str] = set()
        for _ in range(3 * lift):
            sums = [x for fact in (*facts, *lifted, *plain) for x in atoms_of(gap_of(fact))]
            for target in dict.fromkeys(x for x in sums if kind(x) == "sum" and x not in seen):
                seen.add(target)
                for summed, fact in general if len(lifted) < MOST_LIFTED else []:
                    found = [*self._lift(fact, summed, target)]
                    lifted += [x for x in found if all(gap_of(x) != gap_of(y) for y in lifted)]
        return plain + lifted

    def _summable(self, fact: Fact, goal: Claim) -> Iterator[tuple[list[Term], Fact]]:
        """The fact as a scalar, with each useful choice of indices to sum it over."""
        fixed = frozenset().union(*(need.fixes for need in fact.needs))
        named, axes = [i for i in fact.claim.symbols("index") if i not in fixed], []
        while fact.claim.shape:
            axes.append(self._new_index(fact.claim.shape[0], fact.claim, goal))
            fact = fact[axes[-1]]
        absent = [i for i in named if i not in goal.free]
        for summed in [axes + absent] + [axes + named] * (len(absent) < len(named)):
            if summed:
                yield summed, fact

    def _sum_over(self, summed: Sequence[Term], fact: Fact) -> Fact:
        for index in summed:
            fact = self.sum(index, fact)
        return fact

    def _lift(self, fact: Fact, summed: list[Term], target: str) -> Iterator[Fact]:
        for m in gap_of(fact):
            for image, multiplier in lifting.multipliers(m, summed, target):
                instance = attempt(self.generalise(summed, [], fact), *image)
                if fact.claim.op == "==" or self._sign(multiplier) is not None:
                    product = None if instance is None else attempt(instance.__mul__, multiplier)
                    if isinstance(product, Fact) and (
                        (total := attempt(self._sum_over, image, product)) is not None
                    ):
                        yield total
