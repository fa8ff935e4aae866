"""Pictures in, named bodies out: what a video and a webcam share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.following import HandNamer, Trail
from kinecue.pose.joints import Travel, distinct
from kinecue.pose.kinds import HAND, Kind
from kinecue.pose.landmarker import Landmarker
from kinecue.pose.libraries import opencv
from kinecue.pose.lookout import Lookout
from kinecue.pose.people import PeopleNamer

MAX_PEOPLE = 20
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
        kind, model, people = settings.kind, settings.model, settings.people
        self._namer = HandNamer(people, _DOUBT) if kind is HAND else PeopleNamer(people, len(earlier))
        self._namer.follower.trails += [Trail(s.points, np.zeros(2), s.time, s.time, s.body) for s in earlier]
        self._travels = WeakKeyDictionary[Trail, Travel]()
        self._landmarker = Landmarker(kind, model, 2 * people) if kind is HAND else Lookout(model, people)

    def find(self, picture: np.ndarray, time: float) -> list[Sighting]:
        """The bodies in a `(height, width, 3)` BGR picture."""
        found = self._landmarker.find(self._cv2.flip(picture, 1) if self._settings.mirror else picture, time)
        found = [each for each in distinct(found) if each.visibility.any()]
        trails = self._namer.follow(time, [each.in_picture() for each in found], [each.side for each in found])
        sightings = []
        for each, trail in zip(found, trails, strict=True):
            if trail and trail.name:
                joints = self._travels.setdefault(trail, Travel()).joints(each, time)
                arrays = (array.astype(np.float32) for array in (joints, each.visibility, each.image[:, :2]))
                sightings.append(Sighting(time, trail.name, *arrays))
        return sightings

    def close(self) -> None:
        self._landmarker.close()
