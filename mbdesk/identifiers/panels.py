"""qPCR and NanoString tables, whose few targets keep their own names where they are no gene."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mbdesk.domain.profile import Profile, index_of
from mbdesk.domain.table import Table, Unit, WellRole
from mbdesk.identifiers import genes
from mbdesk.identifiers.merging import Merger

_CONTROL_PROBE = re.compile(r"(POS|NEG)_[A-H]\b.*", re.I)
_DYE = r"FAM|VIC|HEX|ROX|JOE|NED|CY5|TAMRA|SYBR(?: ?GREEN)?"
_DECORATION = re.compile(
    rf"^(?:{_DYE}|HS|HUMAN)[-_@ ]+|[-_ (]*(?:HS\d{{8}}_\w\w|SYBR)\)?$|[-_ (]+(?:{_DYE})\)?$", re.I
)
_LABORATORY_NAMES = {"ACTIN": "ACTB", "BACTIN": "ACTB", "BETAACTIN": "ACTB", "ΒACTIN": "ACTB"}


def target_names(targets: Sequence[str]) -> list[str]:
    """Current symbols, whatever dye or assay number was typed beside the gene."""
    plain = [_DECORATION.sub("", target.strip()) for target in targets]
    plain = [_LABORATORY_NAMES.get(re.sub(r"[-_ ]", "", name.upper()), name) for name in plain]
    return [
        target.strip().upper()
        if _CONTROL_PROBE.fullmatch(target) or target.strip().isdigit()
        else exact or undecorated or target.strip().upper()
        for target, exact, undecorated in zip(
            targets, genes.resolve(targets), genes.resolve(plain), strict=True
        )
    ]


def panel_profiles(table: Table, reference_genes: Sequence[str]) -> Iterator[Profile]:
    names = target_names(table.features)
    name_of = dict(zip(table.features, names, strict=True))
    index = index_of(sorted(set(names)))
    merger = Merger(np.array([index[name] for name in names]))
    classes = dict(zip(names, table.code_classes, strict=True)) if table.code_classes else None
    wells = [replace(well, target=name_of[well.target]) for well in table.wells if well.target]
    shared = [well for well in wells if well.role is not WellRole.SAMPLE]
    controls = {well.sample for well in table.wells if well.role is not WellRole.SAMPLE}
    by_sample = defaultdict(list)
    for well in wells:
        if well.role is WellRole.SAMPLE:
            by_sample[well.sample].append(well)
    for sample, column in zip(table.samples, table.values.T, strict=True):
        own = by_sample[sample]
        if sample in controls and not own:
            continue
        yield Profile(
            sample,
            table.assay,
            table.source,
            index,
            merger.mean(column)
            if table.unit in (Unit.CQ, Unit.DELTA_CQ)
            else merger.highest(column),
            table.unit,
            code_classes=[classes[name] for name in index] if classes else None,
            wells=(*own, *shared),
            reference_genes=tuple(target_names(reference_genes)),
            facts=table.sample_facts.get(sample, {}),
            notes=table.notes,
        )
