"""Formulas as the author wrote them, never simplified.

A term stands for a real number, or for an array whose sizes are symbols. Arithmetic and comparisons
act entry by entry, and only a scalar is broadcast. An array is defined if each of its entries is.
"""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import Any, ClassVar, Literal, Self, TypeAlias, TypeVar, Union, cast

from .errors import ProofError, require
from .nodes import Node, node, subterms

Shape: TypeAlias = "tuple[Size, ...]"
Value: TypeAlias = Union["Term", int, Fraction]
Sign: TypeAlias = Literal["<", "<=", "==", ">=", ">"]
S = TypeVar("S", bound="Symbol")

LONGEST_NUMBER = 10_000  # bits
LONGEST_RUN = 32  # summands in one `Add`; a longer sum is nested, so that building it stays linear


class Formula(Node):
    """A term or a claim."""

    shape: Shape
    free: frozenset[Symbol]

    def at(self, symbol: Term, value: Value) -> Self:
        """This formula with a value in place of an index or a variable."""
        from .substitution import substitute  # which is built on this module

        require(isinstance(symbol, Symbol), "{} is not an index or a variable.", symbol)
        return substitute(self, {symbol: term(value)})

    def symbols_of(self, *kinds: type[S]) -> list[S]:
        """The free symbols of these kinds, in a fixed order."""
        found = [x for x in self.free if isinstance(x, kinds)]
        return sorted(found, key=lambda x: (x.name, x.digest))


def _operator(make: Callable[[Term, Term], Term]) -> Callable[[Term, Value], Term]:
    def method(self: Term, other: Value) -> Term:
        if hasattr(other, "needs"):  # a fact: let it do the arithmetic
            return NotImplemented
        return make(term(self), term(other))

    return method


def _comparison(sign: Sign) -> Callable[[Term, Value], Comparison]:
    return lambda self, other: Comparison(term(self), sign, term(other))


class Term(Formula):
    """A scalar, vector or matrix. Comparing two terms gives a `Claim`."""

    __add__ = _operator(lambda a, b: add(a, b))
    __radd__ = _operator(lambda a, b: add(b, a))
    __sub__ = _operator(lambda a, b: add(a, -b))
    __rsub__ = _operator(lambda a, b: add(b, -a))
    __mul__ = _operator(lambda a, b: Multiply(a, b))
    __rmul__ = _operator(lambda a, b: Multiply(b, a))
    __truediv__ = _operator(lambda a, b: Divide(a, b))
    __rtruediv__ = _operator(lambda a, b: Divide(b, a))
    __pow__ = _operator(lambda a, b: power(a, b))
    __matmul__ = _operator(lambda a, b: MatMul(a, b))
    __lt__, __le__ = _comparison("<"), _comparison("<=")
    __gt__, __ge__ = _comparison(">"), _comparison(">=")
    __eq__: Any = _comparison("==")
    __hash__ = Node.__hash__
    __array_ufunc__ = None

    def __ne__(self, other: object) -> bool:
        raise ProofError("There is no != relation. To say that x is not zero, write x**2 > 0.")

    def __iter__(self) -> Any:
        raise ProofError(
            f"Python cannot loop over {self}, whose size is a symbol. For `sum`, write total(u) or "
            "Sum(i, u[i]), and for `max` and `min`, write maximum(u) and minimum(u)."
        )

    def __index__(self) -> int:
        raise ProofError(f"Python cannot count to {self}. Write Sum(i, ...) with i an Index.")

    def __rpow__(self, base: Value) -> Term:
        message = "The base {} is a float, as a Fraction becomes here. Use sympy's Rational."
        require(not isinstance(base, float), message, base)
        return Power(term(base), term(self))

    def __neg__(self) -> Term:
        return Negate(term(self))

    def __abs__(self) -> Term:
        return Abs(term(self))

    def __getitem__(self, position: Value | tuple[Value, ...]) -> Term:
        if isinstance(position, tuple):
            return self[position[0]][position[1:]] if position else self
        if isinstance(position, slice):
            raise ProofError(
                "There are no slices. A row is X[i], a column is X.T[j], and a sum over a part of "
                "the range is Sum(i, u[i], start=1, stop=k)."
            )
        return self._row(term(position))

    def _row(self, k: Term) -> Term:
        return Item(self, k)

    def __call__(self, *values: Value) -> Term:
        require(isinstance(self, Function), "{} is not a function.", self)
        assert isinstance(self, Function)
        return Call(self, tuple(map(term, values)))

    @property
    def T(self) -> Term:
        """The transpose of a matrix."""
        return Transpose(self)


# Numbers and symbols


@node
class Number(Term):
    value: Fraction


@node
class Symbol(Term):
    name: str

    def _free(self) -> frozenset[Symbol]:
        return super()._free() | {self}


@node
class Size(Symbol):
    may_be_empty: bool


class Endless(Size):
    """The range of an index that has no last value. It is no number, and no array is that long."""

    def _free(self) -> frozenset[Symbol]:
        return frozenset()


ENDLESS = Endless(r"\infty", False)


@node
class Index(Symbol):
    """Any of 0, ..., size - 1."""

    size: Size


@node
class Variable(Symbol):
    sizes: Shape

    def _shape(self) -> Shape:
        return finite(*self.sizes)


@node
class Function(Symbol):
    """An unknown function that is defined everywhere. A sequence is one that prints as x_t."""

    takes: tuple[Shape, ...]
    gives: Shape
    is_sequence: bool

    def _row(self, k: Term) -> Term:
        return self(k)

    @property
    def is_scalar(self) -> bool:
        """From one scalar to a scalar. Such a function acts on an array entry by entry."""
        return len(self.takes) == 1 and not self.takes[0] and not self.gives


# Operations that act entry by entry


class Entrywise(Term):
    def _shape(self) -> Shape:
        return joint_shape(*self.children)

    def _row(self, k: Term) -> Term:
        Item(self, k)  # refuses a bad subscript
        return rebuild(self, lambda x: x[k] if x.shape else x)


@node
class Add(Entrywise):
    terms: tuple[Term, ...]


@node
class Negate(Entrywise):
    operand: Term


@node
class Multiply(Entrywise):
    left: Term
    right: Term


@node
class Divide(Entrywise):
    numerator: Term
    denominator: Term


@node
class WholePower(Entrywise):
    """A product of `exponent` equal factors, so any base will do."""

    base: Term
    exponent: int


@node
class Power(Entrywise):
    """Defined for a positive base, and for the base 0 under a positive exponent."""

    base: Term
    exponent: Term


@node
class Abs(Entrywise):
    operand: Term


@node
class Elementary(Entrywise):
    """A function that the normal form knows nothing about. Its laws are in `lib.proof.rules`."""

    name: ClassVar[str]
    operand: Term


class Exp(Elementary):
    name = "exp"


class Log(Elementary):
    name = "log"


class Sin(Elementary):
    name = "sin"


class Cos(Elementary):
    name = "cos"


# Arrays


@node
class Item(Term):
    """An entry of a vector, or a row of a matrix. It is defined if the position is in range."""

    array: Term
    position: Term

    def _shape(self) -> Shape:
        require(self.array.shape, "{} is a scalar, so it has no entries.", self.array)
        message = "{} is not an integer, so it cannot be a subscript."
        require(is_integer(self.position), message, self.position)
        return self.array.shape[1:]


@node
class Transpose(Term):
    matrix: Term

    def _shape(self) -> Shape:
        message = "Only a matrix has a transpose, and {} is not one."
        require(len(self.matrix.shape) == 2, message, self.matrix)
        return self.matrix.shape[::-1]


@node
class MatMul(Term):
    """The sum over the last axis of `left` and the first of `right`."""

    left: Term
    right: Term

    def _shape(self) -> Shape:
        left, right = self.left.shape, self.right.shape
        fits = 0 < len(left) < 3 and 0 < len(right) < 3 and left[-1] is right[0]
        require(fits, "{} @ {} joins the shapes {} and {}.", self.left, self.right, left, right)
        return left[:-1] + right[1:]


@node
class Identity(Term):
    size: Size

    def _shape(self) -> Shape:
        return finite(self.size, self.size)


@node
class Total(Term):
    """The sum of all the entries."""

    array: Term


@node
class ArgMax(Term):
    """The first position of the largest entry."""

    vector: Term

    def _shape(self) -> Shape:
        fits = len(self.vector.shape) == 1 and not self.vector.shape[0].may_be_empty
        require(fits, "{} is not a vector that is sure to have an entry.", self.vector)
        return ()


@node
class Binder(Term):
    index: Index
    body: Term

    @property
    def bound(self) -> tuple[Index]:
        return (self.index,)


class Sum(Binder):
    def _shape(self) -> Shape:
        finite(self.index.size)
        return self.body.shape


class Entries(Binder):
    """The array of the body's values."""

    def _shape(self) -> Shape:
        return finite(self.index.size, *self.body.shape)


@node
class PartialSum(Term):
    """The sum over start <= index < stop. It needs 0 <= start <= stop, and defined terms."""

    index: Index
    body: Term
    start: Term
    stop: Term

    def _shape(self) -> Shape:
        ends = self.start, self.stop
        fits = all(is_integer(k) and self.index not in k.free for k in ends)
        require(fits and self.index.size is ENDLESS, "A sum cannot run from {} to {}.", *ends)
        return self.body.shape

    @property
    def bound(self) -> tuple[Index]:
        return (self.index,)

    @property
    def within(self) -> tuple[Comparison, Comparison]:
        return self.index >= self.start, self.index <= self.stop - 1


# Unknown functions, and names


@node
class Call(Term):
    function: Function
    arguments: tuple[Term, ...]

    def _shape(self) -> Shape:
        function, shapes = self.function, [x.shape for x in self.arguments]
        if function.is_scalar and len(shapes) == 1:
            return shapes[0]
        fits = len(shapes) == len(function.takes) and all(map(same, function.takes, shapes))
        message = "{} takes arguments of shapes {}, and was given {}."
        require(fits, message, function, function.takes, self.arguments)
        return finite(*function.gives)


@node
class Gradient(Term):
    """The gradient, or the Jacobian of a vector function. Writing it assumes that it exists."""

    function: Function
    point: Term

    def _shape(self) -> Shape:
        takes = self.function.takes
        fits = len(takes) == 1 and same(takes[0], self.point.shape)
        require(fits, "The gradient of {} cannot be taken at {}.", self.function, self.point)
        return self.function.gives + self.point.shape


@node
class Named(Term):
    """`meaning`, printed as `template` with the operands in place of #1, #2, and so on.

    A definition is an author's, and a card explains it. The others are standard, such as a norm.
    """

    template: str
    meaning: Term
    operands: tuple[Term, ...]
    is_definition: bool

    def _shape(self) -> Shape:
        return self.meaning.shape


PROBABILITIES = "{#1}"  # the template that marks a sum's weights, so that it prints as a mean


# Claims


class Claim(Formula):
    """A comparison, a `ForAll`, or a property stated in words. It may well be false."""

    __iter__ = None

    def __invert__(self) -> Comparison:
        raise ProofError(f"Only a scalar inequality has an opposite: {self}")

    def __getitem__(self, k: Value) -> Comparison:
        raise ProofError(f"{self} is not a claim about the entries of an array.")


@node
class Comparison(Claim):
    """It also reads `greater relation lesser`, where the relation is >, >= or ==."""

    left: Term
    sign: Sign
    right: Term

    def _shape(self) -> Shape:
        return joint_shape(self.left, self.right)

    @property
    def greater(self) -> Term:
        return self.right if "<" in self.sign else self.left

    @property
    def lesser(self) -> Term:
        return self.left if "<" in self.sign else self.right

    @property
    def relation(self) -> Sign:
        return ">" if self.sign == "<" else ">=" if self.sign == "<=" else self.sign

    @property
    def weak_sign(self) -> Sign:
        return "<=" if self.sign == "<" else ">=" if self.sign == ">" else self.sign

    @cached_property
    def gap(self) -> Term:
        return self.greater if self.lesser is ZERO else Add((self.greater, -self.lesser))

    def __invert__(self) -> Comparison:
        if self.shape or self.sign == "==":
            return super().__invert__()
        opposite: dict[Sign, Sign] = {"<": ">=", "<=": ">", ">=": "<", ">": "<="}
        return Comparison(self.left, opposite[self.sign], self.right)

    def __getitem__(self, k: Value) -> Comparison:
        if not self.shape:
            return super().__getitem__(k)
        return rebuild(self, lambda x: x[k] if x.shape else x)


@node
class ForAll(Claim):
    """Wherever the given claims are defined and true, so is the conclusion."""

    symbols: tuple[Variable | Index, ...]
    given: tuple[Claim, ...]
    conclusion: Claim

    def _shape(self) -> Shape:
        fits = all(isinstance(x, Variable | Index) for x in self.symbols)
        distinct = len(set(self.symbols)) == len(self.symbols)
        require(fits and distinct, "Cannot quantify over {}.", self.symbols)
        claims = (*self.given, self.conclusion)
        require(all(isinstance(x, Claim) for x in claims), "ForAll takes claims.")
        return ()

    @property
    def bound(self) -> tuple[Variable | Index, ...]:
        return self.symbols


@node
class InWords(Claim):
    text: str
    subjects: tuple[Term, ...]


# Making and inspecting formulas

F = TypeVar("F", bound=Formula)


def term(x: object) -> Term:
    """An exact term. Floats are refused, because a rounded number proves a different theorem."""
    if isinstance(x, Term) and not isinstance(x, Function | Endless):
        return x
    if isinstance(x, numbers.Rational) and not isinstance(x, bool):
        top, bottom = int(x.numerator), int(x.denominator)
        fits = max(top.bit_length(), bottom.bit_length()) <= LONGEST_NUMBER
        require(fits, "A number is too large: it has over {:,} binary digits.", LONGEST_NUMBER)
        return Number(Fraction(top, bottom))
    require(x is not ..., "Replace each ... with your answer, then run this cell again.")
    require(x is not ENDLESS, "An index with no last value has no size.")
    require(not isinstance(x, Function), "{} needs an argument, or a subscript.", x)
    if getattr(x, "free_symbols", None):
        raise ProofError(f"{x} is written in sympy's symbols. Use sp.sqrt and so on with those.")
    raise ProofError(f"{x!r} is not an exact term. Use integers and Fraction(1, 3), not floats.")


ZERO, HALF, ONE = term(0), term(Fraction(1, 2)), term(1)


def add(first: Term, *rest: Term) -> Term:
    if isinstance(first, Add) and len(first.terms) < LONGEST_RUN:
        return Add((*first.terms, *rest))
    return Add((first, *rest)) if rest else first


def power(base: Term, exponent: Term) -> Term:
    if not isinstance(exponent, Number):
        return Power(base, exponent)
    r = exponent.value
    message = "There is no inverse of {0}. Say {0} @ b == y, or write 1 / {0} for each entry's."
    require(r >= 0 or len(base.shape) < 2, message, base)
    if r.denominator != 1:
        return Power(base, exponent)
    return WholePower(base, int(r)) if r >= 0 else 1 / WholePower(base, -int(r))


def rebuild(formula: F, change: Callable[[Any], Any]) -> F:
    """A formula of the same kind, with each child changed."""

    def changed(field: object) -> Any:
        if isinstance(field, tuple):
            return tuple(map(changed, field))
        return change(field) if isinstance(field, Node) else field

    fields = changed(formula.fields)
    return cast(F, add(*fields[0]) if isinstance(formula, Add) else type(formula)(*fields))


def same(first: tuple[Node, ...], second: tuple[Node, ...]) -> bool:
    """Equality of tuples, where `==` would make claims."""
    return len(first) == len(second) and all(x is y for x, y in zip(first, second, strict=True))


def finite(*sizes: Size) -> Shape:
    require(not any(x is ENDLESS for x in sizes), "A sum or an array needs a last index.")
    return sizes


def joint_shape(*terms: Term) -> Shape:
    shape: Shape = ()
    for x in terms:
        if x.shape and shape and not same(x.shape, shape):
            raise ProofError(f"The shapes of {terms} do not match: {[x.shape for x in terms]}.")
        shape = x.shape or shape
    return shape


def is_integer(k: Term) -> bool:
    def parts(x: Term) -> tuple[Term, ...]:
        if isinstance(x, Named):
            return (x.meaning,)
        return x.children if isinstance(x, Add | Negate | Multiply | WholePower) else ()

    return isinstance(k, Index) or all(
        parts(x) or isinstance(x, Index | Size | ArgMax) or _is_whole(x)
        for x in subterms(k, children=parts)
    )


def _is_whole(x: Term) -> bool:
    return isinstance(x, Number) and x.value.denominator == 1


def as_index(x: object) -> Index:
    if not isinstance(x, Index):
        raise ProofError(f"{x} is not an index.")
    return x


def fresh(symbol: S, avoid: Iterable[Symbol]) -> S:
    """A symbol like this one, with primes added until its name is not among those to avoid."""
    taken = {x.name for x in avoid}
    name = next(x for k in count() if (x := symbol.name + "'" * k) not in taken)
    return type(symbol)(name, *symbol.fields[1:])


def new_index(size: Size, *avoid: Formula) -> Index:
    """An index over this size that occurs freely in none of the formulas."""
    return fresh(Index("i", size), (x for formula in avoid for x in formula.free))
