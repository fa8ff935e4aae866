"""The `labels` folder of Ultralytics' `save_txt`: a file for each frame, and in it a line for each body.

A line is the class, the box, each keypoint's x, y and perhaps score, then perhaps the box's score and the track's id.
Places are shares of the picture's width and height. A frame with nobody has no file.
"""

from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layouts import given_layout
from kinecue.io.folders import one_video
from kinecue.io.joints import identify
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.files import read_text
from kinecue.io.text.numbers import number_rows

_BOX = 5
_MOST_EMPTY = 200_000


def read_folder(path: Path, options: ReadOptions) -> Poses:
    files = one_video(path, ".txt")
    first = min(files[0][0], 1)  # The frames of a video are numbered from 1.
    if (frames := files[-1][0] - first + 1) > len(files) + _MOST_EMPTY:
        raise KinecueError(f"{path}: its files are not numbered as the frames of one video.")
    by_width: dict[int, list[tuple[int, str, Path, int]]] = {}
    for frame, file in files:
        for number, line in enumerate(read_text(file).splitlines(), 1):
            if line.strip():
                by_width.setdefault(len(line.split()), []).append((frame - first, line, file, number))
    if not by_width:
        raise KinecueError(f"{path}: it holds no frames.")
    tables = {width: _numbers(lines, width) for width, lines in by_width.items()}
    count, size = _keypoints(max(tables.values(), key=len), options)
    parts = []
    for width, table in tables.items():
        if not (count and 0 <= (extra := width - _BOX - count * size) <= 2):
            _, _, file, number = by_width[width][0]
            raise KinecueError(f"{file}, line {number}: its {width} numbers are not a class, a box and the keypoints.")
        points = table[:, _BOX : width - extra].reshape(-1, count, size).astype(np.float32)
        ids = table[:, -1].astype(int).astype(str) if extra and _are_ids(table[:, -1]) else np.full(len(table), "")
        parts.append((np.array([line[0] for line in by_width[width]]), points, ids))
    nobody = np.setdiff1d(np.arange(frames), np.concatenate([part[0] for part in parts]))
    parts.append((nobody, np.full((len(nobody), count, size), np.nan, np.float32), np.full(len(nobody), "")))
    clock, points, ids = map(np.concatenate, zip(*parts, strict=True))
    poses = Poses("ultralytics", points[..., :2], clock + 0.0, ids=ids, confidence=points[..., 2] if size > 2 else None)
    joints = identify([str(i) for i in range(count)], 2, path, options, ("coco-17", "mediapipe-hand"))
    return joints.arrange(poses.rows(np.argsort(clock, kind="stable")))


def _numbers(lines: list[tuple[int, str, Path, int]], width: int) -> np.ndarray:
    try:
        return number_rows([line[1] for line in lines], width, "")
    except KinecueError:
        return np.concatenate([number_rows([text], width, file, [number]) for _, text, file, number in lines])


def _are_ids(values: np.ndarray) -> bool:
    return bool(((values % 1 == 0) & (values >= 1) & (values < 2**53)).all())


def _keypoints(table: np.ndarray, options: ReadOptions) -> tuple[int, int]:
    """How many keypoints a line has, and how many values each: the reading that puts more of them inside their box."""
    values, layout = table.shape[1] - _BOX, given_layout(options.layout)
    # After pairs, an id that follows a score would be one more point.
    counts = {3: values // 3, 2: (values - (values > 0 and _are_ids(table[:, -1]))) // 2}

    def inside(size: int) -> float:
        points = table[:500, _BOX : _BOX + counts[size] * size].reshape(len(table[:500]), -1, size)[..., :2]
        near = (np.abs(points - table[:500, None, 1:3]) <= 0.6 * table[:500, None, 3:5]).all(axis=-1)
        return float((near | ~points.any(axis=-1)).mean())

    if values < 3:
        return 0, 2
    size = max([size for size in counts if layout and counts[size] == len(layout.joints)] or counts, key=inside)
    return counts[size], size
