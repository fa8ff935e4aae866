"""Finding joints among the names of a table's columns: `head_x`, `x3`, `HEAD (x)`, `joint3PositionX`."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kinecue.core.skeletons.anatomy import standard_name
from kinecue.core.skeletons.layouts import layouts_with
from kinecue.io.text.cells import words

LENGTH_UNITS = ("m", "cm", "mm", "px")
_CONFIDENCE = re.compile(
    "(tracking)?(state|status)|conf(idence)?(level)?|score|vis(ibility|ible)?|likelihood|prob(ability)?|[cvps]"
)
_GLUED = re.compile("(.+?)(position|orientation|rotation|confidence|visibility|(?:tracking)?state|score)")
_NO_PLACE = re.compile("rot(ation)?|ori(ent|entation)?|quat(ernion)?|vel(ocity)?|acc(el|eleration)?|angle|euler|bbox")
_SPACE = re.compile(
    "pos(ition)?|coords?|world|cam(era)?|norm(ali[sz]ed)?|pixels?|px|met(er|re)s|[cm]?m|colou?r|depth|image|screen"
)


class Point(NamedTuple):
    """The columns of one joint."""

    name: str
    """Empty where the columns are just x, y and z."""
    space: tuple[str, ...]
    """Words such as `world` or `mm`, which tell one set of coordinates from another."""
    columns: dict[str, int]
    """By `x`, `y`, `z`, and `c` for a confidence."""


def _parse(name: str) -> tuple[tuple[str, ...], str, bool]:
    """The rest of a name, its axis or `c`, and whether the axis stood apart. `index` ends in x, but not apart."""
    parts = words(re.sub(r"(?i)(?<![a-z\d])[23]d(?![a-z])", "", name))
    if axes := [i for i, part in enumerate(parts) if part in ("x", "y", "z", "w")]:
        return parts[: axes[-1]] + parts[axes[-1] + 1 :], parts[axes[-1]], True
    for cut in (2, 1):
        if len(parts) >= cut and _CONFIDENCE.fullmatch("".join(parts[-cut:])):
            return parts[:-cut], "c", True
    is_first = (len(parts) == 2 and parts[1].isdecimal()) or parts[:1] == ("visibility",)
    if is_first and _CONFIDENCE.fullmatch(parts[0]):
        return parts[1:], "c", True
    if parts and (glued := _GLUED.fullmatch(parts[-1])) and _CONFIDENCE.fullmatch(glued[2]):
        return (*parts[:-1], glued[1]), "c", True
    if parts and parts[-1][-1] in "xyzw":
        return (*parts[:-1], parts[-1][:-1]), parts[-1][-1], False
    return parts, "", False


def _own_name(name: str, axis: str, parts: tuple[str, ...]) -> str:
    """The joint's name as it is spelled, where it can be cut off whole: `spine1`, not `spine_1`."""
    cut = re.sub(rf"(?i)([\W_]+position)?[\W_]*{axis}\W*((?<=\W)([cm]?m|px)\W*)?$", "", name[:200].strip())
    return cut if words(cut) == parts else "_".join(parts)


def find_points(names: Sequence[str]) -> tuple[list[Point], list[Point]]:
    """The joints that have an x and a y, and those that lack one. Orientations and speeds are left out."""
    points: list[Point] = []
    open_points: dict[tuple[str, tuple[str, ...]], Point] = {}
    scores: dict[str, list[int]] = {}
    doubtful = set()
    for column, name in enumerate(names):
        parts, axis, apart = _parse(name)
        if parts and (glued := _GLUED.fullmatch(parts[-1])):
            parts = (*parts[:-1], *glued.groups())
        if not axis or any(map(_NO_PLACE.fullmatch, parts)):
            continue
        space = tuple(filter(_SPACE.fullmatch, parts))
        parts = tuple(part for part in parts if part not in space)
        key = "".join(parts)
        if axis == "c":
            scores.setdefault(key, []).append(column)
            continue
        if (key, space) not in open_points or axis in open_points[key, space].columns:
            points.append(Point(_own_name(name, axis, parts), space, {}))
            open_points[key, space] = points[-1]
        open_points[key, space].columns[axis] = column
        if not apart:
            doubtful.add(column)
    points = [point for point in points if "w" not in point.columns]
    whole = [point for point in points if "x" in point.columns and "y" in point.columns]
    seen: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for point in whole:
        key = "".join(words(point.name))
        if found := (scores.get(key) or (scores.get("", []) if len(whole) == 1 else []))[seen[key, point.space] :]:
            point.columns["c"] = found[0]
        seen[key, point.space] += 1
    lacking = (point for point in points if not {"x", "y"} <= set(point.columns))
    return whole, [point for point in lacking if doubtful.isdisjoint(point.columns.values())]


def main_set(points: list[Point]) -> tuple[list[Point], list[Point]]:
    """The joints to use, and those of an equally good set of coordinates: the most joints, then 3D, then the first."""
    sets: dict[tuple[str, ...], list[Point]] = {}
    for point in points:
        sets.setdefault(point.space, []).append(point)
    if len({point.name for point in points}) == len(points) and sum(len(each) == 1 for each in sets.values()):
        # These are no sets: a joint may simply be called `camera`.
        sets = {(): [point._replace(name=point.name or "_".join(point.space)) for point in points]}
    elif len({point.name for point in points}) == len(points) < 2 * len(sets.get((), ())):
        # Nor are a few markers among many: `L_MM` is on an ankle, and not in millimetres.
        sets = {(): [point._replace(name="_".join([point.name, *point.space])) for point in points]}

    def merit(members: list[Point]) -> tuple[int, bool]:
        return len(members), "z" in members[0].columns

    best, *others = sorted(sets.values(), key=merit, reverse=True)
    numbered = [point for point in best if point.name[-1:].isdecimal()]
    # Beside a tracker's numbered joints, a few named points are a box or a centre.
    if len(numbered) > 0.8 * len(best) and layouts_with(len(numbered), 2 + merit(best)[1]):
        kept = [point for point in best if point.name[-1:].isdecimal() or standard_name(point.name)]
    else:
        kept = best
    if 2 * sum(point.name.isdecimal() for point in kept) < len(kept):  # x1, y1, x2 and y2 are a box's corners.
        kept = [point for point in kept if not point.name.isdecimal()]
    if any(point.name for point in kept) and len(kept) > 2:
        kept = [point for point in kept if point.name]
    return kept, others[0] if others and merit(others[0]) == merit(best) else []
