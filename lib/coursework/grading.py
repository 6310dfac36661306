"""`proofbook grade`: from submissions to grades.csv and feedback."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

import lib
from lib.coursework._batch import marking
from lib.coursework._errors import CourseworkError
from lib.coursework._feedback import write_pages
from lib.coursework._files import write_atomically
from lib.coursework._gradebook import STATE, Gradebook
from lib.coursework._handin import NotMarked
from lib.coursework._limits import Limits
from lib.coursework._master import Master, read_master
from lib.coursework._numbers import PUBLIC_KEY, student_key
from lib.coursework._outcome import Outcome, Record
from lib.coursework._placing import place
from lib.coursework._roster import Student, read_roster
from lib.coursework._seed import Seed, seed_check
from lib.coursework._student import with_numbers
from lib.coursework._submissions import Submission, collect

__all__ = ["Limits", "Seed", "grade", "read_roster"]


def grade(
    path: Path,
    source: Path,
    out: Path,
    roster: Sequence[Student],
    seed: Seed,
    limits: Limits,
    jobs: int = 0,
) -> None:
    """Mark the submissions in `source` against the master at `path`, and report as it goes.

    Args:
        source: a folder, a zip or one notebook.
        out: gets grades.csv, marks.csv and the feedback. The teacher's marks there are kept.
        roster: the class, which may be empty.
        jobs: the notebooks to run at once; 0 fits that to the machine.

    Raises:
        CourseworkError: an input or `out` cannot be used; or, once everything is written, some
            notebook has the status "grader error".
    """
    master = read_master(path)
    if out.resolve() == source.resolve() or out.is_file():
        raise CourseworkError(f"Cannot write to {out}. Give --out a folder of its own.")
    submissions = collect(source, out, master.name, roster)
    secret = _secret(master, submissions, seed)
    Gradebook(out, master)  # It refuses a folder that is not ours before anything is put there.
    (out / STATE).mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / STATE / "lock").acquire(timeout=0)
    except Timeout:
        raise CourseworkError(f"Another run is grading into {out}.") from None
    with lock:
        gradebook, records = Gradebook(out, master), [*map(Record, submissions)]
        gradebook.entries({x.student for x in submissions})  # A mistyped mark is reported at once.
        try:
            _run(master, records, secret, out / STATE / "outcomes", limits, jobs)
        finally:
            grades = gradebook.update(records)
            write_pages(out, master, grades)

    for row in grades:
        if row.notes:
            print(f"{row.student}: {row.status}. {' '.join(row.notes)}")
    statuses = Counter(row.status for row in grades)
    print(f"{out / 'grades.csv'}: {', '.join(f'{n} {status}' for status, n in statuses.items())}.")
    if statuses["needs manual marking"]:
        print(f"Read {out / 'written.html'}, fill in {out / 'marks.csv'}, and run this again.")
    if statuses["grader error"]:
        raise CourseworkError("Some notebooks were not marked, through no fault of theirs.")


def _secret(master: Master, submissions: list[Submission], seed: Seed) -> str | None:
    """The seed, if the class has its own numbers. No one notebook can decide that."""
    stamps = [x.handin.stamp for x in submissions if x.handin and x.handin.stamp]
    checks = [stamp["seed_check"] for stamp in stamps if "seed_check" in stamp]
    secret = None
    if seed.given or (checks and 2 * len(checks) >= len(stamps)):
        secret = seed.read()
        if checks and seed_check(secret, master.name) not in checks:
            raise CourseworkError(
                "These notebooks come from another seed. Give it with --seed or --seed-file."
            )
    expected = secret and seed_check(secret, master.name)
    for submission in submissions:
        stamp = submission.handin.stamp if submission.handin else {}
        if secret and submission.handin and not stamp:
            whose = submission.numbers_of
            submission.notes.append(f"Its metadata is lost. It is marked with {whose}'s numbers.")
        elif stamp and stamp.get("seed_check") != expected:
            numbers = "this student's own" if secret else "the public"
            submission.notes.append(
                f"It is from another release, but marked with {numbers} numbers."
            )
    return secret


def _run(
    master: Master,
    records: list[Record],
    secret: str | None,
    store: Path,
    limits: Limits,
    jobs: int,
) -> None:
    """Fill in the records. An outcome is stored under a digest of all that it depends on."""
    library = _library_digest()
    tasks, waiting = [], []
    for record in records:
        submission = record.submission
        if submission.handin is None:
            continue
        key = student_key(secret, master.name, submission.numbers_of) if secret else PUBLIC_KEY
        own = with_numbers(master, key)
        try:
            record.work = work = place(own, submission.handin)
        except NotMarked as fault:
            submission.fault = fault
            continue
        inputs = repr((library, limits, own, work.before, work.answers, submission.student))
        file = store / f"{hashlib.sha256(inputs.encode()).hexdigest()[:32]}.json"
        try:
            record.outcome = Outcome(**json.loads(file.read_bytes()))
        except (OSError, ValueError, TypeError):
            tasks.append((own, work))
            waiting.append((record, file))

    kept = sum(record.outcome is not None for record in records)
    print(f"Running {len(tasks)} notebooks; {kept} are unchanged since an earlier run.", flush=True)
    with marking(tasks, limits, jobs) as results:
        for count, (at, result) in enumerate(results, 1):
            record, file = waiting[at]
            if isinstance(result, NotMarked):
                record.submission.fault = result
            else:
                write_atomically(file, json.dumps(asdict(result)))
                record.outcome = result
            print(f"[{count}/{len(tasks)}] {record.submission.student}", flush=True)


def _library_digest() -> str:
    files = sorted(Path(lib.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
