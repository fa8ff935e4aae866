"""The trainable layers on top of the frozen features."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from kinecue.models.vgg16.fit.graph import FEATURES, Layer

UNITS = 4096
# Keras's, which the paper used.
NORM_MOMENTUM, _NORM_EPSILON = 0.01, 1e-3
# The range that the first layer's units are scaled to. This one keeps the weights on both sides near their usual size.
_PEAK = 16.0
# Inputs whose weights are handled together on a CPU. 128 by 4096 weights, with their moments, stay in its cache.
_BLOCK = 128
# The moments of weights that get no gradient decay into denormal numbers, which many processors are very slow on.
# One that is above `_TINY` cannot get there within this many steps, and one below it cannot move a weight.
_FLUSH_STEPS, _TINY = 200, 1e-25


def adam(parameters: Iterable[Tensor]) -> torch.optim.Adam:
    return torch.optim.Adam(parameters, lr=1e-3, betas=(0.9, 0.999), eps=1e-7, fused=True)


class Dense(nn.Module):
    """A large dense layer without a bias, whose weights take their Adam step during the backward pass.

    The result is that of `nn.Linear` and Adam. Going block by block, the gradient of 103 million weights is never
    written to memory. `sparse` skips the inputs that are zero, as six in seven of VGG16's features are.
    """

    weight: Tensor

    def __init__(self, inputs: int, outputs: int, sparse: bool, device: torch.device) -> None:
        super().__init__()
        limit = math.sqrt(6 / (inputs + outputs))
        self.register_buffer("weight", torch.empty(inputs, outputs, device=device).uniform_(-limit, limit))
        on_cpu = device.type == "cpu"
        self._rows = _BLOCK if on_cpu else inputs
        self._product = _sparse_product if sparse and on_cpu else torch.matmul
        self._blocks = self.weight.split(self._rows)
        self._optimisers = [adam([block]) for block in self._blocks]
        self._steps = 0

    def forward(self, x: Tensor) -> Tensor:
        # The empty tensor brings the first layer, whose input needs no gradient, into the backward pass.
        return _Step.apply(x, self, torch.empty(0, requires_grad=True))

    def multiply(self, x: Tensor) -> Tensor:
        # Larger blocks than in `step`, since no moments share the cache.
        rows = 4 * self._rows
        total = x.new_zeros(len(x), self.weight.shape[1])
        for part, block in zip(x.split(rows, dim=1), self.weight.split(rows), strict=True):
            total += self._product(part, block)
        return total

    def step(self, x: Tensor, slope: Tensor) -> None:
        """Learn from inputs `(batch, inputs)` and the loss's `slope` along the outputs, `(batch, outputs)`."""
        self._steps += 1
        parts = x.T.contiguous().split(self._rows)
        for part, block, optimiser in zip(parts, self._blocks, self._optimisers, strict=True):
            block.grad = self._product(part, slope)
            optimiser.step()
            block.grad = None
            if self._steps % _FLUSH_STEPS == 0:
                for name in ("exp_avg", "exp_avg_sq"):
                    moment = optimiser.state[block][name]
                    moment.copy_(functional.hardshrink(moment, _TINY))


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, layer: Dense, _: Tensor) -> Tensor:
        ctx.save_for_backward(x)
        ctx.layer = layer
        return layer.multiply(x)

    @staticmethod
    def backward(ctx: Any, slope: Tensor) -> tuple[Tensor | None, None, None]:
        back = slope @ ctx.layer.weight.T if ctx.needs_input_grad[0] else None
        ctx.layer.step(*ctx.saved_tensors, slope.contiguous())
        return back, None, None


def _sparse_product(sparse: Tensor, dense: Tensor) -> Tensor:
    """`sparse @ dense`, as weighted sums of the rows of `dense`."""
    rows, columns = sparse.nonzero().T.contiguous()
    offsets = torch.searchsorted(rows, torch.arange(len(sparse)))
    return functional.embedding_bag(columns, dense, offsets, mode="sum", per_sample_weights=sparse[rows, columns])


class _Hidden(nn.Module):
    def __init__(self, inputs: int, sparse: bool, device: torch.device) -> None:
        super().__init__()
        self.dense = Dense(inputs, UNITS, sparse, device)
        self.bias = nn.Parameter(torch.zeros(UNITS, device=device))
        self.norm = nn.BatchNorm1d(UNITS, eps=_NORM_EPSILON, momentum=NORM_MOMENTUM, device=device)

    def activations(self, x: Tensor) -> Tensor:
        return (self.dense(x) + self.bias).relu()

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(functional.dropout(self.activations(x), 0.5, self.training))

    def affine(self) -> tuple[Tensor, Tensor]:
        """The normalisation, after training, as a gain and a shift for each unit."""
        norm = self.norm
        assert norm.running_var is not None and norm.running_mean is not None
        gain = norm.weight / (norm.running_var + norm.eps).sqrt()
        return gain, norm.bias - gain * norm.running_mean


class Head(nn.Module):
    """Twice a dense layer of 4096 with ReLU, dropout and batch normalisation; then the classes' logits."""

    def __init__(self, outputs: int, device: torch.device) -> None:
        super().__init__()
        self.first, self.second = _Hidden(FEATURES, True, device), _Hidden(UNITS, False, device)
        self.last = nn.Linear(UNITS, outputs, device=device)
        nn.init.xavier_uniform_(self.last.weight)
        nn.init.zeros_(self.last.bias)

    def forward(self, features: Tensor) -> Tensor:
        return self.last(self.second(self.first(features)))

    @torch.no_grad()
    def layers(self, batches: Iterable[Tensor]) -> list[Layer]:
        """The head as three plain layers, ready for int8. Its own weights are used up.

        Each normalisation goes into the layer after it. The first layer's units differ widely in range, so each is
        scaled to the range that it has over `batches` of features, with as much again to spare.
        """
        first, second = self.first, self.second
        (gain, shift), (last_gain, last_shift) = first.affine(), second.affine()
        peaks = torch.stack([first.activations(batch).amax(dim=0) for batch in batches]).amax(dim=0)
        scale = _PEAK / (2 * peaks + math.sqrt(_NORM_EPSILON))
        second_bias = second.bias + shift @ second.dense.weight
        return [
            Layer(_array(first.dense.weight.mul_(scale)).T, _array(first.bias * scale), _PEAK),
            Layer(_array(second.dense.weight.mul_((gain / scale)[:, None])).T, _array(second_bias)),
            Layer(_array(self.last.weight * last_gain), _array(self.last.bias + self.last.weight @ last_shift)),
        ]


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy()
