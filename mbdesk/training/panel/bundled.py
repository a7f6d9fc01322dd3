"""Fits and measures the bundled qPCR and NanoString packs on the public cohorts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mbdesk.calling.panel import PanelCaller
from mbdesk.classifiers.packs import Pack, prefixed
from mbdesk.classifiers.panel.genes import SIGNATURE_GENES, SIX_GENES
from mbdesk.domain.progress import Progress
from mbdesk.domain.result import Result
from mbdesk.domain.shares import share
from mbdesk.domain.terms import G3_OR_G4, GROUPS, Assay, Evidence, Group, Status
from mbdesk.domain.text import Section, TextTable
from mbdesk.training.cohort import Cohort
from mbdesk.training.panel.fitting import fit_panel
from mbdesk.training.panel.folds import by_study
from mbdesk.training.panel.ladder import fit_ladder
from mbdesk.training.panel.packing import Design
from mbdesk.training.panel.samples import NOT_MEDULLOBLASTOMA, Samples, gather
from mbdesk.training.panel.trials import Trial, run_trial
from mbdesk.training.panel.validation import AVERAGED, Outcomes
from mbdesk.training.public_cohorts import load_public
from mbdesk.training.tally import summarise

SEED = 0
DRAWS = 10

# Every cohort that has the six genes, by folder: its study and its credit.
COHORTS = {
    "gse21140_northcott2011": ("toronto", "Northcott et al. 2011 (GSE21140)"),
    "gse85217_cavalli_first50": ("toronto", "Cavalli et al. 2017 (GSE85217)"),
    "gse10327_kool2008": ("kool", "Kool et al. 2008 (GSE10327)"),
    "gse74195_debont": ("debont", "de Bont et al. 2008 (GSE74195)"),
    "gse116028_adult": ("adult", "Zhao et al. 2016 (GSE116028)"),
    "newcastle_rnaseq_19genes": ("newcastle", "Newcastle, the NIMBLE training set"),
    "pbta_rambat20": ("pbta", "OpenPBTA, Shapiro et al. 2023"),
    "pbta_polya_one_mb": ("pbta", "OpenPBTA, Shapiro et al. 2023"),
}
OTHER_TUMOURS = (
    "nonmb_atrt_gse70678",
    "nonmb_hgg_gse19578",
    "nonmb_lgg_gse28238",
    "nonmb_pa_cerebellum_gse44971",
    "nonmb_pbta_chordoma_stranded",
    "nonmb_pbta_polya",
)

SIX = Trial("Six genes, no offsets", SIX_GENES)
OFFSETS = Trial("Six genes, unknown offsets", SIX_GENES, offset_sd=1, draws=2 * DRAWS)
SITE = replace(OFFSETS, name="Six genes, offsets, site calibration", site_calibration=True)
FEWER = replace(OFFSETS, draws=DRAWS)
SEVEN = replace(FEWER, name="Six genes and HHIP, unknown offsets", genes=(*SIX_GENES, "HHIP"))
ALL = Trial("22 genes, no offsets", SIGNATURE_GENES)
PLATES = (
    SIX,
    OFFSETS,
    SITE,
    SEVEN,
    ALL,
    replace(FEWER, name="22 genes, unknown offsets", genes=SIGNATURE_GENES),
)
HARDER_PLATES = (
    replace(FEWER, name="Range 1.5 times as wide", gain=1.5),
    replace(FEWER, name="Reference 3 cycles earlier", reference_shift=-3),
    replace(FEWER, name="Reference 3 cycles later", reference_shift=3),
    replace(FEWER, name="Offsets of SD 2 cycles", offset_sd=2),
)
LANE = Trial("No offsets", SIGNATURE_GENES, Assay.NANOSTRING)
LANE_OFFSETS = replace(LANE, name="Unknown offsets", offset_sd=1, draws=DRAWS // 2)
LANES = (
    LANE,
    LANE_OFFSETS,
    replace(LANE_OFFSETS, name="Offsets, site calibration", site_calibration=True),
)

QPCR = Design(
    id="six-gene",
    title="Six-gene panel",
    method="six-gene",
    assay=Assay.QPCR,
    seed=SEED,
    simulated=True,
    evidence=Evidence.TRANSFERRED,
)
NANOSTRING = replace(QPCR, id="nanostring-22", title="22-gene panel", assay=Assay.NANOSTRING)


def build(data: Path, progress: Progress) -> list[Pack]:
    known = {**COHORTS, **{name: (name, "") for name in OTHER_TUMOURS}}
    cohorts = [
        load_public(data / "expression" / name, Assay.EXPRESSION, *known[name])
        for name in progress.part(0, 0.2).each(list(known), "Reading the cohorts")
    ]
    return build_from(cohorts, progress.part(0.2, 1))


def build_from(cohorts: Sequence[Cohort], progress: Progress) -> list[Pack]:
    everything = gather(cohorts, SIGNATURE_GENES).having(SIX_GENES)
    samples = everything.medulloblastomas()
    others = everything.take(everything.labels == NOT_MEDULLOBLASTOMA)
    random = np.random.default_rng(SEED)
    outcomes = Outcomes()
    opinions: dict[str, list[bool]] = {}
    for fold, part in progress.part(0, 0.9).parts(by_study(samples)):
        seen, unseen = samples.take(fold.train), samples.take(fold.test)
        fitted = fit_panel(seen, SIX_GENES, SEED, part.part(0, 0.2))
        pack = _with_ladder(QPCR.pack(fitted), seen)
        outcomes.add((*PLATES, *HARDER_PLATES), pack, unseen, random, part.part(0.2, 0.8))
        outcomes.add(LANES, NANOSTRING.pack(fitted), unseen, random, part.part(0.8, 1))
        caller = PanelCaller(pack)
        for profile, label, cohort in zip(
            unseen.profiles, unseen.labels, unseen.cohorts.tolist(), strict=True
        ):
            opinion = caller.second_opinion(profile)
            opinions.setdefault(cohort, []).append(bool(opinion and opinion.label == GROUPS[label]))
    fitted = fit_panel(samples, SIX_GENES, SEED, progress.part(0.9, 1))
    credits = samples.credits(cohorts)
    plate_sections = [
        *_plate_sections(outcomes),
        _other_tumours(
            QPCR.pack(fitted), others, (SIX, replace(SEVEN, offset_sd=0, draws=1), ALL), progress
        ),
        _opinion_section(opinions),
    ]
    lane_sections = [
        outcomes.by_trial("Simulated lanes", _LANES, LANES),
        outcomes.by_cohort("Simulated lanes with no offsets, by cohort", "", LANE),
        _other_tumours(NANOSTRING.pack(fitted), others, (LANE,), progress),
    ]
    plates = summarise(_METHOD.format("Cq values"), outcomes.of(SIX), plate_sections)
    lanes = summarise(_METHOD.format("counts"), outcomes.of(LANE), lane_sections)
    return [
        _with_ladder(replace(QPCR, cohorts=credits).pack(fitted, plates), samples),
        replace(NANOSTRING, cohorts=credits).pack(fitted, lanes),
    ]


_METHOD = (
    "Each study was left out in turn, with the calibration and thresholds fitted without it; "
    "its {} were simulated from array and RNA-seq data, with no offsets added."
)
_PLATES = (
    "No public medulloblastoma qPCR data have labels, so every plate here is simulated: a "
    "sample's log2 level against its reference gene becomes two wells with noise of SD 0.2 cycles "
    "and a reference Cq of 17 to 23, and a Cq over 37 becomes Undetermined. Unknown offsets have "
    "an SD of 1 cycle for each gene, the reference included. A site calibration uses three "
    "samples of each group from the cohort left out and is tested on its other samples; cohorts "
    "with fewer than four of a group take no part in that row. The Newcastle cohort lacks three "
    "of the 22 genes, and any reference gene: one constant, found without its labels, stands in. "
    f"{AVERAGED} The two Toronto cohorts share 42 tumours, which count once on each array. "
    "About 30 variants of the features and the simulated laboratories were compared on these same "
    "cohorts, so the figures are somewhat optimistic."
)
_LANES = (
    "No public medulloblastoma NanoString data have labels, so every lane here is simulated: "
    "Poisson counts from each sample's levels, with 4,000 to 30,000 for the reference genes and a "
    "background of 5. The model, offsets and site calibration are those of the six-gene pack."
)


def _plate_sections(outcomes: Outcomes) -> list[Section]:
    return [
        outcomes.by_trial("Simulated plates", _PLATES, PLATES),
        outcomes.by_cohort(
            "Simulated six-gene plates with unknown offsets, by cohort",
            "Two of the 13 adult tumours are labelled WNT but express no WNT marker, and one PBTA "
            "tumour labelled Group 4 looks like SHH. They are counted as labelled.",
            OFFSETS,
        ),
        outcomes.by_trial(
            "Simulated six-gene plates from less typical laboratories",
            "Each has unknown offsets as well, and no site calibration.",
            HARDER_PLATES,
        ),
    ]


def _with_ladder(pack: Pack, samples: Samples) -> Pack:
    return Pack(pack.card, pack.arrays | prefixed("ladder", vars(fit_ladder(samples))))


def _opinion_section(right: dict[str, list[bool]]) -> Section:
    rows = {**dict(sorted(right.items())), "All": [hit for each in right.values() for hit in each]}
    return Section(
        "The six genes as a second opinion on expression data",
        "Each study was left out in turn. The genes are read by their rank within the sample.",
        TextTable(
            ("Cohort", "Most probable group is right"),
            tuple((name, share(sum(each), len(each))) for name, each in rows.items()),
        ),
    )


def _other_tumours(
    pack: Pack, others: Samples, trials: Sequence[Trial], progress: Progress
) -> Section:
    random = np.random.default_rng(SEED)
    rows = []
    for trial in trials:
        for cohort in np.unique(others.cohorts).tolist():
            own = others.take(others.cohorts == cohort)
            found = Counter(_answer(r) for _, r in run_trial(trial, pack, own, random, progress))
            counts = (str(found[answer]) for answer in _ANSWERS)
            rows.append((cohort, str(len(trial.genes)), str(len(own)), *counts))
    return Section(
        "What other tumours get (simulated, no offsets)",
        "These are not medulloblastomas and took no part in fitting, so any group is wrong. That "
        "is why every panel result reads “If this is a medulloblastoma”. The paraffin low-grade "
        "gliomas lack most panel genes, and so get no call.",
        TextTable(("Cohort", "Genes", "Samples", *_ANSWERS), tuple(rows)),
    )


_ANSWERS = ("No call", "SHH, not confirmed", "SHH", "WNT", "Group 3 or 4")


def _answer(result: Result) -> str:
    if result.group is None:
        return "No call"
    if result.group in (Group.G3, Group.G4, G3_OR_G4):
        return "Group 3 or 4"
    return "SHH, not confirmed" if result.status is Status.PARTIAL else result.group
