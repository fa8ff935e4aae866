"""The `--set-gap` option."""

import click

set_gap_option = click.option(
    "--set-gap",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="The pause that ends a set of repetitions. [default: twice the class's usual duration, and at least 3]",
)
