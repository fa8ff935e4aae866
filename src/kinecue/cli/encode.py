"""`kinecue encode`: the paper's picture of one window."""

from typing import Any

import click

from kinecue.cli.options import reading_options


@click.command("encode")
@click.argument("recording")
@click.option("-o", "--output", required=True, metavar="FILE.png", help="The picture to write.")
@click.option("--start", type=float, default=0.0, metavar="SECONDS", help="Where the window begins.")
@click.option("--window", type=int, default=40, metavar="FRAMES", help="The window's length.")
@click.option(
    "--order",
    type=click.Choice(["foot-to-foot", "head-to-feet", "none"]),
    default="foot-to-foot",
    help="The order of the rows.",
)
@click.option(
    "--size",
    type=click.Choice(["native", "224"]),
    default="native",
    help="A pixel for each joint and frame, or the 224 by 224 that VGG16 sees.",
)
@click.option("--resize", type=click.Choice(["bilinear", "area"]), default="bilinear", help="How to reach size 224.")
@click.option("--body", metavar="BODY", help="Whose joints to show. Default: who is in most of the frames.")
@click.option("--labelled", is_flag=True, help="Enlarge it, and add joint names and a time axis.")
@reading_options
def command(recording: str, output: str, **options: Any) -> None:
    """Draw a window of a recording as the vgg16 model sees it.

    Each joint is a row and each frame a column. x, y and z are red, green and blue.
    """
    from kinecue.models.vgg16.encoding.encode import encode

    encode(recording, output, **options)
