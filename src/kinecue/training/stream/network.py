"""The causal network. The same code serves a batch of crops in training and a single frame live.

Activations are `(ticks * bodies, channels)`, tick by tick, so that looking back is a slice of rows.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from kinecue.training.stream.features import Features


class Block(nn.Module):
    """A residual convolution over this tick and two earlier ones, `dilation` ticks apart."""

    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.dilation, self.memory = dilation, 2 * dilation
        self.norm = nn.LayerNorm(channels)
        self.weight = nn.Parameter(torch.randn(3 * channels, channels) * 0.5 * (3 * channels) ** -0.5)

    def forward(self, x: Tensor, past: Tensor, bodies: int) -> tuple[Tensor, Tensor]:
        """The output, and the `(memory * bodies, channels)` that the next call needs as its `past`."""
        now = F.gelu(self.norm(x))
        history = torch.cat([past.to(now.dtype), now])
        step = self.dilation * bodies
        taps = torch.cat([history[: -2 * step], history[step:-step], now], 1)
        return torch.addmm(x, taps, self.weight), history[-2 * step :]


class Network(nn.Module):
    def __init__(self, features: Features, classes: int, channels: int, dilations: Sequence[int]) -> None:
        super().__init__()
        self.features, self.channels, self.width = features, channels, classes + 1
        self.stem = nn.Sequential(nn.Linear(features.size, channels), nn.GELU(), nn.Linear(channels, channels))
        self.blocks = nn.ModuleList(Block(channels, dilation) for dilation in dilations)
        self.memories = [2 * dilation for dilation in dilations]
        self.head = nn.Sequential(nn.LayerNorm(channels), nn.GELU(), nn.Linear(channels, 2 * self.width + 1))

    @property
    def state_size(self) -> int:
        return self.features.inputs + sum(self.memories) * self.channels

    def forward(self, frames: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """Scores `(ticks, bodies, 2 * width + 1)` and the next state, from `(ticks, bodies, joints, dims)` and a state.

        The scores are the probabilities for the tick one look-ahead ago, that tick's progress through its action, and
        the probabilities for this tick. A body's state is its last frame, then what each block remembers.
        """
        bodies, inputs = state.shape[0], self.features.inputs
        frames = frames.reshape(-1, inputs)
        history = torch.cat([state[:, :inputs], frames])
        past = state[:, inputs:].reshape(bodies, -1, self.channels).transpose(0, 1).reshape(-1, self.channels)
        (late, progress, early), pasts = self.logits(self.features(frames, history[:-bodies]), past, bodies)
        scores = torch.cat([late.softmax(1), progress.sigmoid(), early.softmax(1)], 1)
        past = torch.cat(pasts).reshape(-1, bodies, self.channels).transpose(0, 1).reshape(bodies, -1)
        return scores.reshape(-1, bodies, 2 * self.width + 1), torch.cat([history[-bodies:], past], 1)

    def logits(self, features: Tensor, past: Tensor, bodies: int) -> tuple[tuple[Tensor, ...], list[Tensor]]:
        x, pasts, start = self.stem(features), [], 0
        for block, memory in zip(self.blocks, self.memories, strict=True):
            x, remembered = block(x, past[start * bodies : (start + memory) * bodies], bodies)
            pasts.append(remembered)
            start += memory
        return self.head(x).float().split([self.width, 1, self.width], 1), pasts

    def blank_past(self, bodies: int) -> Tensor:
        return self.features.rest.new_zeros(sum(self.memories) * bodies, self.channels)


def dilations_for(context: int, blocks: int) -> list[int]:
    """Dilations in a geometric series from 1, which together see at least `context` ticks back."""
    ratio = 2.0
    while 2 * sum(dilations := [round(ratio**i) for i in range(blocks)]) < context:
        ratio += 0.05
    return dilations
