"""The one floating-point computation of the search. Its answer is only a suggestion."""

from collections.abc import Sequence

import numpy as np

from ..core.polynomials import Rational

FEW_COLUMNS = 600
MOST_PIVOTS = 5000  # counted, not timed, so that a busy machine finds the same proofs


def sparse_solution(
    cells: Sequence[tuple[int, int, Rational]], height: int, free: Sequence[bool]
) -> list[int]:
    """The columns that x uses, where A x = (1, 0, ..., 0) and x >= 0 in each that is not free.

    A cell is a row, a column and the entry of A there. With no solution, the list is empty.
    """
    # Imported late, since it takes longer to load than most proofs take to check.
    from scipy.optimize import LinearConstraint, linprog, milp
    from scipy.sparse import csc_array

    if any(not -1e15 < c < 1e15 for _, _, c in cells):
        return []
    # A free column is there twice, once negated.
    order = [*range(len(free)), *(k for k, either in enumerate(free) if either)]
    twin = {k: place for place, k in enumerate(order) if place >= len(free)}
    row, column, value = zip(
        *cells, *((i, twin[k], -c) for i, k, c in cells if free[k]), strict=True
    )
    matrix = csc_array((np.array(value, dtype=float), (row, column)), shape=(height, len(order)))
    cost, target = np.ones(len(order)), np.r_[1.0, np.zeros(height - 1)]
    if len(order) <= FEW_COLUMNS:  # The same solver, reached sooner but with no limit on pivots.
        rows = LinearConstraint(matrix, target, target)
        found = milp(cost, constraints=rows, options={"presolve": False})
    else:
        options = {"maxiter": MOST_PIVOTS}
        found = linprog(cost, A_eq=matrix, b_eq=target, method="highs-ds", options=options)
    return sorted({order[k] for k in np.flatnonzero(found.x)}) if found.status == 0 else []
