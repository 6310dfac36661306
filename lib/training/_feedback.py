"""The default rule of `Ferero`: Algorithm 1 where it can be trusted, and feedback where not.

Noise inflates a minibatch's Gram matrix, so Algorithm 1 settles where a constraint is still
violated. A minibatch's losses are unbiased, so these multipliers follow the losses alone. None of
this is in the paper. `benchmarks.minibatch` measures it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from lib.ferero import Infeasible, methods

from ._inputs import Array

# Beyond this many objectives, M backward passes at every step cost too much.
_MOST_FOR_ALGORITHM_1 = 3
# A multiplier is the sum of the past relative violations, plus the last one, with these factors.
_INTEGRAL, _PROPORTIONAL = 0.02, 0.5
# Both grow with the mean violation's number of standard errors, from one up to this many.
_MOST_URGENT = 5.0
# An inequality's factors reach their full size after this many steps.
_WARM_UP = 200
# The share of the newest step in each running mean.
_RECENT, _USUAL, _SLOW = 0.2, 0.1, 0.02
# The weighted losses add up to at most this many times the plain ones, which keeps steps bounded.
_HEAVIEST = 2.0
_MOST_BOOST = 1e6
_TINY = 1e-150
# Losses that turn back at this share of the steps are noisy.
_NOISY = 0.45
# Losses that jitter by less than this share of their size are only being rounded.
_JITTER = 1e-5
# After this many steps without noise, Algorithm 1's multipliers are worth keeping.
_SETTLED = 30


@dataclass(frozen=True)
class _Memory:
    """What one step leaves to the next."""

    steps: int
    exact: bool  # Whether Algorithm 1 is still in charge.
    weights: Array
    integral: Array
    gram: Array
    # Running means: of F, of |F|, and of the variance that noise gives each violation.
    slow: Array
    size: Array
    noise: Array
    # The last F and its change; the recent share of steps at which F turned back.
    last: Array
    change: Array
    turns: float


class Feedback:
    """Choose the weights of the M gradients. A call that raises leaves the state as it was."""

    def __init__(self, algorithm_1: methods.Exact, gain: float) -> None:
        if not 0 < gain < np.inf:
            raise ValueError(f"gain must be a positive, finite number, not {gain!r}")
        self._algorithm_1, self._gain = algorithm_1, gain
        self._preference = preference = algorithm_1.preference
        self._rows = np.vstack([preference.Bg, preference.Bh])
        self._offsets = np.concatenate([preference.bg, preference.bh])
        self._floors = np.repeat([0, -np.inf], [len(preference.bg), len(preference.bh)])
        self._centre = preference.A.sum(axis=0)
        simplex = algorithm_1.domain == "simplex"
        self._unit = 1 / max(len(preference.A), 1) if simplex else 1.0
        self._memory: _Memory | None = None

    def known_weights(self, objectives: int) -> Array | None:
        """Return the next step's weights, or None if they depend on its Gram matrix."""
        memory = self._memory
        if memory is not None and len(memory.last) != objectives:
            raise ValueError(f"there were {len(memory.last)} losses, and now {objectives}")
        if memory is None or memory.exact:
            return None
        if len(self._rows):
            return self._steered(memory)
        return memory.weights if memory.steps % objectives else None

    def advance(self, F: Array, gram: Array | None) -> Array:
        """Learn from a step and return its weights. `gram` may be None if those were known."""
        memory = self._memory or self._blank(F)
        if gram is None:
            weights = self.known_weights(len(F))
            assert weights is not None
        elif memory.exact:
            try:
                weights = self._algorithm_1(F, methods.gram_factor(gram)).weights
            except Infeasible:
                if not memory.steps:
                    raise
                memory, weights = replace(memory, exact=False), self._steered(memory)
            memory = replace(memory, gram=gram)
        else:
            memory = replace(memory, gram=_blend(memory.gram, gram, _RECENT))
            weights = self._algorithm_1(memory.slow, methods.gram_factor(memory.gram)).weights
        memory = replace(memory, weights=weights)
        if memory.exact:
            memory = self._watch_for_noise(memory, F)
        elif len(self._rows):
            integral = memory.integral + _INTEGRAL * self._gains(memory) * self._violations(F)
            memory = replace(memory, integral=np.maximum(integral, self._floors))
        steps = memory.steps + 1
        # A jump from one batch to the next holds the noise twice, and little of any trend.
        jump = self._rows.reshape(-1, len(F)) @ (F - memory.last)
        self._memory = replace(
            memory,
            steps=steps,
            last=F,
            slow=_blend(memory.slow, F, max(_SLOW, 1 / steps)),
            size=_blend(memory.size, np.abs(F), max(_USUAL, 1 / steps)),
            noise=_blend(memory.noise, jump**2 / 2, max(_SLOW, 1 / steps)),
        )
        return weights

    def state_dict(self) -> dict[str, Any]:
        """Return plain numbers and lists. Before the first step it is Algorithm 1's: empty."""
        state = vars(self._memory) if self._memory else {}
        return {name: np.asarray(value).tolist() for name, value in state.items()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Resume from a `state_dict`, or raise ValueError if it does not fit."""
        if not state:
            self._memory = None
            return
        if "recent" in state:  # Saved by a release that did not measure the noise.
            state = {**state, "last": state["recent"], "noise": np.zeros(len(self._rows))}
            del state["recent"]
        if set(state) != {field.name for field in fields(_Memory)}:
            raise ValueError(f"this is not the state of Ferero: its keys are {sorted(state)}")
        self._preference.sized(len(state["last"]))
        arrays = {name: np.array(value, dtype=np.float64) for name, value in state.items()}
        for name, blank in vars(self._blank(arrays["last"])).items():
            if arrays[name].shape != np.shape(blank) or not np.isfinite(arrays[name]).all():
                raise ValueError(f"the state's {name} does not fit the preference")
        steps, exact, turns = (arrays.pop(name) for name in ("steps", "exact", "turns"))
        self._memory = _Memory(int(steps), bool(exact), turns=float(turns), **arrays)

    def _blank(self, F: Array) -> _Memory:
        zeros, by_row, gram = np.zeros_like(F), np.zeros(len(self._rows)), np.zeros([len(F)] * 2)
        return _Memory(0, True, zeros, by_row, gram, F, np.abs(F), by_row, F, zeros, 0.0)

    def _watch_for_noise(self, memory: _Memory, F: Array) -> _Memory:
        """Noise turns the losses back at two steps in three, and a smooth path seldom does."""
        size = np.maximum(memory.size, np.abs(F))
        change = (F - memory.last) / np.where(size > 0, size, 1)
        turns = memory.turns + _RECENT * (
            float(change @ memory.change < -(_JITTER**2)) - memory.turns
        )
        exact = len(F) <= _MOST_FOR_ALGORITHM_1 and turns < _NOISY
        memory = replace(memory, exact=exact, change=change, turns=turns)
        if exact or memory.steps < _SETTLED or not len(self._rows):
            return memory
        integral = np.linalg.lstsq(self._rows.T, memory.weights / self._unit - self._centre)[0]
        return replace(memory, integral=np.maximum(integral, self._floors))

    def _steered(self, memory: _Memory) -> Array:
        """Return Aᵀλ_f + Bᵀλ, with λ_f at the centre of its domain."""
        push = _PROPORTIONAL * self._gains(memory) * self._violations(memory.last)
        weights = self._centre + np.maximum(memory.integral + push, self._floors) @ self._rows
        load = np.abs(weights) @ memory.size
        limit = _HEAVIEST * np.abs(self._centre).max() * memory.size.sum()
        return self._unit * weights * (limit / load if load > limit else 1.0)

    def _gains(self, memory: _Memory) -> Array:
        """Follow a violation quickly where it stands out from the noise, and slowly where not."""
        error = np.sqrt(memory.noise * max(_SLOW / 2, 1 / memory.steps))
        score = np.abs(self._violations(memory.slow)) / np.maximum(error, _TINY)
        # A weight that is large already must move further to have an effect.
        boost = np.sqrt(np.abs(self._centre + memory.integral @ self._rows).clip(1, _MOST_BOOST))
        sizes = self._rows**2 @ (memory.size / boost)
        gains = self._gain * score.clip(1, _MOST_URGENT) / np.where(sizes > 0, sizes, np.inf)
        # An untrained model breaks thresholds that plain descent will soon meet. Heavy weights at
        # that stage would shorten Adam's steps for long afterwards.
        gains[: len(self._preference.bg)] *= min(1, memory.steps / _WARM_UP)
        return gains

    def _violations(self, F: Array) -> Array:
        return self._rows @ F + self._offsets


def _blend(mean: Array, newest: Array, share: float) -> Array:
    return mean + share * (newest - mean)
