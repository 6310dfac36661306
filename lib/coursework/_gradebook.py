"""grades.csv, and the teacher's own marks, which every regrading keeps."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lib.coursework._errors import CourseworkError
from lib.coursework._files import write_atomically
from lib.coursework._master import COLUMNS, Master
from lib.coursework._outcome import Grade, Record, number
from lib.coursework._roster import Directory, Student
from lib.coursework._tables import Table, read_table, table_text

FORMAT = 1
STATE = ".proofbook"
_MARK_COLUMNS = ("student", "question", "mark", "out_of", "comment")
Key = tuple[str, str]  # a student and a question


@dataclass
class _Entry:
    mark: float | None = None
    comment: str = ""


class Gradebook:
    """The teacher types marks into marks.csv. Any that are typed into grades.csv move there."""

    def __init__(self, out: Path, master: Master) -> None:
        self._master, self._points = master, master.points
        self._grades, self._marks = out / "grades.csv", out / "marks.csv"
        self._path = out / STATE / "gradebook.json"
        # `shown` has the values last written to grades.csv, by which an edit is recognised, and
        # `read` has a digest of each written answer as it was when it got its mark.
        self._state: dict[str, Any] = {
            "format": FORMAT,
            "assignment": master.name,
            "shown": {},
            "read": {},
        }
        if self._path.exists():
            self._state = self._load()
        elif self._grades.exists():
            raise CourseworkError(f"{self._grades} is not from this command. Choose another --out.")

    def _load(self) -> dict[str, Any]:
        try:
            state = dict(json.loads(self._path.read_bytes()))
            stored, assignment = state["format"], state["assignment"]
        except (ValueError, KeyError, TypeError):
            raise CourseworkError(
                f"{self._path} is damaged. Copy marks.csv to a new --out folder, and grade there."
            ) from None
        if stored != FORMAT:
            raise CourseworkError(f"{self._path} is from a later release of proofbook.")
        if assignment != self._master.name:
            raise CourseworkError(f"{self._grades} is for {assignment}. Choose another --out.")
        return state

    def update(self, records: Sequence[Record]) -> list[Grade]:
        """Join the records with the teacher's marks, and write both files."""
        students = {*self._state["shown"], *(record.submission.student for record in records)}
        entries = self.entries(students)
        grades = [self._grade(record, entries) for record in records]
        rows = [
            (student, question, number(x.mark), number(self._points.get(question)), x.comment)
            for (student, question), x in sorted(entries.items(), key=lambda item: item[0][::-1])
        ]
        # The byte-order mark is for Excel. Scripts read grades.csv, and it would trip them.
        write_atomically(self._marks, table_text([_MARK_COLUMNS, *rows]), "utf-8-sig")

        new = {x.student: {name: [x.marks.get(name)] for name in self._points} for x in grades}
        for student, values in new.items():  # If we are killed here, either table may be on disk.
            shown = self._state["shown"].setdefault(student, {})
            for question, value in values.items():
                shown[question] = shown.get(question, []) + value
        write_atomically(self._path, json.dumps(self._state))
        write_atomically(self._grades, table_text([self._header(), *map(self._row, grades)]))
        self._state["shown"] |= new
        write_atomically(self._path, json.dumps(self._state))
        return grades

    def _header(self) -> list[str]:
        return ["student", "status", "score", "max_score", *self._points, "name", "note"]

    def _row(self, grade: Grade) -> list[str]:
        numbers = [grade.score, sum(self._points.values()), *map(grade.marks.get, self._points)]
        name = grade.record.submission.name
        return [grade.student, grade.status, *map(number, numbers), name, " ".join(grade.notes)]

    def _grade(self, record: Record, entries: dict[Key, _Entry]) -> Grade:
        submission, outcome, student = record.submission, record.outcome, record.submission.student
        marks: dict[str, float] = {}
        notes = [*submission.notes]
        for cell in self._master.cells if outcome else ():
            if outcome and cell.role == "check":
                marks[cell.question] = marks.get(cell.question, 0) + outcome.points[cell.id]
            elif cell.role == "written" and cell.question not in record.work.written:
                marks[cell.question] = 0
            elif cell.role == "written":
                entries.setdefault((student, cell.question), _Entry())
        comments = {}
        for question in self._points:
            entry = entries.get((student, question), _Entry())
            comments[question] = entry.comment
            if entry.mark is not None:
                marks[question] = entry.mark
                if question not in self._master.written:
                    notes.append(f"The teacher set the mark for {question}.")
            if outcome and self._changed(record, question, entry.mark):
                notes.append(f"The answer to {question} has changed since it was marked.")

        if len(marks) == len(self._points):
            return Grade(record, "graded", sum(marks.values()), marks, comments, notes)
        if outcome:
            return Grade(
                record, "needs manual marking", sum(marks.values()), marks, comments, notes
            )
        fault = submission.fault
        status, note = (fault.status, fault.note) if fault else ("pending", "Not yet run.")
        return Grade(record, status, None, marks, comments, [note, *notes])

    def _changed(self, record: Record, question: str, mark: float | None) -> bool:
        """Whether an answer differs from the one that the teacher had when choosing this mark."""
        answer = record.work.written.get(question) or record.work.answers.get(question)
        digest = hashlib.sha256(repr(answer).encode()).hexdigest()[:16]
        read = self._state["read"].setdefault(record.submission.student, {})
        old_digest, old_mark = read.get(question, (digest, None))
        if mark is not None and old_mark in (None, mark):
            digest, changed = old_digest, digest != old_digest
        else:
            changed = False
        read[question] = (digest, mark)
        return changed

    def entries(self, students: set[str]) -> dict[Key, _Entry]:
        """The teacher's marks and comments. It raises if any cannot be understood."""
        entries = self._in_marks_csv(students) if self._marks.exists() else {}
        if self._grades.exists():
            self._add_edits_of_grades_csv(entries, students)
        return entries

    def _in_marks_csv(self, students: set[str]) -> dict[Key, _Entry]:
        table = _read(self._marks, _MARK_COLUMNS, needed=3)
        questions, marks, comments = map(table.column, ("question", "mark", "comment"))
        entries: dict[Key, _Entry] = {}
        for line, student in _owners(table, students).items():
            if not (marks[line] or comments[line]):
                continue
            where, question = f"{self._marks}, line {line}", questions[line]
            if question not in self._points:
                raise CourseworkError(f"{where}: there is no question {question!r}.")
            entry = _Entry(self._parse(marks[line], question, where), comments[line])
            if student not in students:
                print(f"{where}: {student!r} has no submission here. The mark is kept.")
            if entries.setdefault((student, question), entry) != entry:
                raise CourseworkError(f"{where}: {student} has two marks for {question}.")
        return entries

    def _add_edits_of_grades_csv(self, entries: dict[Key, _Entry], students: set[str]) -> None:
        table = _read(self._grades, COLUMNS, needed=1)
        owners = _owners(table, students)
        for question in self._points:
            for line, text in table.column(question).items():
                where = f"{self._grades}, line {line}"
                shown = self._state["shown"].get(owners[line], {}).get(question, [])
                if not text or text.replace(",", ".") in map(number, shown):
                    continue
                if (mark := self._parse(text, question, where)) in shown:
                    continue
                entry = entries.setdefault((owners[line], question), _Entry())
                if entry.mark not in (None, mark, *shown):
                    raise CourseworkError(
                        f"{where}: {question} is {text} here, but {number(entry.mark)} in "
                        "marks.csv. Make them agree."
                    )
                entry.mark = mark

    def _parse(self, text: str, question: str, where: str) -> float | None:
        if not text:
            return None
        most, decimal = number(self._points[question]), text.replace(",", ".")
        # The most is taken as it is printed, since checks worth 0.1 and 0.7 sum to under 0.8.
        if not re.fullmatch(r"\d*\.?\d+", decimal) or float(decimal) > float(most):
            raise CourseworkError(
                f"{where}: the mark for {question} is a number from 0 to {most}, not {text!r}."
            )
        return float(decimal)


def _owners(table: Table, students: set[str]) -> dict[int, str]:
    """The student on each line, even if a spreadsheet has dropped the zeros from an ID."""
    directory = Directory([Student(student) for student in students])
    return {
        line: label if label in students else (directory.find(label) or Student(label)).id
        for line, label in table.column("student").items()
    }


def _read(path: Path, columns: Sequence[str], needed: int) -> Table:
    wanted = f"the columns {', '.join(columns[:needed])}"
    table = read_table(path, columns, wanted)
    if not all(map(table.has, columns[:needed])):
        raise CourseworkError(f"{path} needs {wanted}.")
    return table
