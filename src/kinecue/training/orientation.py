"""Brings training takes into one set of axes. Unlike detection it sees whole takes, and their labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from kinecue.core.errors import warn
from kinecue.core.recording import Skeleton, Take
from kinecue.core.skeletons.axes import opposite, reorient, turn, usual_up
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.posture import Posture, postures
from kinecue.runtime.compass import UPS, Stance, expected_up

# Poses that are looked at in each take.
SAMPLE = 400
# A take shows a facing or a handedness if this share of its telling poses agree.
CLEAR = 0.9
# What this share of all poses show is something that the model has learned, and no glitch.
LEARNED = 0.01


def oriented(takes: Sequence[Take], sources: Sequence[Skeleton], main: Layout) -> list[Take]:
    """Takes of one layout, turned to the same up, facing and handedness. They came as `sources`, `main` among them."""
    layout, dims = takes[0].recording.layout, takes[0].recording.dims
    seen = [_postures(take) for take in takes]
    standing = [Counter(p.trunk for p in some if p.trunk and p.straight and p.hanging) for some in seen]
    up = _model_up(sources, standing, usual_up(main, dims))
    if not up:
        return list(takes)
    ups: list[str] = [expected_up(source, Skeleton(main, dims, up)) or up for source in sources]
    sure = [bool(source.up or shown[axis]) for source, shown, axis in zip(sources, standing, ups, strict=True)]
    upright = {
        label for take, axis, known in zip(takes, ups, sure, strict=True) if known for label in _upright(take, axis)
    }
    turned = []
    for take, axis, known, shown in zip(takes, ups, sure, standing, strict=True):
        if not known and (other := _commonest(each for each in shown.elements() if each in (*UPS, up))):
            if other == opposite(axis) or (dims == 3 and upright & _upright(take, other)):
                axis = other
            elif dims == 3:
                warn(
                    f"{take.recording.name}: the body is taken to be lying down, as no other take shows its actions "
                    f'standing. If it is standing, add up = "{other}" for this file to kinecue.toml.'
                )
        turned.append(_times(take, turn(axis, up, dims), up))
    return _facing_alike(turned, up, layout)


def stance_of(takes: Sequence[Take]) -> Stance:
    """Of oriented takes."""
    up, seen = takes[0].recording.up, [posture for take in takes for posture in _postures(take)]
    straight = Counter(p.trunk for p in seen if p.trunk and p.straight)
    lying = sorted(axis for axis, count in straight.items() if axis != up and count >= LEARNED * len(seen))
    rights = Counter(p.right for p in seen if p.trunk == up and p.right)
    right = _commonest(rights.elements()) or ""
    if rights[opposite(right)] >= LEARNED * rights.total():
        right = ""
    return Stance(right, _commonest((p.handed for p in seen if p.trunk == up), CLEAR) or 0, tuple(lying))


def _model_up(sources: Sequence[Skeleton], standing: Sequence[Counter[str]], usual: str | None) -> str | None:
    shown = [_commonest(counts.elements()) for counts in standing]
    return (
        _commonest(source.up for source in sources)
        or (usual if usual and any(usual in counts for counts in standing) else None)
        or _commonest(axis for axis in shown if axis in UPS)
        or usual
        or _commonest(shown)
    )


def _facing_alike(takes: Sequence[Take], up: str, layout: Layout) -> list[Take]:
    """A take is not turned round if only such takes have its classes: facing away may be what they are."""
    seen = [[posture for posture in _postures(take) if posture.trunk == up] for take in takes]
    rights = [_commonest((posture.right for posture in some), CLEAR) for some in seen]
    # Without toes or a nose, some exercises look left-handed throughout.
    telling = {"foot_left", "nose"} & set(layout.joints)
    hands = [_commonest((posture.handed for posture in some), CLEAR) if telling else None for some in seen]
    right, hand = _commonest(rights) or "", _commonest(hands) or 0
    shown = {s.label for take, own in zip(takes, rights, strict=True) if own == right for s in take.segments}
    turned = []
    for take, own_right, own_hand in zip(takes, rights, hands, strict=True):
        away = own_right == opposite(right) and any(segment.label in shown for segment in take.segments)
        turned.append(_times(take, reorient(up, right, take.recording.dims, away, own_hand == -hand), up))
    return turned


def _postures(take: Take, frames: np.ndarray | slice = slice(None)) -> list[Posture]:
    joints, present = take.recording.joints[frames], take.recording.body_ids[frames] != ""
    rows, slots = np.nonzero(present)
    step = 1 + len(rows) // SAMPLE
    return postures(joints[rows[::step], slots[::step]], take.recording.layout)


def _upright(take: Take, axis: str) -> set[str]:
    """The classes that the take shows with the trunk along `axis`, halfway through."""
    middles = take.recording.times.searchsorted([(segment.start + segment.end) / 2 for segment in take.segments])
    middles, labels = middles.clip(max=len(take.recording.times) - 1), np.array([s.label for s in take.segments])
    return {
        label
        for label in set(labels.tolist())
        if _commonest(posture.trunk for posture in _postures(take, middles[labels == label])) == axis
    }


def _commonest[T](values: Iterable[T], share: float = 0.0) -> T | None:
    """Of the values that are not empty, if it has this share of them."""
    counts = Counter(filter(None, values))
    return next((value for value, count in counts.most_common(1) if count >= share * counts.total()), None)


def _times(take: Take, matrix: np.ndarray, up: str) -> Take:
    joints = take.recording.joints if matrix.trace() == len(matrix) else take.recording.joints @ matrix
    return replace(take, recording=replace(take.recording, joints=joints, up=up))
