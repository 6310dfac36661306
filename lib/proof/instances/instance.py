"""The value of a term when its symbols are given values, exactly or in floating point."""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterable, Mapping
from functools import cmp_to_key, lru_cache
from typing import Any

import numpy as np
import sympy as sp

from ..core import terms
from ..core.errors import ProofError, require
from ..core.terms import Function, Index, Shape, Size, Symbol, Term, Variable
from .functions import Supplied
from .numbers import Array, Condition, Number, Undecided, Undefined, each, exact, sign


class Instance:
    """Values for symbols. Sizes are read off the arrays, and a function is a callable or a list."""

    def __init__(self, values: Mapping[Term, Any], exactly: bool = True) -> None:
        self.exactly = exactly
        # With unknowns about, a formula is defined only under conditions, which are listed here.
        self.conditions: list[Condition] = []
        self.domains: list[Condition] = []  # those of the supplied functions
        self.values: dict[Term, Any] = {}
        self._memo: dict[Term, Array] = {}
        self._functions: dict[Function, Supplied] = {}
        for symbol, value in values.items():
            match symbol:
                case Size() | Index():
                    self._fix_count(symbol, value)
                case Variable(sizes=shape):
                    self.values[symbol] = self._array(value, shape, symbol)
                case Function() if callable(value):
                    self.values[symbol] = value
                case Function(gives=shape):
                    listed = isinstance(value, Iterable)
                    require(listed, "The value of {} is a function or a list.", symbol)
                    self.values[symbol] = [self._array(x, shape, symbol) for x in value]
                case _:
                    kinds = "a variable, a size or a function"
                    raise ProofError(f"Only {kinds} takes a value; {symbol} is none.")

    def _fix_count(self, symbol: Symbol, value: Any) -> None:
        least = int(isinstance(symbol, Size) and not symbol.may_be_empty)
        whole = isinstance(value, int | np.integer | sp.Integer) and value >= least
        require(whole, "{} must be an integer of at least {}, not {}.", symbol, least, value)
        old = self.values.setdefault(symbol, int(value))
        require(old == value, "The values make {} both {} and {}.", symbol, old, value)

    def _array(self, value: Any, shape: Shape, symbol: Term) -> Array:
        real = self.exactly or not np.iscomplexobj(value)
        require(real, "The value of {} is not real.", symbol)
        array = np.array(value, dtype=object if self.exactly else float)
        if len(shape) == 1 and array.ndim == 2 and array.shape[1] == 1:  # a sympy column
            array = array[:, 0]
        message = "{} has {} axes, but its value has {}."
        require(array.ndim == len(shape), message, symbol, len(shape), array.ndim)
        for size, length in zip(shape, array.shape, strict=True):
            self._fix_count(size, length)
        return each(exact, array) if self.exactly else array

    def extended(self, values: Mapping[Term, Any]) -> Instance:
        """A copy with more values, which shares the work that they do not affect."""
        other = copy.copy(self)
        other.values = self.values | dict(values)
        other._memo = {x: value for x, value in self._memo.items() if x.free.isdisjoint(values)}
        return other

    def without(self, symbols: Collection[Term], known: Mapping[Term, Array]) -> Instance:
        """A copy in which these symbols have no values, though the `known` terms in them have."""
        other = self.extended(dict.fromkeys(symbols))
        other.values = {x: value for x, value in other.values.items() if x not in set(symbols)}
        other._memo |= known
        return other

    def of(self, symbol: Term) -> Any:
        require(symbol in self.values, "No value was given for {}.", symbol)
        return self.values[symbol]

    def lengths(self, shape: Shape) -> tuple[int, ...]:
        return tuple(self.of(size) for size in shape)

    def apart(self) -> Instance:
        """A copy that lists afresh the conditions of whatever it evaluates."""
        other = self.extended({})
        other.conditions, other.domains = [], []
        other._memo = {}
        return other

    def __call__(self, x: Term) -> Array:
        if x not in self._memo:
            # An array with no entries is defined, whatever they would have been.
            empty = any(self.values.get(size) == 0 for size in x.shape)
            value = np.zeros(self.lengths(x.shape), int) if empty else self._compute(x)
            value = np.asarray(value, dtype=object if self.exactly else float)
            self._memo[x] = each(_tidy, value) if self.exactly else value
        return self._memo[x]

    def _compute(self, x: Term) -> Array:
        match x:
            case terms.Number(value):
                return value
            case Symbol():
                return self.of(x)
            case terms.Named(meaning=meaning):
                return self(meaning)
            case terms.Add(parts):
                return sum(map(self, parts))
            case terms.Negate(operand):
                return -self(operand)
            case terms.Multiply(left, right):
                return self(left) * self(right)
            case terms.Divide(top, bottom):
                self._demand(x, self(bottom), "nonzero")
                return self(top) / self(bottom)
            case terms.WholePower(base, k):
                return self(base) ** k
            case terms.Power(base, exponent):
                b, r = np.broadcast_arrays(self(base), self(exponent))
                self._demand(x, b, "nonnegative")
                self._demand(x, each(lambda y, k: 1 if _is(k, "positive") else y, b, r), "positive")
                return b**r
            case terms.Abs(operand):
                return abs(self(operand))
            case terms.Elementary(operand):
                y = self(operand)
                if isinstance(x, terms.Log):
                    self._demand(x, y, "positive")
                return each(getattr(sp, x.name), y) if self.exactly else getattr(np, x.name)(y)
            case terms.Call(function, (argument,)) if function.is_scalar and argument.shape:
                return each(lambda y: self._call(function, [np.asarray(y)])[()], self(argument))
            case terms.Call(function, arguments):
                return self._call(function, [*map(self, arguments)])
            case terms.Gradient(function, point):
                require(callable(self.of(function)), "A list, as {} is, has no gradient.", function)
                at = each(sp.Rational, self(point)) if not self.exactly else self(point)
                return self._within_domain(function, *self.supplied(function).gradient(at))
        return self._compute_arrays(x)

    def _compute_arrays(self, x: Term) -> Array:
        match x:
            case terms.Identity(size):
                return np.eye(self.of(size), dtype=int)
            case terms.ArgMax(vector):
                y = self(vector)
                return max(range(len(y)), key=cmp_to_key(lambda i, j: _sign(y[i] - y[j])))
            case terms.Item(array, position):
                rows, k = self(array), self(position)[()]
                if not 0 <= k < len(rows):
                    raise Undefined(f"{x} has no entry number {k}; there are {len(rows)}, from 0.")
                return rows[int(k)]
            case terms.Transpose(matrix):
                return self(matrix).T
            case terms.MatMul(left, _) if not self.of(left.shape[-1]):
                return np.zeros(self.lengths(x.shape), int)
            case terms.MatMul(left, right):
                return np.tensordot(self(left), self(right), 1)
            case terms.Total(array):
                return self(array).sum()
            case terms.PartialSum(index, body, start, stop):
                first, last = self(start)[()], self(stop)[()]
                if any(getattr(k, "free_symbols", None) for k in (first, last)):
                    raise Undecided(f"The length of {x} is not known.")
                if not 0 <= first <= last:
                    raise Undefined(f"{x} runs from {first} to {last}.")
                rows = [self._at(index, k, body) for k in range(int(first), int(last))]
                return sum(rows, np.zeros(self.lengths(body.shape), int))
            case terms.Binder(index, body):
                rows = [self._at(index, k, body) for k in range(self.of(index.size))]
                if isinstance(x, terms.Entries):
                    return np.array(rows)
                return sum(rows, np.zeros(self.lengths(body.shape), int))
        raise ProofError(f"{x} has no value.")

    def _at(self, index: Index, k: int, body: Term) -> Array:
        inner = self.extended({index: k})
        value = inner(body)
        self._memo |= {x: known for x, known in inner._memo.items() if index not in x.free}
        return value

    def supplied(self, function: Function) -> Supplied:
        if function not in self._functions:
            shapes = [self.lengths(shape) for shape in function.takes]
            self._functions[function] = Supplied(function, self.of(function), shapes)
        return self._functions[function]

    def _call(self, function: Function, points: list[Array]) -> Array:
        given = self.of(function)
        general = self.exactly and any(sp.sympify(x).free_symbols for y in points for x in y.flat)
        if not callable(given):
            if general:
                raise Undecided(f"The list for {function} does not give all its values.")
            k = points[0][()]
            message = "{} has no entry number {}: its list has {}, from 0."
            require(k == int(k) and 0 <= k < len(given), message, function, k, len(given))
            return given[int(k)]
        if not self.exactly:
            value = given(*(x[()] for x in points))
        elif general:
            value = self._within_domain(function, *self.supplied(function).at_unknowns(points))
        else:
            value = self.supplied(function).at_numbers(points)
        return self._array(value, function.gives, function)

    def _within_domain(self, function: Function, value: Array, domain: list[Condition]) -> Array:
        for x, quality in domain:
            verdict = _is(x, quality)
            require(verdict is not False, "The function {} is not real and finite here.", function)
            self.domains += [(x, quality)] * (verdict is None)
        return value

    def _demand(self, node: Term, array: Array, quality: str) -> None:
        for x in array.flat:
            verdict = _is(x, quality)
            if verdict is False:
                raise Undefined(f"{node} is undefined here, since {x} is not {quality}.")
            self.conditions += [(x, quality)] * (verdict is None)


_expanded = lru_cache(maxsize=4096)(sp.expand)


def _tidy(value: object) -> Number:
    number = value if isinstance(value, sp.Expr) else exact(value)
    return number if number.is_Rational or not number.is_number else _expanded(number)


def _sign(x: Number) -> int:
    return int(np.sign(x)) if isinstance(x, float) else sign(x)


def _is(x: Number, quality: str) -> bool | None:
    """Whether a number has the quality; None if that depends on unknowns."""
    if getattr(x, "free_symbols", None):
        return True if getattr(x, f"is_{quality}") else None
    if quality == "real":
        return bool(x.is_real)
    return _sign(x) in {"nonzero": (-1, 1), "nonnegative": (0, 1), "positive": (1,)}[quality]


def evaluate(formula: Term, values: Mapping[Term, Any], exactly: bool = False) -> Any:
    """The value of a term: a float or a numpy array, or with `exactly` in sympy numbers.

    Experiments use this to take a bound from the statement itself, instead of typing it again.

    >>> from lib.proof import Size, Vector, norm
    >>> v = Vector("v", Size("n"))
    >>> float(evaluate(norm(v), {v: [3, 4]}))
    5.0
    """
    return Instance(values, exactly)(formula)[()]
