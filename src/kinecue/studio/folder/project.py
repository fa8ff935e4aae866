"""The studio's folder: which takes it holds and where their files are. No name leads out of it."""

import hashlib
import os
import re
import shutil
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from itertools import count
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.io import settings
from kinecue.io.options import NOTHING_STATED, OPTIONS, ReadOptions
from kinecue.io.registry import RECORDINGS, format_of
from kinecue.studio.fields import UnfitError
from kinecue.takes.discovery import find_recordings
from kinecue.takes.pairing import Pairing
from kinecue.takes.source import TakeSource

TRASH = ".trash"
LABELS_ENDING = ".labels.csv"
_SAMPLE_BYTES = 2**14


class _Listing:
    """What holds for as long as no file comes or goes, and no `kinecue.toml` changes. Finding it out opens files."""

    def __init__(self, takes: dict[str, Path], reading: ReadOptions) -> None:
        self.takes = takes
        self.stems = Counter(stem_key(path) for path in takes.values())
        self.options = cache(reading.at)
        self.format = cache(lambda take: format_of(take, RECORDINGS))
        self.with_labels = cache(partial(TakeSource, options=reading))
        self.paired = cache(partial(Pairing(reading).source, alone=len(takes) == 1))


class Project:
    """A take goes by its path inside the folder, with forward slashes, and is known again by its `identity`."""

    def __init__(self, folder: Path, reading: ReadOptions = NOTHING_STATED) -> None:
        """`reading` holds the options that were given for its takes."""
        with file_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.reading = folder.resolve(), reading
        self.changing = threading.RLock()
        """Held from reading a file until it is written again."""
        self._seen: object = None
        self._listing = _Listing({}, reading)

    @property
    def given(self) -> dict[str, Any]:
        """`reading`, as the keyword arguments of the public functions."""
        return {name: value for name in OPTIONS if (value := getattr(self.reading, name)) not in (None, ())}

    def file(self, name: str) -> Path:
        """The path of a file in the folder, whether or not it exists."""
        path = self.folder / name
        if "\0" in name or not self.holds(path):
            raise KinecueError(f"{name}: it lies outside the project's folder. Copy the file in; a link is not enough.")
        return path

    def holds(self, path: Path) -> bool:
        try:
            return self.folder in path.resolve().parents
        except OSError, RuntimeError:  # A name too long for the system, or a loop of links.
            return False

    def name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def takes(self) -> list[str]:
        with self.changing:
            if (seen := self._files()) != self._seen:
                self._listing = _Listing({self.name(path): path for path in self._recordings()}, self.reading)
                self._seen = seen
            return list(self._listing.takes)

    def take(self, name: str, known_as: object = None) -> Path:
        """With the `identity` that it was known by, a take is not mistaken for another that has got its name."""
        if name not in self.takes() or (known_as and identity(self.file(name)) != known_as):
            raise UnfitError(f"{name}: there is no such take in the project. It may have been renamed or deleted.")
        return self.file(name)

    def reference(self, take: Path) -> dict[str, str]:
        return {"name": self.name(take), "id": identity(take)}

    def options(self, take: Path) -> ReadOptions:
        """With what `kinecue.toml` states for it."""
        return self._listing.options(take)

    def forget_options(self) -> None:
        """After a change to `kinecue.toml`. It is quicker than `takes`, which a recorder cannot wait for."""
        self._listing.options.cache_clear()
        self._listing.with_labels.cache_clear()

    def is_video(self, take: Path) -> bool:
        return self._listing.format(take) == "video"

    def is_for_testing(self, name: str) -> bool:
        """As on the command line, a `test` folder beside a `train` folder is never trained on."""
        return name.startswith("test/") and (self.folder / "train").is_dir()

    def shares_stem(self, take: Path) -> bool:
        return self._listing.stems[stem_key(take)] > 1

    def labels(self, take: Path) -> Path:
        """Where the studio saves its labels. Beside `dance.csv`, those of `dance.bvh` are `dance.bvh.labels.csv`."""
        path = take.with_name(take.name + LABELS_ENDING)
        if not path.exists() and (_is_table(take) or not self.shares_stem(take)):
            path = take.with_name(stem_of(take) + LABELS_ENDING)
        return self.file(self.name(path))

    def source(self, take: Path) -> TakeSource | None:
        """The take with the labels that the commands read for it, if there are any."""
        if (own := self.labels(take)).exists():
            return self._listing.with_labels(take, own)
        if not _is_table(take) and self.name(take.with_suffix(".csv")) in self._listing.takes:
            return None
        source = self._listing.paired(take)
        if source and isinstance(source.labels, Path) and not (self.holds(source.labels) and source.labels.exists()):
            return None
        return source

    def new_take(self, stem: str) -> Path:
        """The next of `take1.csv`, `take2.csv`, ... for the stem `take`. Neither it nor its labels exist."""
        pattern = re.compile(rf"{stem}(\d{{1,9}})(\D.*)?", re.IGNORECASE)
        names = (pattern.fullmatch(path.name) for path in self.folder.iterdir())
        return self.folder / f"{stem}{max((int(found[1]) for found in names if found), default=0) + 1}.csv"

    def keep_copy(self, *paths: Path) -> None:
        """Copy files to the trash, before they are replaced."""
        if existing := [path for path in paths if path.exists()]:
            with file_errors(existing[0]):
                folder = self.new_trash()
                for path in existing:
                    (copy := folder / self.name(path)).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(path, copy)

    def new_trash(self) -> Path:
        names = (f"{TRASH}/{time.strftime('%Y-%m-%d_%H.%M.%S')}_{n}" for n in count(1))
        folder = next(path for path in map(self.file, names) if not path.exists())
        folder.mkdir(parents=True)
        return folder

    def _files(self) -> list[object]:
        seen: list[object] = []
        takes = set(map(str, self._listing.takes.values()))
        for place, folders, files in os.walk(self.folder):
            visible = [name for name in folders if not name.startswith(".")]
            # A recording that is a folder has a file for each frame.
            folders[:] = [name for name in visible if f"{place}{os.sep}{name}" not in takes]
            stated = settings.load(Path(place)) | {"studio": None}
            seen.append((visible, [name for name in files if not name.startswith(".")], stated))
        return seen

    def _recordings(self) -> list[Path]:
        try:
            return [path for path in find_recordings(self.folder, self.reading) if self.holds(path) and path.exists()]
        except KinecueError as error:
            if error.__cause__:  # Otherwise there is just no recording yet.
                raise
            return []


def stem_of(take: Path) -> str:
    return take.name if take.is_dir() else take.stem


def stem_key(take: Path) -> tuple[Path, str]:
    return take.parent, stem_of(take).casefold()


def _is_table(take: Path) -> bool:
    return take.suffix.lower() == ".csv"


def stamp(path: Path) -> tuple[int, int, int]:
    """Changes whenever the file does."""
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def identity(take: Path) -> str:
    """Comes from a sample of the frames, so it survives a rename and a copy of the folder."""
    return _identity(take, stamp(take))


@lru_cache(maxsize=8192)
def _identity(take: Path, _: object) -> str:
    frames = sorted(take.rglob("*[0-9]*.*")) if take.is_dir() else [take]
    digest = hashlib.sha256(str(len(frames)).encode())
    for path in frames[:: len(frames) // 8 + 1]:
        with path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            digest.update(str(size).encode())
            for start in (0, size // 2, max(0, size - _SAMPLE_BYTES)):
                file.seek(start)
                digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:12]


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    """Turn a full disk, or a file that another program holds open, into a message."""
    try:
        yield
    except OSError as error:
        raise KinecueError(f"{error.filename or path}: cannot be written: {error.strerror or error}.") from error
