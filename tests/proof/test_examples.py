"""Witnesses and counterexamples are exact, and meet every hypothesis."""

from fractions import Fraction

import pytest
import sympy as sp

from lib.proof import (
    ForAll,
    Function,
    Index,
    InWords,
    Matrix,
    ProofError,
    Scalar,
    Sequence,
    Size,
    Statement,
    Vector,
    check_symbolic,
    gradient,
    inner,
    norm,
    sqrt,
    total,
)

n, T = Size("n"), Size("T")
x, y, L = map(Scalar, "xyL")
u, v, q, A = Vector("u", n), Vector("v", n), Vector("q", n), Matrix("A", n, n)
f, V, t = Function("f", x), Sequence("V"), Index("t", T)
squares = Statement("Squares", {"order": x <= y, "sign": x >= 0}, x**2 <= y**2)
tiny = Fraction(1, 10**40)

MEETS_AND_MISSES = {
    "a strict inequality": (x > 0, {x: tiny}, {x: 0}),
    "an irrational number": (sqrt(x) == y, {x: 2, y: sp.sqrt(2)}, {x: 2, y: sp.sqrt(2) + tiny}),
    "every entry": (u >= 0, {u: [1, 0]}, {u: [1, -tiny]}),
    "a divisor": (x / y >= 0, {x: 0, y: 1}, {x: 0, y: 0}),
    "a negative base": (sqrt(x) ** 2 == x, {x: 1}, {x: -1}),
    "every iteration": (V[t + 1] <= V[t], {T: 2, V: [3, 2, 2]}, {T: 2, V: [3, 2, 3]}),
    "a quadratic form": (
        ForAll(v, inner(v, A @ v) >= 0),
        {A: [[1, -3], [-3, 9]]},
        {A: [[1, -3], [-3, 9 - tiny]]},
    ),
    "an operator norm": (
        ForAll(v, norm(A @ v) <= L * norm(v)),
        {A: [[1, 2], [2, 1]], L: 3},
        {A: [[1, 2], [2, 1]], L: 3 - tiny},
    ),
    "a Lipschitz gradient": (
        ForAll([x, y], abs(gradient(f)(x) - gradient(f)(y)) <= L * abs(x - y)),
        {f: lambda s: s**2, L: 2},
        {f: lambda s: s**2, L: 2 - tiny},
    ),
    "a polynomial": (
        ForAll(x, f(x) >= 0),
        {f: lambda s: (s**2 - 50) ** 2},
        {f: lambda s: (s**2 - 50) ** 2 - tiny},
    ),
    "a minimiser": (
        ForAll(v, norm(q) ** 2 <= norm(v) ** 2, given=[total(v) >= 1]),
        {q: [Fraction(1, 2), Fraction(1, 2)]},
        {q: [Fraction(1, 2) + tiny, Fraction(1, 2) - tiny]},
    ),
}


@pytest.mark.parametrize(
    ("claim", "meets", "misses"), MEETS_AND_MISSES.values(), ids=MEETS_AND_MISSES
)
def test_a_witness_must_meet_each_hypothesis_exactly(claim, meets, misses):
    statement = Statement("Test", {"only": claim}, n >= 1)
    statement.witness({n: 2} | meets)
    with pytest.raises(ProofError, match="hypothesis 'only'"):
        statement.witness({n: 2} | misses)


@pytest.mark.parametrize("values", [{x: 0.5, y: 1}, {x: 1}, {x: [1], y: 2}, {x: sp.I, y: 1}])
def test_inexact_missing_or_misshapen_values_are_refused(values):
    with pytest.raises(ProofError):
        squares.witness(values)


def test_a_witness_exposes_a_false_statement():
    with pytest.raises(ProofError, match="The statement is false"):
        squares.variant({"sign": None}).witness({x: -2, y: 1})


def test_a_counterexample_breaks_only_what_it_drops():
    squares.counterexample({x: -2, y: 1}, dropping="sign")
    with pytest.raises(ProofError, match="break the hypothesis 'sign'"):
        squares.counterexample({x: -2, y: 1}, dropping="order")
    with pytest.raises(ProofError, match="do not make any conclusion false"):
        squares.counterexample({x: -1, y: 2}, dropping="sign")
    with pytest.raises(ProofError, match="No hypothesis is called"):
        squares.counterexample({x: -2, y: 1}, dropping="signs")


def test_an_undecided_hypothesis_needs_an_argument_and_says_so(page):
    statement = Statement("Test", {"words": InWords("$#1$ is rational", x)}, x**2 >= 0)
    with pytest.raises(ProofError, match="Cannot decide"):
        statement.witness({x: 1})
    argument = check_symbolic(statement, "It is 2/2", sp.Rational(2, 2), 1)
    statement.witness({x: 1}, checked={"words": argument})
    assert "rests on the symbolic check" in page.html[-1]


def test_an_argument_cannot_overrule_an_exact_verdict():
    argument = check_symbolic(squares, "Beside the point", 1, 1)
    with pytest.raises(ProofError, match="break the hypothesis"):
        squares.witness({x: -1, y: 1}, checked={"sign": argument})


def test_a_variant_never_enters_the_ledger(page):
    statement = Statement("Test", {"sign": x > 0}, x >= 0, id="book:test", source="a test")
    statement.variant().show()
    statement.variant().witness({x: 1})
    assert page.html
    assert not page.records


def test_a_narrow_failure_is_shown_with_enough_digits_to_see_it(page):
    Statement("Test", {}, x <= y).counterexample({x: 8 + Fraction(1, 3 * 10**8), y: 8})
    assert r"\approx 8.000000003" in page.html[-1]
