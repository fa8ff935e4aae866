"""Labels of one body that share time."""

import math
from itertools import groupby

from kinecue.core.errors import warn
from kinecue.io.labels.label import Label

_INSTANT = 1e-6


def without_overlaps(labels: list[Label]) -> list[Label]:
    """A body does one thing at a time: shared time goes to the label that starts later, or else ends sooner."""
    result: list[Label] = []
    clashes = []
    ordered = sorted(labels, key=lambda label: (label.body, label.start, -label.end))
    for _, group in groupby(ordered, key=lambda label: label.body):
        running: list[Label] = []
        now = -math.inf
        for label in (*group, Label(math.inf, math.inf, "", "")):
            while running:
                top = running[-1]
                if (until := min(top.end, label.start)) > now + _INSTANT:
                    result.append(top._replace(start=now, end=until))
                    now = until
                if top.end > label.start + _INSTANT:
                    clashes.append(f"{label.place}: {label.name!r} overlaps {top.name!r} from {label.start:.2f} s")
                    break
                running.pop()
            running.append(label)
            now = label.start
    if clashes:
        more = f", and {len(clashes) - 3} more overlaps follow" if len(clashes) > 3 else ""
        warn(f"{'; '.join(clashes[:3])}{more}. Shared time goes to the label that starts later.")
    return result
