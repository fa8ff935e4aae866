import copy

import torch
from torch import nn

from kinecue.models.stream.fit.optimiser import Optimiser


def test_it_takes_the_steps_of_pytorch_s_muon_and_adam():
    torch.manual_seed(0)
    start = nn.Sequential(nn.Linear(20, 8), nn.Linear(8, 8), nn.Linear(8, 8), nn.Linear(8, 12))
    ours, theirs, inputs = copy.deepcopy(start), copy.deepcopy(start), torch.randn(200, 20)
    optimiser = Optimiser(ours, 0.2, torch.float32)
    references = (
        torch.optim.Muon([layer.weight for layer in theirs], 0.01, 0.2, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam([layer.bias for layer in theirs], 0.01),
    )
    for _ in range(4):
        for network in (ours, theirs):
            (network(inputs) - inputs[:, :12]).square().mean().backward()
        optimiser.step(0.01)
        for reference in references:
            reference.step()
            reference.zero_grad()
    for before, got, expected in zip(start.parameters(), ours.parameters(), theirs.parameters(), strict=True):
        assert (got - expected).norm() < 0.1 * (expected - before).norm()  # PyTorch's rounds to bfloat16.
