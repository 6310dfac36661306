"""Algorithms 2 and 3: one multiplier step for each parameter step."""

import numpy as np
from numpy.typing import ArrayLike

from .._direction import Direction
from .._dual import offsets, project
from .._inputs import Array, Domain, losses_and_jacobian, positive, real_array
from .._preference import Preference, domain_normal
from ._base import one_each
from ._iterative import Iterative


class SingleLoop(Iterative):
    """FERERO's Algorithm 2: return d(λ), then move λ to the projection of λ - γ ∇φ(λ).

    The paper gives it for equalities only; inequalities get the same projected step.
    Algorithm 3 is the same rule with its two halves, `weights` and `update`, on two batches.

    Args:
        multiplier_step: γ.
        constraint_step: a step of their own for λ_g and λ_h, as in the book's Theorem C.
            By default γ, as printed.
        initial_multipliers: λ_0, used as given; by default `Dual.start`.
        cg, ch, domain: as in `direction`.

    >>> method = SingleLoop(Preference(), domain="simplex")
    >>> [method([1, 1], [[1, 0], [0, 2]]).weights.round(3).tolist() for _ in range(2)]
    [[0.5, 0.5], [0.575, 0.425]]
    """

    def __init__(
        self,
        preference: Preference,
        *,
        multiplier_step: float = 0.1,
        constraint_step: float | None = None,
        initial_multipliers: ArrayLike | None = None,
        cg: float = 1,
        ch: float = 1,
        domain: Domain = "adaptive",
    ) -> None:
        super().__init__(preference, initial_multipliers, cg, ch, domain)
        self.multiplier_step = positive(multiplier_step, "multiplier_step")
        self.constraint_step = (
            self.multiplier_step
            if constraint_step is None
            else positive(constraint_step, "constraint_step")
        )

    def weights(self, objectives: int) -> Array:
        """Return [A; Bg; Bh]ᵀ λ. The direction d is minus the gradient of weights·F."""
        preference = self.preference.sized(objectives)
        return self._current(preference).dot(preference.stacked)

    def update(self, F: ArrayLike, slopes: ArrayLike) -> None:
        """Step λ, given the losses and `slopes` = J d, both of shape (M,).

        J d is one Jacobian-vector product, so the Jacobian itself is never needed. For an
        unbiased step, F and J must come from a batch that is independent of d's.
        """
        losses, column = real_array(F, "F"), real_array(slopes, "slopes").reshape(-1, 1)
        losses, column = losses_and_jacobian(losses, one_each(column, losses.size, "slopes"))
        preference = self.preference.sized(len(losses))
        self._advance(self._current(preference), losses, column[:, 0], preference)

    def double_sample(
        self, F: ArrayLike, J: ArrayLike, second_F: ArrayLike, second_J: ArrayLike
    ) -> Direction:
        """Take a step of Algorithm 3: d from the second batch, and λ from the first and d."""
        losses, jacobian = losses_and_jacobian(F, J)
        _, second = losses_and_jacobian(second_F, second_J)
        if second.shape != jacobian.shape:
            raise ValueError(f"the two Jacobians have shapes {jacobian.shape} and {second.shape}")
        return self._step(losses, jacobian, second, self.preference.sized(len(losses)))

    def _direction(self, F: Array, J: Array, preference: Preference) -> Direction:
        return self._step(F, J, J, preference)

    def _step(self, F: Array, first: Array, second: Array, preference: Preference) -> Direction:
        multipliers = self._current(preference)
        weights = multipliers.dot(preference.stacked)
        d = (-weights).dot(second)
        linear_term = self._advance(multipliers, F, first.dot(d), preference)
        return Direction(
            d, float(multipliers.dot(linear_term) - d.dot(d) / 2), multipliers, weights
        )

    def _advance(
        self, multipliers: Array, F: Array, slopes: Array, preference: Preference
    ) -> Array:
        """Store the next λ, and return the linear term (0, cg G, ch H) that it used."""
        normal = domain_normal(F, preference, self.domain)
        linear_term = offsets(F, preference, self.cg, self.ch)
        steps = np.full(len(multipliers), self.constraint_step)
        steps[: len(normal)] = self.multiplier_step
        moved = multipliers + steps * (preference.stacked.dot(slopes) + linear_term)
        self.multipliers = project(moved, normal, len(preference.Bg))
        return linear_term
