"""Training crops: stretches of the tracks, played at other speeds and spliced into orders that were never recorded."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinecue.models.job import Track
from kinecue.models.stream.fit.recipe import Recipe
from kinecue.models.stream.fit.skeleton import Skeleton

# Ticks over which the jump in pose at a splice dies away.
FADE = 3
_FADING = np.exp(-np.arange(1, 4 * FADE + 1, dtype=np.float32) / FADE)[:, None, None]


@dataclass(frozen=True, eq=False)
class Crops:
    joints: np.ndarray
    """`(ticks, crops, joints, dims)`."""
    labels: np.ndarray
    """`(ticks, crops)` score columns."""
    progress: np.ndarray
    """`(ticks, crops)`, from 0 to 1 through each action."""
    weights: np.ndarray
    """`(ticks, crops)`: what each tick counts for."""


def tick_weights(starts: np.ndarray, ends: np.ndarray, ticks: int, power: float) -> np.ndarray:
    """`(ticks,)`. A short action's ticks count for more than a long one's, or it would be cheap to miss.

    So does the background around it, which keeps its boundaries from spreading.
    """
    weights, lengths = np.ones(ticks, dtype=np.float32), ends - starts
    actions = list(zip(starts, ends, (lengths.mean() / lengths) ** power, strict=True))
    for start, end, weight in actions:
        around = weights[max(0, start - (end - start) // 2) : end + (end - start) // 2]
        np.maximum(around, weight, out=around)
    for start, end, weight in actions:
        weights[start:end] = weight
    return weights


class Sampler:
    def __init__(self, tracks: Sequence[Track], skeleton: Skeleton, recipe: Recipe, rng: np.random.Generator) -> None:
        self.recipe, self.rng, self.anchor = recipe, rng, skeleton.anchor
        self.joints = skeleton.filler(np.concatenate([track.joints for track in tracks]))
        self.labels = np.concatenate([track.labels for track in tracks])
        sizes = [len(track.joints) for track in tracks]
        self.edges = np.cumsum([0, *sizes])
        spans = [
            (first + start, first + end, column)
            for first, track in zip(self.edges.tolist(), tracks, strict=False)
            for start, end, column in track.spans
        ]
        self.starts, self.ends, self.columns = np.array(sorted(spans)).T
        self.progress = np.zeros(len(self.labels), dtype=np.float32)
        for start, end, _ in spans:
            self.progress[start:end] = (np.arange(end - start) + 0.5) / (end - start)
        self.weights = tick_weights(self.starts, self.ends, len(self.labels), recipe.brevity)
        self.by_class = {column: np.flatnonzero(self.columns == column) for column in np.unique(self.columns).tolist()}
        self.usual = float(np.median(self.ends - self.starts))

    def sample(self, crops: int, ticks: int) -> Crops:
        plans = [self._plan(ticks) for _ in range(crops)]
        positions = np.stack([np.concatenate(pieces)[:ticks] for pieces in plans], axis=1)
        low = positions.astype(np.int64)
        joints, share = self.joints[low], (positions - low).astype(np.float32)[..., None, None]
        joints += (self.joints[np.ceil(positions).astype(np.int64)] - joints) * share
        for crop, pieces in enumerate(plans):
            for seam in np.cumsum([len(piece) for piece in pieces[:-1]]).tolist():
                self._join(joints[:, crop], seam)
        nearest = np.rint(positions).astype(np.int64)
        return Crops(joints, self.labels[nearest], self.progress[nearest], self.weights[nearest])

    def action_bias(self, ticks: int) -> float:
        """How much likelier an action is in a crop than in the tracks, in log-odds."""
        positions = np.concatenate([piece for _ in range(300) for piece in self._plan(ticks)])
        shares = np.clip(
            [(labels > 0).mean() for labels in (self.labels[np.rint(positions).astype(int)], self.labels)], 0.01, 0.99
        )
        sampled, natural = np.log(shares / (1 - shares))
        return float(sampled - natural)

    def _plan(self, ticks: int) -> list[np.ndarray]:
        """Runs of fractional positions in `self.joints`, which together fill a crop."""
        rng, pieces, filled = self.rng, [], 0
        at = self._entry(ticks * 0.6) if rng.random() < 0.6 else self._anywhere()
        touching, speed = False, 1.0
        while filled < ticks:
            speed = speed * 1.1 ** rng.uniform(-1, 1) if touching else self.recipe.speed ** rng.uniform(-1, 1)
            last = self.edges[np.searchsorted(self.edges, at, side="right")] - 1
            action = int(np.searchsorted(self.ends, at, side="right"))
            stop, following, was_touching, touching = float(last), None, touching, False
            if (
                action < len(self.ends)
                and self.ends[action] <= last + 1
                and rng.random() < self.recipe.splice + was_touching
            ):
                end = self.ends[action]
                touching = rng.random() < (0.6 if was_touching else self.recipe.touching)
                if touching:
                    stop = end - 1
                    following = self.starts[rng.choice([action, rng.choice(self.by_class[self.columns[action]])])]
                else:
                    pause = (self.starts[action + 1] if action + 1 < len(self.starts) else last + 1) - end
                    stop = min(last, end - 1 + rng.uniform(0, min(pause, self.usual)))
            count = min(max(1, int((stop - at) / speed) + 1), ticks - filled)
            pieces.append(at + speed * np.arange(count))
            filled += count
            if following is not None:
                at = float(following)
            else:
                at = self._entry(self.usual, within_pause=True) if rng.random() < 0.75 else self._anywhere()
        return pieces

    def _entry(self, lead: float, within_pause: bool = False) -> float:
        """A place up to `lead` ticks before an action. Every class is as likely as any other."""
        actions = list(self.by_class.values())[self.rng.integers(len(self.by_class))]
        action = actions[self.rng.integers(len(actions))]
        start = self.starts[action]
        earliest = self.edges[np.searchsorted(self.edges, start, side="right") - 1]
        if within_pause and action:
            earliest = min(start, max(earliest, self.ends[action - 1]))
        return float(start - self.rng.uniform(0, min(lead, start - earliest)))

    def _anywhere(self) -> float:
        """Any tick, moved back to the start of its action if it has one."""
        at = self.rng.integers(len(self.labels))
        return float(self.starts[np.searchsorted(self.starts, at, side="right") - 1] if self.labels[at] else at)

    def _join(self, joints: np.ndarray, seam: int) -> None:
        """Move `(ticks, joints, dims)` from `seam` on to where the body was, and ease it into its new pose."""
        jump = joints[seam - 1] - joints[seam]
        travel = self.anchor @ jump
        easing = joints[seam : seam + len(_FADING)]
        easing += _FADING[: len(easing)] * (jump - travel)
        joints[seam:] += travel
