"""Keeps the window's thread prompt, and its objects safe, while a job runs Python code."""

import ctypes
import gc
import sys
import threading
from importlib import import_module

from PySide6.QtCore import QObject, QTimer

from mbdesk.domain.progress import Progress

# The window gives up the interpreter at most calls into Qt and waits this long to have it back.
# At Python's usual 5 ms, one repaint beside a busy job takes seconds.
SWITCH_SECONDS = 0.00005
COLLECT_MS = 250
M_ARENA_MAX = -8


def load_ahead(progress: Progress) -> None:
    """Work for a job: while the user looks for a file, loads what its import will need."""
    for module in progress.each(("result.sheet", "importing.wizard"), "Starting"):
        import_module(f"mbdesk.gui.{module}")


class Housekeeper(QObject):
    """Collects garbage in the window's thread: a Qt object freed in a job's thread can crash."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.disable()
        if sys.platform == "linux":
            # Each job's thread would otherwise get a heap of its own, which is never given back.
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
        self._modules = 0
        self._timer = QTimer(self, interval=COLLECT_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        if len(sys.modules) > self._modules:
            # Libraries never become garbage, and walking them would take a tenth of a second.
            self._modules = len(sys.modules)
            gc.freeze()
        young, middle, old = map(int.__gt__, gc.get_count(), gc.get_threshold())
        if young:
            # Between jobs little is alive, so it is cheap to free closed dialogs and their data.
            at_rest = threading.active_count() == 1
            gc.collect(2 if old or at_rest else 1 if middle else 0)
