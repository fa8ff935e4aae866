"""MediaPipe's pose model: the user's file, or one that is downloaded once."""

import io
import os
import zipfile
from pathlib import Path

from kinecue.core.cache import cache_folder
from kinecue.core.errors import KinecueError, warn
from kinecue.core.files import StrPath, replacing
from kinecue.pose.body import PoseFinder

URL = (
    "https://storage.googleapis.com/mediapipe-models/pose_landmarker/pose_landmarker_full/float16/1/"
    "pose_landmarker_full.task"
)


def pose_model(path: StrPath | None) -> bytes:
    path = path or os.environ.get("KINECUE_POSE_MODEL")
    if not path:
        path = cache_folder() / "pose_landmarker_full.task"
        if not path.exists():
            _download(path)
    try:
        model = Path(path).read_bytes()
    except OSError as error:
        raise KinecueError(f"{path}: this pose model cannot be read: {error.strerror}.") from error
    if not zipfile.is_zipfile(io.BytesIO(model)):
        raise KinecueError(f"{path}: this is not a MediaPipe .task file. Give --pose-model a copy of {URL}")
    return model


def _download(path: Path) -> None:
    """Google publishes no checksum but the CRCs inside the archive, so the model must also load before it is kept."""
    from http.client import HTTPException
    from urllib.request import urlopen

    warn(f"downloading MediaPipe's pose model (9 MB), once, to {path}.")
    try:
        with urlopen(URL, timeout=30) as response:
            model = response.read()
        if zipfile.ZipFile(io.BytesIO(model)).testzip():
            raise OSError("it arrived damaged")
        PoseFinder(model).close()
    except (OSError, HTTPException, zipfile.BadZipFile, KinecueError) as error:
        raise KinecueError(
            f"the pose model cannot be downloaded ({error}). Fetch {URL} yourself, and give it as --pose-model FILE."
        ) from error
    with replacing(path) as scratch:
        scratch.write_bytes(model)
