"""Labels of one body that share time: actions at once, or a labeller's slips."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kinecue.core.errors import warn
from kinecue.core.events import Segment
from kinecue.core.recording import Take

# Two classes happen at once if their labels share this much of the shorter one, at least this often.
MUCH, OFTEN = 0.4, 3
# That must also be this share of one class's labels, since a large project has more slips.
SHARE = 0.05
_INSTANT = 1e-6


def _who(segment: Segment) -> tuple[str, str]:
    return segment.body, segment.partner


def _clashes(segments: Iterable[Segment]) -> Iterator[tuple[Segment, Segment]]:
    """Each label with every earlier one of its body that it overlaps."""
    running: dict[tuple[str, str], list[Segment]] = defaultdict(list)
    for segment in sorted(segments):
        earlier = [other for other in running[_who(segment)] if other.end > segment.start + _INSTANT]
        yield from ((other, segment) for other in earlier)
        running[_who(segment)] = [*earlier, segment]


def class_groups(takes: Sequence[Take]) -> list[list[str]]:
    """The classes in few groups, none of which holds two that happen at once. Most projects have one group."""
    totals = Counter(segment.label for take in takes for segment in take.segments)
    during: dict[tuple[str, str], set[tuple[int, Segment]]] = defaultdict(set)
    for number, take in enumerate(takes):
        for a, b in _clashes(take.segments):
            if a.overlap(b) >= MUCH * min(a.duration, b.duration):
                during[a.label, b.label].add((number, a))
                during[b.label, a.label].add((number, b))

    def at_once(a: str, b: str) -> bool:
        sides = [(len(during[a, b]), totals[a]), (len(during[b, a]), totals[b])]
        # One mistyped label can swallow many others. It is told from a long action by having many of its own kind.
        return all(n >= min(2, total / 2) for n, total in sides) and any(
            n >= max(OFTEN, SHARE * total) for n, total in sides
        )

    groups: list[list[str]] = []
    for label in sorted(totals):
        free = next((group for group in groups if not any(at_once(label, other) for other in group)), None)
        if free is None:
            groups.append(free := [])
        free.append(label)
    return groups


def trimmed(take: Take, groups: Sequence[Sequence[str]]) -> Take:
    """Within a group, a body does one thing at a time."""
    segments: list[Segment] = []
    for group in groups:
        own = [segment for segment in take.segments if segment.label in group]
        warn_of_overlaps(own, take.recording.name, "Shared time goes to the label that starts later.")
        segments += _in_turn(own)
    return replace(take, segments=tuple(sorted(segments)))


def warn_of_overlaps(segments: Iterable[Segment], name: str, outcome: str) -> None:
    if clashes := [f"{b.label!r} overlaps {a.label!r} from {b.start:.2f} s" for a, b in _clashes(segments)]:
        more = f", and {len(clashes) - 3} more overlaps follow" if len(clashes) > 3 else ""
        warn(f"{name}: {'; '.join(clashes[:3])}{more}. {outcome}")


def _in_turn(segments: Iterable[Segment]) -> Iterator[Segment]:
    """Shared time goes to the label that starts later, or else ends sooner."""
    for _, own in groupby(sorted(segments, key=lambda s: (_who(s), s.start, -s.end)), key=_who):
        running: list[Segment] = []
        now = -math.inf
        for segment in (*own, Segment(math.inf, math.inf, "")):
            while running:
                top = running[-1]
                if (until := min(top.end, segment.start)) > now + _INSTANT:
                    yield replace(top, start=now, end=until)
                    now = until
                if top.end > segment.start + _INSTANT:
                    break
                running.pop()
            running.append(segment)
            now = segment.start
