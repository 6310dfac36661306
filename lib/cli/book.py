"""The commands that build and show the book."""

import argparse
import time
from pathlib import Path

from lib.cli.arguments import Commands, book_root, positive


def register(commands: Commands) -> None:
    build = commands.add_parser("build", help="execute every chapter and write the site")
    build.add_argument("--out", type=Path, metavar="DIR", help="default: _build/html")
    build.add_argument(
        "--jobs", type=positive, default=0, metavar="N", help="chapters to run at once"
    )
    build.set_defaults(run=_build)

    preview = commands.add_parser("preview", help="build one chapter, and report its evidence")
    preview.add_argument("chapter", type=Path, help="the chapter's .md file")
    preview.add_argument("--out", type=Path, metavar="DIR", help="default: under _build/preview")
    preview.add_argument(
        "--screenshots", action="store_true", help="check the page in Chromium and photograph it"
    )
    preview.set_defaults(run=_preview, extra="pdf")

    serve = commands.add_parser("serve", help="serve the built site on localhost")
    serve.add_argument("site", type=Path, nargs="?", metavar="DIR", help="default: _build/html")
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")
    serve.set_defaults(run=_serve)

    notebooks = commands.add_parser("notebooks", help="write the readers' notebooks to notebooks/")
    notebooks.set_defaults(run=_notebooks)

    lab = commands.add_parser("lab", help="open the readers' notebooks in JupyterLab")
    lab.add_argument(
        "source", type=Path, nargs="?", help="for authors: a .md file to edit as a notebook"
    )
    lab.add_argument("--no-browser", action="store_true", help="only print the address")
    lab.set_defaults(run=_lab, extra="teach")

    pdf = commands.add_parser("pdf", help="build the book, and print it as one PDF")
    pdf.add_argument(
        "--out", type=Path, metavar="FILE", help="default: _build/executable-proofs.pdf"
    )
    pdf.add_argument("--site", type=Path, metavar="DIR", help="print this site, and do not build")
    pdf.set_defaults(run=_pdf, extra="pdf")

    copy = commands.add_parser("copy", help="write the book's sources to a folder")
    copy.add_argument("folder", type=Path, metavar="DIR", help="no file in it is replaced")
    copy.set_defaults(run=_copy)


def _build(options: argparse.Namespace) -> None:
    from lib.publishing.site import build

    started = time.perf_counter()
    site = build(book_root(), options.out, options.jobs)
    print(f"Built in {time.perf_counter() - started:.0f} s: {site / 'index.html'}")


def _preview(options: argparse.Namespace) -> None:
    from lib.publishing.site import preview

    print(f"Page: {preview(options.chapter, options.out, options.screenshots)}")


def _serve(options: argparse.Namespace) -> None:
    from lib.publishing.pages.server import SiteServer
    from lib.publishing.site import default_site

    with SiteServer(options.site or default_site(book_root()), options.port) as server:
        print(f"Reading at {server.url} (Ctrl-C stops the server)", flush=True)
        server.serve_forever()


def _notebooks(options: argparse.Namespace) -> None:
    from lib.publishing.notebooks.lab import write_notebooks

    print(f"Start at {write_notebooks(book_root())}")


def _lab(options: argparse.Namespace) -> None:
    from lib.publishing.notebooks.lab import open_lab

    open_lab(book_root(), options.source, browser=not options.no_browser)


def _pdf(options: argparse.Namespace) -> None:
    from lib.publishing.pdf.binding import check_destination, write_pdf
    from lib.publishing.site import build

    out = options.out or book_root() / "_build" / "executable-proofs.pdf"
    check_destination(out)
    pages = write_pdf(options.site or build(book_root()), out)
    print(f"Wrote {pages} pages: {out}")


def _copy(options: argparse.Namespace) -> None:
    from lib.publishing.sources import copy_sources, installed_sources

    count = copy_sources(installed_sources(), options.folder)
    print(f"Wrote {count} files to {options.folder}. Run `proofbook build` there.")
