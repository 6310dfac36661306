"""The layout of a proof map: a list of statements, with a drawing of arrows beside it.

A result's claim is one entry, and each of its other parts, such as a second proof, is another.
``book/_static/map.css`` gives every entry the same height, to fit the drawing.
"""

from collections.abc import Mapping, Sequence
from posixpath import dirname

from lib.publishing.ledger.rows import Ledger, Support
from lib.publishing.reference.names import paper

# In the drawing's own units.
_ROW, _LANE, _MARGIN, _BEND = 30, 7, 18, 4


class ProofMap:
    def __init__(self, ledger: Ledger, prefix: str) -> None:
        waiting = members(ledger, prefix)
        self.uses = {x: [y for y in waiting if x.uses & {*y.parts}] for x in waiting}
        self.rests_on = {x: [y for y in waiting if x.beneath & {*y.parts}] for x in waiting}
        self.items: list[str | Support] = []  # each chapter's title, and then its entries

        def place(entry: Support) -> None:
            """What it uses in its own chapter goes first, so that arrows run down."""
            waiting.remove(entry)
            for used in self.uses[entry]:
                if used in waiting and used.page == entry.page:
                    place(used)
            self.items.append(entry)

        for page, title in ledger.chapters.items():
            self.items += [title] * any(x.page == page for x in waiting)
            while entry := next((x for x in waiting if x.page == page), None):
                place(entry)

        users: dict[int, list[int]] = {}
        for user, sources in self.uses.items():
            for used in sources:
                users.setdefault(self.items.index(used), []).append(self.items.index(user))
        self._lanes = assign_lanes(users)
        self.width = _MARGIN + _LANE * (max(self._lanes.values(), default=0) + 1)
        self.height = _ROW * len(self.items)

    def arrow(self, used: Support, user: Support) -> str:
        """A line leaves below an entry's middle and arrives above it, so the two never merge."""
        source, target = self.items.index(used), self.items.index(user)
        start, end = _ROW * (source + 0.5) + 4, _ROW * (target + 0.5) - 4
        x = self.width - _MARGIN - _LANE * self._lanes[source]
        turn = _BEND if end > start else -_BEND
        return (
            f"M{self.width} {start:g}H{x + _BEND}q{-_BEND} 0 {-_BEND} {turn}V{end - turn:g}"
            f"q0 {turn} {_BEND} {turn}H{self.width - 1}m-5 -3l5 3l-5 3"
        )


def members(ledger: Ledger, prefix: str) -> list[Support]:
    """A paper's statements, the book's results in the same folders, and all that these rest on.

    The prefix ``book`` gives whatever is on no paper's map, with all that it rests on.
    """
    every = ledger.supports
    if prefix == "book":
        papers = {paper(row) for row in ledger.rows} - {"book"}
        own = set(every).difference(*(members(ledger, other) for other in papers))
    else:
        folders = {dirname(x.page) for x in every if paper(x.row) == prefix}
        own = {x for x in every if paper(x.row) in (prefix, "book") and dirname(x.page) in folders}
    beneath = {part for x in own for part in x.beneath}
    return [x for x in every if x in own or beneath & {*x.parts}]


def assign_lanes(users: Mapping[int, Sequence[int]]) -> dict[int, int]:
    """A lane for each row that other rows use, counted outwards from 0.

    All the lines from one row share its lane. Two rows share a lane only if their stretches do
    not touch, and short stretches lie nearest the column, where they cross the fewest others.

    >>> assign_lanes({0: [5], 1: [2], 3: [4]})
    {1: 0, 3: 0, 0: 1}
    """
    stretches = {row: range(min(row, *rows), max(row, *rows) + 1) for row, rows in users.items()}
    taken: list[set[int]] = [set() for _ in stretches]
    lanes = {}
    for row in sorted(stretches, key=lambda row: len(stretches[row])):
        lanes[row] = next(k for k, rows in enumerate(taken) if rows.isdisjoint(stretches[row]))
        taken[lanes[row]].update(stretches[row])
    return lanes
