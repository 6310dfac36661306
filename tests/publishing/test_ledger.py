import json
from pathlib import Path

import pytest

from lib.publishing.ledger.rows import Ledger, Row
from lib.publishing.ledger.summaries import Summary
from lib.publishing.reference.names import numbers, rows_of, subtitle, totals

RELEASED = json.loads((Path(__file__).parent / "format_1" / "ledger.json").read_bytes())


def tabulate(records, summaries=None):
    return json.loads(Ledger(records, summaries or {}).as_text())["statements"]


def proved(evidence, id, part="", uses=(), **counts):
    steps = {"exact": 1, "cited": 0, "prose": 0} | counts
    used = [evidence.claim(*claim) for claim in uses]
    proof = evidence.record("proof", id, part, steps=steps, uses=used)
    return [evidence.record("statement", id, part), proof]


def test_a_reader_of_a_released_ledger_finds_every_field_with_its_type(evidence, erratum):
    written = json.loads(Ledger(evidence.theorem(erratum=erratum), {}).as_text())
    [row] = written["statements"]
    assert written["format"] == RELEASED["format"]
    for old in RELEASED["statements"]:
        for then, now in [(old, row), *((part, row["parts"][0]) for part in old["parts"])]:
            assert [x for x in then if then[x] and type(then[x]) is not type(now[x])] == []
            assert then.keys() <= now.keys()


def test_a_row_has_the_published_format(evidence, erratum):
    trusted = [{"kind": "cited", "name": "Cauchy-Schwarz"}]
    records = [
        evidence.record("statement", verdict="repaired", erratum=erratum),
        evidence.record("proof", trusted=trusted * 2, uses=[evidence.claim("book:descent")]),
        *[evidence.record("symbolic")] * 2,
        *[evidence.record("numerical")] * 3,
        evidence.record("counterexample", dropped=["convex"]),
        *evidence.theorem("book:descent"),
    ]
    steps = {"exact": 3, "cited": 1, "prose": 0}
    url = "chapters/one.html#bias-lemma-1"
    assert tabulate(records)[:1] == [
        {
            "id": "bias:lemma-1",
            "page": "chapters/one.html",
            "title": "A title",
            "source": "A paper, first version",
            "reconstructed": False,
            "verdict": "repaired",
            "steps": steps,
            "inherited": steps,
            "symbolic": 2,
            "numerical": 3,
            "counterexamples": 1,
            "uses": ["book:descent"],
            "trusted": trusted,
            "erratum": erratum,
            "errata": [erratum],
            "url": url,
            "parts": [
                {
                    "part": "",
                    "title": "A title",
                    "role": "theorem",
                    "url": url,
                    "trusted": trusted,
                    "argued": [],
                    "steps": steps,
                    "inherited": steps,
                    "hypotheses": ["convex"],
                    "published": "",
                    "rests_on": ["book:descent"],
                    "standing": "cited",
                }
            ],
            "rests_on": ["book:descent"],
            "standing": "cited",
            "refuted": [],
            "claim": [""],
            "summary": {"says": "", "proves": "", "differs": ""},
            "repairs": [],
            "added": [],
            "asides": [],
            "confirmed": "",
            "edition": "",
            "published": [],
        }
    ]


def test_parts_are_summed_and_a_second_proof_of_one_is_not(evidence):
    first = evidence.theorem(part="a")
    second = evidence.theorem(
        part="b", chapter="two", reconstructed=True, uses=[evidence.claim("bias:lemma-1", "a")]
    )
    [row] = tabulate(first + second + first)
    assert row["steps"] == {"exact": 6, "cited": 2, "prose": 0}
    assert (row["page"], row["uses"], row["reconstructed"]) == ("chapters/one.html", [], True)
    assert [part["part"] for part in row["parts"]] == ["a", "b"]


@pytest.mark.parametrize("weak", ["cited", "prose"])
def test_a_weak_step_is_inherited_only_through_the_part_that_has_it(evidence, weak):
    rows = tabulate(
        proved(evidence, "book:base", **{"cited": 1, weak: 1})
        + proved(evidence, "book:mixed", "firm")
        + proved(evidence, "book:mixed", "weak", [("book:base",)])
        + proved(evidence, "book:on-firm", uses=[("book:mixed", "firm")])
        + proved(evidence, "book:on-weak", uses=[("book:mixed", "weak")])
        + [evidence.record("statement", "book:lost", role="words")]
    )
    assert {row["id"]: (row["standing"], row["rests_on"]) for row in rows} == {
        "book:base": (weak, []),
        "book:mixed": (weak, ["book:base"]),
        "book:on-firm": ("checked", ["book:mixed"]),
        "book:on-weak": (weak, ["book:base", "book:mixed"]),
        "book:lost": ("unproved", []),
    }


def test_a_rows_standing_is_that_of_the_part_that_states_the_claim(evidence):
    records = evidence.theorem() + evidence.theorem(part="a second proof")
    records[1].fields["steps"] = {"exact": 1, "cited": 0, "prose": 0}
    [row] = tabulate(records)
    assert row["standing"] == "checked"
    assert [part["standing"] for part in row["parts"]] == ["checked", "cited"]
    [row] = tabulate(records, {"bias:lemma-1": Summary(parts=["a second proof"])})
    assert row["standing"] == "cited"


def test_each_edition_has_its_own_verdict_and_evidence(evidence):
    later = {"published": "JMLR Theorem 10", "verdict": "holds"}
    records = [
        *evidence.theorem("bias:theorem-2", "one-vs-all", **later),
        *evidence.theorem("bias:theorem-2", verdict="refuted"),
        evidence.record("counterexample", "bias:theorem-2"),
        *evidence.theorem("jmlr:lemma-20"),
    ]
    ledger = Ledger(records, {"bias:theorem-2": Summary(edition="Mended.")})
    assert [(row.verdict, row.published) for row in ledger.rows] == [
        ("refuted", [{"label": "Theorem 10", "verdict": "holds", "note": "Mended."}]),
        ("holds", [{"label": "Lemma 20", "verdict": "holds", "note": ""}]),
    ]
    assert [(row["claim"], row["refuted"]) for row in map(Row.as_json, ledger.published)] == [
        (["one-vs-all"], []),
        ([""], []),
    ]
    assert [row.as_json()["refuted"] for row in ledger.early_only] == [[""]]
    assert numbers(ledger.rows[0]) == "Theorem 2 (replaced by JMLR Theorem 10)"
    assert numbers(ledger.published[0], True) == "JMLR Theorem 10 · early Theorem 2"


def test_a_statement_is_linked_where_it_is_proved_rather_than_first_shown(evidence):
    [row] = tabulate([evidence.record("statement", chapter="teaser"), *evidence.theorem()])
    assert (row["page"], row["url"]) == ("chapters/one.html", "chapters/one.html#bias-lemma-1")


def test_a_statement_with_no_proof_is_on_the_page_that_shows_it(evidence):
    [row] = tabulate([evidence.record("statement", chapter="two", role="words")])
    assert (row["page"], sum(row["steps"].values())) == ("chapters/two.html", 0)


def test_the_title_is_the_corrected_statements(evidence):
    printed = evidence.record("statement", role="printed", title="As printed")
    [row] = tabulate([printed, *evidence.theorem(part="mended", title="Mended")])
    assert row["title"] == "Mended"


def test_a_refuted_result_goes_by_the_title_of_its_false_form(evidence):
    false = {"verdict": "refuted", "title": "Too fast"}
    records = [
        evidence.record("statement", part="as printed", role="printed", **false),
        evidence.record("counterexample", part="as printed"),
        *evidence.theorem(part="a lower bound", **false),
    ]
    corrected = evidence.theorem(part="corrected", chapter="two", verdict="refuted", title="Slower")
    assert subtitle(*Ledger(records, {}).rows) == "Too fast"
    assert subtitle(*Ledger(records + corrected, {}).rows) == "Too fast"


def test_rows_sort_by_kind_and_then_by_number(evidence):
    ids = ["bias:theorem-3", "bias:lemma-2", "bias:lemma-10", "bias:corollary-1", "bias:other"]
    ledger = Ledger([evidence.record("statement", id) for id in reversed(ids)], {})
    assert [row.id for row in rows_of(ledger, "bias")] == ids


def test_totals_round_down_and_leave_out_statements_with_no_proof(evidence):
    records = [
        *proved(evidence, "book:a", uses=[("book:b",)], exact=200),
        *proved(evidence, "book:b", exact=99, prose=1),
        evidence.record("statement", "book:lost", role="words"),
    ]
    assert totals(Ledger(records, {}).rows) == (
        "Exact steps, in all parts: 299 of 300 (99%). Of 2 proved claims, counting all that each "
        "inherits, 0 are fully checked, 0 rest on a cited step and 2 on a prose step."
    )


def test_a_lemma_that_is_reached_by_two_ways_is_inherited_once(evidence):
    *_, top = tabulate(
        proved(evidence, "book:base", exact=100, cited=1)
        + proved(evidence, "book:left", uses=[("book:base",)], exact=10)
        + proved(evidence, "book:right", uses=[("book:base",)], exact=20)
        + proved(evidence, "book:top", uses=[("book:left",), ("book:right",)])
    )
    assert top["inherited"] == {"exact": 130, "cited": 1, "prose": 0}


def test_a_proof_that_uses_what_the_book_lacks_is_not_called_checked(evidence):
    [row] = tabulate(proved(evidence, "book:top", uses=[("book:absent",)]))
    assert row["standing"] == "unproved"


def test_what_a_repeated_proof_takes_on_trust_is_listed_too(evidence):
    cited = {"kind": "cited", "name": "Rolle's theorem"}
    [row] = tabulate([*evidence.theorem(), evidence.record("proof", trusted=[cited])])
    assert row["trusted"] == row["parts"][0]["trusted"] == [cited]
