"""FERERO's step against cvxpy, its growth with the model, and the default solver's reliability.

Run from the repository root: OMP_NUM_THREADS=1 python -m benchmarks.ferero
It takes about a minute and 1 GB of memory.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from benchmarks.timing import describe_machine, markdown_table, median_times
from lib import ferero

Array = NDArray[np.float64]

SEEDS = 100


def random_step(objectives: int, parameters: int) -> tuple[Array, Array, ferero.Preference]:
    """Losses, a Gaussian Jacobian and a ray, which brings M - 1 equalities."""
    generator = np.random.default_rng(0)
    F, ray = generator.uniform(0.5, 2, size=(2, objectives))
    return F, generator.standard_normal((objectives, parameters)), ferero.Preference.ray(ray)


def against_cvxpy() -> str:
    """Both sides validate their input and set their problem up on every call."""
    rows = []
    for objectives in (2, 6, 40):
        problem = random_step(objectives, 100)
        ours = partial(ferero.direction, *problem)
        theirs = partial(ferero.direction_cvxpy, *problem)
        seconds = median_times({"ours": ours, "cvxpy": theirs}, rounds=21, batch_seconds=0.1)
        rows.append(
            [
                objectives,
                f"{seconds['ours'] * 1e3:.3f}",
                f"{seconds['cvxpy'] * 1e3:.1f}",
                f"{seconds['cvxpy'] / seconds['ours']:.0f}×",
                f"{np.abs(ours().d - theirs().d).max():.0e}",
            ]
        )
    header = ["Objectives", "`direction`, ms", "cvxpy, ms", "Speed-up", "Largest difference in d"]
    return markdown_table(header, rows)


def against_parameters() -> str:
    """The peer is one weighted sum of the gradients, which any method has to compute."""
    rows = []
    for objectives in (2, 6):
        for parameters in (10**4, 10**5, 10**6, 10**7):
            F, J, preference = random_step(objectives, parameters)
            seconds = median_times(
                {"ours": partial(ferero.direction, F, J, preference), "sum": partial(F.dot, J)}
            )
            rows.append(
                [
                    objectives,
                    f"{parameters:,}",
                    f"{seconds['ours'] * 1e3:.2f}",
                    f"{seconds['ours'] * 1e9 / parameters:.0f}",
                    f"{seconds['ours'] / seconds['sum']:.0f}×",
                ]
            )
    header = ["Objectives", "Parameters", "ms", "ns a parameter", "Against a weighted sum"]
    return markdown_table(header, rows)


def reliability() -> str:
    """Count the runs that end within 1e-4 of the ray's point on the front."""
    problem, cone = ferero.Synthetic(), ferero.cone_from_rays([[-1, 2], [2, -1]])
    rays = ferero.spread_rays(5)
    rows = []
    for kind in ("easy", "hard", "normal"):
        errors, steps, printed_errors = [], [], []
        for seed in range(SEEDS):
            for ray in rays:
                run = partial(
                    ferero.minimize,
                    problem,
                    problem.start(kind, seed),
                    ferero.Preference.ray(ray, cone),
                )
                default, printed = run(), run(step=0.3, max_iter=100)
                goal = problem.point_on_ray(ray)
                errors.append(np.linalg.norm(default.fun - goal))
                steps.append(default.nit)
                printed_errors.append(np.linalg.norm(printed.fun - goal))
        rows.append(
            [
                kind,
                f"{np.less(errors, 1e-4).sum()} of {len(errors)}",
                f"{max(errors):.0e}",
                f"{np.median(steps):.0f} ({max(steps)})",
                f"{np.less(printed_errors, 1e-4).sum()} of {len(errors)}",
            ]
        )
    header = ["Start", "Default", "Largest error", "Steps: median (most)", "As printed"]
    return markdown_table(header, rows)


if __name__ == "__main__":
    print(describe_machine("numpy", "daqp", "cvxpy"))
    for table in (against_cvxpy, against_parameters, reliability):
        print(f"\n{table()}", flush=True)
