"""From a goal and the facts that it may use to a fact that the kernel has checked.

The plan is always the same: suppose the opposite, and add up facts until they read 0 > 0. Around
that, this module opens arrays and quantifiers, and splits cases.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Protocol

from ..core.assumptions import Case
from ..core.atoms import monomial_term
from ..core.errors import ProofError
from ..core.kernel import Fact, Kernel
from ..core.normal import normal
from ..core.polynomials import Polynomial, atoms_of
from ..core.terms import (
    ZERO,
    Abs,
    Claim,
    Comparison,
    ForAll,
    Function,
    Index,
    Term,
    Variable,
    same,
    term,
)
from ..effort import Effort
from .atoms import atoms_in
from .certificates import Column, certificates, plain_sum
from .gathering import QUICK, THOROUGH, Gatherer
from .knowledge import Knowledge, add_up, attempt, comparisons, gap_of, strict
from .limits import Limits, is_analytic
from .signs import Signs

MOST_SPLITS, MOST_PAIRED = 6, 16
Prove = Callable[[Claim, list[Fact]], Fact]


class NotFound(ProofError):
    """The search ran out of things to try."""

    def __str__(self) -> str:
        return f"No combination of the facts gives {self.args[0]}."


class Refuted(NotFound):
    """Values were found at which the claim is false."""


class Unknown(ProofError):
    """A side condition is not at hand."""

    def __str__(self) -> str:
        return f"It is not known that {self.args[0]}. Show that first, as a step of its own."


class Searching(Protocol):
    """A proof, or its search."""

    @property
    def kernel(self) -> Kernel: ...
    @property
    def search(self) -> "Search": ...


class Search:
    """It proposes, and its kernel checks. So a bug here can lose a proof, but not forge one."""

    def __init__(self) -> None:
        self.kernel = Kernel(self._find)
        self.known = Knowledge(self.kernel)
        self.signs = Signs(self.known)
        self.gatherer = Gatherer(self.signs, self.prove)
        self.effort = Effort()
        self.laws: dict[object, Fact] = {}  # lemmas that have been proved for all arrays of a shape
        self.finder: Prove | None = None  # of missing ideas
        self.always_lifts = False  # facts into sums, even in a quick search
        self._leaning: Callable[[Claim], Fact] | None = None

    @property
    def search(self) -> "Search":
        return self

    # Side conditions

    def _find(self, claim: Claim) -> Fact:
        fully, self._leaning = self._leaning, None  # a search has side conditions of its own
        try:
            fact = self.known.remembered(claim, lambda: self._side_condition(claim))
            if fact is None and fully is not None:
                fact = attempt(fully, claim)
        finally:
            self._leaning = fully
        if fact is None:
            raise Unknown(claim)
        return fact

    @contextmanager
    def leaning_on(self, facts: list[Fact], otherwise: Prove | None = None) -> Iterator[None]:
        """Meanwhile, a side condition that is not at hand gets a full search with these facts."""

        def fully(claim: Claim) -> Fact:
            usable = [x for x in facts if isinstance(x.claim, Comparison | type(claim))]
            if facts and (fact := attempt(self.prove, claim, usable)) is not None:
                return fact
            if otherwise is None:
                raise Unknown(claim)
            return otherwise(claim, facts)

        before, self._leaning = self._leaning, fully
        try:
            yield
        finally:
            self._leaning = before

    def _side_condition(self, claim: Claim) -> Fact | None:
        known = self.known
        for fact in known.facts:
            if fact.claim is claim:
                return fact
        if not isinstance(claim, Comparison):
            alike = [x for x in known.facts[::-1] if type(x.claim) is type(claim)]
            choices = [[fact] for fact in alike]
            if isinstance(claim, ForAll) and _is_reflexive(claim.conclusion):
                choices = [[]]  # It asks only that a partial sum's terms are defined.
            found = (attempt(self.prove, claim, facts, QUICK) for facts in choices)
            return next((fact for fact in found if fact is not None), None)
        if claim.shape:
            return self.by_entries(claim, lambda i: self.kernel.need(claim[i]))
        if not (names := atoms_of(normal(claim.gap))):
            return self.kernel.arithmetic(claim)
        sign = None if claim.sign == "==" else self.signs.of(claim.gap)
        if strict(sign) or sign is not None and claim.relation == ">=":
            return sign
        facts = known.related(names) + known.covering(names)
        if not claim.symbols_of(Variable, Function):
            facts += known.about_counts()
        return self.prove(claim, facts, QUICK)

    def establish(self, claim: Claim, using: Sequence[Fact]) -> Fact:
        """Prove the claim from the facts, and failing that look for the idea that is missing."""
        try:
            return self.prove(claim, using)
        except ProofError as plain:
            if self.finder is None:
                raise
            was_defined = self._is_defined(claim)
            try:
                return self.finder(claim, [*using])
            except NotFound as wider:
                # The first complaint may no longer hold: of a ForAll, or of an undefined term.
                rules = any(isinstance(x.claim, ForAll) and x.claim.symbols for x in using)
                mended = not was_defined and self._is_defined(claim)
                raise wider if rules or mended or isinstance(wider, Refuted) else plain from None

    def _is_defined(self, claim: Claim) -> bool:
        return isinstance(claim, Comparison) and attempt(self.kernel.defined, claim) is not None

    def with_ideas(self, claim: Claim, using: list[Fact]) -> Fact:
        """A hypothesis of a lemma, which may also be an instance of a known fact."""
        if self.finder is None:
            raise Unknown(claim)
        return self.finder(claim, [*dict.fromkeys([*using, *self.known.general_about(claim)])])

    # Taking a goal apart

    def prove(self, claim: Claim, using: Sequence[Fact], rounds: int = THOROUGH) -> Fact:
        kernel = self.kernel
        for fact in using:
            if kernel.own(fact).claim is claim:
                return fact
        if isinstance(claim, ForAll):
            return self._prove_for_all(claim, using, rounds)
        if is_analytic(claim) or any(is_analytic(fact.claim) for fact in using):
            return Limits(self, using).prove(claim)
        if not isinstance(claim, Comparison):
            raise ProofError(f"No exact step can show a claim in words: {claim}")
        if claim.shape:
            return self.by_entries(claim, lambda i: self.prove(claim[i], using, rounds))
        for fact in using:
            if isinstance(fact.claim, ForAll) and not fact.claim.symbols:
                others = [x for x in using if x is not fact]
                return self._use_implication(claim, fact, others, rounds)
        for fact in using:
            gap_of(fact)  # refuses what is not a comparison
        kernel.defined(claim)
        if (evident := attempt(kernel.arithmetic, claim)) is not None:
            return evident
        if claim.sign == "==":
            x, y = claim.left, claim.right
            sides = (self.prove(side, using, rounds) for side in (x >= y, x <= y))
            return kernel.both_ways(claim, *sides)
        return self._prove_inequality(claim, using, rounds, frozenset())

    def outside_its_cases(self, fact: Fact) -> Fact:
        """A fact from cases that have been closed, as the implication that it is."""
        cases = {x.claim for x in self.kernel.own(fact).needs if isinstance(x, Case)}
        closed = sorted(cases - set(self.known.cases), key=lambda x: x.digest)
        return self.kernel.generalise([], closed, fact) if closed else fact

    def _prove_for_all(self, claim: ForAll, using: Sequence[Fact], rounds: int) -> Fact:
        with self.known.supposing(*claim.given) as premises:
            facts = [_specialised(fact, claim.symbols) for fact in (*using, *premises)]
            usable = [x for x in facts if isinstance(x.claim, Comparison) or x not in premises]
            inner = self.prove(claim.conclusion, usable, rounds)
        inner = self.kernel.restate(claim.conclusion, inner)
        return self.kernel.generalise(claim.symbols, claim.given, inner)

    def _use_implication(self, claim: Claim, rule: Fact, using: list[Fact], rounds: int) -> Fact:
        """Use the conclusion if the premises hold; where that is open, try it both ways."""
        assert isinstance(rule.claim, ForAll)
        for premise in rule.claim.given:
            if attempt(self.kernel.need, premise) is not None:
                continue
            if attempt(premise.__invert__) is None:
                raise ProofError(f"The fact {rule.claim.conclusion} holds only when {premise}.")
            if attempt(self.kernel.need, ~premise) is not None:
                return self.prove(claim, using, rounds)
            return self.split(claim, premise, [rule, *using], rounds)
        return self.prove(claim, [*using, rule()], rounds)

    def split(
        self, claim: Claim, case: Claim, using: Sequence[Fact], rounds: int = THOROUGH
    ) -> Fact:
        return self.by_cases(claim, case, lambda fact: self.prove(claim, [*using, fact], rounds))

    def by_cases(self, claim: Claim, case: Claim, argue: Callable[[Fact], Fact]) -> Fact:
        """Argue for the claim once from the case, and once from its opposite."""
        branches = []
        for side in (case, ~case):
            with self.known.supposing(side) as (fact,):
                branches.append(argue(fact))
        return self._join(claim, ~~case, *branches)

    def by_entries(self, claim: Comparison, argue: Callable[[Index], Fact]) -> Fact:
        """Argue for a claim about arrays at an arbitrary index."""
        kernel, i = self.kernel, self.known.new_index(claim.shape[0], claim)
        return kernel.restate(claim, kernel.collect(i, kernel.restate(claim[i], argue(i))))

    def _join(self, claim: Claim, case: Comparison, yes: Fact, no: Fact) -> Fact:
        kernel = self.kernel
        if isinstance(claim, Comparison) and claim.sign == "==":
            sides = claim.left >= claim.right, claim.left <= claim.right
            return kernel.both_ways(claim, *(self._join(side, case, yes, no) for side in sides))
        wrong = kernel.assume(Case(~claim))
        other = kernel.refute(case, kernel.restate(claim, yes) + wrong)
        again = kernel.refute(~case, kernel.restate(claim, no) + wrong)
        return kernel.restate(claim, kernel.refute(~claim, other + again))

    def _prove_inequality(
        self, claim: Comparison, using: Sequence[Fact], rounds: int, split: frozenset[Term]
    ) -> Fact:
        wrong = self.kernel.assume(Case(~claim))
        self.effort.spend(sum(10 + 2 * len(gap_of(fact)) for fact in using))
        if (absurd := self._as_they_are(wrong, using)) is not None:
            return self.kernel.restate(claim, self.kernel.refute(~claim, absurd))
        facts = self.gatherer.gather(wrong, using, lift=False)
        kinks = (x for fact in facts for x in atoms_in(gap_of(fact)) if isinstance(x, Abs))
        unsigned = (x for x in kinks if x not in split and self.gatherer.abs_value(x) is None)
        kink = next(unsigned, None) if len(split) < MOST_SPLITS else None
        final = kink is None
        deep = final and (rounds > QUICK or self.always_lifts)
        searches = self._searches(facts, using, rounds) if deep else [(facts, rounds)]
        for chosen, depth in searches:
            if (absurd := self.contradiction(chosen, depth if final else QUICK)) is not None:
                return self.kernel.restate(claim, self.kernel.refute(~claim, absurd))
        if kink is None:
            raise NotFound(claim)
        return self.by_cases(
            claim,
            kink.operand >= 0,
            lambda fact: self._prove_inequality(claim, [*using, fact], rounds, split | {kink}),
        )

    def _searches(
        self, facts: list[Fact], using: Sequence[Fact], rounds: int
    ) -> Iterator[tuple[list[Fact], int]]:
        """Ever larger sets of facts, each with the number of rounds that it is worth."""
        yield facts, min(rounds, QUICK)
        lifted = self.gatherer.gather(facts[0], using, lift=True)
        self.effort.spend(4 * sum(len(gap_of(fact)) for fact in lifted))
        if len(lifted) > len(facts):
            yield lifted, QUICK
        if rounds < THOROUGH:
            yield from [(lifted, rounds)] * (rounds > QUICK)
            return
        yield facts, THOROUGH
        if len(lifted) > len(facts):
            yield lifted, THOROUGH
        weak = [x for x in comparisons(facts) if x.comparison.sign != "=="][:MOST_PAIRED]
        yield facts + [f * g for f, g in combinations_with_replacement(weak, 2)], THOROUGH - 1

    # Certificates

    def _as_they_are(self, wrong: Fact, using: Sequence[Fact]) -> Fact | None:
        """Many steps only add up their facts, and then no sign or law need be worked out."""
        facts = self.gatherer.instances(wrong, using)
        weights = plain_sum(_gaps(facts))
        return attempt(self._combine, facts, weights) if weights else None

    def contradiction(self, facts: list[Fact], rounds: int) -> Fact | None:
        for weights in certificates(_gaps(facts), self.signs.side, rounds, self.effort):
            if (absurd := attempt(self._combine, facts, weights)) is not None:
                return absurd
        return None

    def _combine(self, facts: list[Fact], weights: list[tuple[Column, Fraction]]) -> Fact:
        parts = []
        for column, weight in weights:
            fact = facts[column.source] if column.source >= 0 else self.signs.one
            if column.relation == "==":
                parts.append(fact * (weight * monomial_term(column.multiplier)))
            elif sign := self.signs.of_monomial(column.multiplier):
                parts.append(fact * sign[1] * self.kernel.arithmetic(term(weight) > 0))
        return self.kernel.restate(ZERO > 0, add_up(parts))


def _gaps(facts: list[Fact]) -> list[tuple[Polynomial, str]]:
    return [(gap_of(fact), fact.comparison.relation) for fact in facts]


def _is_reflexive(claim: Claim) -> bool:
    return isinstance(claim, Comparison) and claim.sign == "==" and claim.left is claim.right


def _specialised(fact: Fact, symbols: Sequence[Term]) -> Fact:
    """A ForAll over symbols like these is taken at these symbols, if its premises allow."""
    while (
        isinstance(x := fact.claim, ForAll) and isinstance(x.conclusion, ForAll) and not x.symbols
    ):
        if (opened := attempt(fact)) is None:
            break
        fact = opened
    own = fact.claim.symbols if isinstance(fact.claim, ForAll) else ()
    alike = len(own) == len(symbols) > 0 and all(
        type(x) is type(y) and same(x.shape, y.shape) for x, y in zip(own, symbols, strict=True)
    )
    instance = attempt(fact, *symbols) if alike else None
    return fact if instance is None else instance
