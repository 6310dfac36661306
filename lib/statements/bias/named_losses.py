"""The exponential, logistic and polynomial losses meet Assumption 1: Proposition 2."""

from collections.abc import Callable, Mapping, Sequence

from lib.proof import Claim, ForAll, Scalar, Statement, Term, define, exp, log

from ..calculus import a, g
from . import admissible as test
from .descent import ADMISSIBLE, beta
from .notation import SOURCE, n
from .tails import s

u, z = Scalar("u"), Scalar("z")
Formula = Callable[[Term], Term]


def named(loss: Formula, slope: Formula) -> tuple[Formula, Formula]:
    """Print a loss and its derivative by name."""
    return (
        lambda z: define(r"\ell(#1)", loss(z), z),
        lambda z: define(r"\ell'(#1)", slope(z), z),
    )


ell_exp, slope_exp = named(exp, exp)
exponential = Statement(
    "$g(s) = s$",
    {"share": ell_exp(u) == s * ell_exp(z)},
    slope_exp(u) / slope_exp(z) == s,
    id="bias:proposition-2",
    published="JMLR Proposition 8",
    part="exponential",
    source=SOURCE,
    verdict="holds",
)

curves = test.ell, test.slope, test.bend


def formulas(prefix: str, values: Sequence[Term], given: Sequence[Claim] = ()) -> dict[str, Claim]:
    """The loss and its two derivatives have these values, at the points that meet `given`."""
    names = [prefix + x for x in ("loss", "slope", "curvature")]
    return {names[k]: ForAll(a, curves[k](a) == values[k], given) for k in range(3)}


def is_admissible(name: str, loss: Mapping[str, Claim], curving: Term, tail: Formula) -> Statement:
    """The loss meets all of Assumption 1, with `curving` for β and this tail function."""
    hypotheses = {**test.NAMES, "every height": ADMISSIBLE["every height"], **loss}
    rest = {key: claim for key, claim in ADMISSIBLE.items() if key not in hypotheses}
    shared = test.ell(a) == s * test.ell(test.b)
    ratio = test.slope(a) >= g(s) * test.slope(test.b)
    rest |= {  # The theorems have no use for these four.
        "bends": test.PART_1["convex loss"],
        "vanishes": test.PART_1["vanishes"],
        "the pull vanishes": test.admissible.conclusions["the pull vanishes"],
        "bounded ratio": ForAll([s, a, test.b], ratio, [s > 0, s <= 1, shared]),
    }
    conclusions = Statement(name, {}, rest).specialised({beta: curving, g: tail}).conclusions
    return exponential.with_part(
        f"{name}, admissible", hypotheses, conclusions, title=f"The {name} loss is admissible"
    )


e_a = exp(a)
LIGHT_TAILS = {
    "exponential": (e_a, e_a, e_a),
    "logistic": (log(1 + e_a), e_a / (1 + e_a), e_a / (1 + e_a) ** 2),
}
light = {
    name: is_admissible(name, formulas("", x), n, lambda s: s) for name, x in LIGHT_TAILS.items()
}
