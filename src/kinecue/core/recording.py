"""Joint positions over time, with and without labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kinecue.core.arrays import median
from kinecue.core.events import ROUNDING, Segment
from kinecue.core.skeletons.layout import Layout

DEFAULT_BODY = "0"
"""The id of a body that nobody named."""
MAX_BODIES = 500
"""In one frame of a file or a stream, and followed live at once."""


class Skeleton(NamedTuple):
    """What the joints of a recording, a stream or a model are."""

    layout: Layout
    dims: int
    up: str | None = None


@dataclass(frozen=True, eq=False)
class Recording:
    """A whole recording or a run of its frames, in the file's own units and axes."""

    times: np.ndarray
    """`(frames,)` float64, strictly rising: seconds from the whole recording's first frame."""
    joints: np.ndarray
    """`(frames, slots, joints, dims)` float32. A missing joint is NaN."""
    body_ids: np.ndarray
    """`(frames, slots)` strings: who is in each slot, or "" for nobody. Slots are reused as bodies come and go."""
    layout: Layout
    name: str = ""
    """What messages and results call it: the path that it was read from."""
    format: str = ""
    up: str | None = None
    """The axis that points up (`+y`, `-y`, `+z`, ...), where the format or the user says so."""

    @property
    def dims(self) -> int:
        return self.joints.shape[-1]

    @property
    def skeleton(self) -> Skeleton:
        return Skeleton(self.layout, self.dims, self.up)

    @property
    def fps(self) -> float | None:
        """Frames a second, from the median step. None for a single frame."""
        return float(1 / median(np.diff(self.times))) if len(self.times) > 1 else None

    @property
    def duration(self) -> float:
        """Seconds up to the end of the last frame."""
        fps = self.fps
        return float(self.times[-1]) + (1 / fps if fps else 0.0) if len(self.times) else 0.0

    @property
    def bodies(self) -> list[str]:
        """Body ids, in order of first appearance."""
        return [body for body in dict.fromkeys(self.body_ids.ravel().tolist()) if body]

    def slice(self, start: int, stop: int) -> Recording:
        """Frames `start` up to `stop`, with their times unchanged."""
        frames = slice(start, stop)
        return replace(self, times=self.times[frames], joints=self.joints[frames], body_ids=self.body_ids[frames])

    def track(self, body: str) -> tuple[np.ndarray, np.ndarray]:
        """The indices `(n,)` of the frames that have `body`, and its joints `(n, joints, dims)` in them."""
        frames, slots = np.nonzero(self.body_ids == body)
        return frames, self.joints[frames, slots]

    def tracks(self) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """Each of `bodies` with its `track`, in time that does not grow with the number of ids."""
        frames, slots = np.nonzero(self.body_ids != "")
        for body, rows in rows_by_name(self.body_ids[frames, slots]):
            yield body, frames[rows], self.joints[frames[rows], slots[rows]]


@dataclass(frozen=True, eq=False)
class Take:
    """A labelled recording. It holds only the bodies that the labels cover, so unlabelled time is background."""

    recording: Recording
    segments: tuple[Segment, ...]
    """By start. Each names its body and lies inside the recording. They overlap where they were written so."""
    subject: str | None = None

    def labels_at(self, body: str, times: np.ndarray, labels: Sequence[str]) -> np.ndarray:
        """What `body` does at each of the rising `times`, as an index into `labels`, whose first is background.

        Where labels overlap, it is the one that starts later.
        """
        found = np.zeros(len(times), dtype=np.int64)
        for segment in self.segments:
            if body in (segment.body, segment.partner):
                found[frames_of(segment, times)] = labels.index(segment.label)
        return found


def frames_of(segment: Segment, times: np.ndarray) -> slice:
    """Those of the rising `times` that lie inside it."""
    return slice(*np.searchsorted(times, [segment.start - ROUNDING, segment.end - ROUNDING]))


def rows_by_name(names: np.ndarray) -> list[tuple[str, np.ndarray]]:
    """Each name, in order of first appearance, with the rising indices at which it stands."""
    order = np.argsort(names, kind="stable")
    groups = np.split(order, np.flatnonzero(names[order[1:]] != names[order[:-1]]) + 1) if len(names) else []
    return [(str(names[rows[0]]), rows) for rows in sorted(groups, key=lambda rows: rows[0])]
