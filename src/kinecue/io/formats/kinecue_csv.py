"""A short cut for a small, clean file in Kinecue's own format, with a known layout.

Importing and running the general reader of tables would take as long as the rest of `kinecue detect` on a short take.
Anything in the least unusual is left to it, errors included.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kinecue.core.arrays import median
from kinecue.core.skeletons.layouts import KNOWN, layout_from_names
from kinecue.io.clock import SHORTEST_STEP
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.rows import SMALL_BYTES


def read(path: Path, options: ReadOptions) -> Poses | Iterator[Poses]:
    plain = not (options.columns or options.time_unit) and path.stat().st_size <= SMALL_BYTES
    if plain and (poses := _read_clean(path.read_bytes())):
        return poses
    from kinecue.io.tables import reader

    return reader.read(path, options)


def _read_clean(data: bytes) -> Poses | None:
    text = data.decode("ascii", "replace")
    header, _, rest = (text.replace("\r\n", "\n") if "\r" in text else text).partition("\n")
    names, body = re.findall(r",(\w+)_x", header[:4096]), header.startswith("time,body,")
    axes = "xyz" if header.endswith("_z") else "xy"
    expected = ["time", *["body"] * body, *(f"{name}_{axis}" for name in names for axis in axes)]
    if header != ",".join(expected) or not rest.endswith("\n") or not rest[0].isdecimal():
        return None
    if (layout := layout_from_names(names)).name not in KNOWN:
        return None
    lines = rest.replace(",,", ",nan,").replace(",,", ",nan,").replace(",\n", ",nan\n").split("\n")[:-1]
    fields = [("time", "f8"), *[("body", "O")] * body, ("joints", "f4", (len(names), len(axes)))]
    try:
        table = np.loadtxt(lines, dtype=fields, delimiter=",", comments=None, ndmin=1)
    except ValueError:
        return None
    clock, ids = table["time"], set(table["body"]) if body else set()
    steps = np.diff(clock)
    in_seconds = np.isfinite(clock).all() and (steps > 0).any() and SHORTEST_STEP <= median(steps[steps > 0]) < 0.2
    if (
        len(table) < len(lines)
        or not in_seconds
        or not all(re.fullmatch(r"(?!(?i:null)$)\w{1,40}", each) for each in ids)
    ):
        return None
    bodies = np.where(table["body"] == "nan", "", table["body"]).astype(str) if body else None
    notes = ("time is 'time', in s", *["body is 'body'"] * body)
    joints, numbers = np.ascontiguousarray(table["joints"]), np.arange(2, len(lines) + 2)
    return Poses("kinecue", joints, clock.copy(), 1.0, layout, bodies, lines=numbers, notes=notes)
