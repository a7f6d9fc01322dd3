"""Remembers which samples a pack was fitted on, so that they never count towards its promotion.

A pack may hold nothing of its samples, so the record stays in the user's data folder.
"""

import hashlib
import io
import zipfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np

from mbdesk.disk.locations import home
from mbdesk.disk.writing import replace_file
from mbdesk.domain.arrays import Array, Floats
from mbdesk.domain.card import ModelCard
from mbdesk.domain.progress import SILENT
from mbdesk.training.cohort import Labelled
from mbdesk.training.sample_names import name_key
from mbdesk.training.value_matrix import value_matrix

MOST_FEATURES = 1000
FEWEST_SHARED_VALUES = 5
ROUNDING_ERROR = 0.004
"""Rounding to two decimals leaves a root mean square error of 0.003."""
FEWEST_SHARED_ORDERS = 100
SAME_ORDER_SHARE = 0.995


@dataclass(frozen=True, eq=False)
class FittedSamples:
    names: Array
    """Digests of the sample and patient names."""
    features: Array
    values: Floats

    @classmethod
    def of(cls, samples: Sequence[Labelled], features: Collection[str]) -> "FittedSamples":
        """`features` are the pack's. A panel has too few to order, so others are kept as well."""
        others = max((sample.profile.index for sample in samples), key=len)
        kept = list(dict.fromkeys([*_thinned(sorted(features)), *_thinned(list(others))]))
        names = sorted({digest for sample in samples for digest in _digests(sample)})
        return cls(np.array(names), np.array(kept), _values(samples, kept))

    def share_a_name(self, samples: Sequence[Labelled]) -> Array:
        names = set(self.names.tolist())
        return np.array([not names.isdisjoint(_digests(sample)) for sample in samples])

    def share_values(self, samples: Sequence[Labelled]) -> Array:
        """Whether each sample is one of the fitted measurements, whatever its name.

        Values are compared as they stand, and by their order, which survives a change of scale.
        """
        new = _values(samples, self.features.tolist())
        return np.asarray((_equal(new, self.values) | _same_order(new, self.values)).any(axis=1))


def remember(card: ModelCard, fitted: FittedSamples) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **vars(fitted))
    replace_file(_path(card), buffer.getvalue())


def recall(card: ModelCard) -> FittedSamples | None:
    """None for a pack that was trained elsewhere, or whose record is lost."""
    try:
        with np.load(io.BytesIO(_path(card).read_bytes()), allow_pickle=False) as stored:
            return FittedSamples(stored["names"], stored["features"], stored["values"])
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None


def forget(card: ModelCard) -> None:
    _path(card).unlink(missing_ok=True)


def _path(card: ModelCard) -> Path:
    return home() / "fitted-samples" / f"{card.arrays_sha256}.npz"


def _thinned(features: list[str]) -> list[str]:
    return features[:: ceil(len(features) / MOST_FEATURES)]


def _digests(sample: Labelled) -> set[str]:
    names = (sample.profile.sample, sample.participant)
    return {hashlib.sha256(name_key(name).encode()).hexdigest()[:24] for name in names}


def _values(samples: Sequence[Labelled], features: Sequence[str]) -> Floats:
    return value_matrix([sample.profile for sample in samples], features, SILENT)


def _equal(new: Floats, old: Floats) -> Array:
    has_new, has_old = np.isfinite(new).astype(float), np.isfinite(old).astype(float)
    a, b = (np.where(np.isfinite(each), each, 0).astype(float) for each in (new, old))
    shared = has_new @ has_old.T
    squares = a**2 @ has_old.T + has_new @ (b**2).T - 2 * a @ b.T
    return (shared >= FEWEST_SHARED_VALUES) & (squares <= shared * ROUNDING_ERROR**2)


def _same_order(new: Floats, old: Floats) -> Array:
    a, b = (np.nan_to_num(np.sign(np.diff(each, axis=1))) for each in (new, old))
    shared = np.abs(a) @ np.abs(b).T
    agreeing = (shared + a @ b.T) / 2
    return (shared >= FEWEST_SHARED_ORDERS) & (agreeing >= SAME_ORDER_SHARE * shared)
