"""Examples that several chapters use as witnesses.

Each function files its symbolic checks under the statement that it is given.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import sympy as sp

from lib.proof import Statement, Term, check_symbolic

from ..calculus import g
from . import concentration as chance
from .conjugate_domain import SHAPE, ell, psi
from .converse import D, m
from .descent import SMOOTH, H, beta, eta, w
from .notation import X, b, n, r, y
from .tails import inverse

p1, p2 = sp.symbols("p1 p2", real=True)
share, budget = sp.symbols("a t", positive=True)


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


def exponential_loss(statement: Statement) -> Example:
    """The exponential loss, on one or two terms."""
    e1, e2 = sp.exp(p1), sp.exp(p2)
    curvature = check_symbolic(
        statement,
        r"The Hessian of $\psi$ is $q_1 q_2 (1, -1)(1, -1)^\top$, where $q_1 q_2 \le 1/4$",
        sp.hessian(sp.log(e1 + e2), [p1, p2]),
        e1 * e2 / (e1 + e2) ** 2 * sp.Matrix([[1, -1], [-1, 1]]),
    )
    ratio = sp.exp(sp.log(share * budget)) / budget
    checks = {
        "convex sum": curvature,
        "smooth": curvature,
        "convex loss": check_symbolic(statement, r"$\ell'' > 0$", e1.diff(p1, 2) > 0),
        "tail": check_symbolic(statement, "The tail function is $g(a) = a$", ratio, share),
    }
    loss = {ell: sp.exp, inverse: sp.log, psi: lambda x: sp.log(sum(map(sp.exp, x)))}
    return Example({**loss, beta: 1, r: 1, g: lambda a: a}, checks)


def _loss(x: Any) -> Any:
    return sp.Piecewise((1 / (1 + abs(x)), x <= 0), (1 / (1 + abs(x)) + 2 * x, True))


def _inverse_branches(a: Any) -> tuple[Any, Any]:
    return 1 - 1 / a, (a - 2 + sp.sqrt(a**2 + 4 * a - 4)) / 4


def _sum(margins: Any) -> Any:
    whole = sum(map(_loss, margins))
    left, right = _inverse_branches(whole)
    return sp.Piecewise((left, whole <= 1), (right, True))


def _path(k: Any) -> list[Any]:
    return [4 + k * Fraction(1, 100), 2 + k * Fraction(1, 50)]


def polynomial_run(statement: Statement) -> Example:
    """The loss of degree 1 on two examples, along the path where their losses stay at 1 : 4."""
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
    losses = [1 / (1 + _path(budget)[0]), 1 / (1 + _path(budget)[1] / 8)]
    first, second = ((x / sum(losses)) ** 2 for x in losses)
    steps = check_symbolic(
        statement,
        r"The path takes steps of $\hat\eta = 1/4$ along the gradient",
        [first / 4, second / 32],
        [x - x_0 for x, x_0 in zip(_path(1), _path(0), strict=True)],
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
    data = {X: sp.diag(1, sp.Rational(1, 8)), y: [1, 1], b: [1, 64], D: [1, Fraction(1, 64)]}
    return Example(
        {**loss, beta: 4, m: 1, **data, w: _path, **steps_of(Fraction(1, 4))},
        dict.fromkeys([*SHAPE, *SMOOTH], shape)
        | {"update": steps, "every height": undone, "tail": fading, "decay": fading},
    )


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
