"""The signs that follow from what a proof knows, without a search."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce
from operator import mul

from ..core import powers
from ..core.atoms import ATOMS
from ..core.kernel import Fact
from ..core.normal import under_norm
from ..core.terms import Term, compare, term
from ..rules import exponential, indices
from .knowledge import Knowledge, add_up, attempt, gap_of, strict
from .polynomials import (
    ONE,
    Monomial,
    atom_term,
    atoms_of,
    expression_term,
    from_expression,
    monomial_term,
    opened,
    polynomial,
    ratio,
    symbol,
)

Signed = tuple[int, Fact]  # s and the fact s * x >= 0, or > 0


def _strongest(facts: Iterable[Fact | None]) -> Fact | None:
    """The first strict fact, or else the first weak one."""
    weak = None
    for fact in facts:
        if strict(fact):
            return fact
        weak = fact if weak is None else weak
    return weak


class Signs(Knowledge):
    """Finds the sign of an atom, a monomial or a term, as a fact."""

    def _atom_sign(self, name: str) -> Signed | None:
        def compute() -> Signed | None:
            found = [*self._stated_signs(name)]
            if not any(strict(fact) for _, fact in found):
                found += filter(None, [attempt(self._sign_by_kind, name)])
            return max(found, key=lambda pair: (strict(pair[1]), pair[0]), default=None)

        return self._remembered(("atom", name), compute)

    def _stated_signs(self, name: str) -> Iterator[Signed]:
        x: Monomial = ((name, 1),)
        for fact in self._related([name]):
            gap = gap_of(fact)
            if x not in gap or not gap.keys() <= {x, ONE}:
                continue
            slope, offset = gap[x], gap.get(ONE, Fraction(0))
            if fact.claim.op == "==" and (offset > 0 or offset == 0 > slope):
                fact, slope, offset = fact * -1, -slope, -offset
            if offset <= 0:
                slack = self.arithmetic(compare(term(-offset), ">" if offset else ">=", term(0)))
                yield (1 if slope > 0 else -1), (fact + slack) / abs(slope)

    def _sign_by_kind(self, name: str) -> Signed | None:
        found, x = ATOMS[symbol(name)], atom_term(name)
        parts = [] if found.bound else [expression_term(part) for part in found.parts]
        if found.kind == "size":
            bound = self.bounds(x)[0]
            return 1, bound if x.args[1] else bound + self.arithmetic(term(1) > 0)
        if found.kind == "sum":
            summed, body = opened(name)
            sign = self._monomial_sign(next(iter(from_expression(body))))
            return sign and (sign[0], reduce(lambda f, i: self.sum(i, f), summed, sign[1]))
        if found.kind == "inverse":
            side = 1 if attempt(self.need, parts[0] > 0) is not None else -1
            return side, self.arithmetic(term(1) > 0) / (parts[0] if side > 0 else -parts[0])
        if found.kind == "power" and attempt(self.need, parts[0] > 0) is not None:
            return 1, powers.power_sign(self, parts[0], parts[1], True)
        fact = self._sign_by_rule(x, parts)
        return None if fact is None else (1, fact)

    def _sign_by_rule(self, x: Term, parts: list[Term]) -> Fact | None:
        """The signs of operations that are never negative."""
        if x.op == "index":
            return self.bounds(x)[0]
        if x.op == "argmax":
            return indices.argmax_bounds(self, parts[0])[0]
        if x.op == "abs":
            above, below, _ = powers.abs_laws(self, parts[0])
            return _strongest([self._plus(above, parts[0]), (above + below) / 2])
        if x.op == "power":
            return powers.power_sign(self, parts[0], parts[1], strict(self._sign(parts[0])))
        if x.op == "builtin" and x.args[0] == "exp":
            return exponential.exp_positive(self, parts[0])
        if x.op == "item" and x.args[0].op == "item" and x.args[0].args[0].op == "identity":
            entry = indices.zero_or_one(self, x.args[0].shape[0], x.args[0].args[1], x.args[1])
            return entry + self.square(x)
        return None

    def _plus(self, fact: Fact, x: Term) -> Fact | None:
        sign = self._sign(x)
        return None if sign is None else fact + sign

    def _monomial_sign(self, m: Monomial) -> Signed | None:
        side, factors = 1, [self.arithmetic(term(1) > 0)]
        for name, k in m:
            sign = self._atom_sign(name)
            if sign is None or k < 0 and not strict(sign[1]):
                if k % 2 or k < 0:
                    return None
                factors.append(self.square(monomial_term(((name, k // 2),))))
                continue
            side *= sign[0] ** abs(k)
            base = sign[1] if k > 0 else factors[0] / (sign[0] * atom_term(name))
            factors += [base] * abs(k)
        return side, reduce(mul, factors)

    def _monomial_side(self, m: Monomial) -> tuple[int, bool] | None:
        """What `_monomial_sign` would say, without building the fact."""
        side, positive = 1, True
        for name, k in m:
            sign = self._atom_sign(name)
            if sign is not None and strict(sign[1]):
                side *= sign[0] ** abs(k)
            elif k < 0 or k % 2 and sign is None:
                return None
            else:
                side, positive = side * (sign[0] ** k if sign else 1), False
        return side, positive

    def _sign(self, x: Term) -> Fact | None:
        """x > 0 or x >= 0, for a scalar: as a known fact, by its form, or monomial by monomial."""

        def compute() -> Fact | None:
            ways = (self._sign_if_known, self._sign_by_form, self._sign_by_monomials)
            fact = _strongest(attempt(way, x) for way in ways)
            if fact is None:
                return None
            fact = self.restate(x > 0 if strict(fact) else x >= 0, fact)
            if not self._plain(fact) and self._sign_if_known(x) is None:
                self._hidden_signs.append(fact)
                self._memo = {key: old for key, old in self._memo.items() if old is not None}
            return fact

        return self._remembered(("sign", x.digest), compute)

    def _plain(self, fact: Fact) -> bool:
        """Whether the signs of its monomials already say as much."""
        gap = gap_of(fact)
        sides = [self._monomial_side(m) for m in gap]
        return all(
            s and s[0] * c > 0 and s[1] >= strict(fact)
            for s, c in zip(sides, gap.values(), strict=True)
        )

    def _sign_if_known(self, x: Term) -> Fact | None:
        gap = polynomial(x)
        pairs = ((fact, ratio(gap, gap_of(fact))) for fact in self._related(atoms_of(gap)))
        return _strongest(fact * c for fact, c in pairs if c and (c > 0 or fact.claim.op == "=="))

    def _sign_by_monomials(self, x: Term) -> Fact | None:
        gap = polynomial(x)
        if not all((side := self._monomial_side(m)) and side[0] * c > 0 for m, c in gap.items()):
            return None
        parts = [sign[1] * abs(c) for m, c in gap.items() if (sign := self._monomial_sign(m))]
        return add_up([self.arithmetic(term(0) >= 0), *parts])

    def _sign_by_form(self, x: Term) -> Fact | None:
        args = x.args
        if x.op == "named":
            return self._sign(args[1])
        if x.op == "item" and args[0].op == "named":
            return self._sign(args[0].args[1][args[1]])
        if x.op == "subtract" and args[1] is term(0):
            return self._sign(args[0])
        if x.op in ("add", "multiply", "divide"):
            first, second = self._sign(args[0]), self._sign(args[1])
            if first is None or second is None or x.op == "divide" and not strict(second):
                return self.square(args[0]) if x.op == "multiply" and args[0] is args[1] else None
            if x.op == "divide":
                return first / args[1]
            return first + second if x.op == "add" else first * second
        if x.op == "repeat":
            if (square := under_norm(args[0])) is not None and args[1] % 2 == 0:
                return self._sign(square if args[1] == 2 else square ** (args[1] // 2))
            base = self._sign(args[0])
            if base is not None and args[1]:
                return reduce(mul, [base] * args[1])
            return None if args[1] % 2 else self.square(args[0] ** (args[1] // 2))
        if x.op in ("sum", "total"):
            summed, body = [*args[0]] if x.op == "sum" else [], args[-1]
            while body.shape:
                summed.append(self._new_index(body.shape[0], body))
                body = body[summed[-1]]
            sign = self._sign(body)
            return None if sign is None else reduce(lambda f, i: self.sum(i, f), summed, sign)
        return self._sign_by_rule(x, [arg for arg in args if isinstance(arg, Term)])
