"""Linear scalarization."""

import numpy as np
from numpy.typing import ArrayLike

from .._direction import Direction
from .._inputs import Array, count
from .._preference import Preference
from ._base import Method, combine, objective_weights, one_each


class LinearScalarization(Method):
    """Descend r·F. It finds only the points where the front touches its convex hull.

    r is `weights` if given. Otherwise it is 1/v for the preference's ray v, scaled to sum to
    one, and uniform if the preference is not a ray.

    >>> LinearScalarization(Preference.ray([1, 3]))([1, 1], [[1, 0], [0, 1]]).d
    array([-0.75, -0.25])
    """

    def __init__(self, preference: Preference, *, weights: ArrayLike | None = None) -> None:
        super().__init__(preference)
        uniform = weights is None and preference.vector is None
        self._weights = None if uniform else objective_weights(preference, weights)

    def weights(self, objectives: int) -> Array:
        """Return r, for a caller that would rather not compute the Jacobian.

        Raises:
            ValueError: r is for another number of objectives.
        """
        objectives = count(objectives, "objectives", least=1)
        if self._weights is None:
            return np.full(objectives, 1 / objectives)
        return one_each(self._weights, objectives, "weights").copy()

    def _direction(self, F: Array, J: Array, preference: Preference) -> Direction:
        return combine(self.weights(len(F)), J)
