"""A page for each student, and one on which the teacher reads the written answers."""

import os
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from lib.coursework._files import file_name, write_atomically
from lib.coursework._master import Master
from lib.coursework._outcome import Grade, number

_SIGNATURE = '<meta name="generator" content="proofbook grade">'
_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2rem; border-bottom: 1px solid #8886 }
th, td { text-align: left; padding: .15rem 2rem .15rem 0 }
pre, blockquote, .passed, .failed { white-space: pre-wrap; overflow-wrap: anywhere }
pre, blockquote { background: #8882; padding: .6rem .8rem; margin: .6rem 0; border-radius: 4px }
pre { font-size: 14px }
.passed, .failed { border-left: 4px solid #2a8a4a; padding-left: .8rem }
.failed { border-color: #c8402f }
img { max-width: 100%; background: white }
"""


def write_pages(out: Path, master: Master, grades: Sequence[Grade]) -> None:
    pages = {out / "feedback" / f"{file_name(grade.student)}.html": grade for grade in grades}
    for old in set((out / "feedback").glob("*.html")) - set(pages):
        if _SIGNATURE.encode() in old.read_bytes():
            old.unlink()
    for path, grade in pages.items():
        write_atomically(path, _page(f"{master.name}: {_who(grade)}", _feedback(master, grade)))
    if master.written:
        title = f"{master.name}: written answers"
        write_atomically(out / "written.html", _page(title, _written(master, grades)))


def _page(title: str, body: Iterable[str]) -> str:
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">{_SIGNATURE}',
            f"{_tag('title', title)}<style>{_STYLE}</style>{_tag('h1', title)}",
            *body,
            "</html>\n",
        ]
    )


def _tag(name: str, text: str, kind: str = "") -> str:
    attribute = f" class={kind}" if kind else ""
    return f"<{name}{attribute}>{escape(text)}</{name}>"


def _quote(text: str) -> str:
    """Markdown as it was typed, with the lines of a paragraph joined."""
    return _tag("blockquote", re.sub(r"(?<=\S)\n(?![\s*+|#>-]|\d+[.)] |\$\$)", " ", text))


def _pictures(addresses: Iterable[str], description: str) -> list[str]:
    return [f'<p><img src="{escape(x)}" alt="{description}"></p>' for x in addresses]


def _who(grade: Grade) -> str:
    name = grade.record.submission.name
    return f"{name} ({grade.student})" if name not in ("", grade.student) else grade.student


def _mark(master: Master, grade: Grade, question: str) -> str:
    most = number(master.points[question])
    if question in grade.marks:
        return f"{number(grade.marks[question])} of {most}"
    return f"not yet marked, of {most}"


def _feedback(master: Master, grade: Grade) -> Iterable[str]:
    work, outcome = grade.record.work, grade.record.outcome
    if grade.score is None:
        yield _tag("p", f"Not marked: {grade.status}. {grade.notes[0]}", "failed")
        return
    total = f"{number(grade.score)} of {number(sum(master.points.values()))} points"
    if grade.status != "graded":
        total += " so far. Your teacher has still to mark the rest"
    yield _tag("p", f"{total}.")
    marks = {question: _mark(master, grade, question) for question in master.points}
    rows = [f"<tr>{_tag('td', name)}{_tag('td', mark)}</tr>" for name, mark in marks.items()]
    yield f"<table><tr><th>Question</th><th>Points</th></tr>{''.join(rows)}</table>"
    if outcome and outcome.faults:
        yield _tag("h2", "Cells that failed to run")
        for first_line, fault in outcome.faults.items():
            yield _tag("pre", f"{first_line} …") + _tag("p", fault, "failed")
    for question, mark in marks.items():
        yield _tag("h2", f"{question}: {mark}")
        yield from (_tag("pre", source) for source in work.answers.get(question, []))
        if question in master.written and outcome:
            yield _quote(work.written.get(question, "No answer."))
            yield from _pictures(work.pictures.get(question, []), "A picture in the answer")
        for cell in master.cells:
            if outcome and cell.role == "check" and cell.question == question:
                message = outcome.messages[cell.id]
                earned = f"{number(outcome.points[cell.id])} of {number(cell.points)}"
                yield _tag(
                    "p", f"{earned}. {message or 'Passed.'}", "failed" if message else "passed"
                )
        if comment := grade.comments[question]:
            yield _tag("p", "Your teacher writes:") + _quote(comment)
    if outcome and (figures := [x for group in outcome.figures.values() for x in group]):
        yield _tag("h2", "Your experiments")
        yield from _pictures(figures, "A figure drawn by an experiment")


def _written(master: Master, grades: Sequence[Grade]) -> Iterable[str]:
    yield _tag("p", "This page holds the model answers, so keep it from students.")
    yield _tag("p", "Type marks and comments into marks.csv, then run the same command again.")
    for before, cell in zip((None, *master.cells), master.cells, strict=False):
        if cell.role != "written":
            continue
        yield _tag("h2", f"{cell.question}, out of {number(cell.points)}")
        if before and before.role == "text":
            yield _tag("p", before.source)
        yield _tag("h3", "Model answer") + _quote(cell.source)
        for grade in grades:
            if answer := grade.record.work.written.get(cell.question):
                link = f"feedback/{quote(os.fsencode(file_name(grade.student)))}.html"
                mark = _mark(master, grade, cell.question)
                yield f'<h3><a href="{link}">{escape(_who(grade))}</a>: {mark}</h3>'
                yield _quote(answer)
                yield from _pictures(grade.record.work.pictures[cell.question], "A picture in it")
