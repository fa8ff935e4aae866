"""From takes of two bodies to tracks of pairs, which train as one body does."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.recording import Skeleton, Take, frames_of
from kinecue.models.job import Track
from kinecue.runtime.pair_scorer import centres, facing, floor_axes, turned
from kinecue.runtime.pairs import Pairing, distances, pair_id, pair_layout, swapped

# Bodies are paired up to this many times as far apart as in the labels, a fiftieth of their frames aside.
SLACK = 1.3
# In body sizes. Two who only ever touch must still be seen as they come together.
LEAST_REACH = 1.0
# The share of the tracks from which one with a bystander is made, and the least radians by which the actor turns away.
BYSTANDERS, LEAST_TURN = 0.5, 1.2


def reach_of(takes: Sequence[Take]) -> float:
    """How near two bodies must be to be paired, in body sizes."""
    apart = []
    for take in takes:
        recording = take.recording
        for segment in take.segments:
            frames = frames_of(segment, recording.times)
            two = np.isin(recording.body_ids[frames], [segment.body, segment.partner])
            poses = recording.joints[frames][two & (two.sum(axis=1, keepdims=True) == 2)]
            apart += distances(poses.reshape(-1, 2, *poses.shape[1:]))[:, 0, 1].tolist()
    if not np.isfinite(apart).any():
        raise KinecueError(f"{takes[0].recording.name}: --pairs needs two bodies in view during the labels.")
    return round(max(LEAST_REACH, SLACK * float(np.nanquantile(apart, 0.98))), 3)


def paired(take: Take, reach: float) -> Take:
    """An aligned take with the pairs that a detector would form, in place of its bodies."""
    old = take.recording
    seen = np.where(np.isnan(old.joints[..., 0]).all(axis=2), "", old.body_ids)
    ids, joints = Pairing(reach).frames(old.times, seen, old.joints)
    segments = tuple(replace(s, body=pair_id(s.body, s.partner), partner="") for s in take.segments)
    return Take(replace(old, joints=joints, body_ids=ids, layout=pair_layout(old.layout)), segments)


def views(pairs: Sequence[Track], body: Skeleton, seed: int) -> list[Track]:
    """Each track as `PairScorer` shows it to the network, in both orders, and some more with a bystander."""
    rng = np.random.default_rng(seed)
    chosen = (t for t in pairs if floor_axes(body) and t.spans and not t.labels.all() and rng.random() < BYSTANDERS)
    return [
        replace(track, joints=facing(order, body))
        for track in (*pairs, *(_with_bystander(track, body, rng) for track in chosen))
        for order in (track.joints, swapped(track.joints))
    ]


def _with_bystander(track: Track, body: Skeleton, rng: np.random.Generator) -> Track:
    """One of the two does it all with somebody elsewhere, while the other looks on. Takes of two never show this."""
    actor, other = rng.permutation(np.split(track.joints, 2, axis=1))
    quiet = np.flatnonzero(track.labels == 0)
    pause = max(np.split(quiet, np.flatnonzero(np.diff(quiet) > 1) + 1), key=len)
    idle = other[np.resize([*pause, *pause[::-1]], len(other))]
    middle, place, rest = (centres(poses, body)[:, None] for poses in (actor, other, idle))
    actor = turned(actor - middle, np.float32(rng.uniform(LEAST_TURN, 2 * np.pi - LEAST_TURN)), body) + middle
    return Track(track.name, np.concatenate([actor, idle - rest + place], axis=1), ())
