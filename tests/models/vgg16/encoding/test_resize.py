import zlib

import numpy as np
import pytest

from kinecue.models.vgg16.encoding.resize import enlarge


@pytest.mark.parametrize(
    ("joints", "frames", "bilinear", "area"),
    [(25, 40, 4280662970, 914804021), (25, 50, 472796445, 1207342493), (33, 300, 1501390815, 884140294)],
)
def test_the_bytes_are_those_of_opencv(joints, frames, bilinear, area):
    """The checksums are of `cv2.resize` in OpenCV 5.1, with `INTER_LINEAR` and `INTER_AREA`."""
    picture = (np.arange(joints * frames * 3) ** 2 % 251).astype(np.uint8).reshape(joints, frames, 3)
    assert zlib.crc32(enlarge(picture, "bilinear").tobytes()) == bilinear
    assert zlib.crc32(enlarge(picture, "area").tobytes()) == area
