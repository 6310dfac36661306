"""Looking for exact values that violate a mutant: at the examples, near them, and afresh."""

from collections.abc import Iterator
from contextlib import suppress

from ..core.errors import ProofError
from ..core.terms import Claim, Comparison, ForAll
from ..instances.instance import Instance
from ..instances.truth import holds
from ..refutation.finder import EFFORT, find, find_near
from ..refutation.problem import Problem
from ..statement import Statement
from .mutants import Mutant

MOST_WITNESSES = 2


class Refuter:
    def __init__(self, statement: Statement) -> None:
        self.conclusions, self.evidence = statement.conclusions, statement.evidence
        self.steps = statement.theorem.steps if statement.theorem else ()

    def refutes(self, mutant: Mutant) -> bool:
        kept = [claim for name, claim in mutant.hypotheses.items() if name != mutant.dropped]
        goals = [x for name, x in mutant.conclusions.items() if x is not self.conclusions[name]]
        # The last step to show a claim counts: an earlier one may hold only in some case.
        rests_on = {x: step.hypotheses for step in self.steps for x in step.claims}
        safe = {x for x, names in rests_on.items() if mutant.dropped not in names}
        goals = goals or [x for x in self.conclusions.values() if x not in safe]
        return bool(goals) and any(self._attempts(kept, goals))

    def _attempts(self, hypotheses: list[Claim], goals: list[Claim]) -> Iterator[object]:
        witnesses = self.evidence.witnesses
        yield from (_verdict(goal, x) is False for x in witnesses for goal in goals)
        for x in self.evidence.counterexamples:
            broken = any(_verdict(goal, x) is False for goal in goals)
            yield broken and all(_verdict(claim, x) for claim in hypotheses)
        problems, units = [Problem(hypotheses, goal, []) for goal in goals], EFFORT / len(goals)
        # It is slow, and may be impossible, to decide a quantified hypothesis at other values.
        hard = {y for x in hypotheses if not isinstance(x, Comparison) for y in x.free}
        for problem in problems:
            yield from (find_near(problem, x, hard, units) for x in witnesses[:MOST_WITNESSES])
        yield from (find(problem, units) for problem in problems)
        hardest = {y for x in hypotheses if not isinstance(x, Comparison | ForAll) for y in x.free}
        for problem in problems if hardest < hard else ():
            yield from (find_near(problem, x, hardest, units) for x in witnesses[:1])


def _verdict(claim: Claim, instance: Instance) -> bool | None:
    with suppress(ProofError):  # undefined or undecided here, which refutes nothing
        return holds(claim, instance)
    return None
