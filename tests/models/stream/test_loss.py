import numpy as np
import pytest
import torch

from kinecue.models.stream.fit.data.footage import tick_weights
from kinecue.models.stream.fit.loss import dice


def action(start, end):
    return ((torch.arange(200) >= start) & (torch.arange(200) < end)).float()[:, None, None]


def test_missing_a_short_action_costs_nearly_as_much_overlap_as_missing_a_long_one():
    nothing = action(0, 0)
    assert dice(nothing, action(0, 8)) == pytest.approx(8 / 10)
    assert dice(nothing, action(0, 198)) == pytest.approx(198 / 200)
    assert dice(action(0, 8), nothing) == dice(nothing, action(0, 8))
    assert dice(action(3, 9), action(3, 9)) == dice(nothing, nothing) == 0


def test_a_short_action_and_the_background_beside_it_outweigh_a_long_action():
    # Lengths of 2 and 6 about a mean of 4. The long action keeps its own weight where it touches the short one.
    weights = tick_weights(np.array([2, 4]), np.array([4, 10]), 12, power=1)
    assert weights == pytest.approx([1, 2, 2, 2, *[2 / 3] * 6, 1, 1])
