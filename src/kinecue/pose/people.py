"""Which of the poses in a picture are the people to follow."""

from collections.abc import Sequence

import numpy as np

from kinecue.core.following import Follower, Trail

# Seconds that someone who is not seen keeps their place among those who are followed.
_GRACE = 0.5


class PeopleNamer:
    """Follows the `people` who came first, as "0", "1", ... An id is never given to a second trail."""

    def __init__(self, people: int, named: int = 0) -> None:
        """`named` ids are used up already."""
        self.follower, self._people, self._named = Follower(), people, named

    def follow(self, time: float, poses: Sequence[np.ndarray], sides: Sequence[float] = ()) -> list[Trail | None]:
        """The trail of each of a picture's `poses` `(joints, 2)`, or None for one that is not followed."""
        trails = self.follower.follow(time, poses)
        known = any(trail.proven for trail in self.follower.trails)
        recent = [trail for trail in self.follower.trails if time - trail.seen <= _GRACE]
        followed = [trail for trail in recent if trail.proven or not known][: self._people]
        for trail in followed:
            if not trail.name and trail in trails:
                trail.name, self._named = str(self._named), self._named + 1
        return [trail if trail in followed else None for trail in trails]
