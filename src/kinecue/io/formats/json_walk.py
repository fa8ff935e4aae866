"""Finding poses in JSON of any shape, by the words that pose estimators and their users choose for keys."""

import re
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.anatomy import standard_name
from kinecue.io.formats.json_joints import Joints, first_of, is_by_axis, joints_of, meanings
from kinecue.io.tables.coordinates import Point, find_points, main_set
from kinecue.io.text.json_files import MAX_DEPTH, too_deep

_POSES = ("pose3d", "pose2d", "pose", "world", "hands", "hand", "loose")


class Where(NamedTuple):
    """What the objects round a pose have said about it."""

    position: int | None = None
    """The frame's place in the file."""
    frame: Any = None
    time: Any = None
    body: Any = None
    label: Any = None
    scores: Any = None
    is_hand: bool = False


class Pose(NamedTuple):
    where: Where
    joints: Joints | None = None
    """None in a frame with nobody."""


@lru_cache(maxsize=64)
def _flat_points(keys: tuple[str, ...]) -> list[Point]:
    points = find_points(keys)[0]
    return main_set(points)[0] if len(points) > 1 else []


def _has_place(node: Any) -> bool:
    if isinstance(node, dict):
        keys = meanings(tuple(node))
        return ("x" in keys and "y" in keys) or "position" in keys
    return isinstance(node, list) and 2 <= len(node) <= 4 and not any(isinstance(each, list | dict) for each in node)


def _sides(handedness: Any) -> list[str]:
    """A side for each hand, from a word or from MediaPipe's categories. Its `displayName` can be the other side."""
    texts = map(str, handedness if isinstance(handedness, list) else [handedness])
    found = (re.search(r"(?i)(?:^\W*|(?:category_?name|label)\W+)(left|right)\b", text) for text in texts)
    return [match[1] for match in found if match]


class Walker:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.poses: list[Pose] = []
        self.facts: dict[str, Any] = {}
        """`fps`, `names` and a list of `times` where the file gives them, and the keys of its `time` and `pose`."""
        self._frames = 0

    def walk(self, node: Any, where: Where, under: str = "loose", depth: int = 0) -> None:
        """`under` is the meaning of the key that holds `node`."""
        if depth > MAX_DEPTH:
            raise too_deep(self.path)
        if isinstance(node, list):
            self._list(node, where, under, depth + 1)
        elif isinstance(node, dict):
            self._object(node, where, under, depth + 1)

    def _list(self, items: list[Any], where: Where, under: str, depth: int) -> None:
        first = first_of(items)
        if not isinstance(first, list | dict):
            if under in _POSES and first is not None and (len(items) > 8 or under != "loose"):
                self._add(items, where, each={"pose2d": "xyc", "pose3d": "xyzc"}.get(under))
        elif isinstance(first, list) and _has_place(first):
            if under in _POSES:
                self._add(items, where, each="xyz" if where.scores and len(first) == 3 else None)
        elif _has_place(first) and not any(meaning in meanings(tuple(first)) for meaning in _POSES):
            if "frame" in meanings(tuple(first)) or "time" in meanings(tuple(first)):  # A record for each joint.
                for said, group in groupby(items, lambda item: self._context(item, where, ids=False)):
                    self._add(list(group), said)
            else:
                self._add(items, where)
        else:
            self._each([(None, item) for item in items], where, under, depth)

    def _each(self, items: list[tuple[str | None, Any]], where: Where, under: str, depth: int) -> None:
        """The frames of a recording, or the bodies of a frame."""
        placed = where.position is not None or where.frame is not None or where.time is not None
        if under != "frames" and (placed or under == "people"):
            for key, item in items:
                inner = under if under in _POSES else "loose"
                self.walk(item, where if key is None else where._replace(body=key), inner, depth)
            return
        if under == "frames" and self.facts.setdefault("frames", id(items[0][1])) != id(items[0][1]):
            raise KinecueError(f"{self.path}: it holds several recordings. Save each in a file of its own.")
        start, times = len(self.poses), self.facts.get("times", ())
        if len(times) != len(items) or not all(isinstance(time, str | int | float) for time in times):
            times = [None] * len(items)
        for (key, item), time in zip(items, times, strict=True):
            self._frames += 1
            here, before = where._replace(position=self._frames, frame=key, time=time), len(self.poses)
            self.walk(item, here, under if under in _POSES else "loose", depth)
            if len(self.poses) == before:
                self.poses.append(Pose(self._context(item, here)))
        if all(not pose.joints for pose in self.poses[start:]):
            del self.poses[start:]

    def _context(self, node: Any, where: Where, *, ids: bool = True) -> Where:
        if not isinstance(node, dict):
            return where
        keys, said = meanings(tuple(node)), dict[str, Any]()
        for meaning in ("frame", "time", "id", "body", "label") if ids else ("frame", "time", "body", "label"):
            for key in keys.get(meaning, ())[:1]:
                value = node[key]
                while meaning == "body" and isinstance(value, list) and len(value) == 1:
                    value = value[0]
                if isinstance(value, str | int | float):
                    said["body" if meaning == "id" else meaning] = value
        if "sides" in keys and len(sides := _sides(node[keys["sides"][0]])) == 1:
            said.setdefault("body", sides[0])
        if "time" in said:
            self.facts["time"] = keys["time"][0]
        if "scores" in keys and ids:
            said["scores"] = node[keys["scores"][0]]
        return where._replace(**said)

    def _note(self, node: dict[str, Any]) -> None:
        for meaning in ("fps", "names"):
            for key in meanings(tuple(node)).get(meaning, ()):
                self.facts.setdefault(meaning, node[key])

    def _object(self, node: dict[str, Any], where: Where, under: str, depth: int) -> None:
        keys = meanings(tuple(node))
        if where.position is None:
            if "time" in keys and isinstance(node[keys["time"][0]], list):
                self.facts["time"], self.facts["times"] = keys["time"][0], node[keys["time"][0]]
            for part in (node, *(part for part in node.values() if isinstance(part, dict) and len(part) < 100)):
                self._note(part)
        elif "fps" in keys:
            self._note(node)
        where = self._context(node, where)
        if under in _POSES[:-1] and is_by_axis(node):
            self._add(node, where)
            return
        for meaning in (*_POSES, "people", "frames"):
            held = [key for key in keys.get(meaning, ()) if isinstance(node[key], list | dict)]
            if meaning == "hand" and held and _has_place(node[held[0]]):
                continue
            before = len(self.poses)
            for key in held if meaning == "hand" else held[:1]:
                side = where._replace(body="left" if "left" in key.lower() else "right") if meaning == "hand" else where
                side = side._replace(is_hand=True) if meaning in ("hand", "hands") else side
                self.walk(node[key], side, meaning, depth)
                if meaning in _POSES:
                    self.facts.setdefault("pose", key)
            sides = _sides(node[keys["sides"][0]]) if "sides" in keys else []
            if len(sides) == len(self.poses) - before > 1:  # MediaPipe lists them beside the hands, in their order.
                pairs = zip(self.poses[before:], sides, strict=True)
                self.poses[before:] = [pose._replace(where=pose.where._replace(body=side)) for pose, side in pairs]
            if len(self.poses) > before or (held and meaning in ("pose2d", "pose", "people")):
                return
        skipped = [*keys.get("skip", ()), *keys.get("sides", ())]
        inner = {key: value for key, value in node.items() if isinstance(value, list | dict) and key not in skipped}
        points = {key: value for key, value in node.items() if value is None or (key in inner and _has_place(value))}
        if len(points) > 1 and any(points.values()) and (under in _POSES[:-1] or any(map(_is_joint, points))):
            self._add(points, where)
        elif not inner and (flat := _flat_points(names := tuple(node))):
            each = "".join(axis for axis in "xyzc" if all(axis in point.columns for point in flat))
            self._add({at.name: [node[names[at.columns[axis]]] for axis in each] for at in flat}, where, each)
        elif inner and (under in ("people", "frames") or all(re.search(r"\d", key) for key in inner)):
            self._each(list(inner.items()), where, under, depth)
        else:
            found = [key for key in sorted(inner) if self._yields(inner[key], where, depth)]
            if len(found) > 1:
                raise KinecueError(
                    f"{self.path}: both {found[0]!r} and {found[1]!r} hold poses. Keep only one of them."
                )

    def _yields(self, node: Any, where: Where, depth: int) -> bool:
        before = len(self.poses)
        self.walk(node, where, "other", depth)
        return len(self.poses) > before

    def _add(self, pose: list[Any] | dict[str, Any], where: Where, each: str | None = None) -> None:
        try:
            joints = joints_of(pose)
        except ValueError as error:
            raise KinecueError(f"{self.place(where)}: a pose cannot be read: {error}.") from None
        if isinstance(first := first_of(pose.values() if isinstance(pose, dict) else pose), dict):
            self.facts["mediapipe"] = "visibility" in first or "Visibility" in first
        if joints.values.size:
            self.poses.append(Pose(where, joints._replace(each=each) if each else joints))

    def place(self, where: Where) -> str:
        frame = where.frame if where.frame is not None else where.position
        return str(self.path) + ("" if frame is None else f", frame {frame}")


@lru_cache(maxsize=1024)
def _is_joint(key: str) -> bool:
    return bool(standard_name(key)) or bool(re.fullmatch(r"(?i)(joint|landmark|keypoint|kp|lm|point)?_?\d{1,3}", key))
