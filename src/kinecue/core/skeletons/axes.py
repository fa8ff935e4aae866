"""Which way is up."""

import numpy as np

from kinecue.core.arrays import median
from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import KNOWN

UP_AXES = ("+x", "-x", "+y", "-y", "+z", "-z")


def up_vector(up: str, dims: int) -> np.ndarray:
    """The unit vector `(dims,)` along an axis named like `-y`."""
    if up not in UP_AXES[: 2 * dims]:
        raise KinecueError(f"the up axis of {dims}D joints is one of {', '.join(UP_AXES[: 2 * dims])}, not {up!r}.")
    return np.eye(dims, dtype=np.float32)["xyz".index(up[1])] * np.float32(1 if up[0] == "+" else -1)


def usual_up(layout: Layout, dims: int) -> str | None:
    """Where the layout's tracker has up. Pictures count their rows downwards."""
    return "-y" if dims == 2 else KNOWN[layout.name].up if layout.name in KNOWN else None


def confirmed_up(joints: np.ndarray, layout: Layout, usual: str | None = None) -> str | None:
    """The format's or tracker's `usual` axis, if the first poses stand that way. People convert axes and do not say."""
    usual = usual if usual and joints.shape[-1] == 3 else usual_up(layout, joints.shape[-1])
    return usual if infer_up(joints, layout, first=30) == usual else None


def likely_up(joints: np.ndarray, layout: Layout, stated: str | None = None) -> str:
    """The best guess for drawing `(frames, joints, dims)`, where a wrong one does no harm."""
    return stated or infer_up(joints, layout) or usual_up(layout, joints.shape[-1]) or "+y"


def infer_up(joints: np.ndarray, layout: Layout, first: int | None = None) -> str | None:
    """The axis along which the trunk of `(frames, joints, dims)` mostly rises. None for hands, or if in doubt."""
    low = [part[0] for side in ("left", "right") if (part := layout.part(f"leg_{side}"))]
    high = [part[0] for side in ("left", "right") if (part := layout.part(f"arm_{side}"))]
    if not (low and high):
        low, high = high, list(layout.part("head")[:1])
    if not (low and high):
        return None
    rise = joints[:, layout.indices(high)].mean(axis=1) - joints[:, layout.indices(low)].mean(axis=1)
    rise = rise[np.isfinite(rise).all(axis=1)][:first]
    if not len(rise):
        return None
    typical = median(rise)
    if layout.name.endswith("mediapipe-pose"):
        typical[2:] /= 4  # Its depth is a guess from one picture, and leans a standing person far towards the camera.
    axis = int(np.abs(typical).argmax())
    if abs(typical[axis]) <= 0.75 * np.linalg.norm(typical):
        return None
    return ("+" if typical[axis] > 0 else "-") + "xyz"[axis]


def turn(source: str, target: str, dims: int) -> np.ndarray:
    """The matrix `(dims, dims)` such that `joints @ matrix` has up along `target` where `joints` had it along `source`.

    In 3D it is a rotation, so left stays left. In 2D, opposite axes mean that rows are counted from the other edge of
    the picture, so only that axis flips.
    """
    a, b = up_vector(source, dims), up_vector(target, dims)
    identity = np.eye(dims, dtype=np.float32)
    if a @ b == 0:
        return identity - np.outer(a, a) - np.outer(b, b) + np.outer(a, b) - np.outer(b, a)
    if a @ b > 0:
        return identity
    flipped = np.abs(a)
    if dims == 3:
        flipped[1 if flipped[2] else 2] = 1
    return identity - 2 * np.diag(flipped)
