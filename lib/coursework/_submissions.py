"""Work out whose each file is, from the names that people, Canvas and Moodle give to files."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lib.coursework._archives import Entry, entries_of
from lib.coursework._errors import CourseworkError
from lib.coursework._files import student_in
from lib.coursework._handin import Handin, NotMarked, read_handin
from lib.coursework._roster import Directory, Student, spellings
from lib.coursework._tables import fold

_CANVAS = re.compile(r"(?P<name>.+?)(?P<late>_(?i:late))?_(?P<id>\d+)_\d+_.+")
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")
_MAX_NOTEBOOKS = 20  # for one student


@dataclass
class Submission:
    """One student's work. It is marked with the numbers that were drawn for `numbers_of`."""

    student: str
    name: str = ""
    handin: Handin | None = None
    fault: NotMarked | None = None
    numbers_of: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Owner:
    name: str
    system_id: str = ""  # Canvas's or Moodle's own
    late: bool = field(default=False, compare=False)


def collect(
    source: Path, out: Path, assignment: str, roster: Sequence[Student]
) -> list[Submission]:
    """A submission for everyone who is on the roster or has handed something in."""
    directory, found = Directory(roster), {x.id: Submission(x.id, x.name) for x in roster}
    with entries_of(source, skip=out) as entries:
        owners = _by_owner(_unwrapped(entries, assignment, source.is_file()))
        if not any(entry.is_notebook for files in owners.values() for entry in files):
            raise CourseworkError(f"{source} holds no .ipynb file.")
        namesakes = Counter(owner.name.casefold() for owner in owners)
        files_of: dict[str, list[Entry]] = {}
        from_a_system = set()
        for owner, files in owners.items():
            number, unique = owner.system_id, namesakes[owner.name.casefold()] == 1
            # Moodle numbers the participants of each assignment afresh, so that is no student ID.
            moodle = _MOODLE.fullmatch(files[0].parts[0])
            label = f"Participant {number}" if moodle else number
            # The name comes first, since a system's number may equal some other student's ID.
            listed = directory.find(owner.name if unique or not number else "", label)
            student = listed.id if listed else owner.name
            if not listed and number and not unique:
                student = f"{owner.name}_{number}"
            submission = found.setdefault(student, Submission(student))
            if roster and not listed:
                submission.notes.append("Not on the roster.")
            if owner.late:
                submission.notes.append("Canvas marks it late.")
            files_of.setdefault(student, []).extend(files)
            if number and not listed:
                from_a_system.add(student)
        for student, submission in found.items():
            try:
                submission.handin = _choose(files_of.get(student, []), assignment, submission.notes)
            except NotMarked as fault:
                submission.fault = fault
    _settle_numbers([*found.values()], from_a_system, {student.id for student in roster})
    return [*found.values()]


def _unwrapped(entries: list[Entry], assignment: str, zipped: bool) -> list[Entry]:
    """Drop a folder that holds everything, unless it looks like one student's."""
    notebooks = [entry.parts for entry in entries if entry.is_notebook]
    tops = {entry.parts[0] for entry in entries if entry.is_notebook or len(entry.parts) > 1}
    if len(tops) != 1 or not notebooks or len(notebooks[0]) == 1:
        return entries
    ones_own = any(parts[1].startswith(assignment) for parts in notebooks)
    alone = len(notebooks) == 1 and not zipped and not _CANVAS.fullmatch(notebooks[0][1])
    if ones_own or alone or _MOODLE.fullmatch(notebooks[0][0]):
        return entries
    inner = [replace(entry, parts=entry.parts[1:]) for entry in entries if len(entry.parts) > 1]
    return _unwrapped(inner, assignment, zipped)


def _by_owner(entries: list[Entry]) -> dict[_Owner, list[Entry]]:
    owners: dict[_Owner, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: entry.parts):
        top, is_file = entry.parts[0], len(entry.parts) == 1 and entry.open is not None
        if match := _MOODLE.fullmatch(top):
            owner = _Owner(student_in(match["name"]), match["id"])
        elif is_file and (match := _CANVAS.fullmatch(top)):
            owner = _Owner(student_in(match["name"]), match["id"], bool(match["late"]))
        elif is_file and not entry.is_notebook:
            print(f"Skipped {top!r}, which is not a notebook.")
            continue
        else:
            owner = _Owner(student_in(top[: -len(".ipynb")] if is_file else top))
        owners.setdefault(owner, []).append(entry)
    return owners


def _choose(files: list[Entry], assignment: str, notes: list[str]) -> Handin:
    """The one notebook that holds the student's work. Between two that differ, we do not guess."""
    notebooks = [entry for entry in files if entry.is_notebook]
    if not notebooks:
        others = [entry.parts[-1] for entry in files if entry.open][:3]
        raise NotMarked(
            "missing", f"No notebook, only {', '.join(others)}." if others else "No notebook."
        )
    if len(notebooks) > _MAX_NOTEBOOKS:
        raise NotMarked("too large", f"It is over the limit of {_MAX_NOTEBOOKS} notebooks.")
    handins: dict[str, Handin] = {}
    faults: dict[str, NotMarked] = {}
    for entry in notebooks:
        name = "/".join(entry.parts[1:] or entry.parts)
        try:
            handin = read_handin(entry.read())
            if (other := handin.stamp.get("assignment", assignment)) != assignment:
                raise NotMarked("wrong notebook", f"It is the notebook for {other}.")
            if handin not in handins.values():
                handins[name if name not in handins else f"{name} (again)"] = handin
        except NotMarked as fault:
            faults[name] = fault
    damaged = [fault for fault in faults.values() if fault.status != "wrong notebook"]
    worked = {name: handin for name, handin in handins.items() if not handin.untouched}
    released = {name: handin for name, handin in worked.items() if handin.stamp}
    if not handins or (damaged and not released):  # The damaged file may be the real work.
        raise (damaged or [*faults.values()])[0]
    chosen = released or worked or dict([*handins.items()][:1])
    if len(chosen) > 1:
        raise NotMarked("several notebooks", f"Keep only one of {', '.join(chosen)}.")
    [(name, handin)] = chosen.items()
    if len(notebooks) > 1:
        notes.append(f"Marked {name}, of {len(notebooks)} notebooks.")
    return handin


def _settle_numbers(
    submissions: list[Submission], from_a_system: set[str], listed: set[str]
) -> None:
    """A student is marked with their own numbers, whoever's notebook they hand in.

    Only when the file's name gives no ID does the notebook itself say whose it is.
    """
    stamps = {x.student: x.handin.stamp if x.handin else {} for x in submissions}
    holders = Counter(stamp.get("student") for stamp in stamps.values())
    for submission in submissions:
        student, stamp = submission.student, stamps[submission.student]
        released_to = stamp.get("student", student)
        same = student.casefold().lstrip("0") == released_to.casefold().lstrip("0")
        same |= fold(student) in spellings(stamp.get("name", ""))
        trusted = student not in listed and (same or student in from_a_system)
        submission.numbers_of = released_to if trusted else student
        if submission.numbers_of != released_to:
            submission.notes.append(
                f"Released to {released_to}, but marked with {student}'s numbers."
            )
        elif trusted and not same and holders[released_to] > 1:
            submission.notes.append(f"One of several notebooks released to {released_to}.")
