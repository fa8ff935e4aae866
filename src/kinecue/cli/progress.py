"""Progress on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

import click

from kinecue.cli.output import printable

if TYPE_CHECKING:
    from rich.console import Console

type Report = Callable[[str, int, int], None]
"""Called with a stage's name, its steps done and its steps in all."""

_LOG_SECONDS = 10


@cache
def _console() -> Console:
    """Bars that share a console can be shown together."""
    from rich.console import Console

    return Console(stderr=True)


@contextmanager
def progress_bars(transient: bool = False) -> Iterator[Report]:
    """Each stage gets a bar. `transient` bars are wiped at the end."""
    from rich.markup import escape
    from rich.progress import Progress, TaskID

    stages: dict[str, TaskID] = {}
    with Progress(console=_console(), redirect_stdout=False, refresh_per_second=4, transient=transient) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(escape(printable(stage)))
            bars.update(stages[stage], completed=done, total=total)

        yield report


@contextmanager
def passing_progress(verb: str) -> Iterator[Report]:
    """For one file at a time: a bar while it is unfinished, or outside a terminal a line every ten seconds."""
    bar: Report | None = None
    logged = 0.0

    def report(name: str, done: int, total: int) -> None:
        nonlocal bar, logged
        if done >= total:
            shown.close()
            bar, logged = None, 0.0
        elif sys.stderr.isatty():
            bar = bar or shown.enter_context(progress_bars(transient=True))
            bar(f"{verb} {name}", done, total)
        elif time.monotonic() - (logged := logged or time.monotonic()) >= _LOG_SECONDS:
            logged = time.monotonic()
            click.echo(f"{verb} {printable(name)}: {done / total:.0%}", err=True)

    with ExitStack() as shown:
        yield report
