"""A chosen index, and a pair of indices that may coincide."""

from ..core.errors import require
from ..core.kernel import Fact, Kernel
from ..core.terms import Term, make, term


def argmax(vector: Term) -> Term:
    """The first position of the largest entry, to be used as a subscript."""
    fits = len(term(vector).shape) == 1 and not vector.shape[0].args[1]
    require(fits, "{} is not a vector that is sure to have an entry.", vector)
    return make(Term, "argmax", vector)


def argmax_bounds(proof: Kernel, vector: Term) -> list[Fact]:
    """The position of the largest entry is in range."""
    k = argmax(vector)
    return [proof._axiom(k >= 0), proof._axiom(k <= vector.shape[0] - 1)]


def largest(proof: Kernel, vector: Term) -> Fact:
    """Every entry is at most vector[argmax(vector)]."""
    return proof._axiom(vector <= vector[argmax(vector)])


def identity(size: Term) -> Term:
    """The identity matrix. Its row identity(n)[i] is the i-th basis vector."""
    require(term(size).op == "size", "{} is not a size.", size)
    return make(Term, "identity", shape=(size, size))


def zero_or_one(proof: Kernel, size: Term, i: Term, j: Term) -> Fact:
    """An entry of the identity matrix equals its square."""
    entry = identity(size)[i, j]
    return proof._axiom(entry == entry**2)


def on_diagonal(proof: Kernel, i: Term, j: Term, x: Term) -> Fact:
    """Where the (i, j) entry of the identity is not zero, i is j."""
    require(term(i).op == "index", "{} is not an index.", i)
    entry = identity(i.args[1])[i, j]
    return proof._axiom(entry * x == entry * x.at(i, j))
