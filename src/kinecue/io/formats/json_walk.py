"""Finding poses in JSON of any shape, by the words that pose estimators and their users choose for keys."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.anatomy import squash, standard_name
from kinecue.io.clock import is_frame, is_time
from kinecue.io.tables.coordinates import Point, find_points, main_set
from kinecue.io.text.json_files import MAX_DEPTH, too_deep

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
    "body": "(body|person|track|tracking|skeleton|user|player)(id|idx|index)|body|idx|handedness|hand",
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
    values: list[Any] | None
    """A list of numbers for each joint, or all the numbers in one list. None in a frame with nobody."""
    names: tuple[str, ...] | None = None
    each: str | None = None
    """What a joint's numbers are, spelled like `xyc`, if the file says."""


@lru_cache(maxsize=1024)
def meanings(keys: tuple[str, ...]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key in sorted(keys):
        match = _MEANING.fullmatch(squash(key[:60]))
        meaning = str(match.lastgroup) if match else "frame" if is_frame(key) else "time" if is_time(key) else "other"
        found.setdefault(meaning, []).append(key)
    return found


@lru_cache(maxsize=64)
def _flat_points(keys: tuple[str, ...]) -> list[Point]:
    points = find_points(keys)[0]
    return main_set(points)[0] if len(points) > 1 else []


def _has_place(node: Any) -> bool:
    if isinstance(node, dict):
        keys = meanings(tuple(node))
        return ("x" in keys and "y" in keys) or "position" in keys
    return isinstance(node, list) and 2 <= len(node) <= 4 and not any(isinstance(each, list | dict) for each in node)


def _first(nodes: Iterable[Any]) -> Any:
    return next((node for node in nodes if node is not None), None)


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
        first = _first(items)
        if not isinstance(first, list | dict):
            if under in _POSES and first is not None and (len(items) > 8 or under != "loose"):
                self.poses.append(Pose(where, items, None, {"pose2d": "xyc", "pose3d": "xyzc"}.get(under)))
        elif isinstance(first, list) and _has_place(first):
            if under in _POSES:
                self.poses.append(Pose(where, items, None, "xyz" if where.scores and len(first) == 3 else None))
        elif _has_place(first) and not any(meaning in meanings(tuple(first)) for meaning in _POSES):
            if "frame" in meanings(tuple(first)) or "time" in meanings(tuple(first)):  # A record for each joint.
                for said, group in groupby(items, lambda item: self._context(item, where, ids=False)):
                    self._points(list(group), None, said)
            else:
                self._points(items, None, where)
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
                self.poses.append(Pose(self._context(item, here), None))
        if all(pose.values is None for pose in self.poses[start:]):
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
        if under in _POSES[:-1] and all(axis in keys and isinstance(node[keys[axis][0]], list) for axis in "xy"):
            self._by_axis(node, where)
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
            if len(self.poses) > before or (held and meaning in ("pose2d", "pose", "people")):
                return
        skipped = keys.get("skip", ())
        inner = {key: value for key, value in node.items() if isinstance(value, list | dict) and key not in skipped}
        points = {key: value for key, value in node.items() if value is None or (key in inner and _has_place(value))}
        if len(points) > 1 and any(points.values()) and (under in _POSES[:-1] or any(map(_is_joint, points))):
            self._points(list(points.values()), tuple(points), where)
        elif not inner and (flat := _flat_points(names := tuple(node))):
            each = "".join(axis for axis in "xyzc" if all(axis in point.columns for point in flat))
            values = [[node[names[point.columns[axis]]] for axis in each] for point in flat]
            self.poses.append(Pose(where, values, tuple(point.name for point in flat), each))
        elif inner and (under in ("people", "frames") or all(re.search(r"\d", key) for key in inner)):
            self._each(list(inner.items()), where, under, depth)
        else:
            found = [key for key in sorted(inner) if self._yields(inner[key], where, depth)]
            if len(found) > 1:
                raise KinecueError(
                    f"{self.path}: both {found[0]!r} and {found[1]!r} hold poses. Keep only one of them."
                )

    def _by_axis(self, node: dict[str, Any], where: Where) -> None:
        """A pose with a list for each axis, as Ultralytics writes it."""
        keys = meanings(tuple(node))
        parts = zip("xyzc", ("x", "y", "z", "score"), strict=True)
        lists = {axis: node[key] for axis, part in parts for key in keys.get(part, ()) if isinstance(node[key], list)}
        if len(set(map(len, lists.values()))) > 1:
            raise KinecueError(f"{self.place(where)}: a pose's lists of coordinates differ in length.")
        if lists["x"]:
            self.poses.append(Pose(where, list(map(list, zip(*lists.values(), strict=True))), None, "".join(lists)))

    def _yields(self, node: Any, where: Where, depth: int) -> bool:
        before = len(self.poses)
        self.walk(node, where, "other", depth)
        return len(self.poses) > before

    def _points(self, points: list[Any], names: tuple[str, ...] | None, where: Where) -> None:
        """A pose whose joints are objects, or are the values of an object."""
        first = _first(points)
        if not isinstance(first, dict):
            self.poses.append(Pose(where, points, names))
            return
        keys = meanings(tuple(first))
        score = keys.get("score", [""])[0]
        try:
            if names is None and (
                naming := keys.get("name") or keys.get("index") or keys.get("id") or keys.get("body")
            ):
                names = tuple([str(point[naming[0]]) for point in points])
                if len(set(names)) < len(names) or "None" in names or "" in names:
                    raise KinecueError(f"{self.place(where)}: the joints' {naming[0]!r} is empty or comes twice.")
            places = points if "x" in keys else [point and point[keys["position"][0]] for point in points]
            if isinstance(first_place := _first(places), dict):
                inner = meanings(tuple(first_place))
                axes = [inner[axis][0] for axis in "xyz" if axis in inner or axis != "z"]
                places = [place and [place[axis] for axis in axes] for place in places]
            each = "xyz"[: len(_first(places) or "xy")]
            if score:
                pairs = zip(places, points, strict=True)
                places = [place and [*place, point.get(score)] for place, point in pairs]
        except (KeyError, TypeError, AttributeError) as error:
            lack = f"has no {error}" if isinstance(error, KeyError) else "is not written like the others"
            raise KinecueError(f"{self.place(where)}: a joint {lack}.") from None
        self.facts["mediapipe"] = score.lower() == "visibility"
        self.poses.append(Pose(where, places, names, each + "c" * bool(score)))

    def place(self, where: Where) -> str:
        frame = where.frame if where.frame is not None else where.position
        return str(self.path) + ("" if frame is None else f", frame {frame}")


@lru_cache(maxsize=1024)
def _is_joint(key: str) -> bool:
    return bool(standard_name(key)) or bool(re.fullmatch(r"(?i)(joint|landmark|keypoint|kp|lm|point)?_?\d{1,3}", key))
