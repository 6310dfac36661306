"""Put a student's cells back in the order of the master, however they were copied or moved."""

from dataclasses import dataclass, field

from lib.coursework._handin import Handin, NotMarked, SubmittedCell
from lib.coursework._master import CODE_STUB, WRITTEN_STUB, Cell, Master, content_id, defined_names
from lib.coursework._student import INSTRUCTIONS


@dataclass
class Work:
    """`before` maps a master's cell to the student's own code that runs just ahead of it."""

    before: dict[str, list[str]] = field(default_factory=dict)
    answers: dict[str, list[str]] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    pictures: dict[str, list[str]] = field(default_factory=dict)


def place(master: Master, handin: Handin) -> Work:
    """Sort a notebook's cells into answers, writing and other code, or raise `NotMarked`."""
    cells = [cell for cell in handin.cells if cell.source.strip() and not _only_given(cell, master)]
    homes = [_home(cell, master) for cell in cells]
    answers = [cell for cell in master.cells if cell.role == "answer"]
    chosen = {answer: _attempts(answer, cells, homes) for answer in answers}
    if not any(chosen.values()) and not any(home and home.question for home in homes):
        raise NotMarked("wrong notebook", "It holds none of this assignment's answer cells.")

    work = Work()
    for answer, positions in chosen.items():
        work.answers[answer.question] = [cells[at].source for at in positions] or [answer.released]
    answer_at = {at: answer for answer in answers[::-1] for at in chosen[answer]}
    waiting: list[str] = []
    previous = None
    for at, (cell, home) in enumerate(zip(cells, homes, strict=True)):
        edited = home is None or cell.source.strip() != home.released.strip()
        if at in answer_at:
            home = answer_at[at]
        elif home and home.role == "answer":  # a spare copy is like any cell of the student's
            if edited and cell.is_code:
                waiting.append(cell.source)
            continue
        elif edited:
            _note_writing(work, master, cell, home, previous)
            # An edited given cell runs before the master's, so that only what it adds survives.
            if cell.is_code and not (home and home.role == "written"):
                waiting.append(cell.source)
        if home:
            work.before.setdefault(home.id, []).extend(waiting)
            waiting, previous = [], home
    if previous and previous.role == "answer":
        work.answers[previous.question] += waiting
    return work


def _only_given(cell: SubmittedCell, master: Master) -> bool:
    """Whether it is the instructions, or an unedited cell that the master has since replaced."""
    if cell.source.strip() == INSTRUCTIONS or cell.label == "instructions":
        return True
    role = cell.label.partition("-")[0]
    unedited = cell.label.partition("--")[0] == content_id(role, cell.source.strip())
    return unedited and all(cell.label != other.id for other in master.cells)


def _home(cell: SubmittedCell, master: Master) -> Cell | None:
    """The master's cell that this one came from."""
    home = next((x for x in master.cells if x.id == cell.label), None)
    if home is None:
        return next((x for x in master.cells if x.released == cell.source.strip()), None)
    if home.role == "answer":  # It may be a copy that was made into another question's answer.
        names = defined_names(cell.source) & master.answer_names
        if names and not names & defined_names(home.released):
            return None
    return home


def _attempts(answer: Cell, cells: list[SubmittedCell], homes: list[Cell | None]) -> list[int]:
    """Where the cells that answer a question stand. One that was retyped is known by its names."""
    names = defined_names(answer.released)
    labelled = [at for at, home in enumerate(homes) if home is answer]
    edited = [at for at in labelled if cells[at].source.strip() != answer.released]
    finished = [at for at in edited if CODE_STUB not in cells[at].source]
    retyped = [
        at
        for at, (cell, home) in enumerate(zip(cells, homes, strict=True))
        if cell.is_code
        and (home is None or (home.role != "answer" and cell.source.strip() != home.released))
        and names & defined_names(cell.source)
    ]
    defining = [at for at in finished if names & defined_names(cells[at].source)]
    found = finished if defining else sorted({*edited, *retyped}) or labelled[:1]
    # Of several attempts, those count that the student's own check would have seen.
    checks = [
        at
        for at, x in enumerate(homes)
        if x and x.role == "check" and x.question == answer.question
    ]
    seen = [at for at in found if checks and at < checks[-1]]
    complete = [at for at in seen if at in defining or at in retyped]
    return seen if complete else found


def _note_writing(
    work: Work, master: Master, cell: SubmittedCell, home: Cell | None, previous: Cell | None
) -> None:
    """Keep any text that might be a written answer, so that the teacher sees it."""
    near = home or previous
    later = master.cells[master.cells.index(near) :] if near else master.cells
    questions = [x.question for x in later if x.role == "written"] or master.written[-1:]
    if not questions or (cell.is_code and not any(x.role == "written" for x in later[:2])):
        return
    question, text = questions[0], cell.source.replace(WRITTEN_STUB, "").strip()
    if home and home.role == "text":
        text = text.replace(home.released, "").strip()
    if text:
        text = text if home and home.role == "written" else f"[From another cell] {text}"
        work.written[question] = f"{work.written.get(question, '')}\n\n{text}".strip()
        work.pictures.setdefault(question, []).extend(cell.pictures)
