"""Panels in the terminal: their text and tables, without the charts."""

import textwrap
from collections.abc import Iterable

from mbdesk.cli.console import print_table
from mbdesk.figures.chart import Panel

LINE_WIDTH = 100


def print_panels(panels: Iterable[Panel]) -> None:
    for panel in panels:
        if panel.chart and not panel.table:
            continue
        print(f"\n== {panel.title}")
        if panel.text:
            print(textwrap.fill(panel.text, LINE_WIDTH))
        if panel.table:
            print_table(panel.table)
