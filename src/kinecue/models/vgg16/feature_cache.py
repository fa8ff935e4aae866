"""The frozen features of each picture, computed once and kept on disk."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from kinecue.core.cache import cache_folder
from kinecue.core.errors import KinecueError

Network = Callable[[np.ndarray], np.ndarray]
"""From a picture `(joints, frames, 3)` to a vector."""


class Features:
    """Features by key. A key is a digest of the network, the resizing and one window's picture.

    So a window is never computed twice, whatever the take is called and whichever stride or split it turns up in.
    """

    def __init__(self, database: sqlite3.Connection, network: Network, settings: str) -> None:
        self._database, self._network, self._settings = database, network, settings

    def add(self, picture: np.ndarray) -> bytes:
        """The key of a picture `(joints, frames, 3)`, whose features are on disk when this returns."""
        key = hashlib.sha256(f"{self._settings} {picture.shape}".encode() + picture.tobytes()).digest()
        if not self._database.execute("SELECT 1 FROM features WHERE key = ?", (key,)).fetchone():
            packed = zlib.compress(self._network(picture).astype("<f2").tobytes(), 1)
            self._database.execute("INSERT OR IGNORE INTO features VALUES (?, ?)", (key, packed))
        return key

    def load(self, keys: Sequence[bytes]) -> np.ndarray:
        """`(keys, features)` float16."""
        rows = (self._database.execute("SELECT packed FROM features WHERE key = ?", (key,)).fetchone() for key in keys)
        return np.stack([np.frombuffer(zlib.decompress(packed), "<f2") for (packed,) in rows])


@contextmanager
def cached(network: Network, settings: str) -> Iterator[Features]:
    """`network` behind the cache, which several processes may share. `settings` must tell it from any other."""
    path = cache_folder() / "features.sqlite"
    mend = "Delete it, or name another folder in the environment variable KINECUE_CACHE."
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise KinecueError(f"{path.parent}: cannot hold the feature cache ({error.strerror}). {mend}") from error
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute("CREATE TABLE IF NOT EXISTS features (key BLOB PRIMARY KEY, packed BLOB)")
            yield Features(database, network, settings)
    except (sqlite3.Error, zlib.error) as error:
        raise KinecueError(f"{path}: the feature cache cannot be used ({error}). {mend}") from error
