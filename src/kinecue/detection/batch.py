"""Detection on files, as tasks that any process can run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.core.jobs import Task
from kinecue.core.receipts import digest
from kinecue.detection.decoder import Sensitivity
from kinecue.detection.detector import Detector
from kinecue.io import read_chunks

_opened: dict[str, Detector] = {}


class Model(NamedTuple):
    """A detector in a form that is small, and that tells this content of the file from any other."""

    path: str
    content: str
    sensitivity: Sensitivity

    @classmethod
    def of(cls, path: StrPath, sensitivity: Sensitivity = 0.0) -> "Model":
        """A bad model or sensitivity is refused here, once, and not by every task."""
        detector = Detector(path, sensitivity=sensitivity)
        model = cls(str(path), digest([path]), sensitivity)
        model._keep(detector)
        return model

    def open(self) -> Detector:
        """A process opens a model once, however many recordings it gets."""
        if repr(self) not in _opened:
            detector = Detector(self.path, sensitivity=self.sensitivity)
            if digest([self.path]) != self.content:
                raise KinecueError(f"{self.path}: the model changed while it was in use. Run the command again.")
            self._keep(detector)
        return _opened[repr(self)]

    def _keep(self, detector: Detector) -> None:
        _opened.clear()
        _opened[repr(self)] = detector


def option_files(reading: Mapping[str, Any]) -> tuple[Any, ...]:
    """The reading options that may name a file."""
    return reading.get("layout"), reading.get("pose_model")


def detection_tasks(
    model: Model, recordings: Sequence[Path], reading: dict[str, Any], scores: StrPath | None = None
) -> list[Task]:
    """Each gives the fields of its recording's detections, by start."""
    reading, outputs = dict(sorted(reading.items())), (scores,) if scores else ()
    return [
        Task(str(path), _detect, (model, path, reading, scores), (path, *option_files(reading)), outputs)
        for path in recordings
    ]


def _detect(model: Model, path: Path, reading: dict[str, Any], scores: StrPath | None) -> list[dict[str, Any]]:
    detector, chunks = model.open(), read_chunks(path, **reading)
    if scores:
        from kinecue.detection.score_file import detect_with_scores

        return list(map(vars, detect_with_scores(detector, chunks, scores)))
    return list(map(vars, detector.detect(chunks)))
