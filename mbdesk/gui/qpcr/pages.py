"""A tab's page."""

from PySide6.QtWidgets import QLayout, QWidget

from mbdesk.gui.widgets.controls import MARGIN, column


def page(*items: QWidget | QLayout | None) -> QWidget:
    widget = QWidget()
    widget.setLayout(column(*items, margin=MARGIN))
    return widget
