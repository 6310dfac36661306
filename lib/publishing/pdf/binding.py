"""One PDF of a built site: Chromium prints each page, and pypdf binds them."""

from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.constants import PageLabelStyle
from pypdf.errors import PyPdfError
from pypdf.generic import ArrayObject, Fit, IndirectObject, NameObject

from lib.files import replacing
from lib.publishing.errors import BuildError
from lib.publishing.pages.browser import open_site
from lib.publishing.pages.output import LEDGER
from lib.publishing.pdf.printing import print_front_matter, print_page, read_contents

_CREATOR = "proofbook"


def check_destination(out: Path) -> None:
    """Refuse to replace anything but a PDF that ``write_pdf`` made."""
    if not out.exists():
        return
    try:
        with out.open("rb") as file:
            about = PdfReader(file).metadata if file.read(5) == b"%PDF-" else None
            ours = about is not None and about.creator == _CREATOR
    except (OSError, PyPdfError):
        ours = False
    if not ours:
        raise BuildError(f"{out} exists, and proofbook did not write it. Choose another --out.")


def write_pdf(site: Path, out: Path) -> int:
    """Print ``site`` to ``out``, with contents, bookmarks and links. Return the number of pages."""
    check_destination(out)
    if not (site / LEDGER).is_file():
        raise BuildError(f"{site} holds no site that passed its checks. Run `proofbook build`.")
    book = _Book()
    with open_site(site) as browser:
        title, parts = read_contents(browser, site)
        for count, (path, part) in enumerate(parts.items(), start=1):
            book.add(path, part, *print_page(browser, path, folio=len(book.pdf.pages) + 1))
            print(f"[{count}/{len(parts)}] {path}", flush=True)
        contents = "\n".join([f"<h1>{escape(title)}</h1><h2>Contents</h2>", *book.contents])
        book.finish(title, print_front_matter(browser, contents), browser.origin)
    with replacing(out) as file:
        book.pdf.write(file)
    return len(book.pdf.pages)


class _Book:
    def __init__(self) -> None:
        self.pdf = PdfWriter()
        self.contents: list[str] = []  # lines of HTML
        self._places: dict[tuple[str, str], tuple[PageObject, Fit]] = {}  # by path and anchor
        self._parts: dict[str, IndirectObject] = {}  # their bookmarks

    def add(self, path: str, part: str, document: PdfReader, headings: dict[str, str]) -> None:
        sheets = [self.pdf.add_page(sheet) for sheet in document.pages]
        self._places[path, ""] = start = sheets[0], Fit.xyz()
        for name, place in document.named_destinations.items():
            if (index := document.get_destination_page_number(place)) is not None:
                self._places[path, unquote(name[1:])] = sheets[index], Fit.xyz(top=place.top)

        if part and part not in self._parts:
            self._parts[part] = self.pdf.add_outline_item(
                title=part, page_number=sheets[0], bold=True
            )
            self.contents.append(f"<h3>{escape(part)}</h3>")
        parent = self._parts.get(part)
        for anchor, text in headings.items():
            sheet, fit = self._places.get((path, anchor), start)
            mark = self.pdf.add_outline_item(
                title=text, page_number=sheet, parent=parent, fit=fit, is_open=False
            )
            parent = parent if anchor else mark
            self.contents.append(
                f'<a class="{"section" if anchor else "chapter"}" href="{escape(path)}#{anchor}">'
                f"<span>{escape(text)}</span><span>{(sheet.page_number or 0) + 1}</span></a>"
            )

    def finish(self, title: str, front: PdfReader, origin: str) -> None:
        """Put the front matter first, and turn each link into the site into one within the PDF."""
        pdf = self.pdf
        for index, sheet in enumerate(front.pages):
            pdf.insert_page(sheet, index)
        for sheet in pdf.pages:
            links = [x for x in sheet.get("/Annots", []) if self._repoint(x.get_object(), origin)]
            sheet[NameObject("/Annots")] = ArrayObject(links)
        first = pdf.get_outline_root().raw_get("/First")
        pdf.add_outline_item(title="Contents", page_number=1, before=first)
        pdf.set_page_label(0, len(front.pages) - 1, PageLabelStyle.LOWERCASE_ROMAN)
        pdf.set_page_label(len(front.pages), len(pdf.pages) - 1, PageLabelStyle.DECIMAL)
        pdf.add_metadata({"/Title": title, "/Creator": _CREATOR})
        pdf.page_mode = "/UseOutlines"

    def _repoint(self, link: Any, origin: str) -> bool:
        """False if the PDF lacks the link's target."""
        address = str(link.get("/A", {}).get("/URI", ""))
        if not address.startswith(origin):
            return bool(address)
        url = urlsplit(address)
        path, anchor = unquote(url.path[1:]), unquote(url.fragment)
        if place := self._places.get((path, anchor)) or self._places.get((path, "")):
            sheet, fit = place
            target = [sheet.indirect_reference, fit.fit_type, *fit.fit_args]
            link[NameObject("/Dest")] = ArrayObject(target)
            del link["/A"]
        return bool(place)
