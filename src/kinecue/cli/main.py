"""The `kinecue` command: finds the subcommand, and turns users' mistakes into one message and status 2."""

import warnings
from importlib import import_module

import click

from kinecue.cli.output import printable
from kinecue.cli.progress import passing_progress
from kinecue.core.errors import KinecueError, KinecueWarning
from kinecue.pose.progress import watching

# Each is a module of this package with a `command`.
COMMANDS = (
    "demo",
    "train",
    "detect",
    "summarize",
    "evaluate",
    "render",
    "export",
    "encode",
    "inspect",
    "convert",
    "live",
    "studio",
)


def _say(text: str) -> None:
    click.echo("\n".join(map(printable, text.split("\n"))), err=True)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"kinecue.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("default", KinecueWarning)
            warnings.showwarning = lambda message, *_, **__: _say(f"Warning: {message}")
            try:
                super().invoke(ctx)
            except KinecueError as error:
                _say(f"Error: {error}")
                ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="kinecue")
@click.pass_context
def main(context: click.Context) -> None:
    """Detect actions online in skeleton streams. Start with `kinecue demo`."""
    if context.invoked_subcommand not in ("live", "studio"):  # They play a video, and a bar would tear their output.
        context.with_resource(watching(context.with_resource(passing_progress("Tracking"))))
