"""The child that trains. It reads its job as JSON, and writes its progress as JSON lines."""

import json
import os
import signal
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kinecue.core.errors import KinecueError, KinecueWarning
from kinecue.core.questions import Question
from kinecue.evaluation.outcome import Outcome
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.reading import read_recording
from kinecue.models.job import Progress
from kinecue.results.report import report_html
from kinecue.studio.folder import answers, models
from kinecue.studio.folder.project import Project, identity
from kinecue.studio.wording import for_page
from kinecue.training.api import train

_TIMES = ("start", "end", "detected_at", "ended_at")


def run(project: Project, takes: list[str], settings: dict[str, Any], progress: Progress) -> None:
    """Train, and only then replace the model, its report and the results that the page shows."""
    paths = {name: project.file(name) for name in takes}
    identities = {name: identity(path) for name, path in paths.items()}
    with TemporaryDirectory() as scratch, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", KinecueWarning)
        summary = train(
            list(paths.values()), Path(scratch, models.MODEL), progress=progress, **settings, **project.given
        )
        notes = [str(warning.message) for warning in caught if warning.category is KinecueWarning]
        figures = report = None
        if held_out := summary.held_out:
            outcomes, starts = zip(*(_in_its_take(outcome, project) for outcome in held_out.outcomes), strict=True)
            held_out = replace(held_out, model=models.MODEL, outcomes=outcomes)
            figures = held_out.to_dict()
            page = report_html(held_out, "Measured on what was held out of training.", starts)
            report = page.encode(errors="backslashreplace")
        results = {"figures": figures, "takes": identities, "advice": summary.advice(), "warnings": notes}
        models.install(project, summary.path, results, report)


def _in_its_take(outcome: Outcome, project: Project) -> tuple[Outcome, float]:
    """With few takes, only the end of each is held out. Gives it in the file's own time, and where it begins."""
    start = read_recording(Path(outcome.name), project.reading).duration - outcome.duration
    truths, detections = (
        tuple(
            replace(each, **{name: time + start for name in _TIMES if (time := getattr(each, name)) is not None})
            for each in segments or ()
        )
        for segments in (outcome.truths, outcome.detections)
    )
    return replace(outcome, name=project.name(Path(outcome.name)), truths=truths, detections=detections), start


def _question(error: Exception, project: Project, takes: list[str]) -> dict[str, Any]:
    """What the page can ask to mend it, if anything."""
    project.takes()
    if isinstance(error, Question) and (take := answers.take_asked_about(project, error, map(project.file, takes))):
        return {"question": answers.as_asked(project, error) | {"take": project.reference(take)}}
    return {}


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the studio too, which then ends this process.
    job = json.load(sys.stdin)
    channel, sys.stdout = sys.stdout, sys.stderr

    def tell(**message: object) -> None:
        try:
            print(json.dumps(message), file=channel, flush=True)
        except OSError:  # The studio was killed.
            os._exit(1)

    def progress(stage: str, done: int, total: int) -> None:
        tell(stage=stage, done=done, total=total)

    project = Project(Path(job["folder"]), ReadOptions.of(**job["reading"]))
    try:
        run(project, job["takes"], job["settings"], progress)
    except (KinecueError, OSError) as error:
        tell(problem=for_page(error, project.folder), **_question(error, project, job["takes"]))


if __name__ == "__main__":
    main()
