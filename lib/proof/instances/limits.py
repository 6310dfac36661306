"""Whether a claim about a limit, or about every step of a sequence, is true in an instance.

The functions are called on an unknown, and sympy takes the limits of the formulas that result.
"""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from ..core.analysis import Approach, Eventually, Infinity, Tends
from ..core.nodes import subterms
from ..core.terms import ArgMax, Claim, Comparison, Item, Term
from .instance import Instance
from .numbers import Array, Number, Undecided, Undefined, sign

FAR = sp.Dummy("x", positive=True)  # every approach is written as FAR going to infinity
SIGNS = {"nonzero": (-1, 1), "nonnegative": (0, 1), "positive": (1,)}
RELATIONS = {">": "positive", ">=": "nonnegative", "==": "zero"}


def _entries(x: Term, instance: Instance) -> tuple[list[Number], list[tuple[Number, str]]]:
    """The entries as formulas in the unknowns, and the conditions under which they are defined."""
    unknown = {y for y, value in instance.values.items() if getattr(value, "free_symbols", None)}
    for y in subterms(x):
        chooses = y.position if isinstance(y, Item) else y if isinstance(y, ArgMax) else None
        if chooses is not None and not unknown.isdisjoint(chooses.free):
            raise Undecided(f"The position {chooses} is no single formula.")
    apart = instance.apart()
    return [*apart(x).flat], apart.conditions + apart.domains


def is_identically(claim: Claim, instance: Instance) -> bool:
    """Whether sympy sees that a comparison is defined and true for all values of its unknowns."""
    if not isinstance(claim, Comparison):
        return False
    gaps, conditions = _entries(claim.gap, instance)
    conditions += [(gap, RELATIONS[claim.relation]) for gap in gaps]
    return all(
        any(getattr(form(x), f"is_{quality}") for form in (sp.sympify, sp.factor, sp.simplify))
        for x, quality in conditions
    )


def _limit(x: Number) -> Number:
    if x.free_symbols - {FAR}:
        raise Undecided(f"The limit of {x} has a parameter.")
    # sympy is unreliable on what oscillates or jumps, and an index sees only whole numbers.
    if x.has(sp.floor, sp.ceiling, sp.Piecewise, sp.Mod, sp.Max, sp.Min, sp.sign):
        raise Undecided(f"No limit is taken of {x}, which may jump.")
    try:
        value = sp.limit(x, FAR, sp.oo)
    except (NotImplementedError, ValueError, TypeError, sp.PoleError):
        value = sp.nan
    if value.has(sp.Limit, sp.AccumBounds, sp.nan, sp.zoo) or not value.is_extended_real:
        raise Undecided(f"sympy finds no limit of {x}.")
    return value


def _final_sign(x: Number) -> int:
    x = sp.simplify(x)
    if not x.free_symbols:
        return sign(x)
    value = _limit(x)
    if value.is_finite and sign(value) == 0:
        value = _limit(1 / x)
    return int(sp.sign(value)) if value.is_infinite else sign(value)


def _near(x: Term, approach: Approach, instance: Instance) -> Iterator[list[Number]]:
    """The entries of x near the target, from each side."""
    target = approach.target
    if isinstance(target, Infinity):
        points = [target.sign * FAR]
    else:
        sides = {"+": [1], "-": [-1], "": [1, -1]}[approach.side]
        points = [instance(target)[()] + side / FAR for side in sides]
    for point in points:
        entries, conditions = _entries(x, instance.extended({approach.variable: point}))
        for y, quality in conditions:
            if quality == "real":
                raise Undecided(f"{y} may not be real.")
            if _final_sign(y) not in SIGNS[quality]:
                raise Undefined(f"{x} is undefined as {approach}.")
        yield entries


def finite_limit(claim: Tends, instance: Instance) -> Array:
    """The only value that the claim's limit can have: the limit from one side."""
    found = [_limit(x) for x in next(_near(claim.body, claim.approach, instance))]
    if not all(x.is_finite for x in found):
        raise Undecided(f"{claim.body} has no finite limit.")
    return np.array(found, dtype=object).reshape(instance.lengths(claim.body.shape))


def tends(claim: Tends, instance: Instance) -> bool:
    for entries in _near(claim.body, claim.approach, instance):
        found = [_limit(x) for x in entries]
        if isinstance(claim.limit, Infinity):
            agree = all(x == claim.limit.sign * sp.oo for x in found)
        else:
            pairs = zip(found, instance(claim.limit).flat, strict=True)
            agree = all(x.is_finite and sign(x - wanted) == 0 for x, wanted in pairs)
        if not agree:
            return False
    return True


def eventually(claim: Eventually, instance: Instance) -> bool:
    if not isinstance(inner := claim.claim, Comparison):
        raise Undecided(f"Only a comparison is decided near a limit, and not {inner}.")
    allowed = {">": (1,), ">=": (0, 1), "==": (0,)}[inner.relation]
    gaps = (x for side in _near(inner.gap, claim.approach, instance) for x in side)
    return all(_final_sign(x) in allowed for x in gaps)
