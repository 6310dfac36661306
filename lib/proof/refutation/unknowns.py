"""The numbers that a search may choose at given sizes, and the exact values that they stand for."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import compress, product
from math import prod
from typing import Any

import numpy as np
import sympy as sp

from ..core.analysis import is_endless
from ..core.errors import require
from ..core.nodes import subterms
from ..core.terms import (
    ArgMax,
    Call,
    Comparison,
    Function,
    Gradient,
    Index,
    PartialSum,
    Power,
    Size,
    Symbol,
    Term,
    Variable,
    is_integer,
)
from ..instances.instance import Instance
from ..instances.numbers import Array, Number
from . import families
from .problem import Counterexample, Problem

MOST_BITS, MOST_OPERATIONS = 2000, 60  # in a number that a recurrence defines
# An exact power takes a few calls on huge integers, so no limit on calls would stop it.
EXPONENT_BITS = 9

Cell = tuple[Symbol, int | None]  # a variable, a function's weights, or one term of a sequence
Bound = Mapping[Any, Any]  # values of indices, and samples of quantified variables


class Unknowns:
    """A point of the search is a row of numbers, of which each cell has a slice.

    With an example to start from, its functions stay, and so do the values of the `kept` symbols.
    """

    def __init__(
        self,
        problem: Problem,
        sizes: Mapping[Size, int],
        family: families.Family,
        example: Instance | None = None,
        kept: Collection[Symbol] = (),
    ) -> None:
        self.sizes, self.family, self.kept = sizes, family, kept
        self.given: dict[Any, Any] = example.values if example else {}
        self.symbols = problem.symbols(Variable, Function)
        powers = (x for x in subterms(*problem.claims) if isinstance(x, Power))
        self.in_exponents = {y for x in powers for y in x.exponent.free}
        self.tables = {x for x in _tabulable(problem) if not callable(self.given.get(x))}
        self.fixed = {
            x: families.Fixed(example.supplied(x))
            for x in self.symbols
            if example and callable(self.given.get(x))
        }
        self.definitions: dict[Cell, tuple[Term, Bound]] = {}  # each after those that it reads
        self.slices: dict[Cell, slice] = {}
        self.origin: list[Number | None] = []  # the example's value of each number

    def lengths(self, shape: Iterable[Size]) -> tuple[int, ...]:
        return tuple(self.sizes[size] for size in shape)

    def ranging(self, indices: Iterable[Index], far: Iterable[int]) -> Iterator[dict[Index, int]]:
        """Every value of the indices, where one that has no last value takes those in `far`."""
        ranges = {i: far if is_endless(i) else range(self.sizes[i.size]) for i in indices}
        return (dict(zip(ranges, values, strict=True)) for values in product(*ranges.values()))

    def bases(self, function: Function) -> tuple[families.Basis, ...]:
        return self.family.for_sequences if function.is_sequence else self.family.for_functions

    def shape(self, cell: Cell) -> tuple[int, ...]:
        symbol, position = cell
        if not isinstance(symbol, Function):
            return self.lengths(symbol.shape)
        if position is not None:
            return self.lengths(symbol.gives)
        inputs = sum(prod(self.lengths(shape)) for shape in symbol.takes)
        return 1 + inputs * len(self.bases(symbol)), prod(self.lengths(symbol.gives))

    def in_example(self, cell: Cell) -> Array | None:
        symbol, position = cell
        given = self.given.get(symbol)
        if not isinstance(given, list):
            return given
        return given[position] if position is not None and 0 <= position < len(given) else None

    def allot(self, cells: Iterable[Cell]) -> None:
        """Give slices to these cells, and to all that are not terms of a sequence."""
        whole = [(x, None) for x in self.symbols if x not in self.tables and x not in self.fixed]
        for cell in [*whole, *cells]:
            if cell not in self.slices and cell not in self.definitions:
                start, given = len(self.origin), self.in_example(cell)
                self.origin += [None] * prod(self.shape(cell)) if given is None else [*given.flat]
                self.slices[cell] = slice(start, len(self.origin))

    def movable(self) -> Array:
        return ~self.belongs_to(self.kept)

    def belongs_to(self, symbols: Iterable[Symbol]) -> Array:
        mask, symbols = np.zeros(len(self.origin), bool), set(symbols)
        for (symbol, _), place in self.slices.items():
            mask[place] = symbol in symbols
        return mask

    def candidate(self, numbers: list[Number], indices: Bound) -> Counterexample:
        """The exact values, with each defined cell worked out from its equation."""
        exponents = compress(numbers, self.belongs_to(self.in_exponents))
        require(all(_bits(x) <= EXPONENT_BITS for x in exponents), "An exponent is too long.")
        tables: dict[Any, dict[int, Array]]
        tables = {x: dict(enumerate(self.given.get(x, []))) for x in self.tables}
        values: dict[Any, Any] = {x: self.sizes[x] for x in self.sizes if x.free}
        values |= {x: self.given[x] for x in self.fixed}
        values |= {x: table.__getitem__ for x, table in tables.items()}

        def store(cell: Cell, array: Array) -> None:
            symbol, position = cell
            if position is not None:
                tables[symbol][position] = array
            elif isinstance(symbol, Function):
                shape = self.lengths(symbol.gives)
                values[symbol] = families.exactly(self.bases(symbol), array, shape)
            else:
                values[symbol] = array

        for cell, place in self.slices.items():
            if cell[0] in set(self.symbols):  # and not a multiplier
                store(cell, np.array(numbers[place], dtype=object).reshape(self.shape(cell)))
        for cell, (formula, bound) in self.definitions.items():
            array = np.broadcast_to(Instance({**values, **bound})(formula), self.shape(cell))
            require(all(map(_is_short, array.flat)), "The numbers grow too long.")
            store(cell, array)
        for x, table in tables.items():
            if min(table, default=0) >= 0:  # a list cannot hold x[-1]
                blank = np.zeros(self.lengths(x.gives), int)
                values[x] = [table.get(k, blank) for k in range(max(table, default=-1) + 1)]
        return Counterexample(Instance(values), indices, tables)

    def unchanged(self, instance: Instance) -> set[Symbol]:
        """The symbols that have the same value there as in the example."""
        shared = (x for x in self.given if x in instance.values)
        return {x for x in shared if np.array_equal(self.given[x], instance.values[x])}


def _bits(x: Number) -> int:
    return max((max(abs(y.p), y.q).bit_length() for y in x.atoms(sp.Rational)), default=0)


def _is_short(x: Number) -> bool:
    return _bits(x) <= MOST_BITS and sp.count_ops(x) <= MOST_OPERATIONS


def _tabulable(problem: Problem) -> list[Function]:
    """The sequences of which only finitely many terms matter."""
    local = {x for x in (*problem.cases, problem.goal) if isinstance(x, Comparison)}
    general = set()
    for claim in problem.claims:
        summed = {x.index for x in subterms(claim) if isinstance(x, PartialSum)} - claim.free
        for x in subterms(claim):
            if isinstance(x, Gradient):
                general.add(x.function)
            elif isinstance(x, Call) and x.function.is_sequence:
                (k,) = x.arguments
                varies = not is_integer(k) or any(isinstance(y, ArgMax) for y in subterms(k))
                at_all = claim not in local or claim in set(problem.hypotheses)
                if varies or at_all and any(map(is_endless, k.free - summed)):
                    general.add(x.function)
    return [x for x in problem.symbols(Function) if x.is_sequence and x not in general]
