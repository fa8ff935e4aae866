"""Writing a video that ordinary players and browsers open: H.264 in yuv420p, in MP4 with its index first."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import Colorspace, VideoReformatter
from PIL import Image

from kinecue.core.files import replacing

_MARK = "Rendered by Kinecue"
_TICK = Fraction(1, 90_000)
_BT709 = 1
_OPTIONS = {"movflags": "faststart"}


def write_video(path: Path, pictures: Iterable[tuple[float, Image.Image]], size: tuple[int, int], fps: float) -> None:
    """Each picture is shown from its time in seconds, so a varying rate stays in step. `size` has even sides."""
    with replacing(path) as scratch, scratch.open("wb"), av.open(scratch.absolute(), "w", "mp4", _OPTIONS) as file:
        file.metadata["comment"] = _MARK
        rate = Fraction(fps).limit_denominator(1001) or Fraction(1)
        stream = file.add_stream("libx264", rate, {"preset": "veryfast"}, time_base=_TICK)
        codec, converter = stream.cctx, VideoReformatter()
        codec.width, codec.height, codec.pix_fmt = *size, "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        for time, picture in pictures:
            frame = av.VideoFrame.from_image(picture)
            frame = converter.reformat(frame, format="yuv420p", dst_colorspace=Colorspace.ITU709)
            frame.pts, frame.time_base = round(time / _TICK), _TICK
            file.mux(stream.encode(frame))
        file.mux(stream.encode())


def is_rendered(path: Path) -> bool:
    """Whether `write_video` made this file."""
    with suppress(av.FFmpegError, OSError), path.open("rb") as stored, av.open(stored, "r", "mp4") as file:
        return file.metadata.get("comment") == _MARK
    return False
