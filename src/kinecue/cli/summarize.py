"""`kinecue summarize`."""

import json
from pathlib import Path
from typing import Any

import click

from kinecue.cli.batch import bars_if, finish, job_options
from kinecue.cli.options import reading_options
from kinecue.cli.output import emit
from kinecue.cli.sensitivity import sensitivity_option
from kinecue.cli.sets import set_gap_option
from kinecue.core.errors import KinecueError


@click.command("summarize")
@click.argument("model")
@click.argument("data", nargs=-1, required=True)
@click.option("--format", "style", type=click.Choice(["table", "csv", "jsonl"]), default="table", help="Of the output.")
@set_gap_option
@click.option("--plot", type=Path, metavar="FILE.svg", help="Draw an ethogram: when each body did what.")
@sensitivity_option
@job_options
@reading_options
def command(model: str, data: tuple[str, ...], style: str, plot: Path | None, **settings: Any) -> None:
    """Count and time each class, for each recording and body.

    DATA is a recording, or a folder of them. They need no labels. Times are seconds.
    """
    from kinecue.cli.detections import csv_line, rows_table
    from kinecue.results.summaries import summarize

    if plot and plot.suffix.lower() != ".svg":
        raise KinecueError(f"{plot}: the plot is an SVG file. Name one like ethogram.svg.")
    with bars_if(True) as progress:
        totals = summarize(model, data, keep_going=True, progress=progress, **settings)
    rows, failures = list(map(vars, totals)), list(totals.failures)
    if style == "table":
        emit(rows_table(list(rows[0]), rows))
    elif style == "csv":
        emit([csv_line(rows[0]), *(csv_line(row.values()) for row in rows)])
    else:
        emit(list(map(json.dumps, rows)))
    try:
        if plot:
            totals.plot(plot)
    except KinecueError as error:
        failures.append(str(error))
    finish(failures, 1)
