"""The records that ``lib.proof`` leaves in the metadata of a cell's outputs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from lib.publishing.chapters import Chapter


class Claim(NamedTuple):
    """One part of a statement, with the hash of its hypotheses and conclusion."""

    id: str
    part: str
    fingerprint: str

    def __str__(self) -> str:
        return f"{self.id} ({self.part})" if self.part else self.id


@dataclass(frozen=True)
class Record:
    """One event, with its line in the source, its page, that page's title, and its HTML."""

    fields: dict[str, Any]
    where: str
    page: str
    chapter: str = ""
    card: str = ""

    def __getitem__(self, name: str) -> Any:
        return self.fields[name]

    @property
    def claim(self) -> Claim:
        return Claim(self["id"], self["part"], self["fingerprint"])


def collect(chapters: Iterable[Chapter]) -> list[Record]:
    """Every record in the outputs of ``chapters``, in reading order."""
    records = []
    for chapter in chapters:
        page, title = f"{chapter.name}.html", chapter.title
        for index, cell in enumerate(chapter.notebook.cells):
            for output in cell.get("outputs", []):
                if fields := output.get("metadata", {}).get("proofcheck"):
                    card = output.data.get("text/html", "")
                    records.append(Record(fields, chapter.locate(index), page, title, card))
    return records
