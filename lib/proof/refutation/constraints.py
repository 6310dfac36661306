"""A problem as numerical constraints on a point. A `ForAll` is held only at some samples."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod

import numpy as np

from ..core.nodes import subterms
from ..core.terms import ENDLESS, Call, Claim, Comparison, ForAll, Index, Term, Variable, same
from ..effort import Effort
from ..instances.numbers import Array
from .batch import Batch, flat
from .definitions import definitions
from .optimality import kkt, minimiser
from .problem import Problem
from .unknowns import Bound, Unknowns

EQUAL, WEAK, STRICT = range(3)
KINDS = {"==": EQUAL, ">=": WEAK, ">": STRICT}
FAR = (0, 1, 2, 3, 8, 40)  # the values that are tried of an index that has no last one
SAMPLES, WORST_SAMPLES, MOST_ANCHORS, MOST_PLACES = 48, 3, 3, 12
ROUNDING, CLEARLY = 1e-11, 1e-9


@dataclass(frozen=True)
class Gaps:
    """Numbers that should be zero, nonnegative or positive, along the last axis."""

    values: Array
    scales: Array  # of the numbers whose difference each one is
    kinds: Array

    @staticmethod
    def of(values: Array, scales: Array, kind: int) -> Gaps:
        return Gaps(values, scales, np.full(values.shape[-1], kind))

    @staticmethod
    def joined(parts: Sequence[Gaps], points: int) -> Gaps:
        kinds = np.concatenate([np.zeros(0, int), *(x.kinds for x in parts)])
        samples = max((x.values.shape[1] for x in parts), default=1)
        values, scales = np.empty((2, points, samples, len(kinds)))
        start = 0
        for part in parts:
            place = slice(start, start := start + len(part.kinds))
            values[..., place], scales[..., place] = part.values, part.scales
        return Gaps(values, scales, kinds)

    def slack(self) -> Array:
        """Relative to the scale, and at least 0 where a constraint is met."""
        gaps = np.where(self.kinds == EQUAL, -np.abs(self.values), self.values) / (1 + self.scales)
        return gaps + np.where(self.kinds == STRICT, -CLEARLY, ROUNDING)

    def violation(self) -> Array:
        slack = self.slack()
        return np.where(np.isfinite(slack), np.maximum(-slack, 0), 10).sum(axis=-1)


class Constraints:
    def __init__(
        self, problem: Problem, unknowns: Unknowns, effort: Effort, settled: Collection[Claim]
    ) -> None:
        self.problem, self.unknowns, self.effort = problem, unknowns, effort
        self.hypotheses = [x for x in problem.hypotheses if x not in settled]
        places = [*unknowns.ranging(problem.indices, range(unknowns.sizes[ENDLESS]))]
        half = MOST_PLACES // 2
        self.places = places[:half] + places[half:][-half:]  # where the goal may fail
        unknowns.definitions = definitions(self.hypotheses, unknowns, effort)
        if self.places:
            self._gaps(dry := Batch(unknowns, None, effort), 1)
            unknowns.allot(dry.cells)

    def __call__(self, points: Array) -> Gaps:
        return self._gaps(Batch(self.unknowns, points, self.effort), len(points))[0]

    def place(self, point: Array) -> dict[Index, int]:
        return self.places[self._gaps(Batch(self.unknowns, point[None], self.effort), 1)[1][0]]

    def _gaps(self, batch: Batch, count: int) -> tuple[Gaps, Array]:
        """All the constraints. Each point takes the place at which the goal is nearest failing."""
        parts = [
            gaps
            for claim in self.hypotheses
            for bound in self.unknowns.ranging(claim.symbols_of(Index), FAR)
            for gaps in self._holding(claim, batch, bound, count)
        ]
        options = [self._failing(batch, place, count) for place in self.places]
        best = np.zeros(count, int)
        if len(options) > 1:
            best = np.argmin([x.violation()[:, 0] for x in options], axis=0)
        values, scales = np.array([(x.values, x.scales) for x in options]).swapaxes(0, 1)
        parts.append(Gaps(values[best, range(count)], scales[best, range(count)], options[0].kinds))
        parts += [
            Gaps.of(flat(x), np.abs(flat(x)), STRICT if strict else WEAK)
            for x, strict in batch.domains
            if x.shape[1] == 1
        ]
        self.effort.spend(10 + len(parts) + 6 * len(options))
        return Gaps.joined(parts, count), best

    def _failing(self, batch: Batch, place: Bound, count: int) -> Gaps:
        parts = [x for case in self.problem.cases for x in self._holding(case, batch, place, count)]
        if isinstance(goal := self.problem.goal, Comparison):
            gaps = self._compare(goal, batch, place)
            excess = np.abs(gaps.values) if goal.sign == "==" else -gaps.values
            worst = excess.max(axis=2, keepdims=True, initial=-np.inf)
            scale = gaps.scales.max(axis=2, keepdims=True, initial=0)
            parts.append(Gaps.of(worst, scale, WEAK if goal.relation == ">" else STRICT))
        return Gaps.joined(parts, count)

    def _compare(self, claim: Comparison, batch: Batch, bound: Bound) -> Gaps:
        axes = len(claim.shape)
        greater, lesser = (batch.spread(x, bound, axes) for x in (claim.greater, claim.lesser))
        self.effort.spend(3)
        scales = np.abs(greater) + np.abs(lesser)
        return Gaps.of(flat(greater - lesser), flat(scales), KINDS[claim.relation])

    def _holding(self, claim: Claim, batch: Batch, outer: Bound, count: int) -> Iterator[Gaps]:
        """Other kinds of claim are left to the exact check."""
        if isinstance(claim, Comparison):
            yield self._compare(claim, batch, outer)
        if not isinstance(claim, ForAll):
            return
        if minimiser(claim):
            yield from (Gaps.of(*pair, EQUAL) for pair in kkt(claim, batch, outer))
        variables = [x for x in claim.symbols if isinstance(x, Variable)]
        indices = [x for x in claim.symbols if isinstance(x, Index)]
        samples = {x: self._samples(claim, x, batch, outer) for x in variables}
        for place in self.unknowns.ranging(indices, FAR):
            bound, demanded = {**outer, **samples, **place}, len(batch.domains)
            given = [x for y in claim.given for x in self._holding(y, batch, bound, count)]
            gaps = Gaps.joined([*self._holding(claim.conclusion, batch, bound, count)], count)
            if given:
                del batch.domains[demanded:]  # a premise may excuse what is undefined
                gaps = _excused(gaps, Gaps.joined(given, count), smoothly=not variables)
            self.effort.spend(10 + 6 * gaps.values.size / 1000)
            yield _worst(gaps) if gaps.values.shape[1] > 1 else gaps

    def _samples(self, claim: ForAll, x: Variable, batch: Batch, bound: Bound) -> Array:
        """Fixed samples, and some beside the claim's own points, where a minimum would be."""
        shape = self.unknowns.lengths(x.shape)
        samples = _fixed_samples(shape, [y is x for y in claim.symbols].index(True))
        for k, anchor in enumerate(_anchors(claim, x)):
            near = (np.arange(SAMPLES) // 6 == SAMPLES // 6 - 1 - k).reshape(-1, *[1] * len(shape))
            samples = np.where(near, batch(anchor, bound) + np.sign(samples) / 1024, samples)
        return samples


def _excused(gaps: Gaps, premises: Gaps, smoothly: bool) -> Gaps:
    """An implication also holds where a premise fails."""
    least = np.nan_to_num(premises.slack(), nan=-1).min(axis=2, keepdims=True, initial=1)
    if not smoothly and (gaps.kinds == EQUAL).all():
        values, scales = (np.where(least < 0, 0, x) for x in (gaps.values, gaps.scales))
        return Gaps(values, scales, gaps.kinds)
    values = np.where(gaps.kinds == EQUAL, -np.abs(gaps.values), gaps.values)
    unmet = np.fmax(values, -(least + 1e-3) * (1 + gaps.scales)) if smoothly else values
    values, scales = np.where(least < 0, 1, unmet), np.where(least < 0, 0, gaps.scales)
    return Gaps(values, scales, np.maximum(gaps.kinds, WEAK))


def _worst(gaps: Gaps) -> Gaps:
    """The samples as constraints: all of an equation's, and the worst few of an inequality's."""
    if (gaps.kinds == EQUAL).all():
        values, scales = (flat(np.nan_to_num(x)[:, None]) for x in (gaps.values, gaps.scales))
        return Gaps.of(values, scales, EQUAL)
    values = np.where(gaps.kinds == EQUAL, -np.abs(gaps.values), gaps.values) / (1 + gaps.scales)
    worst = np.sort(np.nan_to_num(values, nan=1), axis=1)[:, :WORST_SAMPLES]
    worst = flat(worst[:, None])
    # Far out, a positive function may be too small to be clearly so.
    return Gaps.of(worst, np.ones_like(worst), WEAK)


@cache
def _anchors(claim: ForAll, x: Variable) -> list[Term]:
    named = (y for y in subterms(claim) if isinstance(y, Variable) or _is_iterate(y))
    alike = [y for y in named if y.free <= claim.free and same(y.shape, x.shape)]
    return [y for y in alike if y not in set(claim.symbols)][:MOST_ANCHORS]


def _is_iterate(x: object) -> bool:
    return isinstance(x, Call) and x.function.is_sequence


@cache
def _fixed_samples(shape: tuple[int, ...], seed: int) -> Array:
    """Points on the axes, near and far, and off them. Some are weights that add up to 1."""
    generator, count = np.random.default_rng(seed), prod(shape)
    axes = np.eye(count)[np.arange(SAMPLES) % count] if count else np.zeros((SAMPLES, 0))
    on_axes = [axes[:3] * length for length in (1, -1, 1 / 2, 16, -16, 4096, -4096)]
    others = generator.normal(size=(SAMPLES, count)) * generator.choice([0.2, 1, 5], (SAMPLES, 1))
    plain = [np.zeros((3, count)), np.full((1, count), 1 / max(count, 1))]
    pool = np.concatenate([*plain, *on_axes, others[:5]])
    others[18::2] = -others[19::2]  # so that an anchor has neighbours on both sides
    samples = np.concatenate([generator.permutation(pool), others[len(pool) :]])
    return samples.reshape(1, SAMPLES, *shape)
