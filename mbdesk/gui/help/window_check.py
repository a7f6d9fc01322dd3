"""The self-test's own process: opens the real window, shows an example's plots, and ends."""

import os
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QMessageBox

from mbdesk.gui.application import start_application
from mbdesk.gui.charts.view import ChartView
from mbdesk.gui.jobs import finish_jobs
from mbdesk.gui.main_window import MainWindow

POLL_MS = 50


def _give_up(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    traceback.print_exception(error)
    sys.stderr.flush()
    os._exit(1)


def main() -> None:
    application = start_application()
    # The usual dialog would wait for a click that never comes.
    sys.excepthook = _give_up
    window = MainWindow()
    window.setWindowTitle("mbdesk self-test")
    window.show()
    window.try_examples()
    pause = QEventLoop()
    while not any(chart.isVisible() for chart in window.findChildren(ChartView)):
        QTimer.singleShot(POLL_MS, pause.quit)
        pause.exec()
        if box := window.findChild(QMessageBox):
            raise RuntimeError(box.text())
    window.grab()
    finish_jobs()
    where = (
        "in memory, with no screen" if application.platformName() == "offscreen" else "on screen"
    )
    print(f"It opened {where}, stored the examples and drew their plots.")


if __name__ == "__main__":
    main()
