"""One-line textbook steps, written and checked by a model that did not see the search.

The search was never tuned on them. Once it is, they no longer measure it.

A comment on a false step gives values at which it fails; e1, e2, ... are basis vectors.
"""

import math
from fractions import Fraction

from lib.proof import (
    ForAll,
    Function,
    Index,
    Matrix,
    Scalar,
    Sequence,
    Size,
    Sum,
    Vector,
    diag,
    exp,
    expectation,
    gradient,
    identity,
    inner,
    log,
    maximum,
    minimum,
    norm,
    ones,
    operator_bound,
    sqrt,
    total,
)

d, n, T = Size("d"), Size("n"), Size("T")
t, s = Index("t", T), Index("s", T)
i, j = Index("i", n), Index("j", d)
a, b, c, q, r, L, D, G, R = (Scalar(name) for name in "abcqrLDGR")
mu, eta, lam, eps, delta, gamma = (
    Scalar(name) for name in (r"\mu", r"\eta", r"\lambda", r"\epsilon", r"\delta", r"\gamma")
)
u, v, w, g = (Vector(name, d) for name in "uvwg")
p, y, z = (Vector(name, n) for name in "pyz")
A, X = Matrix("A", n, d), Matrix("X", n, d)
M, N, P = Matrix("M", d, d), Matrix("N", d, d), Matrix("P", n, n)
h, e, alpha = Sequence("h"), Sequence("e"), Sequence(r"\alpha")
x, m = Sequence("x", d), Sequence("m", d)
# These four occur only under a ForAll.
xi, zeta = Vector(r"\xi", d), Vector(r"\zeta", d)
sigma, tau = Scalar(r"\sigma"), Scalar(r"\tau")
f, F, phi = Function("f", u), Function("F", u, returns=d), Function(r"\phi", a)
Df = gradient(f)
inf = math.inf

convex = ForAll([xi, zeta], f(zeta) >= f(xi) + inner(Df(xi), zeta - xi))
strongly_convex = ForAll(
    [xi, zeta], f(zeta) >= f(xi) + inner(Df(xi), zeta - xi) + mu / 2 * norm(zeta - xi) ** 2
)
smooth = ForAll(
    [xi, zeta], f(zeta) <= f(xi) + inner(Df(xi), zeta - xi) + L / 2 * norm(zeta - xi) ** 2
)
below_chords = ForAll(
    [xi, zeta, tau],
    f(tau * xi + (1 - tau) * zeta) <= tau * f(xi) + (1 - tau) * f(zeta),
    given=[tau >= 0, tau <= 1],
)
nondecreasing = ForAll([sigma, tau], phi(sigma) <= phi(tau), given=[sigma <= tau])

STEPS = {
    "squares mirror descent remainder": (
        [eta > 0],
        inner(g, u - v) - norm(u - v) ** 2 / (2 * eta) <= eta / 2 * norm(g) ** 2,
    ),
    "squares half of the signal": ([], norm(u - v) ** 2 >= norm(u) ** 2 / 2 - norm(v) ** 2),
    "squares two anchors": (
        [a > 0, b > 0],
        a * b / (a + b) * norm(u - v) ** 2 <= a * norm(u - w) ** 2 + b * norm(v - w) ** 2,
    ),
    "squares geometric mean": ([a >= 0, b >= 0], sqrt(a * b) <= (a + b) / 2),
    "squares curvature mean": ([mu > 0, L > 0], mu * L / (mu + L) <= (mu + L) / 4),
    "squares variance of a coin": ([], q * (1 - q) / n <= 1 / (4 * n)),
    "squares mean is the best constant": (
        [],
        Sum(i, (z[i] - total(z) / n) ** 2) <= Sum(i, (z[i] - c) ** 2),
    ),
    "cauchy bounded margin": ([norm(w) <= R, norm(u) <= 1, abs(c) <= 1], abs(c * inner(w, u)) <= R),
    "cauchy cocoercive is Lipschitz": (
        [L > 0, inner(g - w, u - v) >= norm(g - w) ** 2 / L],
        norm(g - w) <= L * norm(u - v),
    ),
    "cauchy ball is convex": (
        [lam >= 0, lam <= 1, norm(u) <= R, norm(v) <= R],
        norm(lam * u + (1 - lam) * v) <= R,
    ),
    "cauchy distance is Lipschitz": ([], abs(norm(u - w) - norm(v - w)) <= norm(u - v)),
    "cauchy second moment bounds the first": (
        [p >= 0, total(p) == 1],
        expectation(i, p, z[i]) ** 2 <= expectation(i, p, z[i] ** 2),
    ),
    "cauchy clipped estimate stays large": (
        [norm(g - v) <= eps / 2, norm(v) >= eps],
        norm(g) >= eps / 2,
    ),
    "tangents one factor of the weights": (
        [eta > 0, a >= 0, c > 0],
        c * (1 - eta * a) <= c * exp(-eta * a),
    ),
    "tangents log from below": ([a > -1], log(1 + a) >= a / (1 + a)),
    "tangents root near one": ([a >= 0], sqrt(1 + a) <= 1 + a / 2),
    "tangents log below a line": ([a > 0, c > 0], log(a) <= a / c + log(c) - 1),
    "tangents fractional power": ([a >= 0, r > 0, r <= 1], (1 + a) ** r <= 1 + r * a),
    "tangents Gibbs": (
        [p > 0, y > 0, total(p) == 1, total(y) == 1],
        Sum(i, p[i] * log(p[i] / y[i])) >= 0,
    ),
    "laws enough contractions": (
        [q > 0, q < 1, eps > 0, T * log(1 / q) >= log(1 / eps)],
        q**T <= eps,
    ),
    "laws Chernoff product": (
        [],
        exp(-lam * eps) * exp(lam**2 / (8 * n)) ** n == exp(lam**2 / 8 - lam * eps),
    ),
    "laws slower rate is larger": ([q > 0, q <= r, D >= 0], q**T * D <= r**T * D),
    "laws log of the growth bound": (
        [a > 0, a <= (exp(1) * n / d) ** d],
        log(a) <= d * (1 + log(n / d)),
    ),
    "laws root is subadditive": ([a >= 0, b >= 0], sqrt(a + b) <= sqrt(a) + sqrt(b)),
    "laws logistic loss falls": ([a <= b], log(1 + exp(-b)) <= log(1 + exp(-a))),
    "laws boosting weight": (
        [a > 0, b > 0, c == log(a / b) / 2],
        a * exp(-c) + b * exp(c) == 2 * sqrt(a * b),
    ),
    "constants greedy fraction": ([a >= 0], (1 - exp(-1)) * a >= Fraction(63, 100) * a),
    "constants log of four over delta": ([delta > 0, delta <= 1], log(4 / delta) >= 1),
    "constants absorb a root of two": (
        [D >= 0, G >= 0],
        2 * sqrt(2) * D * G * sqrt(T) <= 3 * D * G * sqrt(T),
    ),
    "constants ninety-five percent": ([], log(40) / (2 * n) <= 2 / n),
    "constants weighted majority": ([], 1 / log(Fraction(4, 3)) <= Fraction(7, 2)),
    "constants root of log two": ([], sqrt(2 * log(2)) <= Fraction(6, 5)),
    "equals fixed point twice": ([F(w) == w], F(F(w)) == w),
    "equals length of a convex step": (
        [gamma >= 0, v == (1 - gamma) * u + gamma * w],
        norm(v - u) == gamma * norm(w - u),
    ),
    "equals margin in the loss": (
        [v == w + eta * u, norm(u) == 1],
        exp(-inner(v, u)) == exp(-inner(w, u) - eta),
    ),
    "equals under a sum": ([x[t + 1] == F(x[t])], Sum(t, f(x[t + 1])) == Sum(t, f(F(x[t])))),
    "equals step of one over L": ([L > 0, eta == 1 / L, f(u - eta * g) <= c], f(u - g / L) <= c),
    "equals gradient of a quadratic": (
        [Df(u) == M @ u - g, M @ w == g],
        norm(u - eta * Df(u) - w) == norm((identity(d) - eta * M) @ (u - w)),
    ),
    "forall short step descends": (
        [L > 0, eta > 0, eta <= 1 / L, smooth, x[t + 1] == x[t] - eta * Df(x[t])],
        f(x[t + 1]) <= f(x[t]) - eta / 2 * norm(Df(x[t])) ** 2,
    ),
    "forall strongly monotone gradient": (
        [mu > 0, strongly_convex],
        inner(Df(u) - Df(v), u - v) >= mu * norm(u - v) ** 2,
    ),
    "forall gap by the gradient": ([convex], f(u) - f(w) <= norm(Df(u)) * norm(u - w)),
    "forall sublevel set": (
        [below_chords, lam >= 0, lam <= 1, f(u) <= c, f(v) <= c],
        f(lam * u + (1 - lam) * v) <= c,
    ),
    "forall monotone link": ([nondecreasing, eta >= 0], phi(a - eta * norm(g) ** 2) <= phi(a)),
    "forall proximal point beats staying": (
        [
            eta > 0,
            ForAll(
                [xi], f(v) + norm(v - u) ** 2 / (2 * eta) <= f(xi) + norm(xi - u) ** 2 / (2 * eta)
            ),
        ],
        f(v) <= f(u),
    ),
    "entries one residual": ([z == X @ w - y], z[i] ** 2 == (inner(X[i], w) - y[i]) ** 2),
    "entries an entry below the norm": ([norm(g) <= G], abs(g[j]) <= G),
    "entries mean of bounded losses": ([p >= 0, total(p) == 1, z <= c], inner(p, z) <= c),
    "entries stochastic matrix keeps mass": (
        [P @ ones(n) == ones(n), total(p) == 1],
        total(P.T @ p) == 1,
    ),
    "entries Gram diagonal": ([P == X @ X.T, norm(X[i]) <= 1], P[i, i] <= 1),
    "entries diagonal scaling": ([w >= mu], inner(u, diag(w) @ u) >= mu * norm(u) ** 2),
    "telescoping regret": (
        [
            eta > 0,
            e[t] <= (norm(x[t] - w) ** 2 - norm(x[t + 1] - w) ** 2) / (2 * eta) + eta * G**2 / 2,
        ],
        Sum(t, e[t]) <= norm(x[0] - w) ** 2 / (2 * eta) + eta * G**2 * T / 2,
    ),
    "telescoping strongly convex weights": (
        [mu > 0, e[t] <= mu * t * h[t] - mu * (t + 1) * h[t + 1], h[T] >= 0],
        Sum(t, e[t]) <= 0,
    ),
    "telescoping unrolled iterate": (
        [x[t + 1] == x[t] - eta * m[t]],
        x[T] == x[0] - eta * Sum(t, m[t]),
    ),
    "telescoping log of ratios": (
        [h[t] > 0, h[t + 1] > 0, h[0] > 0, h[T] > 0],
        Sum(t, log(h[t + 1] / h[t])) == log(h[T]) - log(h[0]),
    ),
    "telescoping partial fractions": ([], Sum(t, 1 / ((t + 1) * (t + 2))) == T / (T + 1)),
    "telescoping epochs that double": ([], Sum(t, 2**t) <= 2**T),
    "induction linear rate": (
        [mu > 0, L > mu, h[t + 1] <= (1 - mu / L) * h[t]],
        h[T] <= (1 - mu / L) ** T * h[0],
    ),
    "induction stays below the level": (
        [q >= 0, q <= 1, h[0] <= R, h[t + 1] <= q * h[t] + (1 - q) * R],
        h[T] <= R,
    ),
    "induction stays in the sublevel set": ([f(x[t + 1]) <= f(x[t])], f(x[t]) <= f(x[0])),
    "induction momentum parameter grows": (
        [alpha[0] == 1, alpha[t + 1] == (1 + sqrt(1 + 4 * alpha[t] ** 2)) / 2],
        alpha[T] >= (T + 2) / 2,
    ),
    "induction norm grows slowly": (
        [x[0] == 0, norm(x[t + 1]) ** 2 <= norm(x[t]) ** 2 + R**2],
        norm(x[t]) ** 2 <= t * R**2,
    ),
    "induction closed form of a product": (
        [h[0] == 1, h[t + 1] == (t + 1) / (t + 3) * h[t]],
        h[T] == 2 / ((T + 1) * (T + 2)),
    ),
    "extremes hinge is Lipschitz": ([], abs(maximum(0, 1 - a) - maximum(0, 1 - b)) <= abs(a - b)),
    "extremes reciprocal of a min": ([a > 0, b > 0], 1 / minimum(a, b) <= 1 / a + 1 / b),
    "extremes best below a weighted mean": (
        [alpha[t] >= 0],
        minimum(h[t], over=t) * Sum(t, alpha[t]) <= Sum(t, alpha[t] * h[t]),
    ),
    "extremes max of a sum": ([], maximum(y + z) <= maximum(y) + maximum(z)),
    "extremes max moves little": ([abs(y - z) <= eps], maximum(y) <= maximum(z) + eps),
    "extremes clipping is nonexpansive": (
        [a <= c, c <= b],
        abs(minimum(maximum(r, a), b) - c) <= abs(r - c),
    ),
    "partial peel the last term": ([], Sum(s, h[s], stop=t + 1) == Sum(s, h[s], stop=t) + h[t]),
    "partial split at a time": (
        [],
        Sum(s, e[s]) == Sum(s, e[s], stop=t) + Sum(s, e[s], start=t, stop=T),
    ),
    "partial bounded prefix": ([norm(m[s]) <= G], Sum(s, norm(m[s]) ** 2, stop=t) <= t * G**2),
    "partial sum from one": ([], Sum(t, t, start=1, stop=T + 1) == T * (T + 1) / 2),
    "partial geometric tail": ([q > 0, q < 1], Sum(s, q**s, start=t, stop=T) <= q**t / (1 - q)),
    "partial collapse from one": (
        [],
        Sum(t, h[t] - h[t + 1], start=1, stop=T + 1) == h[1] - h[T + 1],
    ),
    "norms loss on the simplex": ([p >= 0, total(p) == 1], inner(p, z) <= norm(z, inf)),
    "norms two below one": ([], norm(u) <= norm(u, 1)),
    "norms interpolation": ([], norm(u) ** 2 <= norm(u, 1) * norm(u, inf)),
    "norms triangle in the one norm": ([], norm(u - w, 1) <= norm(u - v, 1) + norm(v - w, 1)),
    "norms linear map is Lipschitz": (
        [operator_bound(A, L), norm(u - v) <= eps],
        norm(A @ u - A @ v) ** 2 <= L**2 * eps**2,
    ),
    "norms sum of operators": (
        [operator_bound(M, a), operator_bound(N, b)],
        operator_bound(M + N, a + b),
    ),
}

FALSE = {
    "squares Young with no sign": (
        [eta**2 > 0],
        2 * inner(u, v) <= eta * norm(u) ** 2 + norm(v) ** 2 / eta,
    ),  # eta = -1, u = v = e1
    "squares step just too long": (
        [L > 0, eta > 0, eta <= Fraction(201, 100) / L],
        eta - L * eta**2 / 2 >= 0,
    ),  # L = 1, eta = 2.01
    "cauchy Cauchy-Schwarz from below": (
        [norm(u) >= 1, norm(v) >= 1, inner(u, v) > 0],
        inner(u, v) >= 1,
    ),  # u = (1, 0), v = (1/2, 1)
    "cauchy acute is transitive": (
        [inner(u, v) > 0, inner(v, w) > 0],
        inner(u, w) >= 0,
    ),  # u = (1, 2), v = (1, 0), w = (1, -2)
    "cauchy three orthogonal directions": (
        [inner(u, v) == 0, inner(u, w) == 0, inner(v, w) == 0],
        norm(u) * norm(v) * norm(w) == 0,
    ),  # e1, e2, e3
    "tangents quadratic bound too far": ([a <= 2], exp(a) <= 1 + a + a**2),  # a = 2
    "tangents Bernoulli for a small power": (
        [a >= 0, r > 0],
        (1 + a) ** r >= 1 + r * a,
    ),  # a = 3, r = 1/2
    "tangents harmonic term reversed": ([], 1 / (t + 1) <= log(t + 2) - log(t + 1)),  # t = 0
    "laws powers fall for any base": ([q > 0], q ** (T + 1) <= q**T),  # q = 2
    "laws log below a small power": ([a >= 100], log(a) <= 3 * a ** Fraction(1, 10)),  # a = 10**5
    "laws rate from the wrong side": (
        [mu > 0, L > mu],
        exp(-mu * T / L) <= (1 - mu / L) ** T,
    ),  # mu = 1, L = 2, T = 1
    "constants five percent too soon": (
        [a >= Fraction(299, 100)],
        exp(-a) <= Fraction(1, 20),
    ),  # a = 2.99
    "constants e minus two rounded down": (
        [],
        (exp(1) - 2) * eta**2 <= Fraction(7, 10) * eta**2,
    ),  # eta = 1
    "equals equal norms equal values": (
        [norm(u) == norm(v)],
        f(u) == f(v),
    ),  # u = e1, v = -e1, f the first entry
    "equals cancel a matrix": ([A @ u == A @ v], norm(u) == norm(v)),  # A = 0, u = e1, v = 0
    "equals stale iterate": (
        [x[t + 1] == F(x[t])],
        Sum(t, f(x[t])) == Sum(t, f(F(x[t]))),
    ),  # T = 1, x[0] = 0, F constant e1, f the first entry
    "forall any step descends": (
        [L > 0, eta > 0, smooth],
        f(u - eta * Df(u)) <= f(u),
    ),  # L = 2, f the squared norm, eta = 2, u = e1
    "forall growth without the half": (
        [mu > 0, strongly_convex, Df(w) == 0],
        f(u) - f(w) >= mu * norm(u - w) ** 2,
    ),  # mu = 2, f the squared norm, w = 0, u = e1
    "forall outside the ball": (
        [ForAll([xi], f(w) <= f(xi), given=[norm(xi) <= 1]), norm(w) <= 1, norm(u) <= 1],
        f(w) <= f(2 * u),
    ),  # d = 1, f the entry, w = u = -1
    "entries slackness without signs": (
        [p >= 0, inner(p, z) == 0],
        p[i] * z[i] == 0,
    ),  # p = (1, 1), z = (1, -1)
    "entries some weight is a half": (
        [p >= 0, total(p) == 1],
        norm(p) ** 2 >= Fraction(1, 2),
    ),  # p uniform, n = 3
    "telescoping last term dropped with no sign": (
        [e[t] <= h[t] - h[t + 1]],
        Sum(t, e[t]) <= h[0],
    ),  # T = 1, h = (0, -1), e = (1)
    "telescoping weights do not telescope": (
        [h[t] >= 0, h[T] >= 0],
        Sum(t, (t + 1) * (h[t] - h[t + 1])) <= h[0],
    ),  # T = 2, h = (0, 1, 0)
    "telescoping inverse squares rounded down": (
        [],
        Sum(t, 1 / (t + 1) ** 2) <= Fraction(8, 5),
    ),  # T = 22
    "induction noise does not add up": (
        [q > 0, q < 1, c >= 0, h[t + 1] <= q * h[t] + c],
        h[T] <= q**T * h[0] + c,
    ),  # q = 1/2, c = 1, h = (0, 1, 3/2)
    "induction Newton from outside": (
        [h[t] >= 0, h[0] <= Fraction(101, 100), h[t + 1] <= h[t] ** 2],
        h[T] <= 2,
    ),  # h[t] = 1.01**(2**t), T = 7
    "induction root growth without mistakes": (
        [x[0] == 0, norm(m[t]) <= 1, x[t + 1] == x[t] + m[t]],
        norm(x[T]) ** 2 <= T,
    ),  # T = 2, m = e1
    "extremes last for best": (
        [h[t] >= 0, Sum(t, h[t]) <= c],
        h[T - 1] <= c / T,
    ),  # h = (0, 1), c = 1
    "extremes soft max within log two": (
        [],
        log(total(exp(z))) <= maximum(z) + log(2),
    ),  # z = (0, 0, 0)
    "partial prefix with no signs": ([], Sum(s, e[s], stop=t) <= Sum(s, e[s])),  # T = 1, e = (-1)
    "partial sum from one miscounted": (
        [],
        Sum(t, t, start=1, stop=T + 1) == T * (T - 1) / 2,
    ),  # T = 1
    "partial shift forgets the ends": (
        [h[t] >= 0, h[T] >= 0],
        Sum(t, h[t], start=1, stop=T + 1) <= Sum(t, h[t]),
    ),  # T = 1, h = (0, 1)
    "norms wrong dual norm": ([], inner(u, v) <= norm(u) * norm(v, inf)),  # u = v = (1, 1)
    "norms operator bound from below": (
        [L > 0, operator_bound(M, L)],
        norm(M @ u) >= norm(u) / L,
    ),  # M = 0, L = 1, u = e1
    "norms gradient map without convexity": (
        [L > 0, operator_bound(M, L)],
        norm(u - M @ u / L) <= norm(u),
    ),  # M = -1, L = 1, u = 1
}
