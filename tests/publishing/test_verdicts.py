from pathlib import Path

import pytest

from lib.publishing.errors import BuildError
from lib.publishing.ledger.obligations import disagreements, gaps
from lib.publishing.ledger.rows import Ledger
from lib.publishing.ledger.summaries import Summary, read_summaries

LINES = {"says": "All.", "proves": "Most.", "differs": "Zero."}


@pytest.fixture
def faults(evidence, erratum):
    def check(verdict, is_false, **entry):
        records = evidence.theorem(verdict=verdict, erratum=None if verdict == "holds" else erratum)
        if is_false:
            records += [
                evidence.record("statement", part="printed", role="printed", verdict=verdict),
                evidence.record("counterexample", part="printed"),
            ]
        summaries = {"bias:lemma-1": Summary(**LINES | entry)}
        ledger = Ledger(records, summaries)
        return [*gaps(ledger), *disagreements(ledger)]

    return check


@pytest.mark.parametrize(
    ("verdict", "is_false", "entry"),
    [
        ("holds", False, {}),
        ("refuted", True, {}),
        ("repaired", False, {"repairs": ["proof"]}),
        ("repaired", True, {"repairs": ["proof"], "asides": ["printed"]}),
        ("repaired", False, {"repairs": ["hypothesis"], "added": ["convex"]}),
        ("repaired", True, {"repairs": ["boundary"]}),
        ("repaired", True, {"repairs": ["misprint"]}),
    ],
)
def test_a_verdict_with_its_evidence_passes(faults, verdict, is_false, entry):
    assert faults(verdict, is_false, **entry) == []


@pytest.mark.parametrize(
    ("verdict", "is_false", "entry", "message"),
    [
        ("holds", True, {}, "yet it has a counterexample"),
        ("holds", False, {"says": ""}, "needs the three lines"),
        ("holds", False, {"repairs": ["proof"]}, "must name its kinds of repair"),
        ("holds", False, {"parts": ["", "lost"]}, "no chapter shows"),
        ("refuted", False, {}, "no counterexample meets"),
        ("refuted", True, {"asides": ["printed"]}, "no counterexample meets"),
        ("repaired", False, {}, "must name its kinds of repair"),
        ("repaired", False, {"repairs": ["polish"]}, "has the repair 'polish'"),
        ("repaired", True, {"repairs": ["proof"]}, "must have a counterexample if"),
        ("repaired", False, {"repairs": ["boundary"]}, "must have a counterexample if"),
        ("repaired", False, {"repairs": ["hypothesis"]}, "must list what it adds"),
        ("repaired", False, {"repairs": ["hypothesis"], "added": ["tame"]}, "which no part has"),
    ],
)
def test_a_verdict_that_its_evidence_contradicts_fails(faults, verdict, is_false, entry, message):
    [fault] = faults(verdict, is_false, **entry)
    assert message in fault


def test_a_result_needs_an_entry_only_if_its_paper_has_a_file(evidence):
    summaries = {"bias:lemma-1": Summary(**LINES)}
    records = [x for name in ("bias:lemma-2", "book:mine") for x in evidence.theorem(name)]
    [fault] = disagreements(Ledger(records + evidence.theorem(), summaries))
    assert fault.startswith("book/verdicts/bias.toml: bias:lemma-2 needs the three lines")


@pytest.mark.parametrize("text", ["[lemma-1", "[lemma-1]\nsaid = 'All.'"])
def test_a_malformed_file_is_named(book, text):
    book.write("book/verdicts/bias.toml", text)
    with pytest.raises(BuildError, match="book/verdicts/bias.toml cannot be read"):
        read_summaries(book.root)


def test_the_book_has_an_entry_for_every_numbered_statement():
    summaries = read_summaries(Path(__file__).parents[2])
    papers = [name.partition(":")[0] for name in summaries]
    assert [papers.count(paper) for paper in ("bias", "jmlr", "ferero")] == [29, 11, 31]
    assert all(entry.edition for name, entry in summaries.items() if name.startswith("bias:"))
