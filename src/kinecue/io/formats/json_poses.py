"""JSON recordings: OpenPose folders, AlphaPose, MMPose, MediaPipe, Azure Kinect, live frames, and home-made ones."""

import math
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.questions import ask
from kinecue.io.clock import Pace, pace
from kinecue.io.folders import one_video
from kinecue.io.formats.json_joints import Joints
from kinecue.io.formats.json_walk import Pose, Walker, Where
from kinecue.io.joints import MEDIAPIPE, fitting_sizes, identify, split_values
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.cells import body_of, clock_seconds, is_clock, name_of, usual_spellings
from kinecue.io.text.json_files import load_json, without_collection
from kinecue.io.text.rows import column_map

_OPENPOSE = ("body-25", "body-25b", "coco-18", "halpe-26", "coco-17")
_MOST_EMPTY = 200


def read(path: Path, options: ReadOptions) -> Poses:
    walker = Walker(path)
    with without_collection():
        walker.walk(load_json(path), Where())
        return _gather(walker, options)


def read_folder(path: Path, options: ReadOptions) -> Poses:
    """A file for each frame, as OpenPose writes."""
    walker = Walker(path)
    for frame, file in one_video(path, ".json"):
        walker.path, before = file, len(walker.poses)
        walker.walk(load_json(file), Where(frame, frame))
        if len(walker.poses) == before:
            walker.poses.append(Pose(Where(frame, frame)))
    walker.path = path
    return _gather(walker, options)


def _gather(walker: Walker, options: ReadOptions) -> Poses:
    if any(pose.joints and not pose.where.is_hand for pose in walker.poses):
        # Hands that are found while their body is not are no poses of that body.
        walker.poses = [Pose(pose.where) if pose.where.is_hand else pose for pose in walker.poses]
    path, facts, poses = walker.path, walker.facts, walker.poses
    filled = {row: pose.joints for row, pose in enumerate(poses) if pose.joints}
    if not filled:
        raise KinecueError(f"{path}: no poses were found in it. Joints go under a key such as joints or keypoints.")
    where, first = poses[min(filled)].where, filled[min(filled)]
    each = column_map(options.columns).get("each") or first.each
    orders = dict.fromkeys(joints.names or () for joints in filled.values())
    usual = usual_spellings(name_of(name) for order in orders for name in order)
    places = {name: i for i, name in enumerate(dict.fromkeys(usual.values()))}
    index = {order: [places[usual[name_of(name)]] for name in order] for order in orders}
    size = first.values.shape[-1] if first.values.ndim > 1 else _flat_size(first.values.size, each, path, options)
    joints, confidence = split_values(_points(walker, filled, index, size), each, path)
    if confidence is None and where.scores:
        confidence = _scores(poses, joints.shape[1])
    key = str(facts.get("pose", "")).lower()
    kind = "openpose" if key.startswith("pose_keypoints") else "json"
    tool = MEDIAPIPE if facts.get("mediapipe") or "landmark" in key else _OPENPOSE if kind == "openpose" else ()
    if key == "keypoints" and re.search(r"(?i)\.(jpe?g|png|bmp)$", str(where.frame)) and first.values.ndim == 1:
        kind, tool = "alphapose", ("coco-17", "halpe-26")
    varying = len(set(map(frozenset, index.values()))) > 1
    names = list(places) or _listed_names(facts.get("names"), joints.shape[1])
    found = identify([name_of(name[:200]) for name in names], joints.shape[-1], path, options, tool, varying)
    clock, numbers, timing = _clock(walker, options)
    labels = ["" if pose.where.label is None else name_of(str(pose.where.label))[:200] for pose in poses]
    result = Poses(kind, joints, clock, ids=_ids(poses, clock), confidence=confidence, numbers=numbers)
    result = found.arrange(result._replace(labels=np.array(labels) if any(labels) else None).timed(timing))
    # Keys of an object have no order, and names of pictures are often sorted as text.
    return result.rows(np.argsort(clock, kind="stable")) if isinstance(where.frame, str) else result


def _points(walker: Walker, filled: dict[int, Joints], index: dict[tuple, list[int]], size: int) -> np.ndarray:
    """`(poses, joints, size)`. `index` has the places of each order of names."""
    lengths = [joints.values.size for joints in filled.values()]
    count = len({place for places in index.values() for place in places}) or lengths[0] // size
    if len(walker.poses) * count > _MOST_EMPTY * sum(lengths) / size + 10**7:
        raise KinecueError(f"{walker.path}: its joints seldom recur from frame to frame.")
    points = np.full((len(walker.poses), count, size), np.nan, dtype=np.float32)
    with np.errstate(over="ignore"):
        for row, (values, names, _) in filled.items():
            shape = len(names or ()) if any(index) else count, size
            if values.shape not in (shape, (shape[0] * size,)):
                found = " joints of ".join(map(str, values.shape))
                raise KinecueError(f"{walker.place(walker.poses[row].where)}: it has {found} values, unlike the first.")
            points[row, index[names] if names else slice(None)] = values.reshape(shape)
    return points


def _flat_size(length: int, each: str | None, path: Path, options: ReadOptions) -> int:
    """How many of a pose's numbers belong to each joint. Poses with a face and hands come with scores."""
    dividing = [size for size in (3, 2) if length % size == 0][: 1 if length > 100 else 2]
    sizes = [len(each)] if each else fitting_sizes(length, options) or dividing
    if len(sizes) != 1:
        raise ask(path, f"a pose's {length} numbers fit no one layout.", "columns", example="each=xyz")
    return sizes[0]


def _scores(poses: list[Pose], count: int) -> np.ndarray | None:
    try:
        return np.array([pose.where.scores or [None] * count for pose in poses], dtype=float).reshape(len(poses), count)
    except ValueError, TypeError, OverflowError:
        return None  # They are not scores of joints, but of whole bodies.


def _listed_names(names: Any, count: int) -> list[str]:
    if isinstance(names, dict):
        names = [names.get(str(i)) for i in range(count)]
    if isinstance(names, list) and len(names) == count and all(isinstance(name, str) for name in names):
        return names
    return [str(i) for i in range(count)]


def _clock(walker: Walker, options: ReadOptions) -> tuple[np.ndarray, np.ndarray | None, Pace]:
    """Each pose's time or frame, the file's frame numbers, and how fast the former goes."""
    wheres = [pose.where for pose in walker.poses]
    numbers = _column(walker, "frame") if any(where.frame is not None for where in wheres) else None
    if numbers is not None and len({str(where.frame) for where in wheres}) > len(np.unique(numbers)):
        raise KinecueError(f"{walker.path}: its pictures are not numbered as the frames of one video.")
    if len({where.time for where in wheres}) > 1:
        times, name = _column(walker, "time"), walker.facts["time"]
        if isinstance(wheres[0].time, str) and is_clock(wheres[0].time):
            return times, numbers, Pace(1.0, f"time is {name!r}, as clock text")
        return times, numbers, pace(name, times, options)
    fps = walker.facts.get("fps")
    rate = float(fps) if isinstance(fps, int | float) and 0.01 < fps < 1e5 else None
    positions = np.array([where.position or 0 for where in wheres], dtype=float)
    return np.unique(positions, return_inverse=True)[1] + 0.0 if numbers is None else numbers, numbers, Pace(rate)


def _column(walker: Walker, field: str) -> np.ndarray:
    numbers = []
    for pose in walker.poses:
        value = getattr(pose.where, field)
        try:
            if isinstance(value, str) and field == "frame":
                value = re.findall(r"\d+(?:\.\d+)?", re.sub(r"\.[A-Za-z]\w*$", "", value))[-1]
            numbers.append(clock_seconds(value) if isinstance(value, str) and is_clock(value) else float(value))
        except ValueError, TypeError, IndexError, OverflowError:
            numbers.append(math.nan)
        if not abs(numbers[-1]) < 1e30:
            raise KinecueError(
                f"{walker.place(pose.where)}: its {field} is {str(value)[:40]!r}, which is not a number."
            )
    return np.array(numbers)


def _ids(poses: list[Pose], clock: np.ndarray) -> np.ndarray | None:
    """Untracked output has -1 or 0 for everybody, and an `id` that never comes again counts rows."""
    ids = [body_of(str(pose.where.body)) if pose.joints and pose.where.body is not None else "" for pose in poses]
    seen = [(time, body) for time, body, pose in zip(clock.tolist(), ids, poses, strict=True) if pose.joints]
    counts = Counter(body for _, body in seen)
    if "" in counts or "-1" in counts or (len(counts) == 1 and len(set(seen)) < len(seen)):
        return None
    return None if len(counts) == len(seen) > 2 and np.ptp(clock) else np.array(ids)
