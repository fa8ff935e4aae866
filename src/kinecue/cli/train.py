"""`kinecue train`."""

from collections.abc import Callable
from typing import Any

import click

from kinecue.cli.options import label_options, reading_options
from kinecue.cli.output import emit, printable
from kinecue.models.kinds import KINDS

_OPTIONS = (
    click.option("--model", type=click.Choice(list(KINDS)), help="stream (default), or the paper's vgg16."),
    click.option("--lookahead", type=float, metavar="SECONDS", help="How far the model may look ahead. [default: 0.5]"),
    click.option("--epochs", type=int, metavar="N", help="Passes over the takes. [default: chosen from the data]"),
    click.option("--seed", type=int, metavar="N", help="The same seed and takes give the same model. [default: 0]"),
    click.option("--device", help="auto (default), cpu, cuda or another PyTorch device."),
    click.option("--joints", help="Use only upper-body, lower-body, or a comma-separated list."),
    click.option("--pairs", is_flag=True, help="Learn actions of two bodies, such as a handshake or a clap."),
    click.option("--window", type=int, metavar="FRAMES", help="vgg16: the window. [default: the mean action]"),
    click.option("--order", type=click.Choice(["foot-to-foot", "head-to-feet", "none"]), help="vgg16: the row order."),
    click.option("--resize", type=click.Choice(["bilinear", "area"]), help="vgg16: how the picture is enlarged."),
    click.option("--l1", type=float, help="vgg16: the strength of L1 on the last layer. [default: 0]"),
    click.option("--protocol", type=click.Choice(["live", "paper"]), help="vgg16: `paper` is the published set-up."),
    click.option("--keep-background", is_flag=True, help="vgg16: with --protocol paper, keep no-action windows."),
    click.option("--weights", metavar="FILE", help="vgg16: local ImageNet weights, in place of the download."),
    click.option("--stride", type=int, metavar="N", help="vgg16: train on every N-th window. [default: 1]"),
    click.option("--precision", type=click.Choice(["int8", "fp32"]), help="vgg16: of the network. [default: int8]"),
)


def training_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command("train")
@click.argument("data", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="MODEL", help="The .onnx file to write.")
@click.option("--validation", multiple=True, metavar="DATA", help="Takes to hold out, in place of a fifth of DATA.")
@training_options
@reading_options
@label_options
def command(data: tuple[str, ...], output: str, **settings: Any) -> None:
    """Train a model on labelled recordings.

    DATA is a folder of recordings with their labels, single recordings, or a benchmark's root folder.
    """
    from kinecue.cli.progress import progress_bars
    from kinecue.training.api import train

    with progress_bars() as progress:
        summary = train(data, output, progress=progress, **settings)
    emit([printable(line) for line in str(summary).split("\n")])
