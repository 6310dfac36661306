"""How many textbook steps the search settles, given their hypotheses and no hint.

Usage: python -m benchmarks.steps
"""

import time
from statistics import median

import scipy.optimize  # noqa: F401  The first step should not pay for loading it.

from benchmarks.textbook_steps import FALSE, STEPS
from benchmarks.timing import describe_machine, markdown_table
from lib.proof import Claim, Proof, ProofError, Statement, quietly


def verdict(given: list[Claim], goal: Claim) -> str:
    hypotheses = {f"h{k}": claim for k, claim in enumerate(given)}
    try:
        with quietly():
            Proof(Statement("Step", hypotheses, goal)).step(goal, [*hypotheses])
    except ProofError as error:
        return "refuted" if "It is false" in str(error) else "not found"
    return "accepted"


def main() -> None:
    rows = []
    for truth, steps, wanted in ("true", STEPS, "accepted"), ("false", FALSE, "refuted"):
        seconds = []
        for name, (given, goal) in steps.items():
            start = time.process_time()
            if (found := verdict(given, goal)) == wanted:
                seconds.append(time.process_time() - start)
            else:
                print(f"{truth}, but {found}: {name}")
        times = f"{median(seconds):.2f}", f"{max(seconds):.1f}"
        rows.append([f"{len(steps)} {truth}", f"{len(seconds)} {wanted}", *times])
    print(describe_machine("sympy", "scipy"))
    print(markdown_table(["Steps", "Settled", "Median, s", "Longest, s"], rows))


if __name__ == "__main__":
    main()
