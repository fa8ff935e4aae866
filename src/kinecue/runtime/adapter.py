"""From a source's joints to a model's."""

from dataclasses import replace

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.recording import Skeleton


class Adapter:
    """Picks joints by name."""

    def __init__(self, name: str, source: Skeleton, model: Skeleton) -> None:
        layout, target = source.layout, model.layout
        if not set(target.joints) <= set(layout.joints):  # Older models name Holistic's points as their files did.
            from kinecue.core.skeletons.holistic import holistic_names

            target = replace(target, joints=tuple(holistic_names(target.joints) or target.joints))
        if missing := [joint for joint in target.joints if joint not in layout.joints]:
            listed = ", ".join(missing[:6]) + (f" and {len(missing) - 6} more" if len(missing) > 6 else "")
            raise KinecueError(
                f"{name}: its joints ({layout.name}) do not fit the model's ({target.name}): it lacks {listed}. "
                "Give the right --layout, or train with --joints on the joints that both have."
            )
        if source.dims != model.dims:
            raise KinecueError(
                f"{name}: its joints are {source.dims}D, but the model's are {model.dims}D. Use the same kind."
            )
        self.shape = (len(layout.joints), source.dims)
        self._indices = None if layout.joints == target.joints else np.array(layout.indices(target.joints))

    def __call__(self, joints: np.ndarray) -> np.ndarray:
        """`(..., joints, dims)` of the source, as the model's."""
        return joints if self._indices is None else joints.take(self._indices, axis=-2)
