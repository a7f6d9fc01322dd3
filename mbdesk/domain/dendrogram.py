"""A tree of samples, with the bootstrap support of each branch."""

from dataclasses import dataclass

from mbdesk.domain.arrays import Array, Floats


@dataclass(frozen=True, eq=False)
class Dendrogram:
    merges: Array
    """The two branches that each step joins: a sample's row, or the samples plus a step."""
    heights: Floats
    order: Array
    au: Floats
    """Each step's approximately unbiased support."""
    bp: Floats
    """Each step's bootstrap probability."""
