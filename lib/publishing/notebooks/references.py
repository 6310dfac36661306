"""Numbers, labels and citations, resolved without Sphinx, so that `lab` needs no build."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pybtex.database import Entry, parse_file
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style

from lib.publishing.blocks import Code, Directive, blocks
from lib.publishing.chapters import Chapter


@dataclass(frozen=True)
class Target:
    """The page that a label is on, and what the site calls it, such as "Fig. 3.2"."""

    page: str
    name: str


class References:
    def __init__(self, root: Path, chapters: Iterable[Chapter]) -> None:
        self._root = root
        self.chapters = {chapter.name: chapter for chapter in chapters}
        self.targets: dict[str, Target] = {}
        for chapter in self.chapters.values():
            self._number(chapter)

    def _number(self, chapter: Chapter) -> None:
        counts: Counter[str] = Counter()
        items = list(blocks(chapter))
        for block, following in zip(items, [*items[1:], ""], strict=True):
            match block:
                case Directive("target", options={"label": label}):
                    heading = re.match(r"#+ (.+)", following if isinstance(following, str) else "")
                    self.targets[label] = Target(chapter.name, heading[1] if heading else "")
                    continue
                case Directive(name, options=options) if name.startswith(("prf:", "exercise")):
                    kind = name.removeprefix("prf:").removesuffix("-start").capitalize()
                    label = options.get("label", "")
                case Code() if block.figure:
                    kind, label = "Fig.", block.figure.get("name", "")
                case _:
                    continue
            counts[kind] += 1
            number = f"{chapter.number}.{counts[kind]}" if chapter.number else counts[kind]
            if label:
                self.targets[label] = Target(chapter.name, f"{kind} {number}")

    def name(self, label: str, otherwise: str) -> str:
        return self.targets[label].name if label in self.targets else otherwise

    def citation(self, key: str) -> tuple[str, str]:
        """The authors, as a sentence names them, and the year."""
        if (work := self._works.get(key)) is None:
            return key, "?"  # The build reports it.
        people = work.persons.get("author") or work.persons.get("editor", [])
        names = [str(Text.from_latex(" ".join(x.prelast_names + x.last_names))) for x in people]
        authors = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
        return authors, work.fields.get("year", "n.d.")

    def bibliography(self, keys: Iterable[str]) -> list[str]:
        works = [self._works[key] for key in set(keys) & self._works.keys()]
        return [entry.text.render_as("markdown") for entry in Style().format_entries(works)]

    @cached_property
    def _works(self) -> dict[str, Entry]:
        files = [*self._root.glob("book/*.bib"), *self._root.glob("book/references/*.bib")]
        return {key: work for file in files for key, work in parse_file(file).entries.items()}
