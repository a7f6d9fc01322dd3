"""Picks the shell: a command runs in the terminal, and anything else opens the window."""

import sys
from io import TextIOWrapper
from pathlib import Path


def main() -> int:
    from mbdesk.cli.main import is_command, run

    arguments = sys.argv[1:]
    if is_command(arguments):
        # Windows gives redirected output a legacy code page, which cannot hold most names.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return run(arguments)
    from mbdesk.gui.application import open_window

    return open_window([Path(argument) for argument in arguments])


if __name__ == "__main__":
    sys.exit(main())
