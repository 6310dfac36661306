"""The relaxed programs (O) of one-vs-all and (S) of summed margins, and what their solutions do."""

from fractions import Fraction

from lib.proof import (
    Claim,
    Erratum,
    ForAll,
    Matrix,
    Statement,
    Term,
    define,
    diag,
    dist,
    group,
    inner,
    norm,
    ones,
    sqrt,
    total,
)

from . import converse, lower_bound
from .conjugate_domain import c
from .interpolation import ONE_THIRD, epsilon
from .multiclass_interpolation import FITS_CODES, B, C, K, W_mni, k
from .notation import EARLY, PUBLISHED, TAIL, G, X, n, q, r, v

Q, V = Matrix("Q", n, K), Matrix("V", n, K)
SIGNS = {"codes are signs": C**2 == 1}
c_k, mni_k = define("c", C.T[k]), define(r"w_{\mathrm{MNI},#1}", X.T @ B.T[k], k)
W_all, w_k = define(r"\bar W", X.T @ (C * Q)), define(r"\bar w", X.T @ (c_k * Q.T[k]))


def cost(dual: Term) -> Term:
    return define("F(#1)", norm(X.T @ (C * dual)) ** 2 / 2, dual)


def solves_o(r: Term) -> dict[str, Claim]:
    optimal = ForAll(V, cost(Q) <= cost(V), given=[V >= 0, total(V**r) >= 1])
    return {"nonnegative": Q >= 0, "feasible": total(Q**r) >= 1, "optimal": optimal}


def one_vs_all(r: Term) -> dict[str, Claim]:
    return group("$Q$ solves (O), and $B$ fits the codes", SIGNS | FITS_CODES | solves_o(r))


def rescaled(r: Term) -> Term:
    return define(r"\bar q", Q.T[k] / define("t", total(Q.T[k] ** r) ** (1 / r)))


theorem_10 = Statement(
    "One-vs-all approximately interpolates",
    TAIL | one_vs_all(r) | ONE_THIRD,
    dist(w_k, mni_k) <= sqrt(Fraction(3, 2)) * epsilon(c_k),
    id="bias:theorem-2",
    part="one-vs-all",
    published="JMLR Theorem 10",
    source=PUBLISHED,
    verdict="repaired",
    erratum=Erratum(
        claim="For one-vs-all, the proof takes the multipliers of the constraints to be zero.",
        correction="This is the gap of JMLR Theorem 6 again. Splitting by class closes it.",
        survives=r"The whole theorem, with the constant $\sqrt{3/2}$.",
    ),
)
has_a_direction = theorem_10.with_part(
    "directions",
    TAIL | one_vs_all(r),
    {
        "it has a share": total(Q.T[k] ** r) > 0,
        "not zero": norm(w_k) > 0,
        "nor is the interpolator": norm(mni_k) > 0,
        "rescaling": dist(w_k, mni_k) == dist(X.T @ (c_k * rescaled(r)), mni_k),
    },
    title="Each class has the direction of its binary problem",
    erratum=None,
)

m, D, r_m = converse.m, converse.D, converse.r
POLYNOMIAL = {"m is positive": m > 0} | one_vs_all(r_m)
NO_COINCIDENCE = [norm(G @ c_k - inner(c_k, G @ c_k) / n * c_k) > 0]
proposition_15 = Statement(
    "A polynomial loss misses each class's interpolator",
    POLYNOMIAL,
    {
        "unequal": ForAll(c, norm(rescaled(r_m) - c * ones(n)) > 0, given=NO_COINCIDENCE),
        "misses": ForAll([], dist(w_k, mni_k) > 0, given=NO_COINCIDENCE),
    },
    id="jmlr:proposition-15",
    part="part 1",
    source=PUBLISHED,
    verdict="holds",
)
adjusted = proposition_15.with_part(
    "part 2",
    POLYNOMIAL | {"orthogonal": G == diag(D), "no example is zero": D > 0},
    X @ (X.T @ (c_k * rescaled(r_m))) == converse.Z ** (-1 / r_m) * c_k * D ** (1 / (m + 2)),
    title="Each class interpolates adjusted codes",
)


unevenness = dist(Q.T[k], ones(n))
OF_THE_CLASS = [
    *lower_bound.below_the_errors(c_k).values(),
    sqrt(n) * unevenness <= lower_bound.radius,
]
uneven = ForAll([], unevenness >= lower_bound.least / (2 * sqrt(n)), given=OF_THE_CLASS)
corollary_18 = Statement(
    "No class's weights can be much more nearly equal",
    TAIL | one_vs_all(r) | lower_bound.SLOPE | lower_bound.CEILING,
    {"not zero": norm(Q.T[k]) > 0, "uneven": uneven},
    id="jmlr:corollary-18",
    source=PUBLISHED,
    verdict="holds",
)


def shared_cost(weights: Term) -> Term:
    return define("f(#1)", norm(X.T @ diag(weights) @ C) ** 2 / 2, weights)


SOLVES_SHARED = group(
    r"$\bar q$ solves (S)",
    {
        "nonnegative": q >= 0,
        "feasible": total(q**r) >= 1,
        "optimal": ForAll(v, shared_cost(q) <= shared_cost(v), given=[v >= 0, total(v**r) >= 1]),
    },
)
W_bar = define(r"\bar W", X.T @ diag(q) @ C)
theorem_2 = Statement(
    "Summed margins approximately interpolate",
    hypotheses=SIGNS | FITS_CODES | TAIL | SOLVES_SHARED | ONE_THIRD,
    conclusion=dist(W_bar, W_mni) <= sqrt(Fraction(3, 2)) * epsilon(C),
    id="bias:theorem-2",
    source=EARLY,
    verdict="refuted",
    erratum=Erratum(
        claim=r"With summed margins, each class is within a universal constant times its own "
        r"$\varepsilon(c_k)$ of its interpolator.",
        correction=r"With three classes or more, a class can have $\varepsilon(c_k) = 0$ and "
        "still miss its interpolator. The cause is the constraint that Lemma 14 omits. Measure "
        "the whole matrix at once.",
        survives="The message: under the 1/3 condition, when all the errors are small, the "
        "classifier is close to the interpolator. The printed bound holds for two classes.",
    ),
)
