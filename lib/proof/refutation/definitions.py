"""Equations that define a variable, or the next term of a sequence, are solved by substitution."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from ..core.analysis import is_endless
from ..core.terms import Call, Claim, Comparison, Entries, ForAll, Index, Item, Term, Variable
from ..effort import Effort
from .batch import Batch
from .unknowns import Bound, Cell, Unknowns


def definitions(
    hypotheses: Iterable[Claim], unknowns: Unknowns, effort: Effort
) -> dict[Cell, tuple[Term, Bound]]:
    """For as many cells as form no circle, a formula. Each comes after those that it reads."""
    found: dict[Cell, tuple[Term, Bound]] = {}
    reads: dict[Cell, list[Cell]] = {}
    for claim in hypotheses:
        while isinstance(claim, ForAll) and not claim.given and _are_indices(claim.symbols):
            claim = claim.conclusion
        indices = claim.symbols_of(Index)
        if not isinstance(claim, Comparison) or claim.sign != "==" or any(map(is_endless, indices)):
            continue
        for bound in unknowns.ranging(indices, ()):
            for cell, formula in _solved(claim, bound, unknowns, effort):
                if cell in found or cell[0] in unknowns.kept:
                    continue
                (dry := Batch(unknowns, None, effort))(formula, bound)
                effort.spend(len(reads) / 2)
                try:
                    TopologicalSorter(reads | {cell: [*dry.cells]}).prepare()
                except CycleError:
                    continue
                found[cell], reads[cell] = (formula, bound), [*dry.cells]
                break
    return {cell: found[cell] for cell in TopologicalSorter(reads).static_order() if cell in found}


def _are_indices(symbols: Iterable[Term]) -> bool:
    return all(isinstance(x, Index) for x in symbols)


def _solved(
    claim: Comparison, bound: Bound, unknowns: Unknowns, effort: Effort
) -> Iterator[tuple[Cell, Term]]:
    for side, other in (claim.left, claim.right), (claim.right, claim.left):
        while (
            isinstance(side, Item)
            and isinstance(i := side.position, Index)
            and i.size is side.array.shape[0]
            and i not in side.array.free
            and len(side.shape) == len(other.shape)
        ):
            side, other = side.array, Entries(i, other)
        if len(side.shape) < len(other.shape):
            continue
        if isinstance(side, Variable):
            yield (side, None), other
        elif isinstance(side, Call) and side.function in unknowns.tables:
            position = Batch(unknowns, None, effort)(side.arguments[0], bound)
            yield (side.function, round(position.item())), other
