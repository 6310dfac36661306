"""`proofbook release`: from a master to the students' notebooks."""

from collections.abc import Sequence
from pathlib import Path

import nbformat

from lib.coursework._batch import marking
from lib.coursework._errors import CourseworkError
from lib.coursework._files import file_name, write_atomically
from lib.coursework._handin import NotMarked, read_handin
from lib.coursework._limits import Limits
from lib.coursework._master import Master, read_master
from lib.coursework._numbers import PUBLIC_KEY, student_key
from lib.coursework._outcome import number
from lib.coursework._placing import Work
from lib.coursework._roster import Student, read_roster
from lib.coursework._seed import Seed, seed_check
from lib.coursework._student import notebook_for, with_numbers

__all__ = ["Seed", "read_roster", "release"]


def release(path: Path, out: Path, roster: Sequence[Student], seed: Seed, check: bool) -> None:
    """Write `out/NAME.ipynb`, or with a roster `out/STUDENT/NAME.ipynb`.

    Args:
        path: the master.
        check: first confirm that its solutions earn full marks with every set of numbers.

    Raises:
        CourseworkError: the master or the seed cannot be used, the solutions fail, or a notebook
            in `out` has been edited. No notebook is then written.
    """
    master = read_master(path)
    name = f"{master.name}.ipynb"
    versions: dict[Path, tuple[Master, dict[str, str]]] = {}
    if roster:
        if seed.file and out.resolve() in seed.file.resolve().parents:
            raise CourseworkError(f"Keep the seed outside {out}, which students will see.")
        secret = seed.read(create=True)
        for student in roster:
            own = with_numbers(master, student_key(secret, master.name, student.id))
            stamp = {"student": student.id, "name": student.name}
            stamp["seed_check"] = seed_check(secret, master.name)
            versions[out / file_name(student.id) / name] = own, stamp
    elif seed.given:
        raise CourseworkError("A seed gives each student their own numbers, so it needs --roster.")
    else:
        versions[out / name] = with_numbers(master, PUBLIC_KEY), {}

    for file in versions:
        if file.exists() and not _untouched(file):
            raise CourseworkError(f"{file} holds somebody's work. Choose another --out.")
    distinct = [*dict.fromkeys(own for own, _ in versions.values())]
    if check:
        _check_solutions(distinct)
    for file, (own, stamp) in versions.items():
        write_atomically(file, nbformat.writes(notebook_for(own, **stamp)) + "\n")

    points = f"{number(sum(master.points.values()))} points"
    if roster:
        print(f"Wrote {out / 'STUDENT' / name} for {len(roster)} students ({points}).")
        if len(distinct) < len(roster):
            print(
                f"They share {len(distinct)} sets of numbers. A wider numbers cell would give more."
            )
    else:
        print(f"Wrote {out / name} ({points}).")


def _untouched(file: Path) -> bool:
    try:
        return read_handin(file.read_bytes()).untouched
    except NotMarked:
        return False


def _check_solutions(versions: list[Master]) -> None:
    """Mark the master's own solutions, with each set of numbers."""
    tasks = [
        (own, Work(answers={x.question: [x.source] for x in own.cells if x.role == "answer"}))
        for own in versions
    ]
    with marking(tasks, Limits(), jobs=0) as results:
        for at, result in results:
            if isinstance(result, NotMarked):
                faults = [result.note]
            else:
                messages = {**result.faults, **result.messages}.items()
                faults = [f"{where}: {message}" for where, message in messages if message]
            if faults:
                numbers = [f"with\n{x.source}" for x in versions[at].cells if x.role == "numbers"]
                raise CourseworkError(
                    "\n".join(["The master's solutions fail.", *faults, *numbers])
                )
    print("The master's solutions earn full marks.")
