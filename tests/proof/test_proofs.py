"""Using, citing and concluding: what a proof rests on, and what it says when it fails."""

import pytest

from lib.proof import (
    ForAll,
    Function,
    Index,
    InWords,
    Proof,
    ProofError,
    Scalar,
    Size,
    Statement,
    Vector,
    norm,
    square,
    total,
)

n, g = Size("n"), Size("g", may_be_empty=True)
i = Index("i", n)
x, y, c = map(Scalar, "xyc")
u, z = Vector("u", n), Vector("z", g)
f = Function("f", x)
inverse = Statement("Inverse", {"sign": x > 0}, 1 / x > 0, id="book:inverse", source="a test")


def recorded(hypotheses, conclusion):
    return Statement("Test", hypotheses, conclusion, id="book:test", source="a test")


def test_a_lemma_cannot_skip_a_hypothesis():
    proof = Proof(Statement("Test", {"sign": y >= 0}, y >= 0))
    with pytest.raises(ProofError, match="not known that y > 0"):
        proof.use(inverse, {x: y})
    assert proof.use(inverse, {x: y + 1}).claim is (1 / (y + 1) > 0)


def test_a_lemma_about_every_entry_needs_more_than_one_entry():
    lemma = Statement("Sum", {"signs": u[i] >= 0}, total(u) >= 0)
    proof = Proof(Statement("Test", {}, total(u) >= 0))
    with proof.suppose(u[i] >= 0), pytest.raises(ProofError):
        proof.use(lemma)


def test_a_lemma_about_nonempty_vectors_does_not_apply_to_empty_ones():
    lemma = Statement("Sum", {"signs": u > 0}, total(u) > 0)
    with pytest.raises(ProofError, match="cannot stand for"):
        Proof(Statement("Test", {"signs": z > 0}, total(z) > 0)).use(lemma, {u: z})


def test_a_function_put_into_a_lemma_must_be_defined_everywhere():
    lemma = Statement("Square", {}, f(x) ** 2 >= 0)
    proof = Proof(Statement("Test", {}, x == x))
    with pytest.raises(ProofError, match="undefined"):
        proof.use(lemma, {f: lambda s: 1 / s})
    assert proof.use(lemma, {f: lambda s: s + 1}).claim is ((x + 1) ** 2 >= 0)


def test_neither_the_statement_itself_nor_a_false_one_can_be_used():
    with pytest.raises(ProofError, match="cannot prove itself"):
        Proof(inverse).use(inverse)
    with pytest.raises(ProofError, match="is false"):
        Proof(inverse).use(inverse.as_printed({}, x > 0))


def test_a_recorded_proof_cannot_hide_an_unproved_lemma(page):
    proof = Proof(recorded({}, x > 0))
    proof.use(Statement("Wishful", {}, x > 0))
    proof.qed()
    assert [use["id"] for use in page.records[-1]["uses"]] == [""]  # which the build refuses


@pytest.mark.parametrize("claim", [x >= y, y <= x, x - y >= 0, x > y, 2 * x >= 2 * y])
def test_the_conclusion_cannot_be_cited_or_argued_in_prose(claim):
    proof = Proof(Statement("Test", {}, x >= y))
    with pytest.raises(ProofError, match="That is the conclusion"):
        proof.cite(claim, "A theorem")
    with pytest.raises(ProofError, match="That is the conclusion"):
        proof.prose(claim, "A limit", "Clearly.")


def test_a_citation_must_be_true_at_the_witness():
    statement = Statement("Test", {"sign": x > 0}, x >= 0)
    statement.witness({x: 1})
    with pytest.raises(ProofError, match="At the witness"):
        Proof(statement).cite(x > 2, "A theorem")


def test_what_a_citation_provides_is_not_arbitrary():
    proof = Proof(Statement("Test", {}, ForAll(c, c > 0)))
    cited = proof.cite(c > 0, "There is a positive number")
    with pytest.raises(ProofError):
        proof.step(ForAll(c, c > 0), cited)


def test_no_exact_step_reads_words():
    proof = Proof(Statement("Test", {"limit": InWords("$#1$ is a limit", x)}, x > 0))
    with pytest.raises(ProofError):
        proof.step(x > 0, "limit")


def test_every_conclusion_must_be_reached():
    proof = Proof(Statement("Test", {}, {"first": x**2 >= 0, "second": y**2 >= 0}))
    proof.step(x**2 >= 0, square(proof, x))
    with pytest.raises(ProofError, match="unfinished"):
        proof.qed()


def test_the_record_counts_only_what_the_conclusion_rests_on(page):
    proof = Proof(recorded({"sign": y > 0, "spare": c > 0}, 1 / y + f(y) > 0))
    proof.step(x**2 >= 0, square(proof, x))
    proof.prose(f(c) > 0, "Never needed", "Words.")
    facts = [proof.use(inverse, {x: y}), proof.cite(f(y) >= 0, "A theorem")]
    proof.step(1 / y + f(y) > 0, facts)
    proof.qed()
    record = page.records[-1]
    assert record["steps"] == {"exact": 2, "cited": 1, "prose": 0}
    assert record["trusted"] == [{"kind": "cited", "name": "A theorem"}]
    assert [use["id"] for use in record["uses"]] == ["book:inverse"]
    assert record["unused"] == ["spare"]


@pytest.mark.parametrize(
    ("goal", "using", "advice"),
    [
        (x <= c, ["first"], "also use “second”"),
        (x < y, ["first"], "It is false at"),
        (x >= y, ["first"], "It is false at"),
        (2 * x <= c, ["first", "second"], "It is false at"),
        (f(x) <= y, ["first"], "Facts used"),
        (norm(u) / x >= 0, [], "It is false at"),
        (norm(u) / x**2 >= 0, [], "may be undefined"),
        (x <= y, ["third"], "It has: 'first', 'second'"),
        (x <= y, [...], "Replace each"),
    ],
)
def test_a_failed_step_says_what_is_missing(goal, using, advice):
    proof = Proof(Statement("Chain", {"first": x <= y, "second": y <= c}, x <= c))
    with pytest.raises(ProofError, match="Step 1 of Chain") as failure:
        proof.step(goal, using)
    assert advice in str(failure.value)
