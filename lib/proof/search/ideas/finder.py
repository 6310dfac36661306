"""The order in which ideas are tried, from the cheapest, until the effort is spent."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...core.kernel import Fact
from ...core.nodes import subterms
from ...core.normal import normal
from ...core.polynomials import as_constant
from ...core.substitution import with_count
from ...core.terms import (
    ENDLESS,
    ONE,
    ZERO,
    Call,
    Claim,
    Comparison,
    Exp,
    ForAll,
    Function,
    Index,
    Named,
    PartialSum,
    Power,
    Size,
    Sum,
    Term,
    Variable,
    is_integer,
)
from ...notation import norm
from ...rules.sums import partial_sum
from ..atoms import atoms_in, is_root
from ..diagnosis import is_plainly_false
from ..gathering import FAIR, QUICK
from ..induction import climb
from ..knowledge import attempt, comparisons, general_indices, strict, variables_of
from ..lemmas import vanishes
from ..prover import NotFound, Refuted, Search
from . import exponentials
from .bounds import chained
from .equalities import Rewriting, equal_arguments, replaced
from .instances import instances, note_instances, places, within_reach
from .norms import norms
from .products import note_signs, products
from .scene import Scene, distinct, named
from .squares import squares
from .sums import laws_of_sums, term_by_term

EFFORT = 80_000  # in columns of linear programs: about two seconds
Way = Callable[[], Fact]


class Finder:
    def __init__(self, search: Search) -> None:
        self.search, self.kernel = search, search.kernel
        self._rounds = QUICK

    def find(self, claim: Claim, using: Sequence[Fact]) -> Fact:
        """Every way is tried with small linear programs, before any is with larger ones."""
        search = self.search
        if is_plainly_false(search, claim):
            raise Refuted(claim)
        with search.effort.limited_to(EFFORT), search.known.for_now():
            for self._rounds in QUICK, FAIR:
                with search.effort.limited_to(
                    search.effort.left * (1 if self._rounds > QUICK else 2 / 3)
                ):
                    if (fact := attempt(self._prove, claim, [*using], 2)) is not None:
                        return named(fact, "")[0]
        raise NotFound(claim)

    def _prove(self, claim: Claim, using: list[Fact], depth: int) -> Fact:
        """`depth` is how many more goals may be opened within one another."""
        search, kernel = self.search, self.kernel
        if isinstance(claim, ForAll):
            with search.known.supposing(*claim.given) as premises:
                inner = self._prove(claim.conclusion, [*premises, *using], depth)
            return kernel.generalise(
                claim.symbols, claim.given, kernel.restate(claim.conclusion, inner)
            )
        if not isinstance(claim, Comparison):
            raise NotFound(claim)
        if claim.shape:
            ways = [
                partial(search.by_entries, claim, lambda i: self._prove(claim[i], using, depth))
            ]
            small = [partial(self._by_length, claim, using, depth)] * (claim.sign == "==")
            normed = any(isinstance(x, Named) for x in subterms(*(fact.claim for fact in using)))
            return self._first(claim, [*small * normed, *ways])
        rules = [fact for fact in using if isinstance(fact.claim, ForAll)]
        scene = Scene(search, claim, comparisons(using))
        with search.known.for_now():
            self._define(scene, using)
            return self._first(claim, [*self._ways(scene, rules, depth)])

    def _define(self, scene: Scene, using: list[Fact]) -> None:
        note_instances(scene)
        if attempt(self.kernel.defined, scene.goal) is None:
            with self.search.leaning_on([], lambda claim, _: self._side_condition(claim, using)):
                self.kernel.defined(scene.goal)

    def _side_condition(self, claim: Claim, using: list[Fact]) -> Fact:
        known, effort = self.search.known, self.search.effort
        near = [x for x in known.facts if variables_of(x.claim) >= variables_of(claim) > set()]
        with effort.limited_to(effort.left / 3):
            return known.note(self._prove(claim, [*dict.fromkeys([*using, *near[-3:]])], 0))
        raise NotFound(claim)

    def _by_length(self, claim: Comparison, using: list[Fact], depth: int) -> Fact:
        with self.search.known.for_now():
            self.search.known.note(self._prove(norm(claim.gap) ** 2 <= 0, using, depth))
            return named(vanishes(self.search, claim.gap), "the length of $#1$", claim.gap)[0]

    def _first(self, claim: Claim, ways: Sequence[Way]) -> Fact:
        """Only the last way may take all the effort that is left."""
        effort = self.search.effort
        for way in ways:
            with effort.limited_to(effort.left * (1 if way is ways[-1] else 0.6)):
                if (fact := attempt(way)) is not None:
                    return self.kernel.restate(claim, fact)
            effort.spend(0)
        raise NotFound(claim)

    def _ways(self, scene: Scene, rules: list[Fact], depth: int) -> Iterator[Way]:
        goal, given = scene.goal, [*scene.facts, *rules]
        scene = Scene(self.search, goal, within_reach(scene, instances(scene, rules)))
        rewriting = Rewriting(scene)
        changed = rewriting.use_equalities()
        if changed and rules:
            rewriting.scene.facts += instances(rewriting.scene, rules, guess=False)
            rewriting.scene = Scene(self.search, rewriting.scene.goal, rewriting.scene.facts)
            rewriting.use_equalities()

        def deeper(claim: Comparison, facts: list[Fact]) -> Fact:
            return self._prove(claim, [*facts, *rules], depth - 1)

        now, search = rewriting.scene, self.search
        laws = [partial(self._with_laws, now)]
        parts: list[Way] = []
        inductions: list[Way] = []
        if depth:
            parts = [*term_by_term(now, deeper), partial(self._by_logarithms, now)]
            parts += [partial(exponentials.by_exponentials, now, self._with_laws)]
            parts += [partial(_by_squaring, now, deeper)]
        if depth > 1:
            inductions = [*self._inductions(goal, given, depth - 1)]
        for case in _open_signs(now)[:2] if depth > 1 else ():
            parts.append(
                partial(search.by_cases, now.goal, case, partial(_from_case, self._with_laws, now))
            )
        run = _spans_a_run(goal, given)
        yield from inductions * run
        yield from (partial(_then, way, rewriting.back) for way in laws)
        yield from [partial(self._with_laws, scene)] * changed
        yield from (partial(_then, way, rewriting.back) for way in parts)
        yield from inductions * (not run)

    def _tried(self, goal: Comparison, facts: list[Fact]) -> Fact | None:
        search = self.search
        search.always_lifts = any(x.claim.shape or general_indices(x) for x in facts)
        try:
            return attempt(search.prove, goal, facts, self._rounds)
        finally:
            search.always_lifts = False

    def _with_laws(self, scene: Scene) -> Fact:
        """With exp, log and powers as they are written, and then in terms of the basic ones."""
        if (fact := self._tried(scene.goal, scene.facts)) is not None:
            return fact
        note_signs(scene)
        basic, laws = Rewriting(scene), list[Fact]()
        for _ in range(2):  # One law may open the way for another, around it.
            for law in [*exponentials.identities(basic.scene)]:
                laws += [law] * basic.apply(law)
            if laws and (fact := self._tried(basic.scene.goal, basic.scene.facts)) is not None:
                return basic.back(fact)
        if (fact := attempt(chained, basic.scene, self._tried)) is not None:
            return basic.back(fact)
        if not exponentials.is_transcendental(scene):
            return self._with_facts(scene, [])
        tangents = exponentials.tangents(scene)
        curves = Rewriting(Scene(self.search, scene.goal, tangents))
        for law in laws:
            curves.apply(law)
        if (fact := attempt(self._with_facts, scene, tangents)) is not None:
            return fact
        if not laws:
            raise NotFound(scene.goal)
        tangents = curves.scene.facts + exponentials.tangents(basic.scene)
        return basic.back(self._with_facts(basic.scene, tangents))

    def _with_facts(self, scene: Scene, tangents: list[Fact]) -> Fact:
        """Add one kind of fact after another, and look for a certificate after each."""
        given = facts = scene.facts
        kinds: list[Callable[[Scene], list[Fact]]] = [
            lambda _: tangents,
            equal_arguments,
            laws_of_sums,
            norms,
            squares,
            exponentials.monotony,
            lambda scene: products(scene, given, tangents),
        ]
        for kind in kinds:
            more = attempt(kind, scene) or []
            facts = facts + more
            if kind in (laws_of_sums, norms) and more:  # A square may be made of these.
                scene = Scene(self.search, scene.goal, scene.facts + more)
                if kind is norms and (fact := attempt(chained, scene, self._tried)) is not None:
                    return fact
            # Wide programs are slow, so they wait until all the facts are in.
            due = (
                more or kind is kinds[0] if self._rounds == QUICK else kind in (squares, kinds[-1])
            )
            if due and (fact := self._tried(scene.goal, facts)) is not None:
                return fact
        raise NotFound(scene.goal)

    def _by_logarithms(self, scene: Scene) -> Fact:
        sums = any(isinstance(x, Sum) for x in atoms_in(normal(scene.goal.gap)))
        if sums or not any(isinstance(x, Exp | Power) for x in scene.atoms):
            raise NotFound(scene.goal)
        more = exponentials.logarithms_of_facts(scene)
        scene = Scene(self.search, scene.goal, scene.facts + more)
        if more and (fact := attempt(self._with_laws, scene)) is not None:
            return fact
        return exponentials.by_logarithms(scene, scene.goal, self._with_laws)

    def _inductions(self, goal: Comparison, facts: list[Fact], depth: int) -> Iterator[Way]:
        """On an index or a size of the goal, or from one of its subscripts up to another."""
        recurs = any(general_indices(x) or isinstance(x.claim, ForAll) for x in facts)
        parts = [*subterms(goal)]
        calls = [x for x in parts if isinstance(x, Call) and x.function.is_sequence]
        sums = [x for x in parts if isinstance(x, Sum) and x.index in x.body.free]
        counted_sums = [x for x in sums if not x.body.symbols_of(Variable, Function)]
        partial_sums = [x for x in parts if isinstance(x, PartialSum)]
        ends = any(x.index.size in call.free for x in sums for call in calls)
        if not (recurs and calls or counted_sums or partial_sums or ends):
            return
        k = self.search.known.new_index(ENDLESS, goal, *(fact.claim for fact in facts))
        spots = distinct(x.arguments[0] for x in calls if is_integer(x.arguments[0]))
        plans: list[tuple[Comparison | None, Term, Term]] = []
        ranges = [x.index.size for x in sums] + [x.stop for x in partial_sums]
        moving = frozenset().union(*(x.free for x in (*spots, *ranges)))
        for t in [x for x in goal.symbols_of(Index) if x in moving][:1]:
            plans.append((goal.at(t, k), ZERO, t))
        for size in (x for x in goal.symbols_of(Size) if x in moving):
            opened = goal
            for x in (x for x in sums if x.index.size is size):
                opened = replaced(opened, x, partial_sum(x.index, x.body, 0, size))
            counted = attempt(with_count, opened, size, k)
            plans += [(counted, ZERO, size), (counted, ONE, size)]
        for start, end in (spots, spots[::-1]) if len(spots) == 2 else ():
            claim = goal
            for call in (x for x in calls if normal(x.arguments[0]) == normal(end)):
                claim = replaced(claim, call, call.function(k))
            plans.append((claim, start, end))
        for general, start, end in plans:
            if general is not None and attempt(self.kernel.need, start <= end) is not None:
                yield partial(self._induction, goal, general, k, start, end, facts, depth)

    def _induction(
        self,
        goal: Comparison,
        claim: Comparison,
        k: Index,
        start: Term,
        end: Term,
        facts: list[Fact],
        depth: int,
    ) -> Fact:
        base = self._prove(claim.at(k, start), facts, 0)
        onward = ForAll((k,), (k >= start, k + 1 <= end, claim), claim.at(k, k + 1))
        step = self._prove(onward, facts, depth)
        with self.search.leaning_on([], lambda side, _: self._side_condition(side, facts)):
            fact = climb(self.search, partial(claim.at, k), start, end, base, step)
        return self.kernel.restate(goal, *named(fact, "induction from $#1$ to $#2$", start, end))


def _then(way: Way, finish: Callable[[Fact], Fact]) -> Fact:
    return finish(way())


def _from_case(prove: Callable[[Scene], Fact], scene: Scene, case: Fact) -> Fact:
    return prove(Scene(scene.search, scene.goal, [*scene.facts, *named(case, "cases")]))


def _open_signs(scene: Scene) -> list[Comparison]:
    """x > 0, for each x in the goal that is known only not to be negative."""
    found = [x for x in atoms_in(normal(scene.goal.gap)) if isinstance(x, Power | Variable)]
    signs = [(x, scene.search.signs.of(x)) for x in found]
    return [x > 0 for x, sign in signs if sign is not None and not strict(sign)]


def _by_squaring(scene: Scene, prove: Callable[[Comparison, list[Fact]], Fact]) -> Fact:
    goal = scene.goal
    rooted = any(map(is_root, atoms_in(normal(goal.gap))))
    if not rooted or any(scene.at_hand(x >= 0) is None for x in (goal.left, goal.right)):
        raise NotFound(goal)
    squared = prove(Comparison(goal.left**2, goal.sign, goal.right**2), scene.facts)
    return scene.search.prove(goal, named(squared, "squaring both sides"))


def _spans_a_run(goal: Comparison, facts: list[Fact]) -> bool:
    """Whether the step speaks of terms of a sequence that are far apart, and sums none."""
    particular = [x.claim for x in facts if not x.claim.bound and not general_indices(x)]
    own, every = places(goal), places(goal, *particular)
    apart = any(as_constant(normal(k - own[0])) is None for k in every if own)
    summed = (x for x in subterms(goal) if isinstance(x, Sum) and places(x))
    return apart and not any(x.index in k.free for x in summed for k in places(x))
