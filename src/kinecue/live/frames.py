"""A live frame, and how it is read from JSON."""

import json
import logging
import math
import reprlib
from array import array
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.missing import as_missing
from kinecue.core.recording import DEFAULT_BODY, MAX_BODIES
from kinecue.core.recording import Skeleton as Skeleton
from kinecue.core.skeletons.anatomy import squash, standard_name
from kinecue.core.skeletons.axes import unmirrored
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import KNOWN
from kinecue.io.formats.json_joints import joints_of

log = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 2**20
MAX_NAME = 128
"""Characters in a body's id."""


class Frame(NamedTuple):
    time: float
    """Seconds on the sender's clock."""
    bodies: dict[str, np.ndarray]
    """`(joints, dims)` float32 by id, with NaN for a missing joint. Empty when nobody is in view."""
    sender: int = 0
    """Each connection is a sender, with a clock and bodies of its own."""


class Habits(NamedTuple):
    """What the user states about a sender, which its frames cannot show."""

    per_second: float = 1.0
    """How many units of its time make a second."""
    mirror: bool = False

    def undo(self, frame: Frame, layout: Layout) -> Frame:
        bodies = frame.bodies
        if self.mirror:
            bodies = {body: unmirrored(as_missing(pose, layout), layout) for body, pose in bodies.items()}
        return Frame(frame.time / self.per_second, bodies, frame.sender)


PLAIN = Habits()


class Hangup(NamedTuple):
    """A sender has disconnected."""

    sender: int


class FrameParser:
    """Checks what senders say. Each method raises a `KinecueError` that names the fault."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._layout, self._dims = skeleton.layout, skeleton.dims
        self._count = len(self._layout.joints)
        self._index = lru_cache(maxsize=1024)(_joint_finder(self._layout))
        self._warned = False

    def parse(self, message: str | bytes, sender: int = 0) -> Frame:
        if len(message) > MAX_MESSAGE_BYTES:
            raise KinecueError(f"it is longer than {MAX_MESSAGE_BYTES} bytes.")
        try:
            fields = json.loads(message if isinstance(message, str) else message.decode("utf-8-sig"))
        except UnicodeError:
            raise KinecueError("it is not UTF-8. Send or save it in that encoding.") from None
        except RecursionError:
            raise KinecueError("its JSON is nested too deeply.") from None
        except ValueError as error:
            raise KinecueError(f"it is not JSON ({error}).") from None
        if not isinstance(fields, dict) or ("joints" in fields) == ("bodies" in fields):
            raise KinecueError('a frame is an object with "time", and either "joints" or "bodies".')
        bodies = {_name(fields.get("body")): fields["joints"]} if "joints" in fields else fields["bodies"]
        if not isinstance(bodies, dict):
            raise KinecueError('"bodies" must be an object, as in {"a": [[x, y, z], ...]}.')
        return self.frame(fields.get("time"), bodies, sender)

    def frame(self, time: Any, bodies: dict[Any, Any], sender: int = 0) -> Frame:
        """A frame from decoded values. A body whose joints are None or empty is not in view."""
        if type(time) not in (int, float) or not abs(time) < 1e20:
            raise KinecueError(f'"time" must be a number of seconds, not {reprlib.repr(time)}.')
        if len(bodies) > MAX_BODIES:
            raise KinecueError(f"it has {len(bodies)} bodies, and the limit is {MAX_BODIES}.")
        poses = {_name(body): self._pose(joints) for body, joints in bodies.items() if joints not in (None, [])}
        return Frame(float(time), poses, sender)

    def _pose(self, joints: Any) -> np.ndarray:
        count, dims = self._count, self._dims
        if not isinstance(joints, list | dict):
            raise KinecueError("the joints must be a list, or an object keyed by their names.")
        with suppress(TypeError, OverflowError):  # The usual form, for which `array` is quicker than NumPy.
            if len(joints) == count and set(map(len, joints)) == {dims}:
                return np.ndarray((count, dims), np.float32, array("f", list(chain.from_iterable(joints))))
        if isinstance(joints, list) and {list, dict} <= set(map(type, joints)):
            joints = [dict(zip("xyz", joint, strict=False)) if type(joint) is list else joint for joint in joints]
        try:
            values, names, each = joints_of(joints)
        except ValueError as error:
            raise KinecueError(f"{error}.") from None
        if values.ndim == 1 and (len(values) == count * dims or np.isnan(values).all()):
            values = np.resize(values if len(values) else np.nan, (len(names) if names else count, dims))
        values = values[:, :dims] if each and each.startswith("xyz"[:dims]) else values
        if values.shape != (len(names) if names else count, dims) or (each and "xyz"[dims - 1] not in each):
            raise KinecueError(
                f"its joints have the shape {values.shape}, but layout {self._layout.name} has {count} joints of "
                f"[{', '.join('xyz'[:dims])}]. Send those, or name the sender's layout with --layout."
            )
        with np.errstate(over="ignore"):
            return np.array(self._in_order(dict(zip(names, values, strict=True))) if names else values, np.float32)

    def _in_order(self, named: dict[str, np.ndarray]) -> list:
        found = {self._index(name[:MAX_NAME]): joint for name, joint in named.items()}
        if set(found) == {None}:
            raise KinecueError(
                f"none of its joint names, such as {reprlib.repr(next(iter(named)))}, is in layout {self._layout.name}."
            )
        if None in found and len(found) <= self._count and not self._warned:
            self._warned = True
            log.warning(
                "a frame names %s, which is not in layout %s, and lacks %d of its joints. If the sender has another "
                "layout, name it with --layout.",
                reprlib.repr(next(name for name in named if self._index(name[:MAX_NAME]) is None)),
                self._layout.name,
                self._count + 1 - len(found),
            )
        return [found.get(i, [math.nan] * self._dims) for i in range(self._count)]


def _joint_finder(layout: Layout) -> Callable[[str], int | None]:
    index = {squash(joint): i for i, joint in enumerate(layout.joints)}
    synonyms = KNOWN[layout.name].synonyms if layout.name in KNOWN else ""
    return lambda name: index.get(squash(name), index.get(squash(standard_name(name, synonyms) or "")))


def _name(body: Any) -> str:
    if body is None or body == "":
        return DEFAULT_BODY
    if type(body) not in (str, int) or len(str(body)) > MAX_NAME or not str(body).isprintable():
        raise KinecueError(f"a body's id is a whole number, or text of up to {MAX_NAME} printable characters.")
    return str(body)
