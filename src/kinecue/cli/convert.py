"""`kinecue convert`: any recording or labels, in Kinecue's own formats."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kinecue.cli.batch import finish, job_options, successes
from kinecue.cli.options import label_options, reading_options
from kinecue.cli.output import emit, printable
from kinecue.core.errors import KinecueError

if TYPE_CHECKING:
    from kinecue.io.options import ReadOptions


@click.command("convert")
@click.argument("paths", nargs=-1, required=True, type=Path, metavar="PATH...")
@click.option("-o", "--output", required=True, type=Path, metavar="OUT", help="A .csv or .eaf file, or a folder.")
@click.option("--overwrite", is_flag=True, help="Replace recordings and labels that are there already.")
@job_options
@reading_options
@label_options
def command(
    paths: tuple[Path, ...],
    output: Path,
    overwrite: bool,
    jobs: int,
    cluster: str | None,
    resume: str | None,
    **stated: Any,
) -> None:
    """Save recordings as Kinecue's own CSV, with their labels beside them. Prints the files written.

    PATH is a recording, a video, or a folder of them. Several go into the folder OUT, and a rerun skips those that are
    done. One file of labels or detections becomes OUT.csv, or OUT.eaf for ELAN.
    """
    from kinecue.io.options import ReadOptions
    from kinecue.io.settings import mark_own
    from kinecue.jobs.executor import Executor, Task
    from kinecue.takes.conversion import convert, labels_of

    options = ReadOptions.of(**stated)
    to_file = output.suffix.lower() in (".csv", ".eaf") and not output.is_dir()
    targets = _targets(paths, output, to_file, options)
    sources, tasks = labels_of(list(targets), options), []
    for path, target in targets.items():
        source = sources.get(path)
        inputs = path, source and source.labels, *options.at(path).files
        outputs = (target, target.with_suffix(".labels.csv")) if source else (target,)
        tasks.append(Task(str(path), convert, (path, target, options.at(path), source, overwrite), inputs, outputs))
    executor = Executor(jobs, cluster, resume or (None if to_file else output / ".kinecue"))
    failures: list[str] = []
    written = []
    for result in successes(executor, tasks, "Converting", failures):
        for file, unsaid in result.value.items():
            mark_own(Path(file), **unsaid)
            written.append(file)
    emit([printable(file) for file in written])
    finish(failures, len(tasks))


def _targets(paths: tuple[Path, ...], output: Path, to_file: bool, options: ReadOptions) -> dict[Path, Path]:
    """The file that each input becomes. A folder's subfolders are kept."""
    from kinecue.io.registry import is_recording
    from kinecue.takes.discovery import find_recordings

    if output.suffix and not (to_file or output.is_dir()) and len(paths) == 1 and not paths[0].is_dir():
        raise KinecueError(f"{output}: name a .csv file, an .eaf file for labels, or a folder.")
    targets: dict[Path, Path] = {}
    for path in paths:
        if path.is_dir() and not is_recording(path):
            found = find_recordings(path, options)
            # What an earlier run wrote is not converted again.
            new = [each for each in found if not each.resolve().is_relative_to(output.resolve())]
            new = new or [each for each in found if each.suffix.lower() != ".csv"] or found
            targets |= {each: output / each.relative_to(path).with_name(_name(each)) for each in new}
        else:
            targets[path] = output / _name(path)
    if to_file and len(targets) > 1:
        raise KinecueError(f"{output}: {len(targets)} recordings do not go into one file. Give -o a folder.")
    targets = dict.fromkeys(targets, output) if to_file else targets
    inputs, taken = {path.resolve() for path in targets}, dict[str, Path]()
    for path, target in targets.items():
        if target.resolve() in inputs:
            raise KinecueError(f"{target}: it would be written over its own source. Give -o another name or folder.")
        if (other := taken.setdefault(str(target).casefold(), path)) != path:
            raise KinecueError(f"{target}: both {other} and {path} would be saved as this. Rename one.")
    return targets


def _name(path: Path) -> str:
    from kinecue.io.text.files import bare_stem

    return (path.resolve().name if path.is_dir() else bare_stem(path)) + ".csv"
