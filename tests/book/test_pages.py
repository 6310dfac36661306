"""The site in _build/html, as a reader meets it."""

import json
import re
from functools import cache
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from PIL import Image, ImageStat
from sphinx_external_toc.parsing import parse_toc_yaml

from lib.publishing.contents import read_contents
from lib.publishing.notebooks.references import References
from lib.publishing.pages.browser import DESKTOP, PHONE, open_site

pytestmark = pytest.mark.full

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
PAGES = [f"{name}.html" for name in parse_toc_yaml(ROOT / "_toc.yml")]
FIRST = "chapters/foundations/executable-proofs.html"
# The text that we colour ourselves, wherever its contrast is below the 4.5 that WCAG asks for.
FAINT_TEXT = """() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = layers => {
    for (const colour of layers) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1) }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(x => x / 255)
      .map(x => x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const beneath = box => box
    ? [...beneath(box.parentElement), getComputedStyle(box).backgroundColor] : ["white"];
  const faint = new Set();
  for (const text of document.querySelectorAll(`.proof-heading, .proof-badge, .proof-note,
      .erratum p, .map-statement :is(a, b), .slider-figure p, figcaption, .sig-name`)) {
    const ratio = luminance([getComputedStyle(text).color]) / luminance(beneath(text));
    if (Math.max(ratio, 1 / ratio) < 4.5) faint.add(`faint: ${text.tagName} ${text.className}`);
  }
  return [...faint];
}"""
MOST_SCROLLING = 0.05  # of a page's displayed formulas, on a phone
STRANDED_PUNCTUATION = """() => [...document.querySelectorAll("span.math")].flatMap(maths => {
  const text = maths.nextSibling, mark = new Range();
  if (!/^[.,;:]/.test(text?.data ?? "") || !maths.checkVisibility()) return [];
  mark.setStart(text, 0);
  mark.setEnd(text, 1);
  const last = [...maths.querySelectorAll("mjx-c")].at(-1) ?? maths;
  const wrapped = mark.getBoundingClientRect().top >= last.getBoundingClientRect().bottom - 2;
  return wrapped ? [`a line starts with: ${text.data.slice(0, 40)}`] : [];
})"""


@pytest.fixture(scope="module", autouse=True)
def ledger():
    if not (SITE / "ledger.json").is_file():
        pytest.fail("The last build failed, or there was none. Run `python tasks.py build`.")
    return json.loads((SITE / "ledger.json").read_bytes())


@pytest.fixture(scope="module")
def browser():
    with open_site(SITE) as browser:
        yield browser


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {element["id"] for element in parsed(path).find_all(id=True)}


def leads_somewhere(page, link):
    url = urlsplit(link)
    target = (page.parent / unquote(url.path)).resolve() if url.path else page
    if not target.is_file():
        return False
    return not url.fragment or unquote(url.fragment) in anchors(target)


def slider_faults(page):
    """Drive each slider with the keyboard alone."""
    faults = []
    for figure in page.locator(".slider-figure").all():
        slider, moving = figure.get_by_role("slider", name=re.compile(r"\w")), "img.slider-moving"
        seen = []
        for key in ("Home", "ArrowRight", "End"):
            slider.press(key, timeout=30_000)
            figure.locator(moving).evaluate("image => image.decode()")
            seen += [figure.locator(moving).get_attribute("src"), figure.locator("p").inner_text()]
        if len(set(seen)) < len(seen) or slider.get_attribute("aria-valuetext") != seen[-1]:
            faults.append(f"a slider does not move: {seen[1::2]}")
        still, drawn = (image.bounding_box() for image in figure.locator("img").all())
        if drawn != pytest.approx(still, abs=1.5):
            faults.append(f"a slider's moving parts lie at {drawn}, and its axes at {still}")
    return faults


def cut_off(faults):
    return [fault for fault in faults if "is cut off" in fault]


def phone_formula_faults(visit):
    scrolling, displayed = visit.wide_equations(), visit.page.locator("div > .formula").count()
    too_many = len(scrolling) > max(1, MOST_SCROLLING * displayed)
    return scrolling if too_many else cut_off(scrolling)


def figure_faults(page):
    """Tap the first figure on a dark phone, and look at the pixels."""
    figure = page.locator("article figure img").first
    if not figure.count():
        return []
    faults = []
    if ImageStat.Stat(Image.open(BytesIO(figure.screenshot())).convert("L")).median[0] > 100:
        faults.append("a figure is pale")
    figure.click(force=True)
    enlarged = page.locator("dialog[open] img").first
    if not enlarged.count() or enlarged.bounding_box()["width"] < 2 * PHONE:
        faults.append("a figure does not enlarge")
    page.keyboard.press("Escape")
    return faults


@pytest.mark.parametrize("page", [*PAGES, "search.html"])
def test_a_page_works_on_a_desktop_and_on_a_phone_in_the_dark(browser, page):
    visit = browser.visit(page, DESKTOP)
    faults = {"desktop": visit.faults() + visit.wide_equations()}
    faults["desktop"] += visit.page.evaluate(STRANDED_PUNCTUATION)
    faults["light"] = visit.page.evaluate(FAINT_TEXT)
    visit.page.evaluate("document.documentElement.dataset.theme = 'dark'")
    visit.resize(PHONE)
    faults["phone"] = slider_faults(visit.page) + visit.faults() + phone_formula_faults(visit)
    faults["dark"] = visit.page.evaluate(FAINT_TEXT) + figure_faults(visit.page)
    assert faults == {"desktop": [], "light": [], "phone": [], "dark": []}
    assert visit.page.url.endswith(page), "an arrow key turned the page"


def test_the_checks_of_contrast_and_of_sliders_can_fail(browser):
    page = browser.visit(PAGES[0], scheme="dark").page
    page.add_style_tag(content="article .proof-card { background: #ddd !important }")
    assert page.evaluate(FAINT_TEXT)
    image = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"
    page.set_content(
        f'<div class="slider-figure"><img src="{image}"><img class="slider-moving" src="{image}">'
        '<label>Dead <input type="range"></label><p>Always the same</p></div>'
    )
    assert "does not move" in slider_faults(page)[0]


def test_the_checks_of_formulas_and_of_figures_can_fail(browser):
    visit = browser.visit(FIRST, PHONE, "dark")
    visit.page.add_style_tag(content="mjx-math { zoom: 3 }")
    visit.page.evaluate("document.querySelector('figure .enlarge').onclick = null")
    assert cut_off(visit.wide_equations()) and phone_formula_faults(visit)
    visit.page.add_style_tag(content=".enlarge { filter: none !important }")
    assert figure_faults(visit.page) == ["a figure is pale", "a figure does not enlarge"]


def test_a_phone_breaks_a_line_between_two_formulas(browser):
    page = browser.visit("book/assignments.html", PHONE).page
    formulas = page.locator("div > .formula[data-tex*='quad']")
    lines = formulas.locator("mjx-linebox").all_text_contents()
    assert len(lines) > formulas.count() > 0
    assert [line for line in lines if re.match(r"\s*[=<>≤≥]", line)] == []


def test_the_first_screen_is_set_before_the_rest_of_a_long_chapter(browser):
    page = browser.chromium.new_page()
    page.add_init_script("window.requestIdleCallback = () => {}")  # a browser that is never idle
    page.goto(f"{browser.origin}chapters/ferero/convergence.html")
    page.locator("article .math.is-set").first.wait_for()
    assert page.locator("article .is-set").count() < page.locator("article .formula").count() / 4


def test_a_step_shows_its_formula_first_and_the_code_switch_is_remembered(browser):
    page = browser.visit(FIRST).page
    step = page.locator(".tag_proof:has(.proof-exact)").first
    card, code = step.locator(".proof-exact"), step.locator(".cell_input")
    assert card.bounding_box()["y"] < code.bounding_box()["y"]
    page.locator(".code-switch input").uncheck()
    page.reload()
    assert card.is_visible() and not code.is_visible()


def test_cards_link_to_steps_statements_and_verdicts():
    page = parsed(SITE / "chapters/ferero/convergence.html")
    assert not page.select(".proof-card a:not([href])")
    links = {link.text: link["href"] for link in page.select(".proof-card a")}
    assert any("-step-" in url for text, url in links.items() if re.search(r"\d", text))
    assert any(".html#" in url for text, url in links.items() if text.startswith("Lemma"))
    assert any("errata.html#" in url for url in links.values())


@pytest.mark.parametrize("query", ["Lemma 2", "ferero thm 1"])
def test_search_puts_a_statement_first_by_its_number(browser, ledger, query):
    name = {"Lemma 2": "bias:lemma-2", "ferero thm 1": "ferero:theorem-1"}[query]
    [url] = [row["url"] for row in ledger["statements"] if row["id"] == name]
    page = browser.visit(f"search.html?q={query}").page
    assert page.locator("#search-results a").first.get_attribute("href").endswith(url)


def test_the_notebooks_number_figures_and_exercises_as_the_site_does():
    references = References(ROOT, read_contents(ROOT, ROOT / "_toc.yml"))
    for label, target in references.targets.items():
        element = parsed(SITE / f"{target.page}.html").find(id=label.lower())
        if re.fullmatch(r"\S+ [\d.]+", target.name):
            assert element.select_one(".caption-number").text.strip() == target.name


def test_the_check_of_punctuation_can_fail(browser):
    page = browser.chromium.new_page()
    page.set_content('<article><span class="math" style="display: block">x</span>. So</article>')
    assert page.evaluate(STRANDED_PUNCTUATION) == ["a line starts with: . So"]


def test_there_are_four_figures_with_a_slider_and_a_caption():
    pages = (parsed(SITE / page) for page in PAGES)
    assert sum(len(page.select("figure .slider-figure")) for page in pages) >= 4


def test_the_proof_map_shows_every_statement_and_lights_up_from_the_keyboard(browser, ledger):
    rows = ledger["statements"]
    page = browser.visit("book/proof-map.html", PHONE).page
    ids = "items => items.map(item => item.dataset.id)"
    links = page.locator(".map-statement a").evaluate_all("all => all.map(a => a.hash)")
    assert {f"#{urlsplit(row['url']).fragment}" for row in rows} <= set(links)
    heights = page.locator(".proof-map li").evaluate_all("all => all.map(x => x.offsetHeight)")
    assert len(set(heights)) == 1, "the arrows would miss their rows"

    row = max(rows, key=lambda row: len(row["rests_on"]))
    statement = page.locator(f".map-statement[data-id='{urlsplit(row['url']).fragment}']").first
    statement.get_by_role("button").press("Enter")
    owners = {urlsplit(part["url"]).fragment: x["id"] for x in rows for part in x["parts"]}
    lit = {owners[name] for name in page.locator("li.lit").evaluate_all(ids)}
    assert lit == {row["id"], *row["rests_on"]}
    page.keyboard.press("Escape")
    assert page.locator(".proof-map .lit").count() == 0
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.href").endswith(row["url"])


def test_the_trust_page_lists_every_cited_or_prose_step_that_a_chapter_shows():
    cells = parsed(SITE / "book/trust.html").select("table.trusted td:first-child")
    listed = tuple(cell.text.rstrip(".") for cell in cells)
    pages = [x for x in PAGES if re.search(b"proof-(cited|prose)", (SITE / x).read_bytes())]
    cards = [x for page in pages for x in parsed(SITE / page).select(".proof-cited, .proof-prose")]
    # A step has its reason in its heading, and a statement that is cited whole has it below.
    reasons = [x.select_one("strong + strong" if x.get("id") else "p + p").text for x in cards]
    assert reasons and [text for text in reasons if not text.startswith(listed)] == []


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_the_menu_leads_to_a_page(browser, width):
    page = browser.visit(PAGES[0], width).page
    if width == PHONE:
        page.locator(".primary-toggle:visible").click()
    page.locator(".bd-links a:visible", has_text="Bibliography").click()
    page.wait_for_url("**/bibliography.html")
    assert page.locator("article h1").first.inner_text().startswith("Bibliography")


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_search_finds_a_page(browser, width):
    page = browser.visit(PAGES[0], width).page
    page.locator(".search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").fill("errata")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?q=errata")
    page.locator("#search-results a[href*='errata.html']").first.wait_for(timeout=60_000)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_images_have_alternative_text(page):
    article = parsed(SITE / page).select_one("article.bd-article")
    links = [
        a["href"] for a in parsed(SITE / page).select("a[href]") if not urlsplit(a["href"]).scheme
    ]
    assert [link for link in links if not leads_somewhere(SITE / page, link)] == []
    # Without alternative text, Sphinx puts the file's name there.
    images = article.select("img")
    assert [img["src"][:80] for img in images if img.get("alt", "") in ("", img["src"])] == []


@pytest.mark.parametrize("page", PAGES)
def test_no_page_shows_a_path_of_the_machine_that_built_it(page):
    assert f"{ROOT.as_posix()}/" not in parsed(SITE / page).text


@pytest.mark.parametrize(
    "name", ["bias:lemma-2", "bias:theorem-1", "bias:proposition-3", "ferero:theorem-1"]
)
def test_a_headline_theorem_has_exact_steps_and_a_numerical_check(ledger, name):
    [row] = [row for row in ledger["statements"] if row["id"] == name]
    assert row["steps"]["exact"] >= 3
    assert row["numerical"] >= 1
    assert leads_somewhere(SITE / "index.html", row["url"])
