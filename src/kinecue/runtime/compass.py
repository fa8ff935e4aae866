"""From a source's axes to a model's, worked out from its bodies as they come. docs/model.md gives the reasons."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from kinecue.core.errors import warn
from kinecue.core.recording import Skeleton
from kinecue.core.skeletons.axes import opposite, reorient, turn, up_vector, usual_up
from kinecue.core.skeletons.posture import AXES, Posture, axes_along, has_trunk, postures

UPS = ("+y", "-y", "+z")
"""The up axes that trackers use. A body along any other is lying down."""
# Seconds between looks at the bodies.
INTERVAL = 0.5
# Looks at a body that may be standing in other axes, and cannot be told from one that lies, before the user is asked.
_DOUBTS = 20
_LOOKS_AT_ONCE = 24


@dataclass(frozen=True)
class Stance:
    """How the bodies of a model's training takes stood, in its axes. What varied or did not show is left empty."""

    right: str = ""
    """The axis towards their right side."""
    handed: int = 0
    """As in `Posture`."""
    lying: tuple[str, ...] = ()
    """The axes other than up along which they lay, planked or stood on their hands."""

    @classmethod
    def of_mean(cls, pose: np.ndarray, upright: bool, model: Skeleton) -> Stance:
        """From the training takes' mean pose `(joints, dims)`, and whether they kept close to it."""
        (mean,) = postures(pose[None], model.layout)
        if upright and mean.hanging and mean.trunk == model.up:
            return cls(mean.right, mean.handed)
        return cls(lying=AXES)


def expected_up(source: Skeleton, model: Skeleton) -> str | None:
    """Where a source has up until its bodies show otherwise: as stated, as another tracker has it, or as the model."""
    same = source.layout.name == model.layout.name.replace("part of ", "")
    return source.up or (None if same else usual_up(source.layout, source.dims)) or model.up


class _Vote[T]:
    """A choice that starts as the model's own, and changes when the looks against it outnumber those for it."""

    def __init__(self, own: T, lead: int, sure: int, most: int) -> None:
        """A lead of `sure` settles it for good, unless it has ever changed. No lead grows past `most`."""
        self.own = self.choice = own
        self.lead, self._sure, self._most = lead, sure, most
        self.open, self._changed = True, False

    def add(self, seen: T) -> None:
        if seen == self.choice:
            self.lead = min(self.lead + 1, self._most)
            self.open = self._changed or self.lead < self._sure
        elif self.lead:
            self.lead -= 1
        else:
            self.choice, self.lead, self._changed = seen, int(seen == self.own), True


class Compass:
    """One stream's up axis, facing and handedness. It looks only back, so any chunking gives the same."""

    def __init__(self, name: str, source: Skeleton, model: Skeleton, stance: Stance) -> None:
        self._name, self._model, self._stance = name, model, stance
        if source.up:
            up_vector(source.up, source.dims)
        able = bool(model.up) and has_trunk(model.layout)
        self._up = _Vote(expected_up(source, model), 0, 1, 4)
        self._away, self._flipped = _Vote(False, 0, 1, 6), _Vote(False, 2, 8, 20)
        self._up.open = able and not source.up
        self._away.open, self._flipped.open = able and bool(stance.right), able and bool(stance.handed)
        self._looked, self._doubts, self._faced = -math.inf, 0, False
        self._choices: tuple[str | None, bool, bool] = (model.up, False, False)
        self.matrix: np.ndarray | None = None
        """`joints @ matrix` is in the model's axes. None if they are as they come."""
        self._settle()

    def is_due(self, time: float) -> bool:
        """Bodies that are pushed one by one with the same time all count."""
        return self._open and (time >= self._looked + INTERVAL or time == self._looked)

    def look(self, time: float, poses: np.ndarray) -> None:
        """Take the bodies `(bodies, joints, dims)` of a frame that is due. A pair is two bodies."""
        self._weigh(time, self._postures(poses))

    def turned(self, joints: np.ndarray) -> np.ndarray:
        return joints if self.matrix is None else joints @ self.matrix

    def follow(self, times: np.ndarray, joints: np.ndarray) -> np.ndarray:
        """`look` and `turned` for `(frames, slots, joints, dims)`."""
        parts, start, slots = [], 0, joints.shape[1] * joints.shape[2] // len(self._model.layout.joints)
        for frames in self._due(times):
            seen = self._postures(joints[frames])
            for i, frame in enumerate(frames):
                before = self.matrix
                self._weigh(float(times[frame]), seen[i * slots : (i + 1) * slots])
                if self.matrix is not before:
                    parts.append(joints[start:frame] if before is None else joints[start:frame] @ before)
                    start = frame
        return np.concatenate([*parts, self.turned(joints[start:])]) if parts else self.turned(joints)

    def _postures(self, joints: np.ndarray) -> list[Posture]:
        layout = self._model.layout
        return postures(joints.reshape(-1, len(layout.joints), self._model.dims), layout)

    def _due(self, times: np.ndarray) -> Iterator[list[int]]:
        while self._open:
            frames, looked = list[int](), self._looked
            while len(frames) < _LOOKS_AT_ONCE and (frame := times.searchsorted(looked + INTERVAL)) < len(times):
                frames.append(int(frame))
                looked = float(times[frame])
            if not frames:
                return
            yield frames

    def _weigh(self, time: float, seen: list[Posture]) -> None:
        self._looked = time
        for posture in seen:
            if self._up.open and posture.trunk and posture.straight:
                self._weigh_up(posture)
            if posture.trunk == self._up.choice:
                if self._away.open:
                    self._weigh_facing(posture)
                if self._flipped.open and posture.handed:
                    self._flipped.add(posture.handed != self._stance.handed)
        self._settle()

    def _weigh_up(self, posture: Posture) -> None:
        up, trunk, lying = self._up, posture.trunk, self._stance.lying
        inverted = trunk == opposite(up.choice)
        if trunk == up.choice:
            if posture.hanging:
                up.add(trunk)
        elif (posture.hanging or inverted) and self._in_model(trunk) not in lying:
            if trunk in (*UPS, up.own, self._model.up) and (inverted or (self._model.dims == 3 and not lying)):
                up.add(trunk)
                if up.choice == trunk:
                    self._away.choice, self._away.lead, self._away.open = False, 0, bool(self._stance.right)
            elif up.choice == up.own and not up.lead:
                self._doubts += 1
                if self._doubts == _DOUBTS:
                    warn(
                        f"{self._name}: the body is taken to be lying down, in a way that the model was not trained "
                        f'on. If it is standing, state the up axis, as in --up {trunk} or up = "{trunk}" in '
                        "kinecue.toml."
                    )
        elif inverted and posture.hanging:  # A handstand that the model knows has its hands above its head.
            up.add(trunk)

    def _weigh_facing(self, posture: Posture) -> None:
        right = posture.right and self._in_model(posture.right)
        if right[1:] == self._stance.right[1]:
            self._away.add(right != self._stance.right)
            self._faced = True
        elif not self._faced and (right or self._model.dims == 2):
            self._away.lead = 4  # A body that starts side-on may be turning, so a glimpse of its back proves nothing.

    def _in_model(self, axis: str) -> str:
        """An axis of the source, once its up is the model's."""
        return turned_axis(axis, self._up.choice, self._model.up, self._model.dims)

    def _settle(self) -> None:
        self._open = self._up.open or self._away.open or self._flipped.open
        choices = up, away, flipped = self._up.choice, self._away.choice, self._flipped.choice
        if choices != self._choices and up and self._model.up:
            dims, target = self._model.dims, self._model.up
            self.matrix = turn(up, target, dims) @ reorient(target, self._stance.right, dims, away, flipped)
            self._choices = choices


@cache
def turned_axis(axis: str, source: str, target: str, dims: int) -> str:
    return axes_along((up_vector(axis, dims) @ turn(source, target, dims))[None])[0]
