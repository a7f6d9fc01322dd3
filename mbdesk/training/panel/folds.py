"""Splits in which no patient stands on both sides."""

from dataclasses import dataclass

import numpy as np

from mbdesk.domain.arrays import Array
from mbdesk.training.panel.samples import Samples

FEWEST_LEFT_IN = 4


@dataclass(frozen=True, eq=False)
class Fold:
    train: Array
    test: Array


def by_study(samples: Samples) -> list[Fold]:
    """Empty where leaving some study out would leave too little of a group to fit on."""
    folds = [_fold(samples, samples.studies == study) for study in np.unique(samples.studies)]
    enough = (min(samples.take(fold.train).patients_by_group()) >= FEWEST_LEFT_IN for fold in folds)
    return folds if all(enough) else []


def by_patient(samples: Samples, count: int, random: np.random.Generator) -> list[Fold]:
    """Each group's patients are dealt round the folds."""
    _, first, patient_of = np.unique(samples.participants, return_index=True, return_inverse=True)
    order = np.lexsort((random.random(len(first)), samples.labels[first]))
    fold_of = np.argsort(order)[patient_of] % count
    return [_fold(samples, fold_of == fold) for fold in np.unique(fold_of)]


def strictest(samples: Samples, random: np.random.Generator) -> list[Fold]:
    return by_study(samples) or by_patient(samples, 5, random)


def _fold(samples: Samples, test: Array) -> Fold:
    return Fold(~np.isin(samples.participants, samples.participants[test]), test)
