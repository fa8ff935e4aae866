"""HDF5 files, through h5py: which tool wrote one, and its arrays within limits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from kinecue.core.errors import KinecueError, require
from kinecue.core.skeletons.layouts import layout_from_names
from kinecue.io.joints import MAX_JOINTS
from kinecue.io.poses import Poses
from kinecue.io.text.cells import name_of
from kinecue.io.text.files import MAX_WHOLE_BYTES

_ALWAYS_ALLOWED = 2**25
_MOST_PACKED = 1100
"""Deflate packs no further. An array that claims more was never written."""


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    require("hdf5", f"{path}: reading HDF5", "h5py")
    import h5py

    try:
        with h5py.File(path, "r", locking=False) as file:
            yield file
    except KinecueError:
        raise
    except (OSError, LookupError, ValueError, TypeError, AttributeError, RuntimeError, ArithmeticError) as error:
        raise KinecueError(f"{path}: cannot be read as DeepLabCut's or SLEAP's HDF5: {str(error)[:200]}.") from error


def member(group: Any, name: str, most_bytes: int = MAX_WHOLE_BYTES) -> Any:
    """A group, or an array that is not yet read. HDF5 can point to other files, which are not followed."""
    import h5py

    if name not in group.keys() or not isinstance(group.get(name, getlink=True), h5py.HardLink):  # noqa: SIM118
        raise ValueError(f"it has no {name}")
    found = group[name]
    if isinstance(found, h5py.Dataset):
        if found.external or found.is_virtual:
            raise ValueError(f"its {name} lies in another file")
        if found.nbytes > min(most_bytes, max(_ALWAYS_ALLOWED, _MOST_PACKED * found.id.get_storage_size())):
            raise ValueError(f"its {name} unpacks to {found.nbytes / 2**20:,.0f} MiB, which is past the limit")
    return found


def text(value: Any) -> str:
    return name_of(value.decode() if isinstance(value, bytes) else str(value))


def texts(group: Any, name: str) -> list[str]:
    return [text(value) for value in member(group, name, _ALWAYS_ALLOWED)[()]]


def animals(
    format: str,
    frames: np.ndarray,
    parts: Sequence[str],
    points: np.ndarray,
    scores: np.ndarray | None,
    ids: np.ndarray | None,
) -> Poses:
    """A row for each animal in each frame: `points` is `(rows, parts, dims)`, and `scores` `(rows, parts)`."""
    if not 0 < len(parts) == points.shape[1] <= MAX_JOINTS:
        raise ValueError(f"it names {len(parts)} body parts, and has {points.shape[1]}. The limit is {MAX_JOINTS}")
    clock, layout = frames.astype(float), layout_from_names(parts)
    return Poses(format, points.astype(np.float32), clock, None, layout, ids, scores, numbers=clock)
