"""Look at a built site in Chromium. Bad TeX and wide pages pass Sphinx, and show only here."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Literal
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, Response, Route, sync_playwright

from lib.publishing.errors import BuildError
from lib.publishing.pages.server import SiteServer

DESKTOP = 1280
PHONE = 390

_SLICE_HEIGHT = 1300
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")

_MATHS_ERRORS = """() => [...document.querySelectorAll("article :is(.math, .proof-math)")]
  .flatMap(element => {
    if (!element.querySelector("mjx-container")) return [`not set: ${element.textContent}`];
    const bad = element.querySelector("[data-mjx-error], [mathcolor=red]");
    const tex = element.querySelector(".formula").dataset.tex;
    return bad ? [`${bad.dataset.mjxError ?? "undefined command"} in ${tex}`] : [];
  })"""
# This measures the glyphs, and does not ask the script that fits the formulas.
_CUT_OFF = """() => [...document.querySelectorAll("article .formula")].flatMap(formula => {
  if (!formula.checkVisibility()) return [];
  const room = formula.closest("p, li, div, figcaption").getBoundingClientRect();
  const glyphs = [...formula.querySelectorAll("mjx-c")].map(x => x.getBoundingClientRect().right);
  const excess = Math.round(Math.max(...glyphs) - room.right);
  const cue = getComputedStyle(formula.parentElement, "::after").content.includes("scroll");
  const fault = `equation ${excess} px too wide, and ${cue ? "scrolls" : "is cut off"}`;
  return excess > 2 ? [`${fault}: ${formula.dataset.tex.slice(0, 160)}`] : [];
})"""
# The theme clips some overflow instead of scrolling, so look at the article as well as the page.
_OVERFLOW = """() => Math.max(...[...document.querySelectorAll("html, article.bd-article")]
  .map(element => element.scrollWidth - element.clientWidth))"""
_UNFOLD = """() => {
  for (const folded of document.querySelectorAll("article details:not(.above-input)"))
    folded.open = true;
  for (const folded of document.querySelectorAll(".toggle-hidden"))
    folded.classList.remove("toggle-hidden");
}"""
_NO_HEADER = ".bd-header-article, #pst-skip-link { display: none !important }"


class Visit:
    """A loaded page, with its maths set and its solutions unfolded."""

    def __init__(self, page: Page, origin: str, path: str) -> None:
        self.page = page
        self._events: list[str] = []
        page.route(lambda url: not url.startswith(origin), self._refuse)
        page.on("response", self._note_status)
        page.on("pageerror", lambda error: self._events.append(f"script error: {error.message}"))
        page.set_default_timeout(180_000)
        page.goto(origin + path)
        page.add_style_tag(content="* { transition: none !important }")
        page.evaluate(_UNFOLD)
        self.typeset()

    def typeset(self) -> None:
        """Set every formula at its present width, and not only those in view."""
        self.page.evaluate("() => window.typesetAll?.()")

    def faults(self) -> list[str]:
        """Maths errors, external or failed requests, script errors and sideways overflow."""
        faults = self._events + [f"maths error: {e}" for e in self.page.evaluate(_MATHS_ERRORS)]
        if (overflow := self.page.evaluate(_OVERFLOW)) > 1:
            faults.append(f"the page overflows sideways by {overflow} px")
        return faults

    def resize(self, width: int) -> None:
        """Lay the page out at another width."""
        self.page.set_viewport_size({"width": width, "height": _SLICE_HEIGHT})
        self.typeset()

    def wide_equations(self) -> list[str]:
        return list(self.page.evaluate(_CUT_OFF))

    def photograph(self, folder: Path) -> int:
        """Write the article as ``01.png``, ``02.png`` and so on, and return how many there are."""
        self.page.add_style_tag(content=_NO_HEADER)
        box = self.page.locator("article.bd-article").bounding_box()
        assert box is not None
        tops = range(0, int(box["y"] + box["height"]), _SLICE_HEIGHT - 60)
        for number, top in enumerate(tops, start=1):
            self.page.evaluate("top => window.scrollTo(0, top)", top)
            self.page.screenshot(
                path=folder / f"{number:02}.png",
                clip={"x": box["x"], "y": 0, "width": box["width"], "height": _SLICE_HEIGHT},
            )
        return len(tops)

    def _refuse(self, route: Route) -> None:
        self._events.append(f"external request: {route.request.url}")
        route.abort()

    def _note_status(self, reply: Response) -> None:
        if reply.status >= 400:
            self._events.append(f"missing file: {urlsplit(reply.url).path}")


@dataclass
class SiteBrowser:
    """Chromium, pointed at one site."""

    chromium: Browser
    origin: str

    def visit(
        self, path: str, width: int = DESKTOP, scheme: Literal["light", "dark"] = "light"
    ) -> Visit:
        """Open the page at ``path``, and close the one before it."""
        for context in self.chromium.contexts:
            context.close()
        page = self.chromium.new_page(
            viewport={"width": width, "height": _SLICE_HEIGHT}, color_scheme=scheme
        )
        return Visit(page, self.origin, path)


@contextmanager
def chromium() -> Iterator[Browser]:
    """Start the system's Chromium."""
    chosen = os.environ.get("PROOFBOOK_CHROMIUM")
    program = next(filter(None, map(shutil.which, [chosen] if chosen else _PROGRAMS)), None)
    if program is None:
        raise BuildError("Chromium was not found. Install it, or set PROOFBOOK_CHROMIUM to it.")
    with sync_playwright() as playwright:
        with playwright.chromium.launch(executable_path=program, args=["--disable-gpu"]) as browser:
            yield browser


@contextmanager
def open_site(site: Path) -> Iterator[SiteBrowser]:
    """Serve ``site`` on loopback, and start Chromium."""
    with SiteServer(site) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            with chromium() as browser:
                yield SiteBrowser(browser, server.url)
        finally:
            server.shutdown()
