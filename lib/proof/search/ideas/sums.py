"""Sums: term by term, by telescoping, and against one of their terms."""

from collections.abc import Callable, Iterator
from itertools import islice, product

from ...core.atoms import atom, lowest_terms, monomial_term
from ...core.kernel import Fact
from ...core.nodes import subterms
from ...core.normal import normal, opened
from ...core.polynomials import Polynomial, atoms_of, times
from ...core.substitution import with_count
from ...core.terms import (
    Abs,
    ArgMax,
    Comparison,
    Divide,
    Index,
    Multiply,
    Named,
    PartialSum,
    Power,
    Sign,
    Size,
    Sum,
    Term,
    WholePower,
    add,
)
from ...rules import indices, powers
from ...rules.sums import one_term, sum_between, telescope
from ..atoms import subscripts, sum_over
from ..knowledge import attempt, general_indices
from ..lemmas import power_law, square
from .scene import Scene, named, readable

Prove = Callable[[Comparison, list[Fact]], Fact]


def _by_index(total: Sum, i: Index | None = None) -> Iterator[tuple[Index, Term]]:
    """The sum as one over each of its indices in turn, renamed i if that is given."""
    summed, body = opened(total, *([] if i is None else [i]))
    for own in summed:
        inner = sum_over([k for k in summed if k is not own], readable(body))
        if i is None or own.size is i.size:
            yield (own, inner) if i is None else (i, inner.at(own, i))


def laws_of_sums(scene: Scene) -> list[Fact]:
    found = []
    present = {x.digest for x in scene.atoms}
    places = {k.digest: (k, size) for x in scene.atoms for k, size in subscripts(x.digest)}
    sums = [x for x in scene.atoms if isinstance(x, Sum)]
    for i, body in (pair for x in sums for pair in _by_index(x)):
        shifted = attempt(normal, Sum(i, body.at(i, i + 1))) or {}
        if present.intersection(atoms_of(shifted)) - set(atoms_of(normal(Sum(i, body)))):
            found += named(scene.try_to(telescope, i, body), "telescoping")
        for m in (m for m in normal(body) if len(m) == 1 and m[0][0] == i.digest):
            for k in range(1, m[0][1] + 1):
                found += named(scene.try_to(telescope, i, i ** (k + 1)), "telescoping")
        few = len(sums) <= 3 and not isinstance(body, Sum)
        if few or any(size is i.size for _, size in places.values()):
            found += named(scene.try_to(one_term, i, body), "one term of a sum")
        if any(isinstance(x, Power) and i in x.exponent.free for x in body.children + (body,)):
            found += named(attempt(_geometric, scene, i, body), "the geometric series")
    found += _potentials(scene)
    for x in scene.inner_atoms:
        if isinstance(x, Abs) and x not in set(scene.atoms):
            found += attempt(powers.abs_laws, scene.kernel, x.operand) or []
    for x in scene.of_kind(ArgMax):
        fact = scene.try_to(indices.largest, x.vector)
        found += named(fact, "the largest entry of $#1$", x.vector)
    return found + _variances(scene, sums)


def _geometric(scene: Scene, i: Index, body: Term) -> Fact:
    power = next(x for x in (body, *body.children) if isinstance(x, Power))
    ratio = power.base ** readable(normal(power.exponent.at(i, i + 1) - power.exponent))
    law = power_law(scene.search, body.at(i, i + 1) == ratio * body)
    return telescope(scene.kernel, i, body) + scene.kernel.sum(i, law) * -1


def _potentials(scene: Scene) -> list[Fact]:
    """Telescope each whole term that is written both at an index and at the next."""
    found = []
    places = [(i, fact.claim) for fact in scene.facts for i in general_indices(fact)]
    for i, formula in [*places, *((x.index, x.body) for x in scene.of_kind(Sum))]:
        moving = [x for x in subterms(formula) if isinstance(x, Term) and i in x.free]
        scalars = [x for x in moving if not x.shape and x.free <= formula.free]
        values = {frozenset(normal(x).items()) for x in scalars}
        both = [x for x in scalars if frozenset(normal(x.at(i, i + 1)).items()) in values]
        for x in [x for x in both if isinstance(x, WholePower | Named | Multiply | Divide)][-3:]:
            found += named(scene.try_to(telescope, i, x), "telescoping")
    return found


def _variances(scene: Scene, sums: list[Sum]) -> list[Fact]:
    """Σ p (x - Σ p x)² >= 0, where Σ p x² occurs."""
    found = []
    for total in sums:
        (i, *others), (m,) = opened(total)
        for name in (x for x, k in m if k == 2 and len(m) > 1 and not others):
            weight, x = monomial_term(times(m, ((name, 2),), -1)), atom(name)
            mean = Sum(i, weight * x)
            fact = attempt(square(scene.kernel, x - mean).__mul__, weight)
            fact = None if fact is None else attempt(scene.kernel.sum, i, fact)
            found += named(fact, "the variance about $#1$", mean)
    return found


def term_by_term(scene: Scene, prove: Prove) -> Iterator[Callable[[], Fact]]:
    """Ways to bring the whole goal under one sum, and to compare its terms."""
    gap = normal(scene.goal.gap)
    sums = [x for x in map(atom, atoms_of(gap)) if isinstance(x, Sum)]
    sizes = dict.fromkeys(i.size for x in sums for i in opened(x)[0])
    for size, telescoping in islice(product(sizes, (True, False)), 4):
        yield lambda size=size, way=telescoping: _under_one_sum(scene, gap, size, way, prove)  # type: ignore[misc]
    for x in (x for x in map(atom, atoms_of(gap)) if isinstance(x, PartialSum)):
        yield lambda x=x: _under_one_part(scene, gap, x, prove)  # type: ignore[misc]
        break


def _under_one_sum(
    scene: Scene, gap: Polynomial, size: Size, telescoping: bool, prove: Prove
) -> Fact:
    kernel, goal = scene.kernel, scene.goal
    # The facts' own letter for this range lets their equalities be put into the term.
    letters = [i for x in scene.facts for i in general_indices(x) if i.size is size]
    letters = [i for i in letters if i not in goal.free and not _is_fixed(scene, i)]
    i = letters[0] if letters else scene.search.known.new_index(size, goal)
    parts, outside = [], {}
    for m, c in gap.items():
        inside = [
            (x, y)
            for x, k in m
            if k > 0 and isinstance(total := atom(x), Sum)
            for _, y in _by_index(total, i)
        ]
        if inside:
            parts.append(readable({times(m, ((inside[0][0], 1),), -1): c}) * inside[0][1])
        else:
            outside[m] = c
    rest = readable(outside)
    weak: Sign = "==" if goal.sign == "==" else ">="
    if not telescoping:
        each = Comparison(add(*parts, *[rest / size] * bool(outside)), goal.relation, readable({}))
        (fact,) = named(kernel.sum(i, prove(_apart(each), scene.facts)), "comparing term by term")
        return scene.search.prove(goal, [fact])
    # A bound that does not grow with the sum is shared out as 1/2, 1/6, 1/12, ...
    potential = with_count(rest, size, i) if size in rest.free else rest * i / (i + 1)
    first = prove(Comparison(potential.at(i, 0), goal.relation, readable({})), scene.facts)
    change = add(*parts, potential.at(i, i + 1), -potential)
    summed = kernel.sum(i, prove(_apart(Comparison(change, weak, readable({}))), scene.facts))
    facts = [first, summed, *named(telescope(kernel, i, potential), "telescoping")]
    facts += [] if size in rest.free else [prove(rest >= 0, scene.facts) / (size + 1)]
    return scene.search.prove(goal, facts)


def _under_one_part(scene: Scene, gap: Polynomial, like: PartialSum, prove: Prove) -> Fact:
    known, goal = scene.search.known, scene.goal
    s = known.new_index(like.index.size, goal, *(fact.claim for fact in scene.facts))
    parts, outside = [], {}
    for m, c in gap.items():
        same_range = [x for x, k in m if k == 1 and _has_range_of(atom(x), like)]
        if same_range and isinstance(total := atom(same_range[0]), PartialSum):
            weight = readable({times(m, ((total.digest, 1),), -1): c})
            parts.append(weight * total.body.at(total.index, s))
        else:
            outside[m] = c
    share = readable(lowest_terms(normal(readable(outside) / (like.stop - like.start))))
    with known.supposing(s >= like.start, s <= like.stop - 1):
        each = prove(
            _apart(
                Comparison(add(*parts, share), "==" if goal.sign == "==" else ">=", readable({}))
            ),
            scene.facts,
        )
    summed = sum_between(scene.kernel, s, each, like.start, like.stop)
    return scene.search.prove(goal, named(summed, "comparing term by term"))


def _has_range_of(x: Term, like: PartialSum) -> bool:
    return isinstance(x, PartialSum) and x.start is like.start and x.stop is like.stop


def _is_fixed(scene: Scene, i: Index) -> bool:
    return any(i in case.free for case in scene.search.known.cases)


def _apart(claim: Comparison) -> Comparison:
    """The comparison with its positive monomials on the left, and the others on the right."""
    gap = normal(claim.gap)
    above = readable({m: c for m, c in gap.items() if c > 0})
    return Comparison(above, claim.relation, readable({m: -c for m, c in gap.items() if c < 0}))
