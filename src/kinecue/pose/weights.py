"""MediaPipe's models: the user's file, or one that is downloaded once."""

import io
import os
import zipfile
from pathlib import Path

from kinecue.core.cache import cache_folder
from kinecue.core.errors import KinecueError, warn
from kinecue.core.files import StrPath, replacing
from kinecue.pose.kinds import Kind
from kinecue.pose.landmarker import Landmarker


def load_model(kind: Kind, path: StrPath | None) -> bytes:
    path = path or os.environ.get(f"KINECUE_{kind.name.upper()}_MODEL")
    if not path:
        path = cache_folder() / kind.url.rpartition("/")[2]
        if not path.exists():
            _download(kind, path)
    try:
        model = Path(path).read_bytes()
    except OSError as error:
        raise KinecueError(f"{path}: this {kind.name} model cannot be read: {error.strerror}.") from error
    if not zipfile.is_zipfile(io.BytesIO(model)):
        raise KinecueError(f"{path}: this is not a MediaPipe .task file. Give --{kind.name}-model a copy of {kind.url}")
    return model


def _download(kind: Kind, path: Path) -> None:
    """Google's docs give no checksum, so the archive's own CRCs must hold and the model must load before it is kept."""
    from http.client import HTTPException
    from urllib.request import urlopen

    warn(f"downloading MediaPipe's {kind.name} model (under 10 MB), once, to {path}.")
    try:
        with urlopen(kind.url, timeout=30) as response:
            model = response.read()
        if zipfile.ZipFile(io.BytesIO(model)).testzip():
            raise OSError("it arrived damaged")
        Landmarker(kind, model, 1).close()
    except (OSError, HTTPException, zipfile.BadZipFile, KinecueError) as error:
        raise KinecueError(
            f"the {kind.name} model cannot be downloaded and loaded ({error}). "
            f"You can fetch {kind.url} yourself, and give it as --{kind.name}-model FILE."
        ) from error
    with replacing(path) as scratch:
        scratch.write_bytes(model)
