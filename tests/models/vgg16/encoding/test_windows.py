import numpy as np

from kinecue.models.vgg16.encoding.picture import pictures
from kinecue.models.vgg16.encoding.windows import frames_ahead, slide

JOINTS = np.random.default_rng(0).normal(size=(700, 3, 3))


def test_a_window_of_40_is_labelled_by_its_frame_at_offset_20():
    windows = slide(JOINTS[:43], np.arange(43), 40, 1, True)
    assert windows.labels.tolist() == [20, 21, 22, 23]
    assert frames_ahead(40) == 19


def test_the_stride_counts_the_windows_that_are_kept():
    labels = np.array([9, 0, 1, 1, 0, 0, 0, 2, 2, 9])
    windows = slide(JOINTS[:10], labels, 3, 2, False)
    assert (windows.starts.tolist(), windows.labels.tolist()) == ([1, 6], [1, 2])


def test_a_short_run_has_no_window():
    assert not list(slide(JOINTS[:30], np.ones(30), 40, 1, True).pictures())


def test_pictures_made_a_few_at_a_time_are_the_same():
    windows = slide(JOINTS, np.ones(700), 5, 2, True)
    assert np.array_equal(list(windows.pictures()), pictures(JOINTS, 5)[::2])
