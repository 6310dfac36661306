"""The two sides of the paper's Theorem 1."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import data_matrix, finite_array, length, positive, unit
from ._labels import targets_of


def distance(u: ArrayLike, v: ArrayLike) -> float:
    """Return the distance between two directions, | u/|u| - v/|v| |, which is 2 sin(angle / 2).

    Matrices are compared in the Frobenius norm. The result is right to about 1e-16, whereas a
    formula through the cosine cannot see angles below 1e-8.

    Raises:
        ValueError: The shapes differ, or an argument is zero or not finite.

    >>> distance([5, 0], [1, 1e-12])
    1e-12
    """
    first, second = finite_array(u, "u"), finite_array(v, "v")
    if first.shape != second.shape:
        raise ValueError(f"u has shape {first.shape}, but v has shape {second.shape}.")
    if not (first.any() and second.any()):
        raise ValueError("The zero vector has no direction.")
    return length(unit(first) - unit(second))


def eigenvector_error(
    X: ArrayLike,
    y: ArrayLike | None = None,
    alpha: float | None = None,
    *,
    targets: ArrayLike | None = None,
) -> float:
    """Return ε(y) = |XX'y - αy| / (α|y|): how far y is from an eigenvector with eigenvalue α.

    ``y`` and ``targets`` are read as in :func:`min_norm_interpolator`, and a matrix is measured
    in the Frobenius norm. By default α is the mean eigenvalue of XX'.

    Raises:
        ValueError: α is not positive, X or the targets are zero, or an argument is malformed.

    >>> round(eigenvector_error([[1, 0], [0, 1]], [1, -1], alpha=2), 12)
    0.5
    """
    data = finite_array(data_matrix(X), "X")
    values = unit(targets_of(y, targets, len(data)))
    if not (data.any() and values.any()):
        raise ValueError("Neither X nor the targets may be zero.")
    if alpha is None:
        scaled = unit(data) * math.sqrt(len(data))
    else:
        scaled = data / math.sqrt(positive(alpha, "alpha"))
    return length(np.asarray(scaled @ (scaled.T @ values) - values)) / length(values)
