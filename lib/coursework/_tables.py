"""Read CSV files as spreadsheets save them, and write ones that spreadsheets open as text."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lib.coursework._errors import CourseworkError

MAX_MEGABYTES = 10
_HEADER_WITHIN = 30  # lines
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_FORMULA = re.compile(r"'*\s*[=+\-@]")


@dataclass(frozen=True)
class Table:
    """`rows` maps line numbers to cells. `guess` is the encoding, if it had to be guessed."""

    headings: list[str]
    rows: dict[int, list[str]]
    guess: str = ""

    def has(self, name: str) -> bool:
        return self._position(name) is not None

    def column(self, name: str) -> dict[int, str]:
        """A column by line number. It is blank if the table lacks it."""
        at = self._position(name)
        return {line: "" if at is None else row[at] for line, row in self.rows.items()}

    def _position(self, name: str) -> int | None:
        if name in self.headings:  # The questions `q1-1` and `q11` fold to the same.
            return self.headings.index(name)
        return next((at for at, x in enumerate(self.headings) if fold(x) == fold(name)), None)


def fold(text: str) -> str:
    """Text without case, accents, spaces or punctuation, for comparing."""
    return "".join(x for x in unicodedata.normalize("NFKD", text).casefold() if x.isalnum())


def read_table(
    path: Path, expected: Iterable[str], wanted: str, encoding: str | None = None
) -> Table:
    """The rows under the header, which is the line with the most of the `expected` headings.

    `wanted` says in words what a header needs, for the error if there is none.
    """
    with path.open("rb") as file:
        raw = file.read(MAX_MEGABYTES * 2**20 + 1)
    if len(raw) > MAX_MEGABYTES * 2**20:
        raise CourseworkError(f"{path} is over the limit of {MAX_MEGABYTES} MB.")
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseworkError(f"{path} is a workbook. Save it as CSV.")
    try:
        guess = "" if encoding else _encoding(raw)
        text = raw.decode(encoding or guess).lstrip("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise CourseworkError(f"{path} is not readable text ({error}). Save it as UTF-8.") from None
    lines = io.StringIO(unicodedata.normalize("NFC", text), newline=None).readlines()
    folded = set(map(fold, expected))

    def headings(place: tuple[int, str]) -> list[str]:
        at, delimiter = place
        return [x.strip() for x in next(csv.reader([lines[at][:50_000]], delimiter=delimiter))]

    def merit(place: tuple[int, str]) -> tuple[int, int, int]:
        found = [fold(heading) for heading in headings(place)]
        known = sum(heading in folded for heading in found)
        # A title such as "Students" fills one cell, where a header fills several.
        return known and known + (sum(map(bool, found)) > 1), -place[0], len(found)

    places = [(at, mark) for at in range(len(lines[:_HEADER_WITHIN])) for mark in ",;\t|"]
    best = max(places, key=merit, default=None)
    if best is None or not merit(best)[0]:
        raise CourseworkError(f"{path} has no header row. It needs {wanted}.")
    header = headings(best)
    rows = _rows(path, lines, *best, [*map(fold, header)])
    return Table(header, rows, "" if guess.startswith("utf") else guess)


def _rows(
    path: Path, lines: list[str], start: int, delimiter: str, header: list[str]
) -> dict[int, list[str]]:
    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
    rows, line = {}, start + 2
    try:
        for cells in reader:
            row = [_unguarded(cell.strip().strip("\u200b\ufeff\x1a")) for cell in cells]
            if any(row[len(header) :]):
                raise csv.Error(f"it has more cells than the header. Quote any {delimiter!r}")
            if any("\n" in cell for cell in row) and _unclosed(lines[line - 1 :]):
                raise csv.Error("a quotation mark is never closed")
            if any(row) and [*map(fold, row)] != header:
                rows[line] = (row + [""] * len(header))[: len(header)]
            line = start + 2 + reader.line_num
    except csv.Error as error:
        raise CourseworkError(f"{path}, line {line}: {error}.") from None
    return rows


def _unclosed(lines: list[str]) -> bool:
    return sum(line.count('"') for line in lines[:200]) == 1


def _encoding(raw: bytes) -> str:
    for mark, name in _MARKS.items():
        if raw.startswith(mark):
            return name
    if 5 * raw[:200].count(0) > len(raw[:200]):
        return "utf-16-le" if raw[1:200:2].count(0) > raw[:200:2].count(0) else "utf-16-be"
    # Detectors need more text than a class list has, so try the usual Latin code pages first.
    for name in ("utf-8", "cp1252", "mac-roman", "cp1250", "cp850"):
        try:
            text = raw.decode(name)
        except UnicodeDecodeError:
            continue
        if name == "utf-8" or _looks_latin(text):
            return name
    from charset_normalizer import from_bytes

    best = from_bytes(raw).best()
    return best.encoding if best else "utf-8"


def _looks_latin(text: str) -> bool:
    """Whether the accented letters stand where they could in a name."""
    for word in re.findall(r"[A-Za-z\x80-\U0010ffff]+", re.sub("[\xa0’–]", " ", text)):
        if not word.isascii():
            cased = word.islower() or word.isupper() or word.istitle() or word[2:].istitle()
            if not (word.isalpha() and cased) or re.search(r"[^A-Za-z]{4}", word):
                return False
    return True


def _unguarded(cell: str) -> str:
    if as_text := re.fullmatch(r'="([^"]*)"', cell):  # how some systems protect leading zeros
        return as_text[1]
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def table_text(rows: Iterable[Sequence[str]]) -> str:
    """CSV in which an apostrophe guards each cell that a spreadsheet would run as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([f"'{x}" if _FORMULA.match(x) else x for x in row] for row in rows)
    return text.getvalue()
