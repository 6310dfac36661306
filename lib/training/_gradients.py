"""Gradients as lists of tensors, one for each parameter, and the algebra that we need on them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ._inputs import Array, to_array
from ._processes import Processes

# Entries widened to float64 at a time, so that the Jacobian is never copied whole.
_BLOCK = 1 << 20

_DISCONNECTED = (
    "no loss depends on these parameters: were the losses detached, computed under "
    "torch.no_grad(), or taken from another model?"
)


class Jacobian:
    """The gradients of M losses, from M backward passes, multiplied by `scale`.

    They stay on the parameters' devices. Only M x M numbers come to the host.
    """

    def __init__(
        self,
        losses: Sequence[Tensor],
        parameters: Sequence[Tensor],
        scale: float,
        processes: Processes | None = None,
    ) -> None:
        self._parameters = parameters
        self._objectives = len(losses)
        last = max((i for i, loss in enumerate(losses) if loss.requires_grad), default=0)
        rows = []
        for index, loss in enumerate(losses):
            row = _backward(loss, torch.full_like(loss, scale), parameters, keep_graph=index < last)
            if processes and processes.several:
                row = list(processes.average_tensors(_filled(row, parameters)))
            rows.append(row)
        # For each parameter, the objectives that reach it. A task head has only one.
        self._columns = [
            {index: piece for index, piece in enumerate(column) if piece is not None}
            for column in zip(*rows, strict=True)
        ]
        if not any(self._columns):
            raise ValueError(_DISCONNECTED)

    def gram(self) -> Array:
        """Return J Jᵀ, accumulated in float64."""
        gram = np.zeros((self._objectives, self._objectives))
        for column in filter(None, self._columns):
            product = _gram([_flat(piece) for piece in column.values()])
            with np.errstate(invalid="ignore", over="ignore"):
                gram[np.ix_(list(column), list(column))] += product
        return gram

    def combine(self, weights: Array) -> list[Tensor]:
        """Return Jᵀ weights. The sum is formed in at least single precision."""
        sums = []
        for parameter, column in zip(self._parameters, self._columns, strict=True):
            wide = torch.promote_types(parameter.dtype, torch.float32)
            # A sparse term may be added to a dense one, but not the reverse.
            terms = sorted(column.items(), key=lambda item: item[1].is_sparse)
            total = None
            for index, piece in terms:
                term = piece.to(wide) * float(weights[index])
                total = term if total is None else total + term
            sums.append(torch.zeros_like(parameter) if total is None else total.to(parameter.dtype))
        return sums

    def times(self, vector: Sequence[Tensor]) -> Array:
        """Return J times a vector that is shaped like the parameters."""
        products = np.zeros(self._objectives)
        for column, piece in zip(self._columns, vector, strict=True):
            for index, gradient in column.items():
                products[index] += float(_gram([_flat(gradient), _flat(piece)])[0, 1])
        return products


def weighted_gradient(
    losses: Tensor, weights: Array, parameters: Sequence[Tensor], *, keep_graph: bool
) -> list[Tensor]:
    """Return the gradient of weights·losses, from one backward pass."""
    seed = torch.tensor(weights, dtype=losses.dtype, device=losses.device)
    pieces = _backward(losses, seed, parameters, keep_graph)
    if all(piece is None for piece in pieces):
        raise ValueError(_DISCONNECTED)
    return _filled(pieces, parameters)


def all_finite(tensors: Sequence[Tensor]) -> bool:
    """Test for NaN and infinity. The extremes show both, and take one pass to find."""
    flats = [_flat(t.coalesce().values() if t.is_sparse else t) for t in tensors]
    ends = [end.to(flats[0].device) for flat in flats if len(flat) for end in flat.aminmax()]
    with torch.autocast(flats[0].device.type, enabled=False):
        return not ends or bool(torch.stack(ends).isfinite().all())


def accumulate(parameters: Sequence[Tensor], gradient: Sequence[Tensor]) -> None:
    """Add to `.grad`, as `Tensor.backward` does."""
    with torch.no_grad():
        for parameter, piece in zip(parameters, gradient, strict=True):
            if parameter.grad is None and piece.is_sparse:
                parameter.grad = piece.clone()
            elif parameter.grad is None:
                # Copy: autograd may hand two parameters one tensor, or one with other strides.
                parameter.grad = torch.empty_like(parameter).copy_(piece)
            elif parameter.grad.is_sparse and not piece.is_sparse:
                parameter.grad = piece + parameter.grad
            else:
                parameter.grad += piece


def _backward(
    output: Tensor, seed: Tensor, parameters: Sequence[Tensor], keep_graph: bool
) -> list[Tensor | None]:
    if not output.requires_grad:
        return [None] * len(parameters)
    return list(
        torch.autograd.grad(output, parameters, seed, retain_graph=keep_graph, allow_unused=True)
    )


def _filled(pieces: Sequence[Tensor | None], parameters: Sequence[Tensor]) -> list[Tensor]:
    pairs = zip(pieces, parameters, strict=True)
    return [torch.zeros_like(parameter) if piece is None else piece for piece, parameter in pairs]


def _flat(tensor: Tensor) -> Tensor:
    dense = tensor.to_dense() if tensor.is_sparse else tensor
    return (torch.view_as_real(dense.resolve_conj()) if dense.is_complex() else dense).reshape(-1)


def _gram(rows: Sequence[Tensor]) -> Array:
    # Apple's GPUs have no float64.
    device = torch.device("cpu") if rows[0].device.type == "mps" else rows[0].device
    total = torch.zeros(len(rows), len(rows), dtype=torch.float64, device=device)
    width = max(1, _BLOCK // len(rows))
    for start in range(0, len(rows[0]), width):
        block = torch.stack([row[start : start + width].to(device).double() for row in rows])
        total.addmm_(block, block.T)
    return to_array(total)
