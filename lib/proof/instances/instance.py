"""The value of a term when its symbols are given values, exactly or in floating point."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from functools import cmp_to_key
from typing import Any

import numpy as np
import sympy as sp

from ..core.errors import ProofError, require
from ..core.terms import Node, Term
from .numbers import Number, Undecided, Undefined, exact, sign

Array = Any  # a numpy array of floats, or of sympy numbers
KINKS = (sp.Abs, sp.Max, sp.Min, sp.Piecewise, sp.sign, sp.floor, sp.ceiling, sp.Heaviside)


def _each(function: Callable[..., Number], *arrays: Array) -> Array:
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), dtype=object)


def unknowns(shape: tuple[int, ...]) -> Array:
    return _each(lambda _: sp.Dummy(real=True), np.zeros(shape))


class Instance:
    """Values for symbols. Sizes are read off the arrays, and a function is a callable or a list."""

    def __init__(self, values: Mapping[Term, Any], exactly: bool = True) -> None:
        self.exactly = exactly
        self.lenient = False  # whether a formula in unknowns may be undefined for some of them
        self.values: dict[Term, Any] = {}
        self._memo: dict[Node, Array] = {}
        for symbol, value in values.items():
            known = getattr(symbol, "op", "") in ("variable", "size", "index", "function")
            require(
                known, "Only a variable, a size or a function takes a value; {} is none.", symbol
            )
            if symbol.op in ("size", "index"):
                self._fix_count(symbol, value)
            elif symbol.op == "variable":
                self.values[symbol] = self._array(value, symbol.shape, symbol)
            elif callable(value):
                self.values[symbol] = value
            else:
                self.values[symbol] = [self._array(x, symbol.args[2], symbol) for x in value]

    def _fix_count(self, symbol: Term, value: Any) -> None:
        least = int(symbol.op == "size" and not symbol.args[1])
        whole = isinstance(value, int | np.integer | sp.Integer) and value >= least
        require(whole, "{} must be an integer of at least {}, not {}.", symbol, least, value)
        old = self.values.setdefault(symbol, int(value))
        require(old == value, "The values make {} both {} and {}.", symbol, old, value)

    def _array(self, value: Any, shape: tuple[Term, ...], symbol: Term) -> Array:
        array = np.array(value, dtype=object if self.exactly else float)
        if len(shape) == 1 and array.ndim == 2 and array.shape[1] == 1:  # a sympy column
            array = array[:, 0]
        require(
            array.ndim == len(shape),
            "{} has {} axes, but its value has {}.",
            symbol,
            len(shape),
            array.ndim,
        )
        for size, length in zip(shape, array.shape, strict=True):
            self._fix_count(size, length)
        return _each(exact, array) if self.exactly else array

    def extended(self, values: Mapping[Term, Any]) -> Instance:
        """A copy with more values, which shares the work that they do not affect."""
        other = copy.copy(self)
        other.values = self.values | dict(values)
        other._memo = {x: value for x, value in self._memo.items() if x.free.isdisjoint(values)}
        return other

    def of(self, symbol: Term) -> Any:
        require(symbol in self.values, "No value was given for {}.", symbol)
        return self.values[symbol]

    def lengths(self, shape: tuple[Term, ...]) -> tuple[int, ...]:
        return tuple(self.of(size) for size in shape)

    def __call__(self, node: Node) -> Array:
        if node not in self._memo:
            value = np.asarray(self._compute(node), dtype=object if self.exactly else float)
            self._memo[node] = _each(_tidy, value) if self.exactly else value
        return self._memo[node]

    def _compute(self, node: Any) -> Array:
        args = node.args
        match node.op:
            case "number":
                return args[0]
            case "variable" | "size" | "index":
                return self.of(node)
            case "identity":
                return np.eye(self.of(node.shape[0]), dtype=int)
            case "named":
                return self(args[1])
            case "add":
                return self(args[0]) + self(args[1])
            case "subtract":
                return self(args[0]) - self(args[1])
            case "negate":
                return -self(args[0])
            case "multiply":
                return self(args[0]) * self(args[1])
            case "divide":
                self._demand(node, self(args[1]), "nonzero")
                return self(args[0]) / self(args[1])
            case "repeat":
                return self(args[0]) ** args[1]
            case "power":
                base, exponent = np.broadcast_arrays(self(args[0]), self(args[1]))
                self._demand(node, base, "nonnegative")
                self._demand(
                    node,
                    _each(lambda b, r: b if not _is(r, "positive") else 1, base, exponent),
                    "positive",
                )
                return base**exponent
            case "abs":
                return abs(self(args[0]))
            case "builtin":
                if args[0] == "log":
                    self._demand(node, self(args[1]), "positive")
                x = self(args[1])
                return _each(getattr(sp, args[0]), x) if self.exactly else getattr(np, args[0])(x)
            case "argmax":
                x = self(args[0])
                return max(range(len(x)), key=cmp_to_key(lambda i, j: _sign(x[i] - x[j])))
            case "item":
                return self._pick(self(args[0]), self(args[1]), node)
            case "transpose":
                return self(args[0]).T
            case "matmul":
                return np.tensordot(self(args[0]), self(args[1]), 1)
            case "total":
                return self(args[0]).sum()
            case "sum" | "over":
                (index,), body = args
                rows = [self._at(index, k, body) for k in range(self.of(index.args[1]))]
                array = np.array(rows).reshape(len(rows), *self.lengths(body.shape))
                if node.op == "over":
                    return array
                return array.sum(axis=0) if rows else np.zeros(array.shape[1:], int)
            case "call":
                points = [self(x) for x in args[1]]
                if points[0].shape and not args[0].args[1][0] and len(points) == 1:
                    return _each(lambda x: self._call(args[0], [np.asarray(x)])[()], points[0])
                return self._call(args[0], points)
            case "gradient":
                return self._gradient(args[0], self(args[1][0]))
        raise ProofError(f"{node} has no value.")

    def _at(self, index: Term, k: int, body: Term) -> Array:
        inner = self.extended({index: k})
        value = inner(body)
        self._memo |= {x: known for x, known in inner._memo.items() if index not in x.free}
        return value

    def _pick(self, rows: Any, position: Array, node: Node) -> Array:
        k = position[()]
        if k != int(k) or not 0 <= k < len(rows):
            raise Undefined(f"{node} has no entry number {k}; there are {len(rows)}, from 0.")
        return rows[int(k)]

    def _call(self, function: Term, points: list[Array]) -> Array:
        given = self.of(function)
        if not callable(given):
            return self._pick(given, points[0], function)
        return self._array(given(*(x[()] for x in points)), function.args[2], function)

    def _gradient(self, function: Term, point: Array) -> Array:
        """Differentiate the function that was given, so that no gradient is taken on trust."""
        x = unknowns(point.shape)
        values = np.array(self.of(function)(x[()]), dtype=object).reshape(
            self.lengths(function.args[2])
        )
        at = dict(zip(x.flat, map(sp.sympify, point.flat), strict=True))
        slopes = []
        for value in map(sp.sympify, values.flat):
            if value.has(*KINKS):
                raise Undecided(f"{function} may have a kink, so its gradient is not taken.")
            slopes += [sp.diff(value, y).xreplace(at) for y in x.flat]
        return np.array(slopes, dtype=object).reshape(values.shape + point.shape)

    def _demand(self, node: Node, array: Array, quality: str) -> None:
        for x in array.flat:
            verdict = _is(x, quality)
            if verdict is False:
                raise Undefined(f"{node} is undefined here, since {x} is not {quality}.")
            if verdict is None and not self.lenient:
                raise Undecided(f"{node} may be undefined for some values.")


def _tidy(value: object) -> Number:
    number = exact(value)
    return number if number.is_Rational or number.free_symbols else sp.expand(number)


def _sign(x: Number) -> int:
    return int(np.sign(x)) if isinstance(x, float) else sign(x)


def _is(x: Number, quality: str) -> bool | None:
    """Whether a number is nonzero, nonnegative or positive; None if that depends on unknowns."""
    if getattr(x, "free_symbols", None):
        return True if getattr(x, f"is_{quality}") else None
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
