"""Drives the real window through its event loop, and notes how long it goes unanswered."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from mbdesk.gui.charts.table import select_rows
from mbdesk.gui.jobs import Job
from mbdesk.gui.main_window import MainWindow

BEAT_MS = 2


class Driver:
    def __init__(self) -> None:
        self.window = MainWindow()
        self.window.resize(1366, 700)
        self.window.show()
        self.longest_stall = 0.0
        self.do(lambda: None)

    def idle(self) -> bool:
        # Jobs end in threads first, and counting those is much quicker than finding every Job.
        alone = threading.active_count() == 1
        return alone and all(job.idle for job in self.window.findChildren(Job))

    def do(self, action: Callable[[], object], until: Callable[[], object] | None = None) -> float:
        """The seconds until the jobs that `action` starts have ended and all is painted."""
        loop, timer = QEventLoop(), QTimer(interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        start = last = time.perf_counter()
        was_done = False

        def beat() -> None:
            nonlocal last, was_done
            now = time.perf_counter()
            self.longest_stall, last = max(self.longest_stall, now - last), now
            # Twice running, so that the repaint between the two is counted.
            done = bool((until or self.idle)())
            if done and was_done:
                loop.quit()
            was_done = done

        timer.timeout.connect(beat)
        QTimer.singleShot(0, lambda: (timer.start(), action()))
        loop.exec()
        timer.timeout.disconnect()
        return last - start

    def take_stall(self) -> float:
        stall, self.longest_stall = self.longest_stall, 0.0
        return stall

    def select(self, row: int) -> float:
        cases, shown = self.window.cases, []
        connection = cases.case_view.shown.connect(lambda case_id: shown.append(case_id))
        seconds = self.do(lambda: cases.worklist.table.selectRow(row), until=lambda: shown)
        cases.disconnect(connection)
        return seconds

    def select_first(self, count: int) -> None:
        self.do(lambda: select_rows(self.window.cases.worklist.table, list(range(count))))

    def import_file(self, path: Path) -> float:
        seconds = self.do(lambda: self.window.open_paths([path]))
        return seconds + self.do(self.dialog().import_button.click)

    @staticmethod
    def dialog():
        return QApplication.activeModalWidget()
