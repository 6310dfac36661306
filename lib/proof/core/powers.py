"""The rules for absolute values and real powers.

x**r is defined for x > 0, and for x = 0 when r > 0. No rule speaks of a negative base.
"""

from fractions import Fraction

import sympy as sp

from .atoms import Expr, atom, spelling
from .errors import require
from .kernel import Fact, Kernel
from .normal import lowest_terms, multiply, normal
from .terms import Claim, Term, Value, term


def abs_laws(proof: Kernel, x: Term) -> list[Fact]:
    """|x| >= x, |x| >= -x and |x|² == x²."""
    return [proof._axiom(law) for law in (abs(x) >= x, abs(x) >= -x, abs(x) ** 2 == x**2)]


def abs_of_nonnegative(proof: Kernel, x: Term) -> Fact:
    """|x| == x if x >= 0."""
    return proof._axiom(abs(x) == x, x >= 0)


def power_sign(proof: Kernel, x: Term, r: Term, strict: bool) -> Fact:
    """A power of a positive base is positive, and of a nonnegative one nonnegative."""
    return proof._axiom(x**r > 0, x > 0) if strict else proof._axiom(x**r >= 0, x >= 0)


def power_of_zero(proof: Kernel, x: Term, r: Term) -> Fact:
    """0**r == 0 if r > 0."""
    return proof._axiom(x**r == 0, x == 0, r > 0)


def root(proof: Kernel, x: Term) -> Fact:
    """The square of a square root. That the root is defined is the only condition."""
    return proof._axiom((x ** Fraction(1, 2)) ** 2 == x)


def tangent(proof: Kernel, x: Value, c: Value, r: Value) -> Fact:
    """For 0 < r <= 1 the power x**r is concave, so it lies below its tangent at c > 0."""
    x, c, r = term(x), term(c), term(r)
    return proof._axiom(x**r <= c**r + r * c**r / c * (x - c), x >= 0, c > 0, r > 0, r <= 1)


def convex_tangent(proof: Kernel, x: Value, c: Value, r: Value) -> Fact:
    """For r >= 1 or r <= 0 the power x**r is convex, so it lies above its tangent at c > 0."""
    x, c, r = term(x), term(c), term(r)
    convex = proof.need_any(r >= 1, r <= 0)
    return proof._axiom(x**r >= c**r + r * c**r / c * (x - c), x >= 0, c > 0, convex)


def equal_logarithms(proof: Kernel, claim: Claim) -> Fact:
    """Two products of powers of positive numbers are equal if their formal logarithms are."""
    require(claim.op == "==", "A power law is an equality, and {} is not one.", claim)
    bases: list[Term] = []
    difference = formal_logarithm(claim.left, bases) - formal_logarithm(claim.right, bases)
    require(lowest_terms(difference) == 0, "The exponents on the two sides of {} differ.", claim)
    return proof._axiom(claim, *(base > 0 for base in bases))


def formal_logarithm(x: Term, bases: list[Term]) -> Expr:
    """log x as a combination of the logarithms of its bases, which are added to the list."""
    args = x.args
    if x.op == "named":
        return formal_logarithm(args[1], bases)
    if x.op == "item" and args[0].op == "named":
        return formal_logarithm(args[0].args[1][args[1]], bases)
    if x.op in ("multiply", "divide"):
        first, second = formal_logarithm(args[0], bases), formal_logarithm(args[1], bases)
        return first + second if x.op == "multiply" else first - second
    if x.op in ("repeat", "power"):
        return multiply([normal(term(args[1])), formal_logarithm(args[0], bases)])
    bases.append(x)
    content, rest = lowest_terms(normal(x)).primitive()
    powers = {**(sp.factorrat(content) if content else {}), rest: 1}
    return sp.Add(*(k * atom("mark", spelling(sp.S(b))) for b, k in powers.items() if b != 1))
