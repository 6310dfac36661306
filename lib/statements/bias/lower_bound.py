"""How far from equal the dual weights must be: Proposition 17 of the published edition."""

from lib.proof import Claim, ForAll, Scalar, Statement, Term, dist, group, norm, ones, sqrt

from .interpolation import PROBLEM, alpha
from .notation import PUBLISHED, G, n, q, r, v, y

L, slope, radius, least = Scalar("L"), Scalar(r"\kappa"), Scalar(r"\delta"), Scalar("M")
SLOPE = group(
    r"$0 < \delta < 1$, and $\kappa$ bounds the slope of $a^{r-1}$ between $1 - \delta$ and 1",
    {
        "δ is positive": radius > 0,
        "δ is below 1": radius < 1,
        "slope": slope * radius >= (1 - radius) ** (r - 1) - 1,
    },
)
CEILING = group(
    r"$\|G\| \le L$", {"L is positive": L > 0, "ceiling": ForAll(v, norm(G @ v) <= L * norm(v))}
)


def below_the_errors(labels: Term) -> dict[str, Claim]:
    """M is at most the error of the labels as an eigenvector, over κα and over L, for every α."""
    error = norm(G @ labels - alpha * labels)
    return {
        "over κα": ForAll(alpha, least * slope * alpha <= error, given=[alpha > 0]),
        "over L": ForAll(alpha, least * L <= error, given=[alpha > 0]),
    }


NEARLY_EQUAL = sqrt(n) * dist(q, ones(n)) <= radius
proposition_17 = Statement(
    "The weights cannot be much more nearly equal",
    PROBLEM | SLOPE | CEILING | below_the_errors(y) | {"nearly equal": NEARLY_EQUAL},
    dist(q, ones(n)) >= least / (2 * sqrt(n)),
    id="jmlr:proposition-17",
    source=PUBLISHED,
    verdict="holds",
)
