"""What a proof already knows, and which of it bears on a given formula."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, TypeVar

from ..core import powers
from ..core.atoms import ATOMS
from ..core.errors import ProofError
from ..core.kernel import Fact, Kernel, new_index, nonempty
from ..core.terms import RELATIONS, Claim, Node, Term, term
from .polynomials import (
    Polynomial,
    atom_term,
    atoms_of,
    expression_term,
    free_indices,
    from_expression,
    polynomial,
    symbol,
)

T = TypeVar("T")


def attempt(rule: Callable[..., T], *args: Any) -> T | None:
    try:
        return rule(*args)
    except ProofError:
        return None


def strict(fact: Fact | None) -> bool:
    return fact is not None and fact.claim.relation == ">"


def add_up(facts: list[Fact]) -> Fact:
    """Add by halves, so that the formula stays shallow."""
    half = len(facts) // 2
    return add_up(facts[:half]) + add_up(facts[half:]) if half else facts[0]


def gap_of(fact: Fact) -> Polynomial:
    return polynomial(fact.claim.gap)


@cache
def topics(gap: Term) -> set[tuple[str, int]]:
    return vocabulary(atoms_of(polynomial(gap)))


def vocabulary(names: Iterable[str]) -> set[tuple[str, int]]:
    """What atoms are about, whatever their indices."""
    found = (ATOMS[symbol(name)] for name in names)
    return {(x.kind, id(x.label) if isinstance(x.label, Node) else 0) for x in found}


class Knowledge(Kernel):
    """Hypotheses and finished steps are remembered, for side conditions and for signs."""

    def __init__(self) -> None:
        super().__init__()
        self._known: list[Fact] = []
        self._hidden_signs: list[Fact] = []  # seen from a term's form, and lost when it is expanded
        self._cases: list[Claim] = []
        self._pending: set[object] = set()
        self._memo: dict[object, Any] = {}
        self._instances: dict[object, list[Fact]] = {}

    def _note(self, fact: Fact) -> Fact:
        if fact not in self._known:
            self._known.append(fact)
            # Anything short of a strict sign may now be improved on.
            self._memo = {key: x for key, x in self._memo.items() if _settled(x)}
            attempt(self._note_square, fact)
        return fact

    def _note_square(self, fact: Fact) -> None:
        """A positive root has a positive base, and that is how its square is written."""
        claim = self.comparison(fact)
        names = atoms_of(polynomial(claim.greater))
        if strict(fact) and not claim.shape and claim.lesser is term(0) and len(names) == 1:
            self.defined(claim)
            x = atom_term(names[0])
            if x.op == "power" and x.args[1] is term(Fraction(1, 2)):
                root = self.restate(x > 0, fact)
                self._note(
                    self.restate(x.args[0] > 0, root * root + powers.root(self, x.args[0]) * -1)
                )

    def _remembered(self, key: object, compute: Callable[[], T | None]) -> T | None:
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
    def _supposing(self, *claims: Claim) -> Iterator[list[Fact]]:
        saved = self._known[:], self._hidden_signs[:], self._cases[:], dict(self._memo)
        try:
            self._cases += claims
            yield [self._note(self.assume("case", "case", claim)) for claim in claims]
        finally:
            self._known, self._hidden_signs, self._cases, self._memo = saved

    def _safe_when_empty(self, facts: Iterable[Fact], indices: Iterable[Term]) -> list[Fact]:
        """Leave out what would tie the goal to an index that may have no values."""
        spoken_of = [*indices, *(i for case in self._cases for i in case.symbols("index"))]
        allowed = {nonempty(index.args[1]) for index in spoken_of}
        return [f for f in facts if all(x.kind != "nonempty" or x in allowed for x in f.needs)]

    def _new_index(self, size: Term, *avoid: Node) -> Term:
        return new_index(size, *avoid, *self._cases)

    # Instances

    def _instances_of(self, fact: Fact, names: list[str]) -> list[Fact]:
        """Scalar instances of a fact at the subscripts that these atoms use."""
        subscripts = dict.fromkeys(pair for name in names for pair in _subscripts(name))
        fixed = frozenset().union(*(need.fixes for need in fact.needs))
        general = [i for i in fact.claim.symbols("index") if i not in fixed]
        sizes = [*fact.claim.shape, *(i.args[1] for i in general)]
        choices = tuple(tuple(k for k, of in subscripts if of is size) for size in sizes)
        key = (fact, *((*map(id, x),) for x in choices))
        if key not in self._instances:
            rank = len(fact.claim.shape)
            options = [*choices[:rank]]
            options += [
                (*dict.fromkeys([i, *x]),) for i, x in zip(general, choices[rank:], strict=True)
            ]
            found = (attempt(self._instance, fact, general, at) for at in product(*options))
            self._instances[key] = [x for x in found if x is not None]
        return self._instances[key]

    def _instance(self, fact: Fact, general: list[Term], at: tuple[Term, ...]) -> Fact:
        rank = len(fact.claim.shape)
        if any(i is not k for i, k in zip(general, at[rank:], strict=True)):
            fact = self.generalise(general, [], fact)(*at[rank:])
        for k in at[:rank]:
            fact = fact[k]
        return fact

    def _related(self, names: list[str]) -> list[Fact]:
        """Known comparisons that speak of these atoms and no others, the latest first."""
        about, allowed, found = vocabulary(names), set(names), []
        for fact in [*self._hidden_signs, *self._known][::-1]:
            if fact.claim.op in RELATIONS and topics(fact.claim.gap) <= about:
                instances = self._instances_of(fact, names)
                found += [x for x in instances if allowed.issuperset(atoms_of(gap_of(x)))]
        return self._safe_when_empty(found, (i for name in names for i in free_indices(name)))

    def _covering(self, names: list[str]) -> list[Fact]:
        """The latest known comparisons that speak of all these atoms and of others too."""
        about, found = vocabulary(names), []
        for fact in self._known[::-1]:
            if fact.claim.op in RELATIONS and topics(fact.claim.gap) >= about:
                instances = self._instances_of(fact, names)
                found += [x for x in instances if set(names) < set(atoms_of(gap_of(x)))]
        return [fact for fact in found if len(gap_of(fact)) <= len(names) + 3][:4]


def _settled(answer: object) -> bool:
    fact = answer[1] if isinstance(answer, tuple) else answer
    return isinstance(fact, Fact) and fact.claim.op in RELATIONS and strict(fact)


def _subscripts(name: str) -> Iterator[tuple[Term, Term]]:
    """The subscripts in an atom, each with the size that it runs over."""
    found = ATOMS[symbol(name)]
    yield from ((index, index.args[1]) for index in free_indices(name))
    if found.kind == "entry":
        yield from zip(map(expression_term, found.parts), found.label.shape, strict=True)
    elif found.kind in ("abs", "power", "inverse", "builtin", "call"):
        for inner in atoms_of(*map(from_expression, found.parts)):
            if ATOMS[symbol(inner)].kind != "array":
                yield from _subscripts(inner)
