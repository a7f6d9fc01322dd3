"""The Help menu's items. Each dialog is loaded when it is chosen."""

from pkgutil import resolve_name

from PySide6.QtWidgets import QDialog

from mbdesk.gui.shell import Shell
from mbdesk.gui.widgets.controls import open_dialog


def add_actions(shell: Shell) -> None:
    def make(name: str) -> QDialog:
        return resolve_name(f"mbdesk.gui.help.{name}")(shell.widget)

    def show_manual() -> None:
        """It stays open beside the work, and keeps its place when closed."""
        manual = shell.widget.findChild(QDialog, "manual") or make("manual:Manual")
        manual.show()
        manual.activateWindow()

    add = shell.add_action
    add("Help", "&Manual", show_manual, shortcut="F1", name="manual")
    add("Help", "&Self-test…", lambda: open_dialog(make("selftest:SelfTest")), name="selftest")
    add("Help", "&About mbdesk", lambda: open_dialog(make("about:About")), name="about")
