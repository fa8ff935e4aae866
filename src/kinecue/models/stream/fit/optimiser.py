"""Muon for the hidden layers' matrices, and Adam for the other weights.

`torch.optim.Muon` always works in bfloat16, which takes over ten times as long on a processor that must emulate it.
Any optimiser of `torch.optim` also imports PyTorch's compiler, which takes as long as a tenth of a small training.
"""

from collections import defaultdict

import torch
from torch import Tensor, nn

MOMENTUM = 0.95
ADAM_DECAYS = 0.9, 0.999
# Of the polynomial that takes singular values towards 1, from the description of Muon (Jordan et al., 2024).
_A, _B, _C = 3.4445, -4.775, 2.0315


class Optimiser:
    def __init__(self, network: nn.Module, weight_decay: float, precision: torch.dtype) -> None:
        self._decay, self._precision, self._steps = weight_decay, precision, 0
        self._others: list[Tensor] = []
        self._by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for name, weights in network.named_parameters():
            hidden = weights.ndim == 2 and "head" not in name
            (self._by_shape[weights.shape] if hidden else self._others).append(weights)
        self._momenta = [torch.stack(same).detach() * 0 for same in self._by_shape.values()]
        self._mean, self._square = nn.utils.parameters_to_vector(self._others).detach().repeat(2, 1) * 0

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Follow the gradients, and clear them."""
        for same, momentum in zip(self._by_shape.values(), self._momenta, strict=True):
            gradient = torch.stack([_taken(weights) for weights in same])
            momentum.lerp_(gradient, 1 - MOMENTUM)
            updates = orthogonalised(gradient.lerp_(momentum, MOMENTUM).to(self._precision))
            for weights, update in zip(same, updates, strict=True):
                # The factor gives the update the size of Adam's, so that one learning rate serves both.
                weights.mul_(1 - rate * self._decay).sub_(update, alpha=rate * 0.2 * max(weights.shape) ** 0.5)
        self._steps += 1
        gradient = torch.cat([_taken(weights).flatten() for weights in self._others])
        mean, square = (
            moment.lerp_(new, 1 - decay) / (1 - decay**self._steps)
            for moment, new, decay in zip((self._mean, self._square), (gradient, gradient**2), ADAM_DECAYS, strict=True)
        )
        updates = (mean / (square.sqrt() + 1e-8)).split([weights.numel() for weights in self._others])
        for weights, update in zip(self._others, updates, strict=True):
            weights.sub_(update.view_as(weights), alpha=rate)


def orthogonalised(matrices: Tensor) -> Tensor:
    """`(n, rows, columns)` with every singular value near 1, by five steps of Newton-Schulz."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT).mT
    x = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = x.baddbmm(gram.baddbmm(gram, gram, beta=_B, alpha=_C), x, beta=_A)
    return x


def _taken(weights: Tensor) -> Tensor:
    gradient, weights.grad = weights.grad, None
    return torch.zeros_like(weights) if gradient is None else gradient
