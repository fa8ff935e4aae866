"""From what each body did around the prompts to labels: who followed each prompt, and when."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from kinecue.core.events import Segment
from kinecue.runtime.resampler import TIMEOUT
from kinecue.studio.motion import fitted, movement
from kinecue.studio.stream.scene import Moment

EARLY = 0.4
"""Seconds before a prompt in which its movement is looked for. People start early."""


class Attempt(NamedTuple):
    label: Segment
    response: float
    """From -1 to 1: how much more the body moved during the prompt than in the rest before it."""


def attempts_at(prompt: Segment, moments: Sequence[Moment]) -> list[Attempt]:
    """One for each body that was in view for half of the prompt or more. `moments` begin in the rest before it."""
    tracks = defaultdict(list)
    for moment in moments:
        for body, joints in moment.bodies.items():
            tracks[body].append((moment.time, joints))
    attempts = []
    for body, track in tracks.items():
        times, joints = map(np.array, zip(*track, strict=True))
        near, during = times >= prompt.start - EARLY, (prompt.start <= times) & (times < prompt.end)
        steps = np.diff(times[during])
        if steps[steps <= TIMEOUT].sum() < prompt.duration / 2:
            continue
        moved = movement(times, joints)
        acting, resting = moved[during].mean(), moved[~near].mean() if not near.all() else moved.mean()
        start, end = fitted(times[near], joints[near], prompt.start, prompt.end)
        label = Segment(round(start, 3), round(end, 3), prompt.label, body)
        attempts.append(Attempt(label, float((acting - resting) / (acting + resting or 1))))
    return attempts


def performed(prompts: Sequence[Sequence[Attempt]]) -> list[Segment]:
    """Each prompt goes to the body that responds to it, and to the others, the most.

    A bystander may move more than the performer, but does so in the rests as well. One who is alone in view for a
    prompt does not get its label either.
    """
    responses = defaultdict(list)
    for label, response in (attempt for attempts in prompts for attempt in attempts):
        responses[label.body].append(response)
    usual = {body: fmean(each) for body, each in responses.items()}
    least = max(usual.values(), default=0) / 2

    def fit(attempt: Attempt) -> float:
        return attempt.response + usual[attempt.label.body]

    best = [max(attempts, key=fit) for attempts in prompts if attempts]
    return [each.label for each in best if fit(each) >= least or usual[each.label.body] >= 2 * least]
