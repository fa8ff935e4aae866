"""The studio's folder: which takes it holds and where their files are. No name leads out of it."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.takes.discovery import find_recordings

TRASH = ".trash"
# No dot, so that a take cannot pass for a labels file or hide, and nothing that Windows refuses.
_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)\w([\w ()+,-]{0,98}[\w)])?", re.IGNORECASE)


class Project:
    """A take goes by its path inside the folder, with forward slashes."""

    def __init__(self, folder: Path) -> None:
        with file_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder.resolve()
        self._known: tuple[object, list[str]] = None, []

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
        """Telling recordings from other files means opening them all, so that is done only when files come or go."""
        listing = []
        for _, folders, files in os.walk(self.folder):
            folders[:] = [folder for folder in folders if not folder.startswith(".")]
            listing.append((folders, [file for file in files if not file.startswith(".")]))
        if listing != self._known[0]:
            try:
                found = find_recordings(self.folder)
            except KinecueError as error:
                if error.__cause__:  # Otherwise there is just no recording yet.
                    raise
                found = []
            self._known = listing, [self.name(path) for path in found if self.holds(path) and path.is_file()]
        return self._known[1]

    def take(self, name: str) -> Path:
        if name not in self.takes():
            raise KinecueError(f"{name}: there is no such take in the project. It may have been renamed or deleted.")
        return self.file(name)

    def is_for_testing(self, name: str) -> bool:
        """As on the command line, a `test` folder beside a `train` folder is never trained on."""
        return name.startswith("test/") and (self.folder / "train").is_dir()

    def labels(self, take: Path) -> Path:
        return self.file(self.name(take.with_suffix(".labels.csv")))

    def new_take(self, stem: str) -> Path:
        """The next of `take1.csv`, `take2.csv`, ... for the stem `take`. Neither it nor its labels exist."""
        names = (re.fullmatch(rf"{stem}(\d{{1,9}})\..*", path.name, re.IGNORECASE) for path in self.folder.iterdir())
        return self.folder / f"{stem}{max((int(found[1]) for found in names if found), default=0) + 1}.csv"

    def model(self) -> Path | None:
        """The newest model in the folder, whether the studio or `kinecue train` wrote it."""
        models = (path for path in self.folder.glob("[!.]*.onnx") if self.holds(path) and path.is_file())
        return max(models, key=lambda path: path.stat().st_mtime_ns, default=None)

    def rename(self, take: Path, stem: str) -> Path:
        """Give a take and its labels another name in the same folder."""
        target = take.with_name(stem + take.suffix) if _NAME.fullmatch(stem) else None
        if target is None or stem.lower().startswith(("subjects", "readme", "licen", "actionlabel")):
            raise KinecueError(f"{stem!r} cannot name a take. Use letters, digits, spaces, - and _.")
        if any(path.name.casefold().startswith(f"{stem.casefold()}.") for path in take.parent.iterdir()):
            raise KinecueError(f"{stem}: the folder has files of that name already. Choose another.")
        labels = self.labels(take)
        with file_errors(take):
            # Copied first and removed last, so that the take has its labels at whatever moment this is cut short.
            if labels.exists():
                shutil.copy2(labels, self.labels(target))
            take.rename(target)
            labels.unlink(missing_ok=True)
        return target

    def discard(self, take: Path) -> None:
        """Move a take and its labels to the trash."""
        with file_errors(take):
            folder = self._new_trash()
            for path in filter(Path.exists, (take, self.labels(take))):
                path.rename(folder / path.name)

    def keep_copy(self, *paths: Path) -> None:
        """Copy files to the trash, before they are replaced."""
        if existing := [path for path in paths if path.exists()]:
            with file_errors(existing[0]):
                folder = self._new_trash()
                for path in existing:
                    shutil.copy2(path, folder)

    def _new_trash(self) -> Path:
        names = (f"{TRASH}/{time.strftime('%Y-%m-%d_%H.%M.%S')}_{n}" for n in count(1))
        folder = next(path for path in map(self.file, names) if not path.exists())
        folder.mkdir(parents=True)
        return folder


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    """Turn a full disk, or a file that another program holds open, into a message."""
    try:
        yield
    except OSError as error:
        raise KinecueError(f"{error.filename or path}: cannot be written: {error.strerror or error}.") from error
