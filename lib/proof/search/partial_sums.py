"""The laws that relate the partial sums in some formulas."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from ..core.atoms import atom, monomial_term
from ..core.kernel import Fact
from ..core.nodes import subterms
from ..core.normal import identical, normal
from ..core.terms import Claim, Comparison, PartialSum, Sum, Term
from ..rules.sums import factor_out_of_part, partial_sum, split_sum
from .atoms import atoms_in
from .knowledge import Knowledge, attempt

MOST_SUMS = 8


def laws_of_partial_sums(known: Knowledge, claims: Sequence[Claim]) -> list[Fact]:
    """Sums of one sequence differ by a third, and a constant divisor comes outside."""
    free = frozenset().union(*(claim.free for claim in claims))
    found = [x for x in subterms(*claims) if x.free <= free]
    if any(isinstance(x, PartialSum) and x.shape for x in found):  # and so its entries
        found += atoms_in(*(normal(x.gap) for x in claims if isinstance(x, Comparison)))
    parts = [x for x in found if isinstance(x, PartialSum) and not x.shape and x.free <= free]
    if not parts:
        return []
    wholes = [x for x in found if isinstance(x, Sum) and not x.shape]
    sums = [*parts, *(partial_sum(x.index, x.body, 0, x.index.size) for x in wholes)][:MOST_SUMS]
    laws = [attempt(split_sum, known, total, middle) for total, middle in _splits(sums)]
    laws += [attempt(factor_out_of_part, known, x, c) for x in parts for c in _divisors(x)]
    return [law for law in laws if law is not None]


def _splits(sums: list[PartialSum]) -> Iterator[tuple[PartialSum, Term]]:
    for first, second in permutations(sums, 2):
        if identical(first.body, second.body.at(second.index, first.index)):
            if identical(first.start, second.start):
                yield first, second.stop
            elif identical(first.stop, second.stop):
                yield first, second.start


def _divisors(total: PartialSum) -> Iterator[Term]:
    for m in normal(total.body):
        outer = tuple((x, k) for x, k in m if total.index not in atom(x).free and k < 0)
        if outer:
            yield monomial_term(outer)
