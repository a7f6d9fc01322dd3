"""Where the window keeps its size, columns and last folder. Losing it loses no data."""

from PySide6.QtCore import QSettings

from mbdesk.disk.locations import home


def layout_memory() -> QSettings:
    return QSettings(str(home() / "settings" / "window.ini"), QSettings.Format.IniFormat)
