"""Our docstrings are plain text, with examples, Google's sections, and code between backticks.

autodoc would read them as reStructuredText, in which a formula's bars and stars are markup.
"""

import re
from typing import Any

from sphinx.application import Sphinx

# An example, or indented formulas. Indented lines that go on with an "Args:" section have a colon.
_VERBATIM = re.compile(r"(^ *>>> (?:.+\n?)+|(?<=\n\n)(?: {4}(?![\w, *]+: ).+\n?)+)", re.MULTILINE)
_CODE = re.compile(r"(?::\w+:)?`+([^`]+)`+")
_STARRED_PARAMETER = re.compile(r"^( +)\\\*(?:\\\*)?\w+:", re.MULTILINE)


def escape_docstring(
    app: Sphinx, kind: str, name: str, subject: Any, options: Any, lines: list[str]
) -> None:
    pieces = enumerate(_VERBATIM.split("\n".join(lines)))
    text = "".join(_verbatim(piece) if i % 2 else _escaped(piece) for i, piece in pieces)
    text = _STARRED_PARAMETER.sub(lambda match: match[0].replace("\\", ""), text)
    text = re.sub(r": (?=\w[.)]\s)", r": \\ ", text)  # Otherwise "w." would start a list.
    lines[:] = text.split("\n")


def _verbatim(block: str) -> str:
    return block if block.lstrip().startswith(">>>") else f"::\n\n{block}"


def _escaped(text: str) -> str:
    """Formulas are full of bars, stars and underscores, which would be read as markup."""
    pieces = enumerate(_CODE.split(text))
    return "".join(
        rf"\ ``{piece}``\ " if i % 2 else re.sub(r"([\\|*]|_\b)", r"\\\1", piece)
        for i, piece in pieces
    )
