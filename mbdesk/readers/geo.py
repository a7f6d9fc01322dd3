"""The descriptions of samples above the table of a GEO series matrix."""

from pathlib import Path

from mbdesk.readers.document import open_document
from mbdesk.readers.sheet import Sheet

_KEPT = ("title", "geo_accession", "description", "source_name_ch1", "organism_ch1", "platform_id")


def read_series_facts(path: Path) -> dict[str, dict[str, str]]:
    """Empty for any other file. Only the descriptions are read, so the table may be absent."""
    sheets = open_document(path).sheets
    return series_facts(sheets[0]) if sheets else {}


def series_facts(sheet: Sheet) -> dict[str, dict[str, str]]:
    """By accession. Characteristics go by their own lower-case names, such as "subgroup"."""
    rows = [sheet.cells(line) for line in sheet.head if line[:8].lower() == "!sample_"]
    fields = [(row[0][8:].lower(), row[1:]) for row in rows]
    accessions = next((cells for name, cells in fields if name == "geo_accession"), [])
    facts: dict[str, dict[str, str]] = {accession: {} for accession in accessions if accession}
    for name, cells in fields:
        for accession, cell in zip(accessions, cells, strict=False):
            # Samples with fewer characteristics shift theirs up, so each cell names its own.
            key, colon, value = cell.partition(":")
            if accession and name.startswith("characteristics") and colon:
                facts[accession].setdefault(key.strip().lower(), value.strip())
            elif accession and name in _KEPT and cell:
                facts[accession].setdefault(name.removesuffix("_ch1"), cell)
    return facts
