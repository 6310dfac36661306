"""Cones, metrics, rays and the synthetic problem."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, nnls

from lib import ferero


@pytest.mark.parametrize("size", [1, 2, 3, 5])
@pytest.mark.parametrize("extra", [0, 1, 6])
def test_a_cone_holds_just_the_combinations_of_its_rays(size, extra):
    rng = np.random.default_rng(size + extra)
    rays = rng.normal(size=(size + extra, size))
    rays[:, 0] = np.abs(rays[:, 0]) + 0.1
    A = ferero.cone_from_rays(rays)
    assert_allclose(np.linalg.norm(A, axis=1), 1)
    points = rng.uniform(-0.5, 1, (200, len(rays))) @ rays - 0.3 * rays.sum(axis=0)
    inside = [nnls(rays.T, point)[1] < 1e-9 for point in points]
    assert (points @ A.T >= 0).all(axis=1).tolist() == inside
    assert 0 < sum(inside) < len(points)


def test_a_cone_over_a_cube_has_six_facets():
    assert ferero.cone_from_rays([(1, *c) for c in product([-1, 1], repeat=3)]).shape == (6, 4)


def test_controlled_ascent_admits_the_move_and_keeps_the_old_order():
    start, goal = np.array([1, 1, 1]), np.array([0.5, 0.5, 1.2])
    A = ferero.controlled_ascent(start, goal)
    assert A.shape == (4, 3)
    assert (A @ (goal - start) <= 1e-12).all()
    assert (A >= -1e-12).all()


@pytest.mark.parametrize(
    ("points", "reference", "volume"),
    [
        ([(1, 2), (2, 1)], (2.5, 2.5), 1.25),
        ([(1, 2), (2, 1), (2, 1), (4, 0)], (3, 3), 3),
        ([(-1, -2, -3), (-3, -2, -1)], (0, 0, 0), 10),
        ([], (1, 1), 0),
        (np.empty((0, 2)), (1, 1), 0),
        ([(5, 5)], (1, 1), 0),
        ([(1,), (2,)], (4,), 3),
    ],
)
def test_hypervolume_by_hand(points, reference, volume):
    assert ferero.hypervolume(points, reference) == volume


@pytest.mark.parametrize("size", [2, 3, 6])
def test_hypervolume_counts_the_dominated_cells(size):
    points = np.random.default_rng(size).integers(0, 4, (8, size))
    cells = np.array(list(product(range(4), repeat=size)))
    dominated = (cells[:, None] >= points).all(axis=2).any(axis=1)
    assert ferero.hypervolume(points, np.full(size, 4)) == dominated.sum()


def test_relative_loss_profile_of_many_solutions():
    assert ferero.relative_loss_profile([[2, 6], [1, 9]], [1, 3]).tolist() == [[2, 2], [1, 3]]


@pytest.mark.parametrize(("number", "size", "total"), [(1, 2, 1), (4, 2, 4), (3, 4, 10), (2, 1, 1)])
def test_spread_rays_are_distinct_positive_and_unit(number, size, total):
    rays = ferero.spread_rays(number, size)
    assert np.unique(rays.round(9), axis=0).shape == (total, size)
    assert rays.min() > 0
    assert_allclose(np.linalg.norm(rays, axis=1), 1)


@pytest.mark.parametrize(("parameters", "size"), [(20, 2), (1, 2), (2, 3), (20, 6)])
def test_synthetic_centres_and_gradients(parameters, size):
    problem = ferero.Synthetic(parameters, size)
    simplex = (size * np.eye(size) - 1) / (size - 1)
    assert_allclose(problem.centres @ problem.centres.T, simplex, atol=1e-14)
    x = problem.start()
    assert_allclose(problem(x)[1], approx_fprime(x, lambda x: problem(x)[0]), atol=1e-6)


def test_synthetic_front_is_where_the_distances_add_to_two():
    problem = ferero.Synthetic()
    assert_allclose(problem.centres, np.outer([1, -1], np.full(20, 20**-0.5)))
    on_ray = problem.point_on_ray([1, 3])
    assert on_ray[1] == pytest.approx(3 * on_ray[0])
    assert_allclose(np.sqrt(-np.log1p(-np.vstack([problem.front(), on_ray]))).sum(axis=1), 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ferero.cone_from_rays([[1, 1], [2, 2]]), "no interior"),
        (lambda: ferero.cone_from_rays([[1, 0], [-1, 0], [0, 1]]), "contains a line"),
        (lambda: ferero.cone_from_rays([[1, 0], [0, 0]]), "zero"),
        (lambda: ferero.cone_from_rays(np.random.default_rng(0).random((60, 20))), "facets"),
        (lambda: ferero.controlled_ascent([1, 1], [2, 2]), "contains a line"),
        (lambda: ferero.hypervolume([[1, 2]], [3, 3, 3]), "2 objectives"),
        (lambda: ferero.hypervolume([[1, np.nan]], [3, 3]), "NaN"),
        (lambda: ferero.relative_loss_profile([1, 2], [1, 0]), "positive"),
        (lambda: ferero.spread_rays(100, 10), "more than"),
        (lambda: ferero.Synthetic(objectives=3).front(), "two objectives"),
        (lambda: ferero.Synthetic(1, 3), "parameters"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_few_very_long_rays_are_refused_too():
    with pytest.raises(ValueError, match="entries"):
        ferero.spread_rays(2, objectives=100_000)
