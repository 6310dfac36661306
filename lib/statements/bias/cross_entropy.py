"""The dual program of cross-entropy, and when its solution is the interpolator: Theorem 3."""

from lib.proof import (
    Claim,
    Erratum,
    ForAll,
    Matrix,
    Scalar,
    Statement,
    Term,
    Vector,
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

from . import interpolation, multiclass_curvature
from .interpolation import FLOOR, alpha, lam
from .multiclass_curvature import CROSS_ENTROPY, P, V, Xi, Y, i
from .multiclass_curvature import height as psi
from .multiclass_interpolation import FITS_CODES, B, C, K, W_mni
from .notation import SOURCE, X, n

A, code = Matrix("A", n, K), define("C", Y - 1 / K)
W_bar = define(r"\bar W", X.T @ A)


def cost(dual: Term) -> Term:
    return define("F(#1)", norm(X.T @ dual) ** 2 / 2, dual)


def allowed(dual: Term) -> Claim:
    return ForAll(P, inner(P, code * dual) <= psi(P))


def feasible(dual: Term, codes: Term) -> list[Claim]:
    return [codes * dual >= 0, dual @ ones(K) == 0, inner(codes, dual) >= 1]


def solves_e(codes: Term) -> dict[str, Claim]:
    optimal = ForAll(V, cost(A) <= cost(V), given=feasible(V, codes))
    names = ["right signs", "balanced", "heavy", "optimal"]
    return group("$A$ solves (E)", dict(zip(names, [*feasible(A, codes), optimal], strict=True)))


CODES = {"rows add up to zero": C @ ones(K) == 0, "codes are not all zero": norm(C) > 0}
BEST = {name: solves_e(C)[name] for name in ("heavy", "optimal")}
sigma = Vector(r"\sigma", K)
theorem_3 = Statement(
    "If the signs agree, cross-entropy interpolates",
    hypotheses=CODES | FITS_CODES | FLOOR | {"signs agree": C * B >= 0} | BEST,
    conclusion={"not zero": norm(W_mni) > 0, "parallel": W_bar == W_mni / norm(W_mni) ** 2},
    id="bias:theorem-3",
    published="JMLR Theorem 12",
    source=SOURCE,
    verdict="repaired",
    erratum=Erratum(
        claim="The limit is parallel to the interpolator if and only if every entry of "
        r"$C \odot B$ is strictly positive.",
        correction="Read “nonnegative”. The directions also agree when an entry is zero. The "
        "paper proves only the “if” half, and we add the other.",
        survives="The “if” half as printed, and the “only if” half whenever no entry of $B$ is "
        "zero.",
    ),
)
only_if = theorem_3.with_part(
    "only if",
    FLOOR
    | {
        "right signs": C * A >= 0,
        "positive factors": sigma > 0,
        "each class is parallel": W_bar == W_mni @ diag(sigma),
    },
    C * B >= 0,
    title="If cross-entropy interpolates, the signs agree",
    erratum=None,
)

s, t, lead = Scalar("s"), Vector("t", n), multiclass_curvature.leads("d", Xi)
SHIFTS = {"t is nonnegative": t >= 0, "s is nonnegative": s >= 0}
growth = Statement(
    "Cross-entropy grows no faster than its leads",
    CROSS_ENTROPY | SHIFTS | {"small leads": (1 - Y[i]) * (lead - t[i] + s) <= 0},
    psi(Xi) <= total(t) - s + 2 * n * K,
    id="book:cross-entropy-growth",
    source="this book",
)

SOLVES_9 = {"allowed": allowed(A), "best allowed": ForAll(V, cost(A) <= cost(V), [allowed(V)])}
program = theorem_3.with_part(
    "the program",
    CROSS_ENTROPY | SOLVES_9,
    solves_e(code),
    title="A solution of (9) solves (E)",
    erratum=None,
)

general_bound = Statement(
    "Cross-entropy approximately interpolates",
    CODES | FITS_CODES | FLOOR | {"α is positive": alpha > 0} | BEST,
    {
        "the limit is not zero": norm(W_bar) > 0,
        "nor is the interpolator": norm(W_mni) > 0,
        "bound": dist(W_bar, W_mni) <= sqrt(alpha / lam) * interpolation.epsilon(C),
    },
    id="book:cross-entropy-bound",
    source="this book",
)
