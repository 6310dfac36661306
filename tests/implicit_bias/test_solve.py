"""`solve` against closed forms and independent methods."""

import subprocess
import sys

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import nnls

from lib import datasets
from lib import implicit_bias as ib


def test_the_answer_meets_the_papers_kkt_conditions(separable, loss):
    X, y = separable
    limit = ib.solve(X, y, loss)
    q, r = limit.dual, loss.exponent
    weights = X.T @ (y * q)
    ratios = y * (X @ weights) / (weights @ weights) / q ** (r - 1)
    assert limit.residual <= 1e-10
    assert q.min() >= 0
    assert (q**r).sum() == pytest.approx(1, abs=1e-13)
    assert_allclose(limit.direction, weights / np.linalg.norm(weights), atol=1e-12)
    assert_allclose(ratios[q > 0], 1, rtol=1e-10)
    assert ratios.min() >= 1 - 1e-10


def test_cvxpy_agrees_on_the_relaxed_program(separable, loss):
    weights = np.linspace(0.5, 4, len(separable[1]))
    direct, conic = (method(*separable, loss, weights) for method in (ib.solve, ib.solve_relaxed))
    # Clarabel stops at a gap of 1e-8, which leaves about its square root in the minimiser.
    assert ib.distance(direct.direction, conic.direction) < 1e-4
    assert_allclose(conic.dual, direct.dual, atol=1e-3 * direct.dual.max())
    assert direct.residual < conic.residual < 1e-2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("degree", [1e-5, np.pi, 100, 5000])
def test_cvxpy_gets_an_awkward_exponent_unrounded(separable, degree):
    loss = ib.Polynomial(degree)
    direct, conic = (method(*separable, loss) for method in (ib.solve, ib.solve_relaxed))
    assert ib.distance(direct.direction, conic.direction) < 1e-4


def test_cvxpy_gives_no_answer_for_inseparable_data_or_too_few_iterations(separable):
    with pytest.raises(ib.NotConverged, match="does not separate"):
        ib.solve_relaxed([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, 0, 0], ib.Logistic())
    with pytest.raises(ib.NotConverged, match="status"), pytest.warns(UserWarning):
        ib.solve_relaxed(*separable, ib.Logistic(), max_iter=1)


def test_cvxpy_agrees_on_the_primal_problem(separable):
    X, y = separable
    w = cp.Variable(X.shape[1])
    cp.Problem(cp.Minimize(cp.sum(cp.inv_pos((y[:, None] * X) @ w))), [cp.norm(w) <= 1]).solve()
    assert ib.distance(ib.solve(X, y, ib.Polynomial(1)).direction, w.value) < 1e-4


@pytest.mark.parametrize("n", [100, 700, 800])
def test_nnls_agrees_on_real_digits(n):
    X, y = datasets.mnist_pair(n)
    rows = y[:, None] * X
    q = nnls(np.vstack([rows.T, np.ones(n)]), np.eye(785)[-1])[0]
    assert ib.distance(ib.solve(X, y, ib.Exponential()).direction, q @ rows) < 1e-10


@pytest.mark.parametrize("d", [520, 2000], ids=["ill conditioned", "well conditioned"])
def test_a_large_polynomial_problem_is_a_fixed_direction_of_the_gradient(d):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(500, d)), rng.choice([-1, 1], 500)
    w = ib.solve(X, y, ib.Polynomial(2)).direction
    assert ib.distance(w, X.T @ (y * (y * (X @ w)) ** -3)) < 1e-10


@pytest.mark.parametrize("m", [0.05, 1, 3, 500])
def test_orthogonal_rows_interpolate_adjusted_labels(m):
    squares, weights, y = np.array([1, 4, 0.01]), np.array([1, 10, 0.2]), np.array([1, -1, 1])
    X = np.diag(np.sqrt(squares))
    limit = ib.solve(X, y, ib.Polynomial(m), weights)
    assert ib.distance(X @ limit.direction, y * (weights * squares) ** (1 / (m + 2))) < 1e-12


def test_a_dual_on_the_boundary_is_exactly_zero():
    limit = ib.solve([[1, 0], [2, 1]], [1, 1], ib.Exponential())
    assert_array_equal(limit.dual, [1, 0])
    assert_array_equal(limit.direction, [1, 0])


def test_integer_weights_repeat_or_drop_examples(separable, loss):
    X, y = separable
    counts = np.arange(len(y)) % 4
    weighted = ib.solve(X, y, loss, counts)
    repeated = ib.solve(X.repeat(counts, axis=0), y.repeat(counts), loss)
    assert ib.distance(weighted.direction, repeated.direction) < 1e-10
    summed = np.bincount(np.arange(len(y)).repeat(counts), repeated.dual)
    assert_allclose(weighted.dual, summed, rtol=1e-8)


def test_order_and_rotation_change_nothing(separable, loss):
    X, y = separable
    rng = np.random.default_rng(1)
    order, rotation = rng.permutation(len(y)), np.linalg.qr(rng.normal(size=[X.shape[1]] * 2))[0]
    limit, moved = ib.solve(X, y, loss), ib.solve(X[order] @ rotation, y[order], loss)
    assert_allclose(moved.direction, limit.direction @ rotation, atol=1e-11)
    assert_allclose(moved.dual, limit.dual[order], rtol=1e-8)


def test_importing_loads_no_heavy_package():
    script = (
        "import sys, lib.implicit_bias;"
        "sys.exit(bool({'cvxpy', 'matplotlib', 'sympy', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
