"""A refusal says which of three things it is, and what it says is true."""

import runpy
from fractions import Fraction
from pathlib import Path

import pytest
import sympy as sp

import lib.proof as lp
from lib.proof import ForAll, Proof, ProofError, Statement, norm
from lib.proof.effort import Exhausted, at_most_calls
from lib.proof.refutation.finder import find
from lib.proof.refutation.problem import Problem

STEPS = runpy.run_path(str(Path(__file__).with_name("false_steps.py")))["STEPS"]
T, d = lp.Size("T"), lp.Size("d")
t, h = lp.Index("t", T), lp.Sequence("h")
a, b, c, s = map(lp.Scalar, "abcs")
u, f = lp.Vector("u", d), lp.Function("f", a)


def start(*hypotheses):
    return Proof(Statement("Test", {f"h{k}": x for k, x in enumerate(hypotheses)}, a == a))


def refusal(proof, goal, using=()):
    with pytest.raises(ProofError) as failure:
        proof.step(goal, using)
    return str(failure.value).split("\n")[-1]


def test_most_false_textbook_steps_are_refuted():
    missed = [name for name, step in STEPS.items() if not find(Problem(*step, []))]
    assert len(missed) <= 0.05 * len(STEPS), missed


def test_the_values_are_shown_with_both_sides():
    text = refusal(start(a <= b), a**2 <= b**2, "h0")
    assert text == (
        "It is false at a = -1, b = 0, where every hypothesis holds. There, a² = 1 and b² = 0."
    )


@pytest.mark.parametrize(
    ("hypotheses", "goal", "shown"),
    [
        (
            [h[t + 1] == h[t] / 2, h[0] == 1],
            h[t] >= h[0] / 3,
            "t = 2, h_0 = 1, h_1 = 1/2, h_2 = 1/4",
        ),
        ([h[t] == h[t - 1] + 1, h[0] == 0], h[t - 1] >= 0, "h_(-1) = -1"),
        ([h[t] == 1], lp.Sum(t, h[t], start=1) == T, "T = 1, h_0 = 1"),
        ([ForAll(s, f(s) == s**2)], f(a) >= a, "f(x) = x**2"),
        ([norm(u) ** 2 == 2, d <= 1, u >= 0], u <= 1, "u = [sqrt(2)]"),
    ],
)
def test_sequences_functions_and_roots_are_spelt_out(hypotheses, goal, shown):
    assert shown in refusal(start(*hypotheses), goal)


@pytest.mark.parametrize(
    "hypothesis",
    [
        lp.InWords("$#1$ is a probability", a),
        b**2 < 0,  # about another symbol, and never met
        ForAll(s, a <= (s - 1000) ** 2 * 10**6),  # which samples would not notice
        ForAll(s, a <= lp.exp(lp.sin(s)) / 3),  # which no exact test covers
    ],
)
def test_nothing_is_called_false_unless_every_hypothesis_holds(hypothesis):
    assert "It is false" not in refusal(start(hypothesis), a <= 1)


def test_a_projection_is_found_where_a_hypothesis_says_only_that_it_is_nearest():
    v, w = lp.Vector("v", d), lp.Vector("w", d)
    nearest = ForAll(v, norm(w - u) ** 2 <= norm(v - u) ** 2, [v >= 0, lp.total(v) == 1])
    hypotheses = [nearest, w >= 0, lp.total(w) == 1, d >= 3, lp.total(u) == 7, w > 0]
    found = find(Problem(hypotheses, 3 * norm(w) ** 2 <= 1, [])).instance
    # Inside the simplex, the projection moves every entry by the same amount.
    assert {*(found(u) - found(w))} == {found(6 / d)[()]}


def test_a_power_is_tried_at_a_base_of_zero():
    assert "a = 0" in refusal(start(a >= 0, s > 0), a**s > 0)


def test_an_exponent_of_many_digits_is_never_tried_exactly():
    thin = [s > Fraction(314159, 10**6), s < Fraction(31416, 10**5), a == Fraction(123457, 98765)]
    assert find(Problem(thin, a**s <= 1, [])) is None
    assert find(Problem(thin, a * s <= 0, []))


def test_a_case_is_about_one_value_of_its_index():
    proof = start(h[0] == 0)
    with proof.suppose(t >= 2, h[t] >= 5):
        assert "t = 2" in refusal(proof, h[t] <= h[0])
        assert "It is false" not in refusal(proof, h[t] * t > 9 + lp.sin(a) * lp.cos(a))


def test_a_claim_about_no_values_is_not_false():
    m = lp.Size("m", may_be_empty=True)
    assert not find(Problem([m <= 0], ForAll(lp.Index("k", m), a > 0), []))
    assert find(Problem([m <= 1], ForAll(lp.Index("k", m), a > 0), []))


def test_a_symbol_that_a_step_provides_keeps_its_meaning():
    proof = start(lp.Exists(s, s > a), a > 0)
    proof.obtain("h0", b)
    proof.cite(c**3 == a, "Cube roots")
    assert "It is false" not in refusal(proof, b * c**5 > 0)
    assert "It is false" in refusal(proof, b > 100 * a)


def test_the_facts_that_are_missing_are_named():
    proof = start(a <= b, b <= c, c <= s, a <= 7)
    assert refusal(proof, a <= c, "h0") == "It is true, if you also use “h1”: b ≤ c."
    assert refusal(proof, a <= s, "h0").endswith("use “h1”: b ≤ c; “h2”: c ≤ s.")


def test_a_true_step_that_is_out_of_reach_is_not_found():
    text = refusal(start(a > 0), lp.sin(a) * lp.cos(a) < a, "h0")
    assert text.startswith("Neither a proof nor a counterexample")


def test_the_limit_on_calls_stops_sympy_within_polynomial_arithmetic():
    dense = sp.Poly(sp.swinnerton_dyer_poly(4, sp.Symbol("x"))).rep.to_list()
    with pytest.raises(Exhausted), at_most_calls(50):
        sp.polys.factortools.dup_zz_factor(dense, sp.ZZ)
