"""Writing a take while it is performed. Every pose is handed to the system at once, and so outlives the process."""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from kinecue.core.recording import Skeleton
from kinecue.io import settings
from kinecue.io.recordings.writing import drop_unfinished_row, recording_header, recording_row
from kinecue.studio.folder.project import Project, file_errors

_MARK = ".unfinished"


class TakeFile:
    def __init__(self, project: Project, path: Path, skeleton: Skeleton) -> None:
        self._project, self._path = project, path
        self._nobody = np.full((len(skeleton.layout.joints), skeleton.dims), np.nan)
        self._time, self._is_empty = -1.0, False
        """The latest frame, and whether nobody is in it so far: another sender may yet add a body."""
        with project.changing, file_errors(path):
            settings.mark_own(path, skeleton.up)
            _mark(project, path).touch()
            self._file = path.open("xb", buffering=0)
        self._write(recording_header(skeleton.layout, skeleton.dims))

    def add(self, time: float, bodies: dict[str, np.ndarray]) -> None:
        if time > self._time:
            self._end_frame()
            self._time, self._is_empty = time, True
        self._is_empty &= not bodies
        self._write("".join(recording_row(time, joints, body) for body, joints in bodies.items()))

    def size(self) -> int:
        return self._file.tell()

    def cut(self, size: int) -> None:
        """Drop what was added since the file had that size."""
        with file_errors(self._path):
            self._file.truncate(self._file.seek(size))
        self._is_empty = False

    def close(self) -> None:
        with file_errors(self._path):
            with self._file:
                self._end_frame()
                os.fsync(self._file.fileno())
            _mend(self._project, self._path)

    def _end_frame(self) -> None:
        if self._is_empty:
            self._write(recording_row(self._time, self._nobody))

    def _write(self, rows: str) -> None:
        with file_errors(self._path):
            data = rows.encode()
            while data:
                data = data[self._file.write(data) :]


def mend_interrupted(project: Project) -> None:
    """Cut the half-written last row, if any, from takes that were being recorded when the process was killed."""
    for mark in project.folder.glob(f".*{_MARK}"):
        with suppress(OSError):
            if project.holds(take := mark.with_name(mark.stem[1:])) and project.holds(mark):
                _mend(project, take)


def _mend(project: Project, take: Path) -> None:
    if take.is_file():
        drop_unfinished_row(take)
    _mark(project, take).unlink(missing_ok=True)


def _mark(project: Project, take: Path) -> Path:
    return project.file(f".{take.name}{_MARK}")
