"""Which way is up."""

import numpy as np

from kinecue.core.arrays import median
from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import KNOWN
from kinecue.core.skeletons.posture import AXES, axes_along, trunks

UP_AXES = AXES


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
    rise = trunks(joints, layout)
    rise = rise[rise.any(axis=1)][:first]
    return (axes_along(median(rise)[None])[0] or None) if len(rise) else None


def opposite(axis: str | None) -> str:
    return ("-" if axis[0] == "+" else "+") + axis[1] if axis else ""


def turn(source: str, target: str, dims: int) -> np.ndarray:
    """The matrix `(dims, dims)` such that `joints @ matrix` has up along `target` where `joints` had it along `source`.

    In 3D it is a rotation, so left stays left. Between opposite axes it negates x too, as from Kinect v2 to Azure
    Kinect or MediaPipe, which all have z along the camera's view. In 2D, opposite axes mean that rows are counted from
    the other edge of the picture, so only that axis flips.
    """
    a, b = up_vector(source, dims), up_vector(target, dims)
    identity = np.eye(dims, dtype=np.float32)
    if a @ b == 0:
        return identity - np.outer(a, a) - np.outer(b, b) + np.outer(a, b) - np.outer(b, a)
    if a @ b > 0:
        return identity
    flipped = np.abs(a)
    if dims == 3:
        flipped[1 if flipped[0] else 0] = 1
    return identity - 2 * np.diag(flipped)


def reorient(up: str, right: str, dims: int, away: bool, flipped: bool) -> np.ndarray:
    """`(dims, dims)` that turns a body which faces `away` half round, and reverses the depth of `flipped` axes."""
    level = [axis for axis in range(dims) if "xyz"[axis] != up[1]]
    signs = np.ones(dims, dtype=np.float32)
    if away:
        signs[level] = -1
    if flipped:
        signs[[axis for axis in level if "xyz"[axis] != right[1:]][-1]] *= -1
    return np.diag(signs)


def unmirrored(joints: np.ndarray, layout: Layout) -> np.ndarray:
    """`(..., joints, dims)` that were found in a mirrored picture, where a tracker takes each side for the other."""
    joints = joints.take(layout.mirrored, axis=-2)
    joints[..., 0] *= -1
    return joints
