"""`.h5` and `.slp` files. DeepLabCut and SLEAP share an ending, so what is in a file tells whose it is."""

from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.io.formats.animals import deeplabcut, sleap
from kinecue.io.formats.animals.hdf5 import opened
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.files import listed


def read(path: Path, options: ReadOptions) -> Poses:
    with opened(path) as file:
        if reader := _reader(file):
            return reader(file, options)
        raise KinecueError(
            f"{path}: this is an HDF5 file, but neither DeepLabCut's nor SLEAP's. It has {listed(file) or 'nothing'}. "
            "Save its poses as .npz or CSV."
        )


def is_of_another_tool(path: Path) -> bool:
    """Such as the weights of a network. A file that cannot be opened may well be a recording."""
    with suppress(KinecueError):
        if find_spec("h5py"):
            with opened(path) as file:
                return _reader(file) is None
    return False


def _reader(file: Any) -> Callable[[Any, ReadOptions], Poses] | None:
    if {"tracks", "node_names"} <= set(file):
        return sleap.read_analysis
    if {"frames", "instances", "metadata"} <= set(file):
        return sleap.read_project
    return deeplabcut.read if deeplabcut.tables(file) else None
