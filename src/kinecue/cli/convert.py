"""`kinecue convert`: any recording or labels, as Kinecue's own CSV."""

from typing import Any

import click

from kinecue.cli.options import label_options, reading_options


@click.command("convert")
@click.argument("path")
@click.option("-o", "--output", required=True, metavar="FILE.csv", help="The file to write.")
@reading_options
@label_options
def command(path: str, output: str, **options: Any) -> None:
    """Save a recording in Kinecue's own CSV format."""
    from kinecue.io import read, write_recording

    write_recording(read(path, **options), output)
