"""The methods that choose their weights from the Gram matrix of the M gradients."""

import numpy as np

from lib.ferero import methods

from ._base import Method, Step
from ._gradients import Jacobian, accumulate, all_finite
from ._inputs import Losses, check_finite, loss_vector, separate


class _FromGram(Method):
    def backward(self, losses: Losses, *, batch_size: float | None = None) -> Step:
        """Add -d to the parameters' `.grad`, in place of `loss.backward()`.

        It takes M backward passes and holds M gradients. A call that raises leaves `.grad` and
        the method's state as they were.

        Args:
            losses: a list of M scalars, or a tensor of shape (M,). The list is quicker.
            batch_size: this process's weight in the average, where batches differ in size.

        Raises:
            ValueError: a loss or gradient is not finite, or the losses do not fit the preference.
            lib.ferero.Infeasible: no direction meets the constraints on this batch.
        """
        parameters, processes, scale = self._begin(batch_size)
        values = self._values(loss_vector(losses), processes)
        jacobian = Jacobian(separate(losses), parameters, scale, processes)
        gram = jacobian.gram() / scale**2
        if self._scaler and not np.isfinite(gram).all():
            return self._overflow(parameters, values)
        check_finite(gram.diagonal(), "gradient")

        before = self._rule.state_dict()
        weights = self._rule(values, methods.gram_factor(gram)).weights
        gradient = jacobian.combine(weights)
        if not all_finite(gradient):
            self._rule.load_state_dict(before)
            return self._overflow(parameters, values)
        accumulate(parameters, gradient)
        return Step(values, weights)


class Ferero(_FromGram):
    """FERERO's Algorithm 1: d is that of `lib.ferero.direction`, with no cap on its length.

    Its options are `cg`, `ch` and `domain`; `Method` gives the other arguments. Its `backward`
    takes a list of M scalar losses, or a tensor of shape (M,), and returns a `Step`.

    >>> import torch
    >>> x = torch.ones(2, requires_grad=True)
    >>> step = Ferero([x], domain="simplex").backward([3 * x[0], 4 * x[1]])
    >>> step.weights.round(12), x.grad
    (array([0.64, 0.36]), tensor([1.9200, 1.4400]))
    """

    _rule_name = "exact"


class SingleLoop(_FromGram):
    """FERERO's Algorithm 2: one projected gradient step on the multipliers at each call.

    Its options are `multiplier_step`, `constraint_step`, `initial_multipliers`, `cg`, `ch` and
    `domain`. On minibatches the multipliers' step is biased; `DoubleSampling` removes the bias.
    """

    _rule_name = "single-loop"


class MGDA(_FromGram):
    """Descend the shortest convex combination of the gradients. It ignores the preference."""

    _rule_name = "mgda"


class PMTL(_FromGram):
    """Pareto multi-task learning, for a `Preference.ray`. Its options are `rays` and `warmup`."""

    _rule_name = "pmtl"


class EPO(_FromGram):
    """Exact Pareto optimal search. Its options are `weights`, `threshold` and `boost`."""

    _rule_name = "epo"


class SmoothTchebycheff(_FromGram):
    """Smooth Tchebycheff scalarization. Its options are `weights`, `smoothing` and `ideal`."""

    _rule_name = "tchebycheff"
