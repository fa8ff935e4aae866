"""How near a movement is to the examples, which decides what an invented one is taught as."""

import numpy as np
import torch
from torch import Tensor

from kinecue.models.stream.fit.data.footage import Footage
from kinecue.models.stream.fit.data.skeleton import Skeleton

PHASES = (np.arange(8) + 0.5) / 8
"""The shares of a movement at which its poses are compared."""
# An example's radius is the larger of these shares: of its distance from rest, and of the usual distance between two
# examples of its class. Both were chosen on the development projects of benchmarks/few_examples.py.
OF_REST, OF_SPREAD = 0.7, 0.9
# Comparing with more examples of a class than this would cost time and change little.
MOST_EXAMPLES = 60


class Likeness:
    def __init__(self, footage: Footage, skeleton: Skeleton, rng: np.random.Generator) -> None:
        self._skeleton = skeleton
        by_class = [rng.permutation(actions)[:MOST_EXAMPLES] for actions in footage.by_class.values()]
        self.examples = np.sort(np.concatenate(by_class))
        """The actions that stand for their classes."""
        self.columns = footage.columns[self.examples]
        starts, ends = footage.starts[self.examples, None], footage.ends[self.examples, None]
        self.poses = footage.joints[(starts + PHASES * (ends - starts)).astype(int)]
        self._outlines = self._outline(self.poses)
        rests = self._outline(footage.joints[rng.choice(footage.rests, (100, 1)).repeat(len(PHASES), axis=1)])
        self._radii = OF_REST * torch.cdist(self._outlines, rests).quantile(0.2, dim=1) + 1e-6
        for column in footage.by_class:
            members = torch.from_numpy(self.columns == column)
            if members.sum() > 1:
                spread = torch.pdist(self._outlines[members]).median()
                self._radii[members] = self._radii[members].clamp(min=OF_SPREAD * spread)

    def distances(self, poses: np.ndarray) -> np.ndarray:
        """`(movements, examples)` in each example's radii, from `(movements, phases, joints, dims)`."""
        return (torch.cdist(self._outline(poses), self._outlines) / self._radii).numpy()

    def resemblances(self) -> list[tuple[int, int]]:
        """The pairs of score columns where most examples of each lie within the radius of one of the other's."""
        distances, columns = self.distances(self.poses), np.unique(self.columns).tolist()

        def within(a: int, b: int) -> bool:
            return bool(np.median(distances[self.columns == a][:, self.columns == b].min(axis=1)) < 1)

        return [(a, b) for a in columns for b in columns if a < b and within(a, b) and within(b, a)]

    def _outline(self, poses: np.ndarray) -> Tensor:
        """The bones and the travel of the body's centre, in units of its size."""
        skeleton, joints = self._skeleton, torch.from_numpy(poses).mT
        bones = joints @ torch.from_numpy(skeleton.differences(skeleton.bones))
        centre = joints @ torch.from_numpy(skeleton.anchor[:, None])
        size = bones.square().sum(2).sqrt().sum(2).mean(1, keepdim=True) + 1e-12
        return (
            torch.cat([bones * torch.from_numpy(skeleton.limbs.telling), centre - centre[:, :1]], 3).flatten(1) / size
        )
