"""What a card shows: groups of hypotheses, links, frames and refusals."""

import re
import subprocess
import sys

from lib.proof import Proof, Scalar, Statement, define, group

x, y = Scalar("x"), Scalar("y")
SIGNS = group("Both are positive", {"first": x > 0, "second": y > 0})


def folded(html):
    return re.findall(r"<details><summary>(.*?)</summary>(.*?)</details>", html)


def test_a_group_folds_its_members_and_leaves_the_conclusion_in_view(page):
    Statement("Test", {**SIGNS, "order": x < y}, x * y > 0).show()
    [(title, inside)] = folded(page.html[-1])
    assert title == "Both are positive"
    assert re.findall(r'proof-name">\((\w+)\)', inside) == ["first", "second"]
    assert r"x\,y &gt; 0" in page.html[-1].split("</details>")[1]


def test_a_group_changes_nothing_that_is_checked(page):
    for hypotheses in SIGNS, {"first": x > 0, "second": y > 0}:
        proof = Proof(Statement("Test", hypotheses, x + y > 0, id="book:test", source="here"))
        proof.step(x + y > 0, using=["first", "second"])
        proof.qed()
    grouped, plain = page.records
    assert grouped == plain


def test_a_changed_group_loses_its_title(page):
    statement = Statement("Test", SIGNS, x + y > 0)
    statement.variant({"second": y > -1}).show()
    statement.variant({"second": None}).show()
    assert not any("Both are positive" in html for html in page.html)


def test_many_definitions_are_folded(page):
    Statement("Test", {}, sum(define(f"a_{k}", x**2 + k) for k in range(4)) >= 0).show()
    [(title, inside)] = folded(page.html[-1])
    assert "a_3" in title
    assert "a_3 = " in inside


def test_steps_statements_and_verdicts_are_links(page):
    lemma = Statement("Test", SIGNS, x + y > 0, id="bias:lemma-6", source="here", verdict="holds")
    lemma.show()
    proof = Proof(Statement("Next", SIGNS, x + y > -1, id="book:next", source="here"))
    proof.step(x + y > -1, using=proof.use(lemma), because="Step 1, not step 12 or $step 1$.")
    card, first, second = page.html
    assert '<a data-link="verdict-bias-lemma-6">it holds as printed</a>' in card
    assert '<a data-link="bias-lemma-6">Lemma 6</a>' in first
    assert 'id="book-next-step-1"' in first
    assert re.findall('<a href="#book-next-step-1">(.*?)</a>', second) == ["Step 1", "step 1"]


def test_a_notebook_shows_a_refusal_as_a_card_and_the_cell_still_fails():
    cell = "from lib.proof import *; a = Scalar('a'); Proof(Statement('T', {}, a > 0)).step(a > 0)"
    script = (
        "from IPython import InteractiveShell\n"
        f"print(InteractiveShell.instance().run_cell({cell!r}, store_history=True).success)"
    )
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert shown.startswith("[Refused] Step 1 of T is not established")
    assert "Traceback" not in shown and shown.count("[Refused]") == 1
    assert shown.endswith("False\n")
