"""Chooses the ladder genes that let a panel read an expression profile by rank."""

import numpy as np

from mbdesk.classifiers.panel.ladder import Ladder
from mbdesk.domain.terms import Assay
from mbdesk.training.panel.samples import Samples, expression_levels

RUNGS = 300
WHOLE_TRANSCRIPTOME = 10_000


def fit_ladder(samples: Samples) -> Ladder:
    """From each band of height, the gene whose rank varies least between samples and cohorts."""
    whole = [
        profile
        for profile in samples.profiles
        if profile.assay is Assay.EXPRESSION and len(profile.index) >= WHOLE_TRANSCRIPTOME
    ]
    indexes = {id(profile.index): profile.index for profile in whole}.values()
    shared = sorted(set.intersection(*map(set, indexes)) - set(samples.genes.tolist()))
    found = (expression_levels(profile, shared) for profile in whole)
    levels = np.array([each[0] for each in found if each])
    ranks = levels.argsort(axis=1).argsort(axis=1)
    unrest, heights = ranks.std(axis=0), levels.mean(axis=0)
    bands = np.array_split(np.argsort(heights), RUNGS)
    chosen = [band[unrest[band].argmin()] for band in bands]
    return Ladder(np.array(shared)[chosen], heights[chosen].round(2))
