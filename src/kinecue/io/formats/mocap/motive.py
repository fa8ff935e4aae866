"""OptiTrack Motive's CSV: a line of settings, then rows that give each column's type, name, quantity and axis."""

import re
from collections.abc import Iterator
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.io.formats.mocap.markers import at_rate, marker_shape, read_markers, stated_rate
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.rows import find_separator, split_rows
from kinecue.io.text.table_file import TableFile

_UNITS = {"meters": "m", "centimeters": "cm", "millimeters": "mm"}
_UNLABELLED = re.compile(r"(?i)unlabell?ed\b.*|unlabell?ed_.*|marker_\d{3,}")


def read(path: Path, options: ReadOptions) -> Iterator[Poses]:
    table = TableFile(path, options.sheet)
    separator = find_separator(text := table.head())
    rows = list(split_rows(text, separator, path))
    lower = [[cell.strip().lower() for cell in cells] for _, cells in rows[:30]]
    top = next((i for i, cells in enumerate(lower) if cells[0] == "format version"), 0)
    at = next((i for i, cells in enumerate(lower) if cells[0] == "frame"), 0)
    if at < top + 4:
        raise KinecueError(f"{path}: expected Motive's rows of types, names and axes above the frames.")
    facts, axes = dict(zip(lower[top][::2], lower[top][1::2], strict=False)), lower[at]
    types, names, quantities = (row + [""] * len(axes) for row in (lower[top + 1], rows[top + 2][1], lower[at - 1]))
    found: dict[str, list[tuple[str, int]]] = {}
    for x in range(len(axes)):
        if axes[x : x + 3] == ["x", "y", "z"] and quantities[x] == "position":
            name = names[x].strip()
            found.setdefault("unlabelled" if _UNLABELLED.fullmatch(name) else types[x], []).append((name, x))
    if "bone" in found and facts.get("coordinate space") == "local":
        raise KinecueError(f"{path}: each bone is placed from its parent. Export it with Global coordinates.")
    # Older versions write `Ada_Hip` for `Ada:Hip`.
    bones = [(name if ":" in name else ":".join(name.rsplit("_", 1)), x) for name, x in found.get("bone", [])]
    markers = found.get("marker") or found.get("rigid body marker") or found.get("bone marker", [])
    chosen = bones or [*found.get("rigid body", []), *markers] or found.get("unlabelled", [])
    rate = stated_rate(facts.get("export frame rate") or facts.get("capture frame rate", ""), path, "Export Frame Rate")
    shape = marker_shape(table, separator, rows[at + 1 :], len(axes))
    clocks = {"frame": 0} | ({"time": 1} if axes[1:] and axes[1].startswith("time") else {})
    for poses in at_rate(read_markers(shape, chosen, clocks, options), rate):
        yield poses._replace(format="motive", units=_UNITS.get(facts.get("length units", "")), usual_up="+y")
