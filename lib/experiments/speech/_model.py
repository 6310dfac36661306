"""A conformer (Gulati et al., 2020) with two CTC heads and a head that predicts the future."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ._configuration import Configuration
from ._text import BLANK

#: CPC hears this many of the encoder's frames, and must then recognise each of the next few.
CONTEXT, FUTURE = 6, 3


def _feed_forward(width: int) -> nn.Module:
    return nn.Sequential(
        nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.SiLU(), nn.Linear(4 * width, width)
    )


class Attention(nn.Module):
    """Self-attention whose heads discount distance, each at its own rate, in place of positions."""

    slopes: Tensor

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.before = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.after = nn.Linear(width, width)
        self.register_buffer("slopes", torch.logspace(-1, -4, heads, base=2)[:, None, None])

    def forward(self, frames: Tensor, present: Tensor) -> Tensor:
        parts = self.before(frames).unflatten(2, (3, len(self.slopes), -1)).permute(2, 0, 3, 1, 4)
        times = torch.arange(frames.shape[1], device=frames.device)
        bias = -self.slopes * (times - times[:, None]).abs()
        bias = bias.masked_fill(~present[:, None, None], -torch.inf)
        mixed = functional.scaled_dot_product_attention(parts[0], parts[1], parts[2], bias)
        return self.after(mixed.transpose(1, 2).flatten(2))


class Convolution(nn.Module):
    """It has a layer norm in place of the usual batch norm, which would tie the losses together."""

    def __init__(self, width: int, kernel: int) -> None:
        super().__init__()
        self.before = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GLU())
        self.depthwise = nn.Conv2d(
            width, width, (1, kernel), padding=(0, kernel // 2), groups=width
        )
        self.after = nn.Sequential(nn.LayerNorm(width), nn.SiLU(), nn.Linear(width, width))

    def forward(self, frames: Tensor, present: Tensor) -> Tensor:
        # As an image of one row, the frames have their channels last, which is the fast layout.
        image = (self.before(frames) * present[..., None])[:, None].permute(0, 3, 1, 2)
        return self.after(self.depthwise(image).permute(0, 2, 3, 1)[:, 0])


class Block(nn.Module):
    """Attention and a convolution, between two half-weighted feed-forward layers."""

    def __init__(self, width: int, heads: int, kernel: int) -> None:
        super().__init__()
        self.first, self.last = _feed_forward(width), _feed_forward(width)
        self.attention, self.convolution = Attention(width, heads), Convolution(width, kernel)
        self.norm = nn.LayerNorm(width)

    def forward(self, frames: Tensor, present: Tensor) -> Tensor:
        frames = frames + self.first(frames) / 2
        frames = frames + self.attention(frames, present)
        frames = frames + self.convolution(frames, present)
        return self.norm(frames + self.last(frames) / 2)


class Recogniser(nn.Module):
    """The shared encoder, a head for each language, and CPC's predictor."""

    def __init__(self, configuration: Configuration, outputs: Sequence[int]) -> None:
        super().__init__()
        self.stride, width = configuration.stride, configuration.width
        self.front = nn.Linear(self.stride * configuration.mels, width)
        self.blocks = nn.ModuleList(
            Block(width, configuration.heads, configuration.kernel)
            for _ in range(configuration.blocks)
        )
        self.heads = nn.ModuleList(nn.Linear(width, size) for size in outputs)
        # Most frames are blank. A model that starts out knowing so is spared a long plateau.
        for head in self.heads:
            nn.init.constant_(head.get_parameter("bias")[BLANK : BLANK + 1], 3)
        self.predictor = nn.Linear(width, FUTURE * width)

    def forward(self, spectra: Sequence[Tensor], head: int) -> tuple[Tensor, list[int]]:
        """Return log-probabilities, of shape (utterances, frames, tokens), and the true lengths."""
        lengths = [-(-len(spectrum) // self.stride) for spectrum in spectra]
        frames = self._embed(nn.utils.rnn.pad_sequence(list(spectra), batch_first=True))
        present = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        encoded = self._encode(frames, present.to(frames.device))
        return self.heads[head](encoded).log_softmax(-1), lengths

    def contrast(self, clips: Tensor) -> Tensor:
        """Score each clip's context against every clip's future: shape (FUTURE, clips, clips)."""
        frames = self._embed(clips)
        # The encoder looks both ways, so it must be given the context alone.
        context, future = frames[:, :CONTEXT], frames[:, CONTEXT:]
        encoded = self._encode(context, context.new_ones(context.shape[:2], dtype=torch.bool))
        guesses = self.predictor(encoded[:, -1]).unflatten(1, (FUTURE, -1))
        return torch.einsum("akw,bkw->kab", guesses, future) / frames.shape[2] ** 0.5

    def _embed(self, spectra: Tensor) -> Tensor:
        padded = functional.pad(spectra, (0, 0, 0, -spectra.shape[1] % self.stride))
        joined = padded.reshape(len(padded), -1, self.front.in_features)
        return self.front(joined.to(self.front.weight))

    def _encode(self, frames: Tensor, present: Tensor) -> Tensor:
        for block in self.blocks:
            frames = block(frames, present)
        return frames
