"""A file as read: its own ids and values, before any meaning is given to them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from mbdesk.domain.arrays import Floats
from mbdesk.domain.terms import Assay
from mbdesk.domain.text import Reason


class Unit(StrEnum):
    UNKNOWN = "unknown"
    TPM = "tpm"
    COUNTS = "counts"
    BETA = "beta"
    M_VALUE = "m_value"
    CQ = "cq"
    DELTA_CQ = "delta_cq"


class IdKind(StrEnum):
    SYMBOL = "symbol"
    ENSEMBL = "ensembl"
    ENTREZ = "entrez"
    TRANSCRIPT = "transcript"
    CPG = "cpg"
    ARRAY_PROBE = "array_probe"
    MOUSE = "mouse"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Recognition:
    """What a list of ids is, and the share of them that are known as such."""

    kind: IdKind
    share: float


Recogniser = Callable[[Sequence[str]], Recognition]
Wanted = Callable[[Assay], Collection[str] | None]
"""The canonical features that an assay's models use. None means all."""


class WellRole(StrEnum):
    SAMPLE = "sample"
    NO_TEMPLATE = "no_template"
    CONTROL = "control"
    STANDARD = "standard"


@dataclass(frozen=True)
class Well:
    """One qPCR reaction. A well that was not run has no Well; `cq` None is "Undetermined"."""

    sample: str
    target: str
    cq: float | None
    position: str = ""
    role: WellRole = WellRole.SAMPLE
    excluded: bool = False


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str
    format: str
    synthetic: bool = False


@dataclass(frozen=True)
class ImportOptions:
    """The user's corrections. None means that mbdesk works it out."""

    assay: Assay | None = None
    sheet: str | None = None
    header_row: int | None = None
    samples_in_rows: bool | None = None
    platform: str | None = None
    reference_genes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    source: Source
    assay: Assay
    features: Sequence[str]
    samples: tuple[str, ...]
    values: Floats
    """Features by samples; NaN where the file has no value."""
    unit: Unit = Unit.UNKNOWN
    stable_ids: Sequence[str] | None = None
    """Ensembl or Entrez ids, where the file gives them beside the symbols in `features`."""
    lengths: Floats | None = None
    """Each feature's length in bases, where a table of counts gives it."""
    detection_p: Floats | None = None
    code_classes: Sequence[str] | None = None
    """NanoString: Endogenous, Housekeeping, Positive or Negative, for each feature."""
    wells: tuple[Well, ...] = ()
    sample_facts: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By sample: RCC lane attributes, GEO characteristics."""
    skipped_features: int = 0
    """Rows of the file that were not parsed because no model wants them."""
    notes: tuple[Reason, ...] = ()
