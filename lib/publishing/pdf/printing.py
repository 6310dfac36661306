"""Have Chromium print the site, one page at a time."""

import io
import posixpath
import re
from pathlib import Path

from playwright.sync_api import Page
from pypdf import PdfReader

from lib.publishing.errors import BuildError
from lib.publishing.pages.browser import SiteBrowser

_CONTENTS = """() => {
  const path = address => decodeURIComponent(new URL(address, location).pathname.slice(1));
  const parts = { [path(location.href)]: "" };
  let part = "";
  for (const item of document.querySelectorAll("nav.bd-links :is(.caption, a.internal)"))
    if (item.href) parts[path(item.href)] ??= part;
    else part = item.textContent.trim();
  return [document.title.split(" — ").pop(), parts];
}"""
_PREPARE = """async () => {
  const article = document.querySelector("article.bd-article");
  const all = selector => [...article.querySelectorAll(selector)];
  document.body.replaceChildren(article);
  for (const x of all(".headerlink, .copybtn, .live-ui, .above-input:not([open])")) x.remove();
  // With a query, a link within the page is printed as an address, like one to another page.
  for (const link of all("a[href]")) if (link.pathname === location.pathname) link.search = "pdf";
  // Chromium records where an anchor falls only if some link points to it.
  const anchors = document.body.appendChild(document.createElement("div"));
  anchors.hidden = true;
  for (const target of all("[id]:not(mjx-container *)"))
    anchors.appendChild(document.createElement("a")).href = `#${target.id}`;
  for (const image of all("img")) image.loading = "eager";
  await Promise.allSettled(all("img").map(image => image.decode()));
  return [article.querySelector("h1"), ...all("section > h2")].map((heading, k) => {
    const copy = heading.cloneNode(true);
    for (const drawing of copy.querySelectorAll("mjx-math")) drawing.remove();
    return [k ? heading.parentNode.id : "", copy.textContent.replace(/\\s+/g, " ").trim()];
  });
}"""
# Each page of the site is a document of its own, so its page numbers must be told where to start.
_MARGINS = """
@page {{ @top-left {{ content: "{heading}" }} @top-right {{ content: counter(page) }} }}
@page :first {{ counter-increment: page {folio} }}
@page :first {{ @top-left {{ content: none }} }}"""
_STYLE = Path(__file__).with_name("print.css")
_PAPER_WIDTH = 650  # pixels between the margins of print.css, for which formulas must be broken


def read_contents(browser: SiteBrowser, site: Path) -> tuple[str, dict[str, str]]:
    """The book's title, and the part that each page is in, in the order of the site's menu."""
    redirect = re.search(r'url=([^"]+)"', (site / "index.html").read_text(encoding="utf-8"))
    first = posixpath.normpath(redirect[1]) if redirect else "index.html"
    title, parts = browser.visit(first).page.evaluate(_CONTENTS)
    return title, parts


def print_page(browser: SiteBrowser, path: str, folio: int) -> tuple[PdfReader, dict[str, str]]:
    """Print the article from page ``folio``, with solutions shown and folded code left out.

    Also return its headings by their anchors. The title's anchor is empty.
    """
    visit = browser.visit(path)
    if faults := [fault for fault in visit.faults() if fault.startswith("maths error")]:
        raise BuildError("\n".join([f"{path} is not fit to print:", *faults]))
    headings = dict(visit.page.evaluate(_PREPARE))
    title = "".join(f"\\{ord(letter):06x} " for letter in headings[""])  # safe in CSS
    visit.page.add_style_tag(content=_MARGINS.format(heading=title, folio=folio))
    visit.page.add_style_tag(path=_STYLE)
    visit.resize(_PAPER_WIDTH)
    return _print(visit.page), headings


def print_front_matter(browser: SiteBrowser, html: str) -> PdfReader:
    """Print ``html``, whose links are relative to the site's root."""
    page = browser.chromium.new_page()
    page.set_content(
        f'<!DOCTYPE html><base href="{browser.origin}"><body class="front-matter">{html}'
    )
    page.add_style_tag(path=_STYLE)
    return _print(page)


def _print(page: Page) -> PdfReader:
    return PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))
