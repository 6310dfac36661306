"""Small constrained learning problems, on the data sets that come with scikit-learn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_iris, load_wine
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, mse_loss
from torch.optim import SGD, Adam

from lib.ferero import Preference


@dataclass(frozen=True)
class Problem:
    """`losses(model, pick)` draws each group's share of a batch with `pick(rows, groups)`."""

    about: str
    model: Callable[[], nn.Module]
    losses: Callable[..., Tensor]
    preference: Preference
    optimizer: Callable[..., torch.optim.Optimizer]
    batch: int


def standardised(load: Callable[..., tuple[np.ndarray, np.ndarray]]) -> tuple[Tensor, Tensor]:
    X, y = load(return_X_y=True)
    return torch.tensor((X - X.mean(0)) / (X.std(0) + 1e-9)).float(), torch.tensor(y)


def network(inputs: int, hidden: int, outputs: int) -> Callable[[], nn.Module]:
    return lambda: nn.Sequential(nn.Linear(inputs, hidden), nn.Tanh(), nn.Linear(hidden, outputs))


def by_class(X: Tensor, y: Tensor) -> Callable[..., Tensor]:
    """One cross-entropy for each class."""
    classes = [torch.where(y == label)[0] for label in y.unique()]

    def losses(model: nn.Module, pick: Callable[[Tensor, int], Tensor]) -> Tensor:
        parts = [pick(rows, len(classes)) for rows in classes]
        rows = torch.cat(parts)
        each = cross_entropy(model(X[rows]), y[rows], reduction="none")
        return torch.zeros(len(classes)).index_add(0, y[rows], each) / y[rows].bincount()

    return losses


def by_output(X: Tensor, Y: Tensor, loss: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """One loss for each column of Y."""

    def losses(model: nn.Module, pick: Callable[[Tensor, int], Tensor]) -> Tensor:
        rows = pick(torch.arange(len(X)), 1)
        return loss(model(X[rows]), Y[rows], reduction="none").mean(0)

    return losses


def seen() -> Iterator[Problem]:
    """The problems on which the default's rule and constants were chosen."""
    cancer, diagnosis = standardised(load_breast_cancer)
    wine, grower = standardised(load_wine)
    iris, species = standardised(load_iris)
    digits, digit = standardised(load_digits)
    patients, _ = standardised(load_diabetes)
    yield Problem(
        "Tumours: equal losses in 2 classes",
        partial(nn.Linear, 2, 2),
        by_class(cancer[:, [1, 4]], diagnosis),
        Preference(Bh=[1, -1]),
        partial(SGD, lr=0.05),
        16,
    )
    yield Problem(
        "Tumours: least f₁ with f₀ ≤ 0.15",
        network(4, 8, 2),
        by_class(cancer[:, [1, 4, 8, 9]], diagnosis),
        Preference([0, 1], Bg=[1, 0], bg=-0.15),
        partial(Adam, lr=0.003),
        64,
    )
    yield Problem(
        "Wines: 3 classes on the ray 1 : 2 : 3",
        partial(nn.Linear, 2, 3),
        by_class(wine[:, [1, 2]], grower),
        Preference.ray([1, 2, 3]),
        partial(Adam, lr=0.01),
        24,
    )
    yield Problem(
        "Digits: 10 classes with equal losses",
        network(64, 3, 10),
        by_class(digits, digit),
        Preference.ray(np.ones(10)),
        partial(SGD, lr=0.005, momentum=0.9),
        120,
    )
    traits = torch.stack([digit % 2 == 0, digit > 4, digit % 3 == 0, digit.remainder(4) < 2], 1)
    yield Problem(
        "Digits: 4 labels, f₀ ≤ 0.15 and f₁ = f₂",
        network(64, 2, 4),
        by_output(digits, traits.float(), binary_cross_entropy_with_logits),
        Preference(Bg=[1, 0, 0, 0], bg=-0.15, Bh=[0, 1, -1, 0]),
        partial(Adam, lr=0.01),
        32,
    )
    yield Problem(
        "Tumours: 20 regressions, each at most 0.7",
        network(10, 3, 20),
        by_output(cancer[:, :10], cancer[:, 10:], mse_loss),
        Preference(Bg=np.eye(20), bg=np.full(20, -0.7)),
        partial(Adam, lr=0.01),
        256,
    )
    yield Problem(
        "Digits: 20 pixels on a ray",
        network(44, 6, 20),
        by_output(digits[:, ~(middle := _middle_pixels())], digits[:, middle], mse_loss),
        Preference.ray(np.linspace(1, 1.5, 20)),
        partial(SGD, lr=0.02),
        64,
    )
    yield Problem(
        "Irises: equal losses in 2 of 3 classes",
        partial(nn.Linear, 2, 3),
        by_class(iris[:, :2], species),
        Preference(Bh=[1, -1, 0]),
        partial(SGD, lr=0.05),
        24,
    )
    yield Problem(
        "Tumours: 2 classes on the ray 1 : 3",
        network(3, 8, 2),
        by_class(cancer[:, [5, 11, 18]], diagnosis),
        Preference.ray([1, 3]),
        partial(Adam, lr=0.005),
        16,
    )
    yield Problem(
        "Wines: 3 classes, f₂ ≤ 0.3",
        partial(nn.Linear, 2, 3),
        by_class(wine[:, [3, 4]], grower),
        Preference(Bg=[0, 0, 1], bg=-0.3),
        partial(Adam, lr=0.02),
        48,
    )
    yield Problem(
        "Digits: 5 classes with equal losses",
        partial(nn.Linear, 8, 5),
        by_class(*_among(digits[:, 24:32], digit, [1, 3, 5, 8, 9])),
        Preference.ray(np.ones(5)),
        partial(SGD, lr=0.005, momentum=0.9),
        100,
    )
    yield Problem(
        "Wines: 6 regressions, f₀ ≤ 0.5 and f₁ = f₂",
        network(7, 2, 6),
        by_output(wine[:, 6:], wine[:, :6], mse_loss),
        Preference(Bg=np.eye(6)[0], bg=-0.5, Bh=[0, 1, -1, 0, 0, 0]),
        partial(SGD, lr=0.03),
        32,
    )
    yield Problem(
        "Tumours: 20 regressions with equal losses",
        network(10, 5, 20),
        by_output(cancer[:, 20:], cancer[:, :20], mse_loss),
        Preference.ray(np.ones(20)),
        partial(Adam, lr=0.005),
        256,
    )
    yield Problem(
        "Digits: 3 and 8 on the ray 2 : 1",
        partial(nn.Linear, 3, 2),
        by_class(*_among(digits[:, [20, 28, 36]], digit, [3, 8])),
        Preference.ray([2, 1]),
        partial(SGD, lr=0.05),
        16,
    )
    yield Problem(
        "Tumours: least f₀ with f₁ ≤ 0.25",
        partial(nn.Linear, 3, 2),
        by_class(cancer[:, [14, 21, 28]], diagnosis),
        Preference([1, 0], Bg=[0, 1], bg=-0.25),
        partial(Adam, lr=0.01),
        32,
    )
    yield Problem(
        "Irises: 3 classes, f₁ ≤ 0.4",
        network(2, 6, 3),
        by_class(iris[:, :2], species),
        Preference(Bg=[0, 1, 0], bg=-0.4),
        partial(Adam, lr=0.005),
        48,
    )
    yield Problem(
        "Wines: 3 classes with equal losses",
        network(2, 4, 3),
        by_class(wine[:, [7, 8]], grower),
        Preference.ray(np.ones(3)),
        partial(SGD, lr=0.005, momentum=0.9),
        30,
    )
    yield Problem(
        "Diabetes: 4 regressions, f₀ = f₂",
        network(6, 1, 4),
        by_output(patients[:, 4:], patients[:, :4], mse_loss),
        Preference(Bh=[1, 0, -1, 0]),
        partial(SGD, lr=0.02),
        64,
    )
    yield Problem(
        "Digits: 10 classes, each at most 1.2",
        partial(nn.Linear, 16, 10),
        by_class(digits[:, 8:24], digit),
        Preference(Bg=np.eye(10), bg=np.full(10, -1.2)),
        partial(Adam, lr=0.01),
        250,
    )
    yield Problem(
        "Digits: 10 classes on a ray",
        partial(nn.Linear, 16, 10),
        by_class(digits[:, 40:56], digit),
        Preference.ray(np.linspace(1, 2, 10)),
        partial(SGD, lr=0.03),
        120,
    )
    yield Problem(
        "Tumours: 20 regressions on a ray",
        network(10, 4, 20),
        by_output(cancer[:, 10:20], cancer[:, np.r_[:10, 20:30]], mse_loss),
        Preference.ray(np.linspace(1, 1.3, 20)),
        partial(Adam, lr=0.005),
        256,
    )


def unseen() -> Iterator[Problem]:
    """Written down after the rule was fixed, and before any run. Tuning on one makes it `seen`."""
    cancer, diagnosis = standardised(load_breast_cancer)
    wine, grower = standardised(load_wine)
    iris, species = standardised(load_iris)
    digits, digit = standardised(load_digits)
    patients, _ = standardised(load_diabetes)
    yield Problem(
        "Digits: 4 and 9, f₀ = f₁ + 0.2",
        partial(nn.Linear, 3, 2),
        by_class(*_among(digits[:, [20, 27, 35]], digit, [4, 9])),
        Preference(Bh=[1, -1], bh=-0.2),
        partial(Adam, lr=0.01),
        16,
    )
    yield Problem(
        "Irises: 3 classes, f₀ = f₂",
        network(2, 5, 3),
        by_class(iris[:, [1, 3]], species),
        Preference(Bh=[1, 0, -1]),
        partial(SGD, lr=0.05),
        48,
    )
    yield Problem(
        "Diabetes: 6 regressions, f₀ = f₁ and f₂ = f₃",
        network(4, 2, 6),
        by_output(patients[:, :4], patients[:, 4:], mse_loss),
        Preference(Bh=[[1, -1, 0, 0, 0, 0], [0, 0, 1, -1, 0, 0]]),
        partial(Adam, lr=0.01),
        128,
    )
    yield Problem(
        "Digits: 6 classes with equal losses",
        partial(nn.Linear, 16, 6),
        by_class(*_among(digits[:, 48:], digit, [0, 2, 3, 5, 6, 8])),
        Preference(Bh=np.diff(np.eye(6), axis=0)),
        partial(SGD, lr=0.03),
        96,
    )
    yield Problem(
        "Tumours: 2 classes, f₀ ≤ 0.3",
        partial(nn.Linear, 2, 2),
        by_class(cancer[:, [5, 24]], diagnosis),
        Preference(Bg=[1, 0], bg=-0.3),
        partial(SGD, lr=0.05),
        16,
    )
    yield Problem(
        "Wines: least f₀ + f₁ with f₂ ≤ 0.5",
        network(2, 5, 3),
        by_class(wine[:, [0, 4]], grower),
        Preference([1, 1, 0], Bg=[0, 0, 1], bg=-0.5),
        partial(Adam, lr=0.005),
        60,
    )
    yield Problem(
        "Digits: 10 classes, each at most 0.9",
        network(24, 4, 10),
        by_class(digits[:, 16:40], digit),
        Preference(Bg=np.eye(10), bg=np.full(10, -0.9)),
        partial(SGD, lr=0.005, momentum=0.9),
        160,
    )
    yield Problem(
        "Digits: 20 pixels, the first 5 at most 0.6",
        network(44, 4, 20),
        by_output(digits[:, ~(middle := _middle_pixels())], digits[:, middle], mse_loss),
        Preference(Bg=np.eye(20)[:5], bg=np.full(5, -0.6)),
        partial(Adam, lr=0.005),
        256,
    )
    yield Problem(
        "Tumours: 2 classes on the ray 3 : 2",
        network(3, 6, 2),
        by_class(cancer[:, [8, 15, 29]], diagnosis),
        Preference.ray([3, 2]),
        partial(SGD, lr=0.05),
        32,
    )
    yield Problem(
        "Wines: 3 classes on the ray 2 : 1 : 2",
        partial(nn.Linear, 2, 3),
        by_class(wine[:, [5, 10]], grower),
        Preference.ray([2, 1, 2]),
        partial(Adam, lr=0.01),
        18,
    )
    yield Problem(
        "Digits: 8 classes on a ray",
        partial(nn.Linear, 16, 8),
        by_class(*_among(digits[:, :16], digit, list(range(2, 10)))),
        Preference.ray(np.linspace(1.5, 1, 8)),
        partial(Adam, lr=0.01),
        200,
    )
    yield Problem(
        "Tumours: 20 regressions on a falling ray",
        network(10, 3, 20),
        by_output(cancer[:, 20:], cancer[:, :20], mse_loss),
        Preference.ray(np.linspace(1.4, 1, 20)),
        partial(SGD, lr=0.01),
        128,
    )


def _among(X: Tensor, y: Tensor, labels: list[int]) -> tuple[Tensor, Tensor]:
    rows = torch.isin(y, torch.tensor(labels))
    return X[rows], y[rows].unique(return_inverse=True)[1]


def _middle_pixels() -> Tensor:
    mask = torch.zeros(8, 8, dtype=torch.bool)
    mask[1:6, 2:6] = True
    return mask.ravel()
