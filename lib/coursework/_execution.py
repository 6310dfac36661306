"""Mark one student's work with nbgrader, in a kernel and a scratch folder of its own."""

import asyncio
import logging
import os
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute
from nbgrader.utils import determine_grade

import lib
from lib.coursework._handin import NotMarked, pictures_in
from lib.coursework._limits import SCRATCH_VARIABLE, Limits, Meter, kill_strays
from lib.coursework._master import Cell, Master
from lib.coursework._outcome import Outcome
from lib.coursework._placing import Work

# An expression, since a student's `%reset` or assignment would remove a name.
_INSIDE = "__import__('importlib').import_module('lib.coursework._inside')"
_GRACE_SECONDS = 3  # between interrupting a cell and killing its kernel
_MAX_RESTARTS = 12
_MAX_FIGURES = 10
_QUIET = logging.Logger("marking", logging.CRITICAL)


@dataclass(frozen=True)
class _Step:
    cell: Cell
    source: str
    own: bool = False  # the student wrote it

    @property
    def is_check(self) -> bool:
        return self.cell.role == "check" and not self.own


@dataclass
class _Progress:
    """What outlives a kernel. `done` holds the steps that the next kernel must not repeat."""

    outcome: Outcome = field(default_factory=Outcome)
    done: set[int] = field(default_factory=set)
    seconds: float = 0.0


def mark(master: Master, work: Work, limits: Limits, stop: Event) -> Outcome:
    """Run the work and the checks. A cell that ends the kernel is left out of a fresh run."""
    steps, progress = _steps(master, work), _Progress()
    for _ in range(_MAX_RESTARTS + 1):
        with tempfile.TemporaryDirectory(prefix="marking-", ignore_cleanup_errors=True) as scratch:
            try:
                if asyncio.run(_Kernel(Path(scratch), limits, progress, stop).run(master, steps)):
                    return progress.outcome
            finally:
                kill_strays(scratch)
    raise NotMarked("crashed", f"The notebook ended its kernel more than {_MAX_RESTARTS} times.")


def _steps(master: Master, work: Work) -> list[_Step]:
    steps = []
    for cell in master.cells:
        own = work.before.get(cell.id, [])
        if cell.role == "answer":
            own = own + work.answers[cell.question]
        steps += [_Step(cell, source, own=True) for source in own]
        if cell.role == "check":
            steps.append(_Step(cell, f"{_INSIDE}.marker.check({cell.released!r}, {cell.hidden!r})"))
        elif cell.role in ("setup", "numbers", "experiment"):
            steps.append(_Step(cell, cell.source))
    return steps


class _Kernel:
    """The life of one kernel."""

    def __init__(self, scratch: Path, limits: Limits, progress: _Progress, stop: Event) -> None:
        self._scratch, self._limits, self._progress, self._stop = scratch, limits, progress, stop
        # With no folders to search, the kernel is this interpreter, whatever else is registered.
        self._manager = AsyncKernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(scratch / "connection.json"),
            log=_QUIET,
        )
        if os.name == "posix":  # Kernels that start together can pick the same TCP port.
            self._manager.transport, self._manager.ip = "ipc", str(scratch / "s")
        self._client = Execute(
            timeout=None,  # `_execute` keeps the time.
            startup_timeout=300,
            iopub_timeout=60,
            record_timing=False,
            store_widget_state=False,
            shutdown_kernel="immediate",
            log=_QUIET,
        )
        self._client.km = self._manager
        self._client.nb = v4.new_notebook(cells=[v4.new_code_cell()])
        self._client.reset_execution_trackers()
        self._alive = True

    async def run(self, master: Master, steps: list[_Step]) -> bool:
        """Run the steps that remain, and say whether the kernel lasted."""
        folder = self._scratch / "work"
        folder.mkdir()
        async with self._client.async_setup_kernel(
            cleanup_kc=True,
            cwd=str(folder),
            env=_environment(self._scratch),
            independent=True,  # `_inside` watches the grader instead, and cleans up after itself.
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ):
            provisioner: Any = self._manager.provisioner
            self._meter = Meter(provisioner.pid, self._scratch)
            try:
                await self._set_up(master)
                for number, step in enumerate(steps):
                    if number not in self._progress.done:
                        await self._take(number, step)
                    if not self._alive:
                        return False
            finally:
                self._meter.kill()
                self._progress.seconds += self._meter.seconds
        return True

    async def _set_up(self, master: Master) -> None:
        calls = [f"start({sorted(master.answer_names)!r}, {os.getpid()})"]
        given = [cell for cell in master.cells if cell.role in ("setup", "numbers")]
        calls += [f"marker.set_up({cell.source!r})" for cell in given]
        for call in calls:
            node, fault = await self._execute(f"{_INSIDE}.{call}", self._limits.total_seconds)
            if fault := fault or _error(node):
                raise NotMarked("grader error", f"A setup cell of the master failed. {fault}")

    async def _take(self, number: int, step: _Step) -> None:
        outcome, cell = self._progress.outcome, step.cell
        trusted = not step.own and cell.role in ("setup", "numbers")
        seconds = self._limits.total_seconds if trusted else self._limits.cell_seconds
        node, stopped = await self._execute(step.source, seconds)
        if stopped or step.is_check:
            self._progress.done.add(number)
        if step.is_check:
            outcome.points[cell.id] = 0 if stopped else _points(cell, node)
            outcome.messages[cell.id] = stopped or _advice(cell, node)
        elif (fault := stopped or _error(node)) and not fault.startswith("NotImplementedError"):
            first_line = step.source.strip().partition("\n")[0][:80]
            outcome.faults[first_line] = fault
        elif cell.role == "experiment" and not step.own:
            figures = [x for output in node.outputs for x in pictures_in(output.get("data"))]
            outcome.figures[cell.id] = figures[:_MAX_FIGURES]

    async def _execute(self, source: str, seconds: float) -> tuple[NotebookNode, str]:
        """The executed cell, and why it was stopped, if it was."""
        node, meter, stopped = v4.new_code_cell(source), self._meter, ""
        running = asyncio.ensure_future(
            self._client.async_execute_cell(node, 0, store_history=False)
        )
        deadline = meter.seconds + seconds
        try:
            while not (await asyncio.wait([running], timeout=0.1))[0]:
                if self._alive and (excess := meter.excess(self._limits)):
                    stopped, self._alive = excess, False
                elif meter.seconds > deadline and not stopped:
                    stopped = f"It ran past the limit of {seconds} s."
                    await self._manager.interrupt_kernel()
                elif meter.seconds > deadline + _GRACE_SECONDS:
                    self._alive = False
                self._check_the_whole()
                if not self._alive:
                    meter.kill()
            running.result()
        except (DeadKernelError, CellTimeoutError):
            stopped, self._alive = stopped or "It ended the Python process.", False
        finally:
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)
        if self._alive and (excess := meter.excess(self._limits)):  # too quick to be seen above
            stopped, self._alive = excess, False
        self._check_the_whole()
        return node, stopped

    def _check_the_whole(self) -> None:
        if self._stop.is_set():
            raise NotMarked("pending", "Grading was interrupted.")
        if self._progress.seconds + self._meter.seconds > (limit := self._limits.total_seconds):
            raise NotMarked("timed out", f"The whole notebook ran past the limit of {limit} s.")


def _errors(node: NotebookNode) -> list[NotebookNode]:
    return [output for output in node.outputs if output.output_type == "error"]


def _error(node: NotebookNode) -> str:
    return next((f"{x.ename}: {x.evalue}".removesuffix(": ") for x in _errors(node)), "")


def _points(cell: Cell, node: NotebookNode) -> float:
    # nbgrader would also fail a cell for a warning, so it is shown the errors alone.
    metadata = {"nbgrader": {"grade": True, "points": cell.points}}
    points, _ = determine_grade(v4.new_code_cell(metadata=metadata, outputs=_errors(node)))
    return float(points)


def _advice(cell: Cell, node: NotebookNode) -> str:
    if not (errors := _errors(node)):
        return ""
    if errors[0].ename == "CheckFailed":
        return str(errors[0].evalue)
    return f"It passes the visible check, but not a hidden test. {cell.hint}".strip()


def _environment(scratch: Path) -> dict[str, str]:
    paths = [str(Path(lib.__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
    return {
        **os.environ,
        **{f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL", "RAYON")},
        **dict.fromkeys((SCRATCH_VARIABLE, "IPYTHONDIR", "TMPDIR", "TEMP", "TMP"), str(scratch)),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        # A stray `%pip install` in a notebook must not change the teacher's environment.
        "PIP_DRY_RUN": "1",
        "PIP_NO_INDEX": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        "PYTHONUTF8": "1",
    }
