"""The claims of Assumption 1, each reduced to the sign or the limit of a formula.

Parts 3 and 4 are read off κ = ℓℓ''/ℓ'², the slope of log ℓ' against log ℓ. If κ tends to ρ in the
tail then g(s) = s^ρ, and if κ is bounded then the ratio in part 3 is bounded below.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, pairwise

import sympy as sp
from sympy.core.function import AppliedUndef

from ._findings import Finding, LossReport, Method, Status
from ._signs import Piece, is_smooth, is_undefined, limit, pieces, sign, value, z

Outcome = tuple[Status, Method, str]
Quantity = Callable[[sp.Expr], sp.Expr]

MOST_OPERATIONS = 60
_OFFSETS = [sp.Rational(2) ** k for k in (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, 6)]
_FAR = 40  # where a limit is compared with the formula, against 1/4 of the way there


def examine(loss: sp.Expr) -> LossReport:
    formula = _formula(loss)
    parts = pieces(formula)
    smooth = all(map(is_smooth, parts))
    first = [
        Finding(1, "ℓ'' exists", *_joins(formula, parts, smooth)),
        Finding(1, "ℓ > 0", *_positive(parts, smooth, 0)),
        Finding(1, "ℓ' > 0", *_positive(parts, smooth, 1)),
        Finding(1, "ℓ'' > 0", *_positive(parts, smooth, 2)),
        Finding(1, "ℓ → 0 at −∞", *_vanishes(parts[0].formula)),
    ]
    part_1 = LossReport(tuple(first), None).status()
    if part_1 == "refuted":
        skipped: Outcome = ("not settled", "symbolic", "Not tried, since part 1 fails.")
        rest = [Finding(k, f"all of part {k}", *skipped) for k in (2, 3, 4)]
        return LossReport((*first, *rest), None)

    sound = part_1 == "established"  # signs of quotients need ℓ, ℓ' and ℓ'' to be nonzero
    power = _limit_at_infinity(_kappa(parts[0].formula), -1)
    rest = [
        Finding(2, "zℓ'/ℓ increases for z < 0", *_elasticity_increases(parts, sound)),
        Finding(2, "zℓ' → 0 at −∞", *_vanishes(z * parts[0].formula.diff(z))),
        Finding(3, "the limit g exists", *_tail(power)),
        Finding(3, "the ratio is bounded below", *_bounded(parts, _kappa, "ℓℓ''/ℓ'²")),
        Finding(4, "ψ is convex", *_convex(parts, sound)),
        Finding(4, "ψ is smooth", *_bounded(parts, _bend, "ℓ''/ℓ'")),
    ]
    rest = [
        replace(x, status="not settled", reason=f"{x.reason} That suffices if part 1 holds.")
        if x.part > 2 and x.status == "established" and not sound
        else x
        for x in rest
    ]
    found = power is not None and power.is_finite and power >= 1
    return LossReport((*first, *rest), sp.S.One / power if found else None)


def _formula(loss: object) -> sp.Expr:
    if not isinstance(loss, sp.Expr):
        raise TypeError(f"loss must be a sympy expression, such as exp(z), not {loss!r}.")
    if len(loss.free_symbols) != 1:
        names = ", ".join(sorted(map(str, loss.free_symbols))) or "none"
        raise ValueError(f"A loss has one symbol, but this has {names}. Give parameters values.")
    if loss.has(sp.Float):
        raise ValueError("A float is not exact. Write Rational(1, 2) for 0.5.")
    if loss.has(AppliedUndef, sp.Integral, sp.Sum, sp.Derivative):
        raise ValueError("A loss must be a closed formula, with no unknown function or integral.")
    if sp.count_ops(loss) > MOST_OPERATIONS:
        raise ValueError(f"A loss may have at most {MOST_OPERATIONS} operations.")
    formula = loss.xreplace(dict.fromkeys(loss.free_symbols, z))
    formula = formula.rewrite([sp.Abs, sp.Max, sp.Min, sp.Heaviside, sp.sign], sp.Piecewise)
    if formula.diff(z, 2).has(sp.Derivative):
        raise ValueError(f"sympy cannot differentiate {loss} twice. Write steps with Piecewise.")
    return formula


def _kappa(loss: sp.Expr) -> sp.Expr:
    return loss * loss.diff(z, 2) / loss.diff(z) ** 2


def _bend(loss: sp.Expr) -> sp.Expr:
    return loss.diff(z, 2) / loss.diff(z)


def _samples(parts: list[Piece], quantity: Quantity) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """Points inside the pieces, and the values there that could be computed."""
    for piece in parts:
        formula = quantity(piece.formula)
        for point in map(piece.at, _OFFSETS):
            if (number := value(formula, point)) is not None:
                yield point, number


def _unrefuted(count: int) -> Outcome:
    return "not settled", "numerical", f"No argument was found, nor a failure at {count} points."


def _joins(formula: sp.Expr, parts: list[Piece], smooth: bool) -> Outcome:
    for piece in parts:
        for point in map(piece.at, _OFFSETS):
            if is_undefined(piece.formula, point):
                return "refuted", "symbolic", f"ℓ has no real value at z = {point}."
    for left, right in pairwise(parts):
        for order, fault in enumerate(("ℓ jumps", "ℓ' jumps", "ℓ' has a corner")):
            before = limit(left.formula.diff(z, order), left.high, "-")
            after = limit(right.formula.diff(z, order), left.high, "+")
            gap = sp.nan if before is None or after is None else sp.simplify(before - after)
            # The pieces are open intervals, so the value at the cut itself belongs to neither.
            stray = order == 0 and gap == 0 and (formula.subs(z, left.high) - before).is_nonzero
            if gap.is_nonzero or gap.is_infinite or stray:
                return "refuted", "symbolic", f"{fault} at z = {left.high}."
            smooth &= gap == 0
    if smooth:
        return "established", "symbolic", "Each piece is smooth, and the pieces join."
    return "not settled", "symbolic", "A pole or a corner could not be ruled out."


def _positive(parts: list[Piece], smooth: bool, order: int) -> Outcome:
    derived = [x.with_formula(x.formula.diff(z, order)) for x in parts]
    cuts = [(x.high, limit(x.formula, x.high, "-")) for x in derived[:-1]]
    inside = smooth and all(sign(x) == 1 for x in derived)
    if inside and all(x is not None and x.is_positive for _, x in cuts):
        return "established", "symbolic", "Every factor has a fixed sign."
    samples = [*_samples(derived, lambda formula: formula)]
    for point, number in samples:
        if number <= 0:
            return "refuted", "numerical", f"It is {sp.N(number, 3)} at z = {point}."
    for point, reached in cuts:
        if reached is not None and reached.is_extended_nonpositive:
            return "refuted", "symbolic", f"It reaches {reached} at z = {point}."
    return _unrefuted(len(samples))


def _limit_at_infinity(formula: sp.Expr, side: int) -> sp.Expr | None:
    """A limit from sympy, dropped if the formula's values are seen to move away from it."""
    found = limit(sp.together(formula), side * sp.oo)
    near, far = (value(formula, sp.Integer(side * x)) for x in (_FAR // 4, _FAR))
    if found is None or found.is_infinite or near is None or far is None:
        return found
    return found if abs(far - found) <= abs(near - found) + 1e-20 else None


def _vanishes(formula: sp.Expr) -> Outcome:
    found = _limit_at_infinity(formula, -1)
    if found is None or found.is_zero is None:
        return "not settled", "symbolic", "No limit was found."
    return "established" if found.is_zero else "refuted", "symbolic", f"The limit is {found}."


def _never_negative(parts: list[Piece], quantity: Quantity) -> bool:
    return all(sign(x.with_formula(quantity(x.formula))) in (0, 1) for x in parts)


def _elasticity_increases(parts: list[Piece], sound: bool) -> Outcome:
    def slope(loss: sp.Expr) -> sp.Expr:
        return (z * loss.diff(z) / loss).diff(z)

    tail = [x for x in parts if x.high <= 0]
    if sound and _never_negative(tail, lambda loss: 1 - _kappa(loss)):
        return "established", "symbolic", "ℓ'/ℓ is positive and does not increase."
    if sound and _never_negative(tail, slope):
        return "established", "symbolic", "Its derivative is never negative."
    samples = [*_samples(tail, slope)]
    for point, number in samples:
        if number < 0:
            return "refuted", "numerical", f"Its derivative is {sp.N(number, 3)} at z = {point}."
    return _unrefuted(len(samples))


def _tail(power: sp.Expr | None) -> Outcome:
    if power is sp.oo:
        return "refuted", "symbolic", "ℓℓ''/ℓ'² → ∞, so g is 0 below 1: the tail is too heavy."
    if power is None or not (power - 1).is_nonnegative:
        return "not settled", "symbolic", "No limit of ℓℓ''/ℓ'² was found."
    return "established", "symbolic", f"ℓℓ''/ℓ'² → {power}, so g(s) = {sp.Symbol('s') ** power}."


def _bounded(parts: list[Piece], quantity: Quantity, name: str) -> Outcome:
    outermost = [(parts[0], -1), (parts[-1], 1)]
    ends = (_limit_at_infinity(quantity(piece.formula), side) for piece, side in outermost)
    if all(x is not None and x.is_finite for x in ends):
        return "established", "symbolic", f"{name} is continuous, with finite limits at ±∞."
    return "not settled", "symbolic", f"A bound on {name} would suffice, but none was found."


def _convex(parts: list[Piece], sound: bool) -> Outcome:
    if sound and _never_negative(parts, lambda loss: -_kappa(loss).diff(z)):
        return "established", "symbolic", "ℓℓ''/ℓ'² does not increase."
    # The Hessian of ψ is semidefinite at p exactly when Σ h(pᵢ) ≤ h(ψ(p)), for h = ℓ'²/ℓ''. Take
    # as many copies of one point as fit under the loss of another, and one more to fill the gap.
    losses = dict(_samples(parts, lambda loss: loss))
    h = dict(_samples(parts, lambda loss: loss / _kappa(loss)))
    points = sorted(x for x in losses if x in h and losses[x] > 0)
    failures = []
    for low, high in combinations(points, 2):
        ratio = losses[high] / losses[low]
        if ratio < 1e6 and int(ratio) * h[low] > h[high] * (1 + 1e-12):
            failures.append((int(ratio) + 1, low))
    if failures:
        count, point = min(failures)
        return "refuted", "numerical", f"It fails for n = {count}, with all but one pᵢ at {point}."
    return _unrefuted(len(points))
