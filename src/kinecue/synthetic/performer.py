"""A labelled take from a seed: who performs, what they do when, and what the sensor makes of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.events import Segment
from kinecue.core.recording import DEFAULT_BODY, Recording, Take
from kinecue.synthetic.body import CHANNELS, LAYOUT, Build, articulate, rotation
from kinecue.synthetic.moves import DISTRACTORS, GESTURES, LABELLED, Move

TEMPOS = (0.55, 1.8)
"""The slowest and fastest that a gesture is done in an improvised take, as multiples of its usual speed."""

# By channel, without its side: the value at rest, and how far fidgeting takes it from there.
_STANCE = {
    "lift": (0, 0),
    "bend": (2, 2),
    "twist": (0, 4),
    "lean": (0, 2),
    "nod": (3, 6),
    "look": (0, 14),
    "arm_forward": (2, 4),
    "arm_out": (9, 2.5),
    "arm_roll": (-10, 8),
    "elbow": (16, 6),
    "wrist": (4, 6),
    "leg_forward": (4, 1),
    "leg_out": (3, 0.7),
    "knee": (7, 1.5),
    "heel": (0, 0),
}
_REST, _FIDGET = np.array([_STANCE[name.removesuffix("_left").removesuffix("_right")] for name in CHANNELS]).T
# A depth sensor is least sure of the ends of the limbs.
_JITTER = np.array([2.0 if joint.startswith(("hand", "thumb", "foot")) else 1.0 for joint in LAYOUT.joints], np.float32)


class _Cue(NamedTuple):
    start: float
    end: float
    move: Move
    label: str | None = None


def perform(
    seed: int,
    *,
    seconds: float | None = None,
    script: Sequence[tuple[str, float]] | None = None,
    tempo: float | None = None,
    fps: float = 30,
) -> Take:
    """One synthetic person in front of a Kinect v2: metres, y up. The same arguments give the same take.

    `seed` chooses the person, where they stand and, without a `script`, what they do: gestures alone and in touching
    repetitions, with unlabelled movements between them, for `seconds` (60 by default). A `script` is `(gesture,
    seconds of pause before it)` pairs; its take ends 2 s after the last gesture unless `seconds` is given. `tempo`
    fixes the speed of every gesture: 2 takes half the usual time. `fps` changes the sampling and not the performance.
    """
    person, plan, style, idle, sensor = np.random.default_rng(seed).spawn(5)
    if script is None:
        seconds = 60.0 if seconds is None else seconds
        cues = _improvise(plan, seconds, tempo)
    else:
        cues = list(_follow(script, tempo or plan.uniform(0.85, 1.2)))
        last = cues[-1].end if cues else 0.0
        seconds = last + 2 if seconds is None else seconds
        if seconds < last:
            raise KinecueError(f"the script lasts {last:.2f} s, more than the {seconds:g} s asked for.")

    times = np.arange(np.ceil(seconds * fps - 1e-6)) / fps
    posture = _REST + _FIDGET * person.normal(0, 0.7, len(CHANNELS))
    fidgeting = _FIDGET * person.uniform(0.4, 1.2) * _wander(idle, times, 1.3, len(CHANNELS))
    angles = posture + fidgeting + _animate(style, cues, times)
    build = Build(*person.uniform(0.8, 1.12) * person.uniform(0.93, 1.07, 4))
    joints = articulate(dict(zip(CHANNELS, angles.T, strict=True)), build)

    # The sensor is at the origin and looks along +z, so a heading of 180 degrees faces it.
    drift = _wander(idle.spawn(1)[0], times, 6.0, 3)
    heading = rotation(1, 180 + person.uniform(-35, 35) + 6 * drift[:, 1])
    place = person.uniform([-0.8, -1.2, 2.0], [0.8, -0.7, 3.6]) + drift * [0.06, 0, 0.06]
    joints = joints @ heading.transpose(0, 2, 1) + place[:, None].astype(np.float32)
    joints += sensor.uniform(0.002, 0.006) * _JITTER[:, None] * sensor.standard_normal(joints.shape, np.float32)

    body_ids = np.full((len(times), 1), DEFAULT_BODY)
    recording = Recording(times, joints[:, None], body_ids, LAYOUT, f"synthetic-{seed}", "synthetic", "+y")
    segments = tuple(Segment(cue.start, cue.end, cue.label, DEFAULT_BODY) for cue in cues if cue.label)
    return Take(recording, segments, subject=f"performer-{seed}")


def _after(clock: float, seconds: float) -> float:
    """Cues fall on whole milliseconds, so that labels survive being written to a file."""
    return round(float(clock + seconds), 3)


def _follow(script: Sequence[tuple[str, float]], tempo: float) -> Iterator[_Cue]:
    clock = 0.0
    for gesture, pause in script:
        if gesture not in LABELLED:
            raise KinecueError(f"the performer has no gesture {gesture!r}, only {', '.join(GESTURES)}.")
        if pause < 0:
            raise KinecueError(f"the pause before {gesture} is {pause:g} s; it cannot be negative.")
        start = _after(clock, pause)
        clock = _after(start, LABELLED[gesture].seconds / tempo)
        yield _Cue(start, clock, LABELLED[gesture], gesture)


def _improvise(rng: np.random.Generator, seconds: float, tempo: float | None) -> list[_Cue]:
    cues: list[_Cue] = []
    waiting: list[str] = []
    clock = _after(0, rng.uniform(1, 2.5))
    while clock < seconds:
        # Every gesture has a turn before any has another, so that a short take still covers them all.
        waiting = waiting or rng.permutation(GESTURES).tolist()
        gesture = waiting.pop()
        move = LABELLED[gesture]
        speed = tempo or np.exp(rng.uniform(*np.log(TEMPOS)))
        for _ in range(rng.integers(2, 5) if rng.random() < 0.3 else 1):
            start, clock = clock, _after(clock, move.seconds / speed * (1 if tempo else rng.uniform(0.93, 1.07)))
            cues.append(_Cue(start, clock, move, gesture))
        if rng.random() < 0.1:
            continue  # Straight into the next gesture.
        clock = _after(clock, rng.uniform(0.4, 1.2) + rng.exponential(1.0))
        if rng.random() < 0.4:
            move = DISTRACTORS[rng.integers(len(DISTRACTORS))]
            cues.append(_Cue(clock, _after(clock, move.seconds * rng.uniform(0.75, 1.3)), move))
            clock = _after(cues[-1].end, rng.uniform(0.3, 1.5))
    return [cue for cue in cues if cue.end <= seconds - 0.5]


def _animate(rng: np.random.Generator, cues: Sequence[_Cue], times: np.ndarray) -> np.ndarray:
    """`(frames, channels)`: how far the cues take each channel from rest."""
    rest = np.zeros(len(CHANNELS))
    habit = rng.uniform(0.88, 1.1, len(CHANNELS))
    knots, poses = [-1.0], [rest]
    for cue in cues:
        reach = habit * rng.uniform(0.88, 1.08)
        # Legs that bend by different amounts would lift a foot off the floor.
        reach[[name.startswith(("leg", "knee", "heel")) for name in CHANNELS]] = reach[0]
        keys = [reach * [pose.get(name, 0) for name in CHANNELS] for pose in cue.move.keys.values()]
        if cue.start == knots[-1]:
            # People do not come all the way back to rest between touching gestures.
            poses[-1] = rng.uniform(0, 0.12) * (poses[-2] + keys[0])
        else:
            knots.append(cue.start)
            poses.append(rest)
        phases = np.array(list(cue.move.keys)) + rng.uniform(-0.02, 0.02, len(keys))
        knots += [*(cue.start + phases * (cue.end - cue.start)), cue.end]
        poses += [*keys, rest]
    return _glide(np.array([*knots, max(knots[-1], times.max(initial=0)) + 1]), np.array([*poses, rest]), times)


def _wander(rng: np.random.Generator, times: np.ndarray, seconds: float, channels: int) -> np.ndarray:
    """`(frames, channels)`: smooth noise of about unit size that takes a new course every `seconds`."""
    knots = np.arange(times.max(initial=0) // seconds + 3) * seconds
    return _glide(knots, rng.standard_normal((len(knots), channels)), times)


def _glide(knots: np.ndarray, values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """A cubic through `values` `(knots, channels)` that never overshoots, sampled at `times` inside the knots."""
    spans = np.diff(knots)[:, None]
    slopes = np.diff(values, axis=0) / spans
    # A channel keeps its speed through a key pose, unless it turns round or holds there.
    product = slopes[:-1] * slopes[1:]
    speeds = np.zeros_like(values)
    np.divide(2 * product, slopes[:-1] + slopes[1:], out=speeds[1:-1], where=product > 0)
    i = np.searchsorted(knots, times, side="right") - 1
    u = (times - knots[i])[:, None] / spans[i]
    shape = slopes[i] * u * (3 - 2 * u) + speeds[i] * (1 - u) ** 2 - speeds[i + 1] * u * (1 - u)
    return values[i] + spans[i] * u * shape
