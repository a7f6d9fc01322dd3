"""Every test under tests/gui runs with the real theme, and fails if it leaks."""

import gc
import sys
import threading

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from mbdesk.gui.jobs import Job, finish_jobs
from mbdesk.gui.responsiveness import SWITCH_SECONDS
from mbdesk.gui.theme import follow_system_theme

PATIENCE_MS = 120_000


@pytest.fixture(scope="session")
def themed(qapp):
    follow_system_theme(qapp)
    return qapp


def _windows():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    # Qt keeps its one tooltip for reuse.
    return {w for w in QApplication.topLevelWidgets() if w.objectName() != "qtooltip_label"}


@pytest.fixture(autouse=True)
def no_leaks(themed, home):
    """Give each top-level widget to `qtbot.addWidget`, and let each job end."""
    threads, windows = set(threading.enumerate()), set(QApplication.topLevelWidgets())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.disable()
    yield
    leaked_windows = _windows() - windows
    for thread in set(threading.enumerate()) - threads:
        thread.join(5)
    leaked_threads = set(threading.enumerate()) - threads
    finish_jobs()
    gc.enable()
    sys.setswitchinterval(interval)
    assert not leaked_threads
    assert not leaked_windows


@pytest.fixture
def settle(qtbot):
    """`settle()` waits until no job of any window is at work."""

    def idle():
        QApplication.processEvents()
        windows = QApplication.topLevelWidgets()
        return all(job.idle for window in windows for job in window.findChildren(Job))

    return lambda: qtbot.waitUntil(idle, timeout=PATIENCE_MS)


@pytest.fixture
def start(qtbot, settle):
    """`start()` opens the real window on this test's data folder."""
    from mbdesk.gui.main_window import MainWindow

    def open_window():
        window = MainWindow()
        qtbot.addWidget(window, before_close_func=MainWindow.cancel_jobs)
        opened.append(window)
        window.resize(1366, 700)
        window.show()
        window.activateWindow()
        settle()
        return window

    opened = []  # pytest-qt holds only weak references.
    return open_window


@pytest.fixture
def window(start):
    return start()


@pytest.fixture
def drop(window, qtbot, settle):
    """`drop(path, ...)` drops files on the window, and gives the wizard once it has read them."""

    def onto_window(*paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
        qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None, timeout=PATIENCE_MS)
        settle()
        return QApplication.activeModalWidget()

    return onto_window


@pytest.fixture
def click(qtbot, settle):
    def press(control):
        assert control.isVisible()
        assert control.isEnabled()
        qtbot.mouseClick(control, Qt.LeftButton)
        settle()

    return press


class Messages(list):
    """The text of each message box so far. Questions are agreed to while `agree` is true."""

    agree = True

    def answer(self):
        for box in QApplication.topLevelWidgets():
            if isinstance(box, QMessageBox) and box.isVisible():
                self.append(box.text().replace("\N{ZERO WIDTH SPACE}", ""))
                accept = QMessageBox.ButtonRole.AcceptRole
                buttons = box.buttons()
                chosen = [b for b in buttons if (box.buttonRole(b) == accept) == self.agree]
                (chosen or buttons)[0].click()


@pytest.fixture
def messages(themed):
    seen = Messages()
    timer = QTimer(interval=0)
    timer.timeout.connect(seen.answer)
    timer.start()
    yield seen
    timer.stop()


@pytest.fixture
def pick(monkeypatch):
    """`pick(path, ...)` is what the user chooses in any file dialog from now on."""

    def choose(*paths):
        names = [str(path) for path in paths]
        first = names[0] if names else ""
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (names, ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (first, ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (first, ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: first)

    return choose
