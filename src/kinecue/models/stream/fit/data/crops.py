"""Training crops: stretches of the tracks, played at other speeds and spliced into orders that were never recorded."""

from itertools import pairwise

import numpy as np

from kinecue.models.job import Track
from kinecue.models.stream.fit.data.footage import MIDWAY, Footage, Ticks
from kinecue.models.stream.fit.recipe import Recipe

# Ticks over which the jump in pose at a splice dies away.
FADE = 3
_FADING = np.exp(-np.arange(1, 4 * FADE + 1, dtype=np.float32) / FADE)[:, None, None]
# The share of the takes' crops that are played at one of these paces as a whole, and the share in which the body stands
# still. Chosen with the development cases of benchmarks/counts.py and benchmarks/few_examples.py.
PACED, PACES, HELD = 0.35, (0.35, 0.5, 1.5, 1.8, 2.0), 0.25


class Sampler:
    def __init__(self, footage: Footage, anchor: np.ndarray, recipe: Recipe, rng: np.random.Generator) -> None:
        """`anchor` weights the joints whose mean is the body's centre."""
        self.footage, self.anchor, self.recipe, self.rng = footage, anchor, recipe, rng
        self.usual = float(np.median(footage.ends - footage.starts))
        self._all: Ticks = footage
        self._clips: list[np.ndarray] = []
        """The positions of each invented clip in `_all`."""

    def mix_in(self, invented: Footage) -> None:
        """Fill the recipe's share of the crops with these clips, in place of any earlier ones."""
        self._all = self.footage.followed_by(invented)
        positions = self.footage.edges[-1] + np.arange(invented.edges[-1], dtype=float)
        self._clips = np.split(positions, invented.edges[1:-1]) if len(positions) else []

    def sample(self, crops: int, ticks: int) -> Ticks:
        """`(ticks, crops, ...)`."""
        invented = self.rng.random(crops) < self.recipe.invented * bool(self._clips)
        plans = [self._invented_plan(ticks) if each else self._varied_plan(ticks) for each in invented]
        positions, source = np.stack([np.concatenate(pieces)[:ticks] for pieces in plans], axis=1), self._all
        low = positions.astype(np.int64)
        joints, share = source.joints[low], (positions - low).astype(np.float32)[..., None, None]
        joints += (source.joints[np.ceil(positions).astype(np.int64)] - joints) * share
        for crop, pieces in enumerate(plans):
            for seam in np.cumsum([len(piece) for piece in pieces[:-1]]).tolist():
                self._join(joints[:, crop], seam)
        nearest = np.rint(positions).astype(np.int64)
        progress = source.progress[nearest]
        # A hold inside an action belongs to it, and one at its start is a pause.
        acting = (np.diff(positions, axis=0, prepend=-1) != 0) | (progress >= MIDWAY)
        return Ticks(joints, source.labels[nearest] * acting, progress, source.weights[nearest])

    def stitched(self, clips: Footage) -> Track:
        """Invented clips as one performance."""
        joints = clips.joints.copy()
        for seam, end in pairwise(clips.edges[1:].tolist()):
            self._join(joints[seam - 1 : end], 1)
        spans = zip(clips.starts.tolist(), clips.ends.tolist(), clips.columns.tolist(), strict=True)
        return Track("invented", joints, tuple(spans))

    def action_bias(self, ticks: int) -> float:
        """How much likelier an action is in a crop of the takes than in the takes, in log-odds."""
        footage = self.footage
        positions = np.concatenate([piece for _ in range(300) for piece in self._plan(ticks)])
        shares = np.clip(
            [(labels > 0).mean() for labels in (footage.labels[np.rint(positions).astype(int)], footage.labels)],
            0.01,
            0.99,
        )
        sampled, natural = np.log(shares / (1 - shares))
        return float(sampled - natural)

    def _varied_plan(self, ticks: int) -> list[np.ndarray]:
        """A plan that may be far slower or faster than the takes, or stand still for longer than the network sees."""
        rng = self.rng
        pieces = self._plan(ticks, rng.choice(PACES) if rng.random() < PACED else 1)
        if rng.random() < HELD:
            positions, seams = np.concatenate(pieces), np.cumsum([len(piece) for piece in pieces[:-1]], dtype=int)
            stops = self.footage.stops[np.rint(positions[: ticks // 2]).astype(int)]
            if stops.any():
                at, length = rng.choice(len(stops), p=stops / stops.sum()), rng.integers(ticks * 3 // 4)
                seams += length * (seams > at)
                pieces = np.split(np.insert(positions, at, [positions[at]] * length)[:ticks], seams[seams < ticks])
        return pieces

    def _plan(self, ticks: int, pace: float = 1) -> list[np.ndarray]:
        """Runs of fractional positions in the footage, which together fill a crop."""
        footage, rng, pieces, filled = self.footage, self.rng, [], 0
        at = self._entry(ticks * 0.6 * min(pace, 1)) if rng.random() < 0.6 else self._anywhere()
        touching, speed = False, pace
        while filled < ticks:
            speed = speed * 1.1 ** rng.uniform(-1, 1) if touching else pace * self.recipe.speed ** rng.uniform(-1, 1)
            last = footage.edges[np.searchsorted(footage.edges, at, side="right")] - 1
            action = int(np.searchsorted(footage.ends, at, side="right"))
            stop, following, was_touching, touching = float(last), None, touching, False
            if (
                action < len(footage.ends)
                and footage.ends[action] <= last + 1
                and rng.random() < self.recipe.splice + was_touching
            ):
                end = footage.ends[action]
                touching = rng.random() < (0.6 if was_touching else self.recipe.touching)
                if touching:
                    stop = end - 1
                    following = footage.starts[
                        rng.choice([action, rng.choice(footage.by_class[footage.columns[action]])])
                    ]
                else:
                    pause = (footage.starts[action + 1] if action + 1 < len(footage.starts) else last + 1) - end
                    stop = min(last, end - 1 + rng.uniform(0, np.clip(pause, 0, self.usual)))
            count = min(max(1, int((stop - at) / speed) + 1), ticks - filled)
            pieces.append(at + speed * np.arange(count))
            filled += count
            if following is not None:
                at = float(following)
            else:
                at = self._entry(self.usual, within_pause=True) if rng.random() < 0.75 else self._anywhere()
        return pieces

    def _invented_plan(self, ticks: int) -> list[np.ndarray]:
        pieces = []
        while ticks > 0:
            pieces.append(self._clips[self.rng.integers(len(self._clips))])
            ticks -= len(pieces[-1])
        return pieces

    def _entry(self, lead: float, within_pause: bool = False) -> float:
        """A place up to `lead` ticks before an action. Every class is as likely as any other."""
        footage = self.footage
        actions = list(footage.by_class.values())[self.rng.integers(len(footage.by_class))]
        action = actions[self.rng.integers(len(actions))]
        start, end = footage.starts[action], footage.ends[action]
        if end - start > self.recipe.longest_context and self.rng.random() < 0.5:
            return float(end - self.rng.uniform(1, self.recipe.crop_ticks))  # No crop would get there from its start.
        earliest = footage.edges[np.searchsorted(footage.edges, start, side="right") - 1]
        if within_pause:
            earliest = footage.surroundings[0][action]
        return float(start - self.rng.uniform(0, min(lead, start - earliest)))

    def _anywhere(self) -> float:
        """Any tick, moved back to the start of its action unless that is too far for the network to see.

        Half of the time each track is as likely as any other, since a short take is often recorded to mend a mistake.
        """
        footage, track = self.footage, self.rng.integers(len(self.footage.edges) - 1)
        at = self.rng.integers(
            *(footage.edges[track : track + 2] if self.rng.random() < 0.5 else footage.edges[[0, -1]])
        )
        start = footage.starts[np.searchsorted(footage.starts, at, side="right") - 1]
        return float(start if footage.labels[at] and at - start < self.recipe.longest_context else at)

    def _join(self, joints: np.ndarray, seam: int) -> None:
        """Move `(ticks, joints, dims)` from `seam` on to where the body was, and ease it into its new pose."""
        jump = joints[seam - 1] - joints[seam]
        travel = self.anchor @ jump
        easing = joints[seam : seam + len(_FADING)]
        easing += _FADING[: len(easing)] * (jump - travel)
        joints[seam:] += travel
