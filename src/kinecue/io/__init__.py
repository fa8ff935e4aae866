"""Reading recordings and labels as people have them, and writing Kinecue's own.

Every reader takes the keyword arguments of `kinecue.io.options.Options`. Each name here loads its module on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kinecue.io.discovery import find_recordings, find_takes, load_takes
    from kinecue.io.reading import read, read_chunks
    from kinecue.io.takes import TakeSource, read_labels
    from kinecue.io.writing import write_elan, write_labels, write_recording

__all__ = [
    "TakeSource",
    "find_recordings",
    "find_takes",
    "load_takes",
    "read",
    "read_chunks",
    "read_labels",
    "write_elan",
    "write_labels",
    "write_recording",
]


def __getattr__(name: str) -> Any:
    for module in ("reading", "discovery", "takes", "writing") if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{module}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
