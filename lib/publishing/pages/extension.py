"""The Sphinx extension. Every way of building the book passes through it."""

import json
import logging
from pathlib import Path
from typing import Any

from myst_nb.core.read import read_myst_markdown_notebook
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from lib.files import write_atomically
from lib.publishing.pages import theme
from lib.publishing.pages.directives import DIRECTIVES, ledger_of
from lib.publishing.pages.output import LEDGER
from lib.publishing.reference.docstrings import escape_docstring
from lib.publishing.stage import stage


def setup(app: Sphinx) -> dict[str, Any]:
    """Stage the book, have myst-nb read the executed chapters, and make each warning an error."""
    Path(app.outdir, LEDGER).unlink(missing_ok=True)
    app.add_config_value("proofbook_jobs", 0, "")
    app.add_config_value("proofbook_partial", False, "")
    app.setup_extension("sphinx.ext.autodoc")
    for name, directive in DIRECTIVES.items():
        app.add_directive(name, directive)

    warnings = _Warnings()
    logging.getLogger("sphinx").addHandler(warnings)
    app.connect("config-inited", _configure, priority=100)
    app.connect("builder-inited", _stage)
    app.connect("env-get-outdated", _every_page)
    app.connect("source-read", _read_as_notebook)
    app.connect("autodoc-process-docstring", escape_docstring, priority=400)  # before napoleon
    app.connect("html-page-context", theme.offer_notebook, priority=400)  # before its buttons
    app.connect("html-page-context", theme.finish_page, priority=900)
    app.connect("build-finished", warnings.conclude, priority=900)
    return {}


def _staged(app: Sphinx, path: str = "") -> Path:
    return Path(app.doctreedir, "stage", path)


def _configure(app: Sphinx, config: Config) -> None:
    config.nb_execution_mode = "off"  # The cache of myst-nb would not notice a change to lib.
    config.nb_custom_formats = {".md": ["nbformat.reads", {"as_version": 4}]}
    _staged(app, "site").mkdir(parents=True, exist_ok=True)
    config.html_extra_path = [*config.html_extra_path, str(_staged(app, "site"))]
    if "bibtex_bibfiles" in config:
        root = Path(app.srcdir)
        files = (file for pattern in config.bibtex_bibfiles for file in sorted(root.glob(pattern)))
        config.bibtex_bibfiles = [file.relative_to(root).as_posix() for file in files]


def _stage(app: Sphinx) -> None:
    root, config = Path(app.srcdir), app.config
    app.env.proofbook_ledger = stage(  # type: ignore[attr-defined]
        root,
        root / config.external_toc_path,
        _staged(app),
        cell_seconds=config.nb_execution_timeout,
        jobs=config.proofbook_jobs,
        partial=config.proofbook_partial,
    )


def _every_page(app: Sphinx, env: BuildEnvironment, *changes: set[str]) -> list[str]:
    # Sphinx would skip an unchanged page, and with it the page's new outputs and old warnings.
    return sorted(env.found_docs)


def _read_as_notebook(app: Sphinx, page: str, source: list[str]) -> None:
    """Sphinx still opens the author's file, so that a warning names it and its line."""
    if (executed := _staged(app, f"executed/{page}.ipynb")).is_file():
        source[0] = executed.read_text(encoding="utf-8")
    elif Path(app.env.doc2path(page)).suffix == ".md":
        source[0] = json.dumps(read_myst_markdown_notebook(source[0], add_source_map=True))


class _Warnings(logging.Handler):
    """Only a build with no warning succeeds, and gets a ledger."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        self._records.append(record)

    def conclude(self, app: Sphinx, error: Exception | None) -> None:
        faults = self._records
        if app.config.proofbook_partial:
            faults = [record for record in faults if not _is_missing_link(record)]
            if len(faults) < len(self._records):
                print("Links to other pages are left to the full build.")
        if faults:
            app.statuscode = 1
        elif not (error or app.config.proofbook_partial) and app.builder.format == "html":
            write_atomically(Path(app.outdir, LEDGER), ledger_of(app.env).as_text())


def _is_missing_link(record: logging.LogRecord) -> bool:
    kind = getattr(record, "type", None), getattr(record, "subtype", None)
    return (
        kind[0] == "ref" or kind == ("myst", "xref_missing") or record.name.endswith("proof.domain")
    )
