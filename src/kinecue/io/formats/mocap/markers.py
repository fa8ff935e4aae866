"""What the tables of motion capture systems share: a header that says where each marker is, and an exact rate."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.tables.columns import Plan
from kinecue.io.tables.coordinates import Point
from kinecue.io.tables.header import Shape, shape_of
from kinecue.io.tables.reader import read_planned
from kinecue.io.text.cells import is_number, plain_number
from kinecue.io.text.rows import Row
from kinecue.io.text.table_file import TableFile


def marker_shape(table: TableFile, separator: str, rows: list[Row], width: int) -> Shape:
    """`rows` are the first rows of numbers."""
    if not rows:
        raise KinecueError(f"{table.path}: it holds no frames.")
    return shape_of(table, separator, [""] * width, rows)


def read_markers(
    shape: Shape, markers: Sequence[tuple[str, int]], clocks: dict[str, int], options: ReadOptions
) -> Iterator[Poses]:
    """`markers`: each one's name and the column of its x. `clocks`: the columns of `frame` and of `time` in seconds."""
    if not markers:
        raise KinecueError(f"{shape.table.path}: it has no positions of named markers. Export it with them.")
    names = list(shape.names)
    for role, column in clocks.items():
        names[column] = {"frame": "Frame", "time": "Time (s)"}[role]
    for name, x in markers:
        names[x : x + 3] = (f"{name} {axis}" for axis in "XYZ")
    points = [Point(name, (), {"x": x, "y": x + 1, "z": x + 2}) for name, x in markers]
    parts = read_planned(shape._replace(names=names), Plan(points, "xyz", clocks), options, ragged=True)
    return (poses._replace(notes=()) for poses in parts)


def stated_rate(cell: str, path: Path, name: str) -> float:
    if not (is_number(cell) and 0 < plain_number(cell) < 1e6):
        raise KinecueError(f"{path}: its {name} is {cell[:40]!r}, which is no number of frames a second.")
    return plain_number(cell)


def at_rate(parts: Iterator[Poses], rate: float) -> Iterator[Poses]:
    """Times are often rounded to milliseconds, while frames and rate are exact. They are used if the times agree."""
    agree = None
    for poses in parts:
        frames = poses.clock if poses.numbers is None else poses.numbers
        if agree is None:
            exact = poses.clock[0] + (frames - frames[0]) / rate
            agree = poses.rate is None or (poses.numbers is not None and np.abs(exact - poses.clock).max() < 0.6 / rate)
        yield poses._replace(clock=frames, rate=rate) if agree else poses
