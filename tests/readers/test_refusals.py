import gzip
import io
import zipfile

import openpyxl
import pytest

from mbdesk.domain.errors import Cancelled, InputError
from mbdesk.domain.progress import Progress
from mbdesk.domain.table import ImportOptions
from mbdesk.domain.terms import Assay
from mbdesk.readers import limits
from mbdesk.workflows.importing import import_files

TABLE = "gene,P,Q\nACTB,7,8\nWIF1,2,3\nEYS,1,1\n"


def far_corner():
    book, output = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(output)
    return output.getvalue()


def locked_zip():
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("a.csv", TABLE)
        archive.filelist[0].flag_bits |= 1
    return output.getvalue()


CASES = {
    "is empty": b"",
    "FASTQ.*Salmon": gzip.compress(b"@read1\nACGTACGT\n+\nIIIIIIII\n"),
    "BAM": gzip.compress(b"BAM\x01\0\0"),
    "PDF": b"%PDF-1.7\n",
    "CEL.*RMA": b"[CEL]\r\nVersion=3\r\n",
    "truncated or damaged": gzip.compress(TABLE.encode())[:-12],
    "password-protected": locked_zip(),
    "is password": b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
    "limit of 30,000,000 cells": far_corner(),
    "times its packed size": gzip.compress(TABLE.encode() + b"#" * 40 * limits.MB, 1),
    "duplicate sample name: “P”": TABLE.replace("Q", "P"),
    "line 4 has 2 cells where the table has 3.*truncated": TABLE[:-3],
    "line 4 has 1 cells": TABLE[:-6],
    "line 3 has 4 cells": TABLE.replace("2,3", "2,5,3"),
    "line 3, column 2: “two” is not a number": TABLE.replace("2", "two"),
    "line 3: a quotation mark": TABLE.replace("WIF1", '"WIF1'),
    "column 4 holds numbers but no sample": "gene,P,Q\nACTB,7,5,8,25\nWIF1,2,1,3,75\n",
    "line 3: “lost” is not a Cq": "Sample,Target,Cq\nP,GAPDH,18\nP,WIF1,lost\n",
    "no column headed Cq": "Well,Sample,Target,RQ\nA1,P,GAPDH,1\nA2,P,WIF1,3\n",
    "sample sheet": "sample,group\nP,WNT\n",
}


@pytest.mark.parametrize("message", CASES)
def test_the_message_names_the_file_and_the_cause(profiles, message):
    with pytest.raises(InputError, match=rf"input\.dat.*{message}"):
        profiles(CASES[message], "input.dat")


@pytest.mark.parametrize("limit", ["ROWS", "COLUMNS", "SAMPLES", "VALUES"])
def test_each_limit_is_held(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="limit of 1 "):
        read(TABLE)


def test_the_wrong_assay_is_refused(write):
    for content, assay in (
        (TABLE, Assay.METHYLATION),
        ("id,P\ncg00000029,0.5\n", Assay.EXPRESSION),
    ):
        imported = import_files([write(content)], ImportOptions(assay=assay))
        assert len(imported.failures) == 1 and not imported.profiles


def test_cancelling_stops_the_reading(write):
    asked = iter([False, True])
    with pytest.raises(Cancelled):
        import_files([write(TABLE)], progress=Progress(is_cancelled=lambda: next(asked)))
