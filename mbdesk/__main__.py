"""Picks the shell: a command runs in the terminal, and anything else opens the window."""

import sys
from pathlib import Path


def main() -> int:
    from mbdesk.cli.main import is_command, run

    arguments = sys.argv[1:]
    if is_command(arguments):
        return run(arguments)
    from mbdesk.gui.application import open_window

    return open_window([Path(argument) for argument in arguments])


if __name__ == "__main__":
    sys.exit(main())
