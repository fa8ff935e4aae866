import numpy as np

from kinecue import Layout, Recording


def test_tracks_are_each_bodys_track_in_order_of_appearance():
    ids = np.array([["b", ""], ["a", "b"], ["", ""], ["b", "c"]])
    recording = Recording(np.arange(4.0), np.arange(16.0).reshape(4, 2, 1, 2), ids, Layout("one", ("head",)))
    found = [(body, frames.tolist(), joints[:, 0, 0].tolist()) for body, frames, joints in recording.tracks()]
    assert found == [("b", [0, 1, 3], [0, 6, 12]), ("a", [1], [4]), ("c", [3], [14])]
    assert list(recording.slice(2, 3).tracks()) == []
