import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lib.ferero import Dual, Infeasible, Preference, direction, direction_cvxpy

DOMAINS = ["adaptive", "simplex"]
PARETO = Preference()


@pytest.mark.parametrize("domain", DOMAINS)
def test_agrees_with_cvxpy(domain, random_step):
    infeasible = 0
    for seed in range(120):
        problem = (*random_step(seed), 0.5, 2.0, domain)
        try:
            expected = direction_cvxpy(*problem)
        except Infeasible:
            infeasible += 1
            with pytest.raises(Infeasible):
                direction(*problem)
            continue
        found = direction(*problem)
        # cvxpy closes the gap to about 1e-8, which fixes d to its square root.
        assert found.value == pytest.approx(expected.value, rel=1e-6, abs=1e-7)
        assert np.linalg.norm(found.d - expected.d) <= 3e-4 * (1 + np.linalg.norm(expected.d))
    assert 5 < infeasible < 60


@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("kind", ["plain", "ties", "uneven"])
def test_multipliers_certify_the_direction(domain, kind, random_step):
    solved = 0
    for seed in range(150):
        F, J, preference = random_step(seed)
        if kind == "ties":
            F, J = np.round(F) + np.eye(len(F))[0], np.round(J)
        if kind == "uneven":
            J = J * np.geomspace(1e-2, 1e2, len(F))[:, None]
        try:
            found = direction(F, J, preference, domain=domain)
        except Infeasible:
            continue
        solved += 1
        dual = Dual(F, J, preference, domain=domain)
        size = np.abs(J).max() + np.abs(found.weights) @ np.linalg.norm(J, axis=1)
        tolerance = 1e-10 * (1 + size**2)
        # λ is dual feasible, d is primal feasible, and their values meet.
        assert_allclose(dual.project(found.multipliers), found.multipliers, atol=1e-9)
        assert abs(found.value + dual.value(found.multipliers)) <= tolerance
        c = found.value - found.d @ found.d / 2
        assert (preference.A @ J @ found.d <= c * dual.normal + tolerance).all()
        assert (preference.G(F + J @ found.d) <= tolerance).all()
        assert (np.abs(preference.H(F + J @ found.d)) <= tolerance).all()
    assert solved > 90


@pytest.mark.parametrize("scale", [1e-140, 1e-10, 1e-5, 1, 1e8, 1e15, 1e140])
@pytest.mark.parametrize(
    ("J", "d"),
    [
        ([[1, 0], [0, 1]], [-0.5, -0.5]),
        ([[0, 0], [1, 2]], [0, 0]),
        ([[0, 0], [0, 0]], [0, 0]),
        ([[1, 0], [-1, 0]], [0, 0]),
        ([[1, 0], [2, 0]], [-1, 0]),
        ([[1, 2], [1, 2]], [-1, -2]),
        ([[3], [1], [2]], [-1]),
        ([[1, 0.1], [-1, 0.1], [0, 1]], [0, -0.1]),
    ],
)
def test_degenerate_gradients_at_every_scale(J, d, scale):
    found = direction(np.ones(len(J)), scale * np.array(J), PARETO, domain="simplex")
    assert_allclose(found.d / scale, d, atol=1e-14)
    assert found.weights.min() >= 0
    assert found.weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("scale", [1e-10, 1e-3, 1, 1e15])
@pytest.mark.parametrize("gap", [0, 1])
def test_equality_at_every_scale(scale, gap):
    found = direction([1 + gap, 1], scale * np.eye(2), Preference(Bh=[1, -1]), domain="simplex")
    expected = -scale / 2 + np.array([-gap, gap]) / (2 * scale)
    assert np.linalg.norm(found.d - expected) <= 1e-14 * np.linalg.norm(expected)


def test_gradients_of_very_different_lengths():
    found = direction([1, 1], np.diag([1e-8, 1e8]), PARETO, domain="simplex")
    assert_allclose(found.d, [-1e-8, -1e-24], rtol=1e-12, atol=1e-22)


@pytest.mark.parametrize("scale", [1e-10, 1, 1e15])
@pytest.mark.parametrize("preference", [Preference(Bh=[1, -1]), Preference(Bg=[-1, 1])])
@pytest.mark.parametrize("row", [[1, 0], [0.1, 0.7, 0.3], [0, 0]])
def test_equal_gradients_cannot_close_a_gap(scale, preference, row):
    with pytest.raises(Infeasible):
        direction([1, 2], scale * np.array([row, row]), preference, domain="simplex")


def test_a_step_beyond_float64_is_infeasible():
    with pytest.raises(Infeasible, match="too small"):
        direction([1, 2], 1e-200 * np.eye(2), Preference(Bh=[1, -1]))


@pytest.mark.parametrize("scale", [1e-12, 3, 1e12])
@pytest.mark.parametrize("gradient_scale", [1e-10, 1, 1e10])
@pytest.mark.parametrize("F", [[1, 2, 3], [0.1, 0.3, 0.2]])
def test_redundant_and_rescaled_rows_change_nothing(scale, gradient_scale, F):
    J = gradient_scale * np.random.default_rng(0).normal(size=(3, 5))
    row, bound = np.array([1, -1, 1]), np.array([0, 1, 0])
    plain = direction(F, J, Preference(Bg=bound, bg=-1, Bh=row)).d
    for preference in (
        Preference(Bg=scale * bound, bg=-scale, Bh=scale * row),
        Preference(Bg=[bound, scale * bound], bg=[-1, -scale], Bh=[row, scale * row, 0 * row]),
        Preference(Bg=[bound, row, -scale * row], bg=[-1, 0, 0]),
    ):
        # H is known only to rounding, and the step that corrects it divides by the gradient.
        tolerance = 1e-9 * np.abs(plain).max() + 1e-13 / gradient_scale
        assert_allclose(direction(F, J, preference).d, plain, atol=tolerance, rtol=0)


def test_contradictory_rows_are_infeasible():
    with pytest.raises(Infeasible):
        direction([1, 1], np.eye(2), Preference(Bh=[[1, 0], [1, 0]], bh=[-1, -1.000001]))


@pytest.mark.parametrize("size", [1, 3, 5])
def test_a_full_step_reaches_the_ray(size):
    F, v, J = np.arange(1.0, size + 1), np.linspace(2, 1, size), np.eye(size)
    reached = F + J @ direction(F, J, Preference.ray(v)).d
    assert_allclose(reached / v, reached[0] / v[0], atol=1e-12)


def test_adaptive_direction_ignores_the_units_of_each_loss():
    F, J = np.array([1.0, 2.0]), np.array([[1.0, 0.2], [-0.3, 1.0]])
    units = np.array([1e-6, 1e5])
    expected = direction(F, J, PARETO).d * (units @ F) / F.sum()
    assert_allclose(direction(units * F, units[:, None] * J, PARETO).d, expected, rtol=1e-9)


def test_a_zero_loss_is_held_while_the_other_falls():
    assert_allclose(direction([0, 1], [[1, 0], [-1, 1]], PARETO).d, [0, -1], atol=1e-14)


def test_long_gradients_are_factored_in_blocks():
    rng = np.random.default_rng(0)
    small, basis = rng.normal(size=(3, 3)), np.linalg.qr(rng.normal(size=(8194, 3)))[0].T
    preference = Preference.ray([1, 2, 1])
    expected = direction([1, 1, 2], small, preference).d @ basis
    assert_allclose(direction([1, 1, 2], small @ basis, preference).d, expected, atol=1e-12)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.int16, np.float64])
def test_any_real_type_gives_the_float64_answer_and_is_left_alone(dtype):
    J = np.array([[300, 0, 0], [0, 400, 0]], dtype=dtype)
    found = direction([1, 1], J, PARETO, domain="simplex")
    assert_allclose(found.weights, [0.64, 0.36], rtol=1e-14)
    assert J.tolist() == [[300, 0, 0], [0, 400, 0]]


@pytest.mark.parametrize(
    ("F", "J", "options", "message"),
    [
        ([1, np.nan], np.eye(2), {}, "loss of objective 1"),
        ([np.inf, 1], np.eye(2), {}, "loss of objective 0"),
        ([1, 1], [[1, 0], [np.inf, 1]], {}, "gradient of objective 1"),
        ([1, 1], [[1, 0], [1e200, 1]], {}, "gradient of objective 1"),
        ([1, -1], np.eye(2), {}, "Assumption 1"),
        ([0, 0], np.eye(2), {}, "Assumption 1"),
        ([1, 1], np.ones((3, 2)), {}, "one gradient a row"),
        ([1, 1, 1], np.eye(3), {}, "for 2 objectives"),
        ([1, 1], np.eye(2), {"domain": "cube"}, "domain"),
        ([1, 1], np.eye(2), {"ch": 0}, "ch must be"),
    ],
)
def test_bad_input_names_its_cause(F, J, options, message):
    with pytest.raises(ValueError, match=message):
        direction(F, J, Preference(np.eye(2)), **options)


def test_import_leaves_the_slow_packages_alone():
    code = "import sys, lib.ferero; assert not {'cvxpy', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_a_failure_of_cvxpy_is_the_documented_error():
    with pytest.raises(RuntimeError, match="cvxpy"):
        direction_cvxpy([1, 1], [[1e100, 0], [0, 1]], Preference())
