"""Instances of a `ForAll`, or of a fact about every index, at the points that occur."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from ...core.atoms import as_term
from ...core.kernel import Fact
from ...core.nodes import subterms
from ...core.normal import normal
from ...core.polynomials import as_constant, atoms_of
from ...core.terms import (
    ENDLESS,
    ZERO,
    Call,
    Claim,
    Comparison,
    ForAll,
    Formula,
    Gradient,
    Index,
    Item,
    MatMul,
    Named,
    PartialSum,
    Sum,
    Term,
    Variable,
    is_integer,
    same,
    term,
)
from ..knowledge import attempt, general_indices
from .scene import Scene, distinct, named, readable

MOST_POINTS, MOST_INSTANCES = 5, 30


def instances(scene: Scene, rules: Sequence[Fact], guess: bool = True) -> list[Fact]:
    """New comparisons from the rules, and from those facts that hold at every index.

    With `guess`, a point need not be the argument of one of the rule's functions.
    """
    found: list[Fact] = []
    seen = {fact.claim for fact in scene.facts}
    names = atoms_of(normal(scene.goal.gap))
    for array in (fact for fact in scene.facts if fact.claim.shape):
        found += [x for x in scene.search.known.instances_of(array, names) if x.claim not in seen]
    for fact in (*rules, *scene.facts):
        for instance in _instances_of(scene, fact, guess):
            if isinstance(instance.claim, Comparison) and instance.claim not in seen:
                seen.add(instance.claim)
                found.append(instance)
    return found


def places(*formulas: Formula) -> list[Term]:
    """Where they read their sequences."""
    calls = (x for x in subterms(*formulas) if isinstance(x, Call) and x.function.is_sequence)
    return [x.arguments[0] for x in calls]


def within_reach(scene: Scene, found: list[Fact]) -> list[Fact]:
    """The facts and instances, less those about a time that nothing else speaks of."""
    facts, goal = [*scene.facts, *found], scene.goal
    if scene.of_kind(Sum, PartialSum):
        return facts
    times = {x: {as_term(normal(k)) for k in places(x)} for x in (goal, *(y.claim for y in facts))}
    spare = [*found, *(x for x in scene.facts if not goal.free.issuperset(general_indices(x)))]
    while True:
        counts = Counter(k for x in {goal, *(fact.claim for fact in facts)} for k in times[x])
        stray = [x for x in facts if x in spare and any(counts[k] < 2 for k in times[x.claim])]
        if not stray:
            return facts
        facts = [x for x in facts if x not in stray]


def note_instances(scene: Scene) -> None:
    """Learn what any known fact about all points or indices says of the signs of these terms."""
    known = scene.search.known
    stated = dict.fromkeys(y for x in scene.of_kind(Call, Gradient) for y in known.general_about(x))
    for fact in (x for x in stated if _is_sign(x.claim)):
        for instance in _instances_of(scene, fact, guess=False):
            known.note(instance)


def _is_sign(claim: Claim) -> bool:
    if isinstance(claim, ForAll):
        return _is_sign(claim.conclusion)
    return isinstance(claim, Comparison) and ZERO in {claim.left, claim.right}


def _instances_of(scene: Scene, fact: Fact, guess: bool) -> Iterator[Fact]:
    # A point under a sum gives an instance for every index, which the search can then sum.
    sums = scene.of_kind(Sum)
    rule, terms = fact, [*scene.terms, *(y for x in sums for y in subterms(x.body))]
    if not isinstance(fact.claim, ForAll):
        general, summed = general_indices(fact), {x.index.size for x in sums}
        if not general or all(i.size in summed and i not in scene.goal.free for i in general):
            return
        rule = scene.kernel.generalise(general, [], fact)
        others = [x for x in scene.facts if not general_indices(x)]
        terms = Scene(scene.search, scene.goal, others).terms
    assert isinstance(rule.claim, ForAll)
    symbols = rule.claim.symbols
    choices = [distinct(_points(x, rule.claim, terms, guess))[:MOST_POINTS] for x in symbols]
    tuples = (at for at in product(*choices) if len(at) < 2 or len(set(at)) > 1)
    for at in islice(tuples, MOST_INSTANCES):
        with scene.search.leaning_on(scene.facts if rule is fact else []):
            instance = attempt(rule, *at)
        if instance is not None and isinstance(instance.claim, ForAll):
            yield from _instances_of(scene, instance, guess)
        elif instance is not None:
            places = ", ".join(f"#{k + 1}" for k in range(len(at)))
            yield from named(instance, f"an instance at ${places}$", *at) if at else [instance]


def _points(x: Variable | Index, rule: ForAll, terms: list[Term], guess: bool) -> Iterator[Term]:
    """Values for x that would make a part of the rule into a term that occurs."""
    slots = [(head, y) for part in subterms(rule) for head, y in _slots(part) if x in y.free]
    matched = [
        value
        for occurring in terms
        for head, point in _slots(occurring)
        for own, pattern in slots
        if own == head
        for value in _match(x, pattern, point)
    ]
    yield from matched
    if isinstance(x, Index):
        yield from (i for i in terms if isinstance(i, Index) and i.size in {x.size, ENDLESS})
    elif not any(pattern is x for _, pattern in slots) or guess and len(distinct(matched)) < 2:
        operands = [y for z in terms if isinstance(z, Named) for y in z.operands]
        plain = [y for y in terms if isinstance(y, Variable | Call | Gradient)]
        yield from (y for y in operands + plain if same(y.shape, x.shape))
        yield from [term(Fraction(1, 2))] * (not x.shape)


def _slots(x: Formula) -> list[tuple[str, Term]]:
    """The arguments of a function or a matrix, each with a name for its place."""
    match x:
        case Call(function, arguments):
            return [(f"{function.digest} {k}", y) for k, y in enumerate(arguments)]
        case Gradient(function, point):
            return [(f"{function.digest} 0", point)]
        case MatMul(matrix, operand) | Item(matrix, operand):
            return [(f"{type(x).__name__} {matrix.digest}", operand)]
    return []


def _match(x: Variable | Index, pattern: Term, point: Term) -> Iterator[Term]:
    if isinstance(x, Index):
        offset = as_constant(normal(pattern - x)) if is_integer(pattern) else None
        if offset is not None and is_integer(point):
            yield readable(normal(point - offset))
    elif pattern is x:
        yield from [point] * same(x.shape, point.shape)
    elif type(pattern) is type(point) and len(pattern.children) == len(point.children):
        for own, other in zip(pattern.children, point.children, strict=True):
            if x in own.free:
                yield from _match(x, own, other)
