"""sin and cos: the circle, and how fast they can change."""

from ..core.kernel import Fact, Kernel
from ..core.terms import Term, Value, make, term


def sin(x: Value) -> Term:
    """The sine, entry by entry."""
    return make(Term, "builtin", "sin", term(x), shape=term(x).shape)


def cos(x: Value) -> Term:
    """The cosine, entry by entry."""
    return make(Term, "builtin", "cos", term(x), shape=term(x).shape)


def circle(proof: Kernel, x: Value) -> list[Fact]:
    """sin² + cos² == 1, both lie between -1 and 1, and their values at 0."""
    laws = [sin(x) ** 2 + cos(x) ** 2 == 1, sin(0) == 0, cos(0) == 1]
    laws += [bound for y in (sin(x), cos(x)) for bound in (y >= -1, y <= 1)]
    return [proof._axiom(law) for law in laws]


def chord(proof: Kernel, x: Value, y: Value) -> Fact:
    """A chord is no longer than its arc: (sin x - sin y)² + (cos x - cos y)² <= (x - y)²."""
    return proof._axiom((sin(x) - sin(y)) ** 2 + (cos(x) - cos(y)) ** 2 <= (term(x) - y) ** 2)
