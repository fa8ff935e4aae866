"""Actions at once: `python -m benchmarks.overlaps DATA MODEL`. docs/counting.md has the protocol.

DATA holds the folder msrc12. MODEL is trained first if it does not exist.
"""

from dataclasses import replace
from pathlib import Path

import click

from kinecue.core.recording import Take
from kinecue.evaluation.evaluate import evaluate_takes
from kinecue.models.options import TrainOptions
from kinecue.takes.discovery import load_takes


def grafted(body: Take, arms: Take) -> Take:
    """One take with the arms of another, hung on its own shoulders, for as long as both last."""
    count = min(len(take.recording.times) for take in (body, arms))
    recording, source = (take.recording.slice(0, count) for take in (body, arms))
    joints, layout = recording.joints.copy(), recording.layout
    for side in ("left", "right"):
        arm = layout.indices(layout.part(f"arm_{side}"))
        joints[:, :, arm] = source.joints[:, :, arm] - source.joints[:, :, arm[:1]] + joints[:, :, arm[:1]]
    end = recording.duration
    segments = (replace(s, end=min(s.end, end)) for s in body.segments + arms.segments if s.start < end)
    return Take(replace(recording, joints=joints), tuple(sorted(segments)), body.subject)


@click.command()
@click.argument("data", type=Path)
@click.argument("model", type=Path)
@click.option("--epochs", type=int)
def main(data: Path, model: Path, epochs: int | None) -> None:
    people = []
    for number in range(1, 31):
        files = [sorted((data / "msrc12").glob(f"p{number:02}-{name}-?.csv"))[:1] for name in ("kick", "goggles")]
        if all(files):
            people.append(load_takes(files[0] + files[1]))
    taught, tried = people[::2], people[1::2]
    if not model.exists():
        from kinecue.training.pipeline import train_takes

        train_takes([grafted(*takes) for takes in taught], model, TrainOptions(epochs=epochs))
    print(f"{len(taught)} people taught, and {len(tried)} tried it.\n\n| Takes | Actions | F1@0.5 |\n|---|---|---|")
    cases = {"Grafted": [grafted(*takes) for takes in tried], "As recorded": [t for takes in tried for t in takes]}
    for name, takes in cases.items():
        print(f"| {name} | {sum(len(t.segments) for t in takes)} | {evaluate_takes(model, takes).event_f1():.3f} |")


if __name__ == "__main__":
    main()
