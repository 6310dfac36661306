"""The interface that every method shares."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._direction import Direction
from .._inputs import Array, finite_array, losses_and_jacobian
from .._preference import Preference, check_preference


class Method(ABC):
    """A rule that turns losses and gradients into a step direction.

    Call it once a step, as `method(F, J)`. The weights that it returns depend on J only through
    J Jᵀ, so a caller that holds the Gram matrix may pass `gram_factor(gram)` and combine the
    gradients itself. A call that raises leaves the method's state as it was.
    """

    def __init__(self, preference: Preference) -> None:
        self.preference = check_preference(preference)

    def __call__(self, F: ArrayLike, J: ArrayLike) -> Direction:
        """Return the direction for losses `F`, of shape (M,), and their M x q Jacobian `J`."""
        losses, jacobian = losses_and_jacobian(F, J)
        return self._direction(losses, jacobian, self.preference.sized(len(losses)))

    def state_dict(self) -> dict[str, Any]:
        """Return what the method remembers between steps, as plain numbers and lists."""
        return {}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Resume from what `state_dict` returned, or raise ValueError if it does not fit."""
        if set(state) != set(self.state_dict()):
            raise ValueError(
                f"the state of {type(self).__name__} has the keys {sorted(self.state_dict())}, "
                f"not {sorted(state)}"
            )

    @abstractmethod
    def _direction(self, F: Array, J: Array, preference: Preference) -> Direction:
        """Do the work, on validated input and a preference of the right size."""


def combine(weights: Array, J: Array) -> Direction:
    """Return a baseline's direction, which has no subprogram behind it."""
    return Direction((-weights).dot(J), float("nan"), np.empty(0), weights)


def objective_weights(preference: Preference, weights: ArrayLike | None) -> Array:
    """Return r: the weights as given, or else 1/v for the ray v, scaled to sum to one."""
    if weights is not None:
        given = finite_array(weights, "weights", 1)
        preference.sized(len(given))
        if (given < 0).any() or not given.any():
            raise ValueError(f"weights must be non-negative and not all zero, but are {given}")
        return given
    if preference.vector is None or (preference.vector <= 0).any():
        raise ValueError("this method needs `weights`, or a Preference.ray with positive entries")
    inverse = 1 / preference.vector
    return inverse / inverse.sum()


def one_each(values: Array, objectives: int, name: str) -> Array:
    """Check that a setting has one entry for each objective."""
    if len(values) != objectives:
        raise ValueError(f"{name} has {len(values)} entries, but there are {objectives} objectives")
    return values
