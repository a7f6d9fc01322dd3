"""A case as one file, to hand to a colleague at another PC and to get back."""

import gzip
import re
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from mbdesk.domain.case import Case, Patient
from mbdesk.domain.errors import InputError
from mbdesk.domain.profile import Profile, index_of
from mbdesk.domain.records import Link, Run
from mbdesk.store import audit, patients, reports, runs, specimens
from mbdesk.store.audit import Action
from mbdesk.store.database import Database, reading, writing
from mbdesk.store.encoding import new_id, number_key, packed
from mbdesk.store.profiles import FlatProfile, Profiles, flatten, unflatten
from mbdesk.store.specimens import Header
from mbdesk.workflows.cases.assembly import publish, revise
from mbdesk.workflows.cases.entries import checked_findings, checked_link
from mbdesk.workflows.cases.intake import RunKeeper
from mbdesk.workflows.cases.linking import (
    case_for,
    combined,
    patient_for,
    refuse_mixed_origins,
    update_patient,
)

CASE_SUFFIX = ".mbcase"
FORMAT_VERSION = 1
LARGEST_CASE_BYTES = 128 * 2**20
_ID = re.compile("(R-)?[0-9A-Z]{5}-[0-9A-Z]{5}")


class Diverged(InputError):
    """Both copies were edited. The user may choose to take the file's."""


@dataclass(frozen=True)
class _Version:
    mbdesk_case: int


@dataclass(frozen=True)
class _Sample:
    run: Run
    features: list[str]
    values: FlatProfile

    @property
    def profile(self) -> Profile:
        return unflatten(self.values, index_of(self.features))


@dataclass(frozen=True)
class _Report:
    case: Case
    release: bytes
    """As JSON, which keeps the time zone in which it was signed."""
    run_ids: tuple[str, ...]
    patient_id: str
    pdf: bytes


@dataclass(frozen=True)
class _CaseFile(_Version):
    header: Header
    patient: Patient | None
    samples: list[_Sample]
    reports: list[_Report]


def case_file(case_id: str) -> bytes:
    with reading() as db:
        header, profiles = specimens.load(db, case_id), Profiles(db)
        samples = []
        for run in runs.of_case(db, case_id, with_former=True):
            profile = profiles.load(run.id)
            samples.append(_Sample(run, list(profile.index), flatten(profile)))
        signed = []
        for report in reports.of_case(db, case_id):
            number, release = report.release.report_number, msgspec.json.encode(report.release)
            issued, pdf = reports.load(db, number), reports.pdf(db, number)
            case = replace(issued.case, release=None)
            signed.append(_Report(case, release, issued.run_ids, issued.patient_id, pdf))
        patient = patients.load(db, header.patient_id)
    return gzip.compress(packed(_CaseFile(FORMAT_VERSION, header, patient, samples, signed)), 3)


def import_case(path: Path, *, prefer_file: bool = False) -> str:
    """Adds the case or brings it up to date, and gives its id. An older copy changes nothing."""
    file = _read(path)
    sent = file.header
    with writing() as db:
        local = specimens.find(db, sent.id)
        if local and sent.revisions[-1] in local.revisions:
            return sent.id
        if local:
            _refuse_loss(db, local, file, prefer_file)
        owner = specimens.with_accession(db, sent.specimen.accession)
        if owner in (None, sent.id):
            return _take(db, file, local)
        if local or file.reports:
            raise InputError(
                f"Case {owner} here already has the accession number {sent.specimen.accession}. "
                "Give that case another number, or erase it, then import this file again."
            )
        return _join(db, file)


def _read(path: Path) -> _CaseFile:
    try:
        with gzip.open(path) as stream:
            content = stream.read(LARGEST_CASE_BYTES + 1)
        if len(content) > LARGEST_CASE_BYTES:
            raise ValueError(f"it holds more than {LARGEST_CASE_BYTES // 2**20} MB")
        if msgspec.msgpack.decode(content, type=_Version).mbdesk_case > FORMAT_VERSION:
            raise InputError(f"{path} was saved by a newer version of mbdesk. Install that one.")
        file = msgspec.msgpack.decode(content, type=_CaseFile)
        _check(file)
    except (OSError, EOFError, ValueError, RecursionError, zlib.error) as error:
        raise InputError(
            f"{path} cannot be read as a case file ({getattr(error, 'strerror', None) or error}). "
            "Export the case again from mbdesk."
        ) from error
    return file


def _check(file: _CaseFile) -> None:
    ids = [file.header.id, *(sample.run.id for sample in file.samples)]
    ids += [reports.release_of(report.release).report_number for report in file.reports]
    if not all(map(_ID.fullmatch, (*ids, *file.header.revisions))) or len(set(ids)) < len(ids):
        raise ValueError("its ids are not mbdesk's")
    if not file.header.revisions or not any(sample.run.current for sample in file.samples):
        raise ValueError("it holds no sample")
    if any(len(sample.profile.values) != len(sample.features) for sample in file.samples):
        raise ValueError("its values do not match their names")
    checked_link(Link(file.patient, file.header.specimen))
    checked_findings(file.header.findings)


def _refuse_loss(db: Database, local: Header, file: _CaseFile, prefer_file: bool) -> None:
    if local.revisions[-1] in file.header.revisions:
        return
    sent = {reports.release_of(report.release).report_number for report in file.reports}
    if any(report.release.report_number not in sent for report in reports.of_case(db, local.id)):
        raise InputError(
            f"Case {local.id} was signed here after this file was made, and the file has other "
            "changes. Nothing was imported. Make those changes here and amend the report."
        )
    if not prefer_file:
        raise Diverged(
            f"Case {local.id} was changed both here and in this file. Nothing was imported. "
            "You can keep the case as it is here, or replace its details and findings with the "
            "file's."
        )


def _take(db: Database, file: _CaseFile, local: Header | None) -> str:
    sent = file.header
    patient_id = _local_patient(db, local, file.patient)
    ours = local.revisions if local else ()
    only_ours = tuple(revision for revision in ours if revision not in sent.revisions)
    header = replace(sent, patient_id=patient_id, revisions=(*only_ours, *sent.revisions))
    specimens.save(db, header)
    # A sample that the sender moved to another case must stop counting here too.
    for run in runs.of_case(db, sent.id) if not only_ours else ():
        runs.place(db, run.id, sent.id, current=False)
    _add_samples(db, sent.id, file.samples)
    _add_reports(db, header, file)
    audit.record(db, Action.CASE_RECEIVED, sent.id)
    (revise if only_ours else publish)(db, header)
    patients.drop_if_unused(db, local.patient_id if local else None)
    return sent.id


def _join(db: Database, file: _CaseFile) -> str:
    """The same specimen was entered on both PCs, as when each ran one assay."""
    header = case_for(db, Link(file.patient, file.header.specimen))
    findings = combined(header.findings, file.header.findings, f"Case {header.id}")
    _add_samples(db, header.id, [each for each in file.samples if not runs.find(db, each.run.id)])
    audit.record(db, Action.CASE_RECEIVED, header.id, file.header.id)
    return revise(db, replace(header, findings=findings)).id


def _local_patient(db: Database, local: Header | None, patient: Patient | None) -> str | None:
    known = patients.load(db, local.patient_id) if local else None
    if local and local.patient_id and known and patient:
        number = number_key(patient.record_number)
        if known == patient or (number and number == number_key(known.record_number)):
            update_patient(db, local.patient_id, patient)
            return local.patient_id
    return patient_for(db, patient)


def _add_samples(db: Database, case_id: str, samples: list[_Sample]) -> None:
    keeper = RunKeeper(db, len(samples))
    for sample in samples:
        found = runs.find(db, sample.run.id)
        if found is None:
            keeper.add(case_id, sample.run, sample.profile)
        elif found[0] == case_id or not found[1].current:
            runs.place(db, sample.run.id, case_id, current=sample.run.current)
        else:
            raise InputError(
                f"The sample {sample.run.result.sample} belongs to case {found[0]} here. "
                "Nothing was imported. Import the newer file of that case first, or erase it."
            )
    refuse_mixed_origins(db, case_id)


def _add_reports(db: Database, header: Header, file: _CaseFile) -> None:
    held = {report.release.report_number for report in reports.of_case(db, header.id)}
    for report in file.reports:
        release = reports.release_of(report.release)
        if release.report_number in held:
            continue
        named = report.case.patient or Patient()
        patient_id = header.patient_id if report.patient_id == file.header.patient_id else None
        patient_id = patient_id or patients.with_record_number(db, named.record_number)
        if patient_id is None:
            patient_id = new_id()
            patients.save(db, patient_id, named)
        issued = reports.Issued(replace(report.case, release=release), report.run_ids, patient_id)
        sha256 = reports.add(db, header.id, issued, report.pdf).sha256
        audit.record(db, Action.REPORT_RECEIVED, header.id, f"{release.report_number} {sha256}")
