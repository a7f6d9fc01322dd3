"""Runs the program's work in real processes that note every reach for the network."""

import os
import subprocess
import sys

import pytest

# Python loads this into each process, the window's included. Qt opens sockets only through
# QtNetwork, which Python's hook could not see into, so loading that module counts too.
WATCH = """
import os, socket, sys

def watch(event, details):
    if event == "socket.__new__":
        reaches = details[1] != getattr(socket, "AF_UNIX", None)
    elif event == "import":
        reaches = "QtNetwork" in details[0]
    else:
        reaches = event.startswith(("socket.getaddr", "socket.gethostby", "socket.getname"))
    if reaches:
        with open(os.environ["NETWORK_LOG"], "a") as log:
            print(event, details[0], file=log)

sys.addaudithook(watch)
"""


@pytest.fixture
def watched(tmp_path):
    """Runs Python with these arguments, and gives what has been noted so far."""
    (tmp_path / "sitecustomize.py").write_text(WATCH)
    log = tmp_path / "network.log"
    log.touch()

    def run(*arguments):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path), "NETWORK_LOG": str(log)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return log.read_text()

    return run


@pytest.mark.parametrize("code", ["import socket; socket.socket()", "import PySide6.QtNetwork"])
def test_the_watch_notices(watched, code):
    assert watched("-c", code)


def test_the_window_and_the_reports_open_no_socket(watched):
    assert watched("-m", "mbdesk", "selftest") == ""
    assert watched("-m", "mbdesk", "demo") == ""


def test_work_on_real_cohorts_opens_no_socket(watched, shared_data):
    cohort = shared_data / "expression" / "gse10327_kool2008"
    one = shared_data / "expression" / "pbta_polya_one_mb" / "matrix.tsv.gz"
    labelled = ("--data", cohort / "matrix.tsv.gz", "--labels", cohort / "samples.tsv")
    who = ("--name", "Ada", "--record-number", "1", "--accession", "A1")
    quickly = ("--folds", "3", "--undersamplings", "1", "--permutations", "100")
    for command in (
        ("inspect", one),
        ("convert", one, "--out", "converted.tsv"),
        ("classify", shared_data / "methylation" / "newcastle_10000probes" / "matrix.tsv.gz"),
        ("cases", "add", one, *who),
        ("cases", "export", "A1", "--format", "fhir", "--out", "fhir"),
        ("cases", "export", "--format", "xlsx", "--out", "results.xlsx"),
        ("cases", "verify"),
        ("train", "six-gene", *labelled, "--out", "pack.zip"),
        ("packs", "import", "pack.zip"),
        ("validate", *labelled, "--out", "verified"),
        ("study", *labelled, "--column", "group", "--classes", "G3,G4", *quickly, "--out", "study"),
    ):
        assert watched("-m", "mbdesk", *command) == "", command
