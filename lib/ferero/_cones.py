"""Ordering cones from their extreme rays: section 3.2 of the FERERO paper."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import null_space
from scipy.spatial import ConvexHull
from scipy.special import comb

from ._direction import direction
from ._inputs import Array, finite_array, unit_rows
from ._preference import Preference

_FLAT = 1e-9
_FACET_LIMIT = 100_000


def cone_from_rays(rays: ArrayLike) -> Array:
    """Return the A, with unit rows, for which {y: Ay >= 0} is the cone that the rays span.

    `rays` has one ray a row, so it is the paper's Yᵀ. Rays that are not extreme do no harm.
    A has one row a facet: M rows for M extreme rays, and for M >= 3 possibly more. Given just
    M rays, row m of A vanishes on every ray but the m-th.

    Raises:
        ValueError: the cone has no interior or contains a line, or it could have more than
            100,000 facets.

    >>> (cone_from_rays([[-1, 2], [2, -1]]) * 5**0.5).round(12)    # the paper's A_2
    array([[1., 2.],
           [2., 1.]])
    """
    given = finite_array(rays, "rays", 2)
    if not given.size or not given.any(axis=1).all():
        raise ValueError("rays must hold at least one ray, and none may be zero")
    units = unit_rows(given)
    number, size = units.shape
    if np.linalg.matrix_rank(units, tol=_FLAT) < size:
        raise ValueError(f"the cone has no interior: its rays do not span {size} dimensions")
    if number == size:
        return unit_rows(np.linalg.inv(units).T.astype(np.float64))

    # The shortest convex combination of the rays is zero just when the cone contains a line.
    # Otherwise it makes an acute angle with every ray.
    axis = -direction(np.ones(number), units, Preference(), domain="simplex").d
    if np.linalg.norm(axis) < _FLAT:
        raise ValueError("the cone contains a line, so it orders nothing along that line")
    if size == 1:
        return units[:1]
    if _most_facets(number, size - 1) > _FACET_LIMIT:
        raise ValueError(
            f"{number} rays in {size} dimensions could give more than {_FACET_LIMIT} facets"
        )
    # Cut the cone across its axis; the facets of the section are the facets of the cone.
    axis /= np.linalg.norm(axis)
    basis = null_space(axis[None])
    section = (units / (units @ axis)[:, None]) @ basis
    if size == 2:
        equations = np.array([[1.0, -section.max()], [-1.0, section.min()]])
    else:
        equations = ConvexHull(section).equations
    facets = unit_rows(-equations[:, :-1] @ basis.T - equations[:, -1:] * axis)
    # Qhull splits a facet into simplices; the rays that lie on a facet identify it.
    _, first = np.unique(np.abs(facets @ units.T) < _FLAT, axis=0, return_index=True)
    return facets[first]


def controlled_ascent(start: ArrayLike, goal: ArrayLike, rays: ArrayLike | None = None) -> Array:
    """Widen a cone until moving from the losses `start` to the losses `goal` counts as descent.

    It adds the ray start - goal to `rays`, by default the coordinate axes, and returns the new
    A. The goal lies on the boundary of the widened cone, so it dominates the start only weakly.

    Raises:
        ValueError: the shapes disagree, or the widened cone would contain a line, as it does
            when the start dominates the goal.

    >>> controlled_ascent([1, 0], [0, 0.75]).round(12) + 0    # give up 3 in f_1 to gain 4 in f_0
    array([[0.6, 0.8],
           [1. , 0. ]])
    """
    before, after = finite_array(start, "start", 1), finite_array(goal, "goal", 1)
    known = np.eye(len(before)) if rays is None else finite_array(rays, "rays", 2)
    if not len(before) == len(after) == known.shape[1]:
        raise ValueError(
            "start, goal and each ray need one entry an objective, but have "
            f"{len(before)}, {len(after)} and {known.shape[1]}"
        )
    if (before == after).all():
        return cone_from_rays(known)
    return cone_from_rays(np.vstack([known, before - after]))


def _most_facets(vertices: int, dimension: int) -> float:
    """McMullen's upper bound on the facets of a polytope."""
    low, high = dimension // 2, (dimension + 1) // 2
    return float(comb(vertices - high, low) + comb(vertices - low - 1, high - 1))
