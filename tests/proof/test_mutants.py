"""A mutant claims more than its statement, whatever the signs of its terms."""

import pytest

from lib.proof import ForAll, Proof, Scalar, Statement, evaluate
from lib.proof.instances.instance import Instance
from lib.proof.mutation.mutants import mutants
from lib.proof.mutation.refutation import Refuter

x, y, debt = Scalar("x"), Scalar("y"), Scalar("b")
VALUES = {x: 3, y: -20, debt: -2}


def changed(claim, examples):
    found = mutants(Statement("Test", {}, claim), examples)
    return {mutant.name: mutant.conclusions[""] for mutant in found}


@pytest.mark.parametrize(
    "bound",
    [x / 2, -x / 2, -2 * x, debt, debt / 2, 3 * debt, x / (2 * debt), x + debt, debt * (1 + x)],
    ids=str,
)
def test_every_edit_narrows_the_gap(bound):
    claim = y <= bound
    edits = changed(claim, [Instance(VALUES)])
    del edits["flipped inequality"]
    assert "stronger constant" in edits
    for edit in edits.values():
        assert evaluate(edit.gap, VALUES) < evaluate(claim.gap, VALUES)


def test_a_quantified_term_has_the_sign_that_is_written():
    stronger = changed(ForAll([x], y <= -(x**2) / 2), [Instance({y: -20})])["stronger constant"]
    assert evaluate(stronger.conclusion.greater, VALUES) == pytest.approx(-9 / 1.8)


def test_a_conclusion_that_one_case_shows_freely_can_still_be_refuted():
    statement = Statement("Test", {"sign": x >= 0}, x >= -1)
    proof = Proof(statement)
    with proof.suppose(x >= 1) as case:
        proof.step(x >= -1, case)
    proof.step(x >= -1, "sign")
    proof.qed()
    (dropped,) = (mutant for mutant in mutants(statement, []) if mutant.dropped)
    assert Refuter(statement).refutes(dropped)
