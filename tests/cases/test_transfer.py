import gzip
from dataclasses import replace

import msgspec
import pytest

from mbdesk.domain.case import Findings, Specimen
from mbdesk.domain.errors import InputError
from mbdesk.domain.records import Link
from mbdesk.domain.terms import Assay
from mbdesk.workflows.cases import transfer
from mbdesk.workflows.cases.browsing import case_ids, load_case, load_profiles
from mbdesk.workflows.cases.editing import edit_details, edit_findings, move_sample
from mbdesk.workflows.cases.exports import export_case_files
from mbdesk.workflows.cases.signing import sign, signed_pdf
from mbdesk.workflows.cases.trail import verify
from mbdesk.workflows.cases.transfer import Diverged, import_case
from tests.cases.samples import ADA, BEN, add, sample, signed

ARRAY = sample("M1", "G4", Assay.METHYLATION)


@pytest.fixture
def at(monkeypatch, tmp_path):
    """`at("bench")` sits down at that PC."""

    def sit(name):
        monkeypatch.setenv("MBDESK_HOME", str(tmp_path / name))

    sit("bench")
    return sit


@pytest.fixture
def send(tmp_path):
    return lambda case_id: export_case_files([case_id], tmp_path / "stick")[0]


def test_to_the_pathologist_and_back(at, send):
    sent = load_case(add(sample(), ADA, "A-1"))
    outward = send(sent.id)
    at("office")
    assert load_case(import_case(outward)).case == sent.case
    assert list(load_profiles([sent.id])[0][1].values) == list(sample().profile.values)
    edit_details(sent.id, replace(ADA, name="Ada B. Example"), Specimen("A-1"))
    final = sign(sent.id, "Dr S")
    pdf, homeward = signed_pdf(final.case.release.report_number), send(sent.id)
    at("bench")
    for path in (homeward, homeward, outward):
        assert load_case(import_case(path)).case == final.case
    assert signed_pdf(final.case.release.report_number) == pdf
    assert (case_ids(), verify().problems, verify().reports) == ([sent.id], (), 1)


def test_edits_on_both_pcs_are_never_lost_unasked(at, send):
    case_id = add(sample(), ADA, "A-1")
    outward = send(case_id)
    edit_findings(case_id, Findings("Bench"))
    add(ARRAY, ADA, "A-1")
    at("office")
    edit_findings(import_case(outward), Findings("Office"))
    homeward = send(case_id)
    at("bench")
    with pytest.raises(Diverged):
        import_case(homeward)
    assert load_case(case_id).case.findings.histology == "Bench"
    merged = load_case(import_case(homeward, prefer_file=True))
    assert (merged.case.findings.histology, len(merged.runs)) == ("Office", 2)


def test_a_file_cannot_undo_a_signature(at, send):
    case_id = add(sample(), ADA, "A-1")
    outward = send(case_id)
    final = sign(case_id, "Dr S")
    at("office")
    homeward = send(edit_findings(import_case(outward), Findings("Office")).id)
    at("bench")
    with pytest.raises(InputError, match="signed here"):
        import_case(homeward, prefer_file=True)
    assert load_case(case_id).case == final.case


def test_each_pc_ran_one_assay_of_the_specimen(at, send):
    outward = send(add(ARRAY, ADA, "A-1"))
    at("office")
    case_id = add(sample(), ADA, "A-1")
    assert import_case(outward) == import_case(outward) == case_id
    assert len(load_case(case_id).runs) == 2
    at("elsewhere")
    add(sample(), BEN, "A-1")
    with pytest.raises(InputError, match="different name"):
        import_case(outward)


def test_a_move_follows_to_the_other_pc(at, send):
    case_id = add(sample(), ADA, "A-1")
    add(ARRAY, ADA, "A-1")
    before = send(case_id)
    moved = move_sample(load_case(case_id).runs[1].id, Link(BEN, Specimen("B-1")), "Swapped")
    after = [send(case_id), send(moved.id)]
    at("office")
    for path in (before, *after):
        import_case(path)
    assert [len(load_case(each).runs) for each in (case_id, moved.id)] == [1, 1]


def test_files_that_cannot_be_used(at, send, tmp_path, monkeypatch):
    good = send(signed().id).read_bytes()
    fields = msgspec.msgpack.decode(gzip.decompress(good))

    def repacked(**changes):
        return gzip.compress(msgspec.msgpack.encode(fields | changes))

    at("office")
    monkeypatch.setattr(transfer, "LARGEST_CASE_BYTES", 2**20)
    flipped = good[:900] + bytes([good[900] ^ 1]) + good[901:]
    bad = {
        "cannot be read": [b"", b"text", good[:-9], flipped, repacked(samples=[])],
        "newer version": [repacked(mbdesk_case=2)],
        "more than 1 MB": [gzip.compress(bytes(2**21))],
    }
    for cause, contents in bad.items():
        for content in contents:
            (tmp_path / "bad.mbcase").write_bytes(content)
            with pytest.raises(InputError, match=cause):
                import_case(tmp_path / "bad.mbcase")
    assert case_ids() == []
