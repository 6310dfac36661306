"""Trace a front by solving for one preference after another."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._inputs import Array, count
from ._minimize import minimize
from ._objective import Function
from ._preference import Preference, check_preference
from ._result import Result

_MOST_RAYS = 1_000_000
_MOST_ENTRIES = 100_000_000


@dataclass(frozen=True, eq=False)
class Front:
    """The outcome of a sweep over n preferences, in their order.

    Attributes:
        x, fun, success: shapes (n, q), (n, M) and (n,). `fun[success]` are the KKT points.
        results: each run's `Result`.
    """

    x: Array
    fun: Array
    success: NDArray[np.bool_]
    results: tuple[Result, ...] = field(repr=False)


def sweep(
    fun: Function,
    x0: ArrayLike,
    preferences: Iterable[Preference],
    method: str = "exact",
    *,
    continuation: bool = False,
    **options: Any,
) -> Front:
    """Call `minimize` for each preference, with the same method and options.

    Each run starts at `x0` or, with `continuation`, at the last solution that was found.

    Returns:
        An object whose `x`, `fun` and `success` have shapes (n, q), (n, M) and (n,), for the n
        preferences in their order, and whose `results` holds each run's `Result`.

    Raises:
        ValueError: there are no preferences, or `minimize` raises it.

    >>> def fun(x):
    ...     return [(x[0] - 1) ** 2, (x[0] + 1) ** 2], [[2 * (x[0] - 1)], [2 * (x[0] + 1)]]
    >>> sweep(fun, [3.0], map(Preference.ray, [[1, 9], [9, 1]])).fun.round(6).tolist()
    [[0.25, 2.25], [2.25, 0.25]]
    """
    wanted = [check_preference(preference) for preference in preferences]
    if not wanted:
        raise ValueError("a sweep needs at least one preference")
    results = []
    for preference in wanted:
        results.append(minimize(fun, x0, preference, method, **options))
        if continuation and results[-1].success:
            x0 = results[-1].x
    return Front(
        np.array([result.x for result in results]),
        np.array([result.fun for result in results]),
        np.array([result.success for result in results]),
        tuple(results),
    )


def spread_rays(number: int, objectives: int = 2) -> Array:
    """Return unit rays with positive entries, one a row.

    For two objectives these are the paper's: `number` angles evenly spaced from π/20 to 9π/20.
    For more they point at an interior grid of the simplex, with `number` points along an edge.

    Raises:
        ValueError: there would be no rays, more than a million, or more than 10⁸ entries.

    >>> spread_rays(3).round(3).tolist()
    [[0.988, 0.156], [0.707, 0.707], [0.156, 0.988]]
    >>> len(spread_rays(4, objectives=3))
    10
    """
    number, objectives = count(number, "number", 1), count(objectives, "objectives", 1)
    rays = comb(number + objectives - 2, objectives - 1)
    if rays > _MOST_RAYS or rays * objectives > _MOST_ENTRIES:
        raise ValueError(f"that grid has more than {_MOST_RAYS} rays or {_MOST_ENTRIES} entries")
    if objectives == 2 and number > 1:
        angles = np.linspace(np.pi / 20, 9 * np.pi / 20, number)
        return np.column_stack([np.cos(angles), np.sin(angles)])
    total = number + objectives - 1
    cuts = combinations(range(1, total), objectives - 1)
    grid = np.diff([(0, *cut, total) for cut in cuts]).astype(np.float64)
    return grid / np.linalg.norm(grid, axis=1, keepdims=True)
