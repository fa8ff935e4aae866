"""A take as the page plays it: an outline at once, and then only the frames near the playhead."""

import threading
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np

from kinecue.core.recording import Recording
from kinecue.core.skeletons.axes import UP_AXES, infer_up
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import KNOWN
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.reading import read_recording
from kinecue.studio.motion import curve

FRAMES_A_REQUEST = 512
MOST_CURVES = 16
_SAMPLE = 200


def figure(layout: Layout, joints: np.ndarray, up: str | None) -> dict[str, Any]:
    """What the page needs to draw poses like `(frames, joints, dims)`."""
    bones = [layout.indices(bone) for bone in layout.bones]
    shoulders = [joint for side in ("left", "right") for joint in layout.part(f"arm_{side}")[:1]]
    if len(shoulders) == 2 and not layout.part("trunk"):
        bones.append(layout.indices(shoulders))
    dims, known = joints.shape[-1], KNOWN.get(layout.name)
    up = up or infer_up(joints, layout) or (known and known.up)
    if not up or up not in UP_AXES[: 2 * dims]:
        up = "-y" if dims == 2 else "+y"
    return {"joints": layout.joints, "dims": dims, "bones": bones, "up": up}


class Playback:
    """Keeps the take that was last asked for in memory, until its file changes."""

    def __init__(self, reading: ReadOptions) -> None:
        self._reading = reading
        self._lock = threading.Lock()
        self._held: tuple[object, Recording] | None = None

    def recording(self, path: Path) -> Recording:
        status = path.stat()
        version = (path, status.st_mtime_ns, status.st_size)
        with self._lock:
            if self._held is None or self._held[0] != version:
                self._held = None  # Two long takes need not be in memory together.
                self._held = version, read_recording(path, self._reading)
            return self._held[1]

    def outline(self, path: Path) -> dict[str, Any]:
        recording = self.recording(path)
        bodies = recording.bodies
        sample = recording.joints[:: max(1, len(recording.times) // _SAMPLE), 0]
        return {
            "duration": recording.duration,
            "fps": recording.fps,
            "layout": recording.layout.name,
            "figure": figure(recording.layout, sample, recording.up),
            "bodies": bodies,
            "curves": [b64encode(curve(recording, body).tobytes()).decode() for body in bodies[:MOST_CURVES]],
            "parts": recording.times[::FRAMES_A_REQUEST].tolist(),
        }

    def part(self, path: Path, number: int) -> dict[str, Any]:
        """The frames from the `number`-th time in the outline's `parts`. Joints are little-endian float32."""
        part = self.recording(path).slice(number * FRAMES_A_REQUEST, (number + 1) * FRAMES_A_REQUEST)
        joints = b64encode(part.joints.astype("<f4").tobytes()).decode()
        return {"times": part.times.tolist(), "bodies": part.body_ids.tolist(), "joints": joints}
