"""Run and check the book, and lay out in a staging folder all that Jupyter Book then needs.

``executed/`` holds each chapter with its outputs, and ``site/`` the files that go into the site
as they are: the readers' notebooks, the wheel, the scripts, and each page's live cells.
"""

import json
import shutil
from pathlib import Path

import nbformat

from lib.files import write_atomically
from lib.publishing import addresses
from lib.publishing.chapters import Chapter
from lib.publishing.contents import read_contents
from lib.publishing.errors import BuildError
from lib.publishing.execution.runner import execute
from lib.publishing.ledger import obligations
from lib.publishing.ledger.records import collect
from lib.publishing.ledger.rows import Ledger
from lib.publishing.ledger.summaries import read_summaries
from lib.publishing.live.cells import mark_live_cells
from lib.publishing.live.runtime import write_runtime
from lib.publishing.notebooks.reader import reader_notebook, remove_build_code
from lib.publishing.notebooks.references import References
from lib.publishing.notebooks.wheel import write_wheel


def stage(
    root: Path, toc: Path, folder: Path, *, cell_seconds: int, jobs: int, partial: bool
) -> Ledger:
    """Fill ``folder``, or raise BuildError. With ``partial``, evidence may lie outside ``toc``."""
    addresses.site_link("")  # Refuse a bad address now, and not after the chapters have run.
    chapters = read_contents(root, toc)
    execute(root, chapters, cell_seconds, jobs)
    ledger = Ledger(collect(chapters), read_summaries(root))
    _check(ledger, partial)

    shutil.rmtree(folder, ignore_errors=True)
    site = folder / "site"
    references = References(root, chapters)
    for chapter in chapters:
        remove_build_code(chapter)
        notebook = reader_notebook(chapter, references, alone=True)
        write_atomically(site / f"_sources/{chapter.name}.ipynb", nbformat.writes(notebook))
        live = mark_live_cells(chapter)
        write_atomically(site / f"_static/live/{chapter.name}.json", json.dumps(live))
        write_atomically(folder / f"executed/{chapter.name}.ipynb", _for_the_page(chapter))
    write_wheel(root, site)
    write_runtime(root, site / "_static")
    return ledger


def _check(ledger: Ledger, partial: bool) -> None:
    faults = [*obligations.contradictions(ledger)]
    if partial:
        for row in (row.as_json() for row in ledger.rows):
            steps = ", ".join(f"{count} {kind}" for kind, count in row["steps"].items())
            print(
                f"{row['id']} [{row['verdict']}] steps: {steps}; checks: {row['symbolic']} "
                f"symbolic, {row['numerical']} numerical; counterexamples: "
                f"{row['counterexamples']}; uses: {', '.join(row['uses']) or 'nothing'}"
            )
        for gap in dict.fromkeys(obligations.gaps(ledger)):
            print(f"Fails the full build unless another chapter supplies it: {gap}")
    else:
        faults += [*obligations.gaps(ledger), *obligations.disagreements(ledger)]
    if faults:
        raise BuildError("\n".join(dict.fromkeys(faults)))


def _for_the_page(chapter: Chapter) -> str:
    notebook = chapter.notebook
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    # myst-nb would parse the Markdown form of every card, and then show the HTML one.
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output["data"].pop("text/markdown", None)
    return json.dumps(notebook)
