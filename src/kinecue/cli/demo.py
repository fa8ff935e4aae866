"""`kinecue demo`."""

import os
from itertools import count
from pathlib import Path

import click

from kinecue.cli.output import emit, printable
from kinecue.core.files import replacing

# Each seed is another performer. The bundled model was trained on none of them.
SEEDS = range(1, 7)
SECONDS = (30, 60, 60, 60, 60, 60)


@click.command("demo")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default="kinecue-demo", metavar="[DIR]")
def command(folder: Path) -> None:
    """Try Kinecue on synthetic takes, offline and in seconds.

    Writes labelled takes, a model and its report into DIR (kinecue-demo by default). No file in DIR is replaced.
    """
    from tempfile import TemporaryDirectory

    from kinecue.cli.detections import table_lines
    from kinecue.evaluation.evaluate import evaluate
    from kinecue.io import write_labels, write_recording
    from kinecue.results.report import report_html
    from kinecue.synthetic import DEMO_MODEL, perform

    takes = []
    with TemporaryDirectory() as scratch:
        drafts = {suffix: Path(scratch, f"take{suffix}") for suffix in (".csv", ".labels.csv")}
        for seed, seconds in zip(SEEDS, SECONDS, strict=True):
            take = perform(seed, seconds=seconds)
            write_recording(take.recording, drafts[".csv"])
            write_labels(take.segments, drafts[".labels.csv"])
            takes.append(_add(folder, f"synthetic{seed}", {end: draft.read_bytes() for end, draft in drafts.items()}))
    model = _add(folder, "demo", {".onnx": DEMO_MODEL.read_bytes()})
    evaluation = evaluate(model, takes[0])
    page = report_html(evaluation, "The take is synthetic: nobody was recorded.")
    report = _add(folder, "report", {".html": page.encode(errors="backslashreplace")})

    figures, (outcome,) = evaluation.to_dict(), evaluation.outcomes
    missed = sum(mistake.kind == "miss" for mistake in evaluation.mistakes)
    false = len(evaluation.mistakes) - missed
    emit(
        [
            printable(f"Wrote {len(takes)} labelled takes to {folder}. They are synthetic: nobody was recorded."),
            "The bundled model has not seen them. This is what it detects in the first:",
            "",
            *table_lines([(takes[0].name, segment) for segment in outcome.detections or ()]),
            "",
            f"It found {figures['segments'] - missed} of {figures['segments']} actions, with {false} false.",
            printable(f"Report: {report}"),
            "",
            'Next, train your own model on these takes (it needs: pip install "kinecue[train]"):',
            printable(f"  kinecue train {_quoted(folder)} -o {_quoted(folder / 'my-model.onnx')}"),
        ]
    )


def _add(folder: Path, stem: str, contents: dict[str, bytes]) -> Path:
    """Save files that belong together, by suffix, under the first name that replaces nothing. Returns the first."""
    for number in count(1):
        name = stem if number == 1 else f"{stem}-{number}"
        files = {folder / (name + suffix): content for suffix, content in contents.items()}
        new = [path for path in files if not os.path.lexists(path)]
        if all(path in new or (path.is_file() and path.read_bytes() == files[path]) for path in files):
            break
    for path in new:
        with replacing(path) as scratch:
            scratch.write_bytes(files[path])
    return next(iter(files))


def _quoted(path: Path) -> str:
    """As one argument in this system's shell."""
    import shlex
    import subprocess

    text = f".{os.sep}{path}" if str(path).startswith("-") else str(path)
    return subprocess.list2cmdline([text]) if os.name == "nt" else shlex.quote(text)
