"""Stacking: the entries of a matrix, listed as one vector."""

from typing import NamedTuple

from lib.proof import (
    Claim,
    Eventually,
    ForAll,
    Index,
    Matrix,
    Scalar,
    Sequence,
    Size,
    Statement,
    Sum,
    Tends,
    Term,
    Vector,
    argmax,
    define,
    entries,
    identity,
    norm,
    total,
)

from .multiclass_interpolation import K
from .notation import d, n


class Listing(NamedTuple):
    """Places in a matrix. The j-th is in the row that rows[j] marks, and likewise its column."""

    j: Term
    rows: Term
    columns: Term

    def place(self) -> tuple[Term, Term]:
        return argmax(self.rows[self.j]), argmax(self.columns[self.j])

    def unit(self, row: Term, column: Term) -> Term:
        """The matrix with a single 1, in this place."""
        i, width = Index("h", self.rows.shape[1]), self.columns.shape[1]
        return entries(i, identity(self.rows.shape[1])[row, i] * identity(width)[column])

    def vec(self, matrix: Term) -> Term:
        """The entries of the matrix, in this order."""
        name = r"\operatorname{vec}_{#2}(#1)"
        return define(name, entries(self.j, matrix[self.place()]), matrix, self.rows)

    def mat(self, vector: Term) -> Term:
        """The matrix that has these entries in these places."""
        placed = Sum(self.j, vector[self.j] * self.unit(*self.place()))
        return define(r"\operatorname{mat}_{#2}(#1)", placed, vector, self.rows)

    def is_complete(self) -> Claim:
        """Each place occurs exactly once."""
        matrix = Matrix("V", self.rows.shape[1], self.columns.shape[1])
        return ForAll(matrix, total(self.vec(matrix)) == total(matrix))


N, N_w = Size("N"), Size("N_w")
margins = Listing(Index("j", N), Matrix("J", N, n), Matrix("J'", N, K))
weights = Listing(Index("l", N_w), Matrix("J_w", N_w, d), Matrix("J'_w", N_w, K))
MARGINS = {"margins are listed": margins.is_complete()}
WEIGHTS = {"weights are listed": weights.is_complete()}

V, u = Matrix("V", n, K), Vector("u", N)
round_trip = Statement(
    "Stacking loses nothing",
    MARGINS,
    {
        "there and back": ForAll(V, margins.mat(margins.vec(V)) == V),
        "back and there": ForAll(u, margins.vec(margins.mat(u)) == u),
        "same length": ForAll(V, norm(margins.vec(V)) == norm(V)),
    },
    id="book:stacking",
    source="classical",
)

t, W, end, factor = Index("t"), Sequence("W", d, K), Matrix(r"W_\infty", d, K), Scalar("c")


def turns_to(target: Term) -> Claim:
    return Tends(W[t] / norm(W[t]), target / norm(target), t)


w, w_end = Sequence("w", N_w), Vector(r"w_\infty", N_w)
same_turn = round_trip.with_part(
    "directions",
    WEIGHTS
    | {
        "c is positive": factor > 0,
        "the run": w[t] == factor * weights.vec(W[t]),
        "its limit": factor * w_end == weights.vec(end),
        "the run leaves 0": Eventually(t, norm(w[t]) > 0),
        "the limit is not 0": norm(w_end) > 0,
        "it turns": Tends(w[t] / norm(w[t]), w_end / norm(w_end), t),
    },
    {"not zero": norm(end) > 0, "limit": turns_to(end)},
    title="Stacking keeps limits of directions",
)
