"""The direction of gradient descent, for any convex ψ whose late dual vectors are allowed."""

from lib.proof import (
    Claim,
    Erratum,
    Eventually,
    Exists,
    ForAll,
    Index,
    Statement,
    Tends,
    Term,
    define,
    dist,
    gradient,
    group,
    identity,
    inner,
    norm,
    oo,
)

from . import mirror_descent
from .mirror_descent import H, S, T, a, cost, eta, g, j, p, psi, q, t, u, v, w, z
from .notation import SOURCE

grad = gradient(psi)


def size(time: Term | int) -> Term:
    return norm(g(time)) ** 2


RUN = group(
    r"$\psi$ is convex, and $w$ follows gradient descent with short steps that never grow",
    {**mirror_descent.two_rates.hypotheses, "never longer": eta[t + 1] <= eta[t]},
)


def allowed(dual: Term) -> Claim:
    return ForAll(u, inner(u, dual) <= psi(u))


axis = identity(S.shape[0])[j]
LATE = {"Lemma 11": ForAll([u, v], inner(u, grad(v)) <= psi(u), given=[psi(v) <= 0])}
SEPARABLE = {"separable": psi(-(S @ z)) < 0}
lemma_10 = Statement(
    "The allowed vectors",
    LATE | SEPARABLE | {"q is allowed": allowed(q)},
    {
        "there is one": allowed(grad(-(S @ z))),
        "bounded above": q[j] <= psi(axis),
        "bounded below": q[j] >= -psi(-axis),
        "convex": ForAll(
            [u, v, a], inner(u, q + a * (v - q)) <= psi(u), given=[allowed(v), a >= 0, a <= 1]
        ),
    },
    id="bias:lemma-10",
    published="JMLR Lemma 26",
    part="feasible set",
    source=SOURCE,
    verdict="repaired",
    erratum=Erratum(
        claim="The dual program has a solution, whose classifier is unique and not zero, and "
        r"gradient descent approaches it at the rate $1/\sum_t \hat\eta_t$.",
        correction=r"In the constant $\delta$, read $\psi(P_0)$ for $\psi(Q_0)$. The proof also "
        "rests on Lemmas 9 and 11, and takes over their repairs for cross-entropy.",
        survives="Both parts, with the printed constants.",
    ),
)

g_bar = define(r"\bar g", S.T @ q)
SOLVES = {**lemma_10.hypotheses, "optimal": ForAll(v, cost(q) <= cost(v), given=[allowed(v)])}
minimum = lemma_10.with_part(
    "minimum",
    SOLVES,
    {
        "not zero": norm(g_bar) > 0,
        "growth": ForAll(v, norm(S.T @ v - g_bar) ** 2 <= 2 * (cost(v) - cost(q)), [allowed(v)]),
    },
    title="The limit is unique and not zero",
)

existence = lemma_10.with_part(
    "existence",
    LATE | SEPARABLE,
    Exists(q, allowed(q), SOLVES["optimal"], cost(q) > 0),
    title="The least value is attained, and is positive",
)

gamma = define(r"\gamma", norm(g_bar))
start = define(r"\Delta", psi(p(0)) + eta[0] * size(0) / 2 + gamma * norm(w[0]))
lag = define(r"\delta", start / gamma**2)
GOES_ON = {"next step": eta[T] >= 0}

WAITED = {"long enough": -2 * H[T] * psi(-(S @ z)) > norm(z - w[0]) ** 2}
lemma_3 = Statement(
    "The limit of multiclass gradient descent",
    RUN | GOES_ON | SOLVES | WAITED,
    {
        "the weights are not zero": norm(w[T]) > 0,
        "nor is the limit": gamma > 0,
        "distance": dist(w[T], g_bar) ** 2 <= 2 * lag / H[T],
    },
    id="bias:lemma-3",
    published="JMLR Lemma 9",
    source=SOURCE,
    verdict="repaired",
    erratum=Erratum(
        claim="For each multiclass loss, the direction of gradient descent tends to that of the "
        "dual program's classifier.",
        correction="For cross-entropy the proof needs joint convexity (Lemma 11) and the "
        "corrected step size (Lemma 9). It has no further fault of its own.",
        survives="The limit, for each loss.",
    ),
)

time = Index("t")
FOR_EVER = group(
    r"$\psi$ is convex, and $w$ follows gradient descent for ever, with short steps",
    {name: claim.at(t, time) for name, claim in RUN.items()}
    | {"never stops": Tends(H[time], oo, time)},
)
waited = [time >= 1, -2 * H[time] * psi(-(S @ z)) > norm(z - w[0]) ** 2]
in_the_limit = lemma_3.with_part(
    "the limit",
    FOR_EVER | SOLVES,
    {
        "not zero": gamma > 0,
        "nor are the weights": ForAll([], norm(w[time]) > 0, given=waited),
        "the clock has started": ForAll([], H[time] > 0, given=waited),
        "rate": ForAll([], dist(w[time], g_bar) ** 2 <= 2 * lag / H[time], given=waited),
        "the steps": Tends(g(time), g_bar, time),
        "in the end": Eventually(time, norm(w[time]) > 0),
        "limit": Tends(w[time] / norm(w[time]), g_bar / gamma, time),
    },
    title="The direction converges",
)
