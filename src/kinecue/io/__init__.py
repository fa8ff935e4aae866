"""One file in or out: recordings and labels as people have them, and Kinecue's own.

Every reader takes the fields of `ReadOptions` as keyword arguments. Each name here loads its module on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kinecue.io.labels.reading import read_labels
    from kinecue.io.labels.writing import write_elan, write_labels
    from kinecue.io.recordings.reading import read, read_chunks
    from kinecue.io.recordings.writing import write_recording

_HOMES = {
    "read": "recordings.reading",
    "read_chunks": "recordings.reading",
    "read_labels": "labels.reading",
    "write_elan": "labels.writing",
    "write_labels": "labels.writing",
    "write_recording": "recordings.writing",
}

__all__ = ["read", "read_chunks", "read_labels", "write_elan", "write_labels", "write_recording"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
