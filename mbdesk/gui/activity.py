"""The status bar: each piece of running work with its progress and Cancel, and passing notes."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStatusBar

from mbdesk.domain.progress import Progress
from mbdesk.gui.jobs import Job, JobBar

T = TypeVar("T")

NOTE_MS = 12_000


class Activity(QStatusBar):
    cancelled = Signal()
    """Cancelled work has stopped. It may have stored something first."""

    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self._bars: dict[Job, JobBar] = {}
        self.setMinimumHeight(self.fontMetrics().height() + 14)

    def tell(self, message: str) -> None:
        self.showMessage(" ".join(message.split()), NOTE_MS)

    def run(
        self, title: str, work: Callable[[Progress], T], on_done: Callable[[T], object]
    ) -> None:
        job = next((job for job in self._bars if job.idle), None) or self._add_job()
        self._bars[job].title = title
        job.start(work, on_done)

    def _add_job(self) -> Job:
        job = Job(self)
        job.stopped.connect(self.cancelled)
        self._bars[job] = JobBar(job)
        self.addPermanentWidget(self._bars[job])
        self._bars[job].hide()
        return job
