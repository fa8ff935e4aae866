"""Who performs a take's labels."""

from dataclasses import replace

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.recording import DEFAULT_BODY, Recording
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.text.files import listed


def with_bodies(labels: list[Label], recording: Recording, options: ReadOptions) -> list[Label]:
    bodies, named = recording.bodies, {label.body for label in labels}
    if labels and not bodies:
        raise KinecueError(f"{recording.name}: it has labels, but no frame has a body.")
    if bodies == [DEFAULT_BODY] and len(named - {""}) <= 1:
        return [label._replace(body=DEFAULT_BODY) for label in labels]
    labels = [label._replace(body=label.body or options.actor or "") for label in labels]
    for label in labels:
        if label.body and label.body not in bodies:
            raise KinecueError(f"{label.place}: {recording.name} has no body {label.body!r}. It has {listed(bodies)}.")
    unnamed = [label for label in labels if not label.body]
    actors = choose_actors(recording, unnamed) if len(bodies) > 1 else bodies * len(unnamed)
    if unnamed and len(bodies) > 1:
        warn(
            f"{recording.name}: it has bodies {listed(bodies)} and labels that name none. They go to body "
            f"{listed(dict.fromkeys(actors))}, which is present and moves the most during them. --actor overrides."
        )
    chosen = iter(actors)
    return [label if label.body else label._replace(body=next(chosen)) for label in labels]


def choose_actors(recording: Recording, labels: list[Label]) -> list[str]:
    """For each label, the body that moves the most over all the labels, among those present for most of this one."""
    spans = np.searchsorted(recording.times, [(label.start, label.end) for label in labels]).reshape(-1, 2)
    motion: dict[str, float] = {}
    presence: list[dict[str, int]] = []
    for first, stop in spans:
        part = recording.slice(first, stop)
        presence.append({})
        for body in part.bodies:
            frames, joints = part.track(body)
            presence[-1][body] = len(frames)
            # The range that joints cover, unlike the length of their path, does not reward a tracker's jitter.
            motion[body] = motion.get(body, 0.0) + float(np.nansum(np.fmax.reduce(joints) - np.fmin.reduce(joints)))
    overall = max(motion, key=motion.__getitem__, default=recording.bodies[0])
    present = ([body for body, count in seen.items() if count > max(seen.values()) / 2] for seen in presence)
    return [max(bodies, key=motion.__getitem__, default=overall) for bodies in present]


def only(recording: Recording, bodies: set[str]) -> Recording:
    if bodies == set(recording.bodies):
        return recording
    kept = np.isin(recording.body_ids, list(bodies))
    slots = np.argsort(~kept, axis=1, kind="stable")[:, : kept.sum(axis=1).max()]
    index = np.arange(len(slots))[:, None], slots
    joints = np.where(kept[index][..., None, None], recording.joints[index], np.float32("nan"))
    return replace(recording, joints=joints, body_ids=np.where(kept[index], recording.body_ids[index], ""))
