"""Detection on files, as tasks that any process can run."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.reading import recording_chunks
from kinecue.jobs.executor import Task
from kinecue.jobs.receipts import digest
from kinecue.models.detector import Detector
from kinecue.runtime.decoder import Sensitivity
from kinecue.takes.discovery import find_recordings

_opened: dict[str, Detector] = {}


class Model(NamedTuple):
    """A detector in a form that is small, and that tells this content of the file from any other."""

    path: str
    content: str
    sensitivity: Sensitivity
    set_gap: float | None = None

    @classmethod
    def of(cls, path: StrPath, sensitivity: Sensitivity = 0.0, set_gap: float | None = None) -> Model:
        """A bad model or sensitivity is refused here, once, and not by every task."""
        detector = Detector(path, sensitivity=sensitivity, set_gap=set_gap)
        model = cls(str(path), digest([path]), sensitivity, set_gap)
        model._keep(detector)
        return model

    def open(self) -> Detector:
        """A process opens a model once, however many recordings it gets."""
        if repr(self) not in _opened:
            detector = Detector(self.path, sensitivity=self.sensitivity, set_gap=self.set_gap)
            if digest([self.path]) != self.content:
                raise KinecueError(f"{self.path}: the model changed while it was in use. Run the command again.")
            self._keep(detector)
        return _opened[repr(self)]

    def _keep(self, detector: Detector) -> None:
        _opened.clear()
        _opened[repr(self)] = detector


def recordings_in(names: Iterable[StrPath], reading: ReadOptions) -> list[Path]:
    """A name that does not exist stays in the list, to fail in its turn like any other bad file."""
    paths = list(map(Path, names))
    existing = [path for path in paths if path.exists()]
    return (find_recordings(existing, reading) if existing else []) + [path for path in paths if not path.exists()]


def detection_tasks(
    model: Model, recordings: Sequence[Path], reading: ReadOptions, scores: StrPath | None = None
) -> list[Task]:
    """Each gives the fields of its recording's detections, by start."""
    outputs = (scores,) if scores else ()
    stated = {path: reading.at(path) for path in recordings}
    return [
        Task(str(at), _detect, (model, at, stated[at], scores), (at, *stated[at].files), outputs) for at in recordings
    ]


def _detect(model: Model, path: Path, reading: ReadOptions, scores: StrPath | None) -> list[dict[str, Any]]:
    detector = model.open()
    chunks = recording_chunks(path, replace(reading, model_layout=detector.info.scored_layout))
    if scores:
        from kinecue.jobs.score_file import detect_with_scores

        return list(map(vars, detect_with_scores(detector, chunks, scores)))
    return list(map(vars, detector.detect(chunks)))
