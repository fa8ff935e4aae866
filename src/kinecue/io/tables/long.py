"""From a row for each joint to a row for each pose."""

import re
from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.questions import ask
from kinecue.core.skeletons.holistic import holistic_names
from kinecue.core.skeletons.layouts import given_layout
from kinecue.io.joints import MAX_JOINTS
from kinecue.io.options import ReadOptions
from kinecue.io.tables.parser import Block
from kinecue.io.text.files import listed

_MOST_IN_TURN = 150
_MOST_EMPTY = 200


def with_parts(rows: Block, words: dict[str, list[str]], path: Path) -> tuple[Block, list[str]]:
    """The rows, and the joints' names. Holistic's tables number the joints of the pose, face and hands each from 0."""
    parts, joints = words.get("part", []), words.get("joint", [])
    if len(parts) < 2 or not any(re.search("(?i)pose|face|world|body", part) for part in parts):
        return rows, joints  # Left and right hands alone are two bodies.
    if joints:
        pairs, codes = np.unique(rows.roles["part"] * np.int64(len(joints)) + rows.roles["joint"], return_inverse=True)
        names = [f"{parts[pair // len(joints)]} {joints[pair % len(joints)]}" for pair in pairs[:MAX_JOINTS].tolist()]
        if len(pairs) <= MAX_JOINTS and holistic_names(names):
            return rows._replace(roles=rows.roles | {"joint": codes}), names
    if not any(re.search("(?i)pose|face|world", part) for part in parts):
        return rows, joints
    raise KinecueError(f"{path}: its rows mix {listed(sorted(parts))}. Save each in a file of its own.")


def pivot(rows: Block, path: Path, options: ReadOptions) -> tuple[Block, bool]:
    """Values as `(poses, joints, columns)`, in the order in which poses begin, and whether poses differ in joints."""
    count = len(rows.lines)
    frames = rows.roles.get("frame", rows.roles.get("time"))
    joints, bodies = rows.roles.get("joint"), rows.roles.get("body", np.zeros(count, dtype=np.int32))
    if frames is not None and "frame" not in rows.roles and len(np.unique(frames)) > 0.6 * count:
        frames = None  # Each joint was stamped as it was written.
    changes = np.diff(bodies, prepend=-1) != 0
    if joints is None:
        starts = None if frames is None else changes | (np.diff(frames, prepend=np.inf) != 0)
        joints = _in_turn(rows, starts, path, options)
    if frames is None:
        poses = np.cumsum(changes | (np.diff(joints, prepend=0) <= 0)) - 1
    else:
        poses = _numbered(frames, bodies, _occurrence(_numbered(frames, bodies, joints)))
    firsts = np.unique(poses, return_index=True)[1]
    size = int(joints.max()) + 1
    if size > MAX_JOINTS or len(firsts) * size > _MOST_EMPTY * count:
        raise ask(path, f"its rows name {size} joints that seldom recur.", "columns", example="joint=2")
    values = np.full((len(firsts), size, rows.values.shape[1]), np.nan, dtype=np.float32)
    values[poses, joints] = rows.values
    sizes = np.bincount(poses)
    if len(sizes) > 2 and sizes[-1] < size and (sizes[:-1] == size).all():
        place = f"{path}, line {rows.lines[-1]}"
        raise KinecueError(f"{place}: the last pose has {sizes[-1]} of {size} joints. The file is cut short.")
    roles = {role: column[firsts] for role, column in rows.roles.items()}
    if frames is None:
        roles.pop("frame", None)
    return Block(values, roles, rows.lines[firsts]), bool((sizes < size).any())


def _numbered(*keys: np.ndarray) -> np.ndarray:
    """The same number for rows with the same keys, counted in order of appearance."""
    order = np.lexsort(keys[::-1])
    new = np.concatenate([[True], np.any([np.diff(key[order]) != 0 for key in keys], axis=0)])
    numbers = np.empty(len(order), dtype=int)
    numbers[order] = np.argsort(np.argsort(order[new], kind="stable"), kind="stable")[np.cumsum(new) - 1]
    return numbers


def _occurrence(groups: np.ndarray) -> np.ndarray:
    """For each row, how many of its group came before it. A joint's second row in a frame is a second body's."""
    order = np.argsort(groups, kind="stable")
    result = np.empty(len(groups), dtype=int)
    result[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return result


def _in_turn(rows: Block, starts: np.ndarray | None, path: Path, options: ReadOptions) -> np.ndarray:
    """Joints where no column names them: each pose lists them all, in one order."""
    count = len(rows.lines)
    edges = np.append(np.flatnonzero(starts), count) if starts is not None else np.array([0, count])
    runs = np.diff(edges)
    if layout := given_layout(options.layout):
        size = len(layout.joints)
    else:
        size = _period(rows.values, path) if starts is None else int(runs[: max(len(runs) - 1, 1)].min())
    if len(uneven := np.flatnonzero(runs % size)):
        last = rows.lines[edges[uneven[0] + 1] - 1]
        raise KinecueError(
            f"{path}, line {last}: a pose has {runs[uneven[0]] % size} of {size} joints, and no column says which. "
            "The file is cut short or damaged."
        )
    return np.arange(count) % size


def _period(values: np.ndarray, path: Path) -> int:
    """A joint lies near where it was one frame ago, and that is much nearer than any other joint."""
    sample = np.nan_to_num(values[:4000, :2].astype(float), posinf=0, neginf=0)
    lags = range(1, min(_MOST_IN_TURN, len(sample) // 2) + 1)
    distances = np.array([np.abs(sample[lag:] - sample[:-lag]).mean() for lag in lags])
    if len(distances) > 2:
        size = int(np.argmax(distances <= 1.2 * distances.min())) + 1
        if size > 1 and distances[size - 1] < 0.5 * np.median(distances):
            return size
    problem = "it has one x and y in each row, and neither a column nor --layout says where a frame ends."
    raise ask(path, problem, "columns", example="frame=1,joint=2")
