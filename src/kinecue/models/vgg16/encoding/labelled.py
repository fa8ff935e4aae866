"""A picture for people to look at: enlarged, with joint names and a time axis."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

_ROW, _WIDTH, _MARGIN, _AXIS = 16, 640, 10, 46
_TICKS = 5


def with_axes(picture: np.ndarray, names: Sequence[str], times: np.ndarray) -> np.ndarray:
    """`picture`, of any size, inside the names of its rows and the `times` of its frames."""
    font = ImageFont.load_default(12)
    left = round(max(map(font.getlength, names))) + 2 * _MARGIN
    bottom = _MARGIN + _ROW * len(names)
    sheet = Image.new("RGB", (left + _WIDTH + 3 * _MARGIN, bottom + _AXIS), "white")
    sheet.paste(Image.fromarray(picture).resize((_WIDTH, bottom - _MARGIN), Image.Resampling.NEAREST), (left, _MARGIN))
    draw = ImageDraw.Draw(sheet)
    for row, name in enumerate(names):
        draw.text((left - _MARGIN / 2, _MARGIN + _ROW * (row + 0.5)), name, "black", font, "rm")
    for frame in range(0, len(times), max(1, len(times) // _TICKS)):
        x = left + _WIDTH * (frame + 0.5) / len(times)
        draw.line((x, bottom, x, bottom + 4), "black")
        draw.text((x, bottom + 8), f"{times[frame]:.2f}", "black", font, "mt")
    caption = "Time in seconds. Red is x, green is y, blue is z."
    draw.text((left + _WIDTH / 2, bottom + 26), caption, "black", font, "mt")
    return np.array(sheet)
