"""NTU RGB+D `.skeleton`: a count of frames, then for each a count of bodies, and for each body its id and joints."""

from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layouts import get_layout
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.files import read_text
from kinecue.io.text.numbers import number_rows

FPS = 30.0
_JOINTS, _VALUES = 25, 12


def read(path: Path, options: ReadOptions) -> Poses:
    numbered = [(number, line) for number, line in enumerate(read_text(path).splitlines(), 1) if line.strip()]
    numbers, lines = [number for number, _ in numbered], [line for _, line in numbered]

    def count(at: int, what: str, only: int | None = None) -> int:
        text = lines[at].strip() if at < len(lines) else ""
        if not (text.isdecimal() and len(text) < 10) or (only and int(text) != only):
            found = f"found {text[:40]!r}" if text else "the file ends"
            line = numbers[min(at, len(lines) - 1)] if lines else 1
            raise KinecueError(
                f"{path}, line {line}: expected {what}, but {found}. It is cut short or not NTU's format."
            )
        return int(text)

    at, frames, ids, starts = 1, [], [], []
    for frame in range(count(0, "the number of frames")):
        bodies, at = count(at, "the number of bodies"), at + 1
        for _ in range(bodies):
            count(at + 1, f"{_JOINTS} joints", _JOINTS)
            starts.append(at + 2)
            ids.append(lines[at].split()[0][:40])  # As text: the ids are too long for a float to tell apart.
            at += 2 + _JOINTS
        frames += [frame] * max(bodies, 1)
        ids += [] if bodies else [""]
    if at != len(lines):
        problem = "the file ends inside a frame" if at > len(lines) else "more frames follow than line 1 says"
        raise KinecueError(f"{path}, line {numbers[min(at, len(lines) - 1)]}: {problem}. It is cut short or damaged.")
    rows = [row for start in starts for row in range(start, start + _JOINTS)]
    values = np.full((len(ids), _JOINTS, _VALUES), np.nan, dtype=np.float32)
    found = number_rows([lines[row] for row in rows], _VALUES, path, [numbers[row] for row in rows])
    values[np.array(ids, dtype=str) != ""] = found.reshape(-1, _JOINTS, _VALUES)
    joints, clock, layout = values[..., :3].copy(), np.array(frames, dtype=float), get_layout("kinect-v2")
    return Poses("ntu", joints, clock, options.fps or FPS, layout, np.array(ids), values[..., -1], "+y", units="m")
