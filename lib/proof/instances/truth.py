"""Whether a claim is true in an instance. The answer is exact, or `Undecided` is raised."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any

import numpy as np
import sympy as sp

from ..core.analysis import Eventually, Exists, Tends, is_endless
from ..core.errors import ProofError
from ..core.terms import Claim, Comparison, ForAll, Index, Term, Variable
from .inequalities import Constraint, least_at, nonnegative
from .instance import Instance
from .limits import eventually, finite_limit, is_identically, tends
from .numbers import Array, Condition, Number, Undecided, Undefined, satisfies, unknowns
from .pieces import nonnegative_where

MOST_TRIAL_POINTS = 60
FIRST_FEW = 6


def holds(claim: Claim, instance: Instance, surely: bool = True) -> bool:
    """True if the claim holds for all values of its free indices. May raise `Undefined`.

    Unless `surely`, it does not trouble to show that a `ForAll` is true, if that is hard.
    """
    return _at_every(claim.symbols_of(Index), claim, instance, surely)


def ranging(indices: Sequence[Index], instance: Instance) -> Iterator[Instance]:
    """Every value of the indices, but only the first few of an index that has no last one."""
    lengths = [FIRST_FEW if is_endless(i) else instance.of(i.size) for i in indices]
    for values in product(*map(range, lengths)):
        yield instance.extended(dict(zip(indices, values, strict=True)))


def _at_every(indices: Sequence[Index], claim: Claim, instance: Instance, surely: bool) -> bool:
    if not all(_holds(claim, x, surely) for x in ranging(indices, instance)):
        return False
    if endless := [i for i in indices if is_endless(i)]:
        unknown: dict[Term, Number] = {i: sp.Dummy(integer=True, nonnegative=True) for i in endless}
        while isinstance(claim, ForAll) and not claim.symbols:
            claim = claim.conclusion
        for inner in ranging([i for i in indices if not is_endless(i)], instance):
            if not is_identically(claim, inner.extended(unknown)):
                raise Undecided(f"It holds for the first values of {endless}, and perhaps for all.")
    return True


def _holds(claim: Claim, instance: Instance, surely: bool = True) -> bool:
    if isinstance(claim, Comparison):
        return all(satisfies(gap, claim.relation) for gap in instance(claim.gap).flat)
    if isinstance(claim, Tends | Eventually):
        return tends(claim, instance) if isinstance(claim, Tends) else eventually(claim, instance)
    if isinstance(claim, Exists):
        return _exists(claim, instance)
    if not isinstance(claim, ForAll):
        raise Undecided(f"It is stated in words: {claim}")
    symbols, given, body = claim.symbols, claim.given, claim.conclusion
    variables = [x for x in symbols if isinstance(x, Variable)]
    if indices := [x for x in symbols if isinstance(x, Index)]:
        return _at_every(indices, ForAll((*variables,), given, body), instance, surely)
    if variables:
        return _for_all(variables, given, body, instance, surely)
    return _implied(given, body, instance)


def _exists(claim: Exists, instance: Instance) -> bool:
    """To show that it holds, this tries the instance's own arrays, and 0 and ±1."""
    if _is_impossible(claim, instance):
        return False
    trials = [
        range(FIRST_FEW) if isinstance(x, Index) else _trials(instance.lengths(x.shape), instance)
        for x in claim.symbols
    ]
    for point in islice(product(*trials), MOST_TRIAL_POINTS):
        inner = instance.extended(dict(zip(claim.symbols, point, strict=True)))
        with suppress(Undecided, Undefined):
            if all(_holds(part, inner) for part in claim.claims):
                return True
    raise Undecided(f"None of the values that were tried for {claim.symbols} will do.")


def _is_impossible(claim: Exists, instance: Instance) -> bool:
    """Limits are unique, so a part may be false at the values that other parts force."""
    forced: dict[Any, Array] = {}
    for part in claim.claims:
        with suppress(ProofError):  # as when it needs a symbol's own value
            if isinstance(part, Tends) and part.limit.free & {*claim.symbols}:
                forced[part.limit] = finite_limit(part, instance.without(claim.symbols, forced))
    for part in claim.claims:
        with suppress(ProofError):
            if not _holds(part, instance.without(claim.symbols, forced), surely=False):
                return True
    return False


def _implied(given: Sequence[Claim], body: Claim, instance: Instance) -> bool:
    try:
        if not all(_holds(premise, instance) for premise in given):
            return True
    except Undefined:
        return True
    return _holds(body, instance)


def _for_all(
    variables: list[Variable], given: Sequence[Claim], body: Claim, instance: Instance, surely: bool
) -> bool:
    shapes = [instance.lengths(x.shape) for x in variables]
    points = [*islice(product(*(_trials(shape, instance) for shape in shapes)), MOST_TRIAL_POINTS)]
    generic = [unknowns(shape) for shape in shapes]
    with suppress(Undecided, Undefined):
        inner = instance.extended(dict(zip(variables, generic, strict=True)))
        flat = [x for array in generic for x in array.flat]
        anchors = [
            dict(zip(flat, (x for array in p for x in array.flat), strict=True)) for p in points
        ]
        verdict = _decide(given, body, inner, anchors, surely) if surely or not given else None
        if verdict is not None:
            return verdict
    for point in points:
        with suppress(Undecided):
            if not _implied(
                given, body, instance.extended(dict(zip(variables, point, strict=True)))
            ):
                return False
    raise Undecided(f"It speaks of all values of {variables}, in a form that no exact test covers.")


def _trials(shape: tuple[int, ...], instance: Instance) -> list[Array]:
    """Where a minimum or a violation is likely: at the instance's own arrays, and at 0 and ±1."""
    values = [x for v in instance.values.values() for x in (v if isinstance(v, list) else [v])]
    own = [x for x in values if isinstance(x, np.ndarray) and x.shape == shape]
    plain = [np.full(shape, sp.Integer(k), dtype=object) for k in (0, 1, -1)]
    return [*{(*x.flat,): x for x in own + plain}.values()]


def _decide(
    given: Sequence[Claim],
    body: Claim,
    instance: Instance,
    anchors: list[dict[Number, Number]],
    surely: bool,
) -> bool | None:
    if not isinstance(body, Comparison):
        return None
    constraints: list[Constraint] = []
    for premise in (x for x in given if isinstance(x, Comparison)):
        # An undefined premise only excuses the conclusion. But where a supplied function has no
        # value, the unknown one that it stands for has, and the premise may hold.
        apart = instance.apart()
        gaps = apart(premise.gap).flat
        if all(_follows(condition, constraints) for condition in apart.domains):
            constraints += [(gap, premise.relation) for gap in gaps]
    apart = instance.apart()
    sides = np.broadcast_arrays(apart(body.greater), apart(body.lesser))
    if not all(_follows(condition, constraints) for condition in apart.conditions + apart.domains):
        return None
    for greater, lesser in zip(*(side.flat for side in sides), strict=True):
        if body.relation == ">" and _follows((greater - lesser, "positive"), constraints):
            continue
        for gap in _gaps(greater, lesser, body.relation):
            verdict = nonnegative(gap)
            if verdict is False and not given:
                return False
            if not verdict and not surely:
                return None
            verdict = verdict or any(least_at(gap, constraints, point) for point in anchors)
            verdict = verdict or gap.is_rational_function() and sp.factor(gap).is_nonnegative
            if not verdict and not nonnegative_where(gap, constraints):
                return None
        gap = greater - lesser
        if (
            body.relation == ">"
            and not gap.is_positive
            and not _follows((gap, "positive"), constraints)
        ):
            return None
    return True


def _follows(condition: Condition, constraints: Sequence[Constraint]) -> bool:
    """Whether the constraints evidently give the number its quality."""
    x, quality = condition
    for gap, relation in constraints if quality != "real" and x.free_symbols else ():
        y = min(x.free_symbols, key=sp.default_sort_key)
        if sp.diff(gap, y) != 0 and (c := sp.cancel(sp.diff(x, y) / sp.diff(gap, y))).is_positive:
            rest = sp.expand(x - c * gap)
            weak_will_do = relation == ">" or quality == "nonnegative"
            if rest.is_positive or weak_will_do and rest.is_nonnegative:
                return True
    if quality == "positive" and nonnegative_where(x - sp.Rational(1, 10**6), constraints):
        return True
    # It is enough that no point meets the constraints and the opposite.
    opposite = {"nonzero": (x, "=="), "positive": (-x, ">="), "nonnegative": (-x, ">")}.get(quality)
    return opposite is not None and nonnegative_where(sp.S.NegativeOne, [*constraints, opposite])


def _gaps(greater: Number, lesser: Number, relation: str) -> list[Number]:
    """Expressions that are all nonnegative exactly when the comparison, made weak, holds."""
    if relation == "==":
        difference = sp.expand(greater - lesser)
        difference = difference if difference.is_polynomial() else sp.simplify(greater - lesser)
        return [difference, -difference]
    c, core = lesser.as_coeff_Mul()
    rooted = any(x.free_symbols and not x.exp.is_integer for x in (greater - lesser).atoms(sp.Pow))
    squarable = rooted and greater.is_nonnegative
    if isinstance(core, sp.Abs) and c > 0 and not greater.has(sp.Abs) and not squarable:
        return [greater - c * core.args[0], greater + c * core.args[0]]
    if (
        (rooted or (greater - lesser).has(sp.Abs))
        and greater.is_nonnegative
        and lesser.is_nonnegative
    ):
        return [greater**2 - lesser**2]
    return [greater - lesser]
