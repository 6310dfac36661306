"""Audit one chapter. This replaces parts of ``lib.proof``, so it needs a process of its own.

The chapter runs once in full, which gives its examples and its numerical checks. Its proof cells
then run again, and at the start of each proof the process forks once for each mutant.
"""

import contextlib
import io
import os
import random
import signal
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn
from unittest.mock import patch

import numpy as np

import lib.proof
from lib.proof import Proof, ProofError, Statement
from lib.proof.mutation.mutants import Examples, Mutant, mutants
from lib.proof.mutation.proofs import MutantProof, Survived
from lib.proof.mutation.refutation import is_refuted

CPU_SECONDS = 120  # for one mutant
REFUTED, NOT_PROVED, SURVIVED, ERROR = OUTCOMES = ("refuted", "not proved", "survived", "error")


@dataclass(frozen=True)
class Trial:
    id: str
    part: str
    mutant: str
    outcome: str
    detail: str = ""

    @property
    def name(self) -> str:
        return (
            f"{self.id} ({self.part}): {self.mutant}" if self.part else f"{self.id}: {self.mutant}"
        )


@dataclass(frozen=True)
class Cell:
    place: str
    source: str
    is_proof: bool


def audit_chapter(folder: str, cells: Sequence[Cell], most: int | None, seed: int) -> list[Trial]:
    """Try at most ``most`` mutants of each statement that these cells prove."""
    os.chdir(folder)
    audit = _Audit(most, seed)
    with contextlib.redirect_stdout(io.StringIO()):
        try:
            audit.survey(cells)
            audit.mutate_proofs([cell for cell in cells if cell.is_proof])
        except Exception:
            return [Trial(cells[0].place, "", "no mutation", ERROR, traceback.format_exc(-2))]
    return audit.trials


def _run(cells: Sequence[Cell]) -> None:
    names: dict[str, Any] = {"__name__": "__main__"}
    for cell in cells:
        exec(compile(cell.source, cell.place, "exec"), names)


class _Audit:
    def __init__(self, most: int | None, seed: int) -> None:
        self.most, self.seed = most, seed
        self.trials: list[Trial] = []
        self.waiting: dict[str, Statement] = {}  # by fingerprint
        self.pipe: int | None = None  # set only in a forked process
        self.refuted = False

    def survey(self, cells: Sequence[Cell]) -> None:
        """Find the proofs, and audit by its numerical checks what has no exact proof."""
        proofs: list[Proof] = []
        checks: list[tuple[Statement, Trial]] = []

        def proof(statement: Statement) -> Proof:
            proofs.append(Proof(statement))
            return proofs[-1]

        def watched(check: Callable[..., None]) -> Callable[..., None]:
            def run(statement: Statement, name: str, *values: Any, **options: Any) -> None:
                check(statement, name, *values, **options)
                trials = _numerical_trials(statement, name, check, *values, **options)
                checks.extend((statement, trial) for trial in trials)

            return run

        with (
            patch.object(lib.proof, "Proof", proof),
            patch.object(lib.proof, "check_bound", watched(lib.proof.check_bound)),
            patch.object(lib.proof, "check_close", watched(lib.proof.check_close)),
            patch.object(Statement, "cite", autospec=True, side_effect=Statement.cite) as cite,
        ):
            _run(cells)
        cited = [call.args[0] for call in cite.call_args_list]
        finished = [x for x in proofs if x.finished and x.statement.id]
        self.waiting = {_key(x.statement): x.statement for x in finished}
        exact = {x.statement.id for x in finished if _has_exact_step(x)}
        inexact = {x.id for x in [*cited, *self.waiting.values()]} - exact
        self.trials += [trial for statement, trial in checks if statement.id in inexact]

    def mutate_proofs(self, cells: Sequence[Cell]) -> None:
        try:
            with patch.object(lib.proof, "Proof", self._start):
                _run(cells)
        except BaseException as error:
            if self.pipe is not None:
                self._report(error)
            raise
        if self.pipe is not None:
            self._report(RuntimeError("The proof never reaches qed() in the cells tagged 'proof'."))
        for left in self.waiting.values():
            detail = "Its proof is not in cells tagged 'proof'."
            self.trials.append(Trial(left.id, left.part, "no mutation", ERROR, detail))

    def _start(self, statement: Statement) -> Proof:
        surveyed = self.waiting.pop(_key(statement), None)
        if surveyed is None or self.pipe is not None:
            return Proof(statement)
        for mutant in self._chosen(statement, surveyed._witnesses):
            reader, writer = os.pipe()
            if (child := os.fork()) == 0:
                self.pipe = writer
                signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
                self.refuted = is_refuted(mutant, surveyed._witnesses + surveyed._counterexamples)
                return MutantProof(statement, mutant)
            os.close(writer)
            with open(reader, encoding="utf-8") as pipe:
                outcome, _, detail = pipe.read().partition("\n")
            os.waitpid(child, 0)
            if not outcome:
                outcome, detail = ERROR, f"It crashed, or ran past {CPU_SECONDS} s."
            self.trials.append(Trial(statement.id, statement.part, mutant.name, outcome, detail))
        return Proof(statement)

    def _chosen(self, statement: Statement, witnesses: Examples) -> list[Mutant]:
        every = mutants(statement, witnesses)
        generator = random.Random(f"{self.seed} {statement.id} {statement.part}")
        return every if self.most is None else generator.sample(every, min(self.most, len(every)))

    def _report(self, ending: BaseException) -> NoReturn:
        """End a forked process, and tell the parent how its mutant fared."""
        if isinstance(ending, ProofError):
            outcome, detail = REFUTED if self.refuted else NOT_PROVED, str(ending).split("\n")[0]
        elif not isinstance(ending, Survived):
            outcome, detail = ERROR, "".join(traceback.format_exception(ending, limit=-2))
        elif self.refuted:
            outcome, detail = ERROR, "It was proved, yet is false: a trusted step lacks a premise."
        else:
            outcome, detail = SURVIVED, ""
        assert self.pipe is not None
        os.write(self.pipe, f"{outcome}\n{detail}".encode())
        os._exit(0)


def _key(statement: Statement) -> str:
    return repr(statement._key())


def _has_exact_step(proof: Proof) -> bool:
    return any(proof._kinds.get(need.name) == "exact" for need in proof._rests_on)


def _numerical_trials(
    statement: Statement,
    name: str,
    check: Callable[..., None],
    measured: Any,
    claimed: Any,
    **options: Any,
) -> list[Trial]:
    """The same data, against a claim that has been changed."""
    measured, claimed = np.broadcast_arrays(np.asarray(measured, float), np.asarray(claimed, float))
    gaps = {
        "stronger constant": measured - (claimed - np.where(claimed == 0, 0.01, abs(claimed) / 10)),
        "flipped inequality": claimed - measured,
    }
    if check.__name__ == "check_close":
        gaps = {"stronger constant": abs(gaps["stronger constant"])}
    return [
        Trial(
            statement.id,
            statement.part,
            f"{change} in the check {name}",
            REFUTED if gap.max() > options["tolerance"] else SURVIVED,
        )
        for change, gap in gaps.items()
    ]
