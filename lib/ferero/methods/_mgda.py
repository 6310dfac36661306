"""The multiple-gradient descent algorithm."""

import numpy as np

from .._direction import Direction, direction
from .._inputs import Array
from .._preference import Preference
from ._base import Method, combine

_PARETO = Preference()


class MGDA(Method):
    """Descend the shortest convex combination of the gradients (Désidéri, 2012).

    It ignores the preference.

    >>> MGDA(Preference())([1, 1], [[3, 0], [0, 4]]).weights.round(12)
    array([0.64, 0.36])
    """

    def _direction(self, F: Array, J: Array, preference: Preference) -> Direction:
        return combine(least_norm_weights(J), J)


def least_norm_weights(vectors: Array) -> Array:
    """Return the convex weights that make the shortest combination of the rows."""
    if len(vectors) == 2 and np.abs(vectors).max() < 1e100:
        # The nearest point of a segment: each end's weight is the part of the segment beyond it.
        first, second = vectors
        parts = np.maximum([second @ (second - first), first @ (first - second)], 0)
        if parts.sum() > 1e-200:
            return parts / parts.sum()
    return direction(np.ones(len(vectors)), vectors, _PARETO, domain="simplex").weights
