"""NumPy's functions, where its own are too slow to import."""

import numpy as np


def median(values: np.ndarray) -> np.ndarray:
    """The median along the first axis. `np.median` imports `numpy.ma`, which costs a tenth of a command's start-up."""
    ordered = np.sort(values, axis=0)
    return (ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2
