"""`training.Ferero` with no options, against a Lagrangian whose step is tuned for each problem.

Run from the repository root: OMP_NUM_THREADS=1 python -m benchmarks.minibatch
It takes four minutes. Add the word `seen` for the problems on which the default was designed.
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.minibatch_problems import Problem, seen, unseen
from benchmarks.timing import describe_machine, markdown_table
from lib import training
from lib.ferero import Preference

STEPS, MEASURED, SEEDS = 1000, 200, 5
LAGRANGIAN_STEPS = (0.003, 0.01, 0.03, 0.1, 0.3, 1)

Backward = Callable[[Tensor], object]


def lagrangian(step: float, _: object, preference: Preference) -> Backward:
    """Descend the sum of AF plus λ·(G, H), and move λ by `step` times the batch's (G, H)."""
    rows = np.vstack([preference.Bg, preference.Bh])
    multipliers, signed = np.zeros(len(rows)), len(preference.Bg)

    def backward(losses: Tensor) -> None:
        losses.backward(torch.tensor(preference.A.sum(0) + multipliers @ rows).float())
        F = losses.detach().numpy()
        multipliers[:] += step * np.concatenate([preference.G(F), preference.H(F)])
        multipliers[:signed] = multipliers[:signed].clip(0)

    return backward


def measure(problem: Problem, method: Callable[..., Backward], seed: int) -> tuple[float, float]:
    """Return the violation and the mean of AF, for the whole data's mean F in the last steps."""
    torch.manual_seed(seed)
    model, preference, last = problem.model(), problem.preference, []
    optimizer = problem.optimizer(model.parameters())
    backward = method(model.parameters(), preference)

    def pick(rows: Tensor, groups: int) -> Tensor:
        return rows[torch.randint(len(rows), [problem.batch // groups])]

    for step in range(STEPS):
        optimizer.zero_grad()
        losses = problem.losses(model, pick)
        if not losses.sum() < 1e6:
            return np.inf, np.inf
        backward(losses)
        optimizer.step()
        if step >= STEPS - MEASURED and step % 5 == 0:
            last.append(problem.losses(model, lambda rows, _: rows).detach().numpy())
    F = np.mean(last, axis=0)
    violation = np.linalg.norm(np.concatenate([preference.G(F).clip(0), preference.H(F)]))
    return float(violation), float(np.mean(preference.A @ F))


def compare(problem: Problem) -> list[object]:
    def runs(method: Callable[..., Backward]) -> np.ndarray:
        return np.array([measure(problem, method, seed) for seed in range(SEEDS)])

    lagrangians = {step: runs(partial(lagrangian, step)) for step in LAGRANGIAN_STEPS}
    step = min(lagrangians, key=lambda step: lagrangians[step][:, 0].mean())
    default = runs(lambda *arguments: training.Ferero(*arguments).backward)
    results = runs(partial(lagrangian, 0)), lagrangians[step], default
    cells = ["{:.4f}, {:.3f}".format(*result.mean(0)) for result in results]
    # A seed gives both methods the same model and batches, so their runs are compared in pairs.
    gaps = default - lagrangians[step]
    errors = gaps.std(0, ddof=1) / np.sqrt(SEEDS)
    cells += map("{:+.4f} ± {:.4f}".format, gaps.mean(0), errors)
    kind = "linear" if isinstance(problem.model(), nn.Linear) else "network"
    optimizer = type(problem.optimizer([torch.zeros(1)])).__name__
    return [f"{problem.about} ({kind}, {optimizer}, {problem.batch})", step, *cells]


if __name__ == "__main__":
    print(describe_machine("torch"))
    header = ["Problem (model, optimizer, batch)", "Tuned step", "No constraint", "Lagrangian"]
    header += ["Default", "Difference in violation", "Difference in loss"]
    print(markdown_table(header, map(compare, seen() if "seen" in sys.argv else unseen())))
