"""A test for Assumption 1 that looks at the loss alone, and not at its generalised sum."""

from lib.proof import (
    ForAll,
    Function,
    Scalar,
    Statement,
    Tends,
    Term,
    approach,
    define,
    differentiable,
    gradient,
    group,
    oo,
)

from . import conjugate_domain as binary
from .conjugate_domain import SHAPE
from .descent import SMOOTH, beta
from .multiclass_curvature import RISING_LOSS, a, b, ell, slope
from .notation import n

bend, c = Function(r"\ddot{\ell}", a), Scalar("c")


def ratio(x: Term) -> Term:
    return define("h(#1)", slope(x) ** 2 / (ell(x) * bend(x)), x)


def decay(x: Term) -> Term:
    return x * slope(x) / ell(x)


BENDS = {"convex loss": ForAll(a, bend(a) > 0)}
TWICE = {"names its derivative": ForAll(a, gradient(slope)(a) == bend(a))}
H_RISES = {"h increases": ForAll([a, b], ratio(a) <= ratio(b), given=[a <= b])}
GENTLE = {"gentle loss": ForAll(a, bend(a) <= c * slope(a))}
DECAY = {"decay": ForAll([a, b], decay(a) <= decay(b), given=[a <= b, b <= 0])}

share, power, leftwards = Scalar("s"), Scalar(r"\rho"), approach(a, -oo)
NAMES = group(
    r"$\dot\ell$ and $\ddot\ell$ are the derivatives of $\ell$, and $\psi$ is its generalised sum",
    {
        "names the derivative": RISING_LOSS["names the derivative"],
        **TWICE,
        "generalised sum": SHAPE["generalised sum"],
        "differentiable": differentiable(binary.psi),
    },
)
PART_1 = {
    "positive": RISING_LOSS["positive"],
    "rising": RISING_LOSS["rising"],
    **BENDS,
    "vanishes": Tends(ell(a), 0, leftwards),
}
growth = ell(a) * slope(a) + a * (ell(a) * bend(a) - slope(a) ** 2)
admissible = Statement(
    "A test for admissible losses",
    hypotheses=NAMES
    | PART_1
    | H_RISES
    | GENTLE
    | {
        "h has a floor": ForAll(a, ell(a) * bend(a) <= power * slope(a) ** 2),
        "local decay": ForAll(a, growth >= 0, given=[a <= 0]),
    },
    conclusion={
        "tangents": ForAll([a, b], ell(b) >= ell(a) + slope(a) * (b - a)),
        **DECAY,
        "the pull vanishes": Tends(a * slope(a), 0, leftwards),
        "bounded ratio": ForAll(
            [share, a, b],
            slope(a) >= share**power * slope(b),
            given=[share > 0, share <= 1, ell(a) == share * ell(b)],
        ),
        "convex sum": SHAPE["convex sum"],
        "smooth": SMOOTH["smooth"].at(beta, c * n),
    },
    id="book:admissible-test",
    source="after Ji and Telgarsky (ALT 2021), Section 5",
)
