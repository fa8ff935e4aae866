"""Which takes to hold out. Neighbouring frames are near copies, so a split never mixes them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinecue.core.recording import Take

HELD_OUT = 0.2
# With fewer takes than this, giving up a whole one would cost too much.
FEW_TAKES = 3
FEW_SUBJECTS = 4


def hold_out(takes: Sequence[Take], seed: int) -> tuple[list[Take], list[Take]]:
    """Training and validation takes: whole subjects, else whole takes, else the last stretch of each take.

    Every class keeps most of its examples for training. Where nothing can be spared, validation is empty.
    """
    subjects = {take.subject for take in takes}
    by_subject = None not in subjects and len(subjects) >= FEW_SUBJECTS
    attempts = [grouped(takes, "subject")] if by_subject else []
    attempts += [grouped(takes, "recording")] if len(takes) >= FEW_TAKES else []
    for groups in attempts:
        shuffled = [groups[i] for i in np.random.default_rng(seed).permutation(len(groups))]
        if held := _spare(shuffled, takes):
            return [take for take in takes if take not in held], held
    halves = [_cut(take) for take in takes]
    held = _spare([parts[1:] for parts in halves], takes, share=1)
    return [parts[0] if parts[-1] in held else take for take, parts in zip(takes, halves, strict=True)], held


def grouped(takes: Sequence[Take], by: str) -> list[list[Take]]:
    """The takes of each subject, or each take alone."""
    groups = defaultdict(list)
    for i, take in enumerate(takes):
        groups[take.subject if by == "subject" else i].append(take)
    return list(groups.values())


def class_counts(takes: Sequence[Take]) -> Counter[str]:
    return Counter(segment.label for take in takes for segment in take.segments)


def _spare(groups: list[list[Take]], takes: Sequence[Take], share: float = HELD_OUT) -> list[Take]:
    """Groups in turn, until they hold `share` of the segments, skipping any that would take over half of a class."""
    total, spared, held = class_counts(takes), Counter[str](), []
    for group in groups:
        after = spared + class_counts(group)
        if spared.total() < share * total.total() and all(2 * after[label] <= total[label] for label in after):
            spared = after
            held += group
    return held if spared else []


def _cut(take: Take) -> list[Take]:
    """A take before and after the pause that leaves about a quarter of its segments behind. Whole, if it has none."""
    segments, recording = take.segments, take.recording
    reach = np.maximum.accumulate([segment.end for segment in segments])
    pauses = [i for i in range(1, len(segments)) if reach[i - 1] <= segments[i].start]
    if not pauses:
        return [take]
    i = min(pauses, key=lambda i: abs(i - 0.75 * len(segments)))
    frame = int(np.searchsorted(recording.times, (reach[i - 1] + segments[i].start) / 2))
    if not 0 < frame < len(recording.times) - 1:
        return [take]
    late = recording.slice(frame, len(recording.times))
    zero = float(late.times[0])
    moved = tuple(replace(s, start=max(0.0, s.start - zero), end=s.end - zero) for s in segments[i:] if s.end > zero)
    return [
        replace(take, recording=recording.slice(0, frame), segments=segments[:i]),
        replace(take, recording=replace(late, times=late.times - zero), segments=moved),
    ]
