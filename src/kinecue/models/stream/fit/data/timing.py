"""When each tick of many invented clips happens. A clip is a pause, one movement and a pause."""

import numpy as np
import torch
from torch import Tensor


class Timing:
    """The clips lie end to end, and every array of ticks runs through them all."""

    def __init__(self, leads: np.ndarray, lengths: np.ndarray, trails: np.ndarray) -> None:
        self.edges = np.append(0, np.cumsum(leads + lengths + trails))
        self.starts, self.lengths = self.edges[:-1] + leads, lengths
        self.clip = np.repeat(np.arange(len(leads)), np.diff(self.edges))
        """The clip of each tick."""
        self.tick = np.arange(self.edges[-1]) - self.starts[self.clip]
        """Counted from the start of its movement."""
        self.phase = ((self.tick + 0.5) / lengths[self.clip]).clip(0, 1)
        self.outside = np.where(self.tick < 0, self.tick, (self.tick - lengths[self.clip] + 1).clip(min=0))
        """How far before or after its movement a tick is."""

    def curve(self, keys: np.ndarray, used: np.ndarray | float = 1.0, *, eased: bool = True) -> Tensor:
        """`(ticks, ...)` through evenly spaced `keys` `(clips, keys, ...)`, of which a movement gets to a share."""
        count = keys.shape[1]
        at = self.phase * np.broadcast_to(used, len(keys))[self.clip] * (count - 1.0001)
        share = torch.from_numpy(ease(at % 1) if eased else at % 1).float().view(-1, *[1] * (keys.ndim - 2))
        rows, low = torch.from_numpy(keys).float().flatten(0, 1), torch.from_numpy(self.clip * count + at.astype(int))
        return rows.index_select(0, low).lerp_(rows.index_select(0, low + 1), share)

    def swell(self, rises: np.ndarray, falls: np.ndarray) -> np.ndarray:
        """From 0 up to 1 over the first share of each movement, and down again over the last."""
        return ease(np.minimum(self.phase / rises[self.clip], (1 - self.phase) / falls[self.clip]).clip(max=1))


def ease(share: np.ndarray) -> np.ndarray:
    return share * share * (3 - 2 * share)
