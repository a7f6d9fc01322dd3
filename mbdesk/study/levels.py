"""Scores as three equally frequent levels: 0 low, 1 medium, 2 high."""

import numpy as np

from mbdesk.domain.arrays import Array, Floats

LEVELS = 3


def to_levels(scores: Floats, reference: Floats) -> Array:
    """Cuts each column at the thirds of the same column of `reference`. NaN becomes -1."""
    ordered = np.sort(reference, axis=0)
    last = len(ordered) - 1
    lower, upper = ordered[last // 3], ordered[2 * last // 3]
    levels = (scores > lower).astype(np.int8) + (scores > upper)
    levels[np.isnan(scores)] = -1
    return levels
