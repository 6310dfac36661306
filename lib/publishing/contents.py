"""The table of contents: the book's pages in reading order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import yaml
from sphinx_external_toc.api import GlobItem, UrlItem
from sphinx_external_toc.parsing import MalformedError, parse_toc_yaml

from lib.publishing.chapters import Chapter, read_chapter
from lib.publishing.errors import BuildError

_SUFFIXES = (".md", ".ipynb")


def read_contents(root: Path, toc: Path) -> list[Chapter]:
    """The pages of ``toc`` that are notebooks."""
    try:
        site_map = parse_toc_yaml(toc)
    except (MalformedError, yaml.YAMLError) as error:
        raise BuildError(f"{toc.name} cannot be read: {error}") from None
    numbers = count(1)

    def walk(item: str, part: str, number: int) -> Iterator[Chapter]:
        for path in _files(root, item):
            if chapter := read_chapter(root, path):
                yield replace(chapter, part=part, number=number)
        for tree in site_map[item].subtrees if item in site_map else []:
            for child in (x for x in tree.items if not isinstance(x, UrlItem)):
                own = next(numbers) if tree.numbered else number
                yield from walk(child, tree.caption or part, own)

    return list(walk(site_map.root.docname, "", 0))


def _files(root: Path, item: str) -> list[Path]:
    names = [item + suffix for suffix in ("", *_SUFFIXES)]
    if isinstance(item, GlobItem):
        paths = sorted({path for name in names for path in root.glob(name)})
    else:
        paths = [root / name for name in names]
    return [path for path in paths if path.suffix in _SUFFIXES and path.is_file()]
