"""The fixed vocabulary. The values appear in JSON output and in stored data."""

from enum import StrEnum


class Assay(StrEnum):
    EXPRESSION = "expression"
    METHYLATION = "methylation"
    QPCR = "qpcr"
    NANOSTRING = "nanostring"


class Group(StrEnum):
    WNT = "WNT"
    SHH = "SHH"
    G3 = "G3"
    G4 = "G4"


GROUPS = tuple(Group)
G3_OR_G4 = "G3/G4"


class Status(StrEnum):
    CALLED = "called"
    PARTIAL = "partial"
    NO_CALL = "no_call"


class TumourCheck(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_ASSESSED = "not_assessed"


class Evidence(StrEnum):
    VALIDATED = "validated"
    TRANSFERRED = "transferred"
    RESEARCH = "research"


class Sex(StrEnum):
    FEMALE = "female"
    MALE = "male"
