"""The child that trains. It reads its job as JSON, and writes its progress as JSON lines."""

import json
import os
import shutil
import signal
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kinecue.core.errors import KinecueError, KinecueWarning
from kinecue.core.files import replacing
from kinecue.evaluation.outcome import Outcome
from kinecue.io import read
from kinecue.models.job import Progress
from kinecue.results.report import report_html
from kinecue.studio.project import Project
from kinecue.studio.training import MODEL, REPORT, RESULTS
from kinecue.training.api import train

_TRAINING_SETTINGS = ("epochs", "lookahead", "joints")
_TIMES = ("start", "end", "detected_at", "ended_at")


def run(project: Project, takes: list[str], settings: dict[str, Any], progress: Progress) -> None:
    """Train, and only then replace the model, its report and the results that the page shows."""
    model, report, results = map(project.file, (MODEL, REPORT, RESULTS))
    reading = {name: value for name, value in settings.items() if name not in _TRAINING_SETTINGS}
    with TemporaryDirectory() as scratch, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", KinecueWarning)
        summary = train(list(map(project.file, takes)), Path(scratch, MODEL), progress=progress, **settings)
        notes = [str(warning.message) for warning in caught if warning.category is KinecueWarning]
        held_out = summary.held_out
        if held_out:
            outcomes = tuple(_in_its_take(outcome, project, reading) for outcome in held_out.outcomes)
            held_out = replace(held_out, model=MODEL, outcomes=outcomes)
        project.keep_copy(model, report)
        with replacing(model) as path:
            shutil.copyfile(summary.path, path)
    if held_out:
        with replacing(report) as path:
            page = report_html(held_out, "Measured on what was held out of training.")
            path.write_bytes(page.encode(errors="backslashreplace"))
    else:
        report.unlink(missing_ok=True)
    shown = {
        "figures": held_out and held_out.to_dict(),
        "examples": summary.examples,
        "advice": summary.needs_examples(),
        "warnings": list(dict.fromkeys(notes)),
    }
    with replacing(results) as path:
        path.write_text(json.dumps(shown))


def _in_its_take(outcome: Outcome, project: Project, reading: dict[str, Any]) -> Outcome:
    """With few takes, only the end of each is held out. Its times must count from the file's start to be played."""
    duration = read(outcome.name, **reading).duration
    shift = duration - outcome.duration
    truths, detections = (
        tuple(
            replace(each, **{name: time + shift for name in _TIMES if (time := getattr(each, name)) is not None})
            for each in segments or ()
        )
        for segments in (outcome.truths, outcome.detections)
    )
    return replace(outcome, name=project.name(Path(outcome.name)), truths=truths, detections=detections)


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

    try:
        run(Project(Path(job["folder"])), job["takes"], job["settings"], progress)
    except KinecueError as error:
        tell(problem=str(error))


if __name__ == "__main__":
    main()
