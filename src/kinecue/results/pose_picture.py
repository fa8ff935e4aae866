"""A picture of one pose with its joints' names, for checking a layout and an up axis by eye."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath, replacing
from kinecue.core.recording import Recording
from kinecue.core.skeletons.axes import likely_up, up_vector

_SIZE, _MARGIN = 720, 90
_COLOURS = {"left": "#0072b2", "right": "#d55e00"}


def draw_pose(recording: Recording, path: StrPath) -> None:
    """The first of the most complete poses, upright, along each level axis. Left is blue and right is orange."""
    seen = np.isfinite(recording.joints[..., 0]).sum(axis=-1)
    if not seen.any():
        raise KinecueError(f"{recording.name}: no frame has a body to draw.")
    frame, slot = np.unravel_index(seen.argmax(), seen.shape)
    pose, layout = recording.joints[frame, slot].astype(float), recording.layout
    up = likely_up(pose[None], layout, recording.up)
    low, high = np.nanmin(pose, axis=0), np.nanmax(pose, axis=0)
    pose = (pose - (low + high) / 2) * (_SIZE - 2 * _MARGIN) / max((high - low).max(), 1e-12)
    level = [axis for axis in "xyz"[: recording.dims] if axis != up[1]]
    image = Image.new("RGB", (_SIZE * len(level), _SIZE), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(12)
    for view, axis in enumerate(level):
        across, rise = pose[:, "xyz".index(axis)], pose @ up_vector(up, recording.dims)
        places = zip(layout.joints, (view + 0.5) * _SIZE + across, _SIZE / 2 - rise, strict=True)
        points = {name: (x, y) for name, x, y in places if np.isfinite(x)}
        for parent, child in layout.bones:
            if parent in points and child in points:
                draw.line([points[parent], points[child]], _colour(child), 3)
        for name, (x, y) in points.items():
            draw.ellipse((x - 4, y - 4, x + 4, y + 4), _colour(name))
            side = 1 if x > (view + 0.5) * _SIZE else -1
            if view == 0:
                draw.text((x + 8 * side, y), name, "black", font, "lm" if side > 0 else "rm")
        caption = f"{layout.name}, frame {frame}: +{axis} to the right, {up} up. Left is blue, right is orange."
        draw.text(((view + 0.5) * _SIZE, _SIZE - 20), caption, "black", font, "mm")
    with replacing(path) as scratch:
        image.save(scratch, "PNG")


def _colour(joint: str) -> str:
    return _COLOURS.get(joint.rpartition("_")[2], "#555555")
