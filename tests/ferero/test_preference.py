import numpy as np
import pytest

from lib.ferero import Preference


@pytest.mark.parametrize("size", [1, 2, 3, 5])
@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_ray_measures_the_distance_to_its_line(size, scale):
    v, F = np.random.default_rng(size).uniform(0.1, 1, (2, size))
    preference = Preference.ray(scale * v)
    assert preference.Bh.shape == (size - 1, size)
    distance = np.linalg.norm(F - v * (v @ F) / (v @ v))
    assert np.linalg.norm(preference.H(F)) == pytest.approx(distance, abs=1e-14)


def test_constraints_and_multipliers_accept_a_whole_history():
    preference = Preference(Bg=[1, 0, 0], bg=-1.25, Bh=[0, 1, -1], bh=-0.5)
    losses = [[1, 2, 1], [2, 1, 1]]
    assert preference.G(losses).tolist() == [[-0.25], [0.75]]
    assert preference.H(losses).tolist() == [[0.5], [-0.5]]
    blocks = preference.split([range(5)])
    assert [block.tolist() for block in blocks] == [[[0, 1, 2]], [[3]], [[4]]]


def test_input_is_copied_and_frozen():
    A = np.eye(2)
    preference = Preference(A)
    A[0, 0] = 5
    assert preference.A[0, 0] == 1
    with pytest.raises(ValueError, match="read-only"):
        preference.A[0, 0] = 5


def test_a_cone_need_not_contain_the_diagonal():
    assert Preference([[1, -2], [0, 1]]).objectives == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"A": np.eye(2), "Bh": [[1, 2, 3]]}, "one column an objective"),
        ({"Bg": [[1, 0]], "bg": [1, 2]}, "bg has 2 entries"),
        ({"bh": [1]}, "Bh has 0 rows"),
        ({"Bh": [[1, np.nan]]}, "Bh holds a NaN"),
        ({"A": [[1, 0], [-1, 0]]}, "interior"),
        ({"A": [[1, 0], [0, 0]]}, "interior"),
        ({"A": [["a", "b"]]}, "real numbers"),
        ({"A": [[1j, 0]]}, "real numbers"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        Preference(**arguments)


def test_zero_is_not_a_ray():
    with pytest.raises(ValueError, match="non-zero"):
        Preference.ray([0, 0])


@pytest.mark.parametrize("name", ["G", "H", "split"])
def test_a_lone_number_is_not_a_vector(name):
    with pytest.raises(ValueError, match="must be a vector"):
        getattr(Preference.ray([1, 2]), name)(1.0)
