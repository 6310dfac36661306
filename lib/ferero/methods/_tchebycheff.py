"""Smooth Tchebycheff scalarization."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from .._direction import Direction
from .._inputs import Array, finite_array, positive
from .._preference import Preference
from ._base import Method, combine, objective_weights, one_each


class SmoothTchebycheff(Method):
    """Descend μ log Σ exp(r_m (f_m - z_m) / μ), a smooth maximum (Lin et al., 2024).

    Args:
        weights: r; by default 1/v for the preference's ray v, scaled to sum to one.
        smoothing: μ. A smaller one ends nearer to the ray, and needs shorter steps.
        ideal: z, of shape (M,); by default zero.

    >>> SmoothTchebycheff(Preference.ray([1, 1]))([2, 2], [[1, 0], [0, 1]]).weights
    array([0.25, 0.25])
    """

    def __init__(
        self,
        preference: Preference,
        *,
        weights: ArrayLike | None = None,
        smoothing: float = 0.01,
        ideal: ArrayLike | None = None,
    ) -> None:
        super().__init__(preference)
        self._weights = objective_weights(preference, weights)
        self.smoothing = positive(smoothing, "smoothing")
        self.ideal = (
            np.zeros(len(self._weights)) if ideal is None else finite_array(ideal, "ideal", 1)
        )

    def _direction(self, F: Array, J: Array, preference: Preference) -> Direction:
        weights = one_each(self._weights, len(F), "weights")
        relative = weights * (F - one_each(self.ideal, len(F), "ideal"))
        return combine(weights * softmax(relative / self.smoothing), J)
