"""From a source's joints and axes to a model's."""

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.recording import Skeleton
from kinecue.core.skeletons.axes import turn


class Adapter:
    """Picks joints by name, and turns the source's up axis onto the target's where both are known."""

    def __init__(self, name: str, source: Skeleton, model: Skeleton) -> None:
        (layout, dims, up), (target, target_dims, target_up) = source, model
        missing = [joint for joint in target.joints if joint not in layout.joints]
        if missing:
            listed = ", ".join(missing[:6]) + (f" and {len(missing) - 6} more" if len(missing) > 6 else "")
            raise KinecueError(
                f"{name}: its joints ({layout.name}) do not fit the model's ({target.name}): it lacks {listed}. "
                "Give the right --layout, or train with --joints on the joints that both have."
            )
        if dims != target_dims:
            raise KinecueError(
                f"{name}: its joints are {dims}D, but the model's are {target_dims}D. Use the same kind."
            )
        self.shape = (len(layout.joints), dims)
        self._indices = None if layout.joints == target.joints else np.array(layout.indices(target.joints))
        self._turn = turn(up, target_up, dims) if up and target_up and up != target_up else None

    def __call__(self, joints: np.ndarray) -> np.ndarray:
        """`(..., joints, dims)` of the source, as the target's."""
        if self._indices is not None:
            joints = joints.take(self._indices, axis=-2)
        return self.turned(joints)

    def turned(self, joints: np.ndarray) -> np.ndarray:
        return joints if self._turn is None else joints @ self._turn
