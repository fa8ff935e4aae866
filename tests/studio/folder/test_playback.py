from base64 import b64decode

import numpy as np

import kinecue
from kinecue.studio.folder.playback import Playback


def test_the_parts_of_a_take_add_up_to_it(project, add_take):
    path, playback = add_take(seconds=40), Playback(project)
    outline = playback.opened(path).outline
    parts = [playback.part(path, number) for number in range(len(outline["parts"]))]
    assert len(parts) > 1
    assert [part["times"][0] for part in parts] == outline["parts"]
    joints = np.frombuffer(b"".join(b64decode(part["joints"]) for part in parts), "<f4")
    np.testing.assert_array_equal(joints, kinecue.read(path).joints.ravel())


def test_a_take_that_changes_on_disk_is_read_again(project, add_take):
    playback = Playback(project)
    assert [round(playback.opened(add_take(seconds=seconds)).outline["duration"]) for seconds in (2, 3)] == [2, 3]


def test_a_take_of_one_frame_opens(project, add_take):
    assert Playback(project).opened(add_take(seconds=0.01)).outline["parts"] == [0]
