"""RDML 1.0 to 1.4, the open format for qPCR runs. No library reads all of these versions."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError, iterparse

from mbdesk.domain.progress import Progress
from mbdesk.domain.table import ImportOptions, Layout, Source, Table, Well, WellRole
from mbdesk.domain.terms import Assay
from mbdesk.readers.files import damaged
from mbdesk.readers.qpcr import corrected, cq_in, role_of, table_of_wells, well_position
from mbdesk.readers.qpcr_long import no_cq_values
from mbdesk.readers.request import require_assay

_GUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)


def read_rdml(name: str, content: bytes, options: ImportOptions, progress: Progress) -> Table:
    require_assay(name, Assay.QPCR, options)
    root = _parsed(name, content, progress)
    wells = list(_wells(root, name))
    if not any(well.cq is not None and well.cq > 0 for well in wells):
        raise no_cq_values(name)
    source = Source(name, "", f"RDML {root.get('version', '')}".strip())
    table = table_of_wells(corrected(wells, options, name), source)
    return replace(table, layout=Layout(why=("It is an RDML document, the format of qPCR runs.",)))


def _parsed(name: str, content: bytes, progress: Progress) -> Element:
    """Without namespaces, and without the curves, which are most of the file."""
    if b"<!ENTITY" in content:
        raise damaged(name)
    stream = io.BytesIO(content)
    try:
        for _, element in iterparse(stream):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag == "data":
                element[:] = [child for child in element if child.tag not in ("adp", "mdp")]
                progress.update(stream.tell() / len(content), "Reading")
    except (ParseError, LookupError, ValueError) as error:
        raise damaged(name) from error
    return element


def _wells(root: Element, name: str) -> Iterator[Well]:
    samples = {sample.get("id", ""): sample for sample in root.findall("sample")}
    described = {
        key: (sample.findtext("description") or "").strip()
        for key, sample in samples.items()
        if _GUID.fullmatch(key)
    }
    uses = Counter(described.values())
    names = {
        key: text if uses[text] == 1 else f"{text} ({key[:8]})"
        for key, text in described.items()
        if text
    }
    for run in root.iter("run"):
        columns = (run.findtext("pcrFormat/columns") or "").strip()
        is_plate = columns[:4].isdecimal() and int(columns[:4]) > 1
        for reaction in run.findall("react"):
            key = _reference(reaction, "sample")
            position = well_position(reaction.get("id", ""), int(columns[:4]) if is_plate else 0)
            for data in reaction.findall("data"):
                target = _reference(data, "tar")
                role = _role(samples.get(key), names.get(key, key), target)
                cq = cq_in(data.findtext("cq") or "NaN", f"{name}, well {position}")
                excluded = data.findtext("excl", "false").strip().lower() != "false"
                yield Well(names.get(key, key), target, cq, position, role, excluded)


def _reference(parent: Element, tag: str) -> str:
    child = parent.find(tag)
    return "" if child is None else child.get("id", "")


def _role(sample: Element | None, name: str, target: str) -> WellRole:
    """From version 1.3 a sample's type may differ from target to target."""
    types = {} if sample is None else {t.get("targetId"): t.text for t in sample.findall("type")}
    return role_of(name, types.get(target) or types.get(None) or "")
