"""exp and log. Convexity is the one inequality; the rest are identities."""

from ..core.kernel import Fact, Kernel
from ..core.terms import Term, Value, make, term


def exp(x: Value) -> Term:
    """The exponential, entry by entry."""
    return make(Term, "builtin", "exp", term(x), shape=term(x).shape)


def log(x: Value) -> Term:
    """The natural logarithm, entry by entry. Its argument must be known to be positive."""
    return make(Term, "builtin", "log", term(x), shape=term(x).shape)


def exp_positive(proof: Kernel, x: Value) -> Fact:
    """exp(x) > 0."""
    return proof._axiom(exp(x) > 0)


def exp_of_sum(proof: Kernel, x: Value, y: Value) -> Fact:
    """exp(x + y) == exp(x) exp(y)."""
    return proof._axiom(exp(term(x) + y) == exp(x) * exp(y))


def exp_tangent(proof: Kernel, x: Value, c: Value = 0) -> Fact:
    """exp lies above its tangent at c; by default, exp(x) >= 1 + x."""
    x, c = term(x), term(c)
    return proof._axiom(exp(x) >= (1 + x if c is term(0) else exp(c) * (1 + x - c)))


def exp_of_log(proof: Kernel, x: Value) -> Fact:
    """exp(log(x)) == x."""
    return proof._axiom(exp(log(x)) == x)


def log_of_exp(proof: Kernel, x: Value) -> Fact:
    """log(exp(x)) == x."""
    return proof._axiom(log(exp(x)) == x)


def log_of_product(proof: Kernel, x: Value, y: Value) -> Fact:
    """log(xy) == log(x) + log(y)."""
    return proof._axiom(log(term(x) * y) == log(x) + log(y))


def log_of_power(proof: Kernel, x: Value, r: Value) -> Fact:
    """log(x**r) == r log(x)."""
    return proof._axiom(log(term(x) ** r) == r * log(x))


def log_tangent(proof: Kernel, x: Value, c: Value = 1) -> Fact:
    """log lies below its tangent at c; by default, log(x) <= x - 1."""
    x, c = term(x), term(c)
    return proof._axiom(log(x) <= (x - 1 if c is term(1) else log(c) + (x - c) / c))


def at_origin(proof: Kernel) -> list[Fact]:
    """exp(0) == 1 and log(1) == 0."""
    return [proof._axiom(exp(0) == 1), proof._axiom(log(1) == 0)]
