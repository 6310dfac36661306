"""Two overlaid images, two labels and one LeNet."""

from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from lib import datasets
from lib.ferero import Preference

from ._run import Settings
from ._study import Study
from ._task import Task, beside

__all__ = ["PRESETS", "RAYS", "Images", "LeNet"]

#: The paper's three rays, by their angle in degrees from the axis of the first loss.
RAYS = {
    angle: np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    for angle in (22.5, 45.0, 67.5)
}

_MEASURED_AT_ONCE = 250


class LeNet(nn.Module):
    """The paper's network: two convolutions and a dense layer, shared by two ten-way heads.

    It maps images of shape (n, 36, 36), with pixels from 0 to 255, to two tensors of logits.

    Args:
        pixel_scale: multiplies the pixels. The paper leaves them as they are.

    >>> sum(parameter.numel() for parameter in LeNet().parameters())
    31910
    """

    def __init__(self, pixel_scale: float = 1 / 64) -> None:
        super().__init__()
        self.pixel_scale = pixel_scale
        # Pooling before the ReLU, with the channels last, is the same function at twice the speed.
        self.trunk = nn.Sequential(
            *(nn.Conv2d(1, 10, 9), nn.MaxPool2d(2), nn.ReLU()),
            *(nn.Conv2d(10, 20, 5), nn.MaxPool2d(2), nn.ReLU()),
            *(nn.Flatten(), nn.Linear(500, 50), nn.ReLU()),
        ).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.heads = nn.ModuleList([nn.Linear(50, 10), nn.Linear(50, 10)])

    def forward(self, images: Tensor) -> list[Tensor]:
        features = self.trunk(images[:, None].float() * self.pixel_scale)
        return [head(features) for head in self.heads]


class Images(Task):
    """One of `lib.datasets.OVERLAID`, with the cross-entropy of each head as an objective.

    Args:
        name, train, test, stand_in: as in `lib.datasets.overlaid`.
        validation: measure on further pairs of training images, and never touch the test set.
        pixel_scale: as in `LeNet`.

    Attributes:
        train, test: images and labels. `evaluate` uses all of `test`, and as many of `train`.
    """

    def __init__(
        self,
        name: str,
        train: int = 120_000,
        test: int = 20_000,
        *,
        validation: bool = False,
        pixel_scale: float = 1 / 64,
        stand_in: bool | None = None,
    ) -> None:
        if min(train, test) < 1:
            raise ValueError(f"train and test must be positive, but are {train} and {test}")
        sizes = (train + test, 0) if validation else (train, test)
        data = datasets.overlaid(name, *sizes, stand_in=stand_in)
        held_out = [array[train:] for array in data.train] if validation else data.test
        self.train = [torch.from_numpy(array[:train]) for array in data.train]
        self.test = [torch.from_numpy(array) for array in held_out]
        self.source = data.source
        self._pixel_scale = pixel_scale

    def model(self) -> nn.Module:
        return LeNet(self._pixel_scale)

    def batch(self, size: int, generator: np.random.Generator) -> list[Tensor]:
        rows = torch.from_numpy(generator.integers(len(self.train[0]), size=size))
        return [tensor[rows] for tensor in self.train]

    def losses(self, model: nn.Module, batch: list[Tensor]) -> list[Tensor]:
        images, labels = beside(model, batch)
        return [cross_entropy(*pair) for pair in zip(model(images), labels.T, strict=True)]

    def evaluate(self, model: nn.Module) -> dict[str, list[float]]:
        train_loss, _ = self.measure(model, [tensor[: len(self.test[0])] for tensor in self.train])
        test_loss, test_accuracy = self.measure(model, self.test)
        return {"train_loss": train_loss, "test_loss": test_loss, "test_accuracy": test_accuracy}

    @staticmethod
    @torch.no_grad()
    def measure(model: nn.Module, examples: list[Tensor]) -> tuple[list[float], list[float]]:
        """Return the two losses and the two accuracies on some images and their labels."""
        images, labels = beside(model, examples)
        pieces = [torch.stack(model(piece), dim=2) for piece in images.split(_MEASURED_AT_ONCE)]
        logits = torch.cat(pieces)
        losses = cross_entropy(logits, labels, reduction="none").mean(0)
        return losses.tolist(), (logits.argmax(1) == labels).cpu().double().mean(0).tolist()


def _methods(common: Settings, **ferero: float) -> dict[str, Settings]:
    rays = [[1, 0], *(ray.round(9).tolist() for ray in RAYS.values()), [0, 1]]
    sectors = {"rays": rays, "warmup": common.steps // 50, "normalise": True}
    return {
        "FERERO": replace(common, method="double-sampling", options={"domain": "simplex"} | ferero),
        "LS": common,
        "PMTL": replace(common, method="pmtl", options=sectors),
        "EPO": replace(common, method="epo", options={"boost": False, "scale": 2}),
        "XWC-MGDA": replace(common, method="xwc-mgda"),
    }


_PREFERENCES = {f"ray at {angle:g} degrees": Preference.ray(ray) for angle, ray in RAYS.items()}
_FIRM = {"multiplier_step": 0.001, "constraint_step": 0.003, "ch": 20}

PRESETS = {
    "quick": Study(
        "Multi-Fashion, 100 steps, one seed; half a minute",
        {"multi-fashion": partial(Images, "multi-fashion", 10_000, 1_000)},
        _PREFERENCES,
        _methods(Settings("linear", 100, 32, 0.05, clip=2), **_FIRM),
        seeds=1,
    ),
    "standard": Study(
        "Multi-Fashion, one epoch, three seeds, tuned rates; 45 minutes",
        {"multi-fashion": partial(Images, "multi-fashion", 120_000, 10_000)},
        _PREFERENCES,
        # The authors' c_h, and 25 times their multiplier step, for a 25th as many steps.
        _methods(Settings("linear", 1875, 64, 0.03, clip=2), multiplier_step=2.5e-4, ch=0.5),
        seeds=3,
        rates=(0.01, 0.03, 0.09),
        tune_on=["ray at 45 degrees"],
    ),
    "paper": Study(
        "the paper's configuration: three sets, 100 epochs, five seeds; 225 runs of an hour",
        {name: partial(Images, name, pixel_scale=1) for name in datasets.OVERLAID},
        _PREFERENCES,
        _methods(
            Settings("linear", 100 * 469, 256, 1e-3, momentum=0, decay=False),
            multiplier_step=1e-5,
            ch=0.5,
        ),
        seeds=5,
    ),
}
