"""Whole studies through the command, and ssGSEA beside GSEApy. The cohorts are synthetic."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import FULL, Measurement, time_call, time_mbdesk, time_pandas
from benchmarks.study_cohorts import synthetic, write_files
from mbdesk.study.cohort import StudyCohort
from mbdesk.study.gene_sets import Collection, bundled_collection
from mbdesk.study.ssgsea import ssgsea

GENES = 18_000
ABOUT_3000_SETS = "hallmark,reactome,wikipathways,go-mf"


def measurements(scratch: Path) -> Iterator[Measurement]:
    cohort = synthetic(100, GENES).cohort
    sets = bundled_collection("reactome").on(cohort.genes).usable()
    yield Measurement(
        "ssGSEA",
        f"100 samples, {len(sets.set_names):,} sets",
        time_call(lambda: ssgsea(cohort.values, sets.members)),
        "GSEApy, one thread",
        time_call(lambda: gseapy_scores(cohort, sets), repeats=1, memory=False),
    )
    studies = [(40, ABOUT_3000_SETS, 0.0), (400, ABOUT_3000_SETS, 0.0)]
    if FULL:
        studies += [(400, "", 0.0), (400, "", 1.0), (4000, ABOUT_3000_SETS, 0.0)]
    for samples, collections, batch in studies:
        cohort = synthetic(samples, GENES, signal=0.2, batch=batch).cohort
        request = write_files(cohort, scratch / "cohort")
        keys = collections or ",".join(request.collections)
        usable = (bundled_collection(key).on(cohort.genes).usable() for key in keys.split(","))
        size = f"{samples:,} samples, {sum(len(each.set_names) for each in usable):,} sets"
        cost = time_mbdesk(
            *("study", "--data", request.data, "--labels", request.labels, "--column", "grade"),
            *("--classes", "II,III", "--collections", keys, "--out", scratch / "study"),
            repeats=1,
        )
        feature = "study with a batch" if batch else "study"
        baseline = time_pandas(Path(request.data), repeats=1)
        yield Measurement(feature, size, cost, "pandas reads the table", baseline)


def gseapy_scores(cohort: StudyCohort, sets: Collection) -> np.ndarray:
    """Samples by sets."""
    import gseapy

    table = pd.DataFrame(cohort.values.T.astype(float), cohort.genes, cohort.samples)
    named = {name: list(sets.genes_of(row)) for row, name in enumerate(sets.set_names)}
    found = gseapy.ssgsea(table, named, min_size=1, threads=1, no_plot=True).res2d
    scores = found.pivot(index="Name", columns="Term", values="ES")
    return scores.loc[cohort.samples, sets.set_names].to_numpy(float)
