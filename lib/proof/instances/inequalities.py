"""Exact tests of an inequality for all values of a few unknowns. Each may answer "don't know"."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.polys.rings import PolyRing

from .numbers import Number, Undecided, sign

Constraint = tuple[Number, str]  # a gap, and its relation to 0
CORNERS = (sp.Abs, sp.Max, sp.Min, sp.Piecewise)


def semidefinite(matrix: list[list[Number]]) -> bool:
    """Symmetric elimination: every pivot is positive, or is zero along with its whole row."""
    while matrix:
        (pivot, *row), *rest = matrix
        if sign(pivot) < 0 or sign(pivot) == 0 and any(map(sign, row)):
            return False
        scale = 1 / pivot if sign(pivot) else 0
        matrix = [
            [_less(x, a * b * scale) for x, b in zip(line[1:], row, strict=True)]
            for line, a in zip(rest, row, strict=True)
        ]
    return True


def _less(x: Number, y: Number) -> Number:
    return x - y if x.is_Rational and y.is_Rational else sp.expand(x - y)


@lru_cache(maxsize=1024)
def _polynomial(gap: Number, unknowns: tuple[Number, ...]) -> Any:
    """The gap as a sparse polynomial, if it is one. Sympy's expressions are far slower."""
    if not gap.is_polynomial(*unknowns):
        return None
    for domain in (sp.QQ, sp.EX):
        with suppress(ValueError):
            return PolyRing(unknowns, domain).from_expr(gap)
    return None


def _degree(gap: Number, unknowns: Sequence[Number]) -> int | None:
    p = _polynomial(gap, (*unknowns,))
    return None if p is None else int(max(map(sum, p), default=0))


def _form(quadratic: Any) -> list[list[Number]]:
    """The symmetric matrix of a quadratic, with a last row and column for its lower terms."""
    last = quadratic.ring.ngens
    matrix = [[sp.S.Zero] * (last + 1) for _ in range(last + 1)]
    for exponents, c in quadratic.items():
        i, j, *_ = *(k for k, e in enumerate(exponents) for _ in range(e)), last, last
        matrix[i][j] = matrix[j][i] = quadratic.ring.domain.to_sympy(c) / (1 if i == j else 2)
    return matrix


def as_form(gap: Number, unknowns: tuple[Number, ...]) -> list[list[Number]] | None:
    """That matrix, if the gap is a quadratic."""
    gap = gap if _degree(gap, unknowns) is not None else sp.expand(gap)
    return _form(_polynomial(gap, unknowns)) if _degree(gap, unknowns) in (0, 1, 2) else None


def nonnegative(gap: Number) -> bool | None:
    """Whether the gap is at least 0 everywhere."""
    unknowns = tuple(sorted(gap.free_symbols, key=sp.default_sort_key))
    if not unknowns:
        return sign(gap) >= 0
    expanded = gap if _degree(gap, unknowns) is not None else sp.expand(gap)
    degree = _degree(expanded, unknowns)
    if degree is not None and degree <= 2:
        return semidefinite(_form(_polynomial(expanded, unknowns)))
    one_unknown = degree is not None and len(unknowns) == 1
    if one_unknown and (p := sp.Poly(expanded)).domain in (sp.ZZ, sp.QQ):
        crossings = sum(factor.count_roots() for factor, k in p.sqf_list()[1] if k % 2)
        return bool(p.LC() > 0 and crossings == 0)
    return True if gap.is_nonnegative or _bounded_below(expanded) else None


def _bounded_below(gap: Number) -> bool:
    """Whether a polynomial in sines and cosines is nonnegative by the sizes of its coefficients."""
    waves = sorted(gap.atoms(sp.sin, sp.cos), key=sp.default_sort_key)
    stand_ins = {wave: sp.Dummy() for wave in waves}
    plain = gap.xreplace(stand_ins)
    if not waves or not plain.free_symbols <= set(stand_ins.values()) or not plain.is_polynomial():
        return False
    least = sp.S.Zero
    for exponents, c in sp.Poly(plain, *stand_ins.values()).terms():
        even = all(k % 2 == 0 for k in exponents)
        least += c if not any(exponents) else 0 if even and sign(c) > 0 else -abs(c)
    return sign(least) >= 0


def convex(gap: Number, unknowns: Sequence[Number]) -> bool:
    """Recognise a convex quadratic plus convex powers, exps and logs of affine forms."""
    quadratic = sp.S.Zero
    if _degree(gap, unknowns) not in (0, 1, 2):
        gap = sp.expand(gap, power_exp=False, power_base=False, log=False)
    for part in [gap] if _degree(gap, unknowns) in (0, 1, 2) else sp.Add.make_args(gap):
        c, core = part.as_independent(*unknowns, as_Add=False)
        if _degree(part, unknowns) in (0, 1, 2):
            quadratic += part
        elif not _convex_part(sign(c), core, unknowns):
            return False
    return semidefinite([row[:-1] for row in _form(_polynomial(quadratic, (*unknowns,)))[:-1]])


def _convex_part(side: int, core: Number, unknowns: Sequence[Number]) -> bool:
    if isinstance(core, sp.log) and all(
        _exponential(x, unknowns) for x in sp.Add.make_args(sp.expand(core.args[0]))
    ):
        return side > 0  # a log-sum-exp
    if not core.args or _degree(core.args[0], unknowns) != 1:
        return False
    if core.is_Pow and core.exp.is_number and core.exp.is_integer is False:  # so the base is >= 0
        return side * sign(core.exp * (core.exp - 1)) >= 0
    return isinstance(core, sp.exp | sp.Abs) and side > 0 or isinstance(core, sp.log) and side < 0


def _exponential(part: Number, unknowns: Sequence[Number]) -> bool:
    c, core = part.as_independent(*unknowns, as_Add=False)
    factors = [] if core == 1 else sp.Mul.make_args(core)
    return sign(c) > 0 and all(
        isinstance(x, sp.exp) and _degree(x.args[0], unknowns) == 1 for x in factors
    )


def least_at(gap: Number, constraints: Sequence[Constraint], point: dict[Number, Number]) -> bool:
    """Whether convexity and the KKT conditions at a point show that gap >= 0 under the constraints.

    With multipliers >= 0, the gap less the weighted constraints is convex and stationary at the
    point, so it is nowhere below its value there.
    """
    unknowns = (*point,)
    try:
        if gap.has(*CORNERS) or not _is_finite(floor := gap.xreplace(point)) or sign(floor) < 0:
            return False
        values = [(c, relation, c.xreplace(point)) for c, relation in constraints]
        active = [(c, r) for c, r, value in values if _is_finite(value) and _binds(value, r)]
        if any(c.has(*CORNERS) for c, _ in active):
            return False
        gradients = [_gradient(c, unknowns) for c in (*(c for c, _ in active), gap)]
        slopes = []
        for partials in zip(*gradients, strict=True):
            slopes.append(row := [x.xreplace(point) for x in partials])
            if not all(map(_is_finite, row)) or not any(row[:-1]) and sign(row[-1]):
                return False
        if (weights := _multipliers(sp.Matrix(slopes)) if active else []) is None:
            return False
        pairs = [*zip(weights, active, strict=True)]
        signs = all(relation == "==" or sign(w) >= 0 for w, (_, relation) in pairs)
        lagrangian = gap - sum(w * c for w, (c, _) in pairs)
        return signs and sign(lagrangian.xreplace(point)) >= 0 and convex(lagrangian, unknowns)
    except Undecided:
        return False


def _binds(value: Number, relation: str) -> bool:
    return relation == "==" or sign(value) <= 0


_slope = lru_cache(maxsize=4096)(sp.diff)


def _is_finite(x: Number) -> bool:
    return not x.has(sp.zoo, sp.nan, sp.oo, -sp.oo, sp.I)


@lru_cache(maxsize=1024)
def _gradient(gap: Number, unknowns: tuple[Number, ...]) -> list[Number]:
    if (p := _polynomial(gap, unknowns)) is not None:
        return [p.diff(x).as_expr() for x in p.ring.gens]
    parts = sp.Add.make_args(gap)
    return [sp.Add(*(_slope(part, x) for part in parts if part.has_free(x))) for x in unknowns]


def _multipliers(slopes: sp.Matrix) -> list[Number] | None:
    """Weights that make the last column from the others."""
    if not all(x.is_Rational for x in slopes):
        slopes = slopes.expand()
    reduced, pivots = slopes.rref(iszerofunc=lambda x: sign(x) == 0, simplify=False)
    if (last := slopes.cols - 1) in pivots:
        return None
    solved = {k: reduced[row, last] for row, k in enumerate(pivots)}
    return [solved.get(k, sp.S.Zero) for k in range(last)]
