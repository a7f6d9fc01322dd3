"""A list of pairs from elsewhere, scored as the authors' program scores it."""

from dataclasses import dataclass

import numpy as np

from mbdesk.domain.arrays import Array, Floats
from mbdesk.domain.profile import Profile
from mbdesk.domain.terms import GROUPS


@dataclass(frozen=True, eq=False)
class PairList:
    high: Array
    low: Array
    group: Array

    def gaps(self, profile: Profile) -> Floats:
        """In standard deviations of the sample's values; NaN where a gene is missing."""
        values = profile.values[np.isfinite(profile.values)].astype(float)
        mean, spread = (values.mean(), values.std()) if len(values) else (0, 0)
        # Z-scored over the whole file, its known genes have only roughly a mean of 0 and SD of 1.
        z_scored = abs(mean) < 0.25 and 0.5 < spread < 2
        gaps = profile.select(self.high.tolist()) - profile.select(self.low.tolist()).astype(float)
        return gaps if z_scored or not spread else gaps / spread

    def scores(self, gaps: Floats) -> Floats:
        """Each group's mean of 2^gap; NaN for a group with no pair present."""
        by_group = [gaps[(self.group == group.value) & np.isfinite(gaps)] for group in GROUPS]
        return np.array([np.exp2(own).mean() if len(own) else np.nan for own in by_group])
