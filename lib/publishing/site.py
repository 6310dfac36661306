"""Build the site: the whole book, or one chapter for its author to look at."""

import tempfile
from pathlib import Path
from typing import Any

import yaml
from jupyter_book.sphinx import build_sphinx
from sphinx.util import console

from lib.publishing.chapters import find_root
from lib.publishing.errors import BuildError
from lib.publishing.pages.output import OutputFolder

_BIBLIOGRAPHY = "book/bibliography"
_WARNINGS = "Warnings are errors: see above."


def default_site(root: Path) -> Path:
    return root / "_build" / "html"


def build(root: Path, out: Path | None = None, jobs: int = 0) -> Path:
    """Execute, check and render the book at ``root``, and return the folder of the site.

    A failed build leaves the previous pages in place, without their ledger.
    """
    folder = _output_folder(root, out, default_site(root))
    with tempfile.TemporaryDirectory(prefix="proofbook-") as scratch:
        site = Path(scratch, "html")
        if not _render(root, root / "_toc.yml", site, proofbook_jobs=jobs):
            raise BuildError(_WARNINGS)
        folder.receive(site)
    return folder.path


def preview(source: Path, out: Path | None = None, screenshots: bool = False) -> Path:
    """Build one page and the bibliography, and return the page's path.

    The page is written even if it has warnings, or faults in the browser; then BuildError follows.
    """
    if not source.is_file() or source.suffix not in (".md", ".ipynb"):
        raise BuildError(f"Cannot preview {source}: it is not a .md or .ipynb file.")
    root = find_root(source.parent)
    name = source.resolve().relative_to(root).with_suffix("").as_posix()
    folder = _output_folder(root, out, root / "_build" / "preview" / name.replace("/", "-"))
    contents: dict[str, Any] = {"format": "jb-book", "root": name}
    if name != _BIBLIOGRAPHY and (root / f"{_BIBLIOGRAPHY}.md").is_file():
        contents["chapters"] = [{"file": _BIBLIOGRAPHY}]

    page = f"{name}.html"
    with tempfile.TemporaryDirectory(prefix="proofbook-") as scratch:
        site, toc = Path(scratch, "html"), Path(scratch, "_toc.yml")
        toc.write_text(yaml.safe_dump(contents), encoding="utf-8")
        faults = [] if _render(root, toc, site, proofbook_partial=True) else [_WARNINGS]
        if screenshots:
            faults += _photograph(site, page, folder.path)
        folder.receive(site)
    if faults:
        raise BuildError("\n".join([f"{folder.path / page} was written, but:", *faults]))
    return folder.path / page


def _photograph(site: Path, page: str, destination: Path) -> list[str]:
    from lib.publishing.pages.browser import open_site  # playwright is an extra.

    with open_site(site) as browser:
        visit = browser.visit(page)
        faults = visit.faults() + visit.wide_equations()
        count = visit.photograph(site / "screenshots")
    print(f"Screenshots: {destination / 'screenshots'} (01.png to {count:02}.png)")
    return faults


def _output_folder(root: Path, chosen: Path | None, default: Path) -> OutputFolder:
    path = (chosen or default).resolve()
    if path == root or path.is_relative_to(root / "book") or path.is_relative_to(root / "lib"):
        raise BuildError(f"Cannot write the site to {path}: that is among the book's sources.")
    folder = OutputFolder(path, private=path == default)
    folder.withdraw_ledger()
    return folder


def _render(root: Path, toc: Path, site: Path, **settings: Any) -> bool:
    """Run Jupyter Book, and say whether it was free of warnings."""
    if not console.color_terminal():
        console.nocolor()
    overrides = {"external_toc_path": toc.as_posix(), "latex_individualpages": False, **settings}
    try:
        config = root / "_config.yml"
        outcome = build_sphinx(
            root, site, noconfig=True, path_config=config, confoverrides=overrides, quiet=True
        )
    except yaml.YAMLError as error:
        raise BuildError(f"_config.yml cannot be read: {error}") from None
    if isinstance(outcome, KeyboardInterrupt):
        raise outcome
    if isinstance(outcome, Exception):
        raise BuildError("No site was written.") from outcome  # Sphinx has printed the cause.
    return not outcome
