"""What a table's columns mean, from `--columns`, their names or, without names, their values."""

import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from kinecue.core.errors import KinecueError, warn
from kinecue.core.skeletons.anatomy import squash, standard_name
from kinecue.io.clock import is_frame, is_time, split_unit
from kinecue.io.options import ReadOptions
from kinecue.io.tables.coordinates import Point, find_points, main_set
from kinecue.io.tables.header import JOINT_COLUMN, Shape
from kinecue.io.text.cells import is_clock, is_missing, is_number, plain_number, words
from kinecue.io.text.rows import column_map, find_column

ROLES = ("time", "frame", "body", "label", "joint")
BODY_COLUMN = re.compile(
    "(body|person|people|track|tracking|skeleton|user|player|actor|instance|human)(id|idx|index|no|num|number)?"
)
LABEL_COLUMN = re.compile(
    "(label|class|action|activity|gesture|behaviou?r|exercise|annotation)s?(name|label|id|class)?"
)
_HAND_COLUMN = re.compile("handedness|hand(label|type|side)?|side|hand(id|idx|index|no)")
_KIND_COLUMN = re.compile("(landmark|keypoint)?(type|kind|set|group|source|model)")


class Plan(NamedTuple):
    points: list[Point]
    """One for each joint of a wide table, and one in all for a long table."""
    axes: str
    """`xy` or `xyz`, and `c` after them if there are confidences."""
    roles: dict[str, int]
    """The columns of those `ROLES` that the table has, and of the `part` that a long table's joint is numbered in."""
    is_long: bool = False

    @property
    def dims(self) -> int:
        return len(self.axes.rstrip("c"))

    @property
    def values(self) -> list[int]:
        """The columns of the coordinates, joint by joint, and then those of the confidences."""
        columns = [point.columns[axis] for point in self.points for axis in self.axes[: self.dims]]
        return columns + [point.columns["c"] for point in self.points if "c" in self.axes]


def make_plan(shape: Shape, path: Path, options: ReadOptions) -> Plan:
    chosen = column_map(options.columns)
    given = _given_roles(chosen, shape.names, path)
    span = _span(chosen.get("joints"), shape.names, path)
    names = [name if i in span and i not in given.values() else "" for i, name in enumerate(shape.names)]
    points, lacking = find_points(names)
    roles = _named_roles(shape, {column for point in points for column in point.columns.values()})
    if "x" in chosen or "y" in chosen:
        found = {
            key[0]: find_column(chosen.get(key, "none"), shape.names, path) for key in ("x", "y", "z", "confidence")
        }
        points, lacking = [Point("", (), {axis: i for axis, i in found.items() if i is not None})], []
    elif not points or "each" in chosen:
        from kinecue.io.tables.headerless import unnamed_columns

        if lacking and "each" not in chosen:
            _check(lacking, "xy", shape, path)
        taken = {*roles.values(), *given.values()}
        columns = [column for column in span if column not in taken]
        points, guessed = unnamed_columns(shape, columns, chosen, path, options)
        lacking, roles = [], guessed | roles
    points, rivals = main_set(points)
    if rivals:
        used, other = (shape.names[each[0].columns["x"]] for each in (points, rivals))
        warn(f"{path}: it has several sets of coordinates. Read {used}, not {other}; --columns joints=N-M chooses.")
    axes = "xyz" if 2 * sum("z" in point.columns for point in points) >= len(points) else "xy"
    stems = {point.name.rstrip("0123456789") for point in points if point.name[-1:].isdecimal()}
    lacking = [
        point
        for point in lacking
        if point.space == points[0].space and (standard_name(point.name) or point.name.rstrip("0123456789") in stems)
    ]
    if len(points) > 10 and axes == "xyz":  # A lone flat point among joints is something else, such as a lean.
        points = [point for point in points if "z" in point.columns or standard_name(point.name) or stems]
    _check(points + lacking, axes, shape, path)
    roles = {role: column for role, column in (roles | given).items() if column is not None}
    if len(points) > 1:
        roles.pop("joint", None)
    elif "joint" not in given:
        roles = _long_roles(shape, roles)
    return Plan(points, axes + "c" * all("c" in point.columns for point in points), roles, len(points) == 1)


def _check(points: list[Point], axes: str, shape: Shape, path: Path) -> None:
    for point in points:
        if missing := [axis for axis in axes if axis not in point.columns]:
            name = shape.names[min(point.columns.values(), default=0)]
            raise KinecueError(
                f"{path}: column {name!r} has no {missing[0]} beside it. Add it, or leave the joint out."
            )


def _given_roles(chosen: dict[str, str], names: list[str], path: Path) -> dict[str, int | None]:
    """One `--columns` serves recordings and their labels. With `start`, its `label` and `body` mean the labels'."""
    roles = {role: chosen[role] for role in ROLES if role in chosen}
    label = roles.get("label", "none")
    if "start" in chosen:
        roles = {role: value for role, value in roles.items() if role not in ("label", "body")}
    elif not label.isdecimal() and squash(label) not in ("none", *map(squash, names)):
        del roles["label"]
    return {role: find_column(value, names, path) for role, value in roles.items()}


def _span(spec: str | None, names: list[str], path: Path) -> range:
    if spec is None:
        return range(len(names))
    first, _, last = spec.partition("-")
    start, end = find_column(first, names, path), find_column(last or str(len(names)), names, path)
    if start is None or end is None or end <= start:
        raise KinecueError(f"{path}: --columns joints={spec} must be a range of columns, such as joints=2-76.")
    return range(start, end + 1)


def _values(shape: Shape, column: int) -> list[str]:
    return [cells[column].strip() for _, cells in shape.sample if not is_missing(cells[column])]


def _named_roles(shape: Shape, taken: set[int]) -> dict[str, int]:
    free = {i: name for i, name in enumerate(shape.names) if name and i not in taken}
    keys = {i: "".join(words(name)) for i, name in free.items()}
    # A plain `time` comes before `system time`, and both before a name that only mentions time.
    times = sorted((i for i in free if is_time(free[i])), key=lambda i: split_unit(free[i])[0] not in ("time", ""))
    times += [i for i in free if {"time", "timestamp"} & set(words(free[i])) and _rises(shape, i)]
    ids = [i for i in free if keys[i] == "id" and len(set(values := _values(shape, i))) <= len(values) / 2]
    candidates = {
        "time": sorted((i for i in times if _values(shape, i)), key=lambda i: not _rises(shape, i)),
        "frame": [i for i in free if is_frame(free[i]) and all(map(is_number, _values(shape, i) or [""]))],
        "body": [i for i in free if BODY_COLUMN.fullmatch(keys[i])]
        + sorted((i for i in free if _HAND_COLUMN.fullmatch(keys[i])), key=lambda i: keys[i].endswith(("x", "d", "o")))
        + ids,
        "label": [i for i in free if LABEL_COLUMN.fullmatch(keys[i])],
        "joint": sorted(
            (i for i in free if JOINT_COLUMN.fullmatch(keys[i])), key=lambda i: not _names_joints(shape, i)
        ),
    }
    return {role: columns[0] for role, columns in candidates.items() if columns}


def _names_joints(shape: Shape, column: int) -> bool:
    return any(map(standard_name, _values(shape, column)))


def _rises(shape: Shape, column: int) -> bool:
    values = _values(shape, column)
    if all(map(is_clock, values)):
        return len(set(values)) > 1
    if not all(map(is_number, values)):
        return False
    times = list(map(plain_number, values))
    return times == sorted(times) and times[0] < times[-1]


def _long_roles(shape: Shape, roles: dict[str, int]) -> dict[str, int]:
    """The joint's column changes with every row, and its cells are names or numbers."""

    def changes(column: int) -> bool:
        values = _values(shape, column)
        return sum(a != b for a, b in pairwise(values)) > 0.9 * (len(values) - 1) > 0

    loose = [i for i, name in enumerate(shape.names) if squash(name) in ("id", "idx", "index", "name", "label", "type")]
    loose = [i for i in loose if changes(i) and len(set(_values(shape, i))) < max(len(shape.sample), 140)]
    joint = roles.get("joint", loose[0] if loose else None)
    roles = {role: column for role, column in roles.items() if column != joint}
    for i, name in enumerate(shape.names):
        kinds = sorted(set(_values(shape, i))) if _KIND_COLUMN.fullmatch(squash(name)) and not changes(i) else []
        if i not in roles.values() and any(re.search("(?i)pose|face|world|body|hand", kind) for kind in kinds):
            roles.setdefault("part", i)
    if joint is None or max(map(len, _values(shape, joint)), default=99) > 60:
        return roles
    return roles | {"joint": joint}
