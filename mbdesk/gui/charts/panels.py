"""A Panel as a card, and a grid of them. Cards are reused, as making a plot is slow."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from mbdesk.domain.text import Section
from mbdesk.figures.chart import Panel
from mbdesk.gui.charts.table import TableView
from mbdesk.gui.widgets.controls import STRETCH, Card, column
from mbdesk.gui.widgets.text import Label

if TYPE_CHECKING:
    from mbdesk.gui.charts.view import ChartView

MOST_ROWS = 14
TWO_COLUMNS_FROM = 720
RESEARCH_NOTE = "Research only. This is not part of a patient’s result."


class PanelView(Card):
    clicked = Signal(str)
    lassoed = Signal(list)
    row_chosen = Signal(int)

    def __init__(self, panel: Panel | Section | None = None) -> None:
        self.title = Label(role="heading")
        self.research = Label(role="warning")
        self.text = Label()
        super().__init__(self.title, self.research, self.text)
        self.body.addStretch()
        self.chart_view: ChartView | None = None
        self.table_view: TableView | None = None
        self.set_panel(panel or Panel(""))

    def set_panel(self, panel: Panel | Section, keep_zoom: bool = False) -> None:
        self.panel = panel = as_panel(panel)
        self.title.show_text(panel.title)
        self.research.show_text(RESEARCH_NOTE if panel.research else "")
        self.text.set_role("muted" if panel.chart or panel.table else "body")
        self.text.show_text(panel.text)
        if panel.chart:
            chart_view = self.chart_view or self._add_chart_view()
            chart_view.setAccessibleName(panel.title)
            chart_view.set_chart(panel.chart, keep_zoom)
        if panel.table:
            table_view = self.table_view or self._add_table_view()
            table_view.setAccessibleName(panel.title)
            table_view.set_table(panel.table)
        for view, content in ((self.chart_view, panel.chart), (self.table_view, panel.table)):
            if view:
                view.setVisible(content is not None)

    def _add_chart_view(self) -> "ChartView":
        from mbdesk.gui.charts.view import ChartView

        self.chart_view = ChartView()
        self.chart_view.clicked.connect(self.clicked)
        self.chart_view.lassoed.connect(self.lassoed)
        self.body.insertWidget(self.body.indexOf(self.text) + 1, self.chart_view, 1)
        return self.chart_view

    def _add_table_view(self) -> TableView:
        self.table_view = TableView(most_rows=MOST_ROWS)
        self.table_view.row_chosen.connect(self.row_chosen)
        self.body.insertWidget(self.body.count() - 1, self.table_view)
        return self.table_view


def as_panel(block: Panel | Section) -> Panel:
    if isinstance(block, Panel):
        return block
    return Panel(block.title, block.text, table=block.table, wide=True)


class PanelGrid(QWidget):
    """Two panels abreast where there is room. Put it in `controls.scrolling`."""

    clicked = Signal(str)
    lassoed = Signal(list)

    def __init__(self, panels: Sequence[Panel | Section] = ()) -> None:
        super().__init__()
        self.views: list[PanelView] = []
        self._cards: list[PanelView] = []
        self._places: list[tuple[int, int, int]] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(10)
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, 1)
        self.setLayout(column(self._grid, STRETCH))
        self.set_panels(panels)

    def set_panels(self, panels: Sequence[Panel | Section]) -> None:
        while len(self._cards) < len(panels):
            card = PanelView()
            card.setParent(self)
            card.clicked.connect(self.clicked)
            card.lassoed.connect(self.lassoed)
            self._cards.append(card)
        self.views = self._cards[: len(panels)]
        for view, panel in zip(self.views, panels, strict=True):
            view.set_panel(panel)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        narrow = self.width() < TWO_COLUMNS_FROM
        wide = [narrow or view.panel.wide for view in self.views]
        places: list[tuple[int, int, int]] = []
        cell = 0
        for position, is_wide in enumerate(wide):
            alone = cell % 2 == 0 and all(wide[position + 1 : position + 2])
            span = 2 if is_wide or alone else 1
            places.append((*divmod(cell, 2), span))
            cell += span
        if places == self._places:
            return
        self._places = places
        for card in self._cards:
            self._grid.removeWidget(card)
            card.setVisible(card in self.views)
        for view, (line, side, span) in zip(self.views, places, strict=True):
            self._grid.addWidget(view, line, side, 1, span)
