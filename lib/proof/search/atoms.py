"""Reading normal forms: what their atoms are about, and how one polynomial fits into another."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache, reduce
from math import isqrt
from typing import TypeGuard

from ..core.atoms import atom
from ..core.normal import normal
from ..core.polynomials import Monomial, Polynomial, atoms_of, times
from ..core.terms import (
    HALF,
    Call,
    Entrywise,
    Gradient,
    Identity,
    Index,
    Item,
    Power,
    Size,
    Sum,
    Symbol,
    Term,
    Variable,
)


def is_root(x: Term) -> TypeGuard[Power]:
    return isinstance(x, Power) and x.exponent is HALF


def atoms_in(*polynomials: Iterable[Monomial]) -> list[Term]:
    return [atom(name) for name in atoms_of(*polynomials)]


def sum_over(indices: Iterable[Index], body: Term) -> Term:
    return reduce(lambda inner, index: Sum(index, inner), reversed([*indices]), body)


def divides(part: Monomial, whole: Mapping[str, int]) -> bool:
    """Whether each factor of the part is a factor of the whole, on the same side of the line."""
    return all(0 < k / whole.get(name, -k) <= 1 for name, k in part)


def coefficient(p: Polynomial, name: str, k: int) -> Polynomial:
    """Of the atom's k-th power."""
    kept = ((m, c) for m, c in p.items() if dict(m).get(name, 0) == k)
    return {tuple(x for x in m if x[0] != name): c for m, c in kept}


def ratio(first: Polynomial, second: Polynomial) -> Fraction | None:
    """The number c with first = c * second, if there is one."""
    if not first or first.keys() != second.keys():
        return None
    ratios = {Fraction(c) / second[m] for m, c in first.items()}
    return ratios.pop() if len(ratios) == 1 else None


def square_ratio(first: Polynomial, second: Polynomial) -> tuple[Fraction, Monomial] | None:
    """The number c and the monomial m with first = (c m)² * second, if there are any."""
    for candidate in first if len(first) == len(second) else ():
        m = times(candidate, next(iter(second)), -1)
        c = ratio(first, {times(m, x): value for x, value in second.items()})
        if c and c > 0 and all(k % 2 == 0 for _, k in m):
            root = Fraction(isqrt(c.numerator), isqrt(c.denominator))
            return (root, tuple((name, k // 2) for name, k in m)) if root**2 == c else None
    return None


@cache
def free_indices(name: str) -> list[Index]:
    return atom(name).symbols_of(Index)


@cache
def _topic(name: str) -> str:
    x = atom(name)
    while isinstance(x, Item):
        x = x.array
    if isinstance(x, Call | Gradient):
        return type(x).__name__ + x.function.digest
    return x.digest if isinstance(x, Symbol | Identity) else type(x).__name__


def is_unknown(x: Term) -> bool:
    """Whether an atom is a variable or a function's value, or an entry of one."""
    while isinstance(x, Item):
        x = x.array
    return isinstance(x, Variable | Call | Gradient)


def vocabulary(names: Iterable[str]) -> set[str]:
    """What atoms are about, whatever their indices."""
    return set(map(_topic, names))


@cache
def topics(x: Term) -> set[str]:
    return vocabulary(atoms_of(normal(x)))


@cache
def subscripts(name: str) -> list[tuple[Term, Size]]:
    """The subscripts in an atom, each with the size that it runs over."""
    x = atom(name)
    found: list[tuple[Term, Size]] = [(i, i.size) for i in free_indices(name)]
    while isinstance(x, Item):
        found.append((x.position, x.array.shape[0]))
        x = x.array
    if isinstance(x, Call | Entrywise):
        parts = x.arguments if isinstance(x, Call) else x.children
        inner = atoms_of(*(normal(part) for part in parts if not part.shape))
        found += [pair for other in inner for pair in subscripts(other)]
    return found
