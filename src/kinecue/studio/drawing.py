"""A recording as the page draws it: an outline at once, and then only the frames near the playhead."""

from base64 import b64encode
from typing import Any

import numpy as np

from kinecue.core.recording import Recording, Skeleton
from kinecue.core.skeletons.axes import likely_up
from kinecue.studio.motion import curve

FRAMES_A_REQUEST = 512
MOST_CURVES = 16
_SAMPLE = 200


def figure(skeleton: Skeleton, joints: np.ndarray) -> dict[str, Any]:
    """What the page needs to draw poses like `(frames, joints, dims)`."""
    layout = skeleton.layout
    bones = [layout.indices(bone) for bone in layout.bones]
    shoulders = [joint for side in ("left", "right") for joint in layout.part(f"arm_{side}")[:1]]
    if len(shoulders) == 2 and not layout.part("trunk"):
        bones.append(layout.indices(shoulders))
    up = likely_up(joints, layout, skeleton.up)
    return {"joints": layout.joints, "dims": skeleton.dims, "bones": bones, "up": up}


def outline(recording: Recording) -> dict[str, Any]:
    bodies = recording.bodies
    frames, slots = np.nonzero(recording.body_ids != "")
    step = 1 + len(frames) // _SAMPLE
    return {
        "duration": recording.duration,
        "fps": recording.fps,
        "figure": figure(recording.skeleton, recording.joints[frames[::step], slots[::step]]),
        "bodies": bodies,
        "curves": [b64encode(curve(recording, body).tobytes()).decode() for body in bodies[:MOST_CURVES]],
        "parts": recording.times[::FRAMES_A_REQUEST].tolist(),
    }


def part(recording: Recording, number: int) -> dict[str, Any]:
    """The frames from the `number`-th time in the outline's `parts`."""
    frames = recording.slice(number * FRAMES_A_REQUEST, (number + 1) * FRAMES_A_REQUEST)
    return {"times": frames.times.tolist(), "bodies": frames.body_ids.tolist(), "joints": encoded(frames.joints)}


def encoded(joints: np.ndarray) -> str:
    """Little-endian float32, in base64."""
    return b64encode(joints.astype("<f4").tobytes()).decode()
