"""A proof as its author writes it: numbered steps, each a goal and the facts that it uses."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, Literal

from .core.assumptions import Hypothesis, Idea, Step, Use
from .core.atoms import lowest_terms
from .core.errors import ProofError, require
from .core.kernel import Fact, Kernel
from .core.normal import normal
from .core.substitution import parameters, substitute
from .core.terms import Claim, Comparison, ForAll, Function, Size, Term, Value, Variable, term
from .core.theorems import Theorem, conclude, invoke
from .display.cards import plain_text
from .display.names import check_names
from .instances.examples import is_false
from .report import Report
from .rules.existence import name_witnesses
from .search.atoms import ratio
from .search.diagnosis import diagnose
from .search.gathering import QUICK
from .search.ideas.finder import Finder
from .search.knowledge import attempt
from .search.prover import NotFound, Search
from .statement import Statement
from .watching import watcher

Claims = Claim | Sequence[Claim]
Using = Fact | str | Iterable[Fact | str]
Kind = Literal["exact", "cited", "prose"]
Key = tuple[object, frozenset[Claim]]  # what a step states, and the cases that it is in

_IDEAS = ContextVar("ideas", default=True)


@contextmanager
def without_ideas() -> Iterator[None]:
    """While an answer is judged, a proof finds no ideas unless it is told to."""
    token = _IDEAS.set(False)
    try:
        yield
    finally:
        _IDEAS.reset(token)


@contextmanager
def _collecting_later() -> Iterator[None]:
    """A step keeps nearly all that it makes, so looking for garbage meanwhile only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Proof:
    """A proof of one statement. Its methods raise `ProofError` when something is not established.

    With `ideas`, a step that its facts alone do not give gets a wider search: for a square, a
    tangent, an instance of a `ForAll`, a short induction. The card names what it found. That is the
    default, except within an exercise or a graded check.

    >>> from lib.proof import Scalar, Statement, square
    >>> x, y = Scalar("x"), Scalar("y")
    >>> proof = Proof(Statement("Two means", {}, 2 * x * y <= x**2 + y**2))
    >>> step = proof.step(2 * x * y <= x**2 + y**2, using=square(proof, x - y))
    >>> len(proof.qed().steps)
    1
    """

    def __init__(self, statement: Statement, *, ideas: bool | None = None) -> None:
        require(isinstance(statement, Statement), "A proof starts from a Statement.")
        watcher.get().begins(statement)
        self._statement = statement
        self._theorem: Theorem[Statement] | None = None
        self.search = Search()
        wanted = (_IDEAS.get() if ideas is None else ideas) and watcher.get().allows_ideas
        self.search.finder = Finder(self.search).find if wanted else None
        self._report = Report(statement)
        self._steps: dict[Key, tuple[Step, list[Fact]]] = {}  # by what each one states
        self._named: dict[Term, object] = {}  # each witness, and the step that named it
        self._hypotheses: dict[str, Fact] = {}
        for name, claim in statement.hypotheses.items():
            fact = self.search.known.note(self.kernel.assume(Hypothesis(name, claim)))
            self._hypotheses[name] = fact
            self._report.names[fact] = f"“{name}”"

    @property
    def statement(self) -> Statement:
        return self._statement

    @property
    def kernel(self) -> Kernel:
        return self.search.kernel

    @property
    def theorem(self) -> Theorem[Statement] | None:
        """What `qed()` returned, once it has."""
        return self._theorem

    @property
    def finished(self) -> bool:
        return self._theorem is not None

    def given(self, name: str) -> Fact:
        """A hypothesis, as a fact. In `using`, its name alone will do."""
        if name not in self._hypotheses:
            listed = ", ".join(map(repr, self._hypotheses)) or "none"
            raise ProofError(f"{self.statement.name} has no hypothesis {name!r}. It has: {listed}.")
        return self._hypotheses[name]

    def step(
        self, claim: Claim, using: Using = (), because: str = "", cases: Claim | None = None
    ) -> Fact:
        """Prove the claim from the facts in `using`, for every size and every value.

        Signs of factors, and conditions such as a nonzero divisor, may come from any hypothesis or
        earlier step. `cases` is a scalar inequality to try both ways.
        """
        _require_claims(claim)
        search, key = self.search, self._key(claim)
        with self._attempting(key, claim):
            check_names([claim])
            listed = self._facts(using)
            facts = [search.outside_its_cases(fact) for fact in listed]
            try:
                if cases is None:
                    fact = search.establish(claim, facts)
                else:
                    fact = search.by_cases(
                        claim, cases, lambda x: search.establish(claim, [*facts, x])
                    )
            except NotFound:
                names, wanted = self._report.names, watcher.get().wants_advice
                used = "".join(f"\n    {names.get(x, 'a derived fact')}: {x}" for x in listed)
                advice = diagnose(search, claim, facts, names) if wanted else ""
                raise ProofError(f"Facts used:{used or ' none'}\n{advice}") from None
            fact = self.kernel.restate(claim, fact)
        step, (fact,) = self._record(key, "exact", [claim], [fact])
        self._report.step(step, [fact], because, listed, search.known.cases)
        return fact

    def obtain(self, fact: Fact | str, *names: Term, because: str = "") -> Any:
        """Name what an `Exists` provides, and return its parts: one fact, or a tuple of them.

        The names must be new. A step that does not mention them no longer depends on the choice.
        """
        (source,) = listed = self._facts(fact)
        key = self._key("obtain", source.claim, *(term(x).digest for x in names))
        with self._attempting(key, source.claim):
            for name in names:
                new = name not in set(self.statement.symbols) and self._named.get(name, key) == key
                require(new, "{} already stands for something in this proof.", name)
            facts = name_witnesses(self, source, names)
            check_names([*self.statement.claims, *(x.claim for x in facts)])
        self._named |= dict.fromkeys(names, key)
        step, facts = self._record(key, "exact", [x.claim for x in facts], facts)
        self._report.step(step, facts, because, listed, self.search.known.cases, chosen=names)
        return facts[0] if len(facts) == 1 else tuple(facts)

    def cite(self, claim: Claims, name: str, using: Using = ()) -> Any:
        """Take a claim from a named classical theorem. List in `using` what that theorem requires.

        Several claims from one application of it may be given as a list, and give a tuple of facts.
        """
        return self._trust("cited", claim, name, name, using)

    def prose(self, claim: Claim, name: str, argument: str, using: Using = ()) -> Fact:
        """Argue one claim in words. It may not be the conclusion."""
        require(argument, "A prose step needs its argument.")
        fact: Fact = self._trust("prose", claim, name, f"{name.rstrip('.')}. {argument}", using)
        return fact

    def use(
        self,
        statement: Statement,
        values: Mapping[Term, Any] | None = None,
        using: Using = (),
        because: str = "",
    ) -> Any:
        """Apply another statement, and return its conclusion, or a tuple if it has several.

        `values` maps its symbols to terms, and its functions to Python functions of terms. Symbols
        that are left out stand for themselves. A hypothesis must be known or follow from `using`.
        """
        require(isinstance(statement, Statement), "{!r} is not a Statement.", statement)
        search, goal = self.search, f"the use of {statement.name}"
        with self._attempting(None, goal):
            chosen = _instantiation(statement, values or {})
        key = self._key(
            statement.fingerprint, *sorted((x.digest, y.digest) for x, y in chosen.items())
        )
        with self._attempting(key, goal):
            require(statement is not self.statement, "A statement cannot prove itself.")
            require(not statement.is_printed, "{} is false.", statement.name)
            listed = self._facts(using)
            given = [search.outside_its_cases(fact) for fact in listed]
            with search.leaning_on(given, search.with_ideas):
                facts = invoke(self.kernel, statement, chosen)
        step, facts = self._record(key, "exact", [x.claim for x in facts], facts)
        reason = because or f"By {statement.mention}."
        self._report.step(step, facts, reason, listed, search.known.cases, statement)
        return facts[0] if len(facts) == 1 else tuple(facts)

    @contextmanager
    def suppose(self, *claims: Claim) -> Iterator[Any]:
        """Argue within a case. Afterwards its steps may still be used, as implications."""
        _require_claims(*claims)
        check_names(claims)
        with self.search.known.supposing(*claims) as facts:
            known = self.search.known
            self._report.case(facts, known.cases)
            for (_, cases), (_, shown) in self._steps.items():
                if cases and cases <= set(known.cases):  # The case is being resumed.
                    for fact in shown:
                        known.note(fact)
            yield facts[0] if len(facts) == 1 else tuple(facts)

    def need(self, claim: Claim) -> Fact:
        """A fact that is at hand, such as a sign, without a numbered step."""
        return self.kernel.need(claim)

    def square(self, x: Value) -> Fact:
        """x² >= 0, entry by entry."""
        return self.kernel.square(x)

    def shown(self, claim: Claim) -> Fact | None:
        """The latest step or hypothesis that says this, in any words."""
        facts = self.search.known.facts[::-1]
        facts.sort(key=lambda fact: fact.claim is not claim)
        found = (attempt(self.kernel.restate, claim, fact) for fact in facts)
        fact = next((x for x in found if x is not None), None)
        return self._from_cases(claim) if fact is None and self.search.finder else fact

    def qed(self) -> Theorem[Statement]:
        """Check that the steps include every conclusion, and say what the proof rests on."""
        statement, cases, facts = self.statement, self.search.known.cases, []
        require(not cases, "Close the case {} before concluding.", cases)
        watcher.get().concludes(self)
        for claim in statement.conclusions.values():
            if (fact := self.shown(claim)) is None:
                unfinished = f"The proof of {statement.name} is unfinished."
                raise ProofError(f"{unfinished} No step shows {claim}")
            facts.append(fact)
        self._theorem = conclude(self.kernel, statement, facts)
        watcher.get().proved(self)
        self._report.theorem(self._theorem)
        return self._theorem

    def _from_cases(self, claim: Claim) -> Fact | None:
        """The claim, if a step has its conclusion for arbitrary values or within a case."""
        search, inner = self.search, claim
        while isinstance(inner, ForAll):
            inner = inner.conclusion
        steps = [fact for _, facts in reversed(self._steps.values()) for fact in facts]
        alike = [x for x in steps if attempt(self.kernel.restate, inner, x) is not None]
        closed = [search.outside_its_cases(fact) for fact in alike]
        for using in [*([fact] for fact in closed), *[closed] * (len(closed) > 1)]:
            if (fact := attempt(search.prove, claim, using, QUICK)) is not None:
                return self.kernel.mark(Idea("", ()), fact)
        return None

    # The parts of a step

    def _facts(self, using: Using) -> list[Fact]:
        several = isinstance(using, Iterable) and not isinstance(using, str)
        items: list[Any] = [*using] if several else [using]  # type: ignore[misc]
        require(all(x is not ... for x in items), "Replace each ... with the facts that it needs.")
        return [self.given(x) if isinstance(x, str) else self.kernel.own(x) for x in items]

    def _key(self, *stated: object) -> Key:
        return stated, frozenset(self.search.known.cases)

    def _number(self, key: Key | None) -> int:
        return self._steps[key][0].number if key in self._steps else len(self._steps) + 1

    @contextmanager
    def _attempting(self, key: Key | None, goal: object) -> Iterator[None]:
        """A step that is run again is checked again, without the help of its first run."""
        earlier = self._steps.get(key) if key else None
        try:
            forgetting = self.search.known.without(earlier[0]) if earlier else nullcontext()
            with forgetting, _collecting_later():
                yield
        except (ProofError, RecursionError) as error:
            reason = error if isinstance(error, ProofError) else "It is nested too deep to check."
            where = f"Step {self._number(key)} of {plain_text(self.statement.name)}"
            raise ProofError(f"{where} is not established:\n    {goal}\n{reason}") from None

    def _record(
        self, key: Key, kind: Kind, claims: Sequence[Claim], facts: list[Fact], name: str = ""
    ) -> tuple[Step, list[Fact]]:
        """Number a step, from its facts if it is exact and else from its premises."""
        needs = frozenset().union(*(fact.needs for fact in facts))
        hypotheses = frozenset(x.name for x in needs if isinstance(x, Hypothesis))
        step = Step(self._number(key), kind, tuple(claims), name, hypotheses)
        if kind == "exact":
            facts = [self.kernel.mark(step, fact) for fact in facts]
        else:
            facts = self.kernel.trust(step, facts)
        if key not in self._steps or not _on_trust(self._steps[key][1]) <= _on_trust(facts):
            self._steps[key] = step, facts
        for fact in self._steps[key][1]:
            self.search.known.note(fact)
        return self._steps[key]

    def _trust(self, kind: Kind, claim: Claims, name: str, text: str, using: Using) -> Any:
        claims: list[Any] = [*claim] if isinstance(claim, list | tuple) else [claim]
        _require_claims(*claims)
        key = self._key(*claims)
        with self._attempting(key, f"the {kind} step “{plain_text(name)}”"):
            require(name, "Give the step a name.")
            require(not self.search.known.cases, "State it outside any case, as a ForAll.")
            named = any(x in self._named for trusted in claims for x in trusted.free)
            require(not named, "State it for all values, and not for one that was obtained.")
            check_names([*self.statement.claims, *claims])
            listed = self._facts(using)
            for trusted in claims:
                _refuse_to_trust(self.statement, trusted)
        if key in self._steps and (self._steps[key][0].kind, self._steps[key][0].name) != (
            kind,
            name,
        ):
            key = self._key(kind, name, *claims)
        step, facts = self._record(key, kind, claims, listed, name)
        self._report.step(step, facts, text, listed, [])
        return facts[0] if isinstance(claim, Claim) else tuple(facts)


def _require_claims(*goals: object) -> None:
    for goal in goals:
        require(goal is not ..., "Replace each ... with your answer, then run this cell again.")
        require(isinstance(goal, Claim), "The goal of a step is a claim, not {!r}.", goal)


def _on_trust(facts: Iterable[Fact]) -> set[object]:
    """What the facts take on trust, in a form that a second run of their steps reproduces."""
    needs = [need for fact in facts for need in fact.needs]
    steps = {(x.name, x.claims) for x in needs if isinstance(x, Step) and x.kind != "exact"}
    return {*steps, *(x.statement for x in needs if isinstance(x, Use))}


def _refuse_to_trust(statement: Statement, claim: Claim) -> None:
    for goal in statement.conclusions.values():
        require(not _alike(claim, goal), "That is the conclusion. Trust one fact; prove the rest.")
    for witness in statement.evidence.witnesses:
        if all(x in witness.values for x in claim.symbols_of(Size, Variable, Function)):
            require(not attempt(is_false, claim, witness), "At the witness, {} is false.", claim)


def _alike(first: Claim, second: Claim) -> bool:
    """Whether one claim is just a multiple of the other."""
    if not isinstance(first, Comparison) or not isinstance(second, Comparison):
        return first is second
    c = ratio(lowest_terms(normal(first.gap)), lowest_terms(normal(second.gap)))
    return first is second or c is not None and (c > 0 or first.sign == "==")


def _instantiation(statement: Statement, values: Mapping[Term, Any]) -> dict[Term, Term]:
    """The values as terms, with the sizes that their shapes imply."""

    def sizes_of(x: object) -> list[Size]:
        if isinstance(x, Function):
            return [size for shape in (*x.takes, x.gives) for size in shape]
        return [*x.shape] if isinstance(x, Term) else []

    chosen: dict[Term, Term] = {}
    for symbol, value in values.items():
        require(symbol in set(statement.symbols), "{} has no symbol {}.", statement.name, symbol)
        if not isinstance(symbol, Function):
            chosen[symbol] = term(value)
        chosen = dict(zip(sizes_of(symbol), sizes_of(value), strict=False)) | chosen
    sizes = {symbol: value for symbol, value in chosen.items() if isinstance(symbol, Size)}
    for symbol, value in values.items():
        if isinstance(symbol, Function):
            chosen[symbol] = term(value(*(substitute(x, sizes) for x in parameters(symbol))))
    return {symbol: value for symbol, value in chosen.items() if value is not symbol}
