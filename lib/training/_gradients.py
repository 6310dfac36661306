"""Gradients as lists of tensors, one for each parameter, and the algebra that we need on them."""

import copy
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
import torch.compiler.config
from torch import Tensor
from torch._functorch import config as autograd_config

from ._inputs import Array, Gradient, to_array
from ._processes import Processes

# Entries widened to float64 at a time, so that they stay in the cache and J is never copied whole.
_BLOCK = 1 << 17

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
        *,
        keep_graph: bool = False,
    ) -> None:
        _refuse_reentrant_checkpoints(losses)
        self._objectives = len(losses)
        last = max((i for i, loss in enumerate(losses) if loss.requires_grad), default=0)
        rows = []
        for index, loss in enumerate(losses):
            seed = torch.full_like(loss, scale)
            row = _backward(loss, seed, parameters, keep_graph or index < last)
            rows.append(processes.average_gradient(row, parameters) if processes else row)
        # For each parameter, the objectives that reach it. A task head has only one.
        self._columns = [
            {index: piece for index, piece in enumerate(column) if piece is not None}
            for column in zip(*rows, strict=True)
        ]
        if not any(self._columns):
            raise ValueError(_DISCONNECTED)

    def __add__(self, other: "Jacobian") -> "Jacobian":
        total = copy.copy(self)
        total._columns = [
            ours
            | theirs
            | {index: _add(ours[index], theirs[index]) for index in ours.keys() & theirs}
            for ours, theirs in zip(self._columns, other._columns, strict=True)
        ]
        return total

    def gram(self) -> Array:
        """Return J Jᵀ, accumulated in float64."""
        gram = np.zeros((self._objectives, self._objectives))
        alike = defaultdict(list)
        for column in filter(None, self._columns):
            pieces = list(column.values())
            alike[tuple(column), pieces[0].device].append(pieces)
        for (objectives, _), columns in alike.items():
            product = _gram(columns)
            with np.errstate(invalid="ignore", over="ignore"):
                gram[np.ix_(objectives, objectives)] += product
        return gram

    def combine(self, weights: Array) -> Gradient:
        """Return Jᵀ weights. The sum is formed in at least single precision."""
        return [_weighted_sum(column, weights.tolist()) for column in self._columns]

    def times(self, vector: Gradient) -> Array:
        """Return J times a vector that is shaped like the parameters."""
        products = np.zeros(self._objectives)
        for column, piece in zip(self._columns, vector, strict=True):
            if piece is not None:
                for index, gradient in column.items():
                    products[index] += float(_gram([[gradient, piece]])[0, 1])
        return products


def allow_several_passes() -> None:
    """Stop `torch.compile` from overwriting a graph's saved tensors in the first backward pass.

    Torch reads the switch as it compiles the caller's forward pass, so it cannot be confined to
    our calls. The switch also silences torch's own check, so code compiled earlier has to go: that
    in memory, and that on disk, whose key ignores the switch.
    """
    if autograd_config.donated_buffer:
        autograd_config.donated_buffer = False
        torch.compiler.config.cache_key_tag += " no donated buffers"
        torch.compiler.reset()


def weighted_gradient(
    losses: Tensor,
    weights: Array,
    parameters: Sequence[Tensor],
    processes: Processes,
    *,
    keep_graph: bool,
) -> Gradient:
    """Return the gradient of weights·losses, from one backward pass."""
    _refuse_reentrant_checkpoints([losses])
    seed = torch.tensor(weights, dtype=losses.dtype, device=losses.device)
    pieces = processes.average_gradient(_backward(losses, seed, parameters, keep_graph), parameters)
    if all(piece is None for piece in pieces):
        raise ValueError(_DISCONNECTED)
    return pieces


def all_finite(gradient: Gradient) -> bool:
    """Test for NaN and infinity. The extremes show both, and take one pass to find."""
    pieces = [piece for piece in gradient if piece is not None]
    flats = [_flat(t.coalesce().values() if t.is_sparse else t) for t in pieces]
    ends = [end.to(flats[0].device) for flat in flats if len(flat) for end in flat.aminmax()]
    with torch.autocast(flats[0].device.type, enabled=False):
        return not ends or bool(torch.stack(ends).isfinite().all())


@torch.no_grad()
def accumulate(parameters: Sequence[Tensor], gradient: Gradient, *, shared: bool = True) -> None:
    """Add to `.grad`, as `Tensor.backward` does. Pieces that are not `shared` may be kept."""
    for parameter, piece in zip(parameters, gradient, strict=True):
        if piece is None:
            continue
        if parameter.grad is None and piece.is_sparse:
            parameter.grad = piece.clone()
        elif parameter.grad is None and not shared and piece.stride() == parameter.stride():
            parameter.grad = piece
        elif parameter.grad is None:
            # Copy: autograd may hand two parameters one tensor, or one with other strides.
            parameter.grad = torch.empty_like(parameter).copy_(piece)
        elif parameter.grad.is_sparse and not piece.is_sparse:
            parameter.grad = piece + parameter.grad
        else:
            parameter.grad += piece


def _backward(
    output: Tensor, seed: Tensor, parameters: Sequence[Tensor], keep_graph: bool
) -> Gradient:
    if not output.requires_grad:
        return [None] * len(parameters)
    return list(
        torch.autograd.grad(output, parameters, seed, retain_graph=keep_graph, allow_unused=True)
    )


def _refuse_reentrant_checkpoints(outputs: Sequence[Tensor]) -> None:
    """The parameters within one are not in the graph, and would pass for unused."""
    seen = {output.grad_fn for output in outputs if output.grad_fn}
    waiting = list(seen)
    while waiting:
        node = waiting.pop()
        if type(node).__name__ == "CheckpointFunctionBackward":
            raise ValueError(
                "the gradients within a reentrant checkpoint cannot be had one loss at a time; "
                "pass use_reentrant=False to the checkpoint"
            )
        for child, _ in node.next_functions:
            if child is not None and child not in seen:
                seen.add(child)
                waiting.append(child)


def _add(first: Tensor, second: Tensor) -> Tensor:
    # A sparse term may be added to a dense one, but not the reverse.
    return second + first if first.is_sparse else first + second


def _weighted_sum(pieces: dict[int, Tensor], weights: list[float]) -> Tensor | None:
    if not pieces:
        return None
    (index, first), *others = sorted(pieces.items(), key=lambda item: item[1].is_sparse)
    total = first.to(torch.promote_types(first.dtype, torch.float32)) * weights[index]
    for index, piece in others:
        total.add_(piece.to(total.dtype), alpha=weights[index])
    return total.to(first.dtype)


def _flat(tensor: Tensor) -> Tensor:
    dense = tensor.to_dense() if tensor.is_sparse else tensor
    return (torch.view_as_real(dense.resolve_conj()) if dense.is_complex() else dense).reshape(-1)


def _gram(columns: Sequence[Sequence[Tensor]]) -> Array:
    """Each column holds one parameter's part of every row. All are on one device."""
    size, device = len(columns[0]), columns[0][0].device
    if device.type == "mps":  # Apple's GPUs have no float64.
        return _gram([[piece.cpu() for piece in column] for column in columns])
    total = torch.zeros(size, size, dtype=torch.float64, device=device)
    # Autocast would refuse to join parts of different precisions.
    with torch.autocast(device.type, enabled=False):
        for rows in _blocks(columns, max(1, _BLOCK // size)):
            block = torch.cat([part for row in rows for part in row]).view(size, -1).double()
            total.addmm_(block, block.T)
    return to_array(total)


def _blocks(columns: Sequence[Sequence[Tensor]], width: int) -> Iterator[list[Sequence[Tensor]]]:
    """Cut large parameters and join small ones, since each operation has a fixed cost."""
    waiting: list[Sequence[Tensor]] = []
    filled = 0
    for pieces in columns:
        if all(piece.is_sparse for piece in pieces):
            used = torch.cat([piece.coalesce().indices()[0] for piece in pieces]).unique()
            pieces = [piece.index_select(0, used) for piece in pieces]
        rows = [_flat(piece) for piece in pieces]
        cut = (row.split(width) if row.numel() > width else [row] for row in rows)
        for parts in zip(*cut, strict=True):
            waiting.append(parts)
            filled += parts[0].numel()
            if filled >= width:
                yield list(zip(*waiting, strict=True))
                waiting, filled = [], 0
    if waiting:
        yield list(zip(*waiting, strict=True))
