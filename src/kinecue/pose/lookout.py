"""Finding people, with an eye on bystanders.

A landmarker that is full looks for nobody else, so it slides unnoticed onto someone who passes in front. One with room
to spare sees both, but searches every picture, which is slower, and does not smooth. So it serves only in a crowd.
"""

import math

import numpy as np

from kinecue.pose.joints import Landmarks, distinct
from kinecue.pose.kinds import POSE
from kinecue.pose.landmarker import Landmarker

# Seconds between searches for bystanders, and for which a crowd is assumed once one was seen.
_INTERVAL, _CROWDED = 1.0, 4.0
_SPARE = 2


class Lookout:
    def __init__(self, model: bytes, people: int) -> None:
        self._people = people
        self._narrow = Landmarker(POSE, model, people)
        self._wide = Landmarker(POSE, model, people + _SPARE)
        self._searched, self._anybody = -math.inf, False
        self._crowd_seen: float | None = None

    def find(self, picture: np.ndarray, time: float) -> list[Landmarks]:
        """As `Landmarker.find`. In a crowd it gives more than `people`."""
        due = time - self._searched >= _INTERVAL
        if self._crowd_seen is None:
            few = self._narrow.find(picture, time)
            if self._anybody and not few:  # Whoever is found next may be someone else.
                self._crowd_seen = time
            self._anybody = bool(few)
            if not (due and len(few) == self._people):
                return few
        many = self._wide.find(picture, time)
        if len(distinct(many)) > self._people:
            self._crowd_seen = time
        if due:
            self._searched = time
        if self._crowd_seen is None:
            return few
        # Someone who is easy to follow may be hard to find anew, so the other must have them before it takes over.
        if due and time - self._crowd_seen > _CROWDED and len(self._narrow.find(picture, time)) >= len(distinct(many)):
            self._crowd_seen = None
        return many

    def close(self) -> None:
        self._narrow.close()
        self._wide.close()
