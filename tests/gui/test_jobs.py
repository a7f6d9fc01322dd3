import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtWidgets import QWidget

from mbdesk.domain.errors import InputError
from mbdesk.gui.jobs import Job, JobBar, finish_jobs


@pytest.fixture
def job(qtbot):
    owner = QWidget()
    qtbot.addWidget(owner)
    yield Job(owner)


def endless(progress):
    while True:
        progress.update(0.5, "Reading")
        time.sleep(0.001)


def test_work_runs_in_another_thread_and_reports_in_this_one(job, settle):
    seen = []
    here = threading.current_thread
    job.start(lambda progress: here(), lambda worker: seen.extend([worker, here()]))
    settle()
    assert seen[0] is not here()
    assert seen[1] is here()


def test_a_late_result_is_discarded(job, settle):
    gate, seen = threading.Event(), []
    job.start(lambda progress: gate.wait() and "old", seen.append)
    job.start(lambda progress: "new", lambda value: (seen.append(value), gate.set()))
    settle()
    assert seen == ["new"]


def test_cancel_stops_the_work_and_hides_the_bar(job, qtbot, settle):
    bar, seen = JobBar(job), []
    qtbot.addWidget(bar)
    with qtbot.waitSignal(job.progressed, check_params_cb=lambda f, m: (f, m) == (0.5, "Reading")):
        job.start(endless, seen.append)
    assert bar.isVisible()
    bar.cancel_button.click()
    assert not bar.isVisible()
    settle()
    assert seen == []


def test_our_errors_are_shown_as_they_stand(job, qtbot, messages):
    def fail(progress):
        raise InputError("<b>a.csv</b> is empty.")

    job.start(fail)
    qtbot.waitUntil(lambda: messages == ["<b>a.csv</b> is empty."])


def test_a_fault_is_not_swallowed(job, qtbot, settle):
    with qtbot.captureExceptions() as raised:
        job.start(lambda progress: 1 / 0)
        settle()
    assert raised[0][0] is ZeroDivisionError


def test_closing_waits_for_the_work(job):
    before = threading.active_count()
    job.start(endless)
    finish_jobs()
    assert threading.active_count() == before


def test_a_job_that_loads_the_plots_makes_no_qt_class():
    """One made in a job's thread crashes the window now and then."""
    script = """
from PySide6 import QtCore, QtGui, QtWidgets
from mbdesk.gui.jobs import Job

def classes():
    modules = (QtCore, QtGui, QtWidgets)
    return {name for module in modules for name in vars(module) if name.startswith("Q")}

application, owner = QtWidgets.QApplication([]), QtWidgets.QWidget()
Job(owner)
before = classes()
import mbdesk.gui.charts.view
print(sorted(classes() - before))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
