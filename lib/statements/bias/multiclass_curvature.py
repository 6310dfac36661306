"""The generalised sum of a multiclass loss, and the facts about it that its dual analysis needs."""

from lib.proof import (
    ForAll,
    Function,
    Index,
    Matrix,
    Scalar,
    Size,
    Statement,
    Sum,
    Term,
    Vector,
    define,
    differentiable,
    exp,
    gradient,
    group,
    inner,
    log,
    norm,
    total,
)

from .notation import SOURCE, X, d, n

K = Size("K")
i = Index("i", n)
Xi, P, V, Y = Matrix(r"\Xi", n, K), Matrix("P", n, K), Matrix("V", n, K), Matrix("Y", n, K)
a, b, level = Scalar("a"), Scalar("b"), Scalar("s")
ell, slope, height = Function(r"\ell", a), Function(r"\dot{\ell}", a), Function(r"\psi", Xi)

RISING_LOSS = group(
    r"The loss $\ell$ is positive and rising",
    {
        "names the derivative": ForAll(a, gradient(ell)(a) == slope(a)),
        "positive": ForAll(a, ell(a) > 0),
        "rising": ForAll(a, slope(a) > 0),
    },
)

entries_of = Vector("z", n)
soft_maximum = Statement(
    "A generalised sum exceeds its terms",
    hypotheses=RISING_LOSS | {"generalised sum": ell(level) == Sum(i, ell(entries_of[i]))},
    conclusion=entries_of[i] <= level,
    id="book:soft-maximum",
    source="classical; used without comment in the proofs of Lemmas 11, 19 and 20",
)


def leads(name: str, margins: Term) -> Term:
    """How far each rival class of example i is ahead of its own class, under the simplex code."""
    return define(name + "_{#1}", ((K - 1) * inner(Y[i], margins[i]) + margins[i]) / K, i)


odds = define(r"\omega", (1 - Y[i]) * exp(leads("d", Xi)))
delta = define(r"\delta", total(odds))
example_loss = define("L", log(1 + delta))
total_loss = define("L", Sum(i, example_loss))
Omega = define(r"\Omega", exp(total_loss) - 1)

LABELS = group(
    r"$Y$ marks one of $K \ge 2$ classes in each row",
    {"zero or one": Y**2 == Y, "one class each": total(Y[i]) == 1, "two classes": K >= 2},
)
CROSS_ENTROPY = group(
    r"$\psi$ is the generalised sum of cross-entropy, for the labels $Y$",
    LABELS
    | {
        "cross-entropy": ForAll(Xi, exp(height(Xi)) == Omega),
        "differentiable": differentiable(height),
    },
)

mistakes = Statement(
    "The odds of a mistake",
    hypotheses=LABELS,
    conclusion={
        "rivals": odds >= 0,
        "one example": delta > 0,
        "all examples": Omega > 0,
        "odds more than add": Sum(i, delta) <= Omega,
        "chances less than add": Omega / (1 + Omega) <= Sum(i, delta / (1 + delta)),
    },
    id="book:odds-of-a-mistake",
    source="classical: Weierstrass's product inequalities",
)

jointly_convex = Statement(
    "Cross-entropy is jointly convex",
    hypotheses=CROSS_ENTROPY,
    conclusion=height(P + V) >= height(P) + inner(gradient(height)(P), V),
    id="bias:lemma-19",
    published="JMLR Lemma 35",
    part="joint convexity",
    source=SOURCE,
    verdict="holds",
)

for_softmax = Statement(
    "Late dual vectors are allowed",
    hypotheses=CROSS_ENTROPY | {"small loss": height(Xi) <= 0},
    conclusion=inner(P, gradient(height)(Xi)) <= height(P),
    id="bias:lemma-11",
    published="JMLR Lemma 27",
    part="cross-entropy",
    source=SOURCE,
    verdict="repaired",
)

U, R = Matrix("U", d, K), Scalar("R")
Gamma = define(r"\Gamma", K * (K * Y / (K - 1) - 1))  # 1 over the simplex code, entry by entry


def margins_of(weights: Term) -> Term:
    return define(r"\Xi(#1)", -(Gamma * (X @ weights)), weights)


above_plane = height(P + V) - height(P) - inner(gradient(height)(P), V)
below_parabola = Statement(
    "Cross-entropy lies below a parabola in the weights",
    hypotheses=CROSS_ENTROPY | {"short rows": norm(X[i]) <= R, "the move": V == margins_of(U)},
    conclusion=above_plane <= (1 + n / 4) * R**2 * norm(U) ** 2,
    id="book:cross-entropy-curvature",
    part="parabola",
    source="this book",
)
