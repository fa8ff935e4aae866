"""Pictures in, named bodies out: what a video and a webcam share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.following import HandNamer, Trail, offset
from kinecue.pose.joints import Landmarks, Travel, without_unseen
from kinecue.pose.kinds import HAND, Kind
from kinecue.pose.landmarker import Landmarker
from kinecue.pose.libraries import opencv
from kinecue.pose.people import PeopleNamer

MAX_PEOPLE = 20
# Two poses whose `offset` is less are one body that was found twice.
_DUPLICATE = 0.12
# A hand that comes into view is blurred, and MediaPipe may be sure of the wrong side. One picture's vote is at most 1.
_DOUBT = 1.0


@dataclass(frozen=True)
class Settings:
    """All that decides what a tracker finds."""

    kind: Kind
    model: bytes = field(repr=False)
    people: int = 1
    mirror: bool = False
    """Whether pictures must be flipped back, so that left is the performer's left."""

    def __post_init__(self) -> None:
        if not 1 <= self.people <= MAX_PEOPLE:
            raise KinecueError(f"--people must be from 1 to {MAX_PEOPLE}, not {self.people}.")


class Sighting(NamedTuple):
    """One body in one picture."""

    time: float
    body: str
    joints: np.ndarray
    """`(joints, 3)` float32 in metres from the camera, the guessed ones included."""
    visibility: np.ndarray
    """`(joints,)` float32."""
    points: np.ndarray
    """`(joints, 2)`, as `Landmarks.image`, in the picture after it was flipped back."""


class Tracker:
    def __init__(self, settings: Settings, earlier: Sequence[Sighting] = ()) -> None:
        """To go on from where another tracker stopped, give the last sighting of each body in `earlier`."""
        self._settings, self._cv2 = settings, opencv()
        kind, people = settings.kind, settings.people
        self._namer = HandNamer(people, _DOUBT) if kind is HAND else PeopleNamer(people, len(earlier))
        self._namer.follower.trails += [Trail(s.points, np.zeros(2), s.time, s.time, s.body) for s in earlier]
        self._travels = WeakKeyDictionary[Trail, Travel]()
        self._landmarker = Landmarker(kind, settings.model, people * kind.per_person)

    def find(self, picture: np.ndarray, time: float) -> list[Sighting]:
        """The bodies in a `(height, width, 3)` BGR picture."""
        found = self._landmarker.find(self._cv2.flip(picture, 1) if self._settings.mirror else picture, time)
        distinct, poses = _distinct(found)
        sightings = []
        for each, trail in zip(distinct, self._namer.follow(time, poses, [one.side for one in distinct]), strict=True):
            if trail and trail.name:
                joints = self._travels.setdefault(trail, Travel()).joints(each, time)
                arrays = (array.astype(np.float32) for array in (joints, each.visibility, each.image[:, :2]))
                sightings.append(Sighting(time, trail.name, *arrays))
        if isinstance(self._namer, PeopleNamer) and self._namer.displaced:
            self._make_room(len(found))
        return sightings

    def close(self) -> None:
        self._landmarker.close()

    def _make_room(self, found: int) -> None:
        """MediaPipe looks for nobody while it is full, so it would keep to the stranger. Spare room costs time."""
        settings = self._settings
        if found == self._landmarker.room == settings.people:
            full, self._landmarker = self._landmarker, Landmarker(settings.kind, settings.model, settings.people + 2)
            full.close()


def _distinct(found: list[Landmarks]) -> tuple[list[Landmarks], list[np.ndarray]]:
    """The clearest of each set of duplicates, and its joints inside the picture. A left and a right hand may touch."""
    kept, poses = list[Landmarks](), list[np.ndarray]()
    for each in sorted(found, key=lambda each: -each.visibility.sum()):
        pose = without_unseen(each.image[:, :2], each.visibility, 1e-9)
        others = (other for one, other in zip(kept, poses, strict=True) if one.side * each.side >= 0)
        if each.visibility.any() and all(offset(pose, other) > _DUPLICATE for other in others):
            kept.append(each)
            poses.append(pose)
    return kept, poses
