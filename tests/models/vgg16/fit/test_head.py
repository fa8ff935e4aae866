import numpy as np
import pytest
import torch

from kinecue.models.vgg16.fit import head as heads

CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(heads, "UNITS", 32)
    monkeypatch.setattr(heads, "FEATURES", 700)
    torch.manual_seed(0)


def features(count=16):
    return torch.rand(count, 700) * (torch.rand(count, 700) < 0.15)


@pytest.mark.parametrize("sparse", [True, False])
def test_the_dense_layer_learns_as_a_linear_layer_does_under_adam(sparse):
    dense, linear = heads.Dense(700, 8, sparse, CPU), torch.nn.Linear(700, 8, bias=False)
    linear.weight.data = dense.weight.T.clone()
    optimiser = torch.optim.Adam(linear.parameters(), lr=0.001, betas=(0.9, 0.999), eps=1e-7)
    for _ in range(10):
        x = features()
        inputs = x.clone().requires_grad_(), x.clone().requires_grad_()
        optimiser.zero_grad()
        for layer, given in zip((dense, linear), inputs, strict=True):
            (layer(given) - 1).square().mean().backward()
        optimiser.step()
        torch.testing.assert_close(inputs[0].grad, inputs[1].grad)
    torch.testing.assert_close(dense.weight.T, linear.weight)


def test_moments_of_idle_weights_never_become_denormal():
    dense, slope = heads.Dense(2, 2, True, CPU), torch.ones(1, 2)
    dense.step(torch.ones(1, 2), slope)
    (state,) = dense._optimisers[0].state.values()
    for _ in range(900):
        dense.step(torch.zeros(1, 2), slope)
        assert not 0 < state["exp_avg"][0, 0] < torch.finfo().tiny


def test_the_exported_layers_give_the_logits_of_the_trained_head():
    head = heads.Head(4, CPU)
    optimiser = heads.adam(head.parameters())
    before = head.first.dense.weight.clone()
    for _ in range(20):
        torch.nn.functional.cross_entropy(head(features()), torch.arange(16) % 4).backward()
        optimiser.step()
    assert not torch.equal(before, head.first.dense.weight)
    x = features()
    expected = head.eval()(x).detach().numpy()
    first, second, last = head.layers([x])
    hidden = np.maximum(0, x.numpy() @ first.weight.T + first.bias)
    logits = np.maximum(0, hidden @ second.weight.T + second.bias) @ last.weight.T + last.bias
    np.testing.assert_allclose(logits, expected, atol=1e-4)
    assert 0.4 * first.peak < hidden.max() <= 0.5 * first.peak
