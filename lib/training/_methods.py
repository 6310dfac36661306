"""The methods that choose their weights from the Gram matrix of the M gradients."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lib.ferero import Preference, methods

from ._accumulation import has_offsets
from ._base import Method, Step
from ._feedback import Feedback
from ._gradients import Jacobian, accumulate, all_finite, weighted_gradient
from ._inputs import Array, Losses, Parameters, check_finite, loss_vector, separate


class _FromGram(Method):
    def backward(
        self, losses: Losses, *, batch_size: float | None = None, retain_graph: bool = False
    ) -> Step:
        """Add -d to the parameters' `.grad`, in place of `loss.backward()`.

        Calls with no `zero_grad` or optimizer step between them make one step, on the sum of
        their losses. A call that raises leaves `.grad` and the method's state as they were.

        Args:
            losses: a list of M scalars, or a tensor of shape (M,). The list is quicker.
            batch_size: this process's weight in the average, where batches differ in size.
            retain_graph: as in `Tensor.backward`.

        Raises:
            ValueError: a loss or gradient is not finite, the losses do not fit the preference, or
                they pass through a reentrant checkpoint.
            lib.ferero.Infeasible: no direction meets the constraints on this batch.
        """
        parameters, processes, scale = self._begin(batch_size)
        vector = loss_vector(losses)
        values = self._values(vector, processes)
        so_far = self._so_far(parameters, len(values))
        total = so_far.losses + values

        known = so_far.weights if so_far.calls else self._known_weights(len(values))
        if known is not None and so_far.jacobian is None:
            jacobian = gram = None
            gradient = weighted_gradient(
                vector, scale * known, parameters, processes, keep_graph=retain_graph
            )
        else:
            jacobian = Jacobian(
                separate(losses), parameters, scale, processes, keep_graph=retain_graph
            )
            jacobian = so_far.jacobian + jacobian if so_far.jacobian else jacobian
            gram = jacobian.gram() / scale**2
            if self._scaler and not np.isfinite(gram).all():
                return self._overflow(parameters, jacobian.combine(values), values)
            check_finite(gram.diagonal(), "gradient")

        before, done = self._state() if so_far.calls else so_far.state, False
        try:
            if so_far.calls:
                self._restore(so_far.state)
            weights = self._advance(total, gram)
            gradient = jacobian.combine(weights) if jacobian else gradient
            done = _cannot_overflow(scale * weights, gram) or all_finite(gradient)
        finally:
            if not done:
                self._restore(before)
        if not done:
            return self._overflow(parameters, gradient, values)
        if so_far.jacobian and so_far.weights is not None:
            accumulate(parameters, so_far.jacobian.combine(-so_far.weights))
        accumulate(parameters, gradient, shared=jacobian is None)
        self._accumulated = replace(
            so_far, calls=so_far.calls + 1, losses=total, jacobian=jacobian, weights=weights
        )
        return Step(values, weights)

    def _known_weights(self, objectives: int) -> Array | None:
        """Return the next step's weights if they need no Gram matrix, and so only one pass."""
        return None

    def _advance(self, F: Array, gram: Array | None) -> Array:
        assert gram is not None
        return self._rule(F, methods.gram_factor(gram)).weights


def _cannot_overflow(weights: Array, gram: Array | None) -> bool:
    """Whether the weighted sum fits even half precision, which saves a pass over its entries."""
    return gram is not None and bool(np.abs(weights) @ np.sqrt(1 + gram.diagonal()) < 6e4)


class Ferero(_FromGram):
    """FERERO, with safeguards of our own that make it meet its preference on minibatches.

    The first step is Algorithm 1's, with the d of `lib.ferero.direction`. So are the later ones,
    for up to three objectives, until the losses show noise. From then on the constraints'
    multipliers follow the violations, λ_f stays at the centre of its domain, and a step takes one
    backward pass. With no constraints, every M-th step solves the subprogram on running means.

    Args:
        exact: take every step by Algorithm 1 as printed, in M backward passes.
        gain: a factor on how strongly the multipliers follow the violations.
        **options: `cg`, `ch` and `domain` as in `direction`, and those of `Method`. `cg` and `ch`
            act only in the steps of Algorithm 1.

    >>> import torch
    >>> x = torch.ones(2, requires_grad=True)
    >>> step = Ferero([x], domain="simplex").backward([3 * x[0], 4 * x[1]])
    >>> step.weights.round(12), x.grad
    (array([0.64, 0.36]), tensor([1.9200, 1.4400]))
    """

    _rule_name = "exact"
    _rule: methods.Exact

    def __init__(
        self,
        parameters: Parameters,
        preference: Preference | None = None,
        *,
        exact: bool = False,
        gain: float = 1,
        **options: Any,
    ) -> None:
        super().__init__(parameters, preference, **options)
        self._feedback = None if exact else Feedback(self._rule, gain)

    def _known_weights(self, objectives: int) -> Array | None:
        return self._feedback.known_weights(objectives) if self._feedback else None

    def _advance(self, F: Array, gram: Array | None) -> Array:
        return self._feedback.advance(F, gram) if self._feedback else super()._advance(F, gram)

    def _state(self) -> dict[str, Any]:
        return (self._feedback or self._rule).state_dict()

    def _restore(self, state: Mapping[str, Any]) -> None:
        (self._feedback or self._rule).load_state_dict(state)


class SingleLoop(_FromGram):
    """FERERO's Algorithm 2: one projected gradient step on the multipliers at each call.

    Its options are `multiplier_step`, `constraint_step`, `initial_multipliers`, `cg`, `ch` and
    `domain`. On minibatches the multipliers' step is biased; `DoubleSampling` removes the bias.
    """

    _rule_name = "single-loop"

    @property
    def _joins_calls(self) -> bool:
        return has_offsets(self.preference)


class MGDA(_FromGram):
    """Descend the shortest convex combination of the gradients. It ignores the preference."""

    _rule_name = "mgda"


class PMTL(_FromGram):
    """Pareto multi-task learning, for a ray. Its options are `rays`, `warmup` and `normalise`."""

    _rule_name = "pmtl"


class EPO(_FromGram):
    """Exact Pareto optimal search. Its options are `weights`, `threshold`, `boost` and `scale`."""

    _rule_name = "epo"


class SmoothTchebycheff(_FromGram):
    """Smooth Tchebycheff scalarization. Its options are `weights`, `smoothing` and `ideal`."""

    _rule_name = "tchebycheff"


class XWCMGDA(_FromGram):
    """Extended weighted Chebyshev MGDA, with the options of `lib.ferero.methods.XWCMGDA`."""

    _rule_name = "xwc-mgda"
