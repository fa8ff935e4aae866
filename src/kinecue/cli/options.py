"""Options that every command which reads recordings or labels shares. They arrive as `kinecue.io` keyword arguments."""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

_UNITS = click.Choice(["s", "ms", "us", "ticks", "ns", "min", "days", "frames"], case_sensitive=False)
_READING = (
    click.option("--fps", type=float, help="Frames a second, where a file gives no time."),
    click.option("--layout", metavar="NAME", help="What unnamed joints are: kinect-v2, coco-17, ... or a .toml file."),
    click.option("--columns", metavar="MAP", help="What a table's columns mean, as in time=Stamp,body=2,joints=5-79."),
    click.option("--time-unit", type=_UNITS, help="The unit of the time column, where it cannot be told."),
    click.option("--up", metavar="AXIS", help="The axis that points up: +y, -y, +z, ..."),
    click.option("--min-confidence", type=float, help="Treat joints with a lower confidence or state as missing."),
    click.option("--mirror", is_flag=True, default=None, help="A video shows its performer as in a mirror."),
    click.option("--pose-model", metavar="FILE", help="The MediaPipe model that finds poses in a video."),
)
_LABELS = (
    click.option("--labels", metavar="FILE", help="The file of labels, where it is not named after its recording."),
    click.option("--tier", multiple=True, metavar="NAME", help="The ELAN tier, BORIS subject or task. Repeatable."),
    click.option("--background", multiple=True, metavar="NAME", help="A label that means idle. Repeatable."),
    click.option("--actor", metavar="BODY", help="Who performs labels that name nobody. Default: who moves most."),
    click.option("--label-unit", type=_UNITS, help="The unit of label times, where the table does not say."),
    click.option("--point-duration", type=float, help="Seconds that a label at one instant covers. Default: 0.5."),
)


def reading_options[Command: Callable[..., Any]](command: Command) -> Command:
    return reduce(lambda decorated, option: option(decorated), reversed(_READING), command)


def label_options[Command: Callable[..., Any]](command: Command) -> Command:
    return reduce(lambda decorated, option: option(decorated), reversed(_LABELS), command)
