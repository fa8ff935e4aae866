"""Brings takes from any mix of sources to one set of joints and axes, and checks that they can be learned from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.missing import as_missing
from kinecue.core.recording import Recording, Skeleton, Take
from kinecue.core.skeletons.layouts import select_joints
from kinecue.evaluation.outcome import respelled
from kinecue.runtime.adapter import Adapter
from kinecue.training.orientation import oriented
from kinecue.training.splits import class_counts
from kinecue.training.thinning import telling_joints

# A share of the frames.
SELDOM_SEEN = 0.01


def aligned(takes: Sequence[Take], joints: str | None) -> list[Take]:
    """The takes in their smallest layout, narrowed to `joints`, in one set of axes and with NaN for missing."""
    model = fewest_joints(takes)
    layout = select_joints(model.layout, joints) if joints else model.layout
    sources = [take.recording.skeleton for take in takes]
    cleaned = (replace(take, recording=_cleaned(take.recording)) for take in respelled(takes))
    return oriented([_narrowed(take, Skeleton(layout, model.dims)) for take in cleaned], sources, model.layout)


def _cleaned(recording: Recording) -> Recording:
    return replace(recording, joints=as_missing(recording.joints.astype(np.float32, copy=False), recording.layout))


def _narrowed(take: Take, target: Skeleton) -> Take:
    old = take.recording
    joints = Adapter(old.name, old.skeleton, target)(old.joints)
    return replace(take, recording=replace(old, joints=joints, layout=target.layout))


def fewest_joints(takes: Sequence[Take]) -> Recording:
    return min((take.recording for take in takes), key=lambda recording: len(recording.layout.joints))


def with_useful_joints(takes: Sequence[Take]) -> list[Take]:
    """Aligned takes, less the joints that they hardly ever show, which could only mislead a model when they appear,
    and less most of a face."""
    first = takes[0].recording
    counts = np.sum([np.isfinite(take.recording.joints[..., 0]).sum(axis=(0, 1)) for take in takes], axis=0)
    seen = np.flatnonzero(counts > SELDOM_SEEN * counts.max())
    if len(seen) < 2:
        raise KinecueError(f"{first.name}: a model needs at least two joints in view, to tell the body's size.")
    layout = first.layout.subset([first.layout.joints[i] for i in seen])
    takes = [_narrowed(take, first.skeleton._replace(layout=layout)) for take in takes]
    layout = layout.subset(telling_joints([take.recording for take in takes]))
    return [_narrowed(take, first.skeleton._replace(layout=layout)) for take in takes]


def check(takes: Sequence[Take]) -> None:
    if not class_counts(takes):
        raise KinecueError(
            f"{takes[0].recording.name}: no take has any labels. Add rows of label,start,end to its labels file."
        )
    if all(len(take.recording.times) < 4 for take in takes):
        raise KinecueError(f"{takes[0].recording.name}: too few frames to learn from. Record at least a few seconds.")


def median_durations(takes: Sequence[Take], classes: Sequence[str]) -> tuple[float, ...]:
    segments = [segment for take in takes for segment in take.segments]
    return tuple(float(np.median([s.duration for s in segments if s.label == label])) for label in classes)
