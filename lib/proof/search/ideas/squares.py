"""Squares, of scalars and of vectors, whose signs a step may need.

Facts are subtracted from the goal so as to cancel its monomials, and squares are then completed in
what is left. For that, an inner product is read as the product of two scalars.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice

from ...core.atoms import atom, lowest_terms, of_atom, over_one_line, reciprocal
from ...core.kernel import Fact
from ...core.normal import normal
from ...core.polynomials import (
    Monomial,
    Polynomial,
    atoms_of,
    factors,
    multiply,
    plus,
    scaled,
    split_monomial,
    times,
)
from ...core.terms import (
    Abs,
    Add,
    Divide,
    MatMul,
    Multiply,
    Named,
    Negate,
    Size,
    Term,
    Variable,
    WholePower,
    same,
)
from ...notation import inner, norm, ones
from ..atoms import coefficient, is_root
from ..knowledge import attempt, gap_of
from ..lemmas import square
from .scene import Scene, distinct, named, readable, single_atom

BEAM, DEPTH, LONGEST, MOST_SQUARES, MOST_VECTORS = 6, 3, 40, 30, 8
Square = tuple[Polynomial, Polynomial]  # a weight, and what is squared
UNIT: Polynomial = {(): 1}


def squares(scene: Scene) -> list[Fact]:
    found: dict[object, list[Fact]] = {}
    for view in _views(scene):
        for weight, base in islice(_candidates(scene, view), 4 * MOST_SQUARES):
            base = scaled(base, 1 / Fraction(max(base.items())[1]))
            weight = scaled(weight, 1 / abs(Fraction(max(weight.items())[1])))
            key = frozenset(weight.items()), frozenset(base.items())
            if key not in found and len(base) > 1 and sum(map(len, found.values())) < MOST_SQUARES:
                found[key] = _as_fact(scene, view, weight, base)
    return [fact for facts in found.values() for fact in facts]


class _View:
    """Another way to read some atoms. A stand-in is a scalar atom that means a vector."""

    def __init__(self) -> None:
        self.products: dict[str, Monomial] = {}  # inner products, in stand-ins
        self.vectors: dict[str, Term] = {}
        self.roots: dict[str, tuple[str, int]] = {}  # x**k is the square of this atom

    def __call__(self, p: Polynomial) -> Polynomial:
        return plus({self._monomial(m): c} for m, c in p.items())

    def _monomial(self, m: Monomial) -> Monomial:
        for name, k in m:
            if name in self.roots and k % self.roots[name][1] == 0:
                root, step = self.roots[name]
                m = times(times(m, ((name, k),), -1), ((root, 2 * k // step),))
        pairs = [(name, k) for name, k in m if name in self.products]
        pairs = [x for x in pairs if not isinstance(atom(x[0]), Size)] or pairs
        if len(pairs) == 1 and pairs[0][1] > 0:
            return times(times(m, ((pairs[0][0], 1),), -1), self.products[pairs[0][0]])
        return m


def _views(scene: Scene) -> Iterator[_View]:
    as_vectors, as_roots, present = _View(), _View(), {x.digest for x in scene.atoms}
    arrays = [y for x in scene.terms if x.shape for y in _bases(x)]
    arrays += [ones(x.shape[0]) for x in arrays if len(x.shape) == 1]

    def product(a: Term, b: Term) -> str:
        x = single_atom(normal(inner(a, b))) if same(a.shape, b.shape) else None
        return x.digest if x is not None and x.digest in present else ""

    vectors = [x for x in distinct(arrays) if product(x, x)][:MOST_VECTORS]
    names = [Variable(f"#{k}", ()).digest for k in range(len(vectors))]
    as_vectors.vectors = dict(zip(names, vectors, strict=True))
    for a, b in combinations_with_replacement(names, 2):
        if name := product(as_vectors.vectors[a], as_vectors.vectors[b]):
            as_vectors.products.setdefault(name, times(((a, 1),), ((b, 1),)))
    for x in scene.atoms:
        inside = x.base if is_root(x) else x.operand if isinstance(x, Abs) else None
        if inside is not None and (y := single_atom(normal(inside))) is not None:
            as_roots.roots[y.digest] = x.digest, 1 if is_root(x) else 2
    yield as_vectors
    yield from [as_roots] * bool(as_roots.roots)


def _bases(x: Term) -> list[Term]:
    """The arrays that x is a linear combination of."""
    match x:
        case Add() | Negate():
            return [y for part in x.children if part.shape for y in _bases(part)]
        case Multiply(a, b) | Divide(a, b) if not (a.shape and b.shape):
            return _bases(a) if a.shape else _bases(b) if isinstance(x, Multiply) else [x]
        case MatMul(a, b):
            return [left @ right for left in _bases(a) for right in _bases(b)]
        case Named(meaning=meaning, is_definition=True):
            return _bases(meaning)
    return [] if isinstance(x, Multiply | WholePower) else [x]


def _as_fact(scene: Scene, view: _View, weight: Polynomial, base: Polynomial) -> list[Fact]:
    degrees = {sum(abs(k) for x, k in m if x in view.vectors) for m in base}
    linear = all(k > 0 for m in base for x, k in m if x in view.vectors)
    if degrees not in ({0}, {1}) or not linear or view.vectors.keys() & atoms_of(weight):
        return []
    x = attempt(readable, base, view.vectors)
    fact = None if x is None else scene.try_to(square, x)
    if x is None or fact is None:
        return []
    weighted = None if weight == UNIT else attempt(fact.__mul__, readable(weight))
    shown = norm(x) ** 2 if x.shape else x**2
    return named(fact if weighted is None else weighted, "the square $#1$", shown)


def _candidates(scene: Scene, view: _View) -> Iterator[Square]:
    wrong = scene.suppositions[0]
    facts = [x for x in scene.gathered if len(gap_of(x)) <= LONGEST]
    goals = [view(scaled(gap_of(x), -1)) for x in facts if wrong in x.needs]
    goals += [scaled(p, -1) for p in goals[:1] if scene.goal.sign == "=="]
    given = [(view(gap_of(x)), x.comparison.sign == "==") for x in facts if wrong not in x.needs]
    level = [(p, frozenset[int]()) for p in goals]
    for depth in range(DEPTH + 1):
        for p, _ in level:
            yield from _completed(scene, view, p)
            yield from _between_monomials(p)
            yield from _repeated_factors(p) if depth < 2 else ()
        if not depth:
            yield from _of_two_atoms([*goals, *(p for p, _ in given)])
            for p, _ in given:
                yield from _completed(scene, view, scaled(p, -1))
        shorter = {
            frozenset(rest.items()): (rest, used | {k})
            for p, used in level
            for k, (gap, is_equality) in enumerate(given)
            if k not in used
            for rest in _cancelled(scene, view, p, gap, is_equality)
        }
        level = sorted(shorter.values(), key=lambda pair: _roughness(pair[0]))[:BEAM]


def _roughness(p: Polynomial) -> tuple[int, int]:
    """First the monomials that could be in no square, since none of their atoms is squared."""
    squared = {x for m in p for x, k in m if k > 1}
    return sum(bool(m) and squared.isdisjoint(dict(m)) for m in p), len(p)


def _cancelled(
    scene: Scene, view: _View, p: Polynomial, gap: Polynomial, is_equality: bool
) -> Iterator[Polynomial]:
    for m, c in p.items():
        for own, d in gap.items():
            factor = times(m, own, -1)
            if len(factor) > 2 or view.vectors.keys() & dict(factor) or factor and not own:
                continue
            side = scene.search.signs.side(factor)
            if side and (is_equality or side[0] * c * d > 0):
                yield plus([p, multiply(gap, {factor: -Fraction(c) / d})])


def _completed(scene: Scene, view: _View, p: Polynomial) -> Iterator[Square]:
    """Complete the square in one atom after another, once for each of a few to begin with."""
    for first in _pivots(scene, view, p)[:3]:
        rest, x = p, first
        for _ in range(MOST_VECTORS):
            a, b = (coefficient(rest, x, k) for k in (2, 1))
            if len(a) > 4 or (inverse := attempt(reciprocal, a)) is None:
                break
            shift = lowest_terms(scaled(multiply(b, inverse), Fraction(1, 2)))
            yield a, plus([of_atom(atom(x)), shift])
            rest = plus([coefficient(rest, x, 0), scaled(multiply(b, shift), Fraction(-1, 2))])
            if len(rest) > LONGEST or not (pivots := _pivots(scene, view, lowest_terms(rest))):
                break
            rest, x = lowest_terms(rest), pivots[0]


def _pivots(scene: Scene, view: _View, p: Polynomial) -> list[str]:
    """The atoms that p is quadratic in. Vectors come first, and then those of unknown sign."""
    found = []
    for x in atoms_of(p):
        powers = {dict(m).get(x, 0) for m in p}
        if {1, 2} <= powers <= {0, 1, 2} and any(c > 0 for c in coefficient(p, x, 2).values()):
            found.append(x)
    if vectors := [x for x in found if x in view.vectors]:
        return vectors
    return sorted(found, key=lambda x: scene.search.signs.of_atom(x) is not None)


def _between_monomials(p: Polynomial) -> Iterator[Square]:
    """Two positive monomials outweigh their geometric mean."""
    for (m, a), (n, b) in combinations([item for item in p.items() if item[1] > 0], 2):
        both = times(m, n)
        mean = tuple((x, k // 2) for x, k in both)
        if all(k % 2 == 0 for _, k in both) and mean in p:
            c = Fraction(p[mean])
            for k in c / (2 * a), 2 * b / c, *[c / abs(c)] * (a == b):
                yield UNIT, split_monomial({m: 1, mean: k})[1]


def _repeated_factors(p: Polynomial) -> Iterator[Square]:
    top = split_monomial(over_one_line(p)[0])[1]
    parts = factors(top) if 2 < len(top) < 13 and len(atoms_of(top)) <= 4 else []
    for k, factor in enumerate(parts):
        if factor in parts[k + 1 :]:
            weight = UNIT
            for other in parts[:k] + parts[k + 2 :]:
                weight = multiply(weight, other)
            yield weight, factor


def _of_two_atoms(polynomials: list[Polynomial]) -> Iterator[Square]:
    """The sum and the difference of atoms that are multiplied together, or are both roots."""
    monomials = [m for p in polynomials for m in p]
    squared = {x for m in monomials for x, k in m if k > 1}
    pairs = [pair for m in monomials for pair in combinations([x for x, _ in m if x in squared], 2)]
    pairs += combinations([x for x in sorted(squared) if is_root(atom(x))], 2)
    for x, y in [*dict.fromkeys(pairs)][:5]:
        for side in -1, 1:
            yield UNIT, {((x, 1),): 1, ((y, 1),): side}
