"""What the window shows while it has no cases."""

from functools import partial

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mbdesk.domain.terms import GROUPS
from mbdesk.figures.palette import style_of
from mbdesk.gui.charts.marks import draw_mark
from mbdesk.gui.theme import colour_of
from mbdesk.gui.widgets.controls import STRETCH, Card, button, column, row
from mbdesk.gui.widgets.text import Label


class _Groups(QWidget):
    """The four groups' marks and names, as they appear everywhere else."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(64)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for place, group in enumerate(GROUPS):
                style, x = style_of(group), self.width() // 2 + 84 * place - 126
                draw_mark(painter, QPointF(x, 18), 28, style.shape, colour_of(style.colour))
                painter.drawText(x - 42, 40, 84, 24, Qt.AlignmentFlag.AlignHCenter, style.name)


class Welcome(QWidget):
    action_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        wanted = self.action_wanted.emit
        self.import_button = button("Import files", partial(wanted, "import"), primary=True)
        self.examples_button = button("Try the examples", partial(wanted, "examples"))
        self.qpcr_button = button("Type qPCR values", partial(wanted, "type_qpcr"))
        texts = (
            Label("Drop a file here to begin", "headline"),
            Label(
                "mbdesk gives each sample’s medulloblastoma group\n"
                "from a microarray, RNA-seq, methylation, qPCR or NanoString file."
            ),
            Label("Everything stays on this computer.", "muted"),
        )
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        buttons = row(STRETCH, self.import_button, self.examples_button, self.qpcr_button, STRETCH)
        card = Card(_Groups(), texts[0], texts[1], buttons, texts[2])
        card.body.setContentsMargins(48, 44, 48, 36)
        card.body.setSpacing(20)
        card.setFixedWidth(48 * self.fontMetrics().horizontalAdvance("M") + 96)
        self.setLayout(column(STRETCH, row(STRETCH, card, STRETCH), STRETCH))
        self.setFocusProxy(self.import_button)
