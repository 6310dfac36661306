"""A class list, and how a submission's name is matched to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lib.coursework._errors import CourseworkError
from lib.coursework._tables import Table, fold, read_table

MAX_STUDENTS = 5000
MAX_ID_BYTES = 80  # so that it fits a file's name even when every character is escaped
_IDS = (
    "studentid", "studentnumber", "studentno", "idnumber", "matrikelnummer", "id", "sisuserid",
    "userid", "username", "login", "sisloginid",
)  # fmt: skip
_EMAILS = ("email", "emailaddress", "identifier")
_NAMES = ("name", "fullname", "studentname", "student")
_FIRST = ("firstname", "givenname", "vorname")
_LAST = ("lastname", "surname", "familyname", "nachname")


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()  # the other IDs on the student's row


def read_roster(path: Path, encoding: str | None = None) -> list[Student]:
    """Read a class list from CSV, guessing its encoding unless that is given.

    Raises:
        CourseworkError: the file has no header or is over a limit, or an ID is blank or repeated.
    """
    known = {*_IDS, *_EMAILS, *_NAMES, *_FIRST, *_LAST}
    wanted = "a column called id, student, username, email or name"
    table = read_table(path, known, wanted, encoding)
    # Canvas puts this line under the header of its gradebook.
    lines = [line for line, row in table.rows.items() if fold(row[0]) != "pointspossible"]
    if not 0 < len(lines) <= MAX_STUDENTS:
        raise CourseworkError(
            f"{path} lists {len(lines)} students. The limit is 1 to {MAX_STUDENTS}."
        )
    names = _names(table)
    columns = [table.column(heading) for heading in (*_IDS, "student", *_EMAILS)]
    ids = next((column for column in (*columns, names) if any(map(column.get, lines))), names)

    students: list[Student] = []
    first_seen: dict[str, int] = {}
    for line in lines:
        where, student = f"{path}, line {line}", ids[line]
        if not student:
            raise CourseworkError(f"{where}: the ID is blank. Fill it in, or delete the row.")
        if len(student.encode()) > MAX_ID_BYTES or "\n" in student:
            raise CourseworkError(f"{where}: an ID is one line of at most {MAX_ID_BYTES} bytes.")
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student):
            raise CourseworkError(
                f"{where}: a spreadsheet rounded the ID to {student}. Format the column as text."
            )
        if (earlier := first_seen.setdefault(student.casefold(), line)) != line:
            raise CourseworkError(f"{where}: the ID {student!r} is also on line {earlier}.")
        aliases = tuple(column[line] for column in columns if column[line])
        students.append(Student(student, " ".join(names[line].split()), aliases))
    if table.guess:
        print(f"{path} was read as {table.guess}. If names look wrong, use --encoding.")
    return students


def _names(table: Table) -> dict[int, str]:
    def first_of(headings: Sequence[str]) -> dict[int, str]:
        return table.column(next((x for x in headings if table.has(x)), "absent"))

    first, last, whole = first_of(_FIRST), first_of(_LAST), first_of(_NAMES)
    return {
        line: f"{first[line]} {last[line] or whole[line]}"
        if first[line]
        else whole[line] or last[line]
        for line in table.rows
    }


def spellings(name: str) -> set[str]:
    """A name with its words in each rotation, so that "Ada King" meets Canvas's "kingada"."""
    words = [fold(word) for word in name.replace(",", " ").split()]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))} - {""}


class Directory:
    """Finds the one student whom an ID or a name means."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._indices: list[dict[str, set[Student]]] = [{}, {}, {}, {}]
        for student in students:
            keys = (
                {student.id.casefold()},
                {alias.casefold() for alias in student.aliases},
                {student.id.lstrip("0")},  # Spreadsheets drop leading zeros.
                spellings(student.name),
            )
            for index, group in zip(self._indices, keys, strict=True):
                for key in group:
                    index.setdefault(key, set()).add(student)

    def find(self, *labels: str) -> Student | None:
        for label in filter(None, labels):
            keys = (label.casefold(), label.casefold(), label.lstrip("0"), fold(label))
            for index, key in zip(self._indices, keys, strict=True):
                if len(found := index.get(key, ())) == 1:
                    return next(iter(found))
        return None
