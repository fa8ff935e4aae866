"""Vicon's CSV: blocks such as Devices, Trajectories or Tracker's Objects, each with its own rate and header."""

import re
from collections.abc import Iterator
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.io.formats.mocap.markers import at_rate, marker_shape, read_markers, stated_rate
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.tables.coordinates import LENGTH_UNITS
from kinecue.io.text.cells import is_number
from kinecue.io.text.files import decode, listed
from kinecue.io.text.rows import SAMPLE_LINES, find_separator, split_rows
from kinecue.io.text.table_file import TableFile

_TITLE = re.compile(rb'\n[ "]*([A-Za-z][A-Za-z ]*+)[",;|\t ]*+(?=\n)')


def read(path: Path, options: ReadOptions) -> Iterator[Poses]:
    table = TableFile(path, options.sheet)
    first_line, last_line, start = _trajectories(table)
    separator = find_separator(start)
    rows = list(split_rows(start, separator, path, first_line))
    at = next((i for i, (_, cells) in enumerate(rows) if {"X", "TX"} & set(map(_axis, cells))), 0)
    if at < 2:
        raise KinecueError(f"{path}, line {first_line}: expected a rate, marker names and X, Y, Z below Trajectories.")
    rate = stated_rate(rows[0][1][0], path, "rate")
    axes = list(map(_axis, rows[at][1]))
    names = [cell.strip() for cell in rows[at - 1][1]] + [""] * len(axes)
    # Speeds are X' and X''. A trajectory without a label is `*7`.
    columns = (x for x in range(len(axes)) if axes[x : x + 3] == ["X", "Y", "Z"])
    markers = [(names[x], x) for x in columns if not re.fullmatch(r"(.*:)?(\*\d+)?", names[x])]
    # An object's name, as in `Global Angle bat:bat`, stands above the rotation that comes before its place.
    for x in (x for x in range(len(axes)) if axes[x : x + 3] == ["TX", "TY", "TZ"]):
        markers.append((next(filter(None, names[x::-1]), "").rpartition(":")[2], x))
    rows, units = rows[at + 1 :], None
    if rows and not is_number(rows[0][1][0]):
        units = next((cell.strip() for cell in rows.pop(0)[1] if cell.strip() in LENGTH_UNITS), None)
    shape = marker_shape(table, separator, rows, len(axes))._replace(last_line=last_line)
    for poses in at_rate(read_markers(shape, markers, {"frame": 0}, options), rate):
        yield poses._replace(format="vicon", units=units, usual_up="+z")


def _axis(cell: str) -> str:
    return cell.strip().upper()


def _trajectories(table: TableFile) -> tuple[int, int | None, str]:
    """The lines from the block's rate to its end, and the text of the first of them."""
    data = b"\n" + table.content().removeprefix(b"\xef\xbb\xbf")
    titles = list(_TITLE.finditer(data))
    names = [title[1].decode().strip() for title in titles]
    found = [name.lower() for name in names]
    if not (block := next((name for name in ("trajectories", "objects") if name in found), None)):
        raise KinecueError(f"{table.path}: this Vicon export has {listed(names)}, but no Trajectories. Export those.")
    own, *later = titles[found.index(block) :]
    start, end = own.end() + 1, later[0].start() if later else len(data)
    first_line = data.count(b"\n", 0, start)
    lines = data[start : min(end, start + 2**23)].split(b"\n", SAMPLE_LINES)[:SAMPLE_LINES]
    return first_line, data.count(b"\n", 0, end) if later else None, decode(b"\n".join(lines), table.path, first_line)
