"""Picks the few rows of a methylation array that are worth parsing."""

from collections.abc import Collection

import numpy as np

from mbdesk.domain.arrays import Array
from mbdesk.domain.probes import BACKGROUND_ENDINGS
from mbdesk.readers.sheet import Block

# A cg id without EPIC v2's suffix. No probe's id is shorter.
STEM = 10
LOWER_CASE_BIT = 0x20


class ProbeFilter:
    """Keeps a model's probes and the background sample, and counts the others."""

    def __init__(self, wanted: Collection[str]) -> None:
        stems = [probe[:STEM].lower().encode() for probe in wanted]
        # The last entry sorts after any id, so that every search lands inside the array.
        self._stems = np.sort(np.array([*stems, b"\xff"], dtype=f"S{STEM}"))
        self.skipped = 0

    def kept(self, block: Block, column: int = 0, separator: str = "\t") -> Array:
        """Positions of the lines that have such a probe in this column."""
        if not block.text:
            return np.empty(0, dtype=np.intp)
        starts = _cell_starts(block, column, separator)
        codes = block.codes.take(starts[:, None] + np.arange(STEM), mode="clip") | LOWER_CASE_BIT
        stems, pairs = codes.view(f"S{STEM}")[:, 0], codes.view("S2")
        is_cg = pairs[:, 0] == b"cg"
        keep = self._stems[np.searchsorted(self._stems, stems)] == stems
        for ending in BACKGROUND_ENDINGS:
            keep |= is_cg & (pairs[:, -1] == ending.encode())
        is_probe = (
            is_cg | (pairs[:, 0] == b"rs") | (pairs[:, 0] == b"ch") & (codes[:, 2] == ord("."))
        )
        self.skipped += int(np.count_nonzero(is_probe & ~keep))
        return np.flatnonzero(keep)


def _cell_starts(block: Block, column: int, separator: str) -> Array:
    starts, end = block.starts[:-1], len(block.text)
    if column:
        marks = np.append(np.flatnonzero(block.codes == ord(separator)), end)
        found = marks.take(np.searchsorted(marks, starts) + column - 1, mode="clip") + 1
        starts = np.where(found < block.starts[1:], found, end)
    for _ in range(STEM):
        padded = block.codes.take(starts, mode="clip") == ord(" ")
        if not padded.any():
            break
        starts = starts + padded
    return starts
