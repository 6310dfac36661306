"""Examples that several chapters use as witnesses.

Each function files its symbolic checks under the statement that it is given.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import sympy as sp

from lib.proof import Statement, Term, check_symbolic

from ..calculus import g
from . import admissible, lower_bound
from . import concentration as chance
from .conjugate_domain import SHAPE, ell, psi
from .converse import D, m
from .descent import SMOOTH, H, beta, eta, w
from .interpolation import lam
from .notation import X, b, n, r, y
from .tails import inverse

p1 = sp.Symbol("p1", real=True)
share, budget = sp.symbols("a t", positive=True)

# Orthogonal examples that the exponential loss weighs as 4 : 5, and their lower bound's constants.
FOUR_TO_FIVE: dict[Term, Any] = {
    X: sp.diag(1, 2 / sp.sqrt(5)),
    lam: Fraction(1, 2),
    lower_bound.radius: Fraction(1, 2),
    lower_bound.slope: 0,
    lower_bound.L: 1,
    lower_bound.least: sp.sqrt(2) / 10,
}


class Example(NamedTuple):
    """Exact values, and the symbolic checks that stand for hypotheses which no test decides."""

    values: dict[Term, Any]
    checks: dict[str, Any]

    def plus(
        self, values: Mapping[Term, Any], checks: Mapping[str, Any] | None = None
    ) -> "Example":
        return Example({**self.values, **values}, {**self.checks, **(checks or {})})

    def witness(self, statement: Statement) -> None:
        """Offer the statement those values and checks that it has a use for."""
        symbols = set(statement.symbols)
        statement.witness(
            {x: value for x, value in self.values.items() if x in symbols},
            {name: x for name, x in self.checks.items() if name in statement.hypotheses},
        )


def steps_of(size: Fraction | int) -> dict[Term, Any]:
    """Constant normalised steps, and their clock."""
    return {eta: lambda k: size, H: lambda k: k * size}


def exponential_loss(statement: Statement, terms: int = 2) -> Example:
    """The exponential loss, on this many terms or fewer."""
    point = sp.symbols(f"p:{terms}", real=True)
    losses = sp.Matrix(point).applyfunc(sp.exp)
    softmax = losses / sum(losses)
    curvature = check_symbolic(
        statement,
        r"The Hessian of $\psi$ is the softmax's covariance, so its curvature is a variance",
        sp.hessian(sp.log(sum(losses)), point),
        sp.diag(*softmax) - softmax * softmax.T,
    )
    ratio = sp.exp(sp.log(share * budget)) / budget
    checks = {
        "convex sum": curvature,
        "smooth": curvature,
        "convex loss": check_symbolic(statement, r"$\ell'' > 0$", sp.exp(p1).diff(p1, 2) > 0),
        "tail": check_symbolic(statement, "The tail function is $g(a) = a$", ratio, share),
    }
    loss = {ell: sp.exp, inverse: sp.log, psi: lambda x: sp.log(sum(map(sp.exp, x)))}
    return Example({**loss, beta: 1, r: 1, g: lambda a: a}, checks)


def light_tail(statement: Statement, name: str) -> Example:
    """The exponential or the logistic loss, with its derivatives, inverse and generalised sum."""
    loss, undo = {
        "exponential": (sp.exp, sp.log),
        "logistic": (lambda x: sp.log(1 + sp.exp(x)), lambda a: sp.log(sp.expand(sp.exp(a) - 1))),
    }[name]
    values: dict[Term, Any] = {inverse: undo, psi: lambda x: undo(sum(map(loss, x)))}
    for order, curve in enumerate([ell, admissible.slope, admissible.bend]):
        values[curve] = sp.Lambda(p1, loss(p1).diff(p1, order))
    undone = check_symbolic(statement, r"$\ell(\ell^{-1}(a)) = a$", loss(undo(share)), share)
    return Example(values, {"every height": undone, "generalised sum": undone})


def _loss(x: Any) -> Any:
    return sp.Piecewise((1 / (1 + abs(x)), x <= 0), (1 / (1 + abs(x)) + 2 * x, True))


def _inverse_branches(a: Any) -> tuple[Any, Any]:
    return 1 - 1 / a, (a - 2 + sp.sqrt(a**2 + 4 * a - 4)) / 4


def _sum(margins: Any) -> Any:
    whole = sum(map(_loss, margins))
    left, right = _inverse_branches(whole)
    return sp.Piecewise((left, whole <= 1), (right, True))


def polynomial_loss(statement: Statement) -> Example:
    """The loss of degree 1, on one or two terms."""
    tail, beyond = 1 / (1 - p1), 1 / (1 + p1) + 2 * p1
    signs = []
    for f, point in (tail, -share), (beyond, share):
        slope, bend = f.diff(p1), f.diff(p1, 2)
        wanted = f, slope, bend, 2 * slope - bend, -(f * bend / slope**2).diff(p1)
        signs += [sp.factor(x.subs(p1, point)) >= 0 for x in wanted]
    shape = check_symbolic(
        statement,
        r"On each branch $0 \le \ell'' \le 2\ell'$, $\ell \ge 0$, "
        r"and $\ell\ell''/\ell'^2$ never rises",
        sp.And(*signs),
    )
    left, right = _inverse_branches(share)
    undone = check_symbolic(
        statement,
        r"$\ell^{-1}$ undoes each branch",
        [tail.subs(p1, left), sp.expand(1 + (2 * right - share) * (1 + right))],
        [share, 0],
    )
    slope_at = tail.diff(p1).subs(p1, left)
    fading = check_symbolic(
        statement,
        r"In the tail, $g(a) = a^2$, and $z\ell'/\ell$ rises",
        [slope_at.subs(share, share * budget) / slope_at.subs(share, budget), (p1 * tail).diff(p1)],
        [share**2, tail**2],
    )
    # As a Piecewise, the inverse costs sympy seconds in a limit that it then fails to take.
    loss = {ell: _loss, inverse: lambda a: _inverse_branches(a)[0 if a <= 1 else 1], psi: _sum}
    checks = dict.fromkeys([*SHAPE, *SMOOTH], shape) | {"tail": fading, "decay": fading}
    checks |= {"every height": undone, "generalised sum": undone}
    return Example({**loss, beta: 4, m: 1}, checks)


def _path(k: Any) -> list[Any]:
    return [4 + k * Fraction(1, 100), 2 + k * Fraction(1, 50)]


def polynomial_run(statement: Statement) -> Example:
    """The loss of degree 1 on two examples, along the path where their losses stay at 1 : 4."""
    losses = [1 / (1 + _path(budget)[0]), 1 / (1 + _path(budget)[1] / 8)]
    first, second = ((x / sum(losses)) ** 2 for x in losses)
    steps = check_symbolic(
        statement,
        r"The path takes steps of $\hat\eta = 1/4$ along the gradient",
        [first / 4, second / 32],
        [x - x_0 for x, x_0 in zip(_path(1), _path(0), strict=True)],
    )
    data = {X: sp.diag(1, sp.Rational(1, 8)), y: [1, 1], b: [1, 64], D: [1, Fraction(1, 64)]}
    run = {**data, w: _path, **steps_of(Fraction(1, 4))}
    return polynomial_loss(statement).plus(run, {"update": steps})


def random_signs(statement: Statement) -> Example:
    """One example of 192² random signs. Every variable is a constant, named by its value."""
    k = sp.Symbol("k", integer=True, nonnegative=True)
    ratio = 2**k * sp.factorial(k) / sp.factorial(2 * k)
    name = r"Signs are sub-Gaussian, since $\rho_{k+1}/\rho_k \le 1$"
    falls = check_symbolic(statement, name, ratio.subs(k, k + 1) / ratio, 1 / (2 * k + 1))
    outcome = sp.Symbol("omega", real=True)
    name = "The expectation of a constant is its value"
    constant = check_symbolic(statement, name, sp.Integral(p1, (outcome, 0, 1)).doit() - p1, 0)
    values = {
        n: 1,
        chance.nu: 1,
        chance.d_2: 192**2,
        chance.d_max: 192**2,
        chance.M: Fraction(1, 192),
        chance.value: lambda a, outcome: a,
        chance.mean: lambda a: a,
        chance.plus: lambda a, c: a + c,
        chance.step: lambda a: sp.Piecewise((1, a >= 0), (0, True)),
        chance.E: lambda outcome: [[0]],
        chance.L: lambda outcome: 0,
        chance.top: lambda outcome: [1],
        chance.A: 0,
        chance.strays: lambda z: 0,
        chance.omega: 0,
    }
    return Example(values, {"model": falls, "monotone": constant})
