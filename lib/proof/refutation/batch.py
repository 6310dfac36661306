"""Terms in floating point, at many points at once.

Every array has two axes in front of its own: one for the points, and one for the samples that stand
for a quantified variable. Either may have length 1, and is then broadcast.
"""

from math import prod

import numpy as np

from ..core import terms
from ..core.errors import ProofError, require
from ..core.terms import Function, Term
from ..effort import Effort
from ..instances.numbers import Array
from . import families
from .unknowns import Bound, Cell, Unknowns

ENTRIES_PER_UNIT = 1500  # of effort


class Batch:
    """With no points it is a dry run, which finds the cells that a term reads."""

    def __init__(self, unknowns: Unknowns, points: Array | None, effort: Effort) -> None:
        self.unknowns, self.points, self.effort = unknowns, points, effort
        self.cells: dict[Cell, Array] = {}
        self.domains: list[tuple[Array, bool]] = []  # what must be positive, or else nonnegative
        self._memo: dict[object, Array] = {}
        for cell, (formula, bound) in unknowns.definitions.items():
            value = self.spread(formula, bound, len(shape := unknowns.shape(cell)))
            self.cells[cell] = np.broadcast_to(value, (*value.shape[:2], *shape))

    def cell(self, cell: Cell) -> Array:
        if cell not in self.cells:
            shape = self.unknowns.shape(cell)
            if self.points is None:
                self.cells[cell] = np.ones((1, 1, *shape))
            else:
                numbers = self.points[:, self.unknowns.slices[cell]]
                self.cells[cell] = numbers.reshape(len(numbers), 1, *shape)
        return self.cells[cell]

    def __call__(self, x: Term, bound: Bound) -> Array:
        own = [(id(y), k if type(k) is int else id(k)) for y, k in bound.items() if y in x.free]
        key = id(x), *own
        if key not in self._memo:
            # Holding the samples keeps their ids from being used again.
            self._memo[key] = (value := self._compute(x, bound)), bound
            self.effort.spend(1 + value.size / ENTRIES_PER_UNIT)
        return self._memo[key][0]

    def spread(self, x: Term, bound: Bound, axes: int) -> Array:
        """The value, ready to be combined entry by entry with one of this many axes."""
        value = self(x, bound)
        return value if x.shape or not axes else value.reshape(*value.shape, *[1] * axes)

    def _compute(self, x: Term, bound: Bound) -> Array:
        if isinstance(x, terms.Entrywise):
            return self._entrywise(x, [self.spread(y, bound, len(x.shape)) for y in x.children])
        match x:
            case terms.Number(value):
                return np.array([[float(value)]])
            case terms.Variable():
                return bound[x] if x in bound else self.cell((x, None))
            case terms.Index():
                return np.array([[float(bound[x])]])
            case terms.Size():
                return np.array([[float(self.unknowns.sizes[x])]])
            case terms.Named(meaning=meaning):
                return self(meaning, bound)
            case terms.Call(function, (k,)) if function in self.unknowns.tables:
                return self.cell((function, round(self(k, bound).item())))
            case terms.Call(function, arguments):
                return self._call(x, function, [self(y, bound) for y in arguments])
            case terms.Gradient(function, point):
                return self._call(x, function, [self(point, bound)])
            case terms.Item(array, position):
                return _rows(self(array, bound), self(position, bound))
            case terms.Transpose(matrix):
                return np.swapaxes(self(matrix, bound), 2, 3)
            case terms.Identity(size):
                return np.eye(self.unknowns.sizes[size])[None, None]
            case terms.MatMul(left, right):
                a, b = self(left, bound), self(right, bound)
                row, column = "i" * (a.ndim - 3), "k" * (b.ndim - 3)
                self.effort.spend(max(a.size, b.size) / ENTRIES_PER_UNIT * 4)
                return np.einsum(f"...{row}j,...j{column}->...{row}{column}", a, b)
            case terms.Total(array):
                return flat(self(array, bound)).sum(axis=2)
            case terms.ArgMax(vector):
                return self(vector, bound).argmax(axis=2).astype(float)
            case terms.Sum(index, body) | terms.Entries(index, body):
                steps = range(self.unknowns.sizes[index.size])
                rows = [self(body, {**bound, index: k}) for k in steps]
                if not rows or isinstance(x, terms.Sum):
                    return sum(rows, np.zeros((1, 1, *self.unknowns.lengths(x.shape))))
                return np.stack(np.broadcast_arrays(*rows), axis=2)
            case terms.PartialSum(index, body, start, stop):
                ends = [self(k, bound) for k in (start, stop)]
                require(all(k.size == 1 for k in ends), "The ends of {} vary.", x)
                first, last = (round(k.item()) for k in ends)
                empty = np.zeros((1, 1, *self.unknowns.lengths(x.shape)))
                rows = [self(body, {**bound, index: k}) for k in range(first, last)]
                return sum(rows, empty) if 0 <= first <= last else empty * np.nan
        raise ProofError(f"{x} has no value.")

    def _entrywise(self, x: Term, parts: list[Array]) -> Array:
        """Outside its domain an operation still has a value, so that a search can come back."""
        first, last = parts[0], parts[-1]
        match x:
            case terms.Add():
                return sum(parts[1:], first)
            case terms.Negate():
                return -first
            case terms.Multiply():
                return first * last
            case terms.Divide():
                return first / np.where(last == 0, np.nan, last)
            case terms.WholePower(_, k):
                return first**k
            case terms.Abs():
                return np.abs(first)
            case terms.Power(base, _):
                if not isinstance(base, terms.Total) or not _is_square(base.array):
                    self.domains.append((first, False))
                return np.where((first == 0) & (last <= 0), np.nan, np.abs(first) ** last)
            case terms.Log():
                self.domains.append((first, True))
                return np.log(np.abs(first))
        assert isinstance(x, terms.Elementary)
        return getattr(np, x.name)(first)

    def _call(self, x: Term, function: Function, arguments: list[Array]) -> Array:
        unknowns, is_call = self.unknowns, isinstance(x, terms.Call)
        front = np.broadcast_shapes(*(y.shape[:2] for y in arguments))
        inputs = np.concatenate([flat(y) + np.zeros((*front, 1)) for y in arguments], axis=2)
        if function.is_scalar:  # it acts on each entry, as if that were one more sample
            inputs = inputs.reshape(front[0], front[1] * inputs.shape[2], 1)
        self.effort.spend(6 + 6 * inputs.size / ENTRIES_PER_UNIT)
        if fixed := unknowns.fixed.get(function):
            outputs = fixed.values(inputs) if is_call else fixed.slopes(inputs)
        else:
            formula = families.values if is_call else families.slopes
            outputs = formula(unknowns.bases(function), self.cell((function, None)), inputs)
        return outputs.reshape(len(outputs), front[1], *unknowns.lengths(x.shape))


def flat(array: Array) -> Array:
    return array.reshape(*array.shape[:2], prod(array.shape[2:]))


def _is_square(x: Term) -> bool:
    return isinstance(x, terms.WholePower) and x.exponent == 2


def _rows(array: Array, positions: Array) -> Array:
    if positions.size == 1 and 0 <= positions.item() < array.shape[2]:
        return array[:, :, int(positions.item())]
    where = positions.reshape(*positions.shape, *[1] * (array.ndim - 3))
    chosen = np.full((1, 1, *array.shape[3:]), np.nan)
    for k in range(array.shape[2]):
        chosen = np.where(where == k, array[:, :, k], chosen)
    return chosen
