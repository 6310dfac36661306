"""Gradient descent on a binary loss, from the paper's assumptions to its limit."""

from lib.proof import (
    Claim,
    Eventually,
    Exists,
    ForAll,
    Index,
    Scalar,
    Sequence,
    Statement,
    Sum,
    Tends,
    Term,
    define,
    dist,
    group,
    inner,
    norm,
    oo,
    total,
)

from ..calculus import MONOTONE, g
from .conjugate_domain import (
    ASSUMPTION_1,
    SHAPE,
    allowed_in_4,
    fading,
    grad,
    i,
    p,
    psi,
    s,
    slope,
    u,
    weight,
    z,
)
from .notation import SIGNS, SOLVES_P, SOURCE, TAIL, X, d, objective, q, r, v, w_bar, y

t, beta, reach = Index("t"), Scalar(r"\beta"), Scalar("a")
w, eta, H = Sequence("w", d), Sequence(r"\hat\eta"), Sequence("H")


def margins(time: Term | int) -> Term:
    """The negated margins at a step."""
    return define("p_{#1}", -(y * (X @ w[time])), time)


def turns_to(target: Term) -> Claim:
    return Tends(w[t] / norm(w[t]), target / norm(target), t)


def moves_along(target: Term) -> Claim:
    return Tends((w[t + 1] - w[t]) / eta[t], target, t)


above_tangent = psi(p) - psi(z) - inner(grad(z), p - z)
SMOOTH = {
    "smooth": ForAll([p, z, reach], above_tangent <= beta * reach**2 / 2, [abs(p - z) <= reach])
}
pull = Sum(i, slope(margins(t)[i]) * y[i] * X[i])
STEPS = {
    "forward": eta[t] > 0,
    "never longer": eta[t + 1] <= eta[t],
    "clock starts": H[0] == 0,
    "clock runs": H[t + 1] == H[t] + eta[t],
    "never stops": Tends(H[t], oo, t),
}
DESCENT = group(
    r"$w$ follows gradient descent, with normalised steps $\hat\eta_t \le 1/\beta$ of infinite sum",
    {
        "update": w[t + 1] == w[t] + eta[t] / slope(psi(margins(t))) * pull,
        "short": eta[t] * beta <= 1,
        **STEPS,
    },
)
DATA = group(
    "The labels are signs, and no example is longer than 1", SIGNS | {"short rows": norm(X[i]) <= 1}
)
SEPARABLE = {"separable": y * (X @ u) >= 1}
SOLVES_4 = group(
    r"$\bar q$ solves (4)",
    {
        "allowed": allowed_in_4(q),
        "best": ForAll(v, objective(q) <= objective(v), [allowed_in_4(v)]),
    },
)
ANY_TAIL = group("The loss meets Assumption 1, whatever its tail", SHAPE | SMOOTH)

leaves_0 = Eventually(t, norm(w[t]) > 0)
lemma_1 = Statement(
    "The limit of gradient descent",
    hypotheses=ANY_TAIL | DATA | SEPARABLE | DESCENT | SOLVES_4,
    conclusion={
        "not zero": norm(w_bar) > 0,
        "in the end": leaves_0,
        "velocity": moves_along(w_bar),
        "limit": turns_to(w_bar),
    },
    id="bias:lemma-1",
    published="JMLR Lemma 2",
    source=SOURCE,
    verdict="holds",
)

first_step = eta[0] * norm(X.T @ (y * grad(margins(0)))) ** 2 / 2
lag = define(
    r"\delta", (psi(margins(0)) + first_step + norm(w_bar) * norm(w[0])) / norm(w_bar) ** 2
)
SMALL_LOSS = {"small loss": psi(-(y * (X @ u))) < 0}
late = [t >= 1, -2 * H[t] * psi(-(y * (X @ u))) > norm(u - w[0]) ** 2]
rate = lemma_1.with_part(
    "rate",
    ANY_TAIL | DATA | SMALL_LOSS | DESCENT | SOLVES_4,
    lemma_1.conclusions
    | {
        "nor are the weights": ForAll([], norm(w[t]) > 0, given=late),
        "the clock has started": ForAll([], H[t] > 0, given=late),
        "rate": ForAll([], dist(w[t], w_bar) ** 2 <= 2 * lag / H[t], given=late),
    },
    title="How soon the direction settles",
)

WITH_TAIL = group("The loss meets Assumption 1, with tail $r$", ASSUMPTION_1 | SMOOTH)
SOLUTION = (q >= 0, total(q**r) == 1, SOLVES_P["optimal"])
reaches_p = Statement(
    "Gradient descent solves the relaxed program",
    hypotheses=WITH_TAIL | DATA | SEPARABLE | DESCENT,
    conclusion=Exists(q, *SOLUTION, *lemma_1.conclusions.values()),
    id="book:descent-solves-p",
    source="Lemmas 1 and 2 of Lai and Muthukumar, joined",
)

ADMISSIBLE = group(
    "The loss meets Assumption 1",
    SHAPE
    | SMOOTH
    | MONOTONE
    | {"tail": ForAll(s, Tends(weight(s), g(s), fading), given=[s > 0, s <= 1])},
)
has_an_exponent = reaches_p.with_part(
    "the exponent",
    ADMISSIBLE,
    Exists(r, *TAIL.values(), ASSUMPTION_1["tail"]),
    title="An admissible loss has a tail exponent",
)


def with_tail(tail_function: Term, title: str) -> dict[str, Claim]:
    tail = ForAll(s, Tends(weight(s), tail_function, fading), given=[s > 0, s <= 1])
    return group(f"The loss meets Assumption 1, with {title} tail", SHAPE | SMOOTH | {"tail": tail})
