"""Picks the few rows of a methylation array that are worth parsing."""

from collections.abc import Collection

from mbdesk.domain.probes import BACKGROUND_ENDINGS

# A cg id without EPIC v2's suffix. No probe's id is shorter.
STEM = 10


class ProbeFilter:
    """Keeps a model's probes and the background sample. It runs a million times a file."""

    def __init__(self, wanted: Collection[str]) -> None:
        self._stems = {probe[:STEM].lower() for probe in wanted}
        self.skipped = 0

    def kept(self, texts: list[str]) -> list[int]:
        """Positions of the texts that start with a probe to keep."""
        joined = "\n".join([text.lstrip()[:STEM] for text in texts]).lower()
        stems, wanted = joined.split("\n"), self._stems
        rows = [
            row
            for row, stem in enumerate(stems)
            if stem in wanted or (stem[8:] in BACKGROUND_ENDINGS and stem[:2] == "cg")
        ]
        probes = sum(f"\n{joined}".count(f"\n{prefix}") for prefix in ("cg", "ch.", "rs"))
        self.skipped += max(probes - len(rows), 0)
        return rows
