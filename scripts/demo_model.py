"""Rebuilds the model that `kinecue demo` and the tests use: `python -m scripts.demo_model`."""

import click

from kinecue import synthetic
from kinecue.cli.progress import progress_bars
from kinecue.models.options import TrainOptions
from kinecue.training.pipeline import train_takes

# The demo and the tests use lower seeds, so the model has seen none of their performers.
SEEDS = range(1_000_000, 1_000_040)


@click.command()
@click.option("--epochs", default=50, help="The performer is easy to learn, so this is fewer than `train` would take.")
def main(epochs: int) -> None:
    """Train the bundled model on synthetic takes."""
    takes = [synthetic.perform(seed) for seed in SEEDS]
    with progress_bars() as progress:
        click.echo(train_takes(takes, synthetic.DEMO_MODEL, TrainOptions(epochs=epochs), progress=progress))


if __name__ == "__main__":
    main()
