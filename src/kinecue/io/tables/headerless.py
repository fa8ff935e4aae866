"""Joints among columns whose names say nothing. A reading is taken only if no other fits."""

from itertools import groupby
from pathlib import Path

import numpy as np

from kinecue.core.questions import ask
from kinecue.core.skeletons.anatomy import standard_name
from kinecue.core.skeletons.layouts import KNOWN, get_layout, given_layout
from kinecue.io.joints import is_miscounted, values_of
from kinecue.io.options import ReadOptions
from kinecue.io.tables.coordinates import Point
from kinecue.io.tables.header import Shape
from kinecue.io.text.cells import is_clock, is_missing, number


def unnamed_columns(
    shape: Shape, columns: list[int], chosen: dict[str, str], path: Path, options: ReadOptions
) -> tuple[list[Point], dict[str, int]]:
    """The joints among `columns`, and the roles of those before and after them."""
    cells = {column: [row[column] for _, row in shape.sample] for column in columns}
    filled = {column: [cell for cell in cells[column] if not is_missing(cell)] for column in columns}
    text = [
        column for column in columns if np.isnan([_number(cell, shape.mark) for cell in filled[column][:9]] or 0).all()
    ]
    clocks = [column for column in text if is_clock(filled[column][0])]
    labels = [column for column in text if column not in clocks and not standard_name(filled[column][0])]
    columns = [column for column in columns if column not in text]
    if columns and not filled[columns[-1]] and "joints" not in chosen:
        columns.pop()  # A separator at the end of each row.
    values = np.array([[_number(cell, shape.mark) for cell in cells[column]] for column in columns]).T

    # Joints may be named in a line above, once or over each value, or inside every row.
    said = (shape.above, [filled[column][0].strip() for column in text])
    names = max(([name for name, _ in groupby(filter(standard_name, cells))] for cells in said), key=len)
    readings = _readings(values, len(names), chosen, path, options) if columns else []
    readings = [reading for reading in readings if reading[1] == len(names)] or readings
    if len(readings) != 1:
        problem = (
            f"no header names x and y columns, and the {len(columns)} columns of numbers from line {shape.first_line} "
            f"on fit {'several layouts' if readings else 'no known layout'}. For long rows: frame=1,joint=2,x=3,y=4."
        )
        raise ask(path, problem, "columns", example="time=1,joints=2-76,each=xyz")
    lead, count, each = readings[0]
    starts = range(lead, lead + count * len(each), len(each))
    names = names if len(names) == count else list(map(str, range(count)))
    places = ({axis: columns[start + i] for i, axis in enumerate(each) if axis != "-"} for start in starts)
    points = [Point(name, (), axes) for name, axes in zip(names, places, strict=True)]
    roles = {"time": clocks[0]} if clocks else {}
    if len(labels) == 1 or (starts.stop == len(columns) - 1 and filled[columns[-1]]):
        roles["label"] = labels[0] if len(labels) == 1 else columns[-1]
    for column, series in zip(columns[:lead], values.T, strict=False):
        steps = np.diff(series)
        if (steps >= 0).all() and np.count_nonzero(steps) > len(steps) / 8:
            roles.setdefault("frame" if (steps % 1 == 0).all() and steps[steps > 0].min() == 1 else "time", column)
        elif any(len(set(cells[roles[role]])) < len(series) for role in ("time", "frame") if role in roles):
            roles.setdefault("body", column)
    return points, roles


def _number(cell: str, mark: str) -> float:
    try:
        return number(cell, mark)
    except ValueError:
        return np.nan  # It is refused, with its line, when the rows are read.


def _readings(
    values: np.ndarray, named: int, chosen: dict[str, str], path: Path, options: ReadOptions
) -> list[tuple[int, int, str]]:
    """Each way to read `(rows, columns)`: the columns before the joints, how many joints, and their values."""
    width = values.shape[1]
    with np.errstate(invalid="ignore"):
        steps = np.diff(values, axis=0)
        whole = ~(values % 1 > 0).any(axis=0)
    filled = (np.abs(values) > 0).any(axis=0)
    counters = whole | ~(steps < 0).any(axis=0)
    most_lead = int(np.argmin([*counters[:4], False]))
    least_lead = int(len(steps) > 3 and (steps[:, 0] > 0).all() and width not in (2 * named, 3 * named))
    while (~whole[:most_lead]).sum() > 1:  # A table has one clock with fractions. The rest is a joint on its way.
        most_lead -= 1
    margins = [(lead, end) for lead in range(least_lead, most_lead + 1) for end in range(1 + int(whole[-1]))]
    layouts = [given] if (given := given_layout(options.layout)) else [get_layout(name) for name in KNOWN]
    usual_dims = {name: known.dims for name, known in KNOWN.items() if known.dims or not given}
    sizes = {(len(each.joints), dims) for each in layouts for dims in usual_dims.get(each.name, (2, 3))}
    sizes |= {(named, 2), (named, 3)} if named > 1 else set()
    readings = []
    for lead, end in [(0, 0)] if "joints" in chosen else margins:
        for size in [len(chosen["each"])] if "each" in chosen else (2, 3, 4, 7, 8):
            count, rest = divmod(width - lead - end, size)
            said = "each" in chosen and "joints" in chosen
            if rest or count < 1 or not (said or any(count == joints for joints, _ in sizes)):
                continue
            if not (given or "each" in chosen) and is_miscounted(values[:, lead : width - end], size):
                continue
            each = chosen.get("each") or values_of(values[:, lead : width - end].reshape(-1, count, size), path)
            if not each or not (said or (count, 2 + ("z" in each)) in sizes):
                continue
            # Tracking states among fractions show that the columns were counted off wrongly.
            places = np.array([axis in "xyz" for axis in each] * count) & filled[lead : width - end]
            if said or len(set(whole[lead : width - end][places])) < 2 or len(values) < 5:
                readings.append((lead, count, each))
    return readings
