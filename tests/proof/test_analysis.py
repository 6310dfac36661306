"""Each rule of analysis proves a true statement, and refuses its false neighbours."""

import numpy as np
import pytest
import sympy as sp

from lib.proof import (
    Eventually,
    Exists,
    ForAll,
    Function,
    Index,
    Matrix,
    Proof,
    ProofError,
    Scalar,
    Sequence,
    Size,
    Statement,
    Sum,
    Tends,
    Vector,
    approach,
    argmax,
    at_size,
    by_definition,
    compose,
    cos,
    definition,
    derivative,
    differentiable,
    differentiate,
    entries,
    evaluate,
    exhibit,
    exp,
    fermat,
    gradient,
    inner,
    log,
    mean_value,
    minimiser,
    monotone_limit,
    norm,
    oo,
    sin,
    sometime,
    sqrt,
    squeeze,
    total,
    unfold,
)
from lib.proof.rules.existence import name_witnesses
from lib.proof.rules.limits import squeezed

n, m = Size("n"), Size("m", may_be_empty=True)
a, b, c, s, x, y = map(Scalar, "abcsxy")
u, v, none = Vector("u", n), Vector("v", n), Vector("e", m)
t, i = Index("t"), Index("i", n)
p, q, w = Sequence("p"), Sequence("q"), Sequence("w", n)
f, g, h = Function("f", x), Function("g", x), Function("h", u)
from_above = approach(s, 0, "+")


def start(conclusion=a == a, **hypotheses):
    return Proof(Statement("A test", hypotheses, conclusion), ideas=False)


# Existence


def test_an_example_must_meet_every_part():
    claim = Exists(x, x > a, x < a + 2)
    assert exhibit(start(), claim, a + 1).claim is claim
    for wrong in (a, a + 2, a + 1 + 0 / a):
        with pytest.raises(ProofError):
            exhibit(start(), claim, wrong)
    with pytest.raises(ProofError):
        exhibit(start(), Exists(t, t < 0), -1)


def test_a_witness_is_forgotten_once_nothing_mentions_it():
    claim = ForAll(y, f(y) >= 0)
    proof = start(claim, root=ForAll(y, Exists(x, f(y) == x**2)))
    root = proof.obtain(proof.given("root")(y), c)
    proof.step(claim, proof.step(f(y) >= 0, root))
    assert proof.qed().hypotheses == {"root"}


@pytest.mark.parametrize("claim", [ForAll(c, c > y), ForAll(y, c > y)])
def test_a_witness_is_neither_arbitrary_nor_the_same_for_all(claim):
    proof = start(larger=ForAll(y, Exists(x, x > y)))
    larger = proof.obtain(proof.given("larger")(y), c)
    with pytest.raises(ProofError, match="only for"):
        proof.step(claim, larger)


def test_a_witness_depends_on_the_indices_of_its_claim():
    proof = start(each=Exists(x, u[i] == x))
    same = proof.obtain("each", c)
    with pytest.raises(ProofError, match="only for"):
        Sum(i, same)


def test_a_witness_is_no_symbol_of_the_statement_and_has_one_meaning():
    proof = start(a > 0, up=Exists(x, x > 0), down=Exists(x, x < 0))
    with pytest.raises(ProofError, match="already stands"):
        proof.obtain("up", a)
    assert proof.obtain("up", c) is proof.obtain("up", c)
    with pytest.raises(ProofError, match="already stands"):
        proof.obtain("down", c)


def test_the_core_itself_keeps_witnesses_out_of_conclusions():
    proof = start(a > 0, up=Exists(x, x > 0), down=Exists(x, x < 0))
    (up,), (down,) = (name_witnesses(proof, proof.given(k), [a]) for k in ("up", "down"))
    for facts in ([up], [up, down]):
        proof.step(a > 0, facts)
        with pytest.raises(ProofError, match="the choice of"):
            proof.qed()


def test_a_witness_from_a_case_stays_in_that_case():
    proof = start(a >= 0)
    with proof.suppose(Exists(x, x**2 == a)) as case:
        inside = proof.step(a >= 0, proof.obtain(case, c))
    with pytest.raises(ProofError):
        proof.step(a >= 0, inside)


# Limits

BOTH = {"p": Tends(p[t], a, t), "q": Tends(q[t], b, t)}
TO_ZERO = {"p": Tends(p[t], 0, t)}
STEPS = [
    # a claim, its hypotheses, and whether it follows
    (Tends(p[t] * q[t] - exp(p[t]), a * b - exp(a), t), BOTH, True),
    (Tends(p[t] * q[t], a + b, t), BOTH, False),
    (Tends(p[t] / q[t], a / b, t), BOTH | {"b": b > 0}, True),
    (Tends(p[t] / q[t], a / b, t), BOTH, False),
    (Tends(p[t] / p[t], 1, t), TO_ZERO, False),
    (Tends(sqrt(p[t]), sqrt(a), t), BOTH | {"a": a > 0}, True),
    (Tends(sqrt(p[t]), 0, t), TO_ZERO, False),
    (Tends(sqrt(abs(p[t])), 0, t), TO_ZERO, True),
    (Tends(abs(p[t]) ** abs(p[t]), 0, t), TO_ZERO, False),
    (Tends(f(p[t]), f(a), t), BOTH | {"f": differentiable(f)}, True),
    (Tends(f(p[t]), f(a), t), BOTH, False),
    (Tends(gradient(f)(p[t]), gradient(f)(a), t), BOTH | {"f": differentiable(f)}, False),
    (Tends(norm(w[t]), norm(u), t), {"w": Tends(w[t], u, t)}, True),
    (Tends(argmax(w[t]), argmax(u), t), {"w": Tends(w[t], u, t)}, False),
    (Tends(w[t], u, t), {"w": Tends(w[t][i], u[i], t)}, True),
    (Tends(w[t], u, t), {"w": Tends(w[t][0], u[0], t)}, False),
    (Tends(a / t, 0, t), {}, True),
    (Tends(t / t, 0, t), {}, False),
    (Tends(a / p[t], 0, t), {"p": Tends(p[t], -oo, t)}, True),
    (Tends(t, 0, t), {}, False),
    (Tends(-t - 1, -oo, t), {}, True),
    (Tends(q[t], oo, t), {"p": Tends(p[t], oo, t), "above": q[t] >= p[t]}, True),
    (Tends(q[t], oo, t), {"p": Tends(p[t], oo, t), "below": q[t] <= p[t]}, False),
    (Tends(q[t], a, t), {"p": BOTH["p"], "same": Eventually(t, q[t] == p[t])}, True),
    (Tends(q[t], a, t), {"p": BOTH["p"], "less": Eventually(t, q[t] <= p[t])}, False),
    (Tends(s / s, 0, from_above), {}, False),
    (Tends(f(s), a, approach(s, 0)), {"f": Tends(f(s), a, from_above)}, False),
    (a <= b, BOTH | {"less": Eventually(t, p[t] < q[t])}, True),
    (a == b, {"p": BOTH["p"], "again": Tends(p[t], b, t)}, True),
    (a == b, BOTH, False),
    (a < b, BOTH | {"less": Eventually(t, p[t] < q[t])}, False),
    (a <= b, BOTH | {"once": p[0] <= q[0]}, False),
    (Eventually(t, p[t] < q[t]), BOTH | {"less": a < b}, True),
    (Eventually(t, p[t] <= q[t]), BOTH | {"less": a <= b}, False),
    (Eventually(t, p[t] > a), {"p": Tends(p[t], oo, t)}, True),
    (Eventually(t, p[t] > a), {"p": Tends(p[t], -oo, t)}, False),
    (Eventually(t, p[t] > t), {"p": Tends(p[t], oo, t)}, False),
    (Eventually(from_above, s > 0), {}, True),
    (Eventually(approach(s, 0), s > 0), {}, False),
    (Eventually(approach(s, 1 / a), s == s), {}, False),
    (Eventually(t, p[t] > 1), {"x": Eventually(t, p[t] > q[t]), "y": q[t] >= 1}, True),
    (Eventually(t, p[t] > 1), {"x": Eventually(t, p[t] > q[t]), "y": q[0] >= 1}, False),
]


@pytest.mark.parametrize(("claim", "hypotheses", "true"), STEPS, ids=lambda x: str(x)[:40])
def test_one_step_about_limits(claim, hypotheses, true):
    plain = {k: x for k, x in hypotheses.items() if x is not differentiable(f)}
    proof = start(claim, **hypotheses)
    try:
        proof.step(claim, [*plain])
        proved = bool(proof.qed())
    except ProofError:
        proved = False
    assert proved == true


def test_a_case_about_one_step_does_not_hold_eventually():
    proof = start()
    with proof.suppose(p[t] > 0) as case, pytest.raises(ProofError, match="only for"):
        proof.step(Eventually(t, p[t] > 0), case)


def test_squeezing_needs_an_error_that_vanishes():
    claim = Tends(p[t], a, t)
    proof = start(close=abs(p[t] - a) <= q[t], small=Tends(q[t], 0, t), other=Tends(q[t], b, t))
    assert squeeze(proof, claim, proof.given("small"), proof.given("close")).claim is claim
    with pytest.raises(ProofError):
        squeeze(proof, claim, proof.given("other"), proof.given("close"))
    with pytest.raises(ProofError):
        squeeze(proof, Tends(p[t], b, t), proof.given("small"), proof.given("close"))


def test_an_empty_array_squeezes_nothing():
    proof = start()
    vacuous = proof.step(Tends(none / t, 0, t))
    with pytest.raises(ProofError, match="cannot squeeze"):
        squeezed(proof, Tends(p[t], a, t), vacuous, vacuous)


def test_composition_keeps_to_the_side_of_the_limit():
    proof = start(f=Tends(f(s), a, from_above), p=Tends(p[t], 0, t), q=Tends(q[t], 1, t))
    vanishing = proof.step(Tends(1 / t, 0, t))
    late = proof.step(Eventually(t, t > 0))
    assert compose(proof, proof.given("f"), vanishing, late).claim is Tends(f(1 / t), a, t)
    for inner_limit in "pq":
        with pytest.raises(ProofError):
            compose(proof, proof.given("f"), proof.given(inner_limit))


def test_the_definitions_go_both_ways():
    claim, late = Tends(p[t], a, t), Eventually(t, p[t] > 0)
    proof = start(p=claim, late=late)
    assert by_definition(proof, claim, unfold(proof, proof.given("p"))).claim is claim
    with pytest.raises(ProofError):
        by_definition(proof, Tends(p[t], b, t), unfold(proof, proof.given("p")))
    assert definition(late) is Exists(Scalar("M"), ForAll(t, p[t] > 0, [t >= Scalar("M")]))
    once = proof.obtain(sometime(proof, proof.given("late")), Index("k"))
    with pytest.raises(ProofError, match="only for"):
        once.at(Index("k"), 0)


def test_monotone_convergence_needs_both_premises():
    falls, floor = {"falls": p[t + 1] <= p[t]}, {"floor": p[t] >= a}
    found = monotone_limit(start(**falls, **floor), t, p[t], a, c)
    assert found.claim is Exists(c, Tends(p[t], c, t), ForAll(t, p[t] >= c))
    for hypotheses, bound in (falls, a), (floor, a), (falls, p[t]):
        with pytest.raises(ProofError):
            monotone_limit(start(**hypotheses), t, p[t], bound, c)


def test_a_size_becomes_a_count_only_if_nothing_else_depends_on_it():
    proof = start(fixed=p[n] > 0)
    assert at_size(proof, proof.step(n >= 1), n, t + 1).claim is (t + 1 >= 1)
    for fact, count in (proof.step(n >= 1), t), (proof.given("fixed"), t + 1):
        with pytest.raises(ProofError):
            at_size(proof, fact, n, count)
    with pytest.raises(ProofError, match="is a length"):
        at_size(proof, proof.step(Sum(i, 1) == n), n, t + 1)


# Derivatives

A, F = Matrix("A", n, n), Function("F", u, returns=n)
FORMULAS = [
    s**3 / (1 + s**2),
    exp(s * a) * sin(s) - cos(s**2),
    log(1 + s),
    (1 + s) ** (a * s),
    abs(s - 5),
    sqrt(1 + s),
    2**s,
    norm(u + s * v),
    norm(u + s * v) ** 4,
    (u + s * v) @ (s * A).T @ (s + u),
    Sum(i, exp(s * u[i])),
    entries(i, s**2 * u[i])[0],
    u + s,
    u,
    total(f(s * u)),
    h(u + s**2 * v),
    F(s * u),
    inner(F(s * u), v) / s,
    s**0,
    s**1,
]


@pytest.mark.parametrize("formula", FORMULAS, ids=str)
def test_a_derivative_agrees_with_a_difference_quotient(formula):
    generator = np.random.default_rng(0)
    functions = {f: lambda z: z**3, h: lambda z: z[0] * z[2] ** 2, F: lambda z: z**2 * z[1]}
    for _ in range(3):
        values = {z: generator.normal(size=(3,) * len(z.shape)) for z in (a, u, v, A)} | functions
        at = generator.uniform(0.5, 2)
        up, down = (evaluate(formula, values | {s: at + step}) for step in (1e-6, -1e-6))
        slope = evaluate(derivative(formula, s), values | {s: at})
        assert np.shape(slope) == np.shape(up)
        np.testing.assert_allclose(slope, (up - down) / 2e-6, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("formula", [argmax(s * u), u[argmax(s * u)], gradient(f)(s)], ids=str)
def test_some_formulas_have_no_derivative(formula):
    with pytest.raises(ProofError, match="not known to have a derivative"):
        derivative(formula, s)


def rising(slope, order=a < b):
    proof = start(f(a) < f(b), slope=slope, order=order)
    *_, change = proof.obtain(mean_value(proof, f(s), s, a, b), c)
    proof.step(f(a) < f(b), [change, proof.given("slope")(c) * proof.given("order")])
    return proof.qed()


def test_the_mean_value_theorem():
    assert rising(ForAll(x, gradient(f)(x) > 0)).hypotheses == {"slope", "order"}
    with pytest.raises(ProofError):
        rising(ForAll(x, gradient(f)(x) > 0), a <= b)
    with pytest.raises(ProofError, match="f is differentiable"):
        rising(ForAll(x, gradient(f)(x) > 0, [x > a]))


@pytest.mark.parametrize("formula", [abs(s), 1 / s, sqrt(s**2), s * u], ids=str)
def test_the_mean_value_theorem_refuses_kinks_poles_and_arrays(formula):
    with pytest.raises(ProofError):
        mean_value(start(), formula, s, -1, 1)


def test_the_mean_value_theorem_ignores_what_is_known_of_one_value():
    with pytest.raises(ProofError, match="only for"):
        mean_value(start(positive=s > 0), 1 / s, s, -1, 1)


def test_a_lemma_that_differentiates_hands_that_need_on():
    lemma = rising(ForAll(x, gradient(f)(x) > 0)).statement
    claim = ForAll([], g(a) < g(b), [ForAll(x, gradient(g)(x) > 0), a < b])
    for hypotheses in ({"smooth": differentiable(g)}, {}):
        proof = start(claim, **hypotheses)
        with proof.suppose(*claim.given):
            inside = proof.use(lemma, {f: g})
        proof.step(claim, inside)
        if hypotheses:
            assert proof.qed().hypotheses == {"smooth"}
        else:
            with pytest.raises(ProofError, match="g is differentiable"):
                proof.qed()


def test_fermat_needs_a_touch_and_says_less_on_one_side():
    proof = start(least=ForAll(x, f(x) >= f(0)), lower=ForAll(x, f(x) >= f(0) - 1))
    assert differentiate(proof, proof.given("least")(s), s).claim is (gradient(f)(0) == 0)
    with pytest.raises(ProofError):
        differentiate(proof, proof.given("lower")(s), s)
    for side, claim in ("+", s >= 0), ("-", s <= 0):
        slopes = fermat(proof, proof.step(Eventually(approach(s, 0, side), claim))).claim
        assert evaluate(slopes.gap, {}) == 1 and slopes.relation == ">="
    with pytest.raises(ProofError):
        differentiate(proof, proof.step(abs(s) >= 0), s)


# Minimisers


def test_weierstrass():
    box = [u >= 0, u <= 1, total(sqrt(u)) >= 0]
    found = minimiser(start(), u, inner(u, v), box, 0 * v, 1).claim
    assert found.claims[-1].conclusion.left is inner(u, v)


@pytest.mark.parametrize(
    ("cost", "constraints", "point", "bound"),
    [
        (x, [x > 0, x <= 1], 1, 1),  # not closed
        (x, [x <= 1], 1, 1),  # not bounded
        (x, [x <= 1], 1, abs(x)),
        (x, [x >= 1, x <= 0], 1, 1),  # empty
        (-1 / x, [x >= 0, x <= 1], 1, 1),  # not defined
        (x, [x >= 0, x <= 1, 1 / x >= 1], 1, 1),  # not closed, by being undefined
        (gradient(f)(x), [x >= 0, x <= 1], 1, 1),  # not continuous
    ],
    ids=str,
)
def test_weierstrass_needs_each_premise(cost, constraints, point, bound):
    with pytest.raises(ProofError):
        minimiser(start(), x, cost, constraints, point, bound)


# Examples


@pytest.mark.parametrize(
    ("claim", "true"),
    [
        (Tends(p[t], 1, t), True),
        (Tends(p[t], 0, t), False),
        (Tends(1 / (1 - p[t]), oo, t), True),
        (Tends(1 / (1 - p[t]), -oo, t), False),
        (Tends(abs(s) / s, 1, from_above), True),
        (Tends(abs(s) / s, 1, approach(s, 0)), False),
        (Eventually(t, 100 * p[t] > 99), True),
        (Eventually(t, p[t] >= 1), False),
        (p[t + 1] > p[t], True),
        (p[t] > 0, False),
        (Exists(t, 2 * p[t] > 1), True),
        (Exists(c, Tends(p[t], c, t), c > 0), True),
        (Exists(c, Tends(p[t], c, t), c > 1), False),
        (Exists(c, Tends(p[t], c**2, t), c**2 + 1 < 2), False),
        (Exists(c, Tends(p[t], c**2, t), c < 0), True),
        (Exists(c, Tends(p[t], c, t), Tends(2 * p[t], c, t)), False),
    ],
    ids=str,
)
def test_examples_decide_limits(claim, true):
    statement, values = Statement("A test", {}, claim), {p: lambda k: 1 - sp.S.One / (k + 1)}
    if true:
        Statement("A test", {"it": claim}, a == a).witness(values | {a: 0})
        with pytest.raises(ProofError):
            statement.counterexample(values)
    else:
        statement.counterexample(values)


@pytest.mark.parametrize("claim", [p[t] < 100, Tends(sin(p[t]), 0, t)], ids=str)
def test_an_example_is_not_accepted_for_its_first_few_steps(claim):
    with pytest.raises(ProofError, match="Cannot decide"):
        Statement("A test", {"it": claim}, a == a).witness({p: lambda k: k, a: 0})


def test_an_example_does_not_lend_its_value_to_a_bound_symbol():
    statement = Statement("A test", {"it": c == 0}, Exists(c, Tends(p[t], c**2, t), c > 1))
    with pytest.raises(ProofError, match="do not make any conclusion false"):
        statement.counterexample({p: lambda k: 4, c: 0})


def test_the_order_of_quantifiers_shows():
    assert str(ForAll(y, Exists(x, x > y))) != str(Exists(x, ForAll(y, x > y)))
    late = Eventually(t, t > y)
    assert str(ForAll(y, late)) != str(Eventually(t, ForAll(y, t > y)))
