"""The contract that every reader shares, on files as instruments and pipelines wrote them."""

import csv
import gzip
import hashlib
import json
from pathlib import Path

import pytest

from mbdesk.workflows.importing import import_files

INDEX = Path(__file__).resolve().parents[3] / "shared" / "data" / "formats" / "index.tsv"
ROWS = (
    list(csv.DictReader(INDEX.read_text("utf-8").splitlines(), delimiter="\t"))
    if INDEX.exists()
    else []
)
READ = [row for row in ROWS if row["expect"] == "read"]
REFUSED = [row for row in ROWS if row["expect"] != "read"]
UNMETHYLATED = {"GSE110554_signals.txt": 2123, "GSE53045_signals.txt": 6524}
CAUSES = (
    *("genotyping", "no gene names", "no Cq values", "mouse", "no values", "CEL", "GoldenGate"),
    *("sample sheet", "IDAT", "PlexSet"),
)


def name_of(row):
    return row["file"]


def test_the_index_is_found(shared_data):
    assert shared_data / "formats" / "index.tsv" == INDEX
    assert READ and REFUSED


@pytest.mark.parametrize("row", READ, ids=name_of)
def test_convert_gives_the_samples_and_the_checked_value(cli, row):
    path = INDEX.parent / row["file"]
    done = cli("convert", path)
    assert done.status == 0, done.err
    header, *lines = csv.reader(done.out.splitlines(), delimiter="\t")
    column = header.index(row["check_sample"]) if row["check_sample"] else 1
    cell = next(line[column] for line in lines if line[0] == row["check_feature"])
    if row["samples"] == "0":
        assert cell == row["check_value"]
        return
    expected = float(row["check_value"])
    if path.name in UNMETHYLATED:
        expected /= expected + UNMETHYLATED[path.name] + 100
    assert len(header) - 1 == int(row["samples"])
    assert float(cell) == pytest.approx(expected, abs=6e-5 if row["kind"] == "qpcr" else 1e-12)


@pytest.mark.parametrize("row", REFUSED, ids=name_of)
def test_a_refusal_names_the_file_and_the_cause(cli, row):
    done = cli("convert", INDEX.parent / row["file"])
    assert (done.status, done.out) == (2, "")
    assert Path(row["file"]).name in done.err
    assert next(cause for cause in CAUSES if cause in row["expect"]) in done.err


@pytest.mark.parametrize(
    "row", [r for r in READ if r["kind"] != "rnaseq" and r["samples"] != "0"], ids=name_of
)
def test_the_assay_is_told_from_the_content_under_any_name_or_packing(cli, write, row):
    content = (INDEX.parent / row["file"]).read_bytes()
    other = gzip.decompress(content) if row["file"].endswith(".gz") else gzip.compress(content, 1)
    described = json.loads(cli("inspect", write(other, "unknown.dat"), "--json").out)
    assert described["assay"] == row["kind"].replace("microarray", "expression")
    assert len(described["samples"]) == int(row["samples"])
    assert described["why"]


def test_transcripts_sum_to_the_gene_and_the_source_is_the_stored_file(shared_data):
    path = shared_data / "formats/rnaseq/salmon_refseq.quant.sf.gz"
    (profile,) = import_files([path]).profiles
    lines = [line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
    gapdh = {"NM_002046", "NM_001256799", "NM_001289745", "NM_001289746"}
    expected = sum(float(line[3]) for line in lines if line[0] in gapdh)
    assert profile.select(["GAPDH"])[0] == pytest.approx(expected, rel=1e-6)
    assert profile.source.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_geo_platform_table_names_a_series_matrix_s_probes(shared_data):
    folder = shared_data / "formats/microarray"
    files = [folder / "GSE7765-GPL96_series_matrix.txt.gz", folder / "GPL96_first_rows.txt.gz"]
    imported = import_files(files)
    assert not imported.failures
    assert imported.profiles[0].select(["RFC2"])[0] == pytest.approx(3614.4)
