"""Finding weights for a contradiction.

A certificate multiplies each fact by monomials of known sign and adds the products up to 0 > 0. A
floating-point linear program suggests which products to use, and their weights are then solved for
exactly.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple

from ..core.polynomials import Monomial, Polynomial, Rational, times
from ..effort import Effort
from .atoms import divides
from .linear_program import sparse_solution

ONE: Monomial = ()
MOST_COLUMNS, MOST_ELIMINATED = 3000, 60
RIGHT = 10**9  # the column that holds the right-hand side
MOST_CANDIDATES = 300_000  # in a round, where most divisions fail and so count a sixth
SignOf = Callable[[Monomial], tuple[int, bool] | None]  # +1 or -1, and whether it is strict


class Column(NamedTuple):
    """Fact number `source`, times `multiplier`, times `sign`. The source -1 is the fact 1 > 0."""

    source: int
    multiplier: Monomial
    sign: int
    relation: str
    entries: Polynomial


def certificates(
    gaps: Sequence[tuple[Polynomial, str]], sign_of: SignOf, rounds: int, effort: Effort
) -> Iterator[list[tuple[Column, Fraction]]]:
    """Try the facts as they are, then ever more products that reach the first fact's monomials."""
    columns: dict[tuple[int, Monomial], Column] = {}
    sign_of = cache(sign_of)
    widest = MOST_COLUMNS if effort.left == math.inf else MOST_COLUMNS // 4

    def add(source: int, multiplier: Monomial) -> None:
        gap, relation = gaps[source] if source >= 0 else ({ONE: 1}, ">")
        if (source, multiplier) in columns:
            return
        if relation == "==":  # any multiplier will do, if it divides by nothing that could vanish
            divisor = sign_of(tuple(item for item in multiplier if item[1] < 0))
            sign = (1, False) if divisor and divisor[1] else None
        else:
            sign = sign_of(multiplier)
        if sign:
            relation = ">=" if relation == ">" and not sign[1] else relation
            entries = {times(m, multiplier): sign[0] * c for m, c in gap.items()}
            columns[source, multiplier] = Column(source, multiplier, sign[0], relation, entries)

    for source in range(-1, len(gaps)):
        add(source, ONE)
    terms = [(source, m) for source, (gap, _) in enumerate(gaps) for m in gap]
    by_atoms: dict[tuple[str, ...], list[tuple[int, Monomial]]] = {}
    for source, m in terms:
        by_atoms.setdefault(tuple(name for name, _ in m[:2]), []).append((source, m))
    targets: set[Monomial] = set(gaps[0][0]) | {ONE}
    reached: set[Monomial] = set()
    divided: set[Monomial] = set()
    for remaining in reversed(range(rounds)):
        for m in sorted({m for column in columns.values() for m in column.entries}):
            add(-1, m)
        effort.spend(len(columns) + 2 * len(terms) + 20)
        if weights := solve([*columns.values()]):
            yield weights
        if not remaining or len(columns) >= widest:
            return
        # The other monomials must cancel too, but chasing them by division would never end.
        others = {m for column in columns.values() for m in column.entries} - targets - divided
        if max(len(targets - reached), len(others) // 6) * len(terms) > MOST_CANDIDATES:
            return
        effort.spend(len(targets - reached) * len(terms) // 40)
        chased = {(source, times(x, m, -1)) for x in targets - reached for source, m in terms}
        wanted = chased | {
            (source, times(target, m, -1))
            for target in others
            for source, m in _dividing(target, by_atoms)
        }
        reached |= targets
        divided |= others
        for key in sorted(wanted, key=lambda key: (sum(abs(k) for _, k in key[1]), key)):
            if len(columns) < widest:
                add(*key)
            if key in columns and key in chased:
                targets |= columns[key].entries.keys()


def plain_sum(gaps: Sequence[tuple[Polynomial, str]]) -> list[tuple[Column, Fraction]]:
    """Weights for the facts as they are, which takes no knowledge of signs."""
    columns = [Column(source, ONE, 1, relation, gap) for source, (gap, relation) in enumerate(gaps)]
    return solve([Column(-1, ONE, 1, ">", {ONE: 1}), *columns])


def _dividing(
    target: Monomial, by_atoms: dict[tuple[str, ...], list[tuple[int, Monomial]]]
) -> Iterator[tuple[int, Monomial]]:
    """The terms that divide the target, looked up by their first two atoms."""
    exponents = dict(target)
    for key in (x for length in range(3) for x in combinations(exponents, length)):
        yield from (term for term in by_atoms.get(key, ()) if divides(term[1], exponents))


def solve(columns: list[Column]) -> list[tuple[Column, Fraction]]:
    """Weights under which every monomial cancels and the strict columns weigh 1 in all."""
    columns = _cancellable(columns)
    if not any(column.relation == ">" for column in columns):
        return []
    rows: dict[Monomial, int] = {}
    cells: list[tuple[int, int, Rational]] = []
    for k, column in enumerate(columns):
        cells += [(0, k, 1)] * (column.relation == ">")
        cells += [(rows.setdefault(m, len(rows) + 1), k, c) for m, c in column.entries.items()]
    # A small system is mostly settled by elimination, sooner than a linear program is set up.
    if len(columns) <= MOST_ELIMINATED:
        weights, unique = _eliminate(cells, range(len(columns)))
        if (chosen := _usable(columns, weights)) or unique:
            return chosen
    support = sparse_solution(cells, len(rows) + 1, [x.relation == "==" for x in columns])
    return _usable(columns, _eliminate(cells, support)[0])


def _usable(columns: list[Column], weights: dict[int, Fraction]) -> list[tuple[Column, Fraction]]:
    chosen = [(columns[k], weight) for k, weight in sorted(weights.items())]
    return chosen if all(w > 0 or column.relation == "==" for column, w in chosen) else []


def _cancellable(columns: list[Column]) -> list[Column]:
    """Drop each column with a monomial that no other column could cancel."""
    rows: dict[Monomial, dict[int, int]] = {}  # the sign in each column, or 0 if that is free
    for k, column in enumerate(columns):
        for m, c in column.entries.items():
            side = 0 if column.relation == "==" else 1 if c.numerator > 0 else -1
            rows.setdefault(m, {})[k] = side
    dropped, unchecked = set(), [*rows.values()]
    while unchecked:
        row = unchecked.pop()
        for k in [*row] if len(row) in (1, abs(sum(row.values()))) else ():
            dropped.add(k)
            for other in map(rows.__getitem__, columns[k].entries):
                del other[k]
                unchecked.append(other)
    return [column for k, column in enumerate(columns) if k not in dropped]


def _eliminate(
    cells: list[tuple[int, int, Rational]], support: Iterable[int]
) -> tuple[dict[int, Fraction], bool]:
    """A solution in the first of these columns that will do, and whether there can be no other."""
    allowed = set(support)
    system: dict[int, dict[int, Rational]] = {0: {RIGHT: 1}}
    for row, k, c in cells:
        if k in allowed:
            system.setdefault(row, {})[k] = c
    pivots: dict[int, dict[int, Rational]] = {}
    for equation in sorted(system.values(), key=len):
        while equation and (k := min(equation)) in pivots:
            factor = _quotient(equation[k], pivots[k][k])
            for j, c in pivots[k].items():
                if rest := equation.pop(j, 0) - factor * c:
                    equation[j] = rest
        if equation:
            pivots[min(equation)] = equation
    if RIGHT in pivots:
        return {}, True
    weights: dict[int, Fraction] = {}
    for k, equation in sorted(pivots.items(), reverse=True):
        known = sum(c * weights[j] for j, c in equation.items() if j in weights)
        if rest := equation.get(RIGHT, 0) - known:
            weights[k] = Fraction(rest) / equation[k]
    return weights, len(pivots) == len(allowed)


def _quotient(a: Rational, b: Rational) -> Rational:
    return a * b if b in (1, -1) else Fraction(a) / b
