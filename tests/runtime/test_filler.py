import numpy as np

from kinecue.models.stream.fit.data.skeleton import measure
from kinecue.synthetic import perform


def test_a_hidden_hand_is_placed_near_its_true_position_in_any_unit_and_place():
    taught, shown = (perform(seed, seconds=30).recording for seed in (0, 1))
    fill = measure(taught.layout, taught.joints[:, 0]).filler
    whole = shown.joints[:, 0][np.isfinite(shown.joints[:, 0]).all(axis=(1, 2))]
    hand = shown.layout.indices(["hand_right", "hand_tip_right"])
    hidden = whole.copy()
    hidden[::2, hand] = np.nan
    filled = fill(hidden)
    assert np.linalg.norm(filled - whole, axis=2).max() < 0.2
    assert np.array_equal(filled[1::2], whole[1::2])
    np.testing.assert_allclose(fill(1000 * hidden + 500), 1000 * filled + 500, atol=0.05)
