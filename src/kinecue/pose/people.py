"""Which of the poses in a picture are the people to follow."""

from collections.abc import Sequence

import numpy as np

from kinecue.core.following import Follower, Trail

# Seconds that a newcomer must be seen without a break. MediaPipe's stray poses last up to five frames.
_PROOF = 0.2
# Seconds that someone who is not seen keeps their place among those who are followed.
_GRACE = 0.5


class PeopleNamer:
    """Follows the `people` who came first, as "0", "1", ... An id is never given to a second trail."""

    def __init__(self, people: int, named: int = 0) -> None:
        """`named` ids are used up already."""
        self.follower, self._people, self._named = Follower(), people, named
        self.displaced = False
        """Whether the latest picture had a newcomer, who came only after someone who was followed had been lost."""

    def follow(self, time: float, poses: Sequence[np.ndarray], sides: Sequence[float] = ()) -> list[Trail | None]:
        """The trail of each of a picture's `poses` `(joints, 2)`, or None for one that is not followed."""
        trails = self.follower.follow(time, poses)
        known = any(trail.name for trail in self.follower.trails)
        followed = [
            trail
            for trail in self.follower.trails
            if time - trail.seen <= _GRACE and (trail.name or not known or time - trail.since >= _PROOF)
        ][: self._people]
        for trail in followed:
            if not trail.name:
                trail.name, self._named = str(self._named), self._named + 1
        lost = min((trail.seen for trail in self.follower.trails), default=time)
        self.displaced = any(lost < trail.since <= time - _PROOF for trail in trails)
        return [trail if trail in followed else None for trail in trails]
