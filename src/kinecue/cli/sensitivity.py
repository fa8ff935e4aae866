"""The `--sensitivity` option."""

import click


def _parse(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, float]:
    chosen = {}
    for value in values:
        name, _, number = value.rpartition("=")
        try:
            chosen[name or "*"] = float(number.replace(",", "."))
        except ValueError:
            raise click.BadParameter(f"{value!r} is neither a number, as in 0.5, nor CLASS=0.5.") from None
    return dict(sorted(chosen.items()))


sensitivity_option = click.option(
    "--sensitivity",
    multiple=True,
    callback=_parse,
    metavar="[CLASS=]S",
    help="From -1 (fewest false events) to 1 (fewest misses), overall or for one class. Repeatable.",
)
