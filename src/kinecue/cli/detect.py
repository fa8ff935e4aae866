"""`kinecue detect`."""

import gc
import sys
from pathlib import Path
from typing import Any

import click

from kinecue.cli.batch import finish, job_options, successes
from kinecue.cli.options import reading_options
from kinecue.cli.output import emit
from kinecue.cli.sensitivity import sensitivity_option
from kinecue.cli.sets import set_gap_option
from kinecue.core.errors import KinecueError


@click.command("detect")
@click.argument("model")
@click.argument("recordings", nargs=-1, required=True, metavar="RECORDING...")
@click.option("--format", "style", type=click.Choice(["table", "csv", "jsonl"]), default="table", help="Of the output.")
@click.option("--scores", type=Path, metavar="FILE.csv", help="Write each frame's class probabilities.")
@sensitivity_option
@set_gap_option
@click.option("-o", "--output", type=Path, metavar="DIR", help="Also write the detections as DIR/NAME.labels.csv.")
@click.option("--elan", is_flag=True, help="With -o, write DIR/NAME.eaf for ELAN instead.")
@click.option("--overwrite", is_flag=True, help="Let -o and --scores replace files that hold something else.")
@job_options
@reading_options
def command(
    model: str,
    recordings: tuple[str, ...],
    style: str,
    scores: Path | None,
    sensitivity: dict[str, float],
    set_gap: float | None,
    output: Path | None,
    elan: bool,
    overwrite: bool,
    jobs: int,
    cluster: str | None,
    resume: str | None,
    **stated: Any,
) -> None:
    """Find a model's actions in recordings, exactly as it would live.

    RECORDING is a file, or a folder of them. Times are seconds from a recording's first frame.
    """
    gc.disable()  # Searching the imports for garbage, now and at exit, would add a tenth to a short run.
    from kinecue.cli import detections
    from kinecue.core.events import Segment
    from kinecue.io.options import ReadOptions
    from kinecue.jobs.detection import Model, detection_tasks, recordings_in
    from kinecue.jobs.executor import Executor

    gc.freeze()
    gc.enable()
    if elan and not output:
        raise KinecueError("--elan needs a folder to write to. Add -o DIR.")
    reading = ReadOptions.of(**stated)
    executor = Executor(jobs, cluster, resume or (output and output / ".kinecue"))
    opened = Model.of(model, sensitivity, set_gap)
    columns = detections.columns(bool(opened.open().info.pairs))
    paths = recordings_in(recordings, reading)
    if scores:
        _check_scores(scores, paths, overwrite)
    files = detections.label_files(paths, output, elan) if output else {}

    found: list[tuple[str, Segment]] = []
    failures: list[str] = []
    header = [",".join(columns)]
    # Lines that are printed as they come would tear a progress bar on the same terminal.
    stage = "" if style != "table" and sys.stdout.isatty() else "Detecting"
    for name, value, *_ in successes(executor, detection_tasks(opened, paths, reading, scores), stage, failures):
        segments = [Segment(**fields) for fields in value]
        if files:
            from kinecue.io.settings import mark_own
            from kinecue.takes.conversion import save_labels

            try:
                save_labels(segments, files[name], overwrite)
                mark_own(files[name])
            except KinecueError as error:
                failures.append(str(error))
        if style == "table":
            found += [(name, segment) for segment in segments]
        elif style == "csv":
            emit(header + detections.csv_lines(name, segments, columns))
            header = []
        else:
            emit(detections.json_lines(name, segments))
    if found:
        emit(detections.table_lines(found, columns))
    elif style == "table" and len(failures) < len(paths):
        emit(["No actions were detected."])
    finish(failures, len(paths))


def _check_scores(scores: Path, recordings: list[Path], overwrite: bool) -> None:
    """`--scores *.csv` would otherwise write over the first recording."""
    from kinecue.jobs.score_file import HEADER

    if len(recordings) > 1:
        raise KinecueError(f"--scores takes one recording, not {len(recordings)}. Run them one at a time.")
    if not scores.exists():
        return
    if not scores.is_file() or scores.resolve() == recordings[0].resolve():
        raise KinecueError(f"{scores}: scores cannot be written there. Name a new file.")
    with scores.open("rb") as file:
        if file.read(len(HEADER)) not in (b"", HEADER.encode()) and not overwrite:
            raise KinecueError(f"{scores}: it does not hold scores, so it is kept. Name a new file, or --overwrite.")
