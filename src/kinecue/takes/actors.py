"""Who performs a take's labels."""

from collections import Counter
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.questions import ask
from kinecue.core.recording import DEFAULT_BODY, Recording, Take, frames_of
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.text.files import listed

_RIVAL = 0.6
"""A body that moves this much, as a share of the chosen one, may as well be the performer."""


def with_bodies(labels: list[Label], recording: Recording, options: ReadOptions) -> list[Label]:
    bodies, named = dict.fromkeys(recording.bodies), {label.body for label in labels}
    if labels and not bodies:
        raise KinecueError(f"{recording.name}: it has labels, but no frame has a body.")
    if list(bodies) == [DEFAULT_BODY] and len(named - {""}) <= 1:
        return [label._replace(body=DEFAULT_BODY, partner="") for label in labels]
    labels = [label._replace(body=label.body or options.actor or "") for label in labels]
    _check_names(labels, recording)
    unnamed = [label for label in labels if not label.body]
    actors = _choose_actors(recording, unnamed) if len(bodies) > 1 else list(bodies) * len(unnamed)
    if unnamed and len(bodies) > 1:
        warn(
            f"{recording.name}: it has bodies {listed(bodies)} and labels that name none. They go to body "
            f"{listed(dict.fromkeys(actors))}, which is present and moves the most during them. --actor overrides."
        )
    chosen = iter(actors)
    return [label if label.body else label._replace(body=next(chosen)) for label in labels]


def with_partners(labels: list[Label], recording: Recording) -> list[Label]:
    """Each label with its two bodies, in the order of their ids. Those that it does not name must be plain to see."""
    _check_names(labels, recording)
    bodies, paired = recording.bodies, []
    for label in labels:
        two = {label.body, label.partner} - {""}
        if len(two) < 2 and len(bodies) > 2:
            during = recording.body_ids[frames_of(label.segment, recording.times)]
            two |= {body for body, count in Counter(during[during != ""].tolist()).items() if 2 * count > len(during)}
        elif len(two) < 2:
            two = set(bodies)
        if len(two) != 2:
            advice = "Name the two in columns `body` and `partner`." if len(bodies) > 2 else "Record both people."
            raise KinecueError(
                f"{label.place}: with --pairs, {label.name!r} is an action of two, but {recording.name} has "
                f"{len(two)} bod{'y' if len(two) == 1 else 'ies'} then. {advice}"
            )
        paired.append(label._replace(body=min(two), partner=max(two)))
    return paired


def without_partners(take: Take) -> Take:
    """For a model of single bodies, an action of two is its `body`'s."""
    if not any(segment.partner for segment in take.segments):
        return take
    segments = tuple(replace(segment, partner="") for segment in take.segments)
    return replace(take, recording=only(take.recording, {segment.body for segment in segments}), segments=segments)


def _check_names(labels: list[Label], recording: Recording) -> None:
    bodies = dict.fromkeys(recording.bodies)
    for label in labels:
        for name in (label.body, label.partner):
            if name and name not in bodies:
                raise KinecueError(f"{label.place}: {recording.name} has no body {name!r}. It has {listed(bodies)}.")
        if label.partner and label.partner == label.body:
            raise KinecueError(f"{label.place}: body {label.body!r} cannot be its own partner.")


def _choose_actors(recording: Recording, labels: list[Label]) -> list[str]:
    """For each label, the body that moves the most over all the labels, among those present for most of this one."""
    spans = np.searchsorted(recording.times, [(label.start, label.end) for label in labels]).reshape(-1, 2)
    overall: Counter[str] = Counter()
    motions: list[dict[str, float]] = []
    together: list[bool] = []  # An id that takes over from another is no rival of it.
    for first, stop in spans:
        tracks = list(recording.slice(first, stop).tracks())
        longest = max((len(frames) for _, frames, _ in tracks), default=0)
        # The range that joints cover, unlike the length of their path, does not reward a tracker's jitter.
        motion = {body: float(np.nansum(np.fmax.reduce(at) - np.fmin.reduce(at))) for body, _, at in tracks}
        overall.update(motion)
        motions.append({body: motion[body] for body, frames, _ in tracks if len(frames) > longest / 2})
        together.append(sum(len(frames) for _, frames, _ in tracks) > 1.25 * (stop - first))
    usual = max(overall, key=overall.__getitem__, default=recording.bodies[0])
    actors = [max(motion, key=overall.__getitem__, default=usual) for motion in motions]
    pairs = compress(zip(motions, actors, strict=True), together)
    close = [each for each, actor in pairs if sum(far > _RIVAL * each[actor] for far in each.values()) > 1]
    # The benchmarks' makers label a scene, and their protocol has nobody to ask.
    if len(close) > len(labels) / 3 and recording.format not in ("oad", "pku-mmd"):
        problem = (
            "its labels name no body, and several bodies move during them. For actions of two, train with --pairs. "
            "Otherwise add a column `body`, or choose one."
        )
        raise ask(Path(recording.name), problem, "actor", dict.fromkeys(body for each in close for body in each))
    return actors


def only(recording: Recording, bodies: set[str]) -> Recording:
    if bodies == set(recording.bodies):
        return recording
    kept = np.isin(recording.body_ids, list(bodies))
    slots = np.argsort(~kept, axis=1, kind="stable")[:, : kept.sum(axis=1).max()]
    index = np.arange(len(slots))[:, None], slots
    joints = np.where(kept[index][..., None, None], recording.joints[index], np.float32("nan"))
    return replace(recording, joints=joints, body_ids=np.where(kept[index], recording.body_ids[index], ""))
