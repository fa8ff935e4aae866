"""What the commands that work through many recordings share."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

import click

from kinecue.cli.output import printable
from kinecue.cli.progress import progress_bars

if TYPE_CHECKING:
    from kinecue.jobs.executor import Executor, Result, Task

_OPTIONS = (
    click.option("--jobs", "-j", type=int, default=1, metavar="N", help="Work on N recordings at a time."),
    click.option("--cluster", metavar="ADDRESS", help="Work on the Dask cluster with this scheduler."),
    click.option("--resume", metavar="DIR", help="Keep each recording's result in DIR, and skip those that are done."),
)


def job_options[Command: Callable[..., object]](command: Command) -> Command:
    """They arrive as `jobs`, `cluster` and `resume`: the fields of `Executor`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def bars_if(wanted: bool) -> AbstractContextManager[Callable[[str, int, int], None] | None]:
    return progress_bars() if wanted and sys.stderr.isatty() else nullcontext()


def successes(executor: Executor, tasks: Sequence[Task], stage: str, failures: list[str]) -> Iterator[Result]:
    """The results of the tasks that succeed, in order. The others are added to `failures`, for `finish`.

    `stage` names the progress bar. Without one there is no bar.
    """
    reused = 0
    with bars_if(len(tasks) > 1 and stage != "") as progress:
        for result in executor.run(tasks, progress, stage):
            reused += result.reused
            if result.error:
                failures.append(result.error)
            else:
                yield result
    if reused:
        click.echo(f"{reused} of {len(tasks)} were done already.", err=True)


def finish(failures: Sequence[str], total: int) -> None:
    """Report the failures, and exit with status 2 if there are any."""
    for failure in dict.fromkeys(failures):
        click.echo(f"Error: {printable(failure)}", err=True)
    if failures:
        if total > 1:
            click.echo(f"{len(failures)} of {total} failed.", err=True)
        raise click.exceptions.Exit(2)
