"""Running proofs in the site in _build/html, as a reader would. The site lies under a sub-path."""

import json
import os
import random
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from benchmarks.in_the_page import run_live_cells
from lib.publishing.pages.browser import PHONE, open_site

pytestmark = pytest.mark.full

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
FIRST = "chapters/foundations/executable-proofs.html"
CHAPTERS = sorted(
    x.relative_to(ROOT).with_suffix("").as_posix() for x in ROOT.glob("chapters/*/*.md")
)
if not os.environ.get("PROOFBOOK_ALL_CHAPTERS"):
    CHAPTERS = sorted(random.Random(0).sample(CHAPTERS, 3))

expect.set_options(timeout=180_000)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    host = tmp_path_factory.mktemp("host")
    (host / "index.html").touch()
    (host / "a book").symlink_to(SITE)
    with open_site(host) as browser:
        browser.origin += "a%20book/"
        yield browser


def replace(cell, old, new):
    """Edit a cell through its editor."""
    if cell.locator(".live-edit").is_visible():
        cell.locator(".live-edit").click()
    editor = cell.locator(".cm-content")
    editor.wait_for()
    text = "\n".join(editor.locator(".cm-line").all_text_contents())
    assert old in text
    write(cell, text.replace(old, new, 1))


def write(cell, code):
    cell.locator(".cm-content").press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)


def run(cell):
    cell.locator(".live-run").click()
    expect(cell.page.locator("body")).not_to_have_class(re.compile("live-busy"))


def test_the_landing_page_refuses_a_false_constant_on_a_phone(browser):
    visit = browser.visit("book/intro.html", PHONE, "dark")
    loaded = visit.page.evaluate("performance.getEntriesByType('resource').map(x => x.name)")
    assert not [name for name in loaded if re.search(r"/live/|pyodide|page\.js|worker", name)]
    cell = visit.page.locator(".tag_live").first
    replace(cell, "n * norm(u)", "(n - 1) * norm(u)")
    expect(cell.locator(".live-stale")).to_contain_text("the book's result")
    cell.locator(".cm-content").press("Shift+Enter")
    expect(cell.locator(".live-output .proof-failed")).to_contain_text("It is false")
    expect(cell.locator(".live-label")).to_have_text("Your version")
    expect(cell.locator(".proof-qed:visible")).to_have_count(0)
    visit.typeset()
    assert visit.faults() == []

    cell.get_by_role("button", name="Restore").click()
    expect(cell.locator(".proof-qed:visible")).to_have_count(1)
    expect(cell.locator(".proof-failed, .live-stale:visible")).to_have_count(0)


def test_an_edited_statement_makes_its_proof_stale_and_then_a_step_objects(browser):
    page = browser.visit(FIRST).page
    statement = page.locator(".cell", has_text="descent_lemma = Statement")
    upper = page.locator(".cell", has_text="upper = ")
    replace(statement, "L / 2", "L / 3")
    expect(upper.locator(".live-stale")).to_be_visible()
    expect(page.locator(".cell.is-stale", has_text="two_means")).to_have_count(0)
    statement.get_by_role("button", name="Run what depends on it").click()
    expect(upper.locator(".live-output .proof-failed")).to_be_visible()
    expect(page.locator(".live-status")).to_contain_text("object")
    expect(statement.locator(".live-output")).not_to_contain_text("Source:")

    page.reload()
    expect(upper.locator(".live-stale")).to_be_visible()
    page.get_by_role("button", name="Restore all proofs").first.click()
    expect(page.locator(".is-stale, .is-edited")).to_have_count(0)


def test_answers_are_marked_survive_a_reload_and_go_into_the_notebook(browser):
    page = browser.visit(FIRST).page
    exercise = page.locator("#descent-exercise-young")
    cell = exercise.locator(".tag_answer")
    replace(cell, "...", "u - v")
    run(cell)
    expect(cell.locator(".live-output .proof-failed")).to_contain_text("Not yet")
    expect(exercise.locator(".live-solved")).to_have_count(0)
    replace(cell, "u - v", "c * u - v")
    run(cell)
    expect(cell.locator(".live-output .proof-passed")).to_contain_text("Correct")

    page.reload()
    expect(exercise.locator(".live-solved")).to_be_visible()
    expect(cell.locator(".cm-content")).to_contain_text("c * u - v")
    expect(page.locator(".bd-docs-nav .live-tally")).to_contain_text("1 of 3")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download your notebook").first.click()
    notebook = nbformat.read(download.value.path(), 4)
    nbformat.validate(notebook)
    assert sum("square(proof, c * u - v)" in x.source for x in notebook.cells) == 1


def test_stop_ends_an_endless_loop_and_the_next_run_works(browser):
    page = browser.visit("book/scratch.html").page
    cell = page.locator(".scratch")
    write(cell, "while True:\n    pass")
    cell.locator(".live-run").click()
    expect(page.locator(".live-status")).to_contain_text("Running")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".live-status")).to_contain_text("Stopped")
    cell.get_by_role("button", name="Restore").click()
    run(cell)
    expect(cell.locator(".live-output .proof-qed")).to_be_visible()


def test_code_in_a_link_waits_shows_only_text_and_reaches_no_other_site(browser):
    asked = []

    class Other(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Other) as other:
        Thread(target=other.serve_forever, daemon=True).start()
        code = rf"""
from lib.proof import Scalar, Statement
from pyodide.ffi import to_js
print("<img src=x> & <b>bold</b>")
Statement(r"<img src=x> $\href{{a.html}}{{x}}$", {{}}, Scalar("x") >= 0).show()
to_js([]).constructor.constructor('''
  postMessage({{result: {{index: 0, needs: [], outputs: []}}}});
  const request = new XMLHttpRequest();
  request.open("GET", "http://127.0.0.1:{other.server_port}/", false);
  request.send()''')()"""
        page = browser.chromium.new_page()
        page.goto(f"{browser.origin}book/scratch.html")
        cell = page.locator(".scratch")
        write(cell, "'my own work'")
        page.goto(f"{browser.origin}book/scratch.html#{urlencode({'code': code})}")
        expect(cell.locator(".cm-content")).to_contain_text("<b>bold</b>")
        assert not page.workers
        run(cell)
        other.shutdown()
    expect(cell.locator(".live-text")).to_have_text("<img src=x> & <b>bold</b>")
    expect(cell.locator(".live-output .proof-heading")).to_contain_text("<img src=x>")
    expect(cell.locator(".live-output :is(img, b, [href])")).to_have_count(0)
    expect(cell.locator(".live-error")).to_contain_text("NetworkError")
    assert asked == []
    page.get_by_role("link", name="Your own scratch work").click()
    expect(cell.locator(".cm-content")).to_have_text("'my own work'")


@pytest.mark.parametrize("file", ["page.js", "worker.js", "pyodide.asm.wasm", "lib.zip"])
def test_a_page_that_cannot_load_python_says_so_and_stays_readable(browser, file):
    page = browser.visit("book/intro.html").page
    page.context.route(f"**/{file}", lambda route: route.fulfill(status=404))
    page.locator(".live-run").first.click()
    expect(page.locator(".live-status")).to_contain_text("could not be loaded")
    expect(page.locator(".proof-qed:visible")).to_have_count(1)


def test_an_exercise_that_needs_the_solvers_offers_the_notebook(browser):
    page = browser.visit("chapters/implicit-bias/losses.html").page
    exercise = page.locator("#losses-exercise-design")
    expect(exercise.get_by_role("link", name="the notebook")).to_have_attribute(
        "href", re.compile(r"losses\.ipynb$")
    )
    expect(exercise.locator(".live-run")).to_have_count(0)


def test_no_page_asks_to_run_a_cell_again():
    pages = SITE.glob("chapters/*/*.html")
    assert [page for page in pages if "run this cell again" in page.read_text("utf-8")] == []


@pytest.fixture(scope="module")
def python_page(browser):
    """One page for all chapters, so that Python is loaded once. A later `visit` would close it."""
    return browser.visit("book/intro.html").page


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_proofs_and_solutions_show_the_same_cards_as_in_the_build(python_page, chapter):
    cells = json.loads((SITE / f"_static/live/{chapter}.json").read_bytes())
    page = BeautifulSoup((SITE / f"{chapter}.html").read_bytes(), "html.parser")
    built = {
        x["index"]: [card["class"][1].removeprefix("proof-") for card in cell.select(".proof-card")]
        for x in cells
        if (x["is_proof"] or x["is_solution"])
        and (cell := page.find("div", class_=f"tag_cell-{x['index']}"))
    }
    results = run_live_cells(python_page, cells, list(built))
    assert [x["outputs"] for x in results.values() if x["failed"]] == []
    shown = {k: [x["kind"] for x in results[k]["outputs"]] for k in built}
    assert {k: [x for x in shown[k] if x not in ("text", "math")] for k in built} == built
