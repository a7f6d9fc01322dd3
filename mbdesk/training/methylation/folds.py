"""Cross-validation folds that keep a participant whole and spread each class evenly."""

import numpy as np

from mbdesk.domain.arrays import Array


def deal_folds(labels: Array, participants: Array, count: int, seed: int) -> Array:
    """Each sample's fold.

    StratifiedGroupKFold refuses or warns of a class with fewer members than there are folds, which
    rare subtypes and small cohorts always have.
    """
    _, firsts, person = np.unique(participants, return_index=True, return_inverse=True)
    order = np.lexsort((np.random.default_rng(seed).permutation(len(firsts)), labels[firsts]))
    return (np.argsort(order) % count)[person]
