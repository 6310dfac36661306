"""The ledger: one row a statement, summed from the records that the chapters left."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from lib.publishing.ledger.parts import Part, count_steps, distinct, gather
from lib.publishing.ledger.records import Record
from lib.publishing.ledger.summaries import Summary

FORMAT = 1

_MAIN = ("", "corrected")  # The parts that state a claim, unless its summary names some.


class Support:
    """Parts of a statement that are counted together, and all that they use, directly or not."""

    def __init__(self, row: "Row", parts: Sequence[Part]) -> None:
        self.row, self.parts = row, parts
        self.key = parts[0].statement["anchor"]
        self.title, self.page = parts[0].statement["title"], parts[0].statement.page
        self.uses = pending = {used for part in parts for used in part.uses} - {*parts}
        self.beneath: set[Part] = set()
        while pending:
            self.beneath |= pending
            pending = {used for part in pending for used in part.uses} - {*parts, *self.beneath}
        self.steps, self.inherited = count_steps(parts), count_steps(self.beneath)

    @property
    def standing(self) -> str:
        """The weakest kind of step in these parts or beneath them."""
        if not all(part.is_proved for part in [*self.parts, *self.beneath]):
            return "unproved"
        weak = (kind for kind in ("prose", "cited") if self.steps[kind] or self.inherited[kind])
        return next(weak, "checked")

    def as_json(self) -> dict[str, Any]:
        ids = {part.claim.id for part in self.beneath} - {self.row.id}
        return {"rests_on": sorted(ids), "inherited": self.inherited, "standing": self.standing}


class Row:
    """A statement. ``claim`` is what the paper claims, and ``others`` each other proved part."""

    def __init__(self, parts: Sequence[Part], summary: Summary) -> None:
        self.id, self.parts, self.summary = parts[0].claim.id, parts, summary
        true = [part for part in parts if part.statement["role"] != "printed"]
        named = [part for part in true if part.claim.part in (summary.parts or _MAIN)]
        self.claim = Support(self, named or true or parts)
        others = [part for part in parts if part.proofs and part not in self.claim.parts]
        self.others = [Support(self, [part]) for part in others]
        self.main = self.claim.parts[0]
        self.title: str = self.main.statement["title"]
        self.verdict: str = self.main.statement["verdict"]
        self.reconstructed = any(part.statement["reconstructed"] for part in parts)
        cards = sorted(self.events("statement"), key=lambda x: x["verdict"] != self.verdict)
        self.errata = distinct(card["erratum"] for card in cards if card["erratum"])
        self.refuted = [part for part in parts if part.refutations]
        # A counterexample to a step of the proof, or to a remark, leaves the statement standing.
        self.is_false = any(part.claim.part not in summary.asides for part in self.refuted)
        self.published: list[dict[str, str]] = []

    def events(self, event: str) -> list[Record]:
        return [record for part in self.parts for record in part.events(event)]

    def as_json(self) -> dict[str, Any]:
        """The fields are described in ``docs/building.md``."""
        summary = self.summary
        return {
            "id": self.id,
            "page": (self.events("proof") or self.events("statement"))[0].page,
            "url": self.main.url,
            "title": self.title,
            "source": self.main.statement["source"],
            "verdict": self.verdict,
            "repairs": summary.repairs,
            "published": self.published,
            "summary": {"says": summary.says, "proves": summary.proves, "differs": summary.differs},
            "claim": [part.claim.part for part in self.claim.parts],
            "added": summary.added,
            "asides": summary.asides,
            "edition": summary.edition,
            "confirmed": summary.confirmed,
            "reconstructed": self.reconstructed,
            "steps": count_steps(self.parts),
            "symbolic": len(self.events("symbolic")),
            "numerical": len(self.events("numerical")),
            "counterexamples": len(self.events("counterexample")),
            "uses": sorted({used.id for part in self.parts for used in part.needs} - {self.id}),
            "trusted": distinct(item for part in self.parts for item in part.trusted),
            "erratum": next(iter(self.errata), None),
            "errata": self.errata,
            "parts": [self._part_as_json(part) for part in self.parts],
            "refuted": [part.claim.part for part in self.refuted],
            **self.claim.as_json(),
        }

    def _part_as_json(self, part: Part) -> dict[str, Any]:
        return {
            **{field: part.statement[field] for field in ("part", "title", "role", "hypotheses")},
            "url": part.url,
            "published": part.published,
            "steps": count_steps([part]),
            "trusted": part.trusted,
            "argued": part.argued,
            **Support(self, [part]).as_json(),
        }


class Ledger:
    """The rows, and the same results split by the edition of the paper that has them."""

    def __init__(self, records: Sequence[Record], summaries: Mapping[str, Summary]) -> None:
        self.parts, self.summaries = gather(records), summaries
        self.chapters = {record.page: record.chapter for record in records}
        self.rows: list[Row] = []
        self.published: list[Row] = []  # only the parts that the published edition has
        self.early_only: list[Row] = []  # only the other parts, of a paper with two editions
        shown = [part for part in self.parts if part.events("statement")]
        for name in dict.fromkeys(part.claim.id for part in shown):
            parts = [part for part in shown if part.claim.id == name]
            summary = summaries.get(name, Summary())
            self.rows.append(row := Row(parts, summary))
            if later := [part for part in parts if part.published]:
                self.published.append(other := Row(later, summary.published or summary))
                label, note = later[0].published, summary.edition or other.summary.differs
                entry = {"label": label, "verdict": other.verdict, "note": note}
                row.published = other.published = [entry]
            if summary.edition and (earlier := [part for part in parts if not part.published]):
                self.early_only.append(Row(earlier, summary))
        self.supports = [x for row in self.rows for x in (row.claim, *row.others)]

    def as_text(self) -> str:
        ledger = {"format": FORMAT, "statements": [row.as_json() for row in self.rows]}
        return json.dumps(ledger, indent=2, ensure_ascii=False) + "\n"
