"""What each body did in each recording, as counts and times."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from kinecue.core.events import Segment
from kinecue.core.files import StrPath
from kinecue.core.recording import Recording
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.reading import recording_chunks
from kinecue.jobs.detection import Model, recordings_in
from kinecue.jobs.executor import Executor, Task, sift
from kinecue.models.job import Progress
from kinecue.runtime.decoder import Sensitivity


@dataclass(frozen=True)
class Total:
    """One class of one body in one recording. Times are seconds, and None where there was no event."""

    recording: str
    body: str
    label: str
    count: int
    sets: int
    total_duration: float
    mean_duration: float | None
    time_to_first: float | None


@dataclass(frozen=True)
class Observation:
    """What was detected in one recording."""

    name: str
    duration: float
    bodies: tuple[str, ...]
    segments: tuple[Segment, ...]

    def by_body(self) -> dict[str, list[Segment]]:
        """An action of two counts for both. A recording with nobody in it has the body ""."""
        found: dict[str, list[Segment]] = {body: [] for body in self.bodies or [""]}
        for segment in self.segments:
            for body in filter(None, (segment.body, segment.partner)):
                found[body].append(segment)
        return found


class Totals(list[Total]):
    """A row for each recording, body and class, zeros included. `pandas.DataFrame` takes it as it is."""

    def __init__(
        self, observations: Sequence[Observation], classes: Sequence[str], failures: Sequence[str] = ()
    ) -> None:
        super().__init__(total for each in observations for total in _totals(each, classes))
        self.observations, self.classes = observations, classes
        self.failures = failures
        """Why each recording that could not be read was left out."""

    def plot(self, path: StrPath) -> None:
        """Write an ethogram as SVG."""
        from kinecue.results.ethogram import write_ethogram

        write_ethogram([(each.name, each.duration, each.by_body()) for each in self.observations], self.classes, path)


def summarize(
    model: StrPath,
    data: StrPath | Sequence[StrPath],
    *,
    sensitivity: Sensitivity = 0.0,
    set_gap: float | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    resume: StrPath | None = None,
    keep_going: bool = False,
    progress: Progress | None = None,
    **reading: Any,
) -> Totals:
    """Count and time a model's actions in recordings, or folders of them. The arguments are those of `evaluate`."""
    options, executor, opened = (
        ReadOptions.of(**reading),
        Executor(jobs, cluster, resume),
        Model.of(model, sensitivity, set_gap),
    )
    paths = recordings_in([data] if isinstance(data, str | PathLike) else data, options)
    stated = {path: options.at(path) for path in paths}
    tasks = [Task(str(path), _observe, (opened, path, own), (path, *own.files)) for path, own in stated.items()]
    failures: list[str] = []
    observations = [
        Observation(name, duration, tuple(bodies), tuple(Segment(**fields) for fields in segments))
        for name, duration, bodies, segments in sift(executor.run(tasks, progress, "Detecting"), failures, keep_going)
    ]
    return Totals(observations, opened.open().info.classes, failures)


def _observe(model: Model, path: Path, reading: ReadOptions) -> tuple[str, float, list[str], list[dict[str, Any]]]:
    """The fields of an `Observation`."""
    detector, bodies, duration = model.open(), dict[str, None](), 0.0

    def watched() -> Iterator[Recording]:
        nonlocal duration
        for chunk in recording_chunks(path, replace(reading, model_layout=detector.info.scored_layout)):
            bodies.update(dict.fromkeys(chunk.bodies))
            duration = max(duration, chunk.duration)
            yield chunk

    segments = detector.detect(watched())
    return str(path), duration, list(bodies), list(map(asdict, segments))


def _totals(observation: Observation, classes: Sequence[str]) -> Iterator[Total]:
    for body, segments in observation.by_body().items():
        by_class = defaultdict(list)
        for segment in segments:
            by_class[segment.label].append(segment)
        for label in classes:
            own = by_class[label]
            total, sets = sum((s.duration for s in own), 0.0), sum(s.count == 1 for s in own)
            mean, first = (round(total / len(own), 6), own[0].start) if own else (None, None)
            # A set that goes on from before a change of id begins with a higher count.
            yield Total(
                observation.name,
                body,
                label,
                len(own),
                sets + bool(own and own[0].count != 1),
                round(total, 6),
                mean,
                first,
            )
