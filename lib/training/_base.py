"""What every training method shares: its parameters, its rule from `lib.ferero` and its state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.amp import GradScaler

from lib.ferero import Preference, methods

from ._accumulation import Accumulated, sample_of
from ._gradients import accumulate, allow_several_passes
from ._inputs import Array, Gradient, Parameters, check_finite, parameter_list, to_array
from ._processes import Processes

_FORMAT = 1


@dataclass(frozen=True)
class Step:
    """What one call of `backward` saw and did.

    Attributes:
        losses: F, of shape (M,), averaged over the processes.
        weights: `.grad` has gained the gradient of weights·F, where F is summed over the calls of
            this optimizer step. They may be negative.
        overflow: the gradients overflowed under a `GradScaler`, which will skip this step.
            The weights are then NaN.
    """

    losses: Array
    weights: Array
    overflow: bool = False


class Method:
    """The base of every method here.

    Args:
        parameters: as for an optimizer. Whether each is frozen is looked up at every step.
        preference: a `lib.ferero.Preference`; by default any Pareto stationary point will do.
        scaler: the loop's `GradScaler`, if it has one. Pass the losses unscaled.
        distributed: average over the processes whenever `torch.distributed` is initialised.
        **options: those of the method's rule in `lib.ferero.methods`.

    Raises:
        TypeError, ValueError: an argument is of the wrong kind, or an option is unknown or bad.
    """

    _rule_name: ClassVar[str]

    def __init__(
        self,
        parameters: Parameters,
        preference: Preference | None = None,
        *,
        scaler: GradScaler | None = None,
        distributed: bool = True,
        **options: Any,
    ) -> None:
        if scaler is not None and not isinstance(scaler, GradScaler):
            raise TypeError(f"scaler must be a torch.amp.GradScaler, not {type(scaler).__name__}")
        self.preference = Preference() if preference is None else preference
        self._rule = methods.create(self._rule_name, self.preference, **options)
        self._parameters = parameter_list(parameters)
        self._scaler = scaler if scaler is not None and scaler.is_enabled() else None
        self._distributed = distributed
        self._accumulated: Accumulated | None = None
        allow_several_passes()

    def state_dict(self) -> dict[str, Any]:
        """Return what the method has learnt so far, as plain values that `torch.save` takes."""
        return {"format": _FORMAT, "rule": self._rule_name, "state": self._state()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Resume from a `state_dict`. The preference and options are not part of it.

        Raises:
            ValueError: the state is of another method or format, or does not fit the preference.
        """
        if not {"format", "rule", "state"} <= set(state):
            raise ValueError(f"this is not a method's state: its keys are {list(state)}")
        if state["format"] != _FORMAT:
            raise ValueError(f"the state has format {state['format']!r}; upgrade to read it")
        if state["rule"] != self._rule_name:
            raise ValueError(f"the state is of {state['rule']!r}, not of {self._rule_name!r}")
        self._restore(state["state"])
        self._accumulated = None

    def _state(self) -> dict[str, Any]:
        return self._rule.state_dict()

    def _restore(self, state: Mapping[str, Any]) -> None:
        self._rule.load_state_dict(state)

    def _so_far(self, parameters: Sequence[Tensor], objectives: int) -> Accumulated:
        """Return the earlier calls of this optimizer step, of which there may be none."""
        earlier, sample = self._accumulated, sample_of(parameters)
        if earlier and np.size(earlier.losses) == objectives and self._joins_calls:
            if earlier.goes_on(parameters, sample):
                return earlier
        self._accumulated = None  # Free the last step's gradients before the next are made.
        return Accumulated(sample, self._state())

    @property
    def _joins_calls(self) -> bool:
        """Whether the calls of one optimizer step must be taken as one."""
        return True

    def _begin(self, batch_size: float | None) -> tuple[list[Tensor], Processes, float]:
        """Return the parameters that train, who shares the step, and the loss scale."""
        parameters = [parameter for parameter in self._parameters if parameter.requires_grad]
        if not parameters:
            raise ValueError("every parameter is frozen")
        device = parameters[0].device
        # Calling `scale`, and not `get_scale`, also initialises the scaler.
        scale = float(self._scaler.scale(torch.ones((), device=device))) if self._scaler else 1.0
        return parameters, Processes(self._distributed, batch_size, device), scale

    def _values(self, losses: Tensor, processes: Processes) -> Array:
        self.preference.sized(len(losses))  # Raises if the number of losses is wrong.
        values = processes.average(to_array(losses))
        check_finite(values, "loss")
        return values

    def _overflow(self, parameters: Sequence[Tensor], gradient: Gradient, losses: Array) -> Step:
        """Leave infinite gradients, from which the scaler learns to skip and to scale down."""
        if self._scaler is None:
            raise ValueError("the weighted sum of the gradients holds a NaN or an infinity")
        accumulate(parameters, [None if piece is None else _infinite(piece) for piece in gradient])
        return Step(losses, np.full(len(losses), np.nan), overflow=True)


def _infinite(piece: Tensor) -> Tensor:
    filled = piece.coalesce().clone() if piece.is_sparse else piece.clone()
    (filled.values() if piece.is_sparse else filled).fill_(torch.inf)
    return filled
