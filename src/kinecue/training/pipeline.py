"""From takes in memory to a model file: the steps that all kinds of model share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch

from kinecue.core.errors import KinecueError, warn
from kinecue.core.files import StrPath, replacing
from kinecue.core.recording import Take
from kinecue.evaluation.evaluate import evaluate_takes
from kinecue.io.text.files import listed
from kinecue.models.job import Job, Progress, Track
from kinecue.models.kinds import KINDS, code, open_scorer
from kinecue.models.options import TrainOptions
from kinecue.runtime.model_file import METADATA_KEY, ModelInfo
from kinecue.runtime.pairs import pair_layout
from kinecue.takes.actors import without_partners
from kinecue.takes.overlaps import class_groups
from kinecue.training.needs import needs_of
from kinecue.training.orientation import stance_of
from kinecue.training.pairs import paired, reach_of, views
from kinecue.training.prepare import aligned, check, fewest_joints, median_durations, with_useful_joints
from kinecue.training.splits import class_counts, hold_out
from kinecue.training.summary import Summary
from kinecue.training.tracks import model_rate, recorded_rate, tracks_of
from kinecue.training.tuning import tune


def train_takes(
    takes: Sequence[Take],
    output: StrPath,
    options: TrainOptions,
    validation: Sequence[Take] = (),
    progress: Progress | None = None,
) -> Summary:
    job, held_out = plan(takes, options, validation, progress)
    models = code(KINDS[options.model].fit)(job)
    model, info, trials, resemblances = next(models)
    source = fewest_joints([*takes, *validation]).layout
    needs = needs_of(job.train + job.validation, job.layout, len(job.classes), job.rate)
    stance = stance_of([*job.takes, *held_out])
    layout = job.takes[0].recording.layout
    info = replace(
        info, layout=layout, source=None if source == layout else source, stance=stance, needs=needs, pairs=job.reach
    )
    measured = None
    with TemporaryDirectory() as folder:
        draft = Path(folder, "model.onnx")
        if info.has_background and (held_out or trials):
            _save(model, info, draft)
            info = replace(info, decoder=tune(info, job.validation, trials, open_scorer(draft, info), job.progress))
        if held_out:
            _save(model, info, draft)
            measured = replace(evaluate_takes(draft, held_out), model=str(output))
    _save(next(models, (model,))[0], info, output)
    everything = [*job.takes, *held_out]
    alike = tuple((job.classes[a - 1], job.classes[b - 1]) for a, b in resemblances)
    return Summary(Path(output), info, dict(class_counts(everything)), measured, alike, _takes_by_class(everything))


def _takes_by_class(takes: Sequence[Take]) -> dict[str, int]:
    shown = {(segment.label, take.recording.name) for take in takes for segment in take.segments}
    return dict(Counter(label for label, _ in shown))


def plan(
    takes: Sequence[Take], options: TrainOptions, validation: Sequence[Take] = (), progress: Progress | None = None
) -> tuple[Job, list[Take]]:
    """The job, and the takes that are held out of it."""
    everything = aligned([*takes, *validation], options.joints)
    if not options.pairs and (named := [t for t in everything if any(segment.partner for segment in t.segments)]):
        warn(f"{named[0].recording.name}: its labels name a partner, who is left out. To learn from both, add --pairs.")
        everything = list(map(without_partners, everything))
    kind = KINDS[options.model]
    if not kind.as_recorded:
        everything = with_useful_joints(everything)
    train, held_out = everything[: len(takes)], everything[len(takes) :]
    check(train)
    if not held_out and options.settings.holds_out:
        train, held_out = hold_out(train, options.seed)
    classes = tuple(sorted(class_counts(everything)))
    rate = recorded_rate(everything) if kind.as_recorded else model_rate(everything)
    first = everything[0].recording
    groups = class_groups(everything) if kind.combines else [list(classes)]
    columns = tuple(tuple(classes.index(name) + 1 for name in group) for group in groups)
    reach = reach_of(everything) if options.pairs else 0.0

    def tracks_in(takes: Sequence[Take]) -> list[Track]:
        if not options.pairs:
            return [track for take in takes for track in tracks_of(take, classes, rate, groups)]
        pairs = [track for take in takes for track in tracks_of(paired(take, reach), classes, rate, groups)]
        return views(pairs, first.skeleton, options.seed)

    tracks, held_tracks = tracks_in(train), tracks_in(held_out)
    seen = {column for track in tracks if len(track.joints) > 1 for *_, column in track.spans}
    if unseen := [group for group, own in zip(groups, columns, strict=True) if seen.isdisjoint(own)]:
        raise KinecueError(
            f"{first.name}: no body is in view during any label of {listed(unseen[0])}. Check the takes with "
            "`kinecue inspect`."
        )
    job = Job(
        train=tracks,
        validation=held_tracks,
        takes=train,
        layout=pair_layout(first.layout) if options.pairs else first.layout,
        dims=first.dims,
        up=first.up,
        classes=classes,
        durations=median_durations(everything, classes),
        rate=rate,
        device=_device(options.device),
        options=options,
        progress=progress or (lambda *_: None),
        groups=columns if len(columns) > 1 else (),
        reach=reach,
    )
    return job, held_out


def _device(name: str) -> str:
    if name == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise KinecueError(
            f"--device {name}: PyTorch cannot use it ({str(error).splitlines()[0]}). Try auto."
        ) from error
    return name


def _save(model: onnx.ModelProto, info: ModelInfo, path: StrPath) -> None:
    """Protocol buffers merge messages that follow each other, so the metadata can come last and vouch for the rest."""
    graph, metadata = model.SerializeToString(), onnx.ModelProto()
    onnx.helper.set_model_props(metadata, {METADATA_KEY: info.to_json(graph)})
    with replacing(path) as scratch:
        scratch.write_bytes(graph + metadata.SerializeToString())
