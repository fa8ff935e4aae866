"""Which joints a file has, from their names or numbers, and which of a joint's values are coordinates."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.questions import ask
from kinecue.core.skeletons.anatomy import standard_name
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import KNOWN, NUMBERED, get_layout, given_layout, layout_from_names, layouts_with
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses

MAX_JOINTS = 2000
MEDIAPIPE = ("mediapipe-pose", "mediapipe-hand")
_TWO_HANDS = 42
_OWNED = (
    r"(?P<body>.+):(?P<joint>.+)",
    r"(?P<joint>.*\D)[\W_](?P<body>\d+)",
    *(rf"(?P<body>[^\W_]+(?:[\W_][^\W_]+){{{more}}})[\W_](?P<joint>.+)" for more in (0, 1)),
)
_BODY_NAME = re.compile(r"(?i)(person|body|player|subject|individual|animal|mouse|track)[\W_]?\d+")
_SINGLE = re.compile(r"(?i)nose|snout|head|pelvis|tail[\W_]?base|spine[\W_]?base")
_NO_BODY = re.compile(r"(?i)(^|[\W_])(left|right|l|r)($|[\W_])")


class Joints(NamedTuple):
    layout: Layout | tuple[str, ...] | None
    """As in `Poses`."""
    places: list[int]
    """Where each of the file's joints goes on the joint axis."""
    size: int
    bodies: tuple[tuple[str, list[int]], ...] = ()
    """Where a row holds several bodies: each one's name, and which of the row's joints are its own."""
    kept: list[int] | None = None
    """Which of the row's points are joints, if not all."""

    def arrange(self, poses: Poses) -> Poses:
        """Poses with the file's joints, as poses with the layout's."""
        if self.kept:
            scores = None if poses.confidence is None else poses.confidence[:, self.kept]
            poses = poses._replace(joints=poses.joints[:, self.kept], confidence=scores)
        if self.bodies:
            names, own = zip(*self.bodies, strict=True)
            rows, joints = np.arange(len(poses.clock)).repeat(len(names)), np.tile(own, (len(poses.clock), 1))
            confidence = None if poses.confidence is None else poses.confidence[rows[:, None], joints]
            split, ids = poses.joints[rows[:, None], joints], np.tile(names, len(poses.clock))
            poses = poses._replace(joints=poses.joints[:, :0], confidence=None).rows(rows)
            poses = poses._replace(joints=split, confidence=confidence, ids=ids)
        if self.places == list(range(self.size)):
            return poses._replace(layout=self.layout)

        def placed(values: np.ndarray) -> np.ndarray:
            result = np.full((len(values), self.size, *values.shape[2:]), np.nan, dtype=values.dtype)
            result[:, self.places] = values
            return result

        confidence = None if poses.confidence is None else placed(poses.confidence)
        return poses._replace(layout=self.layout, joints=placed(poses.joints), confidence=confidence)


def identify(
    names: Sequence[str], dims: int, path: Path, options: ReadOptions, tool: tuple[str, ...] = (), varying: bool = False
) -> Joints:
    """`tool`: the layouts that the file's wording points to. `varying`: frames list different joints."""
    count = len(names)
    if count > MAX_JOINTS:
        raise KinecueError(f"{path}: it has {count} joints, and the limit is {MAX_JOINTS}.")
    whole = given_layout(options.layout)
    if count >= _TWO_HANDS and not (whole and len(whole.joints) == count and whole.name not in KNOWN):
        from kinecue.core.skeletons.holistic import holistic_names

        if own_names := (options.layout != NUMBERED) and holistic_names(names):
            kept = [i for i, name in enumerate(own_names) if name]
            layout = layout_from_names([own_names[i] for i in kept])
            return Joints(layout, list(range(len(kept))), len(kept), kept=kept if len(kept) < count else None)
    if (bodies := bodies_in(names)) and not (whole and len(whole.joints) == count):
        joints = list(next(iter(bodies.values())))
        own = tuple((body, [places[joint] for joint in joints]) for body, places in bodies.items())
        return identify(joints, dims, path, options, tool)._replace(bodies=own)
    numbered = [re.fullmatch(r"(\D*)(\d{1,4})(?:\.0)?", name) for name in names]
    numbers = [int(match[2]) for match in numbered if match]
    if len(set(numbers)) < count or len({match[1].lower() for match in numbered if match}) > 1:
        return Joints(layout_from_names(_bare(names)), list(range(count)), count)
    ranks = np.argsort(np.argsort(numbers)).tolist()
    complete = min(numbers) <= 1 and max(numbers) - min(numbers) == count - 1
    if whole is None and tool == MEDIAPIPE and not complete and max(numbers) > 20:
        whole = get_layout("mediapipe-pose")
    if whole and max(numbers) < len(whole.joints) > count and (not complete or whole.name in tool):
        if varying:
            return Joints(whole, numbers, len(whole.joints))
        return Joints(whole.subset([whole.joints[number] for number in numbers]), ranks, count)
    if whole or (complete and layouts_with(count, dims)):
        return Joints(tool or None, ranks, count)
    return Joints(layout_from_names([name for _, name in sorted(zip(numbers, names, strict=True))]), ranks, count)


def bodies_in(names: Sequence[str]) -> dict[str, dict[str, int]]:
    """For `Ada:head`, `mouse1_nose` or `Nose_1`: each body's joints, and their places. Empty if there is one body."""
    if all(map(standard_name, names)) and ":" not in "".join(names):
        return {}
    for pattern in _OWNED:
        bodies: dict[str, dict[str, int]] = {}
        for place, match in enumerate(re.fullmatch(pattern, name[:200]) for name in names):
            if not match:
                break
            bodies.setdefault(match["body"], {})[match["joint"]] = place
        sets = {frozenset(joints) for joints in bodies.values()}
        if len(bodies) > 1 and len(sets) == 1 and len(joints := sets.pop()) * len(bodies) == len(names):
            # A body has two wrists and three spine joints, but only one nose.
            named = pattern == _OWNED[0] or all(map(_BODY_NAME.fullmatch, bodies))
            proven = named or any(map(_SINGLE.fullmatch, joints))
            if proven and (len(joints) > 1 or pattern == _OWNED[0]) and not any(map(_NO_BODY.search, bodies)):
                return bodies
    return {}


def _bare(names: Sequence[str]) -> Sequence[str]:
    """Without a number or a shared word (`0_nose`, `pose_nose`, `nose_p`), if that makes every name a known one."""
    if all(map(standard_name, names)):
        return names
    for pattern in (r"^\d+[\W_]*|[\W_]+\d+$", r"^[^\W_]+[\W_]+", r"[\W_]+[^\W_]+$"):
        cut = {match[0].lower() if (match := re.search(pattern, name)) else "" for name in names}
        short = [re.sub(pattern, "", name) for name in names]
        shared = len(cut) == 1 and cut.pop().strip("_ .-") not in ("left", "right", "l", "r")
        if (shared or r"\d" in pattern) and len(set(short)) == len(short) and all(map(standard_name, short)):
            return short
    return names


def are_pixels_and_scores(points: np.ndarray) -> bool:
    """Of `(points, 3)`. Some networks' scores pass 1, but none comes near the size of a body in pixels."""
    return bool(np.ptp(points[:, :2], axis=0).min() > 20 and np.abs(points[:, 2]).max() < 12)


def fitting_sizes(length: int, options: ReadOptions) -> list[int]:
    """How many values a joint may have, for a flat pose of `length` values to be of the given or a known layout."""
    given = given_layout(options.layout)
    counts = (
        {len(given.joints)} if given else {len(get_layout(name).joints) for name, known in KNOWN.items() if known.dims}
    )
    return [size for size in (3, 2, 4) if length / size in counts]


def is_miscounted(values: np.ndarray, size: int) -> bool:
    """Whether flat poses `(rows, values)` that divide into pairs are really triples, or the reverse.

    66 numbers are MediaPipe's 33 joints in 2D, but also 22 in 3D. A coordinate is like that of the next joint.
    """
    if size not in (2, 3) or values.shape[1] % 6:
        return False
    sample = np.nan_to_num(values[:200].astype(float), posinf=0, neginf=0)
    own, other = (np.abs(sample[:, lag:] - sample[:, :-lag]).mean() for lag in (size, 5 - size))
    return bool(other < 0.5 * own)


def values_of(points: np.ndarray, path: Path) -> str | None:
    """What the unnamed values `(rows, joints, values)` of a joint are, spelled like `xyzc`. None if in doubt."""
    size = points.shape[-1]
    seen = points[np.isfinite(points).all(axis=-1) & points.any(axis=-1)][:20_000].astype(float)
    if size == 2 or not len(seen):
        return {2: "xy", 3: "xyz", 4: "xyzc"}.get(size)
    low, high = seen.min(axis=0), seen.max(axis=0)
    scores = (low >= 0) & ((high <= 1.1) | ((high <= 3) & (seen % 1 == 0).all(axis=0)))
    if size == 3:
        if are_pixels_and_scores(seen):
            return "xyc"
        if (low >= 0).all() and (high <= 1.1).all() and points.shape[1] in (17, 18, 26):
            problem = "each joint's third value lies between 0 and 1, as its x and y do. It may be a score or a z."
            raise ask(path, problem, "columns", ["each=xyc", "each=yxc", "each=xyz"])
        return "xyz"
    if size == 4:
        return "xyzc" if scores[3] else "cxyz" if scores[0] else None
    if size in (7, 8):
        lengths = np.linalg.norm(seen[:, 3:7], axis=1)
        turns = ((np.abs(lengths - 1) < 0.02) | (lengths == 0)).all()
        return "xyz----c"[:size] if turns and (size == 7 or scores[7]) else None
    return None


def split_values(points: np.ndarray, each: str | None, path: Path) -> tuple[np.ndarray, np.ndarray | None]:
    """`(rows, joints, values)` as coordinates and confidences."""
    each = each or values_of(points, path)
    if not each or len(each) != points.shape[-1]:
        problem = f"each joint has {points.shape[-1]} values. Spell them, with c for a confidence and - to skip one."
        raise ask(path, problem, "columns", example="each=" + "xyzc"[: points.shape[-1]].ljust(points.shape[-1], "-"))
    with np.errstate(over="ignore"):
        points = points.astype(np.float32, copy=False)
    joints = points.take([each.index(axis) for axis in "xyz" if axis in each], axis=-1)
    return joints, points[..., each.index("c")] if "c" in each else None
