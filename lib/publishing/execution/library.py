"""Which copy of ``lib`` a book runs on, and which parts of it a piece of code imports."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from lib.publishing.sources import files_under


def find_library(root: Path) -> Path:
    """The ``lib`` folder beside the book if there is one, and otherwise the installed package."""
    beside = root / "lib"
    return beside if (beside / "__init__.py").is_file() else Path(__file__).resolve().parents[2]


def files_used(library: Path, sources: Iterable[str]) -> dict[str, bytes]:
    """The files of each part of ``lib`` that ``sources`` import, directly or not, by their paths.

    A part is a direct child of ``lib``. It is taken whole, so that its data files and lazy
    imports count too.
    """
    files, seen = {}, set()
    pending = {"__init__"}.union(*(_imported_parts(source, ("",)) for source in sources))
    while pending:
        seen.add(part := pending.pop())
        for file in files_under(library / f"{part}.py") + files_under(library / part):
            path = file.relative_to(library.parent)
            files[path.as_posix()] = content = file.read_bytes()
            if file.suffix == ".py":
                pending |= _imported_parts(content, path.parent.parts) - seen
    return files


def _imported_parts(source: str | bytes, package: tuple[str, ...]) -> set[str]:
    return {name.split(".")[1] for name in imported_names(source, package) if name[:4] == "lib."}


@cache  # By content, so an edit is still seen. Every chapter asks about the same files.
def imported_names(source: str | bytes, package: tuple[str, ...]) -> frozenset[str]:
    """The dotted names that ``source``, a module of ``package``, may import."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return frozenset()  # Such code imports nothing, and running it will report the error.
    names = (name.removesuffix(".*") for name in _module_names(tree, package))
    return frozenset(name for name in names if re.fullmatch(r"\w+(\.\w+)*", name))


def _module_names(tree: ast.AST, package: tuple[str, ...]) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = list(package[: len(package) - node.level + 1]) if node.level else []
            base += [node.module] if node.module else []
            yield from (".".join([*base, alias.name]) for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value  # It may be the argument of importlib.import_module.
