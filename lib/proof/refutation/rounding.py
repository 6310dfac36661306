"""From a point in floating point to simple exact numbers that still meet the constraints.

Numbers are fixed at simple values, a group at a time, and the others move to make up for it. Those
that are left are determined by equations, and are recognised as fractions or square roots.
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
import sympy as sp

from ..instances.numbers import Array, Number
from .constraints import Constraints
from .descent import descend

MARGINS = 1e-3 * 0.1 ** np.arange(8)


def rounded(constraints: Constraints, point: Array, origin: Array) -> Array:
    """`origin` holds the values that are simplest of all: an example's own, or zeros."""
    movable = constraints.unknowns.movable()
    wanted = movable & constraints.unknowns.belongs_to(constraints.unknowns.symbols)
    groups = [np.flatnonzero(wanted)] if wanted.any() else []
    while groups:
        group = groups.pop()
        options = _simple_values(point[group], origin[group])
        trials = np.repeat(point[None], len(options), axis=0)
        trials[:, group], movable[group] = options, False
        if (moved := descend(constraints, trials, movable, MARGINS, ranked=True)) is not None:
            point = moved
        else:
            movable[group] = True
            groups += np.array_split(group, 2)[::-1] if len(group) > 1 else []
    return point


def exactly(point: Array, origin: list[Number | None]) -> list[Number]:
    pairs = zip(point.tolist(), origin, strict=True)
    return [own if own is not None and x == float(own) else _recognised(x) for x, own in pairs]


def _simple_values(x: Array, origin: Array) -> Array:
    options = [origin, np.round(x), np.round(2 * x) / 2]
    if len(x) > 1:
        options.append(np.round(4 * x) / 4)
    else:
        options += [np.floor(x), np.ceil(x), np.round(12 * x) / 12]
        options += [_digits(x, k, way) for k in (1, 2, 4, 6) for way in (np.floor, np.ceil)]
    return np.array([*dict.fromkeys(map(tuple, np.array(options).tolist()))])


def _digits(x: Array, count: int, way: Callable[[Array], Array]) -> Array:
    unit = 10 ** (np.floor(np.log10(np.abs(x) + 1e-12)) + 1 - count)
    return way(x / unit) * unit


def _recognised(x: float) -> Number:
    decimal, near = Fraction(f"{x:.6g}"), Fraction(x).limit_denominator(1000)
    if abs(decimal - x) <= 1e-14 * abs(x):
        return sp.Rational(decimal)
    if abs(near - x) < 1e-9:
        return sp.Rational(near)
    for centre in (Fraction(k, 2) for k in (0, 1, -1, 2, -2)):  # the root of a simple quadratic
        square = (Fraction(x) - centre) ** 2
        if abs((simple := square.limit_denominator(3000)) - square) < 1e-10:
            return centre + sp.sqrt(sp.Rational(simple)) * (1 if x > centre else -1)
    return sp.Rational(Fraction(x).limit_denominator(10**5))
