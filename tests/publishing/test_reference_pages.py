"""The real book's generated pages, on a small book."""

import random

import pytest
from bs4 import BeautifulSoup

from lib.publishing.ledger.rows import Ledger
from lib.publishing.reference.proof_map import ProofMap, assign_lanes, members
from lib.publishing.reference.rules import rules_in, trusted_files

# Made by the real lib.proof, so that a change to its cards cannot empty these pages unnoticed.
REAL_CELL = """\
from lib.proof import Erratum, InWords, Scalar, Statement, check_bound, check_symbolic
x = Scalar("x")
false = Statement(
    "Squares exceed 1", {"rational": InWords("$#1$ is rational", x)}, x**2 >= 1,
    id="bias:theorem-9", source="A paper", verdict="refuted", published="JMLR Theorem 3",
    erratum=Erratum(claim="Always", correction="Not at 0", survives="Little"),
)
false = false.as_printed(false.hypotheses, false.conclusion)
false.show()
false.counterexample({x: 0}, checked={"rational": check_symbolic(false, "$0 < 1$ & 0/1", 0, 0)})
check_bound(false, "At 2", 1, 4, tolerance=0, control=("zero", 0))"""
LINES = "says = 'All $x$.'\nproves = 'Most.'\ndiffers = 'Zero.'\nedition = 'Unchanged.'\n"
VERDICTS = f"""[theorem-9]\n{LINES}
[lemma-2]\n{LINES}repairs = ["proof"]
[lemma-10]\n{LINES}repairs = ["boundary"]
"""


def texts(page, selector):
    return [" ".join(element.text.split()) for element in page.select(selector)]


def test_the_pages_show_what_the_chapters_recorded(book, evidence, erratum):
    names = ["results", "proof-map", "errata", "trust"]
    book.include(*(f"book/{name}" for name in names))
    exact = {"exact": 2, "cited": 0, "prose": 0}
    repaired = {"verdict": "repaired", "erratum": erratum}
    gap = evidence.theorem("bias:lemma-2", title="<i>$a$</i>", **repaired)
    gap[1].fields["trusted"] = [{"kind": "cited", "name": "Rolle's theorem."}]
    slip = evidence.theorem("bias:lemma-10", published="JMLR Lemma 26", **repaired)
    slip[1].fields.update(steps=exact, uses=[evidence.claim("bias:lemma-2")])
    printed = {"id": "bias:lemma-10", "part": "as printed", "published": "JMLR Lemma 26"}
    slip += [
        evidence.record("statement", **printed, role="printed", verdict="repaired"),
        evidence.record("counterexample", **printed),
    ]
    firm = evidence.theorem("ferero:lemma-1")
    firm[1].fields["steps"] = exact
    firm += evidence.theorem("ferero:lemma-1", "another way", uses=[evidence.claim("bias:lemma-2")])
    book.chapter("one", evidence.cell(slip + gap + firm), REAL_CELL)
    book.write("book/verdicts/bias.toml", VERDICTS)
    result = book.proofbook("build")
    assert result.returncode == 0, result.stderr
    results, graph, errata, trust = (
        BeautifulSoup((book.site / f"book/{name}.html").read_bytes(), "html.parser").article
        for name in names
    )

    links = results.select("table.ledger td:first-child > a")
    assert [link.text for link in links] == [
        *["JMLR Theorem 3 · early Theorem 9", "JMLR Lemma 26 · early Lemma 10"],
        *["Theorem 9 · JMLR Theorem 3", "Lemma 2", "Lemma 10 · JMLR Lemma 26"],
        "Lemma 1",
    ]
    lines = [r"The paper. All \(x\).", "We prove. Most.", "The difference. Zero."]
    assert texts(results, ".ledger-line")[:3] == lines
    assert links[0]["href"] == "../chapters/one.html#bias-theorem-9-as-printed"
    assert texts(results, "td > .standing")[2:] == [
        "no proof",
        "rests on a cited step",
        "rests on a cited step",
        "fully checked",
    ]
    assert "5 of 6 (83%)" in results.text
    [heir] = texts(results, "#result-bias-lemma-10 td:last-child")
    assert "Own steps: 2 exact. Inherited: 3 exact, 1 cited." in heir
    assert texts(results, "#result-ferero-lemma-1 :is(li, td:last-child)") == [
        "A title (another way) rests on a cited step. "
        "Own steps: 3 exact, 1 cited. Inherited: 3 exact, 1 cited.",
        "fully checked Own steps: 2 exact. Checks: 2 numerical.",
    ]

    first_map = graph.select_one(".proof-map")
    assert texts(first_map, "li > :is(a, span:only-child)") == [
        "Chapter one",
        r"Lemma 2 <i>\(a\)</i>",
        "Lemma 10 · JMLR Lemma 26 A title",
        "Theorem 9 · JMLR Theorem 3 Squares exceed 1",
    ]
    [arrow] = first_map.select("path")
    assert (arrow["data-from"], arrow["data-to"]) == ("bias-lemma-2", "bias-lemma-10")
    assert first_map.select("button")[1]["aria-label"].replace("\xa0", " ") == (
        "Lemma 10: rests on a cited step. Own steps: 2 exact. Inherited: 3 exact, 1 cited. "
        "It uses Lemma 2."
    )
    [arrow] = graph.select(".proof-map")[1].select("path")
    assert arrow["data-to"] == "ferero-lemma-1-another-way"

    assert texts(errata, ".erratum-heading a") == [
        "JMLR Theorem 3 · early Theorem 9",
        "JMLR Lemma 26 · early Lemma 10",
        "Lemma 2",
    ]
    failure, _, no_counterexample = errata.select(".erratum")
    assert "&x = 0" in failure.select_one("details .proof-counterexample").text
    assert r"For all \(x_1\), <b>it</b> holds" in no_counterexample.text
    assert no_counterexample.details is None
    targets = [
        link["href"].removeprefix("../book/") for link in results.select("td a[href*=errata]")
    ]
    assert set(targets) == {f"errata.html#{x['id']}" for x in errata.select("[id^=erratum-]")}

    assert texts(trust, "table.trusted td") == [
        "Rolle's theorem.",
        "Lemma 2 Inherited by 2: Lemma 10; Lemma 1 (another way).",
        r"\(0 < 1\) & 0/1",
        "“rational” In a counterexample for Theorem 9",
    ]
    assert "def telescope" in trust.text


def test_every_statement_is_on_a_map_with_all_that_it_uses(evidence):
    ledger = Ledger(
        evidence.theorem("book:shared", chapter="basics/one")
        + evidence.theorem("book:aside", chapter="basics/one")
        + evidence.theorem("bias:lemma-1", chapter="a/one", uses=[evidence.claim("book:shared")])
        + evidence.theorem("book:extra", chapter="a/two")
        + evidence.theorem("ferero:lemma-1", chapter="b/one"),
        {},
    )
    assert {
        x: [entry.row.id for entry in members(ledger, x)] for x in ("bias", "ferero", "book")
    } == {
        "bias": ["book:shared", "bias:lemma-1", "book:extra"],
        "ferero": ["ferero:lemma-1"],
        "book": ["book:aside"],
    }


def test_a_statement_follows_those_it_uses_in_its_chapter(evidence):
    uses = {"a": "c", "b": "", "c": "b", "d": ""}
    records = [
        record
        for name, used in uses.items()
        for record in evidence.theorem(
            f"book:{name}", uses=[evidence.claim(f"book:{x}") for x in used]
        )
    ]
    title, *entries = ProofMap(Ledger(records, {}), "book").items
    assert (title, [x.key for x in entries]) == ("one", ["book-b", "book-c", "book-a", "book-d"])


@pytest.mark.parametrize("seed", range(5))
def test_lines_from_different_statements_never_overlap_in_a_lane(seed):
    generator = random.Random(seed)
    users = {row: generator.sample(range(60), 2) for row in generator.sample(range(60), 25)}
    covered = [
        (lane, row)
        for source, lane in assign_lanes(users).items()
        for row in range(min(source, *users[source]), max(source, *users[source]) + 1)
    ]
    assert len(covered) == len(set(covered))


def test_a_rule_is_whatever_makes_a_fact_itself(tmp_path):
    file = tmp_path / "laws.py"
    file.write_text(
        "def rule(proof):\n    '''A `law`.'''\n    return [law(proof, x) for x in y]\n"
        "def lemma(proof):\n    return rule(proof)\n"
        "class Kernel:\n    def join(self):\n        return derive(self, 1)\n"
    )
    law, join = rules_in(file)
    assert (law.name, law.summary, join.name) == ("rule", "A law.", "Kernel.join")
    assert join.code == "def join(self):\n    return derive(self, 1)"


def test_facts_are_made_only_in_the_folders_that_the_book_calls_trusted():
    assert {file.parent.name for file in trusted_files()} == {"core", "rules"}


def test_every_rule_of_the_kernel_says_in_words_what_it_claims():
    assert [x.name for file in trusted_files() for x in rules_in(file) if not x.summary] == []
