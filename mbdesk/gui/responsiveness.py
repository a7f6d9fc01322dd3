"""Keeps the window's thread prompt, and its objects safe, while a job runs Python code."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

# The window gives up the interpreter at most calls into Qt and waits this long to have it back.
# At Python's usual 5 ms, one repaint beside a busy job takes seconds.
SWITCH_SECONDS = 0.00005
COLLECT_MS = 250


class Housekeeper(QObject):
    """Collects garbage in the window's thread: a Qt object freed in a job's thread can crash."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.disable()
        self.timer = QTimer(self, interval=COLLECT_MS)
        self.timer.timeout.connect(self._collect)
        self.timer.start()

    def _collect(self) -> None:
        due = [
            count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)
        ]
        if due[0]:
            gc.collect(2 if due[2] else 1 if due[1] else 0)
