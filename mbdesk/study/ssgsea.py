"""Single-sample gene set enrichment (Barbie et al. 2009).

The score is the sum of a running statistic down the ranked genes. A gene of rank r, counted from
the lowest, stays in that sum for r steps, so the walk collapses into three sums over the set's
genes, and all sets and samples into sparse matrix products. Tied genes share their mean rank, so
a score does not depend on the order of the rows.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.stats import rankdata

from mbdesk.domain.arrays import Floats
from mbdesk.domain.progress import SILENT, Progress
from mbdesk.study.gene_sets import Collection

RANK_EXPONENT = 0.25
SAMPLES_AT_ONCE = 16


def ssgsea(values: Floats, members: csr_array, progress: Progress = SILENT) -> Floats:
    """Samples by genes and sets by genes give samples by sets. An empty set scores NaN."""
    samples, genes = values.shape
    outside = np.maximum(genes - np.diff(members.indptr), 1)[:, None].astype(np.float32)
    scores = np.empty((samples, members.shape[0]), dtype=np.float32)
    for start in progress.each(range(0, samples, SAMPLES_AT_ONCE), "Scoring gene sets"):
        rows = slice(start, start + SAMPLES_AT_ONCE)
        ranks = rankdata(values[rows], axis=1).T.astype(np.float32)
        weights = ranks**RANK_EXPONENT
        sums = members @ np.hstack([ranks, weights, ranks * weights])
        rank_sum, weight_sum, weighted_ranks = np.split(sums, 3, axis=1)
        with np.errstate(invalid="ignore"):
            hits = weighted_ranks / weight_sum
        scores[rows] = (hits - (genes * (genes + 1) / 2 - rank_sum) / outside).T
    return scores


def score_collections(
    values: Floats, collections: Sequence[Collection], progress: Progress
) -> list[Floats]:
    """All together, so that the genes are ranked once."""
    scores = ssgsea(values, vstack([each.members for each in collections], "csr"), progress)
    ends = np.cumsum([len(each.set_names) for each in collections])
    return np.split(scores, ends[:-1], axis=1)
