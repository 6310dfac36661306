"""Emotions: 593 songs, each with 72 audio features and any of six moods."""

from pathlib import Path

import numpy as np

from ._places import DamagedData, choose
from ._records import Dataset, Examples, Source

EMOTIONS = ("amazed", "happy", "relaxing", "quiet", "sad", "angry")

_FEATURES, _TRAIN, _TEST = 72, 391, 202


def emotions(*, stand_in: bool | None = None) -> Dataset[Examples]:
    """Load Emotions, in Mulan's split of 391 + 202 songs. The stand-in has the same shapes.

    Args:
        stand_in: As in :func:`mnist`, whose errors this shares.

    Returns:
        Features of shape ``(n, 72)``, whose scales differ widely, so standardise them. Labels of
        shape ``(n, 6)``, each 0 or 1, in the order of ``EMOTIONS``.

    >>> emotions(stand_in=True).train.y.shape
    (391, 6)
    """
    if paths := choose("emotions", stand_in):
        train = _read(paths["emotions-train.arff"], _TRAIN)
        return Dataset(train, _read(paths["emotions-test.arff"], _TEST), Source(("emotions",)))
    X, y = _simulate(_TRAIN + _TEST)
    source = Source(replaced=(("emotions", "simulated songs with the same shapes"),))
    return Dataset(Examples(X[:_TRAIN], y[:_TRAIN]), Examples(X[_TRAIN:], y[_TRAIN:]), source)


def _read(path: Path, songs: int) -> Examples:
    from scipy.io import arff  # Slow to import, and most users of this package never need it.

    try:
        with path.open(encoding="utf-8") as file:
            records, _ = arff.loadarff(file)
        table = np.column_stack([records[name].astype(float) for name in records.dtype.names])
    except (arff.ArffError, ValueError, IndexError, StopIteration, NotImplementedError) as error:
        raise DamagedData(path, str(error) or "it is not an ARFF file") from error
    if table.shape != (shape := (songs, _FEATURES + len(EMOTIONS))):
        raise DamagedData(path, f"its table has the shape {table.shape}, not {shape}")
    X, y = table[:, :_FEATURES], table[:, _FEATURES:]
    if not np.isfinite(X).all() or not np.isin(y, (0, 1)).all():
        raise DamagedData(path, "a feature is missing, or a label is not 0 or 1")
    return Examples(X, y.astype(np.int64))


def _simulate(songs: int) -> Examples:
    """Give each song a hidden mood, which drives both its labels and its features."""
    generator = np.random.default_rng(0)
    traits = generator.normal(size=(songs, 10))
    # The first two traits are valence and arousal, and each emotion is a direction in their plane.
    angles = np.radians([70, 10, -65, -100, -130, 125])
    liking = traits[:, :2] @ [np.cos(angles), np.sin(angles)] + 0.4 * traits[:, 2:8]
    y = liking + generator.normal(0, 0.6, liking.shape) > [0.65, 0.7, 0.15, 0.85, 0.7, 0.6]
    X = traits @ generator.normal(size=(10, _FEATURES)) / 3
    X += generator.normal(size=X.shape) + generator.normal(0, 3, _FEATURES)
    return Examples(X * 10 ** generator.uniform(-2, 1.5, _FEATURES), y.astype(np.int64))
