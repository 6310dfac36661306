"""Time the proof cells of the built site in Chromium, beside the same cells on CPython.

Run it from the book's root, after a build: python -m benchmarks.in_the_page [SITE]
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Page

from benchmarks.timing import describe_machine, markdown_table
from lib.live.needs import Cell
from lib.live.session import Session
from lib.publishing.pages.browser import SiteBrowser, open_site

CHAPTERS = [
    "foundations/executable-proofs",
    "implicit-bias/approximation",
    "ferero/convergence",
    "implicit-bias/converse",
]
NOTICEABLE = 0.1  # seconds on CPython; the ratio of a quicker cell is mostly the clock's rounding
_RUN = """async ([cells, targets]) => {
  const root = document.documentElement.dataset.content_root;
  const { run } = await import(new URL(`${root}_static/web/page.js`, location));
  const results = [];
  for (const target of targets) await run(cells, target, x => results.push(x), () => {});
  return results;
}"""

Cells = list[dict[str, Any]]


def run_live_cells(page: Page, cells: Cells, targets: list[int]) -> dict[int, Any]:
    """Run each target in the page's own Python, and return the last result of each cell."""
    sent = [{key: cell[key] for key in ("index", "source", "is_proof")} for cell in cells]
    return {result["index"]: result for result in page.evaluate(_RUN, [sent, targets])}


def proof_cells(site: Path, page: str) -> Cells:
    cells = json.loads((site / f"_static/live/{page}.json").read_bytes())
    return [cell for cell in cells if cell["is_proof"] and not cell["exercise"]]


def page_seconds(action: Callable[[], object]) -> float:
    """The processor time of the page's busiest thread, which is the worker's."""
    family = psutil.Process().children(recursive=True)
    pages = [x for x in family if x.is_running() and "--type=renderer" in " ".join(x.cmdline())]

    def clocks() -> dict[int, float]:
        return {x.id: x.user_time + x.system_time for page in pages for x in page.threads()}

    before = clocks()
    action()
    return max(seconds - before.get(thread, 0) for thread, seconds in clocks().items())


def in_chromium(browser: SiteBrowser, cells: Cells) -> list[float]:
    page = browser.visit("book/intro.html").page
    return [page_seconds(partial(run_live_cells, page, cells, [x["index"]])) for x in cells]


def on_cpython(cells: Cells) -> list[float]:
    """In a new process, as in a page: sympy's caches would flatter a second run."""
    command = [sys.executable, "-m", "benchmarks.in_the_page", "--cells"]
    return json.loads(subprocess.check_output(command, input=json.dumps(cells).encode()))


def time_cells() -> None:
    import scipy.optimize  # noqa: F401 (The page too has its solver before any step runs.)

    cells = [Cell(x["index"], x["source"], x["is_proof"]) for x in json.load(sys.stdin)]
    session, seconds = Session(), []
    for cell in cells:
        started = time.process_time()
        assert not any(outputs.failed for *_, outputs in session.run(cells, cell.index))
        seconds.append(time.process_time() - started)
    print(json.dumps(seconds))


def first_check(browser: SiteBrowser, site: Path) -> tuple[float, float]:
    """From pressing Run, with nothing cached, to "Proved"; and the same proof in a new CPython."""
    page = browser.visit("book/intro.html").page

    def press_run() -> None:
        page.locator(".live-run").first.click()
        page.locator(".live-output .proof-qed").wait_for()

    code = "\n".join(cell["source"] for cell in proof_cells(site, "book/intro"))
    timed = f"{code}\nimport time; print(time.process_time())"
    return page_seconds(press_run), float(subprocess.check_output([sys.executable, "-c", timed]))


def main(site: Path) -> None:
    print(f"Measured on: {describe_machine('sympy')}\n")
    rows = []
    with open_site(site) as browser:
        starts = [first_check(browser, site) for _ in range(3)]
        ours, peer = map(statistics.median, zip(*starts, strict=True))
        print(f"First check: {ours:.1f} s in the page, {peer:.1f} s on CPython.\n", flush=True)
        for chapter in CHAPTERS:
            cells = proof_cells(site, f"chapters/{chapter}")
            # The first cell holds the imports, and in the page it also loads Python.
            page, plain = in_chromium(browser, cells)[1:], on_cpython(cells)[1:]
            ratios = [a / b for a, b in zip(page, plain, strict=True) if b > NOTICEABLE]
            times = f"{sum(page):.1f}", f"{sum(plain):.1f}", f"{sum(page) / sum(plain):.1f}×"
            rows.append([chapter, len(page), *times, f"{max(ratios):.1f}×" if ratios else ""])
    header = ["Chapter", "Proof cells", "Page, s", "CPython, s", "Ratio", "Worst cell"]
    print(markdown_table(header, rows))


if __name__ == "__main__":
    if sys.argv[1:] == ["--cells"]:
        time_cells()
    else:
        main(Path(sys.argv[1] if sys.argv[1:] else "_build/html"))
