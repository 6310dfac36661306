"""What a proof already knows, and which of it bears on a given formula."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import product
from typing import Any, TypeVar

from ..core.assumptions import Assumption, Case, Nonempty, fixed_by
from ..core.atoms import atom
from ..core.errors import ProofError
from ..core.kernel import Fact, Kernel
from ..core.nodes import subterms
from ..core.normal import normal
from ..core.polynomials import Polynomial, atoms_of
from ..core.terms import (
    ENDLESS,
    ZERO,
    Claim,
    Comparison,
    Divide,
    ForAll,
    Formula,
    Function,
    Index,
    Power,
    Size,
    Symbol,
    Term,
    Variable,
    new_index,
)
from ..rules import powers
from .atoms import atoms_in, free_indices, is_root, subscripts, topics, vocabulary

T = TypeVar("T")


def attempt(rule: Callable[..., T], *args: Any) -> T | None:
    try:
        return rule(*args)
    except ProofError:
        return None


def strict(fact: Fact | None) -> bool:
    return fact is not None and isinstance(fact.claim, Comparison) and fact.claim.relation == ">"


def add_up(facts: list[Fact]) -> Fact:
    """Add by halves, so that the formula stays shallow."""
    half = len(facts) // 2
    return add_up(facts[:half]) + add_up(facts[half:]) if half else facts[0]


def gap_of(fact: Fact) -> Polynomial:
    return normal(fact.comparison.gap)


def comparisons(facts: Iterable[Fact]) -> list[Fact]:
    return [fact for fact in facts if isinstance(fact.claim, Comparison)]


def general_indices(fact: Fact) -> list[Index]:
    """The indices that the fact holds for every value of."""
    named = fact.claim.symbols_of(Index)
    fixed = fixed_by(fact.needs) if named else ()
    return [i for i in named if i not in fixed]


class Knowledge:
    """Hypotheses and finished steps are remembered, for side conditions and for signs."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.facts: list[Fact] = []
        self.hidden_signs: list[Fact] = []  # seen from a term's form, and lost when it is expanded
        self.cases: list[Claim] = []
        self._pending: set[object] = set()
        self._memo: dict[object, Any] = {}
        self._instances: dict[object, list[Fact]] = {}

    def note(self, fact: Fact) -> Fact:
        if fact not in self.facts:
            self.facts.append(fact)
            # Anything short of a strict sign may now be improved on.
            self._forget(fact, lambda answer: not _settled(answer))
            attempt(self._note_square, fact)
        return fact

    def _note_square(self, fact: Fact) -> None:
        """A positive root has a positive base, and that is how its square is written."""
        claim, kernel = fact.comparison, self.kernel
        if strict(fact) and not claim.shape and claim.lesser is ZERO:
            match atoms_in(normal(claim.greater)):
                case [x] if is_root(x):
                    kernel.defined(claim)
                    root = kernel.restate(x > 0, fact)
                    squared = root * root + powers.root(kernel, x.base) * -1
                    self.note(kernel.restate(x.base > 0, squared))

    def note_hidden_sign(self, fact: Fact) -> None:
        self.hidden_signs.append(fact)
        self._forget(fact, lambda answer: answer is None)

    def _forget(self, fact: Fact, improvable: Callable[[object], bool]) -> None:
        about = variables_of(fact.claim)
        self._memo = {
            key: answer
            for key, answer in self._memo.items()
            if not improvable(answer) or _is_beyond(key, about)
        }

    def remembered(self, key: object, compute: Callable[[], T | None]) -> T | None:
        """Compute once. Meanwhile the answer is None, which ends circular searches."""
        if key not in self._memo and key not in self._pending:
            self._pending.add(key)
            try:
                answer = attempt(compute)
            finally:
                self._pending.remove(key)
            self._memo[key] = answer
        found: T | None = self._memo.get(key)
        return found

    @contextmanager
    def for_now(self) -> Iterator[None]:
        """Afterwards, forget whatever was learnt meanwhile."""
        saved = self.facts[:], self.hidden_signs[:], self.cases[:], dict(self._memo)
        try:
            yield
        finally:
            self.facts, self.hidden_signs, self.cases, self._memo = saved

    @contextmanager
    def supposing(self, *claims: Claim) -> Iterator[list[Fact]]:
        with self.for_now():
            self.cases += claims
            yield [self.note(self.kernel.assume(Case(claim))) for claim in claims]

    @contextmanager
    def without(self, step: Assumption) -> Iterator[None]:
        """Meanwhile, nothing that rests on this step is known."""
        with self.for_now():
            self.facts = [fact for fact in self.facts if step not in fact.needs]
            self.hidden_signs, self._memo = [], {}
            yield

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """Meanwhile nothing is known, so what is proved holds in every case."""
        with self.for_now():
            self.facts, self.hidden_signs, self.cases, self._memo = [], [], [], {}
            yield

    def safe_when_empty(self, facts: Iterable[Fact], indices: Iterable[Index]) -> list[Fact]:
        """Leave out what would tie the goal to an index that may have no values."""
        spoken_of = [*indices, *(i for case in self.cases for i in case.symbols_of(Index))]
        allowed = {index.size for index in spoken_of}
        return [
            fact
            for fact in facts
            if all(not isinstance(x, Nonempty) or x.size in allowed for x in fact.needs)
        ]

    def new_index(self, size: Size, *avoid: Formula) -> Index:
        return new_index(size, *avoid, *self.cases)

    # Instances

    def instances_of(self, fact: Fact, names: list[str]) -> list[Fact]:
        """Scalar instances of a fact at the subscripts that these atoms use."""
        general, rank = general_indices(fact), len(fact.claim.shape)
        if not general and not rank:
            return [fact]
        used = {(k.digest, size.digest): (k, size) for x in names for k, size in subscripts(x)}
        sizes = [*fact.claim.shape, *(i.size for i in general)]
        choices = [[k for k, of in used.values() if _fits(of, size)] for size in sizes]
        key = (fact, *self.cases, *(tuple(k.digest for k in x) for x in choices))
        if key not in self._instances:
            own = zip(general, choices[rank:], strict=True)
            options = [*choices[:rank], *([*dict.fromkeys([i, *x])] for i, x in own)]
            found = (attempt(self._instance, fact, general, at) for at in product(*options))
            self._instances[key] = [x for x in found if x is not None]
        return self._instances[key]

    def _instance(self, fact: Fact, general: list[Index], at: tuple[Term, ...]) -> Fact:
        rank = len(fact.claim.shape)
        if any(i is not k for i, k in zip(general, at[rank:], strict=True)):
            fact = self.kernel.generalise(general, [], fact)(*at[rank:])
        for k in at[:rank]:
            fact = fact[k]
        return fact

    def related(self, names: list[str]) -> list[Fact]:
        """Known comparisons that speak of these atoms and no others, the latest first."""
        about, allowed, found = vocabulary(names), set(names), []
        for fact in [*self.hidden_signs, *self.facts][::-1]:
            if isinstance(fact.claim, Comparison) and topics(fact.claim.gap) <= about:
                instances = self.instances_of(fact, names)
                found += [x for x in instances if allowed.issuperset(atoms_of(gap_of(x)))]
        return self.safe_when_empty(found, (i for name in names for i in free_indices(name)))

    def speaks_only_of(self, name: str) -> bool:
        """Whether some known comparison is about atoms like this one, and no others."""
        about, facts = vocabulary([name]), comparisons([*self.hidden_signs, *self.facts])
        return any(topics(fact.comparison.gap) == about for fact in facts)

    def general_about(self, formula: Formula) -> list[Fact]:
        """What is known at every point or index, of nothing but the formula's own symbols."""
        general = (x for x in self.facts if isinstance(x.claim, ForAll) or general_indices(x))
        return [x for x in general if set() < variables_of(x.claim) <= variables_of(formula)]

    def about_counts(self) -> list[Fact]:
        """Known comparisons of nothing but indices and sizes."""
        return [fact for fact in comparisons(self.facts) if not variables_of(fact.claim)]

    def covering(self, names: list[str]) -> list[Fact]:
        """The latest known comparisons that speak of all these atoms and of others too."""
        about, found = vocabulary(names), []
        for fact in self.facts[::-1]:
            if isinstance(fact.claim, Comparison) and topics(fact.claim.gap) >= about:
                instances = self.instances_of(fact, names)
                found += [x for x in instances if set(names) < set(atoms_of(gap_of(x)))]
        return [fact for fact in found if len(gap_of(fact)) <= len(names) + 3][:4]


@cache
def variables_of(formula: Formula) -> frozenset[Symbol]:
    return frozenset(formula.symbols_of(Variable, Function))


def _is_beyond(key: object, about: frozenset[Symbol]) -> bool:
    """Whether the key is a term whose sign no fact about these variables can bear on.

    Only the sign of a power or a quotient is sought among facts that mention other things too.
    """
    x = atom(key) if isinstance(key, str) else key
    return isinstance(x, Term) and not about <= variables_of(x) and _is_direct(x)


@cache
def _is_direct(x: Term) -> bool:
    return not any(isinstance(y, Power | Divide) for y in subterms(x))


def _fits(first: Size, second: Size) -> bool:
    return first is second or first is ENDLESS or second is ENDLESS


def _settled(answer: Any) -> bool:
    fact = answer[1] if isinstance(answer, tuple) else answer
    return strict(fact)
