from dataclasses import replace

import numpy as np
import pytest

import kinecue
from kinecue.synthetic import perform


@pytest.fixture(scope="module")
def recording():
    return replace(perform(0, seconds=6, fps=10).recording, name="take")


def test_pictures_of_oad_are_those_of_the_papers_authors(real_data):
    references = np.load(real_data("oad-reference-images.npz"))
    errors = []
    for key, reference in references.items():
        sequence, file, order = key.split("_")
        folder = real_data("oad") / sequence.removeprefix("seq")
        first = min(int(path.stem) for path in (folder / "skeleton").iterdir())
        picture = kinecue.encode(folder, start=(int(file.removeprefix("file")) - first) / 8, order=order)
        errors.append(np.abs(picture.astype(int) - reference))
    assert len(errors) == 12
    assert np.max(errors) <= 1
    assert np.mean(errors) <= 0.001


def test_the_window_starts_at_the_nearest_frame(recording):
    expected = kinecue.encode(replace(recording.slice(12, 32), times=recording.times[:20]), window=20)
    assert np.array_equal(kinecue.encode(recording, start=1.23, window=20), expected)
    assert not np.array_equal(kinecue.encode(recording, start=1.27, window=20), expected)


def test_the_body_in_most_frames_is_shown_unless_another_is_named(recording):
    ids = np.tile(["guest", "actor"], (60, 1))
    ids[10:, 0] = ""
    both = replace(recording, joints=np.hstack([recording.joints[::-1], recording.joints]), body_ids=ids)
    assert np.array_equal(kinecue.encode(both), kinecue.encode(recording))
    with pytest.warns(kinecue.KinecueWarning, match="missing in 30 of the frames"):
        guest = kinecue.encode(both, body="guest")
    assert guest.any(axis=(0, 2)).tolist() == [True] * 10 + [False] * 30


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": 61}, "take: it has 60 frames, so it is shorter than the window of 61"),
        ({"window": 0}, "at least 1"),
        ({"start": 2.1}, "--start between 0 and 2,"),
        ({"start": -1}, "--start between 0 and 2,"),
        ({"start": 99, "window": 1}, "--start between"),
        ({"start": float("nan")}, "--start between"),
        ({"body": "b"}, "no body 'b'"),
        ({"order": "up"}, "foot-to-foot, head-to-feet, none"),
        ({"size": 100}, "native or 224"),
        ({"resize": "cubic"}, "bilinear or area"),
        ({"output": "picture.jpg"}, r"must end in \.png"),
    ],
)
def test_mistakes_are_explained(recording, options, message):
    with pytest.raises(kinecue.KinecueError, match=message):
        kinecue.encode(recording, **options)


def test_a_window_with_nobody_is_refused(recording):
    with pytest.raises(kinecue.KinecueError, match="nobody is in view"):
        kinecue.encode(replace(recording, body_ids=np.full((60, 1), "")))
