"""What must be in view for each class to fire, from what moves in its examples."""

from collections.abc import Sequence

import numpy as np

from kinecue.core.skeletons.layout import Layout
from kinecue.models.job import Track
from kinecue.runtime.sight import BODY, MOVEMENT, Need, body_shares

# Seconds around a label that count as well, so that a pose which is only held has the movement into it.
MARGIN = 0.5
# A class never needs more than this share of what its own examples showed, a tenth of their ticks aside.
SLACK = 0.8


def needs_of(tracks: Sequence[Track], layout: Layout, classes: int, rate: float) -> tuple[Need, ...]:
    margin, count = round(MARGIN * rate), len(layout.joints)
    movement = np.full((classes, count), 1e-9)
    seen: list[list[np.ndarray]] = [[] for _ in range(classes)]
    for track in tracks:
        for start, end, column in track.spans:
            example = np.ma.masked_invalid(track.joints[max(0, start - margin) : end + margin])
            variance = example.var(axis=0, dtype=float).sum(axis=1).filled(0)
            movement[column - 1] += variance / (variance.sum() or 1)
            seen[column - 1].append(np.isfinite(track.joints[start:end, :, 0]))
    needs = []
    for shares, examples in zip(movement / movement.sum(axis=1, keepdims=True), seen, strict=True):
        ticks = np.concatenate(examples or [np.ones((1, count))])
        moving, body = (SLACK * float(np.quantile(ticks @ each, 0.1)) for each in (shares, body_shares(layout)))
        needs.append(Need(tuple(shares.round(5).tolist()), min(MOVEMENT, moving), min(BODY, body)))
    return tuple(needs)
