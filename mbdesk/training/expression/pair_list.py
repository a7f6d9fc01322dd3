"""A list of gene pairs as a user's pack."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

import numpy as np

from mbdesk.classifiers.packs import LOWEST_CALL_THRESHOLD, Pack, prefixed
from mbdesk.classifiers.rambat.pair_list import PairList
from mbdesk.domain.card import ModelCard, Validation
from mbdesk.domain.errors import InputError
from mbdesk.domain.terms import GROUPS, Assay, Evidence
from mbdesk.identifiers.genes import resolve
from mbdesk.training.expression.recipe import PAPER
from mbdesk.training.label_names import parse_label

COLUMNS = ("group", "gene_high", "gene_low")
USED_COLUMN = "used_by_reference_run"


def pack_from_pairs(rows: Sequence[Mapping[str, str]], pack_id: str) -> Pack:
    """A pair is left out if it is marked as unused, or names an unknown gene."""
    if not rows or not all(column in rows[0] for column in COLUMNS):
        raise InputError(f"A list of pairs needs the columns {', '.join(COLUMNS)}.")
    rows = [row for row in rows if row.get(USED_COLUMN, "").strip().lower() != "false"]
    groups = [(label := parse_label(row["group"])) and label.group for row in rows]
    if None in groups:
        unknown = rows[groups.index(None)]["group"]
        raise InputError(f"The list of pairs names “{unknown}”, which is not one of the groups.")
    highs, lows = (resolve([row[column] for row in rows]) for column in COLUMNS[1:])
    known = [pair for pair in zip(highs, lows, map(str, groups), strict=True) if all(pair)]
    if empty := sorted(set(GROUPS) - {group for *_, group in known}):
        raise InputError(f"The list has no pair of known genes for {', '.join(empty)}.")
    card = ModelCard(
        id=pack_id,
        version="1",
        title="Imported gene pairs",
        method="rambat",
        paper=PAPER,
        assay=Assay.EXPRESSION,
        classes=tuple(group.value for group in GROUPS),
        cohorts=(),
        validation=Validation("Not tested."),
        thresholds={"call": LOWEST_CALL_THRESHOLD},
        evidence={"group": Evidence.RESEARCH},
        settings={"pairs": len(known), "pairs_with_unknown_genes": len(rows) - len(known)},
    )
    return Pack(card, prefixed("list", asdict(PairList(*np.array(known).T))))
