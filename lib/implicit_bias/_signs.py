"""Signs and limits of formulas in one real variable. Every test may answer "don't know"."""

from dataclasses import dataclass
from itertools import pairwise

import sympy as sp
from sympy.core.function import PoleError

z = sp.Symbol("z", real=True)

_SMOOTH_EVERYWHERE = (sp.exp, sp.atan, sp.asinh, sp.sinh, sp.cosh, sp.tanh, sp.erf, sp.sin, sp.cos)
_MOST_DERIVATIONS = 2
_MOST_OPERATIONS = 400  # beyond this, factoring may take minutes


@dataclass(frozen=True)
class Piece:
    """A formula on an open interval that has at least one finite end."""

    formula: sp.Expr
    low: sp.Expr
    high: sp.Expr

    def at(self, t: sp.Expr) -> sp.Expr:
        """A point that runs over the whole interval as t runs over the positive numbers."""
        if self.low.is_infinite:
            return self.high - t
        return self.low + t if self.high.is_infinite else (self.low + self.high * t) / (1 + t)

    def with_formula(self, formula: sp.Expr) -> "Piece":
        return Piece(formula, self.low, self.high)


def pieces(formula: sp.Expr) -> list[Piece]:
    """Cut the line at 0 and wherever the formula changes."""
    cuts = {sp.S.Zero}
    for condition in formula.atoms(sp.Rel):
        gap = (condition.lhs - condition.rhs).as_poly(z)
        if gap is None or gap.degree() != 1:
            raise ValueError(f"The pieces of a loss must be cut at numbers, not by {condition}.")
        cuts.add(-gap.TC() / gap.LC())
    found = []
    for low, high in pairwise([-sp.oo, *sorted(cuts), sp.oo]):
        piece = Piece(formula, low, high)
        truth = {x: x.subs(z, piece.at(sp.S.One)) for x in formula.atoms(sp.Rel)}
        found.append(piece.with_formula(formula.xreplace(truth)))
    return found


def _digits(exact: sp.Expr) -> sp.Expr | None:
    """A complex number to 30 digits, or None if cancellation hides them."""
    if exact.is_Rational:
        return exact.evalf(30)
    try:
        # sympy does not track the accuracy of special functions, so compare two precisions.
        rough, fine = (exact.evalf(digits, maxn=400, strict=True) for digits in (60, 120))
    except ArithmeticError:
        return None
    finite = all(part.is_Number and part.is_finite for part in (abs(rough), abs(fine)))
    return fine if finite and abs(rough - fine) < 1e-30 * abs(fine) else None


def value(formula: sp.Expr, point: sp.Expr) -> sp.Expr | None:
    """The value at a point, if it is real and its leading digits are sure."""
    number = _digits(formula.subs(z, point))
    return number if number is not None and number.is_Number else None


def is_undefined(formula: sp.Expr, point: sp.Expr) -> bool:
    """Whether the formula surely has no real value at a point."""
    exact = formula.subs(z, point)
    if exact in (sp.nan, sp.zoo, sp.oo, -sp.oo):
        return True
    number = _digits(exact)
    return number is not None and bool(abs(sp.im(number)) > 1e-20 * abs(number))


def limit(formula: sp.Expr, point: sp.Expr, side: str = "+") -> sp.Expr | None:
    """The one-sided limit, if sympy finds a real number or an infinity."""
    if point == -sp.oo:
        # sympy 1.14 gives ∞ as the limit of 2**z at -∞, but is right about 2**-z at +∞.
        formula, point = formula.subs(z, -z), sp.oo
    try:
        found = sp.limit(formula, z, point, side)
    except (NotImplementedError, ValueError, TypeError, RecursionError, PoleError):
        return None
    definite = found.is_number and not found.has(sp.AccumBounds, sp.Limit)
    return found if definite and found.is_extended_real else None


def is_smooth(piece: Piece) -> bool:
    """Whether the formula is seen to be real and infinitely differentiable on the interval."""
    formula = piece.formula
    if formula.is_number or formula == z:
        return bool(formula.is_real)
    if not all(is_smooth(piece.with_formula(x)) for x in formula.args):
        return False
    if formula.is_Pow and formula.exp.is_Integer:
        return bool(formula.exp > 0) or sign(piece.with_formula(formula.base)) in (-1, 1)
    if formula.is_Pow or isinstance(formula, sp.log):
        return sign(piece.with_formula(formula.args[0])) == 1
    return isinstance(formula, (sp.Add, sp.Mul, *_SMOOTH_EVERYWHERE))


def sign(piece: Piece, derivations: int = _MOST_DERIVATIONS) -> int | None:
    """The sign, 1, 0 or -1, that a smooth formula has on the whole interval, if it is found."""
    if (evident := _evident_sign(piece)) is not None:
        return evident
    if sp.count_ops(piece.formula) > _MOST_OPERATIONS:
        return None
    product = 1
    for factor in sp.Mul.make_args(sp.factor(sp.together(piece.formula))):
        base, power = factor.args if factor.is_Pow and factor.exp.is_Integer else (factor, 1)
        part = piece.with_formula(base)
        found = _evident_sign(part)
        if found is None and derivations:
            found = _sign_by_squares(part, derivations - 1) or _sign_by_slope(part, derivations - 1)
        if found is None:
            return None
        product *= found ** abs(int(power))
    return product


def _evident_sign(piece: Piece) -> int | None:
    moved = piece.formula.subs(z, piece.at(sp.Dummy(positive=True)))
    for form in (moved, sp.together(moved)):
        if form.is_positive or form.is_negative or form.is_zero:
            return 0 if form.is_zero else 1 if form.is_positive else -1
    return None


def _sign_by_squares(piece: Piece, derivations: int) -> int | None:
    """For positive a and b, a - b has the sign of a² - b², which may have no root left in it."""
    terms = sp.Add.make_args(piece.formula)
    signs = [_evident_sign(piece.with_formula(x)) for x in terms]
    if None in signs or all(x.exp.is_Integer for x in piece.formula.atoms(sp.Pow)):
        return None
    gain = sp.Add(*(x for x, side in zip(terms, signs, strict=True) if side == 1))
    return sign(piece.with_formula(sp.expand(gain**2 - (gain - piece.formula) ** 2)), derivations)


def _sign_by_slope(piece: Piece, derivations: int) -> int | None:
    """A monotone formula keeps its sign if it starts or ends on the right side of zero."""
    slope = sign(piece.with_formula(piece.formula.diff(z)), derivations)
    if not slope:
        return None
    for end, side, outcome in [(piece.low, "+", slope), (piece.high, "-", -slope)]:
        reached = limit(piece.formula, end, side)
        if reached is not None and (outcome * reached).is_extended_nonnegative:
            return outcome
    return None
