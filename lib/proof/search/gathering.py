"""The facts that a search may use: instances and sums of the given ones, and each atom's laws."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations

from ..core.atoms import atom, monomial_term
from ..core.kernel import Fact
from ..core.nodes import subterms
from ..core.normal import normal, opened
from ..core.polynomials import atoms_of, times
from ..core.terms import (
    ENDLESS,
    ZERO,
    Abs,
    ArgMax,
    Claim,
    Cos,
    Divide,
    Exp,
    Identity,
    Index,
    Item,
    Log,
    Power,
    Sin,
    Size,
    Sum,
    Term,
    Total,
    WholePower,
)
from ..rules import exponential, indices, powers, trigonometry
from ..rules.sums import factor_out
from . import lifting
from .atoms import atoms_in, is_root, square_ratio
from .knowledge import add_up, attempt, gap_of, general_indices, strict
from .partial_sums import laws_of_partial_sums
from .signs import Signs

QUICK, FAIR, THOROUGH = 2, 3, 4  # rounds of products
SHORT = 4  # monomials
MOST_LIFTED = 60


class Gatherer:
    """`prove` is the search that this serves. Some laws take a small search of their own."""

    def __init__(self, signs: Signs, prove: Callable[[Claim, Sequence[Fact], int], Fact]) -> None:
        self.signs, self.known, self.kernel, self.prove = signs, signs.known, signs.kernel, prove

    def instances(self, wrong: Fact, using: Sequence[Fact]) -> list[Fact]:
        """The supposition, and the facts at the subscripts that occur."""
        scalars = [wrong, *(fact for fact in using if not fact.claim.shape)]
        names = atoms_of(*map(gap_of, scalars))
        facts = [wrong, *(x for fact in using for x in self.known.instances_of(fact, names))]
        return self.known.safe_when_empty(facts, wrong.claim.symbols_of(Index))

    def gather(self, wrong: Fact, using: Sequence[Fact], lift: bool) -> list[Fact]:
        """The supposition first, then instances and sums of the given facts, then free laws."""
        known, own = self.known, wrong.claim.symbols_of(Index)
        evident = self._evident(wrong.claim, *(fact.claim for fact in using))
        facts = self.instances(wrong, using)
        facts += self._sums_of(using, facts, lift) + self._squared(wrong)
        facts += known.safe_when_empty(evident, own)
        facts += laws_of_partial_sums(known, [fact.claim for fact in (wrong, *using)])
        simpler = [(fact, attempt(self._without_squared_roots, fact)) for fact in facts]
        facts += [new for old, new in simpler if new is not None and new is not old]
        seen: set[str] = set()
        while names := [x for x in atoms_of(*map(gap_of, facts)) if x not in seen]:
            seen.update(names)
            facts += [law for name in names for law in attempt(self._laws, atom(name)) or []]
        facts += self._scaled_roots([x for x in map(atom, sorted(seen)) if is_root(x)])
        distinct: dict[object, Fact] = {}
        for fact in facts:
            if gap_of(fact) or strict(fact) or fact is wrong:
                key = frozenset(gap_of(fact).items()), fact.comparison.relation
                distinct.setdefault(key, fact)
        return [*distinct.values()]

    def _laws(self, x: Term) -> list[Fact]:
        kernel = self.kernel
        match x:
            case Size() | Index():
                return kernel.bounds(x)
            case ArgMax(vector):
                return indices.argmax_bounds(kernel, vector)
            case Divide(denominator=c):
                return [kernel.arithmetic(x * c == 1)]
            case Abs(operand):
                value = self.abs_value(x)
                return powers.abs_laws(kernel, operand) if value is None else [value]
            case Power(base, exponent):
                found = [powers.root(kernel, base)] if is_root(x) else []
                maybe_zero = not is_root(x) or self.signs.of(-base) is not None
                if maybe_zero and not strict(self.signs.of(x)):
                    zero = attempt(powers.power_of_zero, kernel, base, exponent)
                    found += [] if zero is None else [zero]
                return found
            case Item(Item(Identity(size), i), j):
                return [indices.zero_or_one(kernel, size, i, j)]
            case Sin(operand) | Cos(operand):
                return trigonometry.circle(kernel, operand)
            case Sum() if any(size.may_be_empty for size in x.symbols_of(Size)):
                return self._factored(x)
            case Exp() | Log():
                return exponential.at_origin(kernel)
        return []

    def _factored(self, total: Sum) -> list[Fact]:
        """A sum that may be empty keeps its divisors inside, until they are known to be nonzero."""
        (i, *others), (m,) = opened(total)
        outer = tuple(item for item in m if atom(item[0]).free.isdisjoint([i, *others]))
        if not outer:
            return []
        c, x = monomial_term(outer), monomial_term(times(m, outer, -1))
        found: list[Fact] = []
        for index in (i, *others):
            found = [*(self.kernel.sum(index, fact) for fact in found)]
            found.append(factor_out(self.kernel, index, c, x))
            x = Sum(index, x)
        return [add_up(found)]

    def _without_squared_roots(self, fact: Fact) -> Fact:
        """The fact with x for each square of the root of x. That saves the search rounds."""
        corrections = []
        for m, c in gap_of(fact).items():
            for name, k in m:
                if abs(k) >= 2 and is_root(x := atom(name)):
                    if k > 0:
                        corrections.append((x, -c * monomial_term(times(m, ((name, -2),)))))
                        break
                    if len(normal(x.base)) == 1:
                        corrections.append((x, c * monomial_term(m) / x.base))
                        break
        if not corrections:
            return fact
        parts = [powers.root(self.kernel, x.base) * factor for x, factor in corrections]
        return self._without_squared_roots(fact + add_up(parts))

    def _scaled_roots(self, roots: list[Power]) -> list[Fact]:
        """‖c v‖ == c ‖v‖, wherever both roots occur and the sign of c is known."""
        found = []
        for x, y in permutations(roots, 2):
            c = square_ratio(normal(x.base), normal(y.base))
            if c is not None and (side := self.signs.side(c[1])):
                claim = x == side[0] * c[0] * monomial_term(c[1]) * y
                key = ("scaled", frozenset([x.digest, y.digest]))
                found.append(self.known.remembered(key, partial(self.prove, claim, [], THOROUGH)))
        return [fact for fact in dict.fromkeys(found) if fact is not None]

    def abs_value(self, kink: Abs) -> Fact | None:
        """|x| == x or |x| == -x, if the sign of x is at hand."""
        x = kink.operand
        side = next((y for y in (x, -x) if self.signs.of(y) is not None), None)
        return None if side is None else attempt(powers.abs_of_nonnegative, self.kernel, side)

    def _evident(self, *claims: Claim) -> list[Fact]:
        """Squares and sums of squares in the formulas, whose signs expanding would hide."""
        free = frozenset().union(*(claim.free for claim in claims))
        wanted = (x for x in subterms(*claims) if isinstance(x, Power | WholePower | Sum | Total))
        terms = [x for x in wanted if not x.shape and x.free <= free]
        for x in terms:
            if isinstance(x, Power):
                self.signs.of(x.base)  # learnt now, before the base is expanded
        signs = [self.signs.of(x) for x in terms if not isinstance(x, Power)]
        return [fact for fact in signs if fact is not None and not self.signs.is_plain(fact)]

    def _squared(self, wrong: Fact) -> list[Fact]:
        """x > 0 gives x² > 0. With roots about, x > y >= 0 is more useful as x² > y²."""
        claim = wrong.comparison
        if claim.lesser is ZERO or claim.greater is ZERO:
            return [wrong * wrong] if len(gap_of(wrong)) <= SHORT else []
        if not any(isinstance(x, Power | Abs) for x in atoms_in(gap_of(wrong))):
            return []
        floor = self.signs.of(claim.lesser)
        return [] if floor is None else [wrong * (wrong + floor + floor)]

    def _sums_of(self, using: Sequence[Fact], facts: list[Fact], lift: bool) -> list[Fact]:
        """Each entrywise fact summed as it is, and times whatever fits it into another sum."""
        general = [pair for fact in using for pair in self._summable(fact, facts[0].claim)]
        plain = [self._sum_over(summed, fact) for summed, fact in general]
        lifted: list[Fact] = []
        seen: set[Term] = set()
        for _ in range(3 * lift):
            atoms = [x for fact in (*facts, *lifted, *plain) for x in atoms_in(gap_of(fact))]
            for target in dict.fromkeys(x for x in atoms if isinstance(x, Sum) and x not in seen):
                seen.add(target)
                for summed, fact in general if len(lifted) < MOST_LIFTED else []:
                    found = [*self._lift(fact, summed, target)]
                    lifted += [x for x in found if all(gap_of(x) != gap_of(y) for y in lifted)]
        return plain + lifted

    def _summable(self, fact: Fact, goal: Claim) -> Iterator[tuple[list[Index], Fact]]:
        """The fact as a scalar, with each useful choice of indices to sum it over."""
        named, axes = [i for i in general_indices(fact) if i.size is not ENDLESS], []
        while fact.claim.shape:
            axes.append(self.known.new_index(fact.claim.shape[0], fact.claim, goal))
            fact = fact[axes[-1]]
        absent = [i for i in named if i not in goal.free]
        sizes = {x.index.size for x in subterms(goal) if isinstance(x, Sum)}
        sizes |= {size for x in subterms(goal) for size in x.shape}
        also = len(absent) < len(named) and all(i.size in sizes for i in named)
        for summed in [axes + absent] + [axes + named] * also:
            if summed:
                yield summed, fact

    def _sum_over(self, summed: Sequence[Index], fact: Fact) -> Fact:
        for index in summed:
            fact = self.kernel.sum(index, fact)
        return fact

    def _lift(self, fact: Fact, summed: list[Index], target: Term) -> Iterator[Fact]:
        def lifted(image: list[Index], multiplier: Term) -> Fact:
            instance = self.kernel.generalise(summed, [], fact)(*image)
            return self._sum_over(image, instance * multiplier)

        for m in gap_of(fact):
            for image, multiplier in lifting.multipliers(m, summed, target):
                signed = fact.comparison.sign == "==" or self.signs.of(multiplier) is not None
                if signed and (total := attempt(lifted, image, multiplier)) is not None:
                    yield total
