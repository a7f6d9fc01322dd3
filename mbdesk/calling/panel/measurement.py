"""What an assay's own controls make of one sample, before any model reads it."""

from dataclasses import dataclass

from mbdesk.classifiers.panel.levels import Levels
from mbdesk.domain.result import Check
from mbdesk.domain.text import Reason, Section


@dataclass(frozen=True, eq=False)
class Measurement:
    levels: Levels
    references: tuple[str, ...]
    checks: tuple[Check, ...]
    readings: tuple[Section, ...] = ()
    notes: tuple[Reason, ...] = ()

    @property
    def failures(self) -> list[Reason]:
        return [each.failure for each in self.checks if each.failure]
