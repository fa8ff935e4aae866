"""The takes that are open. Each is read on a thread of its own, since finding a video's poses takes minutes."""

import threading
from concurrent.futures import CancelledError, Future, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kinecue.core.errors import KinecueError
from kinecue.core.recording import Recording
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.reading import read_recording
from kinecue.pose.progress import watching
from kinecue.studio import drawing
from kinecue.studio.folder.project import Project, stamp

if TYPE_CHECKING:
    from kinecue.studio.folder.film import Film

KEPT = 2
"""Takes that stay in memory: one for labelling, and one for a mistake or another tab."""
_PATIENCE = 0.3


class Opened(NamedTuple):
    recording: Recording
    outline: dict[str, Any]
    film: Film | None


class _Opening:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.version = stamp(path), options
        self.result: Future[Opened] = Future()
        self.progress: float | None = None
        self.wanted = True
        self.thread = threading.Thread(target=self._read, args=[path, options], name=path.name, daemon=True)
        self.thread.start()

    def _read(self, path: Path, options: ReadOptions) -> None:
        try:
            with watching(self._note):
                recording = read_recording(path, options)
            outline, film = drawing.outline(recording), None
            if recording.format == "video":
                from kinecue.studio.folder.film import Film

                film = Film(path, options, recording)
                outline["figure"] |= {"dims": 2, "aspect": film.aspect}
            self.result.set_result(Opened(recording, outline, film))
        except CancelledError:
            self.result.set_exception(KinecueError(f"{path}: it changed while it was being opened."))
        except Exception as error:
            self.result.set_exception(error)

    def _note(self, _: str, done: int, total: int) -> None:
        if not self.wanted:
            raise CancelledError
        self.progress = done / total


class Playback:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._lock = threading.Lock()
        self._openings: dict[Path, _Opening] = {}
        """The one that was last asked for comes last."""

    def outline(self, take: Path) -> dict[str, Any]:
        """While the take is being read, only `progress`: the share that is done, if that is known."""
        opening = self._opening(take)
        wait([opening.result], _PATIENCE)
        return self._finished(take, opening).outline if opening.result.done() else {"progress": opening.progress}

    def opened(self, take: Path) -> Opened:
        return self._finished(take, self._opening(take))

    def part(self, take: Path, number: int) -> dict[str, Any]:
        recording, _, film = self.opened(take)
        return drawing.part(film.in_picture if film else recording, number)

    def close(self, take: Path | None = None) -> None:
        """Let go of a take, or of all. Windows cannot move a file that is open."""
        with self._lock:
            closing = [self._openings.pop(path) for path in list(self._openings) if take in (None, path)]
        for opening in closing:
            opening.wanted = False
            if opening.progress is not None:
                opening.thread.join()

    def _opening(self, take: Path) -> _Opening:
        options = self._project.options(take)
        with self._lock:
            opening = self._openings.pop(take, None)
            if opening and opening.version != (stamp(take), options):
                opening.wanted, opening = False, None
            for path in [path for path, other in self._openings.items() if other.result.done()][: 1 - KEPT]:
                del self._openings[path]
            self._openings[take] = opening = opening or _Opening(take, options)
            return opening

    def _finished(self, take: Path, opening: _Opening) -> Opened:
        if opening.result.exception():  # Its cause may be mended outside the file, so the next request tries again.
            self.close(take)
        return opening.result.result()
