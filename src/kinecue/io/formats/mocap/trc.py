"""TRC marker files: a table, below three lines that give its rate, length and units."""

import re
from dataclasses import replace
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.io.formats.mocap.markers import at_rate
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.tables import reader
from kinecue.io.text.cells import is_number, plain_number
from kinecue.io.text.table_file import TableFile


def read(path: Path, options: ReadOptions) -> Poses:
    lines = [re.findall(r'[^\s;"]+', line.lower()) for line in TableFile(path).head().split("\n")[:20] if line.strip()]
    at = next((i for i, words in enumerate(lines[:-1]) if "datarate" in words), None)
    if at is None:
        raise KinecueError(f"{path}, line 2: expected DataRate, NumFrames and Units. This is not a TRC file.")
    facts = dict(zip(lines[at], lines[at + 1], strict=False))
    rate, frames = (
        plain_number(facts[key]) if is_number(facts.get(key, "")) else 0 for key in ("datarate", "numframes")
    )
    poses = Poses.join(list(reader.read(path, replace(options, time_unit="s"), ragged=True)))
    # Some writers give the last frame's number for the count, which may be one more.
    if len(poses.clock) < frames - 1 and poses.lines is not None:
        raise KinecueError(
            f"{path}, line {poses.lines[-1]}: it ends after {len(poses.clock)} of {frames:g} frames. The file is cut "
            "short. If that is meant, correct NumFrames in line 3."
        )
    if rate > 0 and poses.numbers is not None:
        poses = next(at_rate(iter([poses]), rate))
    return poses._replace(format="trc", units=facts.get("units"), usual_up="+y", notes=())
