"""How far the tracking of a video has come. It happens deep inside whatever reads a recording."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

type Watcher = Callable[[str, int, int], None]
"""Called with a video's name, its pictures done and its pictures in all. Only the last call has the two equal."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Tell `watcher` of the videos that this thread tracks in the block. It may raise, to stop one."""
    with _watcher.set(watcher):
        yield


@contextmanager
def reporting(name: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function of the pictures done. `total` is a file's own claim, so it may be wrong."""
    watcher = _watcher.get() or (lambda *_: None)
    try:
        yield lambda done: watcher(name, done, max(total, done + 1))
    finally:
        watcher(name, max(total, 1), max(total, 1))
