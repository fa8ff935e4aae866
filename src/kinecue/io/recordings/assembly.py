"""From a file's rows of poses to a `Recording`: everything that all formats share."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.missing import as_missing
from kinecue.core.questions import Question, ask
from kinecue.core.recording import MAX_BODIES, Recording
from kinecue.core.skeletons.axes import confirmed_up, unmirrored, up_vector
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import NUMBERED, get_layout, given_layout, layouts_with
from kinecue.core.tracking import extent
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.recordings.bodies import Bodies, slots_of

_STAND_IN_RATE = 30.0
_FIRST_ROWS = 3000
_BODY, _HAND = 33, 21
"""How many joints MediaPipe gives each."""


class Reading(NamedTuple):
    """A recording, with what else its file told."""

    recording: Recording
    numbers: np.ndarray | None = None
    """`(frames,)`: the file's frame numbers."""
    labels: np.ndarray | None = None
    """`(frames, slots)` strings: the file's label column."""
    units: str | None = None
    questions: tuple[Question, ...] = ()
    """About a rate or layout that the file does not give. The recording holds a stand-in."""
    notes: tuple[str, ...] = ()
    origin: float = 0.0
    """The first frame's time on the file's own clock, in seconds."""


class Assembler:
    """Turns consecutive runs of whole frames into recordings. What it infers, it infers from the first run."""

    def __init__(self, path: Path, first: Poses, options: ReadOptions) -> None:
        self._path, self._options = path, options
        self._questions: list[Question] = []
        self._origin, self._previous = float(first.clock.min()), -np.inf
        self._rate = first.rate or options.fps or _STAND_IN_RATE
        if math.isnan(self._rate):
            self._rate, option = 1.0, "time_unit" if first.time_units else "columns"
            self._questions.append(ask(path, first.notes[0], option, first.time_units or ["time=none"]))
        elif not (first.rate or options.fps or np.ptp(first.clock) == 0):
            self._questions.append(ask(path, "the file gives no time or rate.", "fps", example=30))
        self._layout = self._choose_layout(first)
        self._order = None
        if isinstance(first.layout, Layout) and first.layout.joints != self._layout.joints:
            same = set(first.layout.joints) == set(self._layout.joints)
            self._order = first.layout.indices(self._layout.joints) if same else None
        self._up, self._bodies = options.up or first.up, Bodies(self._layout, first)
        if self._up:
            up_vector(self._up, first.joints.shape[-1])

    def _choose_layout(self, poses: Poses) -> Layout:
        if isinstance(poses.layout, Layout):
            return self._named_layout(poses.layout)
        _, count, dims = poses.joints.shape
        if self._options.layout == NUMBERED:
            return Layout(NUMBERED, tuple(f"joint{i}" for i in range(count)))
        if self._options.layout:
            layout = get_layout(self._options.layout)
            if len(layout.joints) != count:
                raise KinecueError(
                    f"{self._path}: it has {count} joints, but layout {layout.name} has {len(layout.joints)}. "
                    "Give the layout that the file was recorded with."
                )
            return layout
        fitting = layouts_with(count, dims)
        fitting = [name for name in fitting if name in (poses.layout or ())] or fitting
        if len(fitting) == 1:
            return get_layout(fitting[0])
        problem = f"its {count} joints have no names, so their layout is unknown. A .toml file can name them."
        self._questions.append(ask(self._path, problem, "layout", [*fitting, NUMBERED]))
        return Layout("unknown", tuple(map(str, range(count))))

    def _named_layout(self, named: Layout) -> Layout:
        """The order of columns does not matter. `--layout` adds bones to its names, or replaces strange ones."""
        if given := given_layout(self._options.layout):
            shared = len(set(given.joints) & set(named.joints))
            if len(given.joints) == len(named.joints) and (shared == len(given.joints) or not (shared or named.parts)):
                return given
        known = named.name.removesuffix(", reordered")
        return get_layout(known) if known != named.name else named

    def _place(self, poses: Poses, row: int) -> str:
        return f"{self._path}, " + (
            f"frame {poses.clock[row]:g}" if poses.lines is None else f"line {poses.lines[row]}"
        )

    def assemble(self, poses: Poses) -> Reading:
        is_first, poses = self._previous == -np.inf, self._in_order(poses)
        joints, order = poses.joints.take(self._order, axis=1) if self._order else poses.joints, self._order
        if poses.confidence is not None:
            unsure = _unsure(poses.confidence[:, order or slice(None)], self._options.min_confidence, self._layout)
            joints = np.where(unsure[..., None], np.float32("nan"), joints) if unsure.any() else joints
        joints = np.require(as_missing(joints, self._layout), requirements="W")
        if self._options.mirror and poses.format != "video":  # A video's pictures are flipped before they are tracked.
            joints = unmirrored(joints, self._layout)
        present = ~np.isnan(joints[..., 0]).all(axis=1)
        if is_first and not self._up:
            self._up = confirmed_up(joints[np.flatnonzero(present)[:_FIRST_ROWS]], self._layout, poses.usual_up)

        starts = np.diff(poses.clock, prepend=-np.inf) > 0
        times = (poses.clock[starts] - self._origin) / self._rate
        numbers = None if poses.numbers is None else poses.numbers[starts]
        frames = np.cumsum(starts) - 1
        poses = poses._replace(joints=joints, confidence=None)
        if not present.all():
            poses, frames = poses.rows(present), frames[present]
        if not np.diff(frames).all():
            poses, frames = self._without_repeats(poses, frames)
        ids = self._bodies.name(times[frames], poses.joints, poses.ids)
        slots = slots_of(frames, ids)
        shape = (len(times), int(slots.max(initial=0)) + 1)

        def spread(rows: np.ndarray, nobody: float | str) -> np.ndarray:
            if shape == (len(rows), 1):
                return rows[:, None]
            table = np.full(shape + rows.shape[1:], nobody, dtype=rows.dtype)
            table[frames, slots] = rows
            return table

        joints, name = spread(poses.joints, np.nan), str(self._path)
        recording = Recording(times, joints, spread(ids, ""), self._layout, name, poses.format, self._up)
        labels = None if poses.labels is None else spread(poses.labels, "")
        origin = self._origin / self._rate
        return Reading(recording, numbers, labels, poses.units, tuple(self._questions), poses.notes, origin)

    def _in_order(self, poses: Poses) -> Poses:
        """A file may list one body after another, but no body's time runs backwards."""
        back = np.flatnonzero(np.diff(poses.clock, prepend=self._previous) < 0)
        if len(back) and poses.ids is not None and poses.clock.min() > self._previous:
            order = np.argsort(poses.ids, kind="stable")
            same_body = poses.ids[order[1:]] == poses.ids[order[:-1]]
            back = order[1:][same_body & (np.diff(poses.clock[order]) < 0)]
            if not len(back):
                poses = poses.rows(np.argsort(poses.clock, kind="stable"))
        if len(back):
            raise KinecueError(
                f"{self._place(poses, int(back.min()))}: time runs backwards. Sort the rows, or split the file there."
            )
        self._previous = poses.clock[-1]
        return poses

    def _without_repeats(self, poses: Poses, frames: np.ndarray) -> tuple[Poses, np.ndarray]:
        """Rows with the same time and id are a repeated frame if they lie in one place, and else two bodies."""
        counts = np.bincount(frames)
        if counts.max() > MAX_BODIES:
            raise KinecueError(
                f"{self._place(poses, int(np.searchsorted(frames, counts.argmax())))}: {counts.max()} rows have this "
                f"time, and a frame holds at most {MAX_BODIES} bodies. Name the real time with --columns time=NAME."
            )
        ids = np.full(len(frames), "") if poses.ids is None else poses.ids
        order = np.lexsort((ids, frames))
        twice = (np.diff(frames[order]) == 0) & (ids[order[1:]] == ids[order[:-1]])
        first, second = order[:-1][twice], order[1:][twice]
        apart = np.nansum(np.abs(poses.joints[second] - poses.joints[first]), axis=-1).mean(axis=-1)
        sizes = extent(poses.joints[first])[1]
        repeated = apart <= 0.05 * sizes
        if repeated.sum() > len(repeated) / 2:  # The clock is coarser than the frames, and a quick move is no new body.
            repeated = apart <= 0.25 * sizes
        lost = repeated & (apart > 0)
        if lost.sum() > len(frames) / 10 and poses.rate and poses.notes and not self._options.time_unit:
            problem = (
                f"{lost.sum()} poses have the time of the one before, and would be lost. If times were rounded, count "
                "frames instead. If not, state the unit of time."
            )
            self._questions.append(ask(self._path, problem, "columns", ["time=none"]))
        elif repeated.any() and (poses.lines is not None or (poses.notes and lost.any())):
            warn(f"{self._place(poses, second[repeated][0])}: a frame is repeated. Left out {repeated.sum()} rows.")
        kept = np.delete(np.arange(len(frames)), second[repeated])
        return poses.rows(kept), frames[kept]


def _unsure(confidence: np.ndarray, least: float | None, layout: Layout) -> np.ndarray:
    """By default, the joints at 0, which means not tracked. Zeros throughout a pose are a field that nobody filled."""
    zero = confidence == 0
    unsure = zero & (confidence > 0).any(axis=1, keepdims=True) if least is None else confidence < least
    if len(layout.joints) > _BODY:
        # MediaPipe Holistic fills it for the body, and leaves it at 0 for the face and hands that it adds.
        added = ~np.isin(layout.joints, get_layout("mediapipe-pose").joints)
        added[: _BODY if added.all() else 0] = False
        unsure &= ~(zero & added & ((zero & added).sum(axis=1, keepdims=True) >= _HAND))
    return unsure
