"""Which sizes, functions and starting points are tried, and in which order."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from ..core.errors import ProofError
from ..core.nodes import subterms
from ..core.terms import ENDLESS, Claim, ForAll, Function, Index, InWords, Size, Symbol, Variable
from ..effort import Effort, Exhausted, at_most_calls
from ..instances.instance import Instance
from ..instances.numbers import Array
from .constraints import Constraints
from .descent import descend
from .families import FAMILIES, Family
from .problem import Counterexample, Problem
from .rounding import exactly, rounded
from .unknowns import Unknowns

EFFORT, EXACT_CHECK = 100_000, 2500  # small array operations; the first is about a second
MOST_CALLS = 1_000_000  # of Python functions in one exact check, which is about as long
DRAWS, STARTS, MOST_UNKNOWNS, PASSES = 300, 8, 160, 3
MARGINS = 0.3 * 0.6 ** np.arange(22)
PLAIN = [0, 0, 1, 1, 1, 1, 2, 2, 3, 4, 1 / 2, 1 / 2, 1 / 4, 3 / 2]
FACTORS = [0, -1, -1, -4, 1 / 2, 2, 2, 4, 16, 100, 1 / 8, 1 / 64]
# The length of the arrays, and the other sizes, such as a number of steps.
SIZES = [(1, 1), (2, 2), (1, 3), (3, 1), (1, 7), (5, 2), (1, 24), (12, 1), (1, 150), (40, 1)]


def find(problem: Problem, units: float = EFFORT) -> Counterexample | None:
    """Values that were checked exactly, or None. The same problem always gets the same answer."""
    if any(isinstance(x, InWords) for x in subterms(*problem.claims)):
        return None
    effort, generator = Effort(units), np.random.default_rng(0)
    with suppress(Exhausted):
        for sizes, family in _settings(problem, generator):
            if found := _attempt(
                problem, Unknowns(problem, sizes, family), set(), effort, generator
            ):
                return found
    return None


def find_near(
    problem: Problem, example: Instance, kept: Collection[Symbol], units: float = EFFORT
) -> Counterexample | None:
    """Move from an example of the hypotheses, with its sizes, its functions and the kept values.

    A hypothesis whose symbols have not moved holds as it did there, and is not checked again.
    """
    sizes = {x: example.values.get(x, 2) for x in problem.symbols(Size)} | {ENDLESS: 3}
    given: dict[Any, Any] = example.values
    kept = {x for x in given if x in kept or isinstance(x, Size) or callable(given[x])}
    settled = _about(problem, kept)
    effort, generator = Effort(units), np.random.default_rng(0)
    with suppress(Exhausted, ProofError):
        for family in FAMILIES[:PASSES]:
            unknowns = Unknowns(problem, sizes, family, example, kept)
            if found := _attempt(problem, unknowns, settled, effort, generator):
                return found
    return None


def _about(problem: Problem, symbols: set[Symbol]) -> set[Claim]:
    return {x for x in problem.hypotheses if symbols >= {*x.symbols_of(Size, Variable, Function)}}


def _settings(
    problem: Problem, generator: np.random.Generator
) -> Iterator[tuple[dict[Size, int], Family]]:
    sizes = problem.symbols(Size)
    shapes = [x.shape for x in problem.symbols(Variable)]
    shapes += [shape for f in problem.symbols(Function) for shape in (*f.takes, f.gives)]
    lengths = {size for shape in shapes for size in shape}
    endless = any(i.size is ENDLESS for i in problem.symbols(Index))
    plans = [{x: a if x in lengths else b for x in sizes + [ENDLESS] * endless} for a, b in SIZES]
    plans.insert(2, {x: 0 if x.may_be_empty else 1 for x in plans[0]})
    plans[5:5] = [{x: int(generator.integers(1, 4)) for x in plans[0]} for _ in sizes[1:3]]
    plans = [{ENDLESS: 1} | x for x in {(*plan.values(),): plan for plan in plans}.values()]
    tables = Unknowns(problem, plans[0], FAMILIES[0]).tables
    families = FAMILIES if set(problem.symbols(Function)) - tables else FAMILIES[:1]
    # Small sizes get unusual functions before large sizes get any.
    pairs = sorted(product(range(len(plans)), range(len(families))), key=sum)
    for _, (plan, family) in product(range(PASSES), pairs):
        yield plans[plan], families[family]


def _attempt(
    problem: Problem,
    unknowns: Unknowns,
    settled: Collection[Claim],
    effort: Effort,
    generator: np.random.Generator,
) -> Counterexample | None:
    with np.errstate(all="ignore"), suppress(ProofError, OverflowError, np.linalg.LinAlgError):
        constraints = Constraints(problem, unknowns, effort, settled)
        if not constraints.places or len(unknowns.origin) > MOST_UNKNOWNS:
            return None
        origin = np.array([0 if x is None else float(x) for x in unknowns.origin], dtype=float)
        points = _draws(unknowns, origin, generator)
        violations = constraints(points).violation()[:, 0]
        if (violations == 0).any():
            met = points[violations == 0]
            oddness = (met != origin) * (1 + np.abs(np.log2(np.abs(met) + (met == 0))) + (met < 0))
            point = met[oddness.sum(axis=1).argmin()]
        else:  # The best draws are often alike, so half of the starts are ordinary ones.
            best = np.argsort(violations, kind="stable")[: STARTS // 2]
            starts = points[[*best, *range(STARTS // 2)]]
            starts += unknowns.movable() * generator.normal(size=starts.shape) / 50
            point = descend(constraints, starts, unknowns.movable(), MARGINS)
        if point is not None:
            point = rounded(constraints, point, origin)
            place = constraints.place(point)
            with at_most_calls(MOST_CALLS):
                found = unknowns.candidate(exactly(point, unknowns.origin), place)
                unchanged = _about(problem, unknowns.unchanged(found.instance))
                if problem.is_solved_by(found, unchanged if unknowns.given else set()):
                    return found
            quantified = [x for x in problem.claims if isinstance(x, ForAll) and x not in settled]
            effort.spend(EXACT_CHECK * (1 + 2 * len(quantified)))
    return None


def _draws(unknowns: Unknowns, origin: Array, generator: np.random.Generator) -> Array:
    """Plain numbers, some far out and some tiny. Of an example, each draw changes a few cells."""
    shape = DRAWS, len(origin)
    signs = np.where(generator.random(shape) < generator.choice([0, 0.2, 0.5], (DRAWS, 1)), -1, 1)
    points = generator.choice(PLAIN, shape) * signs
    for place in unknowns.slices.values():
        extremes = 2.0 ** np.array([0, 0, 0, 0, 0, 4, 10, 20, -4, -10, -20])
        points[DRAWS // 2 :, place] *= generator.choice(extremes, (DRAWS - DRAWS // 2, 1))
    share = generator.choice([1, 2, 4], (DRAWS, 1)) / max(len(unknowns.slices), 2)
    for place in unknowns.slices.values():
        if all(x is not None for x in unknowns.origin[place]):
            scaled = origin[place] * generator.choice(FACTORS, (DRAWS, 1))
            changed = np.where(generator.random((DRAWS, 1)) < 0.6, scaled, points[:, place])
            points[:, place] = np.where(
                generator.random((DRAWS, 1)) < share, changed, origin[place]
            )
            points[0, place] = origin[place]
    return np.where(unknowns.movable(), points, origin)
