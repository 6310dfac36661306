"""Cauchy–Schwarz and the triangle inequality, for the vectors that a step speaks of."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from ...core.atoms import atom, lowest_terms, reciprocal
from ...core.kernel import Fact
from ...core.normal import normal
from ...core.polynomials import Monomial, Polynomial, atoms_of, multiply, plus, scaled, times
from ...core.terms import (
    Abs,
    Add,
    ArgMax,
    Divide,
    Entries,
    Index,
    MatMul,
    Multiply,
    Negate,
    PartialSum,
    Sum,
    Term,
    Total,
    WholePower,
    add,
    same,
)
from ...notation import inner, norm, ones
from ...rules.indices import largest
from ...rules.sums import partial_sum, sum_between
from ..atoms import is_root
from ..knowledge import attempt, strict
from ..lemmas import cauchy_schwarz, in_general, triangle
from ..prover import Search, Searching
from .scene import Scene, distinct, named, readable

MOST_VECTORS, MOST_PAIRS, MOST_TRIANGLES = 8, 6, 12
Combination = dict[Monomial, Polynomial]  # the coefficient of each product of entries


def norms(scene: Scene) -> list[Fact]:
    lengths, pairs = _vectors(scene)
    present = {x.digest for x in scene.atoms}
    for a, b in combinations(lengths, 2):
        occurs = same(a.shape, b.shape) and set(atoms_of(normal(inner(a, b)))) <= present
        pairs += [(a, b)] * (occurs or same(a.shape, b.shape) and _multiplied(scene, a, b))
    products = {frozenset(normal(inner(a, b)).items()): (a, b) for a, b in reversed(pairs)}
    pairs = [*reversed(products.values())][:MOST_PAIRS]
    rooted = any(map(is_root, scene.atoms))
    squared = {
        x for fact in scene.gathered for m in normal(fact.comparison.gap) for x, k in m if k > 1
    }
    found = []
    for a, b in pairs:
        wanted = [(cauchy_schwarz, b), (cauchy_schwarz, -b)]
        only_squared = any(
            atoms_of(normal(norm(x)))[0] not in present for x in (a, b) if x in set(lengths)
        )
        if only_squared or not squared.isdisjoint(atoms_of(normal(inner(a, b)))):
            wanted = [(_cauchy_squared, b), *wanted * (rooted or only_squared)]
        for lemma, other in wanted:
            fact = scene.try_to(lemma, a, other)
            found += named(fact, "Cauchy–Schwarz for $#1$ and $#2$", a, b)
    for matrix, u in (x.children for x in lengths if isinstance(x, MatMul) and len(x.shape) == 1):
        if len(matrix.shape) == 2 and set(atoms_of(normal(norm(matrix) ** 2))) <= present:
            found += named(scene.try_to(_by_rows, matrix, u), "Cauchy–Schwarz for each row")
    summed = [x.array.operand for x in scene.of_kind(Total) if isinstance(x.array, Abs)]
    peaked = [x.vector.operand for x in scene.of_kind(ArgMax) if isinstance(x.vector, Abs)]
    for a, b in ((a, b) for a in summed for b in peaked if same(a.shape, b.shape)):
        for side in a, -a:
            fact = scene.try_to(in_general, _holder, side, b)
            found += named(fact, "Hölder's inequality for $#1$ and $#2$", a, b)
    if rooted:
        vectors = distinct([*lengths, *(x for pair in pairs for x in pair)])[:MOST_VECTORS]
        for x, parts in [*_triangles(vectors, partial(_has_sign, scene))][:MOST_TRIANGLES]:
            text = "the triangle inequality for $#1$" if parts[1:] else "the norm of $#1$"
            shown = add(*(c * v if normal(c) != {(): 1} else v for c, v in parts))
            found += named(scene.try_to(_triangle, x, parts), text, shown)
        for x in (x for x in scene.of_kind(Sum, PartialSum) if x.shape):
            fact = scene.try_to(_of_sum, x)
            found += named(fact, "the triangle inequality for $#1$", x)
    return found


def _holder(proof: Searching, u: Term, v: Term) -> Fact:
    """<u, v> <= ‖u‖₁ ‖v‖∞."""
    i, peak = proof.search.known.new_index(u.shape[0], u, v), norm(v, math.inf)
    each = proof.search.prove(u[i] * v[i] <= abs(u[i]) * peak, [largest(proof, abs(v))])
    return proof.kernel.sum(i, each)


def _by_rows(search: Search, matrix: Term, u: Term) -> Fact:
    i = search.known.new_index(matrix.shape[0], matrix, u)
    return search.kernel.sum(i, _cauchy_squared(search, matrix[i], u))


def _of_sum(search: Search, x: Sum | PartialSum) -> Fact:
    """‖Σ v‖ <= Σ ‖v‖, since ‖Σ v‖² is Σ <v, Σ v>."""
    kernel = search.kernel
    i = search.known.new_index(x.index.size, x)
    v, cauchy = x.body.at(x.index, i), partial(cauchy_schwarz, search)
    if isinstance(x, Sum):
        summed = kernel.sum(i, cauchy(v, x))
        bound: Term = Sum(x.index, norm(x.body))
    else:
        with search.known.supposing(i >= x.start, i <= x.stop - 1):
            each = cauchy(v, x)
        summed = sum_between(kernel, i, each, x.start, x.stop)
        bound = partial_sum(x.index, norm(x.body), x.start, x.stop)
    claim = norm(x) <= bound
    return search.split(claim, norm(x) > 0, [summed, kernel.need(bound >= 0)])


def _triangle(search: Search, x: Term, parts: list[tuple[Term, Term]]) -> Fact:
    *earlier, (c, v) = parts
    fact = in_general(search, _scale, c, v)
    if not earlier:
        return fact
    rest = add(*(a * u for a, u in earlier))
    bound = triangle(search, rest, c * v) + fact * -1
    inside = _triangle(search, rest, earlier)
    return bound + (inside * -1 if len(earlier) == 1 else inside)


def _scale(proof: Searching, c: Term, u: Term) -> Fact:
    return proof.search.prove(norm(c * u) == abs(c) * norm(u), [])


def _cauchy_squared(proof: Searching, u: Term, v: Term) -> Fact:
    return in_general(proof, _both_signs, u, v)


def _both_signs(proof: Searching, u: Term, v: Term) -> Fact:
    both = cauchy_schwarz(proof, u, v) * cauchy_schwarz(proof, u, -v)
    return proof.search.prove(inner(u, v) ** 2 <= norm(u) ** 2 * norm(v) ** 2, [both])


def _vectors(scene: Scene) -> tuple[list[Term], list[tuple[Term, Term]]]:
    """The arrays whose lengths occur, and the pairs whose inner products do."""
    lengths, pairs = [], []
    for x in scene.terms:
        match x:
            case MatMul(a, b) if not x.shape:
                array = a * b
            case Total(array):
                pass
            case Sum(i, body) if not body.shape:
                array = _as_array(i, body)
            case _:
                continue
        match array:
            case WholePower(a, 2):
                lengths.append(a)
            case Multiply(a, b) if a.shape and b.shape:
                lengths += [a] * (a is b)
                pairs += [(a, b)] * (a is not b)
            case Abs(Multiply(a, b)) if a.shape and b.shape:
                pairs.append((abs(a), abs(b)))
            case _ if len(array.shape) == 1:
                pairs.append((array, ones(array.shape[0])))
    return distinct(lengths)[:MOST_VECTORS], pairs if lengths else []


def _multiplied(scene: Scene, a: Term, b: Term) -> bool:
    """Whether the goal has the product of these lengths."""
    both = set(atoms_of(normal(norm(a) * norm(b))))
    return any(both <= dict(m).keys() for m in normal(scene.goal.gap))


def _as_array(i: Index, body: Term) -> Term:
    match body:
        case WholePower(a, 2):
            return Entries(i, a) ** 2
        case Multiply(a, b) if i in a.free and i in b.free:
            return Entries(i, a) * Entries(i, b)
    return Entries(i, body)


def _triangles(
    vectors: list[Term], has_sign: Callable[[str], bool]
) -> Iterator[tuple[Term, list[tuple[Term, Term]]]]:
    """Each vector as a combination of up to three others, or else as it is written."""
    forms = {x: _combination(x) for x in vectors}
    for count in 1, 2, 3:
        for x in vectors:
            others = [v for v in vectors if v is not x and same(v.shape, x.shape)]
            for chosen in combinations(others, count):
                weights = attempt(_express, forms[x], [forms[v] for v in chosen])
                if weights and all(weights) and all(map(has_sign, _divisors(weights))):
                    yield x, [*zip(map(readable, weights), chosen, strict=True)]
    for x in vectors:
        parts = [_scaled(part) for part in (x.terms if isinstance(x, Add) else [x])]
        if len(parts) <= 4 and parts[0][1] is not x and all(v.shape for _, v in parts):
            yield x, parts


def _divisors(weights: list[Polynomial]) -> set[str]:
    return {x for p in weights for m in p for x, k in m if k < 0 or isinstance(atom(x), Divide)}


def _has_sign(scene: Scene, name: str) -> bool:
    sign = scene.search.signs.of_atom(name) if name in {x.digest for x in scene.atoms} else None
    return sign is not None and strict(sign[1])


def _scaled(x: Term) -> tuple[Term, Term]:
    match x:
        case Negate(operand):
            c, v = _scaled(operand)
            return -c, v
        case Multiply(a, b) if not (a.shape and b.shape):
            return (b, a) if a.shape else (a, b)
        case Divide(a, b) if not b.shape:
            return 1 / b, a
    return readable({(): 1}), x


def _combination(x: Term) -> Combination:
    found: Combination = {}
    for m, c in normal(x).items():
        entry = tuple(item for item in m if not atom(item[0]).free <= x.free)
        found.setdefault(entry, {})[times(m, entry, -1)] = c
    return found


def _express(target: Combination, vectors: Sequence[Combination]) -> list[Polynomial]:
    """The weights, found wherever only one of the remaining vectors has some entry."""
    counts = Counter(key for v in (target, *vectors) for key in v)
    if min(counts.values(), default=0) < 2:
        return []
    weights: dict[int, Polynomial] = {}
    rest = dict(target)
    for _ in vectors:
        left = [k for k in range(len(vectors)) if k not in weights]
        counts = Counter(key for k in left for key in vectors[k])
        alone = next(((k, key) for k in left for key in vectors[k] if counts[key] == 1), None)
        if alone is None:
            return []
        k, key = alone
        weights[k] = lowest_terms(multiply(rest.get(key, {}), reciprocal(vectors[k][key])))
        for entry, c in vectors[k].items():
            rest[entry] = lowest_terms(
                plus([rest.get(entry, {}), scaled(multiply(c, weights[k]), -1)])
            )
    return [] if any(rest.values()) else [weights[k] for k in range(len(vectors))]
