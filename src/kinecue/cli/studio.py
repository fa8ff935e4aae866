"""`kinecue studio`."""

from pathlib import Path
from typing import Any

import click

from kinecue.cli.options import reading_options
from kinecue.core.errors import require


@click.command("studio")
@click.argument("folder", metavar="[DIR]", default="kinecue-project", type=click.Path(path_type=Path))
@click.option("--from", "source", metavar="SOURCE", help="As for `kinecue live`. [default: the last one, or the demo]")
@click.option("--to", "sinks", multiple=True, metavar="SINK", help="Where live events go, as for `kinecue live`.")
@click.option("--host", default="127.0.0.1", help="The page's address. Any but loopback needs --token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8750, help="The page's port; 0 takes a free one.")
@click.option("--token", envvar="KINECUE_TOKEN", show_envvar=True, help="A secret that every client must give.")
@click.option("--browser/--no-browser", default=True, help="Open the page.")
@reading_options
def command(
    folder: Path,
    source: str | None,
    sinks: tuple[str, ...],
    host: str,
    port: int,
    token: str | None,
    browser: bool,
    **reading: Any,
) -> None:
    """Record, label, train and watch in a web page.

    DIR is a plain folder of CSV files that the other commands read too. It is made if it does not exist.
    """
    require("live", "The studio", "starlette", "uvicorn")
    from kinecue.io.options import ReadOptions
    from kinecue.studio.server import serve

    serve(folder, host, port, token, browser, source, sinks, ReadOptions.of(**reading))
