"""The parts of the book's statements, each linked to those that its proof uses."""

import re
from collections.abc import Iterable, Sequence

from lib.publishing.ledger.records import Claim, Record

STEP_KINDS = ("exact", "cited", "prose")


class Part:
    """One form of a statement, with all that the chapters recorded of it."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.records = records
        self.claim = records[0].claim
        self.proofs = self.events("proof")  # Of several, the first is counted.
        self.refutations = [x for x in self.events("counterexample") if not x["dropped"]]
        self.needs = [Claim(**used) for proof in self.proofs for used in proof["uses"]]
        self.uses: list[Part] = []  # those of `needs` that the book has

    def events(self, event: str) -> list[Record]:
        return [record for record in self.records if record["event"] == event]

    @property
    def is_proved(self) -> bool:
        """Whether it has a proof, and the book has all that this proof uses."""
        return bool(self.proofs) and len(self.uses) == len(self.needs)

    @property
    def statement(self) -> Record:
        """Its card where it is proved, if it is shown there, rather than where it is recalled."""
        homes = [proof.page for proof in self.proofs]
        return min(self.events("statement"), key=lambda x: x.page not in homes)

    @property
    def url(self) -> str:
        return f"{self.statement.page}#{self.statement['anchor']}"

    @property
    def published(self) -> str:
        """Its number in the published edition, such as "Theorem 6". It is empty if it has none."""
        if own := re.fullmatch(r"jmlr:([a-z]+)-(\d+)", self.claim.id):
            return f"{own[1].capitalize()} {own[2]}"
        return str(self.statement["published"]).removeprefix("JMLR ")

    @property
    def trusted(self) -> list[dict[str, str]]:
        return distinct(item for proof in self.proofs for item in proof["trusted"])

    @property
    def argued(self) -> list[dict[str, str]]:
        items = ((x["event"], item) for x in self.records for item in x.fields.get("argued", []))
        return distinct({"example": event, **item} for event, item in items)


def gather(records: Iterable[Record]) -> list[Part]:
    groups: dict[Claim, list[Record]] = {}
    for record in records:
        groups.setdefault(record.claim, []).append(record)
    parts = {claim: Part(group) for claim, group in groups.items()}
    for part in parts.values():
        part.uses = [parts[claim] for claim in part.needs if claim in parts]
    return list(parts.values())


def count_steps(parts: Iterable[Part]) -> dict[str, int]:
    counts = [part.proofs[0]["steps"] for part in parts if part.proofs]
    return {kind: sum(count[kind] for count in counts) for kind in STEP_KINDS}


def distinct(items: Iterable[dict[str, str]]) -> list[dict[str, str]]:
    return list({tuple(sorted(item.items())): dict(item) for item in items}.values())
