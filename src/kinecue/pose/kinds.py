"""The trackers that there are, and which one a layout asks for."""

from dataclasses import dataclass

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import get_layout, given_layout

DIMS, UP = 3, "-y"
"""Every tracker gives metres from the camera: x to its right, y down and z ahead."""

_MODELS = "https://storage.googleapis.com/mediapipe-models"


@dataclass(frozen=True)
class Kind:
    name: str
    """As in `--pose-model` and `KINECUE_POSE_MODEL`."""
    layout: Layout
    url: str
    nothing_found: str


POSE = Kind(
    "pose",
    get_layout("mediapipe-pose"),
    f"{_MODELS}/pose_landmarker/pose_landmarker_full/float16/1/pose_landmarker_full.task",
    "nobody was found in this video. The performer's face and trunk must be in view.",
)
HAND = Kind(
    "hand",
    get_layout("mediapipe-hand"),
    f"{_MODELS}/hand_landmarker/hand_landmarker/float16/1/hand_landmarker.task",
    "no hand was found in this video. Hands must be well lit, and near the camera.",
)


def kind_for(stated: StrPath | Layout | None, of_model: Layout | None) -> Kind:
    """The tracker that gives the stated layout, or else the one that has the most of a model's joints."""
    if not stated:
        wanted = set(of_model.joints if of_model else ())
        return max(POSE, HAND, key=lambda kind: len(wanted & set(kind.layout.joints)))
    layout = given_layout(stated)
    for kind in POSE, HAND:
        if layout and set(layout.joints) == set(kind.layout.joints):
            return kind
    raise KinecueError(
        f"no tracker gives the layout {layout.name if layout else stated}. For a video or a webcam, --layout is "
        f"{POSE.layout.name} or {HAND.layout.name}."
    )
