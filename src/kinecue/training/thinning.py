"""Fewer joints, where a layout has so many that they would drown the rest and slow everything down."""

import numpy as np

from kinecue.core.recording import Recording

MOST_JOINTS = 80
# A hand has 21 joints and a face 468. Parts up to this size are kept whole, and the rest keep at least this many.
SMALL_PART, LEAST_OF_THE_REST = 25, 12
_SAMPLE = 300


def telling_joints(recordings: list[Recording]) -> list[str]:
    """Of recordings with one layout: all joints if they are few, and else some that lie far from each other."""
    layout = recordings[0].layout
    if len(layout.joints) <= MOST_JOINTS:
        return list(layout.joints)
    small = [joint for _, part in layout.parts if len(part) <= SMALL_PART for joint in part]
    rest = np.setdiff1d(np.arange(len(layout.joints)), layout.indices(small))
    step = 1 + sum(len(recording.times) for recording in recordings) // _SAMPLE
    poses = np.concatenate([each.joints[::step][each.body_ids[::step] != ""] for each in recordings])
    paths = np.ma.masked_invalid(poses[:, rest])
    nearest, chosen = np.full(len(rest), np.inf), []
    for _ in range(min(len(rest), max(MOST_JOINTS - len(small), LEAST_OF_THE_REST))):
        chosen.append(int(nearest.argmax()))
        apart = ((paths - paths[:, chosen[-1:]]) ** 2).sum(axis=2).mean(axis=0).filled(np.inf)
        nearest = np.minimum(nearest, apart)
        nearest[chosen] = -1
    return [*small, *(layout.joints[i] for i in rest[chosen])]
