"""A small book with the real configuration, and records made by hand."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lib.proof.display.statements import anchor
from lib.publishing.chapters import read_chapter
from lib.publishing.ledger.records import Record

ROOT = Path(__file__).parents[2]
HEADER = "---\nfile_format: mystnb\nkernelspec: {name: python3}\n---\n"

DEFAULTS = {
    "statement": {
        "title": "A title",
        "source": "A paper, first version",
        "published": "",
        "hypotheses": ["convex"],
        "reconstructed": False,
        "verdict": "holds",
        "erratum": None,
        "role": "theorem",
    },
    "proof": {"steps": {"exact": 3, "cited": 1, "prose": 0}, "trusted": [], "uses": []},
    "counterexample": {"dropped": []},
    "symbolic": {"name": "a derivative"},
    "numerical": {"name": "random data", "tolerance": 1e-9, "control": "half the constant"},
}


class SmallBook:
    def __init__(self, root):
        self.root = root
        self.site = root / "_build" / "html"
        self.pages = ["book/bibliography"]
        shutil.copytree(ROOT / "book" / "_static", root / "book" / "_static")
        shutil.copytree(ROOT / "book" / "_templates", root / "book" / "_templates")
        for name in ["_config.yml", "book/references.bib", *(f"{page}.md" for page in self.pages)]:
            shutil.copy(ROOT / name, root / name)
        self.write("book/intro.md", "# A small book\n")
        self._write_contents()

    def add_scripts(self):
        """For a site that a browser will open. They take a few seconds to copy."""
        ignore = shutil.ignore_patterns("node_modules")
        shutil.copytree(ROOT / "book" / "web", self.root / "book" / "web", ignore=ignore)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def chapter(self, name, *cells, prose=""):
        """Write a chapter, whose first cell is on line 8 if ``prose`` is one line."""
        code = "".join(f"\n```{{code-cell}}\n{cell}\n```\n" for cell in cells)
        path = self.write(f"chapters/{name}.md", f"{HEADER}# Chapter {name}\n{prose}\n{code}")
        if f"chapters/{name}" not in self.pages:
            self.pages.append(f"chapters/{name}")
            self._write_contents()
        return read_chapter(self.root, path)

    def include(self, *pages):
        """Add pages of the real book."""
        for page in pages:
            self.write(f"{page}.md", (ROOT / f"{page}.md").read_text(encoding="utf-8"))
        self.pages += pages
        self._write_contents()

    def proofbook(self, *arguments):
        return self._run("-m", "lib.cli", *arguments)

    def jupyter_book(self):
        return self._run("-c", "from jupyter_book.cli.main import main; main()", "build", ".")

    def ledger(self):
        return json.loads((self.site / "ledger.json").read_text(encoding="utf-8"))

    def _write_contents(self):
        entries = "".join(f"  - file: {page}\n" for page in self.pages)
        self.write("_toc.yml", f"format: jb-book\nroot: book/intro\nchapters:\n{entries}")

    def _run(self, *arguments):
        return subprocess.run(
            [sys.executable, "-P", *map(str, arguments)],
            cwd=self.root,
            env={**os.environ, "PYTHONPATH": str(ROOT), "PROOFBOOK_ROOT": str(self.root)},
            capture_output=True,
            encoding="utf-8",
        )


class Evidence:
    """Makes the records that lib.proof would."""

    def record(self, event, id="bias:lemma-1", part="", chapter="one", **fields):
        fields = {"event": event, **self.claim(id, part), **DEFAULTS.get(event, {}), **fields}
        if event == "statement":
            fields.setdefault("anchor", anchor(id, part))
        return Record(fields, f"chapters/{chapter}.md:7", f"chapters/{chapter}.html", chapter)

    def claim(self, id, part=""):
        return {"id": id, "part": part, "fingerprint": f"hash of {id} {part}"}

    def theorem(self, id="bias:lemma-1", part="", chapter="one", uses=(), **statement):
        """A statement with all the evidence that it is owed."""
        return [
            self.record("statement", id, part, chapter, **statement),
            self.record("proof", id, part, chapter, uses=list(uses)),
            self.record("witness", id, part, chapter),
            self.record("numerical", id, part, chapter),
        ]

    def cell(self, records):
        """Code that displays ``records``."""
        card = {"text/html": '<div class="proof-card">A card</div>'}
        return "\n".join(
            f"display({card!r}, raw=True, metadata={{'proofcheck': {record.fields!r}}})"
            for record in records
        )


@pytest.fixture
def book(tmp_path):
    return SmallBook(tmp_path.resolve() / "a small book")


@pytest.fixture
def evidence():
    return Evidence()


@pytest.fixture
def erratum():
    return {"claim": "For all $x_1$, <b>it</b> holds", "correction": "Not at 0", "survives": "Most"}


@pytest.fixture(autouse=True)
def no_repository(monkeypatch):
    """GitHub Actions names its repository, which would put Binder links in every small book."""
    for name in ("REPOSITORY", "SERVER_URL", "SHA"):
        monkeypatch.delenv(f"GITHUB_{name}", raising=False)
    for name in ("REPOSITORY", "REVISION", "SITE"):
        monkeypatch.delenv(f"PROOFBOOK_{name}", raising=False)
