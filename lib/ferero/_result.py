"""What a run returns, and the record that it keeps along the way."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._direction import Direction
from ._inputs import Array
from ._kkt import Residuals
from ._objective import Point
from ._preference import Preference

Status: TypeAlias = Literal[
    "converged", "unreachable", "infeasible", "stalled", "diverged", "max_iter", "unverified"
]

# The most entries that a history keeps of the iterates, and again of the directions: 160 MB each.
_ITERATE_LIMIT = 20_000_000

_MESSAGES: dict[Status, str] = {
    "converged": "the KKT conditions hold",
    "unreachable": "the preference is unreachable from this start: it is violated, and no small "
    "step reduces the violation",
    "infeasible": "the subprogram has no solution here; the preference may be unreachable",
    "stalled": "no step makes progress; check that J is the Jacobian of a smooth F",
    "diverged": "the run diverged; the step may be too long, or the losses unbounded",
    "max_iter": "the steps ran out before the KKT conditions held",
    "unverified": "the KKT conditions cannot be checked on samples; pass `fun` to check them",
}


@dataclass(frozen=True, eq=False)
class History:
    """A run of T steps, in which x[t + 1] = x[t] + step[t] d[t].

    Attributes:
        x: (T + 1, q), the iterates. Beyond 20 million entries, x and d are kept with no columns.
        F, G, H: (T + 1, ·), the losses and the constraint values at each iterate.
        d: (T, q), the directions.
        direction_norm, step: (T,), |d| and α.
        multipliers, weights, value: (T, ·), (T, M) and (T,), as in `Direction`.
        phase: (T,), "constant" for a run with a given step. For the safeguarded default it is
            "descend", "constrain", "restore" or "restart"; the multipliers and values there
            belong to the rescaled subprograms, and are NaN in the last two.
    """

    x: Array
    F: Array
    G: Array
    H: Array
    d: Array
    direction_norm: Array
    step: Array
    multipliers: Array
    weights: Array
    value: Array
    phase: NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class Result:
    """The outcome of a run, in the manner of scipy's.

    Attributes:
        x, fun: the last iterate, of shape (q,), and its losses, of shape (M,).
        success: whether every KKT residual is at most `tol`. Nothing else makes it true.
        status, message: why the run ended, in a word and in a sentence.
        nit, nfev: the numbers of steps and of calls to the function.
        residuals: the relative KKT residuals at x: `stationarity`, `feasibility`,
            `complementarity`, and the `worst` of them.
        multipliers: the (λ_f, λ_g, λ_h) behind the residuals, with λ_f summing to one.
        history: arrays with a row for each of the nit + 1 points (`x`, `F`, `G`, `H`) or for each
            step (`d`, `direction_norm`, `step`, `multipliers`, `weights`, `value`, `phase`).
    """

    x: Array
    fun: Array
    success: bool
    status: Status
    message: str
    nit: int
    nfev: int
    residuals: Residuals
    multipliers: Array
    history: History = field(repr=False)


class Recorder:
    """Collect a run step by step; `point` is where it stands."""

    def __init__(self, start: Point, preference: Preference) -> None:
        self.point = start
        self._preference = preference
        self._columns = len(start.x)
        self._x, self._F = [start.x], [start.F]
        self._d: list[Array] = []
        self._multipliers: list[Array] = []
        self._weights: list[Array] = []
        self._scalars: list[tuple[float, float, float]] = []
        self._phases: list[str] = []

    @property
    def steps(self) -> int:
        """The number of steps so far."""
        return len(self._phases)

    def add(self, move: Direction, step: float, arrival: Point, phase: str = "constant") -> None:
        """Record a step and the point that it reached."""
        self.point = arrival
        self._F.append(arrival.F)
        self._multipliers.append(move.multipliers)
        self._weights.append(move.weights)
        self._scalars.append((float(np.linalg.norm(move.d)), step, move.value))
        self._phases.append(phase)
        if len(self._F) * len(arrival.x) > _ITERATE_LIMIT:
            self._columns, self._x, self._d = 0, [], []
        else:
            self._x.append(arrival.x)
            self._d.append(move.d)

    def result(
        self,
        status: Status,
        certificate: tuple[Residuals, Array],
        tol: float,
        calls: int,
        detail: str = "",
    ) -> Result:
        """Close the run. `status` is why it stopped, and counts only if the residuals fail."""
        residuals, multipliers = certificate
        success = residuals.worst <= tol
        if success:
            status = "converged"
        elif status == "converged":
            status = "stalled"
        message = _MESSAGES[status] + (f": {detail}" if detail and not success else "")
        if status != "unverified":
            message += (
                f" (stationarity {residuals.stationarity:.1e}, feasibility "
                f"{residuals.feasibility:.1e}, complementarity {residuals.complementarity:.1e})"
            )
        x, F, history = self.point.x, self.point.F, self._history()
        return Result(
            x, F, success, status, message, self.steps, calls, residuals, multipliers, history
        )

    def _history(self) -> History:
        steps, F = self.steps, np.array(self._F)
        norms, step, value = np.reshape(self._scalars, (steps, 3)).T
        width = len(self._multipliers[0]) if steps else len(self._preference.stacked)
        return History(
            x=np.reshape(self._x, (steps + 1, self._columns)),
            F=F,
            G=self._preference.G(F),
            H=self._preference.H(F),
            d=np.reshape(self._d, (steps, self._columns)),
            direction_norm=norms,
            step=step,
            multipliers=np.reshape(self._multipliers, (steps, width)),
            weights=np.reshape(self._weights, (steps, F.shape[1])),
            value=value,
            phase=np.array(self._phases, dtype=np.str_),
        )
