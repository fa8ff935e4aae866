"""JSON recordings: OpenPose folders, AlphaPose, MMPose, MediaPipe, Azure Kinect, live frames, and home-made ones."""

import math
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layouts import KNOWN, get_layout, given_layout
from kinecue.io.clock import Pace, pace
from kinecue.io.formats.json_walk import Pose, Walker, Where
from kinecue.io.joints import MEDIAPIPE, identify, split_values
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.registry import frame_files
from kinecue.io.text.cells import body_of, clock_seconds, is_clock, name_of, number, usual_spellings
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
    walker, files = Walker(path), frame_files(path)
    if len(names := sorted({name for name, _, _ in files})) > 1:
        raise KinecueError(f"{path}: it holds frames of both {names[0]!r} and {names[1]!r}. Give each a folder.")
    for _, frame, file in files:
        walker.path, before = file, len(walker.poses)
        walker.walk(load_json(file), Where(frame, frame))
        if len(walker.poses) == before:
            walker.poses.append(Pose(Where(frame, frame), None))
    walker.path = path
    return _gather(walker, options)


def _gather(walker: Walker, options: ReadOptions) -> Poses:
    if any(pose.values is not None and not pose.where.is_hand for pose in walker.poses):
        # Hands that are found while their body is not are no poses of that body.
        walker.poses = [Pose(pose.where, None) if pose.where.is_hand else pose for pose in walker.poses]
    path, facts, poses = walker.path, walker.facts, walker.poses
    filled = [pose for pose in poses if pose.values is not None]
    if not filled:
        raise KinecueError(f"{path}: no poses were found in it. Joints go under a key such as joints or keypoints.")
    each = column_map(options.columns).get("each") or filled[0].each
    orders = dict.fromkeys(pose.names for pose in filled)
    usual = usual_spellings(name_of(name) for order in orders for name in order or ())
    places = {name: i for i, name in enumerate(dict.fromkeys(usual.values()))}
    index = {name: places[usual[name_of(name)]] for order in orders for name in order or ()}
    names, points = list(places), _points(walker, index, each, options)
    joints, confidence = split_values(points, each, path)
    if confidence is None and filled[0].where.scores:
        confidence = _scores(poses, joints.shape[1])
    key = str(facts.get("pose", "")).lower()
    kind = "openpose" if key.startswith("pose_keypoints") else "json"
    tool = MEDIAPIPE if facts.get("mediapipe") or "landmark" in key else _OPENPOSE if kind == "openpose" else ()
    if key == "keypoints" and _is_picture(filled[0].where.frame) and not isinstance(filled[0].values[0], list):  # type: ignore[index]
        kind, tool = "alphapose", ("coco-17", "halpe-26")
    varying = len({frozenset(index[name] for name in order or ()) for order in orders}) > 1
    names = names or _listed_names(facts.get("names"), joints.shape[1])
    found = identify([name_of(name[:200]) for name in names], joints.shape[-1], path, options, tool, varying)
    clock, numbers, timing = _clock(walker, options)
    labels = [name_of(str(pose.where.label)) if pose.where.label is not None else "" for pose in poses]
    result = Poses(
        kind,
        found.arrange(joints),
        clock,
        timing.rate,
        found.layout,
        _ids(poses, clock),
        None if confidence is None else found.arrange(confidence),
        numbers=numbers,
        labels=np.array(labels, dtype="U200").astype(f"U{min(max(map(len, labels)), 200)}") if any(labels) else None,
        notes=(timing.note,),
    )
    # Keys of an object have no order, and names of pictures are often sorted as text.
    return result.rows(np.argsort(clock, kind="stable")) if isinstance(filled[0].where.frame, str) else result


def _is_picture(frame: Any) -> bool:
    return isinstance(frame, str) and bool(re.search(r"(?i)\.(jpe?g|png|bmp)$", frame))


def _array(values: Any) -> np.ndarray:
    try:
        return np.array(values, dtype=float)
    except TypeError, ValueError:  # A missing joint is null, or numbers are written as text.
        size = max((len(value) for value in values if isinstance(value, list)), default=0)
        if not size:
            return np.array([math.nan if value is None else number(str(value)) for value in values])
        return np.array([_array(value or [None] * size) for value in values])


def _points(walker: Walker, index: dict[str, int], each: str | None, options: ReadOptions) -> np.ndarray:
    """`(poses, joints, values)`."""
    points = None
    listed = sum(len(pose.values or ()) for pose in walker.poses)
    for row, pose in enumerate(walker.poses):
        if pose.values is None:
            continue
        try:
            values = _array(pose.values)
            if values.ndim == 1:
                size = _flat_size(len(values), each, options) if points is None else points.shape[-1]
                values = values.reshape(-1, size)
            if points is None:
                shape = len(walker.poses), len(set(index.values())) or len(values), values.shape[1]
                if shape[0] * shape[1] > _MOST_EMPTY * listed + 10**7:
                    raise ValueError("its joints seldom recur from frame to frame")
                points = np.full(shape, np.nan, dtype=np.float32)
            if values.shape != (len(pose.names or ()) if index else points.shape[1], points.shape[2]):
                raise ValueError(f"it has {len(values)} joints of {values.shape[-1]} values, unlike the first pose")
            with np.errstate(over="ignore"):
                points[row, [index[name] for name in pose.names] if pose.names else slice(None)] = values
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            reason = "its joints are not all numbers of one shape" if "shape" in str(error) else error
            raise KinecueError(f"{walker.place(pose.where)}: a pose cannot be read: {reason}.") from None
    assert points is not None
    return points


def _flat_size(length: int, each: str | None, options: ReadOptions) -> int:
    """How many of a pose's numbers belong to each joint."""
    if each:
        return len(each)
    layouts = [given] if (given := given_layout(options.layout)) else map(get_layout, KNOWN)
    counts = {len(layout.joints) for layout in layouts}
    sizes = [size for size in (3, 2, 4) if length / size in counts] or [size for size in (3, 2) if length % size == 0]
    if len(sizes) != 1 and not (sizes and length // 3 > max(counts)):
        raise ValueError(f"its {length} numbers fit no one layout. Say what a joint has, as in --columns each=xyz")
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
    if len(stamps := {where.time for where in wheres}) > 1:
        times, name = _column(walker, "time"), walker.facts["time"]
        if isinstance(wheres[0].time, str) and is_clock(wheres[0].time):
            return times, numbers, Pace(1.0, f"time is {name!r}, as clock text")
        return times, numbers, pace(name, times, options, whole=all(isinstance(stamp, int) for stamp in stamps))
    fps = walker.facts.get("fps")
    rate = float(fps) if isinstance(fps, int | float) and 0.01 < fps < 1e5 else None
    positions = np.array([where.position or 0 for where in wheres], dtype=float)
    return np.unique(positions, return_inverse=True)[1] + 0.0 if numbers is None else numbers, numbers, Pace(rate, "")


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
    ids = ["" if pose.values is None else _id(pose.where.body) for pose in poses]
    seen = [
        (time, body) for time, body, pose in zip(clock.tolist(), ids, poses, strict=True) if pose.values is not None
    ]
    counts = Counter(body for _, body in seen)
    if "" in counts or "-1" in counts or (len(counts) == 1 and len(set(seen)) < len(seen)):
        return None
    return None if len(counts) == len(seen) > 2 and np.ptp(clock) else np.array(ids)


def _id(body: Any) -> str:
    return "" if body is None else body_of(str(body))
