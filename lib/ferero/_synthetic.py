"""The synthetic benchmark: problem (5.1) of the FERERO paper."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import helmert
from scipy.optimize import brentq

from ._inputs import Array, count, finite_array, real_array


class Synthetic:
    """The losses f_m(x) = 1 - exp(-|x - u_m|²), ready to pass to `minimize` as `fun`.

    For two objectives u_1 = -u_2 has 1/√q in every entry, as in the paper, and the front is
    not convex. For more, the centres u_m are the unit vertices of a regular simplex, which is
    this library's extension. The Pareto set is always the convex hull of the centres.

    Attributes:
        centres: the u_m, M x q.

    Raises:
        ValueError: there are fewer than M - 1 parameters.

    >>> problem = Synthetic()
    >>> F, J = problem(np.zeros(20))
    >>> F.round(4), J.shape, problem.point_on_ray([1, 1]).round(4)
    (array([0.6321, 0.6321]), (2, 20), array([0.6321, 0.6321]))
    """

    def __init__(self, parameters: int = 20, objectives: int = 2) -> None:
        self.objectives = count(objectives, "objectives", least=1)
        self.parameters = count(parameters, "parameters", least=max(objectives - 1, 1))
        vertices = helmert(objectives).T if objectives > 1 else np.ones((1, 1))
        # Orthogonal cosine waves, of which the first is constant, carry the simplex into R^q.
        phases = np.pi * (np.arange(parameters) + 0.5) / parameters
        waves = np.cos(np.outer(np.arange(vertices.shape[1]), phases))
        centres = vertices @ (waves / np.linalg.norm(waves, axis=1, keepdims=True))
        self.centres: Array = centres / np.linalg.norm(centres, axis=1, keepdims=True)

    def __call__(self, x: ArrayLike) -> tuple[Array, Array]:
        """Return F, of shape (M,), and the M x q Jacobian."""
        point = real_array(x, "x")
        if point.shape != (self.parameters,):
            raise ValueError(f"x must have shape ({self.parameters},), not {point.shape}")
        offsets = point - self.centres
        squares = np.einsum("mq,mq->m", offsets, offsets)
        return -np.expm1(-squares), 2 * np.exp(-squares)[:, None] * offsets

    def start(
        self,
        kind: Literal["easy", "hard", "normal"] = "easy",
        seed: int | np.random.Generator = 0,
    ) -> Array:
        """Draw one of the paper's starts.

        Entries are uniform on (-0.3, 0.3) for "easy" and standard normal for "normal". For
        "hard" they are uniform on (0.15, 0.5), and one random sign applies to them all.
        """
        generator = np.random.default_rng(seed)
        if kind == "easy":
            return generator.uniform(-0.3, 0.3, self.parameters)
        if kind == "hard":
            return generator.choice([-1.0, 1.0]) * generator.uniform(0.15, 0.5, self.parameters)
        if kind == "normal":
            return generator.standard_normal(self.parameters)
        raise ValueError(f'kind must be "easy", "hard" or "normal", not {kind!r}')

    def front(self, points: int = 200) -> Array:
        """Return that many points of the front, one a row, by rising f_1.

        This and `point_on_ray` raise ValueError unless there are two objectives.
        """
        return self._on_front(np.linspace(1, -1, count(points, "points", least=2)))

    def point_on_ray(self, v: ArrayLike) -> Array:
        """Return the losses at which a non-negative ray meets the two-objective front."""
        ray = finite_array(v, "v", 1)
        if ray.shape != (2,) or (ray < 0).any() or not ray.any():
            raise ValueError(f"v must have two non-negative entries, not both zero, but is {ray}")
        across = np.array([ray[1], -ray[0]])
        return self._on_front(brentq(lambda s: self._on_front(s) @ across, -1, 1, xtol=1e-15))

    def _on_front(self, s: Array | float) -> Array:
        """The losses at x = s u_1."""
        if self.objectives != 2:
            raise ValueError("the front has a closed form for two objectives only")
        return -np.expm1(-(np.subtract.outer(s, [1.0, -1.0]) ** 2))
