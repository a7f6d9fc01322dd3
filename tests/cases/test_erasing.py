import pytest

from mbdesk.domain.case import Findings, Specimen
from mbdesk.domain.errors import InputError
from mbdesk.domain.records import Link
from mbdesk.domain.terms import Assay
from mbdesk.store.location import database_path
from mbdesk.workflows.cases.browsing import case_ids, load_case
from mbdesk.workflows.cases.care import back_up, back_up_if_due, restore
from mbdesk.workflows.cases.editing import edit_findings, move_sample
from mbdesk.workflows.cases.erasing import erase_cases, erase_patient
from mbdesk.workflows.cases.exports import save_pdfs
from mbdesk.workflows.cases.intake import add_cases
from mbdesk.workflows.cases.signing import signed_pdf
from mbdesk.workflows.cases.trail import history, verify
from tests.cases.samples import ADA, BEN, add, sample, signed

TRACES = (b"ada example", b"mrn-001", b"secret")


def traces():
    content = database_path().read_bytes().lower()
    return [trace for trace in TRACES if trace in content]


def test_an_erased_patient_leaves_no_byte_and_breaks_nothing(tmp_path):
    kept = signed(sample("kept"), BEN, "B-1")
    back_up(tmp_path / "before.mbbackup")
    made = sample("Secret-sample", file="Secret-file")
    ada = signed(made, ADA, "Secret-1")
    pdf = signed_pdf(ada.case.release.report_number)
    edit_findings(add(sample("Secret-2"), ADA), Findings("Secret histology"))
    add_cases([sample(f"S{number}") for number in range(60)])
    for name in ("with", "moved"):
        back_up(tmp_path / f"{name}.mbbackup")
    (tmp_path / "moved.mbbackup").unlink()
    automatic = back_up_if_due()
    save_pdfs([ada.id], tmp_path)
    entries = verify().entries
    pieces = (pdf[5000:5040], made.profile.values.tobytes()[:40])
    assert traces() == list(TRACES) and all(p in database_path().read_bytes() for p in pieces)

    erased = erase_patient(ada.id)

    assert traces() == [] and not any(p in database_path().read_bytes() for p in pieces)
    assert (erased.cases, erased.copies_made, len(case_ids())) == (2, 1, 61)
    assert set(erased.backups) == {automatic, tmp_path / "with.mbbackup"}
    assert erased.unchecked_backups == (tmp_path / "moved.mbbackup",)
    assert verify().problems == () and verify().entries > entries
    assert history().rows[0][3] == "Patient erased"
    assert load_case(kept.id) == kept


def test_a_restore_does_not_bring_the_erased_back(tmp_path):
    ada, kept = signed(sample("Secret")), add(sample("kept"), BEN)
    back_up(tmp_path / "old.mbbackup")
    erase_patient(ada.id)
    assert restore(tmp_path / "old.mbbackup").erased_again == 1
    assert (case_ids(), traces(), verify().problems) == ([kept], [], ())


def test_erasure_reaches_a_misissued_report_and_the_reason_for_a_move():
    wrong = signed()
    move_sample(wrong.runs[0].id, Link(BEN, Specimen("B-1")), "Was filed under Ada Example")
    own = add(sample("Secret"), ADA, "A-2")
    add(sample("stray", assay=Assay.QPCR), ADA, "A-2")
    move_sample(load_case(own).runs[1].id, Link(BEN, Specimen("B-2")), "Not Ada Example's")
    erase_patient(own)
    assert (traces(), verify().problems, len(case_ids())) == ([], (), 2)
    assert load_case(wrong.id).reports == ()


def test_only_unsigned_cases_go_without_their_patient():
    final, draft = signed(), add(sample("mistake"), ADA)
    with pytest.raises(InputError, match="is signed, so nothing was erased"):
        erase_cases([draft, final.id])
    erase_cases([draft])
    assert case_ids() == [final.id] and load_case(final.id).case.patient == ADA
