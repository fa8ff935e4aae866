"""Enlarging a picture to VGG16's input size.

This gives the same bytes as OpenCV's `INTER_LINEAR` and `INTER_AREA`, which the paper used. It does not call OpenCV
because installing one of its wheels overwrites whichever other one a user's camera code relies on. The one
exception is `area` on over 224 joints by over 224 frames, where OpenCV changes to another method.
"""

import numpy as np

from kinecue.core.errors import KinecueError

SIZE = 224
RESIZES = ("bilinear", "area")
_ONE = 2048  # OpenCV blends bytes with 11-bit fixed-point weights.


def check_resize(resize: str) -> None:
    if resize not in RESIZES:
        raise KinecueError(f"--resize is {' or '.join(RESIZES)}, not {resize!r}.")


def enlarge(picture: np.ndarray, resize: str) -> np.ndarray:
    """`(224, 224, 3)` uint8 from `(joints, frames, 3)`."""
    rows, columns, _ = picture.shape
    left, right, share = _neighbours(columns, resize)
    wide = (picture[:, left] * (_ONE - share[:, None]) + picture[:, right] * share[:, None]) >> 4
    above, below, share = _neighbours(rows, resize)
    share = share[:, None, None]
    return ((((wide[above] * (_ONE - share)) >> 16) + ((wide[below] * share) >> 16) + 2) >> 2).astype(np.uint8)


def _neighbours(length: int, resize: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each of the 224 places along a side: the two source pixels that it blends, and the second one's weight."""
    places, zoom = np.arange(SIZE), SIZE / length
    if resize == "area":
        first = np.floor(places * (1 / zoom))
        share = np.maximum(0, (places + 1 - (first + 1) * zoom).astype(np.float32)) % 1
    else:
        first, share = np.divmod(((places + 0.5) * (1 / zoom) - 0.5).astype(np.float32), 1)
    pixels = np.clip([first, first + 1], 0, length - 1).astype(np.intp)
    return pixels[0], pixels[1], np.rint(share * _ONE).astype(np.int32)
