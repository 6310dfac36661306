"""The rules of order, logic and summation. Nothing else can make a `Fact`.

A fact means: for all sizes, all values of the variables and all indices in range, if everything in
its `needs` holds, then its claim is defined and true. Check each rule against that sentence.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from .errors import ProofError, require
from .normal import identical, lowest_terms, normal
from .substitution import substitute
from .terms import (
    RELATIONS,
    Claim,
    Node,
    Term,
    Value,
    bind,
    compare,
    for_all,
    fresh,
    make,
    same_shape,
    term,
)

_SEAL = object()  # stops accidents, not forgery


@dataclass(frozen=True, eq=False)
class Assumption:
    """Something that a fact rests on. Nothing may be generalised over the symbols that it fixes."""

    kind: str  # hypothesis, cited, prose, statement; case, nonempty; or step, which assumes nothing
    name: str
    subject: object = None
    fixes: frozenset[Term] = frozenset()


Needs = frozenset[Assumption]


@cache
def nonempty(size: Term) -> Assumption:
    """To speak of an index is to assume that it has a value. Summing over it ends that."""
    return Assumption("nonempty", size.args[0], size)


def release(needs: Needs, symbols: Iterable[Term]) -> Needs:
    """The needs of something that is about to be read as holding for all values of the symbols."""
    for symbol in symbols:
        for need in needs:
            message = "This holds only for the {} of the {} '{}', not for every {}."
            require(symbol not in need.fixes, message, symbol, need.kind, need.name, symbol)
        if symbol.op == "index":
            needs -= {nonempty(symbol.args[1])}
    return needs


@dataclass(frozen=True, eq=False, repr=False)
class Fact:
    """A claim that has been established. Facts add and multiply as inequalities do."""

    seal: object = field(repr=False)
    kernel: Kernel
    claim: Claim
    needs: Needs

    def __post_init__(self) -> None:
        require(self.seal is _SEAL, "Only the rules of the kernel make facts.")

    def __repr__(self) -> str:
        return repr(self.claim)

    def __bool__(self) -> bool:
        raise ProofError("A fact has no truth value. Pass it to a step in `using`.")

    def __add__(self, other: Fact) -> Fact:
        """Add two facts, side by side. The sum is strict if either is."""
        a, b = self.kernel.comparison(self), self.kernel.comparison(other)
        relation = max(a.relation, b.relation, key=["==", ">=", ">"].index)
        claim = compare(a.greater + b.greater, relation, a.lesser + b.lesser)
        return self.kernel._derive(claim, self.needs, other.needs)

    def __mul__(self, other: Fact | Value) -> Fact:
        """The product of two facts' gaps, or this fact times a term of the right sign."""
        kernel, a = self.kernel, self.kernel.comparison(self)
        if isinstance(other, Fact):
            b = kernel.comparison(other)
            relation = min(a.relation, b.relation, key=["==", ">=", ">"].index)
            return kernel._derive(
                compare(a.gap * b.gap, relation, term(0)), self.needs, other.needs
            )
        c = term(other)
        if a.relation == "==":
            return kernel._derive(c * a.left == c * a.right, self.needs, kernel.defined(c))
        sign = kernel.need_any(*([c > 0] if a.relation == ">" else []), c >= 0)
        op = a.op if sign.claim.relation == ">" else a.op[0] + "="
        return kernel._derive(compare(c * a.left, op, c * a.right), self.needs, sign.needs)

    __rmul__ = __mul__
    __iter__ = __array_ufunc__ = None

    def __truediv__(self, divisor: Value) -> Fact:
        """Divide by a positive term, or an equality by a nonzero one."""
        a, c = self.kernel.comparison(self), term(divisor)
        sign = self.kernel.defined(1 / c) if a.op == "==" else self.kernel.need(c > 0).needs
        return self.kernel._derive(compare(a.left / c, a.op, a.right / c), self.needs, sign)

    def __getitem__(self, k: Value) -> Fact:
        """One entry, or row, of a fact about arrays."""
        claim = self.kernel.comparison(self)[k]
        return self.kernel._derive(
            claim, self.needs, self.kernel.in_range(term(k), self.claim.shape[0])
        )

    def at(self, index: Term, k: Value) -> Fact:
        """What holds for every value of an index holds for k, if k is in range."""
        require(term(index).op == "index", "{} is not an index.", index)
        return self.kernel.generalise([index], [], self)(k)

    def __call__(self, *values: Value) -> Fact:
        """An instance of a `ForAll`. Its premises must hold for these values."""
        kernel = self.kernel
        require(self.claim.op == "forall", "{} is not a ForAll.", self)
        symbols, given, claim = self.claim.args
        require(len(values) == len(symbols), "Give one value for each of {}.", symbols)
        chosen = dict(zip(symbols, map(term, values), strict=True))
        needs = [kernel.admissible(symbol, value) for symbol, value in chosen.items()]
        needs += [kernel.need(substitute(premise, chosen)).needs for premise in given]
        return kernel._derive(substitute(claim, chosen), self.needs, *needs)

    def apply(self, function: Callable[[Term], Term]) -> Fact:
        """From a == b, conclude function(a) == function(b)."""
        claim = self.kernel.comparison(self)
        require(claim.op == "==", "Only an equality can be put through a function: {}", claim)
        hole = make(Term, "variable", "#hole", shape=claim.shape)
        context = term(function(hole))  # called once, so that both sides get the same formula
        left, right = (substitute(context, {hole: side}) for side in _both_sides(claim))
        return self.kernel._axiom(left == right, self)


class Kernel:
    """The state of one proof. A subclass supplies `find`, and whatever it finds is checked."""

    def __init__(self) -> None:
        self._defined: dict[Node, Needs] = {}

    def _derive(self, claim: Claim, *needs: Needs) -> Fact:
        """Make a fact that rests on all these needs. Every rule ends here."""
        sizes = {index.args[1] for index in claim.free if index.op == "index"}
        merged = frozenset(nonempty(size) for size in sizes if size.args[1]).union(*needs)
        # A claim about every entry of an array is true when there are no entries.
        return Fact(_SEAL, self, claim, merged - set(map(nonempty, claim.shape)))

    def _axiom(self, claim: Claim, *conditions: Claim | Fact) -> Fact:
        """For trusted modules: the claim is a law of the real numbers under these conditions."""
        facts = [self.own(x) if isinstance(x, Fact) else self.need(x) for x in conditions]
        return self._derive(claim, self.defined(claim), *(fact.needs for fact in facts))

    def own(self, fact: object) -> Fact:
        if isinstance(fact, Fact) and fact.kernel is self:
            return fact
        raise ProofError(
            f"{fact} is not a fact of this proof. A claim has to be proved before use."
        )

    def comparison(self, fact: object) -> Claim:
        claim = self.own(fact).claim
        require(claim.op in RELATIONS, "Take an instance of this fact first: {}", claim)
        return claim

    # Side conditions

    def find(self, claim: Claim) -> Fact:
        """Propose a fact for a side condition. This is not trusted."""
        return self.arithmetic(claim)

    def need(self, claim: Claim) -> Fact:
        return self.restate(claim, self.find(claim))

    def need_any(self, *claims: Claim) -> Fact:
        for claim in claims[:-1]:
            try:
                return self.need(claim)
            except ProofError:
                continue
        return self.need(claims[-1])

    def in_range(self, k: Term, size: Term) -> Needs:
        if k.op == "index" and k.args[1] is size:
            return frozenset([nonempty(size)] if size.args[1] else [])
        return self.need(k >= 0).needs | self.need(k <= size - 1).needs

    def admissible(self, symbol: Term, value: Term) -> Needs:
        return self.in_range(value, symbol.args[1]) if symbol.op == "index" else self.defined(value)

    def defined(self, node: Node) -> Needs:
        """What it takes for a formula's divisors, bases, logarithms and subscripts to be legal."""
        if node in self._defined:
            return self._defined[node]
        children = [node.args[1]] if node.op == "named" else node.children
        needs = frozenset().union(*map(self.defined, children))
        try:
            needs |= self._own_conditions(node)
        except ProofError as error:
            raise ProofError(f"{node} may be undefined. {error}") from None
        needs = release(needs, node.bound)
        if all(need.kind != "case" for need in needs):
            self._defined[node] = needs
        return needs

    def _own_conditions(self, node: Node) -> Needs:
        args = node.args
        if node.op == "divide":
            return self.need_any(args[1] > 0, args[1] < 0, args[1] ** 2 > 0).needs
        if node.op == "power":
            try:
                return self.need(args[1] > 0).needs | self.need(args[0] >= 0).needs
            except ProofError:
                return self.need(args[0] > 0).needs
        if node.op == "builtin" and args[0] == "log":
            return self.need(args[1] > 0).needs
        return self.in_range(args[1], args[0].shape[0]) if node.op == "item" else frozenset()

    # Arithmetic

    def arithmetic(self, claim: Claim) -> Fact:
        """An identity, or a comparison whose sides differ by a number of the right sign."""
        require(claim.op in RELATIONS, "{} is not a comparison.", claim)
        gap = lowest_terms(normal(claim.gap))
        true = gap.is_Rational and (
            gap == 0 and claim.relation != ">" or gap > 0 and claim.op != "=="
        )
        require(true, "{} is not a matter of arithmetic alone.", claim)
        return self._axiom(claim)

    def square(self, x: Value) -> Fact:
        """x² >= 0."""
        return self._axiom(term(x) ** 2 >= 0)

    def bounds(self, x: Term) -> list[Fact]:
        """An index runs from 0 to size - 1. A size is at least 1, unless it may be empty."""
        require(x.op in ("index", "size"), "{} is neither an index nor a size.", x)
        claims = [x >= 0, x <= x.args[1] - 1] if x.op == "index" else [x >= int(not x.args[1])]
        return [self._derive(claim) for claim in claims]

    def restate(self, claim: Claim, fact: Fact) -> Fact:
        """The same fact in other words, or with >= for > or ==."""
        if self.own(fact).claim is claim:
            return fact
        known = self.comparison(fact)
        ok = claim.op in RELATIONS and claim.relation in (known.relation, ">=")
        ok = ok and (not known.shape or same_shape(known.shape, claim.shape))
        gaps = [known.gap, -known.gap] if known.op == "==" else [known.gap]
        require(
            ok and any(identical(claim.gap, x) for x in gaps), "{} does not say {}.", fact, claim
        )
        return self._axiom(claim, fact)

    def both_ways(self, claim: Claim, above: Fact, below: Fact) -> Fact:
        """x >= y and x <= y give x == y."""
        require(claim.op == "==", "{} is not an equality.", claim)
        x, y = claim.args
        return self._axiom(claim, self.restate(x >= y, above), self.restate(x <= y, below))

    # Logic

    def assume(self, kind: str, name: str, claim: Claim, *premises: Fact) -> Fact:
        """A fact that rests on itself. A case is about particular indices; the rest, about all."""
        require(kind in ("hypothesis", "cited", "prose", "case"), "Unknown kind of assumption.")
        require(isinstance(claim, Claim), "{} is not a claim.", claim)
        fixes = claim.free if kind == "case" else claim.free - set(claim.symbols("index"))
        own = frozenset([Assumption(kind, name, claim, fixes)])
        return self._derive(claim, own, *(self.own(fact).needs for fact in premises))

    def remark(self, fact: Fact, name: str) -> Fact:
        """Leave a mark on a fact, to see later which steps a conclusion really used."""
        return self._derive(fact.claim, self.own(fact).needs, frozenset([Assumption("step", name)]))

    def _close(self, needs: Needs, cases: Sequence[Claim]) -> Needs:
        return frozenset(x for x in needs if x.kind != "case" or x.subject not in cases)

    def refute(self, case: Claim, absurd: Fact) -> Fact:
        """A case that leads to 0 > 0 is false."""
        needs = self.restate(term(0) > 0, absurd).needs
        return self._derive(~case, self._close(needs, [case]), self.defined(case))

    def generalise(self, symbols: Sequence[Term], given: Sequence[Claim], fact: Fact) -> Fact:
        """What was shown in these cases, with nothing else assumed of the symbols, is a ForAll."""
        claim = for_all((*symbols,), (*given,), self.own(fact).claim)
        return self._derive(claim, release(self._close(fact.needs, given), symbols))

    # Arrays and sums

    def collect(self, index: Term, fact: Fact) -> Fact:
        """What holds for every value of an index holds between the arrays of those values."""
        claim = self.comparison(fact)
        left, right = (bind("over", index, x) for x in _both_sides(claim))
        return self._derive(compare(left, claim.op, right), release(fact.needs, [index]))

    def sum(self, index: Term, fact: Fact) -> Fact:
        """Add a fact over all values of an index. An empty sum cannot be strict."""
        claim = self.comparison(fact)
        left, right = (bind("sum", index, x) for x in claim.args)
        op = claim.op[0] + "=" if index.args[1].args[1] else claim.op
        return self._derive(compare(left, op, right), release(fact.needs, [index]))


def one_term(proof: Kernel, index: Term, x: Term) -> Fact:
    """A sum of nonnegative terms is at least each of them: x <= Sum(index, x)."""
    return proof._axiom(
        x <= bind("sum", index, x), proof.generalise([index], [], proof.need(x >= 0))
    )


def telescope(proof: Kernel, index: Term, x: Term) -> Fact:
    """The changes of x from each index to the next add up to its last value less its first."""
    changes = bind("sum", index, x.at(index, index + 1) - x)
    return proof._axiom(changes == x.at(index, index.args[1]) - x.at(index, 0))


def _both_sides(claim: Claim) -> list[Term]:
    """The two sides with the same shape."""
    return [x if same_shape(x.shape, claim.shape) else x + 0 * claim.gap for x in claim.args]


def new_index(size: Term, *avoid: Node) -> Term:
    """An index over this size that occurs freely in none of the formulas."""
    return fresh(make(Term, "index", "i", size), frozenset().union(*(x.free for x in avoid)))
