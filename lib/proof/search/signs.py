"""The signs that follow from what a proof knows, without a search."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain
from operator import mul

from ..core.atoms import atom, monomial_term
from ..core.kernel import Fact
from ..core.normal import normal, opened, under_norm
from ..core.polynomials import Monomial, atoms_of
from ..core.terms import (
    ONE,
    ZERO,
    Abs,
    Add,
    ArgMax,
    Comparison,
    Divide,
    Exp,
    Identity,
    Index,
    Item,
    Multiply,
    Named,
    Negate,
    PartialSum,
    Power,
    Size,
    Sum,
    Term,
    Total,
    WholePower,
    term,
)
from ..rules import exponential, indices, powers
from ..rules.sums import sum_between
from .atoms import is_unknown, ratio
from .knowledge import Knowledge, add_up, attempt, gap_of, strict

Signed = tuple[int, Fact]  # s and the fact s * x >= 0, or > 0


def _strongest(facts: Iterable[Fact | None]) -> Fact | None:
    """The first strict fact, or else the first weak one."""
    weak = None
    for fact in facts:
        if strict(fact):
            return fact
        weak = fact if weak is None else weak
    return weak


class Signs:
    """Finds the sign of an atom, a monomial or a term, as a fact."""

    def __init__(self, known: Knowledge) -> None:
        self.known, self.kernel = known, known.kernel
        self.one = self.kernel.arithmetic(ONE > 0)

    def of_atom(self, name: str) -> Signed | None:
        def compute() -> Signed | None:
            found = [*self._stated(name)]
            if not any(strict(fact) for _, fact in found):
                found += filter(None, [attempt(self._by_kind, atom(name))])
            return max(found, key=lambda pair: (strict(pair[1]), pair[0]), default=None)

        return self.known.remembered(name, compute)

    def _stated(self, name: str) -> Iterator[Signed]:
        x: Monomial = ((name, 1),)
        for fact in self.known.related([name]):
            gap = gap_of(fact)
            if x not in gap or not gap.keys() <= {x, ()}:
                continue
            slope, offset = gap[x], gap.get((), 0)
            if fact.comparison.sign == "==" and (offset > 0 or offset == 0 > slope):
                fact, slope, offset = fact * -1, -slope, -offset
            if offset <= 0:
                slack = Comparison(term(-offset), ">" if offset else ">=", ZERO)
                yield (
                    (1 if slope > 0 else -1),
                    (fact + self.kernel.arithmetic(slack)) / max(slope, -slope),
                )

    def _by_kind(self, x: Term) -> Signed | None:
        kernel = self.kernel
        match x:
            case Size(may_be_empty=may_be_empty):
                bound = kernel.bounds(x)[0]
                return 1, bound if may_be_empty else bound + self.one
            case Sum() if not self._has_unsigned_factor(x):
                summed, body = opened(x, *self.known.cases)
                sign = self.of_monomial(next(iter(body))) if len(body) == 1 else None
                return sign and (sign[0], self._summed(summed, sign[1]))
            case Divide(denominator=c):
                side = 1 if attempt(kernel.need, c > 0) is not None else -1
                return side, self.one / (c if side > 0 else -c)
            case Power(base, exponent) if attempt(kernel.need, base > 0) is not None:
                return 1, powers.power_sign(kernel, base, exponent, True)
        fact = self._by_rule(x)
        return None if fact is None else (1, fact)

    def _has_unsigned_factor(self, total: Sum) -> bool:
        """Whether nothing at all is known of an odd factor. Then the sum need not be opened."""
        body = total.body
        while isinstance(body, Sum):
            body = body.body
        odd = [name for m in normal(body) for name, k in m if k % 2 and is_unknown(atom(name))]
        return not all(self.known.speaks_only_of(name) for name in odd)

    def _summed(self, summed: Iterable[Index], fact: Fact) -> Fact:
        return reduce(lambda inner, i: self.kernel.sum(i, inner), summed, fact)

    def _by_rule(self, x: Term) -> Fact | None:
        """The signs of operations that are never negative."""
        kernel = self.kernel
        match x:
            case Index():
                return kernel.bounds(x)[0]
            case ArgMax(vector):
                return indices.argmax_bounds(kernel, vector)[0]
            case Abs(operand):
                above, below, _ = powers.abs_laws(kernel, operand)
                sign = self.of(operand)
                return above + sign if sign is not None and strict(sign) else (above + below) / 2
            case Power(base, exponent):
                return powers.power_sign(kernel, base, exponent, strict(self.of(base)))
            case PartialSum(index, body, start, stop):
                with self.known.supposing(*x.within):
                    inner = self.of(body)
                return None if inner is None else sum_between(kernel, index, inner, start, stop)
            case Exp(operand):
                return exponential.exp_positive(kernel, operand)
            case Item(Item(Identity(size), i), j):
                return indices.zero_or_one(kernel, size, i, j) + kernel.square(x)
        return None

    def of_monomial(self, m: Monomial) -> Signed | None:
        side, factors = 1, []
        for name, k in m:
            sign = self.of_atom(name)
            if sign is None or k < 0 and not strict(sign[1]):
                if k % 2 or k < 0:
                    return None
                factors.append(self.kernel.square(monomial_term(((name, k // 2),))))
                continue
            side *= sign[0] ** abs(k)
            factors += [sign[1] if k > 0 else self.one / (sign[0] * atom(name))] * abs(k)
        return side, _product(factors or [self.one])

    def side(self, m: Monomial) -> tuple[int, bool] | None:
        """What `of_monomial` would say, and whether strictly, without building the fact."""
        side, positive = 1, True
        for name, k in m:
            sign = self.of_atom(name)
            if sign is not None and strict(sign[1]):
                side *= sign[0] ** abs(k)
            elif k < 0 or k % 2 and sign is None:
                return None
            else:
                side, positive = side * (sign[0] ** k if sign else 1), False
        return side, positive

    def of(self, x: Term) -> Fact | None:
        """x > 0 or x >= 0, for a scalar: as a known fact, by its form, or monomial by monomial."""

        def compute() -> Fact | None:
            known = attempt(self._if_known, x)
            derived = (attempt(way, x) for way in (self._by_form, self._by_monomials))
            fact = _strongest(chain([known], derived))
            if fact is None:
                return None
            fact = self.kernel.restate(x > 0 if strict(fact) else x >= 0, fact)
            if known is None and not self.is_plain(fact):
                self.known.note_hidden_sign(fact)
            return fact

        return self.known.remembered(x, compute)

    def is_plain(self, fact: Fact) -> bool:
        """Whether the signs of its monomials already say as much."""
        return all(
            (side := self.side(m)) and side[0] * c > 0 and side[1] >= strict(fact)
            for m, c in gap_of(fact).items()
        )

    def _if_known(self, x: Term) -> Fact | None:
        gap = normal(x)
        pairs = ((fact, ratio(gap, gap_of(fact))) for fact in self.known.related(atoms_of(gap)))
        return _strongest(
            fact * c for fact, c in pairs if c and (c > 0 or fact.comparison.sign == "==")
        )

    def _by_monomials(self, x: Term) -> Fact | None:
        gap = normal(x)
        if not all((side := self.side(m)) and side[0] * c > 0 for m, c in gap.items()):
            return None
        parts = [sign[1] * max(c, -c) for m, c in gap.items() if (sign := self.of_monomial(m))]
        return add_up(parts or [self.kernel.arithmetic(ZERO >= 0)])

    def _all(self, terms: Iterable[Term]) -> list[Fact]:
        """The signs of all the terms, or of none."""
        found = []
        for x in terms:
            if (sign := self.of(x)) is None:
                return []
            found.append(sign)
        return found

    def _by_form(self, x: Term) -> Fact | None:
        match x:
            case Named(meaning=meaning):
                return self.of(meaning)
            case Item(Named(meaning=meaning), position):
                return self.of(meaning[position])
            case Add(terms):
                signs = self._all(y for y in terms if y is not Negate(ZERO))
                return add_up(signs) if signs else None
            case Multiply(left, right):
                if signs := self._all([left, right]):
                    return _product(signs)
                return self.kernel.square(left) if left is right else None
            case Divide(top, bottom):
                signs = self._all([top, bottom])
                return signs[0] / bottom if signs and strict(signs[1]) else None
            case WholePower(base, k):
                if (square := under_norm(base)) is not None and k % 2 == 0:
                    return self.of(square if k == 2 else square ** (k // 2))
                if k and (signs := self._all([base])):
                    return _product(signs * k)
                return None if k % 2 else self.kernel.square(base ** (k // 2))
            case Sum(index, body):
                return self._of_sum([index], body)
            case Total(array):
                return self._of_sum([], array)
        return self._by_rule(x)

    def _of_sum(self, summed: list[Index], body: Term) -> Fact | None:
        while body.shape:
            summed.append(self.known.new_index(body.shape[0], body))
            body = body[summed[-1]]
        sign = self.of(body)
        return None if sign is None else self._summed(summed, sign)


def _product(facts: list[Fact]) -> Fact:
    half = len(facts) // 2
    return _product(facts[:half]) * _product(facts[half:]) if half > 2 else reduce(mul, facts)
