"""One pose in JSON, for files and live frames alike, and the words that pose estimators choose for keys."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from kinecue.core.skeletons.anatomy import squash
from kinecue.io.clock import is_frame, is_time
from kinecue.io.text.cells import number

# What a key may mean. Of several keys for a pose or for what holds poses, the one that comes first here is read.
_MEANINGS = {
    "pose3d": "posekeypoints3d",
    "pose2d": "posekeypoints2d|keypoints2d",
    "pose": "(pose|body)?(landmarks?|keypoints?|joints|kpts)|jointpositions",
    "world": "(pose)?worldlandmarks?|keypoints3d|joints3d",
    "hands": "(multi)?hand(landmarks|keypoints)",
    "hand": "(left|right)hand(landmarks|keypoints)?",
    "loose": "pose|skeleton|points|positions|coordinates|coords|values|markers",
    "people": "people|persons|bodies|instances|poses|hands|detections|skeletons|humans",
    "frames": "frames|instanceinfo|sequence|framedata",
    "skip": "meta(data|info)?|info|categories|images|.*(box|boxes|bones|links|connections|orientations?)|face.*",
    "body": "(body|person|track|tracking|skeleton|user|player)(id|idx|index)|body|idx|hand",
    "sides": "(multi)?handedness(es)?",
    "id": "id",
    "name": "(joint|landmark|keypoint)?(name|type|part)|joint|landmark|keypoint",
    "index": "(joint|landmark|keypoint)?(index|idx)|(joint|landmark|keypoint)id",
    "label": "label|action|gesture|activity",
    "scores": "keypointscores|scores|confidences|keypointsvisible",
    "score": "visib(ility|le)|score|conf(idence)?(level)?|trackingstate|c",
    "fps": "(video)?fps|framerate|samplerate",
    "names": "keypointid2name|(joint|keypoint|landmark)names",
    "position": "position|pos|point|xyz",
    "x": "(camera|pos|position)?x",
    "y": "(camera|pos|position)?y",
    "z": "(camera|pos|position)?z",
}
_MEANING = re.compile("|".join(f"(?P<{meaning}>{keys})" for meaning, keys in _MEANINGS.items()))


class Joints(NamedTuple):
    values: np.ndarray
    """`(joints, values)`, or all the numbers in one row. NaN for null."""
    names: tuple[str, ...] | None = None
    each: str | None = None
    """What a joint's numbers are, spelled like `xyc`, if the JSON says."""


@lru_cache(maxsize=1024)
def meanings(keys: tuple[str, ...]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key in sorted(keys):
        match = _MEANING.fullmatch(squash(key[:60]))
        meaning = str(match.lastgroup) if match else "frame" if is_frame(key) else "time" if is_time(key) else "other"
        found.setdefault(meaning, []).append(key)
    return found


def first_of(nodes: Iterable[Any]) -> Any:
    return next((node for node in nodes if node is not None), None)


def is_by_axis(node: dict[str, Any]) -> bool:
    """Whether it has a list for each axis, as Ultralytics writes a pose."""
    keys = meanings(tuple(node))
    return all(axis in keys and isinstance(node[keys[axis][0]], list) for axis in "xy")


def joints_of(pose: list[Any] | dict[str, Any]) -> Joints:
    """A list of joints or of numbers, or an object keyed by joint or by axis. Raises ValueError, with the reason."""
    try:
        if isinstance(pose, dict) and is_by_axis(pose):
            keys, parts = meanings(tuple(pose)), zip("xyzc", ("x", "y", "z", "score"), strict=True)
            lists = {axis: pose[key] for axis, part in parts for key in keys.get(part, ()) if type(pose[key]) is list}
            return Joints(_array(list(lists.values())).T, None, "".join(lists))
        points, names = (list(pose.values()), tuple(pose)) if isinstance(pose, dict) else (pose, None)
        return _objects(points, names) if isinstance(first_of(points), dict) else Joints(_array(points), names)
    except KeyError as error:
        raise ValueError(f"a joint has no {error}") from None
    except (TypeError, AttributeError, OverflowError, RecursionError, ValueError) as error:
        is_ours = type(error) is ValueError and "shape" not in str(error)
        raise ValueError(error if is_ours else "its joints are not all numbers of one shape") from None


def _objects(points: list[Any], names: tuple[str, ...] | None) -> Joints:
    keys = meanings(tuple(first_of(points)))
    if names is None and (naming := keys.get("name") or keys.get("index") or keys.get("id") or keys.get("body")):
        names = tuple([str(point[naming[0]]) for point in points])
        if len(set(names)) < len(names) or "None" in names or "" in names:
            raise ValueError(f"the joints' {naming[0]!r} is empty or comes twice")
    places = points if "x" in keys or "position" not in keys else [at and at[keys["position"][0]] for at in points]
    if isinstance(first := first_of(places), dict):
        inner = meanings(tuple(first))
        axes = [inner[axis][0] for axis in "xyz" if axis in inner or axis != "z"]
        places = [place and [place[axis] for axis in axes] for place in places]
    each = "xyz"[: len(first_of(places) or "xy")]
    for score in keys.get("score", ())[:1]:
        places = [place and [*place, point.get(score)] for place, point in zip(places, points, strict=True)]
    return Joints(_array(places), names, each + "c" * ("score" in keys))


def _array(values: Any) -> np.ndarray:
    try:
        return np.array(values, dtype=float)
    except TypeError, ValueError:  # A missing joint is null, or numbers are written as text.
        size = max((len(value) for value in values if isinstance(value, list)), default=0)
        if not size:
            return np.array([math.nan if value is None else number(str(value)) for value in values])
        return np.array([_array(value or [None] * size) for value in values])
