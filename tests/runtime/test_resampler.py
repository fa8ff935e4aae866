import numpy as np
import pytest

from kinecue.runtime.resampler import Resampler


def line(times):
    """Two joints whose only coordinate is the time."""
    return np.float32(times)[:, None, None].repeat(2, axis=1)


def test_ticks_are_interpolated_between_uneven_frames():
    times = np.array([5.0, 5.13, 5.17, 5.45, 5.5])
    ticks, causes = Resampler(10, 5.0).feed(times, line(times))
    assert ticks[:, 0, 0] == pytest.approx([5.0, 5.1, 5.2, 5.3, 5.4, 5.5])
    assert causes.tolist() == [0, 1, 3, 3, 3, 4]


def test_a_joint_that_drops_out_is_held_for_half_a_second():
    times = np.arange(8) / 8
    frames = line(times)
    frames[2:, 1] = np.nan
    ticks, _ = Resampler(8, 0.0).feed(times, frames)
    np.testing.assert_array_equal(ticks[:, 1, 0], [0, 0.125, 0.125, 0.125, 0.125, 0.125, np.nan, np.nan])
