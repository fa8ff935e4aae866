"""Which recording a name in a shared file of labels or subjects stands for."""

import os
import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import takewhile
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.io.text.files import listed


def folded(name: str) -> str:
    """Without case, and with one spelling for each accent: macOS saves a file's name with separate ones."""
    return unicodedata.normalize("NFC", name.casefold())


def stem(name: str) -> str:
    """A recording's name without its folder, ending and case, so that a video's labels fit its poses."""
    return re.sub(r"\.(?=\w*[a-z])\w{2,8}(\.gz)?$", "", re.split(r"[/\\]", folded(name))[-1])


def recording_key(recording: Path, stems: Container[str]) -> str:
    """The stem under which a recording would be listed."""
    whole = folded(recording.name)
    return next((name for name in (whole, whole.removesuffix(".gz")) if name in stems), stem(whole))


def own_names(recording: Path, names: Iterable[str], file: Path) -> list[str]:
    """Of the names in `file` that have the recording's stem, those whose folders are its own, or fit no other."""
    above = Path(os.path.normpath(recording.absolute())).parent
    ours, by_folders = folded(above.as_posix()).split("/")[::-1], dict[tuple[str, ...], list[str]]()
    for name in dict.fromkeys(names):
        folders = [part for part in re.split(r"[/\\]", name)[-2::-1] if part not in ("", ".")]
        if not (folders and folded(folders[0]) != ours[0] and (above.parent / folders[0] / recording.name).exists()):
            by_folders.setdefault(tuple(map(folded, folders)), []).append(name)

    def fit(folders: tuple[str, ...]) -> tuple[int, bool]:
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(folders, ours, strict=False))))
        return shared, shared == len(folders)

    best = sorted(by_folders, key=fit, reverse=True)
    if len(best) > 1 and fit(best[0]) == fit(best[1]):
        rivals = listed(by_folders[folders][0] for folders in best)
        raise KinecueError(f"{file}: {recording} could be any of {rivals}. Name each with the folder that it is in.")
    return by_folders[best[0]] if best else []
