"""`kinecue export`."""

from pathlib import Path

import click

from kinecue.cli.output import emit, printable


@click.command("export")
@click.argument("model")
@click.option("-o", "--output", required=True, type=Path, metavar="DIR", help="The folder to write.")
def command(model: str, output: Path) -> None:
    """Write a web page and a JavaScript package that run a model.

    The page opens the camera and shows the events. Exporting again updates the folder, and keeps what you changed.
    """
    from kinecue.web.export import export

    export(model, output)
    emit([printable(f'Wrote {output}. To try the page: python -m http.server --bind 127.0.0.1 -d "{output}"')])
