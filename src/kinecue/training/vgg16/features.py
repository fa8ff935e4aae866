"""The frozen features of each picture, computed once and kept on disk."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.detection.vgg16 import load_network
from kinecue.training.vgg16.graph import FEATURES, Layer, build


class Features:
    """Features by key. A key is a digest of the network, the resizing and one window's picture.

    So a window is never computed twice, whatever the take is called and whichever stride or split it turns up in.
    """

    def __init__(self, database: sqlite3.Connection, convolutions: Sequence[Layer], resize: str, threads: int) -> None:
        self._database, self._resize, self._threads = database, resize, threads
        self._graph = build(convolutions).SerializeToString()
        self._settings = hashlib.sha256(self._graph + resize.encode()).digest()

    @cached_property
    def _network(self) -> Callable[[np.ndarray], np.ndarray]:
        return load_network(self._graph, self._resize, self._threads)

    def add(self, picture: np.ndarray) -> bytes:
        """The key of a picture `(joints, frames, 3)`, whose features are on disk when this returns."""
        key = hashlib.sha256(self._settings + repr(picture.shape).encode() + picture.tobytes()).digest()
        if not self._database.execute("SELECT 1 FROM features WHERE key = ?", (key,)).fetchone():
            packed = zlib.compress(self._network(picture).astype("<f2").tobytes(), 1)
            self._database.execute("INSERT OR IGNORE INTO features VALUES (?, ?)", (key, packed))
        return key

    def load(self, keys: Sequence[bytes]) -> np.ndarray:
        """`(keys, 25088)` float16."""
        batch = np.empty((len(keys), FEATURES), np.float16)
        for row, key in zip(batch, keys, strict=True):
            (packed,) = self._database.execute("SELECT packed FROM features WHERE key = ?", (key,)).fetchone()
            row[:] = np.frombuffer(zlib.decompress(packed), "<f2")
        return batch


@contextmanager
def open_cache(folder: StrPath | None) -> Iterator[sqlite3.Connection]:
    """The cache in `folder`, by default in the user's cache folder. Several trainings may share it."""
    path = Path(folder or user_cache_path("kinecue", appauthor=False)) / "vgg16-features.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute("CREATE TABLE IF NOT EXISTS features (key BLOB PRIMARY KEY, packed BLOB)")
            yield database
    except (OSError, sqlite3.Error, zlib.error) as error:
        raise KinecueError(
            f"{path}: the feature cache cannot be used ({error}). Delete it, or choose another folder with --cache."
        ) from error
