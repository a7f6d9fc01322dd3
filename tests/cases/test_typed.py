from datetime import date

import pytest

from mbdesk.domain.case import Material, Patient, Specimen
from mbdesk.domain.errors import InputError
from mbdesk.domain.records import Link
from mbdesk.domain.terms import Sex
from mbdesk.workflows.cases.dates import parse_date
from mbdesk.workflows.cases.sample_sheet import links_for, read_links


@pytest.mark.parametrize(
    "text",
    [
        *("2018-03-04", " 2018/3/4 ", "20180304", "2018-03-04 00:00:00", "4 March 2018"),
        *("March 4, 2018", "04-MAR-2018", "4.3.2018", "04. 03. 2018"),
    ],
)
def test_one_day_in_many_spellings(text):
    assert parse_date(text, "date") == date(2018, 3, 4)


@pytest.mark.parametrize(
    "text", ["2018", "March 2018", "4/3/18", "2018-02-30", "soon", "43163", "2018-24-03", "9" * 99]
)
def test_what_is_no_whole_date(text):
    with pytest.raises(InputError, match="not a whole date"):
        parse_date(text, "date")


def test_day_and_month_are_never_guessed():
    assert parse_date("24/03/2018", "date") == parse_date("3/24/2018", "date") == date(2018, 3, 24)
    with pytest.raises(InputError, match="could be 4 March 2018 or 3 April 2018"):
        parse_date("03/04/2018", "date")


def sheet(tmp_path, text):
    (tmp_path / "sheet.csv").write_text(text, "utf-8")
    return read_links(tmp_path / "sheet.csv")


def test_a_sheet_as_a_laboratory_saves_it(tmp_path):
    links = sheet(
        tmp_path,
        "Run of Monday\n\n"
        "SAMPLE ID;Surname;First name;MRN;D.O.B.;Gender;Accession No.;Material;Tumour cells (%)\n"
        "s1;Müller;Zoë;007;03/04/2018;F;N-1;FFPE;80 %\n\n"
        "S2;Roe;Ben;n/a;24/03/2016;;N-2\n",
    )
    found, unmatched = links_for(["S1", "S2", "S3"], links)
    assert found[0] == Link(
        Patient("Zoë Müller", "007", date(2018, 4, 3), Sex.FEMALE),
        Specimen("N-1", material=Material.PARAFFIN, tumour_cell_percent=80),
    )
    assert (found[1].patient.record_number, found[2], unmatched) == ("", None, ["S3"])


def test_an_illumina_sheet_goes_by_slide_and_position(tmp_path):
    links = sheet(
        tmp_path,
        "[Header],,,\nProject Name,x,,\n[Data],,,\nSample_Name,Sentrix_ID,Sentrix_Position,Sex\n"
        "T1,200123456789,R01C01,M\n",
    )
    assert links["200123456789_R01C01"].patient.sex is Sex.MALE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Sample,Group\nS1,WNT\n", "not a sample sheet"),
        ("Sample,Name\nS1,Ada\nS1,Ben\n", "lists S1 twice"),
        ("Sample,DOB\nS1,03/04/2018\n", "sample S1: The date of birth.*could be"),
        ("Sample,Sex\nS1,1\n", "must be female or male"),
    ],
)
def test_sheets_that_cannot_be_trusted(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        sheet(tmp_path, text)
