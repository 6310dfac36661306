"""Immutable trees in which equal trees are the same object. Terms and claims are built on them."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from .errors import ProofError

DEEPEST = 120  # levels, so that no walk over a formula exhausts Python's stack

N = TypeVar("N", bound="Node")
_BY_FIELDS: dict[tuple[Any, ...], Any] = {}
BY_DIGEST: dict[str, Any] = {}


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: type[N]) -> type[N]:
    """Declare a kind of node, as a frozen dataclass that `Node.__new__` fills in."""
    return dataclass(frozen=True, eq=False, repr=False, init=False)(cls)


class Node:
    """`free` holds the symbols in the tree that nothing binds."""

    __match_args__: ClassVar[tuple[str, ...]]
    printer: ClassVar[Callable[[Any], str]] = staticmethod(lambda node: type(node).__name__)
    typesetter: ClassVar[Callable[[Any], str]] = printer

    children: tuple[Any, ...]
    depth: int
    free: frozenset[Any]
    shape: tuple[Any, ...]

    def __new__(cls, *values: Any) -> Self:
        key = (cls, *values)  # Tuples compare equal nodes by identity, and so never call `==`.
        self: Self | None = _BY_FIELDS.get(key)
        if self is None:
            self = object.__new__(cls)
            state = vars(self)
            state.update(zip(cls.__match_args__, values, strict=True))
            state["children"] = children = _nodes_in(values)
            state["depth"] = 1 + max([child.depth for child in children], default=0)
            if self.depth > DEEPEST:
                raise ProofError(f"A formula is too large: it is nested over {DEEPEST} deep.")
            state["shape"], state["free"] = self._shape(), self._free()
            _BY_FIELDS[key] = self
        return self

    @cached_property
    def digest(self) -> str:
        """A name for the tree, which is the same in every process."""
        inner = [child.digest for child in self.children]
        spelt = repr((type(self).__name__, inner, *map(_spell, self.fields)))
        digest = hashlib.sha256(spelt.encode()).hexdigest()[:32]
        BY_DIGEST[digest] = self
        return digest

    def _shape(self) -> tuple[Any, ...]:
        """The sizes of its axes. This also refuses fields that do not fit together."""
        return ()

    def _free(self) -> frozenset[Any]:
        free: frozenset[Any] = frozenset()
        for child in self.children:
            free = _union(free, child.free)
        return free.difference(self.bound) if self.bound else free

    @property
    def bound(self) -> tuple[Any, ...]:
        """The symbols that it sums or quantifies over."""
        return ()

    @property
    def fields(self) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in self.__match_args__])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.fields

    def __repr__(self) -> str:
        return Node.printer(self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {Node.typesetter(self)}$"

    def __bool__(self) -> bool:
        raise ProofError(
            "A formula has no truth value, so Python's `and`, `or`, `if`, `max` and `min` cannot "
            "read it. Write a < b < c, or `and`, as two claims, and use `maximum` and `minimum`."
        )


@cache
def _union(first: frozenset[Any], second: frozenset[Any]) -> frozenset[Any]:
    """Remembered, so that most nodes share their sets."""
    return first | second


def _spell(value: object) -> object:
    """A field, with a blank for each node in it."""
    if isinstance(value, Node):
        return None
    return tuple(map(_spell, value)) if isinstance(value, tuple) else value


def _nodes_in(values: tuple[Any, ...]) -> tuple[Node, ...]:
    found: list[Node] = []
    for value in values:
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            found += _nodes_in(value)
    return tuple(found)


def subterms(
    *roots: Node,
    skip: Container[Node] = frozenset(),
    children: Callable[[Any], tuple[Node, ...]] = lambda node: node.children,
) -> Iterator[Any]:
    """Every node of the trees once, children first. It does not enter those to skip."""
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        node, entered = stack.pop()
        if entered:
            yield node
        elif node not in seen and node not in skip:
            seen.add(node)
            stack.append((node, True))
            stack += [(child, False) for child in reversed(children(node))]
