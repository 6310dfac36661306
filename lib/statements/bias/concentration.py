"""In high dimensions the Gram matrix concentrates, and so every loss nearly interpolates."""

from fractions import Fraction

from lib.proof import (
    Exists,
    ForAll,
    Function,
    InWords,
    Matrix,
    Scalar,
    Statement,
    Vector,
    exp,
    group,
    identity,
    inner,
    norm,
    sqrt,
)

from .interpolation import ONE_THIRD, SCALE, alpha, epsilon
from .notation import SOURCE, G, n, v

omega, a, c = Scalar(r"\omega"), Scalar("a"), Scalar("c")
value, mean = Function(r"\operatorname{value}", a, omega), Function(r"\mathbb{E}", a)
plus = Function(r"\operatorname{sum}", a, c)
EXPECTATION = group(
    r"$\mathbb{E}$ is an expectation",
    {
        "sums": ForAll(
            [a, c, omega], value(plus(a, c), omega) == value(a, omega) + value(c, omega)
        ),
        "additive": ForAll([a, c], mean(plus(a, c)) == mean(a) + mean(c)),
        "monotone": ForAll(
            [a, c], mean(a) <= mean(c), given=[ForAll(omega, value(a, omega) <= value(c, omega))]
        ),
    },
)

nu, d_2, d_max = Scalar(r"\nu"), Scalar("d_2"), Scalar(r"d_\infty")
delta, t, z, A = Scalar(r"\delta"), Scalar("t"), Vector("z", n), Scalar("A")
E, top = Function("E", omega, returns=[n, n]), Function("u", omega, returns=n)
L, strays, step = Function("L", omega), Function("S", z), Function(r"\theta", a)
model = InWords(
    r"$#1(\omega)$ is $G/\alpha - I$, for $#2$ examples that follow the random model under $#3$, "
    r"with $#4$, $#5$ and $#6$",
    *(E, n, mean, nu, d_2, d_max),
)
MODEL = group(
    r"The data are independent and sub-Gaussian, with effective dimensions $d_2$ and $d_\infty$",
    {"model": model, "tails": nu > 0, "one dimension": d_2 > 0, "the other": d_max > 0}
    | EXPECTATION,
)
DEVIATION = group(
    r"The deviation $L$ is the norm of $E$, and is attained at the eigenvector $u$",
    {
        "norm": ForAll([omega, v], norm(E(omega) @ v) <= L(omega) * norm(v)),
        "attained": ForAll(omega, abs(inner(top(omega), E(omega) @ top(omega))) >= L(omega)),
        "unit": ForAll(omega, norm(top(omega)) == 1),
    },
)
seen = abs(inner(z, E(omega) @ z))
EVENTS = group(
    r"$A$ is the event $L \ge \delta$, and $S(z)$ is $|\langle z, Ez\rangle| \ge \delta/2$",
    {
        "one": ForAll(a, step(a) == 1, given=[a >= 0]),
        "zero": ForAll(a, step(a) == 0, given=[a < 0]),
        "large": ForAll(omega, value(A, omega) == step(L(omega) - delta)),
        "strays": ForAll([z, omega], value(strays(z), omega) == step(seen - delta / 2)),
    },
)
lemma_8 = Statement(
    "The Gram matrix concentrates",
    hypotheses=MODEL
    | DEVIATION
    | EVENTS
    | {
        "level": delta > 0,
        "exponent": t > 0,
        "many small terms": t <= delta**2 * d_2 / (256 * nu**2),
        "one large term": t <= delta * d_max / (16 * nu),
    },
    conclusion=mean(A) <= 2 * 9**n * exp(-t),
    id="bias:lemma-8",
    published="JMLR Lemma 24",
    source=SOURCE,
    verdict="holds",
)

M = Scalar("M")
RARE = group(
    r"$A$ is the event $L \ge 64M$, and $S(z)$ is $|\langle z, Ez\rangle| \ge 32M$",
    {name: claim.at(delta, 64 * M) for name, claim in EVENTS.items()},
)
RATE = {"many small terms": M >= nu * sqrt(n / d_2), "one large term": M >= nu * n / d_max}
rare = Statement(
    "In high dimensions, a large deviation is rare",
    hypotheses=MODEL | DEVIATION | RARE | RATE,
    conclusion=mean(A) <= 2 * exp(-n),
    id="bias:corollary-2",
    part="the rare event",
    published="JMLR Corollary 7",
    source=SOURCE,
    verdict="holds",
)

inverse = Matrix("F", n, n)
SMALL = {
    "deviation": ForAll(v, norm(G @ v - alpha * v) <= delta * alpha * norm(v)),
    "small": 3 * delta <= 1,
}
good_sample = rare.with_part(
    "a good sample",
    SCALE | SMALL,
    {
        "1/3 condition": ONE_THIRD["1/3 condition"],
        "error": ForAll(v, sqrt(Fraction(3, 2)) * epsilon(v) <= 5 * delta / 4, [norm(v) > 0]),
        "invertible": Exists(inverse, G @ inverse == identity(n)),
    },
    title="A small deviation gives all that Theorem 1 needs",
)

ONE_SAMPLE = {
    "high dimensions": 192 * M <= 1,
    **SCALE,
    "the sample": G == alpha * (identity(n) + E(omega)),
}
SAMPLE, OUTSIDE = {**rare.hypotheses, **ONE_SAMPLE}, [L(omega) < 64 * M]
outside = rare.with_part(
    "outside the event",
    {"norm": DEVIATION["norm"], **ONE_SAMPLE, "outside": OUTSIDE[0]},
    {name: claim.at(delta, 64 * M) for name, claim in good_sample.conclusions.items()},
    title="Every sample outside the rare event is good",
)
