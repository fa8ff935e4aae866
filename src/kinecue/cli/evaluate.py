"""`kinecue evaluate`."""

import json
from pathlib import Path
from typing import Any

import click

from kinecue.cli.batch import bars_if, finish, job_options
from kinecue.cli.options import label_options, reading_options
from kinecue.cli.output import emit, printable, table
from kinecue.cli.sensitivity import sensitivity_option
from kinecue.cli.train import training_options
from kinecue.core.errors import KinecueError


@click.command("evaluate")
@click.argument("paths", nargs=-1, required=True, metavar="MODEL DATA...")
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
@click.option("--report", type=Path, metavar="FILE.html", help="Write a page with timelines and every mistake.")
@click.option(
    "--detections",
    "saved",
    type=Path,
    metavar="FILE.csv",
    help="Write what was detected, as `detect --format csv` does.",
)
@sensitivity_option
@job_options
@reading_options
@label_options
@click.option(
    "--cross-validate",
    "by",
    type=click.Choice(["recording", "subject"]),
    help="Give no MODEL: train with the options below, and test on each recording or subject while it is held out.",
)
@click.option("--folds", type=int, metavar="N", help="The most models to train. [default: 5]")
@training_options
def command(
    paths: tuple[str, ...], as_json: bool, report: Path | None, saved: Path | None, by: str | None, **settings: Any
) -> None:
    """Compare a model's detections with labels.

    DATA is a folder of recordings with their labels, single recordings, or a benchmark's root folder, whose test split
    is taken. To learn how a model will do on a new person: kinecue evaluate --cross-validate subject DATA
    """
    from kinecue.cli.detections import holds_detections, write_csv

    if report and report.exists() and not (report.is_file() and report.suffix.lower() in (".html", ".htm")):
        raise KinecueError(f"{report}: it exists and is not an .html file, so it is kept. Name one like report.html.")
    if saved and saved.exists() and not holds_detections(saved):
        raise KinecueError(f"{saved}: it exists and does not hold detections, so it is kept. Name a new file.")
    settings = {name: value for name, value in settings.items() if value is not None and value is not False}
    with bars_if(True) as progress:
        settings |= {"keep_going": True, "progress": progress}
        evaluation = _cross_validate(paths, by, settings) if by else _evaluate(paths, settings)
    figures, failures = evaluation.to_dict(), list(evaluation.failures)
    try:
        if saved:
            write_csv({outcome.name: outcome.detections or () for outcome in evaluation.outcomes}, saved)
        if report:
            from kinecue.results.report import write_report

            write_report(evaluation, report)
    except KinecueError as error:  # The figures may have taken an hour, so they are still printed.
        failures.append(str(error))
    emit([json.dumps(figures)] if as_json else _lines(figures))
    finish(failures, 1)


def _evaluate(paths: tuple[str, ...], settings: dict[str, Any]) -> Any:
    from inspect import signature

    from kinecue.evaluation.evaluate import evaluate
    from kinecue.io.options import OPTION_NAMES

    if len(paths) < 2:
        raise click.UsageError("Give a MODEL and then its DATA, or --cross-validate.")
    if extra := sorted(settings.keys() - {*OPTION_NAMES, *signature(evaluate).parameters.keys() - {"model"}}):
        raise KinecueError(f"--{extra[0].replace('_', '-')} is for training, so it applies to --cross-validate only.")
    return evaluate(paths[0], paths[1:], **settings)


def _cross_validate(paths: tuple[str, ...], by: str, settings: dict[str, Any]) -> Any:
    from kinecue import cross_validate

    if paths[0].lower().endswith(".onnx"):
        raise KinecueError(f"{paths[0]}: --cross-validate trains its own models. Give only DATA and training options.")
    return cross_validate(paths, by=by, **settings)


def _lines(figures: dict[str, Any]) -> list[str]:
    from kinecue.results import tables

    title = printable(f"{figures['model']}: {tables.extent(figures)}")
    lines = [title, "", *table(tables.overall(figures), "<><"), "", *table(tables.per_class(figures), "<>>>>>>>>>")]
    return [*lines, "", *table(_folds(figures), "<>>>><")] if "folds" in figures else lines


def _folds(figures: dict[str, Any]) -> list[tuple[str, ...]]:
    from kinecue.evaluation.result import FOLD_FIGURES
    from kinecue.io.text.files import listed
    from kinecue.results.tables import shown

    rows: list[tuple[str, ...]] = [("Fold", "F1@0.5", "Count error", "False a minute", "Action accuracy", "Held out")]
    for number, fold in enumerate(figures["folds"], 1):
        held = fold["subjects"] or [Path(name).name for name in fold["recordings"]]
        rows.append((str(number), *(shown(fold[name]) for name in FOLD_FIGURES), listed(held)))
    for key, title in (("mean", "Mean"), ("sd", "SD")):
        rows.append((title, *(shown(figures["spread"][name][key]) for name in FOLD_FIGURES), ""))
    return rows
