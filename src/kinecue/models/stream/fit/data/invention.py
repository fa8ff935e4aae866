"""Movements that were never recorded: other ways to do each gesture, and many that are none of them.

A user shows a few examples and stands still between them, so to a network trained on that alone, any movement is
nearer to a gesture than to background. These clips mark out where each gesture ends.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from kinecue.models.stream.fit.data.footage import Footage
from kinecue.models.stream.fit.data.likeness import PHASES, Likeness
from kinecue.models.stream.fit.data.puppet import Poses, Puppet, bent, blended, reflected
from kinecue.models.stream.fit.data.skeleton import Skeleton
from kinecue.models.stream.fit.data.timing import Timing
from kinecue.models.stream.fit.recipe import Invention

KEYS = 7
"""The most poses that a bent limb goes through in one movement."""
LONGEST = 150
"""Ticks. A longer action is an activity rather than a gesture, and nothing is made from it."""


class Cast(NamedTuple):
    """What each clip is made from, as `(clips,)` arrays. The four kinds exclude each other."""

    variant: np.ndarray
    """An example in another style."""
    near_miss: np.ndarray
    """An example with a limb or two bent far out of their way."""
    graft: np.ndarray
    """An example with limbs that rest, do another example or are mirrored."""
    free: np.ndarray
    """The resting body, bent at random."""
    example: np.ndarray
    """An index into the likeness's examples."""


class Inventor:
    def __init__(
        self, footage: Footage, skeleton: Skeleton, rate: float, recipe: Invention, rng: np.random.Generator
    ) -> None:
        self._footage, self._limbs, self._rate, self._recipe = footage, skeleton.limbs, rate, recipe
        self._rng = rng
        self._puppet, self.likeness = Puppet(footage, skeleton), Likeness(footage, skeleton, self._rng)
        self._lengths = (footage.ends - footage.starts)[self.likeness.examples]
        roots = self.likeness.poses[:, :, skeleton.bones[0, 0]]
        self._reach = max(np.abs(roots - roots[:, :1]).max(), 0.05 * skeleton.lengths.sum())

    def invent(self, ticks: int) -> Footage:
        """About this many ticks of clips, less those that are neither clearly a gesture nor clearly none."""
        cast = self._cast(max(8, round(ticks / (self._lengths.clip(max=LONGEST).mean() + self._rate))))
        actions = self.likeness.examples[cast.example]
        timing = self._timing(cast, actions)
        progress = self._progress(timing)
        bones, root = self._played(cast, actions, timing, progress)
        turns = self._turns(cast, self._puppet.sides[actions], timing)
        joints = self._puppet.joints(Poses(bent(bones, turns), root + self._travel(cast, timing)))

        # Compared at equal progress, so that a change of pace is no distance.
        at = np.searchsorted(timing.clip + 0.999 * progress, np.arange(len(actions))[:, None] + 0.999 * PHASES)
        columns = self._judged(cast, self.likeness.distances(joints[at.clip(max=len(joints) - 1)]))
        labels = columns[timing.clip] * (timing.outside == 0)
        weights = np.where(columns > 0, self._footage.weights[self._footage.starts[actions]], np.float32(1))
        kept = columns[timing.clip] >= 0
        starts = (np.cumsum(kept) - 1)[timing.starts[columns > 0]]
        return Footage(
            joints[kept],
            labels[kept],
            (progress.clip(0.01, 0.99) * (labels > 0))[kept],
            weights[timing.clip][kept],
            np.append(0, np.cumsum(np.diff(timing.edges)[columns >= 0])),
            starts,
            starts + timing.lengths[columns > 0],
        )

    def _cast(self, clips: int) -> Cast:
        """Every class is as likely as any other."""
        columns, shares = self.likeness.columns, np.array(self._recipe.kinds)
        likelihood = 1 / np.bincount(columns)[columns]
        example = self._rng.choice(len(columns), clips, p=likelihood / likelihood.sum())
        kind = np.where(self._lengths[example] > LONGEST, 3, self._rng.choice(4, clips, p=shares / shares.sum()))
        return Cast(kind == 0, kind == 1, kind == 2, kind == 3, example)

    def _timing(self, cast: Cast, actions: np.ndarray) -> Timing:
        """An example keeps a pause only where it has one: its first pose, held, may be the action itself."""
        rng, footage, clips = self._rng, self._footage, len(actions)
        slowness = np.where(cast.free, rng.uniform(0.5, 1.6, clips), self._recipe.pace ** rng.uniform(-1, 1, clips))
        first, last = footage.surroundings
        leads, trails = (
            (rng.uniform(0.1, self._recipe.pause, clips) * self._rate * (cast.free | paused[actions])).astype(int)
            for paused in (first < footage.starts, last >= footage.ends)
        )
        return Timing(leads, (slowness * self._lengths[cast.example].clip(max=LONGEST)).astype(int).clip(min=3), trails)

    def _progress(self, timing: Timing) -> np.ndarray:
        """`(ticks,)`: how far through its example each tick is. Each fifth has its own pace, and may be a hold."""
        steps = self._rng.lognormal(0, self._recipe.unevenness, (len(timing.lengths), 5))
        steps[:, 1:-1] *= self._rng.random((len(steps), 3)) > self._recipe.hold
        done = np.pad(steps, ((0, 0), (1, 0))).cumsum(axis=1)
        return timing.curve(done / done[:, -1:], eased=False).numpy()

    def _played(self, cast: Cast, actions: np.ndarray, timing: Timing, progress: np.ndarray) -> Poses:
        """Each clip's example, blended limb by limb with a partner: its rest pose, another example or its mirror."""
        rng, footage, recipe, clip = self._rng, self._footage, self._recipe, timing.clip
        first, last = footage.surroundings

        def positions(actions: np.ndarray) -> np.ndarray:
            each = actions[clip]
            at = footage.starts[each] + progress * (footage.ends[each] - footage.starts[each] - 1) + timing.outside
            return at.clip(first[each], last[each])

        lot = rng.random(len(actions))
        resting = cast.near_miss | cast.free | (lot < np.where(cast.graft, 0.3, 0.5))
        mirrored, whole = cast.graft & (lot > 0.5), cast.graft & (lot > 0.8)
        classmates = np.array([rng.choice(footage.by_class[column]) for column in footage.columns[actions].tolist()])
        partners = np.where(cast.graft, np.where(lot > 0.6, actions, rng.permutation(actions)), classmates)
        own = np.where(cast.free[clip], self._idling(timing), positions(actions))
        rest = np.where(cast.free[clip] | (timing.outside != 0), own, (footage.starts - 1).clip(first)[actions[clip]])
        other = np.where(resting[clip], rest, positions(partners) + self._puppet.mirrored * mirrored[clip])

        limbs = self._limbs.bones
        styles = (
            rng.normal(0, recipe.blend[0], (len(lot), 1))
            + rng.normal(0, recipe.blend[1], (len(lot), len(limbs))) @ limbs
        )
        shares = np.where(resting[:, None], rng.uniform(*recipe.shrink, (len(lot), 1)), styles)
        shares = np.where(cast.graft[:, None], (self._some_limbs(len(lot)) @ limbs > 0) | whole[:, None], shares)
        weights = torch.from_numpy(shares).float()[clip, None]
        a, b, begin = self._puppet.at(own), self._puppet.at(other), timing.edges[clip]
        root = a.root.lerp(b.root - b.root[begin] + a.root[begin], weights.mean(2))
        return Poses(blended(a.bones, b.bones, weights), root)

    def _idling(self, timing: Timing) -> np.ndarray:
        """`(ticks,)` positions that swing to and fro in one pause for each clip, and so keep the sensor's noise."""
        rests, clips = self._footage.rests, len(timing.lengths)
        pauses = np.cumsum((np.diff(rests, prepend=-2) > 1) | np.isin(rests, self._footage.edges))
        chosen = self._rng.integers(len(rests), size=clips)
        first, last = (
            rests[pauses.searchsorted(pauses[chosen])],
            rests[pauses.searchsorted(pauses[chosen], "right") - 1],
        )
        span = np.maximum(last - first, 1e-6)[timing.clip]
        gone = (rests[chosen] - first)[timing.clip] + timing.tick * self._rng.uniform(0.3, 1, clips)[timing.clip]
        return first[timing.clip] + np.abs(gone % (2 * span) - span) * (span > 0.5)

    def _some_limbs(self, clips: int) -> np.ndarray:
        """`(clips, limbs)`, with at least one in each clip."""
        often = self._limbs.often
        chosen = self._rng.random((clips, len(often))) < often * self._recipe.together
        chosen[np.arange(clips), self._rng.choice(len(often), clips, p=often / often.sum())] = True
        return chosen

    def _turns(self, cast: Cast, sides: np.ndarray, timing: Timing) -> Tensor:
        """`(ticks, 3, bones)` rotation vectors: a little at every hinge, and a lot at those of a few limbs."""
        rng, recipe, limbs, clips = self._rng, self._recipe, self._limbs, len(sides)
        large = cast.free * rng.uniform(*recipe.free, clips) + cast.near_miss * rng.uniform(*recipe.near_miss, clips)
        sizes = large[:, None] * self._some_limbs(clips)[:, limbs.limb] + rng.uniform(0, recipe.style, (clips, 1))
        keys = rng.standard_normal((clips, KEYS + 1, len(limbs.limb), 3), dtype=np.float32)
        keys = keys[:, :1] + keys[:, 1:] * rng.uniform(0, recipe.change, (clips, 1, 1, 1)).astype(np.float32)
        waving = rng.random(clips) < recipe.waving
        keys[waving] = keys[waving][:, np.arange(KEYS) % 2]
        keys *= (sizes * limbs.range)[:, None, :, None]
        # The side that moves more leads. A rotation's mirror image turns the other way about the reflected axis.
        twinned = rng.random((clips, 1)) < recipe.symmetric
        clip, hinge = np.nonzero(twinned & (sizes + 1e-9 * limbs.twin < (sizes + 1e-9 * limbs.twin)[:, limbs.twin]))
        keys[clip, :, hinge] = -reflected(keys[clip, :, limbs.twin[hinge]], sides[clip, None])
        held = cast.free & (rng.random(clips) < recipe.posed)
        swell = np.maximum(timing.swell(*rng.uniform(0.15, 0.5, (2, clips))), held[timing.clip])
        turns = timing.curve(np.tensordot(keys, limbs.turned, (2, 0)), rng.uniform(0.1, 1, clips))
        return turns.mul_(torch.from_numpy(swell).float()[:, None, None])

    def _travel(self, cast: Cast, timing: Timing) -> Tensor:
        """`(ticks, 3)`: a random walk of the whole body, in some clips."""
        rng, clips = self._rng, len(cast.free)
        moves = (cast.free | cast.near_miss) & (rng.random(clips) < self._recipe.travelling)
        steps = rng.standard_normal((clips, KEYS, 3)) * (moves * rng.uniform(0, self._reach / 2, clips))[:, None, None]
        return timing.curve(steps.cumsum(axis=1) - steps[:, :1], rng.uniform(0.2, 1, clips))

    def _judged(self, cast: Cast, distances: np.ndarray) -> np.ndarray:
        """`(clips,)` score columns: that of its example if it stayed near, 0 if it is far from all, and else -1."""
        columns, own = self.likeness.columns, distances[np.arange(len(distances)), cast.example]
        rival = np.where(columns == columns[cast.example, None], np.inf, distances).min(axis=1)
        same = (own < np.where(cast.variant, 1, cast.near_miss * self._recipe.adopted)) & (own < rival)
        return np.where(
            same, columns[cast.example], np.where(~cast.variant & (distances.min(axis=1) > self._recipe.clear), 0, -1)
        )
