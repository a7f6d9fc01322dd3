"""A laboratory's table of whose each sample is."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from mbdesk.domain.errors import InputError
from mbdesk.domain.records import Link
from mbdesk.store.encoding import folded
from mbdesk.workflows.cases.dates import is_day_first
from mbdesk.workflows.cases.entries import checked_link
from mbdesk.workflows.cases.typed_details import DATES, FIELDS, with_typed

# A bare "patient id" is the record number; a bare "id" could be anything, and is not read.
HEADINGS = {
    "sample": ("sample", "sample name", "sample id", "samples"),
    "slide": ("sentrix id", "sentrix barcode", "slide"),
    "position": ("sentrix position", "array"),
    "name": ("patient", "patient name", "name", "full name"),
    "first_name": ("first name", "given name", "forename"),
    "last_name": ("last name", "family name", "surname"),
    "record_number": (
        *("record number", "record no", "mrn", "medical record number", "patient id"),
        *("patient number", "hospital number", "hospital no", "nhs number"),
    ),
    "birth_date": ("date of birth", "birth date", "dob", "born"),
    "sex": ("sex", "gender"),
    "accession": ("accession", "accession number", "accession no", "lab number", "specimen id"),
    "description": ("specimen", "specimen description", "site"),
    "collected": ("collected", "collection date", "date collected", "date of collection"),
    "requester": ("requester", "requested by", "clinician"),
    "material": ("material", "material type"),
    "timepoint": ("timepoint", "primary or relapse"),
    "tumour_cell_percent": ("tumour cells", "tumor cells", "tumour content", "tumor content"),
}


def read_links(path: Path) -> dict[str, Link]:
    """By sample name and, in an Illumina sheet, by slide and position too."""
    from mbdesk.readers.plain import read_text_table

    spellings = [each for name in HEADINGS["sample"] for each in (name, name.replace(" ", "_"))]
    table = read_text_table(path, spellings)
    columns = _columns(table.columns)
    if "sample" not in columns or not columns.keys() & {*FIELDS, "last_name"}:
        raise InputError(
            f"{path.name} is not a sample sheet. It needs a column headed Sample, and any of "
            "Patient name, Record number, Date of birth, Sex and Accession number."
        )
    rows = [{name: row[at].strip() for name, at in columns.items()} for row in table.rows]
    day_first = is_day_first(row.get(name, "") for row in rows for name in DATES)
    links: dict[str, Link] = {}
    for row in filter(lambda row: row["sample"], rows):
        try:
            link = checked_link(with_typed(Link(), _details(row), day_first))
        except InputError as error:
            raise InputError(f"{path.name}, sample {row['sample']}: {error}") from error
        on_slide = row.get("slide") and row.get("position") and f"{row['slide']}_{row['position']}"
        for name in filter(None, (row["sample"], on_slide)):
            if links.setdefault(name, link) != link:
                raise InputError(f"{path.name} lists {name} twice, with different details.")
    return links


def links_for(
    samples: Sequence[str], sheet: Mapping[str, Link]
) -> tuple[list[Link | None], list[str]]:
    """Each sample's link, and the samples that have none. Letter case may differ, nothing else."""
    spellings, copies = Counter(map(folded, sheet)), Counter(map(folded, set(samples)))
    loosely = {
        folded(name): link
        for name, link in sheet.items()
        if spellings[folded(name)] == 1 and copies[folded(name)] == 1
    }
    links = [sheet.get(sample) or loosely.get(folded(sample)) for sample in samples]
    return links, [sample for sample, link in zip(samples, links, strict=True) if link is None]


def _columns(headings: Sequence[str]) -> dict[str, int]:
    """Where a field has several possible columns, its first spelling in HEADINGS wins."""
    keys = [_key(heading) for heading in headings]
    found = {
        name: [keys.index(_key(each)) for each in spellings if _key(each) in keys]
        for name, spellings in HEADINGS.items()
    }
    return {name: positions[0] for name, positions in found.items() if positions}


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", folded(heading))


def _details(row: dict[str, str]) -> dict[str, str]:
    details = {name: text for name, text in row.items() if name in FIELDS}
    if row.get("last_name"):
        details["name"] = f"{row.get('first_name') or row.get('name', '')} {row['last_name']}"
    return details
