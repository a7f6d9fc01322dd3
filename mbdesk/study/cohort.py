"""Two classes of samples, with their expression on a log scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mbdesk.domain.arrays import Array, Floats
from mbdesk.domain.errors import InputError
from mbdesk.domain.profile import Profile
from mbdesk.study.gene_sets import protein_coding

FEWEST_GENES = 50
MOST_MISSING = 0.2
HIGHEST_LOG_VALUE = 30


@dataclass(frozen=True, eq=False)
class StudyCohort:
    samples: Array
    patients: Array
    classes: Array
    """True for the second class."""
    genes: Sequence[str]
    values: Floats
    """Samples by genes."""
    times: Floats
    events: Floats
    """1 for an event, 0 for censored. NaN here or in `times` is unknown."""
    time_unit: str = ""

    def subset(self, rows: Array) -> "StudyCohort":
        fields = ("samples", "patients", "classes", "values", "times", "events")
        return replace(self, **{name: getattr(self, name)[rows] for name in fields})


def log_expression(profiles: Sequence[Profile]) -> tuple[list[str], Floats]:
    """The protein-coding genes that vary and are mostly present, and samples by those genes."""
    coding = protein_coding()
    genes = np.array([gene for gene in profiles[0].index if gene in coding], dtype=str)
    columns = np.array([profiles[0].index[gene] for gene in genes.tolist()], dtype=np.intp)
    values = np.stack([profile.values[columns] for profile in profiles]).astype(np.float32)
    missing = ~np.isfinite(values)
    values[missing] = np.nan
    usable = missing.mean(axis=0) <= MOST_MISSING
    usable &= np.fmax.reduce(values, axis=0) > np.fmin.reduce(values, axis=0)
    if usable.sum() < FEWEST_GENES:
        raise InputError(
            f"{profiles[0].source.name} has {usable.sum()} usable protein-coding genes, and a "
            f"study needs at least {FEWEST_GENES}. Use a whole microarray or RNA-seq table."
        )
    values = np.ascontiguousarray(values[:, usable])
    # Sample by sample, as read counts come back as TPM even where their neighbours stay logs.
    linear = np.nanquantile(values[:, :: 1 + values.shape[1] // 2000], 0.99, axis=1)
    for row in np.flatnonzero(linear > HIGHEST_LOG_VALUE):
        values[row] = np.log2(np.maximum(values[row], 0) + 1)
    if missing[:, usable].any():
        values = np.where(np.isnan(values), np.nanmean(values, axis=0), values)
    return genes[usable].tolist(), values
