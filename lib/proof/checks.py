"""Evidence that is not proof: identities in plain sympy, and comparisons in floating point."""

from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

from .core.errors import ProofError, require
from .display.cards import Card, Math, Note, plain_text, show
from .display.latex import LINE
from .display.plain import width
from .instances.examples import Evidence
from .statement import Statement


def check_symbolic(statement: Statement, name: str, left: Any, right: Any = None) -> Evidence:
    """Check in plain sympy that two expressions or matrices are equal, or that a relation is true.

    This trusts `simplify`, and covers only the sizes written out, so it never counts as a step.
    """
    sides = [
        sp.ImmutableMatrix(x) if isinstance(x, list | tuple) else sp.sympify(x)
        for x in (left, right)
    ]
    failure = f"The symbolic check '{plain_text(name)}' of {statement.name} fails:"
    inexact = any(x is not None and x.has(sp.Float, sp.nan) for x in sides)
    require(not inexact, "{} it holds a float or a NaN.", failure)
    if right is None:
        require(sp.simplify(sides[0]) is sp.true, "{} sympy does not find {} true.", failure, left)
        formulas = [] if sides[0] is sp.true else [sp.latex(sides[0])]
    else:
        equal = sides[0] == sides[1]
        difference = sp.S.Zero if equal else sp.simplify((sides[0] - sides[1]).doit())
        zero = difference.is_zero_matrix if difference.is_Matrix else difference == 0
        require(zero, "{} the sides differ by {}.", failure, difference)
        # A plain list is several facts, and reads better along a line than down a column.
        listed = isinstance(left, list | tuple) and sides[0].cols == 1
        shown = [sp.Tuple(*side) for side in sides] if listed and sides[0].rows > 1 else sides
        formulas = [" = ".join(dict.fromkeys(map(sp.latex, shown)))]
    statement._evidence.append(("symbolic", name))
    blocks = [Math(x) for x in formulas if width(x) <= LINE and not x.lstrip("-").isdigit()]
    show(Card("symbolic", "Symbolic", name, blocks, statement._record("symbolic", name=name)))
    return Evidence(name)


def check_bound(
    statement: Statement,
    name: str,
    measured: ArrayLike,
    bound: ArrayLike,
    *,
    tolerance: float,
    control: tuple[str, ArrayLike],
) -> None:
    """Check that measured <= bound + tolerance, entry by entry.

    `control` is the name and the values of a nearby false bound. The same test must reject it, or
    the test could not have failed.
    """
    _check(statement, name, measured, bound, tolerance, control, two_sided=False)


def check_close(
    statement: Statement,
    name: str,
    measured: ArrayLike,
    expected: ArrayLike,
    *,
    tolerance: float,
    control: tuple[str, ArrayLike],
) -> None:
    """Check that |measured - expected| <= tolerance, and that the same test rejects `control`."""
    _check(statement, name, measured, expected, tolerance, control, two_sided=True)


def _finite(values: ArrayLike, failure: str) -> NDArray[np.float64]:
    array = np.asarray(values, dtype=float)
    require(array.size, "{} there are no values to compare.", failure)
    require(np.isfinite(array).all(), "{} a value is NaN or infinite.", failure)
    return array


def _check(
    statement: Statement,
    name: str,
    measured: ArrayLike,
    claimed: ArrayLike,
    tolerance: float,
    control: tuple[str, ArrayLike],
    two_sided: bool,
) -> None:
    failure = f"The numerical check '{plain_text(name)}' of {statement.name} fails:"
    require(0 <= tolerance < np.inf, "{} its tolerance must be finite and not negative.", failure)
    named = isinstance(control, tuple) and len(control) == 2 and isinstance(control[0], str)
    require(named, "{} its control must be a pair (name, values).", failure)
    values = _finite(measured, failure)

    def excess(reference: ArrayLike) -> float:
        other = _finite(reference, failure)
        try:
            difference = values - np.broadcast_to(other, values.shape)
        except ValueError:
            raise ProofError(f"{failure} shapes {values.shape} and {other.shape} differ.") from None
        return float(np.max(abs(difference) if two_sided else difference))

    worst, control_worst = excess(claimed), excess(control[1])
    require(
        worst <= tolerance,
        "{} it is off by {:.3g}, and the tolerance is {:g}.",
        failure,
        worst,
        tolerance,
    )
    require(
        control_worst > tolerance, "{} it accepts its false control too: {}.", failure, control[0]
    )
    outcome = f"largest difference {worst:.2g}" if two_sided else f"least slack {0 - worst:.2g}"
    count = f"{values.size:,} value" + "s" * (values.size > 1)
    note = Note(
        f"{count}, {outcome}, tolerance {tolerance:g}. "
        f"Control, rejected by {control_worst:.2g}: {control[0].rstrip('.')}."
    )
    statement._evidence.append(("numerical", name))
    record = statement._record(
        "numerical", name=name, tolerance=float(tolerance), control=control[0]
    )
    show(Card("numerical", "Numerical", name, [note], record))
