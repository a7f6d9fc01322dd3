"""Reads a file into a Table."""

import hashlib
from pathlib import Path

import numpy as np

from mbdesk.domain.errors import InputError
from mbdesk.domain.progress import SILENT, Progress
from mbdesk.domain.table import IdKind, ImportOptions, Recogniser, Source, Table, Wanted
from mbdesk.domain.terms import Assay


def read_table(
    path: Path,
    options: ImportOptions,
    recognise: Recogniser,
    wanted: Wanted | None = None,
    progress: Progress = SILENT,
) -> Table:
    import pandas as pd

    progress.update(0, "Reading")
    try:
        separator = "," if ".csv" in path.suffixes else "\t"
        frame = pd.read_csv(path, sep=separator, index_col=0)
        values = frame.to_numpy(np.float32)
    except (OSError, ValueError) as error:
        raise InputError(f"{path.name} is not a table of numbers: {error}") from error
    features = [str(feature) for feature in frame.index]
    are_probes = recognise(features).kind is IdKind.CPG
    assay = options.assay or (Assay.METHYLATION if are_probes else Assay.EXPRESSION)
    source = Source(path.name, hashlib.sha256(path.read_bytes()).hexdigest(), "Table")
    return Table(source, assay, features, tuple(frame.columns), values)
