"""Reading files. The whole arrays are synthetic, with real probe values set into them."""

import random
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import harness
from benchmarks.harness import Measurement, time_call, time_mbdesk, time_pandas
from mbdesk.domain.table import ImportOptions
from mbdesk.identifiers.genes import symbols
from mbdesk.identifiers.recognition import recognise
from mbdesk.readers.registry import read_table
from mbdesk.workflows.importing import import_files
from mbdesk.workflows.preview import preview

PROBES_450K = 485_512
PROBES_EPIC_V2 = 936_990
PANDAS = "pandas.read_csv, whole process"


def measurements(scratch: Path) -> Iterator[Measurement]:
    for samples in (1, 20, 200):
        path = expression_table(scratch / "expression.tsv", samples)
        cost = time_call(partial(import_files, [path]), repeats=1)
        size = f"{samples} x 45,000"
        yield Measurement("Import expression", size, cost, PANDAS, time_pandas(path, 1))
    path = whole_arrays(scratch / "epic.tsv", 1, PROBES_EPIC_V2, suffix="_TC21")
    cost = time_mbdesk("classify", path, repeats=2)
    yield Measurement("Classify EPIC v2", "1 sample", cost, PANDAS, time_pandas(path, 1))
    for samples in (96, 960) if harness.FULL else (96,):
        path = whole_arrays(scratch / "450k.tsv", samples, PROBES_450K)
        size, baseline = f"{samples} samples, {path.stat().st_size >> 20} MB", time_pandas(path, 1)
        cost = time_mbdesk("classify", path, repeats=2)
        yield Measurement("Classify 450K", size, cost, PANDAS, baseline)
        cost = time_call(partial(preview, path), memory=False)
        yield Measurement("Preview 450K", size, cost, PANDAS, baseline)
    if harness.FULL:
        path = whole_arrays(scratch / "450k.tsv", 428, PROBES_450K, p_values=True)
        cost = harness.time_process(*load_whole(path), repeats=1)
        yield Measurement("Load 450K whole, with p-values", "428 samples", cost)
    path.unlink()


def load_whole(path: Path) -> list[object]:
    code = (
        "import sys, pathlib; from mbdesk.workflows.importing import import_files; "
        "sys.exit(not import_files([pathlib.Path(sys.argv[1])]).profiles)"
    )
    return [sys.executable, "-c", code, path]


def expression_table(path: Path, samples: int) -> Path:
    values = np.random.default_rng(0).lognormal(1, 2, (500, samples))
    rows = ["\t".join(f"{value:.4g}" for value in row) for row in values]
    header = "\t".join(["gene", *(f"S{number}" for number in range(samples))])
    lines = (f"{gene}\t{rows[row % len(rows)]}" for row, gene in enumerate(symbols()))
    path.write_text("\n".join([header, *lines]) + "\n")
    return path


def whole_arrays(
    path: Path, samples: int, probes: int, suffix: str = "", p_values: bool = False
) -> Path:
    after = "\t0.00012" if p_values else ""

    def line(values: np.ndarray) -> str:
        return "\t".join(f"{value:.4f}{after}" for value in np.resize(values, samples))

    rows = {}
    real = harness.SHARED_DATA / "methylation" / "cavalli_10000probes" / "matrix.tsv.gz"
    if real.exists():
        table = read_table(real, ImportOptions(), recognise)
        rows = dict(zip(table.features, map(line, table.values), strict=True))
    filler = [line(row) for row in np.random.default_rng(0).beta(0.4, 0.4, (997, samples))]
    numbers = random.Random(0).sample(range(28_000_000), probes - len(rows))
    ids = sorted({*rows, *(f"cg{number:08}" for number in numbers)})
    heading = "\tS{}\tDetection Pval" if p_values else "\tS{}"
    with path.open("w") as stream:
        stream.write("ID_REF" + "".join(map(heading.format, range(samples))) + "\n")
        for row, probe in enumerate(ids):
            stream.write(f"{probe}{suffix}\t{rows.get(probe) or filler[row % len(filler)]}\n")
    return path
