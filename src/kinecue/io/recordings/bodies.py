"""Whose each pose of a file is, where the file's ids are absent, shared or unsteady, and its slot in a `Recording`."""

import heapq

import numpy as np

from kinecue.core.recording import rows_by_name
from kinecue.core.skeletons.anatomy import SIDES
from kinecue.core.skeletons.layout import Layout
from kinecue.core.tracking import Tracker, extent
from kinecue.io.poses import Poses
from kinecue.io.text.cells import spelling

_SETTLING = 12
"""Frames within which the votes for a hand's side have settled."""


class Bodies:
    """Names the poses of consecutive runs of frames. It looks only back."""

    def __init__(self, layout: Layout, first: Poses) -> None:
        self._trackers = {"": Tracker()}
        self._last_frame: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        self._sides: dict[str, str] = {}
        self._hands = None
        is_hand = len(layout.joints) in (20, 21) and not layout.part("arm_left")
        if is_hand and first.format != "video" and first.ids is not None:
            from kinecue.core.following import HandNamer

            self._hands = HandNamer()

    def name(self, times: np.ndarray, joints: np.ndarray, ids: np.ndarray | None) -> np.ndarray:
        """An id `(poses,)` for each of `joints` `(poses, joints, dims)`, which no other has at the same time."""
        if ids is None or not len(ids):
            return self._trackers[""].assign(times, joints)
        if self._hands and {spelling(name) for name in np.unique(ids).tolist()} <= set(SIDES):
            ids = self._steady_sides(times, joints, ids)
        # Poses with no id, or with one that another has too, are followed by position.
        shared = {*_given_twice(times, ids), *self._trackers}
        rows = np.flatnonzero(np.isin(ids, list(shared)) if len(shared) > 1 else ids == "")
        named = ids.astype(object) if len(rows) else ids
        for name, own in rows_by_name(ids[rows]):
            if name not in self._trackers:
                self._trackers[name] = Tracker()
                if name in self._last_frame:
                    self._trackers[name].assign(*self._last_frame[name])
            found = self._trackers[name].assign(times[rows[own]], joints[rows[own]]).tolist()
            named[rows[own]] = [name + "+" * int(number) if name else number for number in found]
        if len(rows):
            named = named.astype(str)
            named = np.where((ids == "") & np.isin(named, _given_twice(times, named)), named + "+", named)
        last = np.flatnonzero(times == times[-1])
        self._last_frame = {str(ids[row]): (times[[row]], joints[[row]]) for row in last}
        return named

    def _steady_sides(self, times: np.ndarray, joints: np.ndarray, ids: np.ndarray) -> np.ndarray:
        """Hand trackers give the wrong side for a frame or two. The names stay spelled as in the file."""
        assert self._hands
        said, names = ids.tolist(), ids.tolist()
        for name in dict.fromkeys(said):
            self._sides.setdefault(spelling(name), name)
        edges = np.append(np.flatnonzero(np.diff(times, prepend=-np.inf)), len(times))
        for frame in np.flatnonzero(_near_a_change(edges, joints, ids)):
            first, stop = edges[frame : frame + 2]
            votes = [1.0 if spelling(name) == "right" else -1.0 for name in said[first:stop]]
            found = [trail.name for trail in self._hands.follow(times[first], list(joints[first:stop]), votes)]
            for i, name in enumerate(said[first:stop]):
                free = (side for side in (spelling(name), *SIDES) if side not in found)
                found[i] = found[i] or next(free, spelling(name))
            names[first:stop] = [self._sides.get(side, side.title() if said[0].istitle() else side) for side in found]
        return np.array(names)


def _near_a_change(edges: np.ndarray, joints: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """The frames round one in which a hand comes, goes or leaps. Following the others would take long for nothing."""
    frames, changes = np.arange(len(edges) - 1).repeat(np.diff(edges)), np.zeros(len(edges) - 1)
    centres, sizes = extent(joints[:, ::4])
    for _, rows in rows_by_name(ids):
        leaps = ~(np.linalg.norm(np.diff(centres[rows], axis=0), axis=1) < sizes[rows[1:]] / 2)
        breaks = np.flatnonzero(leaps | (np.diff(frames[rows]) != 1))
        changes[frames[rows[[0, -1, *breaks, *breaks + 1]]]] = 1
    return np.convolve(changes, np.ones(2 * _SETTLING + 1))[_SETTLING:-_SETTLING] > 0


def _given_twice(times: np.ndarray, ids: np.ndarray) -> list[str]:
    if np.diff(times).all():
        return []
    order = np.lexsort((ids, times))
    return ids[order[1:]][(np.diff(times[order]) == 0) & (ids[order[1:]] == ids[order[:-1]])].tolist()


def slots_of(frames: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """A slot for each row. A body keeps its slot while it stays, and gets it back if it is free when it returns."""
    if np.diff(frames).all():
        return np.zeros(len(frames), dtype=int)
    order = np.lexsort((frames, ids))
    breaks = (ids[order[1:]] != ids[order[:-1]]) | (np.diff(frames[order]) > 1)
    edges = np.flatnonzero(np.concatenate([[True], breaks, [True]]))
    firsts, lasts = order[edges[:-1]], order[edges[1:] - 1]
    slots, free, had = np.zeros(len(firsts), dtype=int), set[int](), dict[str, int]()
    busy: list[tuple[int, int]] = []
    for stay in np.argsort(firsts):
        while busy and busy[0][0] < frames[firsts[stay]]:
            free.add(heapq.heappop(busy)[1])
        body = ids[firsts[stay]]
        slot = had[body] if had.get(body) in free else min(free, default=len(busy))
        slots[stay] = had[body] = slot
        free.discard(slot)
        heapq.heappush(busy, (frames[lasts[stay]], slot))
    result = np.empty(len(frames), dtype=int)
    result[order] = np.repeat(slots, np.diff(edges))
    return result
