"""`kinecue inspect`: what a file holds, and what was inferred from it."""

from typing import Any

import click

from kinecue.cli.options import label_options, reading_options


@click.command("inspect")
@click.argument("path")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--picture", metavar="FILE.png", help="Draw a pose from the front and the side, with joint names.")
@reading_options
@label_options
def command(path: str, as_json: bool, picture: str | None, **options: Any) -> None:
    """Show what Kinecue reads in a recording, a file of labels, or a folder of takes.

    What a file does not tell, such as its rate or layout, is shown as unknown, with the option that gives it.
    """
    import json

    from kinecue.io.inspection import as_text, inspect

    facts = inspect(path, picture=picture, **options)
    click.echo(json.dumps(facts) if as_json else as_text(facts))
