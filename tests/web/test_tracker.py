"""The JavaScript helper against `kinecue.pose`, on invented results of MediaPipe's."""

from types import SimpleNamespace

import numpy as np
import pytest

from kinecue.pose import tracker
from kinecue.pose.joints import Landmarks, without_unseen
from kinecue.pose.kinds import HAND, POSE
from kinecue.web.export import export
from tests.web import node

SIZE = 640, 360


def sightings(rng, joints):
    """For each picture, `(world, seen, visibility, side)` of bodies that cross, vanish, double and change sides."""
    shapes, pictures = rng.normal(0, 0.3, (3, joints, 3)), []
    for time in np.arange(150) / 15:
        found = []
        for i in rng.permutation([0, 1, 2, *([0] * (rng.random() < 0.1))]):
            if rng.random() > 0.1 and not 2 + 2 * i < time < 2.4 + 2.8 * i:
                world = shapes[i] + rng.normal(0, 0.01, (joints, 3))
                seen = world * 0.12 + (0.5 + 0.45 * np.sin(time * (0.4 + i / 5) + 2 * i), 0.3 + 0.2 * i, 0)
                found.append((world, seen, rng.uniform(0.3, 1, joints), np.clip(rng.normal(i % 2 - 0.5, 0.5), -1, 1)))
        pictures.append((float(time), found))
    return pictures


def as_result(found, kind):
    def named(rows):
        return [dict(zip(("x", "y", "z", "visibility"), row, strict=False)) for row in rows.tolist()]

    result = {
        "worldLandmarks": [named(world) for world, *_ in found],
        "landmarks": [named(np.c_[seen, visibility * (kind is POSE)]) for _, seen, visibility, _ in found],
    }
    sides = [[{"categoryName": "Right" if side > 0 else "Left", "score": (1 + abs(side)) / 2}] for *_, side in found]
    return result | ({"handedness": sides} if kind is HAND else {})


@pytest.mark.filterwarnings("ignore:.*MediaPipe does not give")
@pytest.mark.parametrize("people", [1, 2])
@pytest.mark.parametrize("kind", [POSE, HAND], ids=lambda kind: kind.name)
def test_the_same_bodies_get_the_same_names_and_joints(kind, people, model, tmp_path, monkeypatch):
    def find(found, time):
        if kind is HAND:
            return [Landmarks.of_hand(world, seen, SIZE, side) for world, seen, _, side in found]
        return [Landmarks.of_person(world, seen, SIZE, visibility) for world, seen, visibility, _ in found]

    for name in ("Landmarker", "Lookout", "opencv"):
        monkeypatch.setattr(tracker, name, lambda *_: SimpleNamespace(find=find))
    pictures = sightings(np.random.default_rng(people), len(kind.layout.joints))
    python = tracker.Tracker(tracker.Settings(kind, b"", people))
    export(model, tmp_path)
    code = f"""
        const tracker = new Tracker({{ people: {people} }});
        return given.map(([time, result]) => [...tracker.bodies(result, time, {{ width: 640, height: 360 }})]);
    """
    answers = node.run(tmp_path, code, [(time, as_result(found, kind)) for time, found in pictures])
    assert len({name for bodies in answers for name, _ in bodies}) > 1
    for (time, found), bodies in zip(pictures, answers, strict=True):
        expected = python.find(found, time)
        assert [name for name, _ in bodies] == [each.body for each in expected]
        for (_, joints), each in zip(bodies, expected, strict=True):
            given = [joint or [np.nan] * 3 for joint in joints]
            np.testing.assert_allclose(given, without_unseen(each.joints, each.visibility), atol=1e-5)
