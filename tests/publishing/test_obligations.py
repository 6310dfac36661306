import pytest

from lib.publishing.ledger.obligations import contradictions, gaps
from lib.publishing.ledger.rows import Ledger


def faults(records):
    ledger = Ledger(records, {})
    return [*contradictions(ledger), *gaps(ledger)]


def without(event, records):
    return [record for record in records if record["event"] != event]


def test_a_theorem_may_use_one_that_a_later_chapter_proves(evidence):
    user = evidence.theorem(uses=[evidence.claim("book:descent")])
    assert faults(user + evidence.theorem("book:descent", chapter="two")) == []


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ("statement", "has evidence, but is never shown"),
        ("proof", "has no finished proof"),
        ("witness", "has no witness"),
        ("numerical", "has no numerical check"),
    ],
)
def test_each_kind_of_evidence_is_required(evidence, event, message):
    [fault] = faults(without(event, evidence.theorem()))
    assert fault.startswith(f"chapters/one.md:7: bias:lemma-1 {message}")


def test_evidence_for_one_part_does_not_serve_another(evidence):
    [fault] = faults(evidence.theorem(part="a") + without("proof", evidence.theorem(part="b")))
    assert "bias:lemma-1 (b) has no finished proof" in fault


def test_the_books_own_results_need_no_numerical_check(evidence):
    assert faults(without("numerical", evidence.theorem("book:descent"))) == []


def test_a_statement_in_words_needs_a_proof_but_no_witness(evidence):
    records = without("witness", evidence.theorem(role="words"))
    assert faults(records) == []
    assert "has no finished proof" in faults(without("proof", records))[0]


def test_an_unavailable_statement_needs_nothing(evidence):
    assert faults([evidence.record("statement", role="words", verdict="unavailable")]) == []


def test_a_false_printed_form_needs_a_counterexample_to_all_its_hypotheses(evidence, erratum):
    records = evidence.theorem(verdict="refuted", erratum=erratum)
    records.append(evidence.record("statement", part="printed", role="printed", verdict="refuted"))
    assert faults([*records, evidence.record("counterexample", part="printed")]) == []
    weak = evidence.record("counterexample", part="printed", dropped=["convex"])
    of_part, of_statement = faults([*records, weak])
    assert "bias:lemma-1 (printed) is shown as false, but no counterexample" in of_part
    assert "bias:lemma-1 is refuted, but no counterexample" in of_statement


@pytest.mark.parametrize("verdict", ["repaired", "refuted"])
def test_a_changed_statement_needs_an_erratum(evidence, verdict):
    assert f"is {verdict}, but has no erratum" in faults(evidence.theorem(verdict=verdict))[0]


def test_one_part_cannot_have_two_forms(evidence):
    variant = evidence.record("statement", chapter="two", fingerprint="another")
    [fault] = contradictions(Ledger([*evidence.theorem(), variant], {}))
    assert fault.startswith("chapters/two.md:7: bias:lemma-1 has other hypotheses")
    assert "chapters/one.md:7" in fault


def test_parts_must_agree_on_the_verdict(evidence):
    [fault] = faults(evidence.theorem() + evidence.theorem(part="b", verdict="new"))
    assert "bias:lemma-1 (b) has the verdict new, but bias:lemma-1 has holds" in fault


def test_a_part_cannot_be_both_proved_and_refuted(evidence):
    [fault] = faults([*evidence.theorem(), evidence.record("counterexample")])
    assert "is proved, yet a counterexample" in fault


def test_a_used_statement_must_be_proved_in_the_form_used(evidence):
    stronger = evidence.claim("book:descent") | {"fingerprint": "stronger"}
    [fault] = faults(evidence.theorem("book:descent") + evidence.theorem(uses=[stronger]))
    assert "bias:lemma-1 uses book:descent, which no chapter proves" in fault


@pytest.mark.parametrize("length", [1, 2, 3])
def test_a_circular_argument_is_spelled_out(evidence, length):
    ids = [f"book:step-{i}" for i in range(length)]
    pairs = list(zip(ids, ids[1:] + ids[:1], strict=True))
    [fault] = faults([r for a, b in pairs for r in evidence.theorem(a, uses=[evidence.claim(b)])])
    assert "circular" in fault
    assert all(f"{a} uses {b}" in fault for a, b in pairs)


def test_ids_may_use_each_other_if_their_parts_do_not(evidence):
    records = [
        *evidence.theorem("book:x", "first"),
        *evidence.theorem("book:y", uses=[evidence.claim("book:x", "first")]),
        *evidence.theorem("book:x", "second", uses=[evidence.claim("book:y")]),
    ]
    assert faults(records) == []
