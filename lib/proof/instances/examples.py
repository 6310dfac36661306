"""Checking that given values are a witness, or a counterexample."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import sympy as sp

from ..core.errors import ProofError, require
from ..core.terms import Claim, Comparison, Function, Index, Number, Size, Term, Variable
from ..display.cards import Block, Math, Note
from ..display.claims import inline, lines_of
from ..display.latex import latex
from .instance import Instance
from .numbers import Array, Undecided, Undefined, each, satisfies
from .truth import holds, ranging

LARGEST_SHOWN = 36  # entries


@dataclass(frozen=True, repr=False)
class Symbolic:
    """A symbolic check that passed."""

    name: str

    def _ipython_display_(self) -> None:
        """Its card has been shown already."""


Argued = list[dict[str, str]]  # each a `hypothesis`, and the symbolic `check` that stands for it


def _meet(
    hypotheses: Mapping[str, Claim], instance: Instance, checked: Mapping[str, Symbolic]
) -> Argued:
    for name, evidence in checked.items():
        require(name in hypotheses, "No hypothesis is called '{}'.", name)
        require(
            isinstance(evidence, Symbolic), "For '{}', pass the result of check_symbolic.", name
        )
    argued = []
    for name, claim in hypotheses.items():
        try:
            met = holds(claim, instance, surely=name not in checked)
            require(met, "These values break the hypothesis '{}': {}", name, claim)
        except Undefined as error:
            raise ProofError(f"These values break the hypothesis '{name}'. {error}") from None
        except Undecided as error:
            if name not in checked:
                advice = "Argue for it with check_symbolic, and pass the result in `checked`."
                raise ProofError(
                    f"Cannot decide the hypothesis '{name}'. {error} {advice}"
                ) from None
            argued.append({"hypothesis": name, "check": checked[name].name})
    return argued


def _notes(argued: Argued) -> list[Block]:
    notes = [Note(f"“{x['hypothesis']}” rests on the symbolic check: {x['check']}") for x in argued]
    return [*notes, Note(f"Every {'other ' if notes else ''}hypothesis was checked exactly.")]


def check_witness(
    hypotheses: Mapping[str, Claim],
    conclusions: Mapping[str, Claim],
    instance: Instance,
    checked: Mapping[str, Symbolic],
) -> tuple[list[Block], Argued]:
    argued = _meet(hypotheses, instance, checked)
    for claim in conclusions.values():
        require(
            not is_false(claim, instance),
            "The statement is false: these values meet every hypothesis, and break {}",
            claim,
        )
    return [_values(instance), *_notes(argued)], argued


def is_false(claim: Claim, instance: Instance) -> bool:
    try:
        return not holds(claim, instance, surely=False)
    except Undecided:
        return False


def check_counterexample(
    hypotheses: Mapping[str, Claim],
    conclusions: Mapping[str, Claim],
    instance: Instance,
    checked: Mapping[str, Symbolic],
) -> tuple[list[Block], Argued]:
    argued = _meet(hypotheses, instance, checked)
    broken = [claim for claim in conclusions.values() if is_false(claim, instance)]
    require(broken, "These values meet the hypotheses, but do not make any conclusion false.")
    return [_values(instance), *_failure(broken[0], instance), *_notes(argued)], argued


def _failure(claim: Claim, instance: Instance) -> list[Block]:
    if isinstance(claim, Comparison):
        indices = claim.symbols_of(Index)
        for here in ranging(indices, instance):
            if not all(satisfies(gap, claim.relation) for gap in here(claim.gap).flat):
                where = [f"{latex(i)} = {here.of(i)}" for i in indices]
                digits = _digits_to_tell_apart(here(claim.left), here(claim.right))
                named = [x for x in (claim.left, claim.right) if not isinstance(x, Number)]
                sides = [_equation(x, here(x), digits) for x in named]
                return [
                    f"Here ${inline(claim)}$ is false:",
                    Math(lines_of(where + sides, r",\quad ")),
                ]
    return ["This is false here:", Math(inline(claim))]


def _digits_to_tell_apart(left: Array, right: Array) -> int:
    """Four, or more where rounding would make the sides of a narrow failure look equal."""
    if left.shape or right.shape:
        return 4
    enough = (k for k in range(4, 30) if str(sp.N(left[()], k)) != str(sp.N(right[()], k)))
    return next(enough, 4)


def _equation(x: Term, value: Array, digits: int) -> str:
    if value.shape or value[()].is_Integer:
        return f"{latex(x)} = {_array(value)}"
    exactly, decimal = _array(value), sp.N(value[()], digits)
    sign = "=" if sp.Rational(str(decimal)) == value[()] else r"\approx"
    return f"{latex(x)} {f'= {exactly} ' if len(exactly) < 50 else ''}{sign} {sp.latex(decimal)}"


def _array(value: Array) -> str:
    if value.size > LARGEST_SHOWN or value.ndim > 2:
        return r"\text{(" + " by ".join(map(str, value.shape)) + " entries, given in the code)}"
    if value.ndim == 2 and value.size:
        rows = (" & ".join(sp.latex(x, fold_short_frac=True) for x in row) for row in value)
        return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"
    # After a space, TeX would set a leading minus as a subtraction.
    entries = r",\ ".join(x if x[0] != "-" else f"{{{x}}}" for x in map(sp.latex, value.flat))
    return rf"\left({entries}\right)" if value.ndim else entries


def formula_of(symbol: Function, instance: Instance, letters: str = "uvwz") -> Array:
    """A supplied function's value at arguments with these names."""
    supplied, names = copy.copy(instance.supplied(symbol)), {}
    for letter, point in zip(letters, supplied.arguments, strict=False):
        for at in np.ndindex(point.shape):
            names[point[at]] = sp.Symbol(letter + "".join(map(str, at)), real=True)
    return supplied.at_unknowns([each(names.get, x) for x in supplied.arguments])[0]


def _function(symbol: Function, instance: Instance) -> str:
    given = instance.of(symbol)
    if not callable(given):
        return rf"{latex(symbol)} = {_array(np.array([x[()] for x in given], dtype=object))}"
    try:
        formula = formula_of(symbol, instance)
    except ProofError:  # it branches on its argument
        return rf"{latex(symbol)} \text{{ as in the code}}"
    return rf"{latex(symbol)}({', '.join('uvwz'[: len(symbol.takes)])}) = {_array(formula)}"


def _values(instance: Instance) -> Math:
    shown = []
    for symbol, value in instance.values.items():
        if isinstance(symbol, Function):
            shown.append(_function(symbol, instance))
        elif isinstance(symbol, Variable):
            shown.append(f"{latex(symbol)} = {_array(value)}")
    sizes = [f"{latex(x)} = {value}" for x, value in instance.values.items() if isinstance(x, Size)]
    return Math(lines_of(sizes + shown, r",\quad "))
