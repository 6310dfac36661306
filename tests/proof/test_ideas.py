"""Textbook steps pass with their hypotheses alone, and the card names the idea that was found."""

import math
from fractions import Fraction

import pytest

import lib.proof as lp
from lib.proof import (
    Exercise,
    ForAll,
    Proof,
    ProofError,
    Statement,
    Sum,
    exp,
    induction,
    inner,
    log,
    maximum,
    norm,
    sqrt,
    total,
)
from lib.proof.display.cards import shown_by

d, T = lp.Size("d"), lp.Size("T")
t, j, s = lp.Index("t", T), lp.Index("j", d), lp.Index("s")
a, b, q, L = map(lp.Scalar, "abqL")
u, v, w, y, z = (lp.Vector(name, d) for name in "uvwyz")
A, f, h = lp.Matrix("A", d, d), lp.Function("f", u), lp.Sequence("h")
x = lp.Sequence("x", d)
df = lp.gradient(f)
SMOOTH = ForAll([y, z], f(y) <= f(z) + inner(df(z), y - z) + L / 2 * norm(y - z) ** 2)


def card_of(goal, given, **options):
    hypotheses, cards = {f"h{k}": claim for k, claim in enumerate(given)}, []
    with shown_by(cards.append):
        proof = Proof(Statement("Test", hypotheses, goal), **options)
        proof.step(goal, [*hypotheses])
        proof.qed()
    return cards[0].formats()["text/plain"]


# What is given, a true step, the idea that gives it, and a false neighbour.
STEPS = [
    ([], 4 * a * b <= (a + b) ** 2, "the square", 5 * a * b <= (a + b) ** 2),
    (
        [q > 0],
        2 * inner(u, v) <= q * norm(u) ** 2 + norm(v) ** 2 / q,
        "the square",
        2 * inner(u, v) <= q * norm(u) ** 2 + q * norm(v) ** 2,
    ),
    ([norm(u) <= a, norm(v) <= b], inner(u, v) <= a * b, "Cauchy–Schwarz", inner(u, v) <= a),
    ([], total(u) ** 2 <= d * norm(u) ** 2, "Cauchy–Schwarz", total(u) ** 2 <= norm(u) ** 2),
    ([], norm(u) - norm(v) <= norm(u - v), "triangle", norm(u) + norm(v) <= norm(u - v)),
    ([], 1 - a <= exp(-a), "the tangent of exp", 1 + a <= exp(-a)),
    ([a > 0, a <= b], log(a) <= log(b), "log", log(a) < log(b)),
    ([q > 0], q**T <= exp(-(1 - q) * T), "logarithms", q**T <= exp(-T)),
    ([], log(2) <= Fraction(6932, 10**4), "the value of", log(2) <= Fraction(6931, 10**4)),
    ([u == v], f(u) == f(v), "putting v for u", f(u) == f(w)),
    (
        [SMOOTH, L > 0, w == u - df(u) / L],
        f(w) <= f(u) - norm(df(u)) ** 2 / (2 * L),
        "an instance at w, u",
        f(w) <= f(u) - norm(df(u)) ** 2 / L,
    ),
    ([lp.operator_bound(A, 2)], norm(A @ u) <= 2 * norm(u), "instance", norm(A @ u) <= norm(u)),
    ([], Sum(t, 1 / sqrt(t + 1)) <= 2 * sqrt(T), "telescoping", Sum(t, 1 / sqrt(t + 1)) <= 2),
    ([h[t + 1] <= h[t]], h[T] <= h[t + 1], "induction", h[T] < h[t + 1]),
    ([q > 0, h[t + 1] <= q * h[t]], h[T] <= q**T * h[0], "induction", h[T] <= q * h[0]),
    ([], u[j] <= maximum(u), "the largest entry", u[j] <= lp.minimum(u)),
    (
        [],
        inner(u, v) <= norm(u, 1) * norm(v, math.inf),
        "Hölder",
        inner(u, v) <= norm(u, math.inf) * norm(v, math.inf),
    ),
    (
        [q >= 0, q <= 1, norm(u) <= a, norm(v) <= a],
        norm(q * u + (1 - q) * v) <= a,
        "a chain of bounds",
        norm(q * u + (1 + q) * v) <= a,
    ),
    ([], norm(A @ u) <= norm(A) * norm(u), "each row", norm(A @ u) <= norm(A)),
    ([norm(u - v) ** 2 <= 0], u == v, "the length of", u == w),
    ([], Sum(t, 1 / (t + 1) ** 2) <= 2, "telescoping", Sum(t, 1 / (t + 1) ** 2) <= 1),
    ([], 6 * Sum(t, t**2) == (T - 1) * T * (2 * T - 1), "telescoping", 6 * Sum(t, t**2) == T**3),
    ([], log(1 + exp(a)) == a + log(1 + exp(-a)), "laws", log(1 + exp(a)) == log(1 + exp(-a))),
    ([], log(1 - exp(-1)) <= 0, "log", log(1 - exp(1)) <= 0),
    (
        [norm(x[t + 1] - x[t]) <= a],
        norm(x[T] - x[0]) <= T * a,
        "induction",
        norm(x[T] - x[0]) <= a,
    ),
]


@pytest.mark.parametrize(("given", "true", "idea", "false"), STEPS, ids=[x[2] for x in STEPS])
def test_the_idea_is_found_and_named(given, true, idea, false):
    assert idea in card_of(true, given).partition("The search found this by")[2]
    with pytest.raises(ProofError):
        card_of(false, given)


def test_a_step_that_needs_no_idea_names_none():
    assert "search" not in card_of(a + 1 <= b + 1, [a <= b])


def _conclude(given, goal, argue, **options):
    proof = Proof(Statement("Test", {f"h{k}": c for k, c in enumerate(given)}, goal), **options)
    argue(proof)
    return proof.qed()


def _in_a_case(proof):
    with proof.suppose(a > 1) as case:
        proof.step(a**2 > 1, case)


def _using(value):
    return lambda proof: proof.use(Statement("Lemma", {"sign": a >= 0}, a + 1 >= 0), {a: value})


@pytest.mark.parametrize(
    ("given", "goal", "argue"),
    [
        ([], ForAll(a, a**2 > 1, [a > 1]), _in_a_case),
        ([h[t] >= 0], h[0] + 1 >= 0, _using(h[0])),
        ([ForAll(y, f(y) >= 0)], f(u) + 1 >= 0, _using(f(u))),
        ([ForAll(y, f(y) > 0)], 1 / f(u) > 0, lambda proof: proof.step(1 / f(u) > 0)),
    ],
)
def test_bookkeeping_may_be_left_out_only_with_ideas(given, goal, argue):
    assert _conclude(given, goal, argue).ideas
    with pytest.raises(ProofError):
        _conclude(given, goal, argue, ideas=False)


@pytest.mark.parametrize(
    ("given", "goal", "argue"),
    [
        ([], a**2 > 1, _in_a_case),
        ([], ForAll(a, a**2 > 1, [a > 0]), _in_a_case),
        ([h[t] >= 0], h[T] + 1 >= 0, _using(h[T])),
        ([ForAll(y, f(y) >= 0)], 1 / f(u) >= 0, lambda proof: proof.step(1 / f(u) >= 0)),
    ],
)
def test_bookkeeping_that_fails_is_not_passed_over(given, goal, argue):
    with pytest.raises(ProofError):
        _conclude(given, goal, argue)


def test_an_exercise_leaves_the_idea_to_the_reader():
    means = Statement("Two means", {}, 2 * a * b <= a**2 + b**2)

    def bare(proof):
        proof.step(means.conclusion)

    def by_a_lemma(proof):
        lemma = Statement("Lemma", {}, 2 * q * L <= q**2 + L**2)
        own = Proof(lemma, ideas=True)
        own.step(lemma.conclusion)
        own.qed()
        proof.use(lemma, {q: a, L: b})

    assert not Exercise.to_prove(means).check(bare)
    assert not Exercise(lambda hint: Proof(means).step(means.conclusion, hint) is not None).check(
        []
    )
    assert "give it yourself" in Exercise.to_prove(means).check(by_a_lemma).message
    assert Exercise.to_prove(means, ideas=True).check(bare)


def so_far(stop, start=0):
    return Sum(s, h[s], start=start, stop=stop)


@pytest.mark.parametrize(
    ("given", "true", "false"),
    [
        ([], so_far(t + 1) == so_far(t) + h[t], so_far(t + 1) == so_far(t) + h[t + 1]),
        ([h[t] >= 0], so_far(t) <= Sum(t, h[t]), so_far(T + 1) >= Sum(t, h[t])),
        ([], so_far(T + 1, 1) == Sum(t, h[t + 1]), so_far(T + 1, 1) == Sum(t, h[t])),
        ([], Sum(s, 1, stop=t + 1) == t + 1, Sum(s, 1 / t, stop=t) == 1),
        ([], Sum(s, 1 / s, start=1, stop=t + 1) >= 0, Sum(s, 1 / s, stop=t + 1) >= 0),
        ([], so_far(t, t) == 0, so_far(t, t + 1) == so_far(t, t + 1)),
        ([a <= q, b <= q], maximum(a, b) <= q, maximum(a, b) <= a),
    ],
)
def test_partial_sums_and_maxima_need_no_idea(given, true, false):
    assert card_of(true, given, ideas=False)
    with pytest.raises(ProofError):
        card_of(false, given, ideas=False)


def test_induction_starts_anywhere():
    hypotheses = {"start": h[2] <= 1, "long": T >= 2, "falls": h[t + 1] <= h[t]}
    proof = Proof(Statement("Test", hypotheses, h[T] <= 1))
    base, step = [proof.given("start")], [proof.given("falls")]
    at_t, at_next = induction(proof, t, h[t] <= 1, base, step, start=2)
    assert proof.step(ForAll([], h[t] <= 1, [t >= 2]), at_t) is not None
    assert proof.step(ForAll([], h[t + 1] <= 1, [t >= 1]), at_next) is not None
    with pytest.raises(ProofError):
        proof.step(h[t] <= 1, at_t)


def test_induction_may_stop_short_of_the_last_index():
    proof = Proof(Statement("Test", {"start": h[1] <= 1, "falls": h[t + 1] <= h[t]}, h[t + 1] <= 1))
    _, beyond = induction(proof, t, h[t + 1] <= 1, [proof.given("start")], [proof.given("falls")])
    with pytest.raises(ProofError):
        proof.step(h[t + 2] <= 1, beyond)


def test_the_new_notation_has_its_usual_values():
    values = {u: [3, -4], v: [Fraction(1, 4), Fraction(3, 4)], h: [1, 2, 4, 8]}
    terms = [maximum(u), lp.minimum(u[j] ** 2, over=j), norm(u, 3) ** 3, norm(u, math.inf)]
    terms += [lp.expectation(j, v, u[j]), so_far(4, 1)]
    assert [lp.evaluate(x, values, exactly=True) for x in terms] == [
        3,
        9,
        91,
        4,
        Fraction(-9, 4),
        14,
    ]
    assert repr(lp.expectation(j, v, u[j])) == "E_(j ~ v)[u_j]"


@pytest.mark.parametrize(
    ("python", "ours"),
    [
        (lambda: max(a, b), "maximum"),
        (lambda: max(u), "maximum"),
        (lambda: sum(u), "total"),
        (lambda: a > 0 and b > 0, "two claims"),
        (lambda: u[1:], "start=1"),
        (lambda: 0.5**T, "Rational"),
        (lambda: sum(h[k] for k in range(T)), "Sum"),
    ],
)
def test_pythons_own_forms_name_ours(python, ours):
    with pytest.raises(ProofError, match=ours):
        python()
