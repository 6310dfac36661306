"""The trusted files, ring by ring, and each function that can make a fact."""

import ast
import textwrap
from dataclasses import dataclass
from pathlib import Path

LIB = Path(__file__).parents[2]
PROOF = LIB / "proof"

# What a bug could do, and where in lib.
RINGS = {
    "prove a false claim": ["proof/core/*.py", "proof/rules/*.py"],
    "accept a false example or check": ["proof/instances/*.py", "proof/checks.py"],
    "show or record another theorem than the one proved": [
        "proof/*.py",
        "proof/display/*.py",
        "publishing/chapters.py",
        "publishing/declarations.py",
        "publishing/execution/*.py",
        "publishing/ledger/*.py",
    ],
}
_MAKERS = {"Fact", "Theorem", "law", "derive"}


@dataclass(frozen=True)
class Rule:
    name: str
    summary: str
    code: str


def rules_in(file: Path) -> list[Rule]:
    """The functions and methods of ``file`` that make a fact or a theorem themselves."""
    source = file.read_text(encoding="utf-8")
    tree = ast.parse(source)
    scopes = [("", tree), *((f"{x.name}.", x) for x in tree.body if isinstance(x, ast.ClassDef))]
    return [
        Rule(
            prefix + node.name,
            _summary(node),
            textwrap.dedent(ast.get_source_segment(source, node, padded=True) or ""),
        )
        for prefix, scope in scopes
        for node in getattr(scope, "body", [])
        if isinstance(node, ast.FunctionDef) and _calls(node) & _MAKERS
    ]


def rings() -> dict[str, list[Path]]:
    """The files of each ring. One that makes a fact is in the first, wherever it lies."""
    makers = {file for file in PROOF.rglob("*.py") if rules_in(file)}
    found: dict[str, list[Path]] = {}
    for harm, patterns in RINGS.items():
        files = makers.union(*(LIB.glob(pattern) for pattern in patterns))
        found[harm] = sorted(files.difference(*found.values()))
    return found


def trusted_files() -> list[Path]:
    return [file for file in next(iter(rings().values())) if file.stem != "__init__"]


def count_lines(files: list[Path]) -> int:
    return sum(len(file.read_text(encoding="utf-8").splitlines()) for file in files)


def purpose(file: Path) -> str:
    return _summary(ast.parse(file.read_bytes()))


def _calls(function: ast.FunctionDef) -> set[str]:
    callees = (node.func for node in ast.walk(function) if isinstance(node, ast.Call))
    return {ast.unparse(callee).rpartition(".")[2] for callee in callees}


def _summary(node: ast.FunctionDef | ast.Module) -> str:
    return (ast.get_docstring(node) or "").partition("\n")[0].replace("`", "")
