"""The user's function, with its answers checked and its calls counted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import HUGE, ROUNDING, Array, NotFinite, losses_and_jacobian

Function: TypeAlias = Callable[[Array], tuple[ArrayLike, ArrayLike]]

# Entries below this keep the length of a whole vector within range.
_LARGEST = 1e-10 * HUGE
_SINGLE_ROUNDING = 32 * float(np.finfo(np.float32).eps)


@dataclass(eq=False, slots=True)
class Point:
    """Parameters, with the losses and the Jacobian there, and the losses' relative error."""

    x: Array
    F: Array
    J: Array
    rounding: float = ROUNDING


class Objective:
    """Evaluate `fun`, isolated from it: it may change its argument, or reuse its buffers.

    Errors call it by `name`. Unless `objectives` is set, the first answer fixes their number.
    """

    def __init__(self, fun: Function, name: str = "fun") -> None:
        self._fun, self._name = fun, name
        self.objectives: int | None = None
        self.calls = 0

    def __call__(self, x: Array) -> Point:
        if not np.abs(x).max(initial=0) < _LARGEST:
            raise NotFinite(f"a parameter exceeds {_LARGEST:.0e}")
        self.calls += 1
        answer = self._fun(x.copy())
        if not isinstance(answer, (tuple, list)) or len(answer) != 2:
            raise ValueError(
                f"{self._name} must return a pair (F, J): the losses and their Jacobian"
            )
        F, J = losses_and_jacobian(*answer)
        self.objectives = self.objectives or len(F)
        if J.shape != (self.objectives, len(x)):
            raise ValueError(
                f"{self._name} must return a Jacobian of shape {(self.objectives, len(x))}, one "
                f"row an objective and one column a parameter, but it has shape {J.shape}"
            )
        if max(J.max(), -J.min()) >= _LARGEST:
            index = np.abs(J).max(axis=1).argmax()
            raise NotFinite(
                f"the gradient of objective {index} (counting from 0) exceeds {_LARGEST:.0e}"
            )
        single = np.asarray(answer[0]).dtype == np.float32
        return Point(x, F.copy(), J.copy(), _SINGLE_ROUNDING if single else ROUNDING)
