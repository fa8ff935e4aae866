"""Xsens MVN's `.mvnx`: XML with the origin of each body segment in each frame."""

from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layouts import layout_from_names
from kinecue.io.formats.mocap.markers import stated_rate
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.xml_files import elements

_SPINE = {"L3": "spine_mid", "T8": "spine_chest"}


def read(path: Path, options: ReadOptions) -> Poses:
    names, numbers, poses, rates = list[str](), list[float](), list[np.ndarray](), list[str]()
    for element in elements(path, ("segments", "frame", "subject"), "MVNX"):
        if element.tag == "subject":
            rates.append(element.get("frameRate", ""))
        elif element.tag == "segments":
            names = [segment.get("label", "") for segment in element]
        elif element.get("type", "normal") == "normal":  # The others are the poses of the calibration.
            try:
                numbers.append(float(int(element.get("index") or len(numbers))))
                values = (element.findtext("position") or "").split()
                poses.append(np.array(values, dtype=np.float32).reshape(len(names), 3))
            except ValueError, OverflowError:
                raise KinecueError(
                    f"{path}, frame {element.get('index', len(poses))}: expected the position of each of "
                    f"{len(names)} segments. Export it with Position."
                ) from None
    if len(rates) != 1 or not (poses and names):
        raise KinecueError(f"{path}: expected one MVNX subject with segments and frames.")
    layout, clock = layout_from_names([_SPINE.get(name, name) for name in names]), np.array(numbers)
    rate = stated_rate(rates[0], path, "frameRate")
    return Poses("mvnx", np.array(poses), clock, rate, layout, up="+z", units="m", numbers=clock)
