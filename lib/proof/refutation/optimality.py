"""A hypothesis that some point is a minimiser, as its KKT conditions.

Samples of the rivals cannot pin the point down. These equations can, as a guide to the search.
"""

from collections.abc import Iterator
from functools import cache
from math import prod

import numpy as np

from ..core.substitution import substitute
from ..core.terms import Comparison, ForAll, Term, Variable, same
from ..instances.numbers import Array
from .batch import Batch, flat
from .unknowns import Bound

STEP = 2.0**-11
FORWARD = np.array([-25, 48, -36, 16, -3]) / 12  # a difference that is exact up to degree 4
NOISE = 20  # how much less accurate a slope is than a value


@cache
def minimiser(claim: ForAll) -> dict[Term, Term]:
    """The point a, if the claim reads f(a) <= f(x) for every x that meets some comparisons."""
    body, parts = claim.conclusion, (*claim.given, claim.conclusion)
    if not all(isinstance(x, Variable) for x in claim.symbols):
        return {}
    if not all(isinstance(x, Comparison) for x in parts):
        return {}
    assert isinstance(body, Comparison)
    rivals = frozenset(claim.symbols)
    if body.shape or body.relation != ">=" or rivals & body.lesser.free:
        return {}
    point = dict(_matched(body.greater, body.lesser, rivals))
    fits = point.keys() == rivals and substitute(body.greater, point) is body.lesser
    return point if fits else {}


def _matched(general: Term, special: Term, rivals: frozenset[Term]) -> Iterator[tuple[Term, Term]]:
    if general in rivals:
        if same(general.shape, special.shape) and not rivals & special.free:
            yield general, special
    elif rivals & general.free:
        for pair in zip(general.children, special.children, strict=False):
            yield from _matched(*pair, rivals)


def kkt(claim: ForAll, batch: Batch, bound: Bound) -> Iterator[tuple[Array, Array]]:
    """Numbers that should be zero, with their scales. The multipliers join the unknowns.

    The point may break a premise, so long as that only makes it better than its rivals.
    """
    around = {**bound, **_around(minimiser(claim), batch, bound)}
    assert isinstance(claim.conclusion, Comparison)
    lagrangian = flat(batch(claim.conclusion.greater, around))
    for k, premise in enumerate(claim.given):
        assert isinstance(premise, Comparison)
        gap = flat(batch(premise.gap, around))
        name = f"multiplier {claim.digest} {k} {[*bound.values()]}"
        weight = flat(batch(Variable(name, premise.shape), bound))
        lagrangian = lagrangian - (weight * gap).sum(axis=2, keepdims=True)
        spare = gap[:, :1]
        slackness = np.minimum(weight, np.maximum(spare, 0))
        if premise.sign == "==":
            slackness = np.maximum(slackness, 0) - np.clip(-weight, 0, np.maximum(-spare, 0))
        yield slackness, np.abs(weight) + np.abs(spare)
    lines = lagrangian.reshape(len(lagrangian), 1, -1, len(FORWARD))
    yield lines @ FORWARD / STEP, NOISE * np.abs(lines[..., 0])


def _around(point: dict[Term, Term], batch: Batch, bound: Bound) -> dict[Term, Array]:
    """Samples that start at the point, and take a few short steps along each axis."""
    shapes = [batch.unknowns.lengths(x.shape) for x in point]
    ends = np.cumsum([prod(shape) for shape in shapes])
    moves = np.kron(np.eye(max(ends[-1], 1), ends[-1]), STEP * np.arange(len(FORWARD))[:, None])
    return {
        x: batch(point[x], bound) + move.reshape(1, len(moves), *shape)
        for x, shape, move in zip(point, shapes, np.split(moves, ends[:-1], axis=1), strict=True)
    }
