"""Limits on a search, which are counted and not timed, so that a slow machine finds as much."""

import inspect
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType


class Exhausted(BaseException):
    """The search has used up its effort. No `except Exception` in sympy may hide that."""


class Effort:
    """What a search may still spend, in units of its own."""

    def __init__(self, units: float = math.inf) -> None:
        self.left = units

    def spend(self, units: float) -> None:
        self.left -= units
        if self.left < 0:
            raise Exhausted

    @contextmanager
    def uncounted(self) -> Iterator[None]:
        before, self.left = self.left, math.inf
        try:
            yield
        finally:
            self.left = before

    @contextmanager
    def limited_to(self, amount: float) -> Iterator[None]:
        """Leave the block once this much is spent."""
        kept = max(self.left - amount, 0)
        self.left = min(self.left, amount)
        try:
            with suppress(Exhausted):
                yield
        finally:
            self.left += kept


@contextmanager
def at_most_calls(calls: int) -> Iterator[None]:
    """sympy has no limit of its own, and can take hours over an unlucky number."""
    effort, before = Effort(calls), sys.gettrace()

    def count(frame: FrameType, *_: object) -> None:
        effort.left -= 1
        if effort.left < 0 and _can_be_stopped(frame):
            raise Exhausted

    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(before)


def _can_be_stopped(frame: FrameType) -> bool:
    """A finaliser or a closing generator would swallow the exception. sympy has no finalisers."""
    in_sympy: bool = frame.f_globals.get("__name__", "").startswith("sympy.")
    return in_sympy and not frame.f_code.co_flags & inspect.CO_GENERATOR
