"""How a pack did on labelled samples."""

from dataclasses import dataclass, field
from datetime import datetime

from mbdesk.domain.card import ModelCard, Validation
from mbdesk.domain.result import Result
from mbdesk.domain.terms import Evidence, Group

METRIC_NAMES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "kappa": "Cohen's kappa",
    "precision": "Precision",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "f1": "F1",
    "g_measure": "G-measure",
    "jaccard": "Jaccard",
    "mcc": "MCC",
    "auc": "AUC",
}


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Roc:
    false_positive_rate: tuple[float, ...]
    sensitivity: tuple[float, ...]
    auc: float


@dataclass(frozen=True)
class CalibrationBin:
    """Samples whose most probable group had about this probability."""

    probability: float
    n: int
    correct: int


@dataclass(frozen=True)
class LeftOut:
    sample: str
    cohort: str
    reason: str


@dataclass(frozen=True)
class Checked:
    """A sample's result beside its label."""

    result: Result
    label: Group | None
    """None for what is not a medulloblastoma."""
    label_text: str
    fitted_on: bool = False


@dataclass(frozen=True)
class SubtypeCount:
    level: str
    title: str
    n: int
    correct: int
    missing_classes: tuple[str, ...]


@dataclass(frozen=True)
class Standing:
    """What a verification means for the pack's evidence level."""

    message: str
    promoted: dict[str, Evidence] = field(default_factory=dict)
    """The new level of each output that rose."""


@dataclass(frozen=True, kw_only=True)
class Verification:
    card: ModelCard
    made: datetime
    samples: tuple[Checked, ...]
    patients: int
    counts: Validation
    """Of the medulloblastomas alone."""
    metrics: dict[str, Estimate]
    """A metric that these samples leave undefined is absent."""
    roc: dict[Group, Roc]
    calibration: tuple[CalibrationBin, ...]
    subtypes: tuple[SubtypeCount, ...]
    disagreements: tuple[Checked, ...]
    left_out: tuple[LeftOut, ...]
    standing: Standing
