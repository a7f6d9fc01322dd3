"""Parses the command line, runs one command and turns errors into messages."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from mbdesk import __version__
from mbdesk.domain.errors import Cancelled, MbdeskError

UNUSABLE_INPUT = 2
INTERRUPTED = 130

# Each is a module of this package, loaded only when it is run.
COMMANDS = {
    "classify": "give each sample's group",
    "demo": "classify the synthetic examples and write their PDFs",
    "inspect": "say what a file was recognised as, and why",
    "convert": "print the table as read, as TSV",
    "train": "fit a model pack on labelled samples",
    "validate": "measure a model pack on labelled samples",
    "calibrate": "fit this laboratory's qPCR or NanoString offsets",
    "study": "find what separates two classes of a cohort (research)",
    "packs": "list, import, export and choose model packs",
    "cases": "keep, sign and export cases",
    "selftest": "check this installation",
}


def is_command(arguments: Sequence[str]) -> bool:
    """A mistyped command is a command too, so that it gets the usage and not a window."""
    return bool(arguments) and (arguments[0] in COMMANDS or not Path(arguments[0]).exists())


def run(arguments: Sequence[str]) -> int:
    options = _parser(arguments[0]).parse_args(arguments)
    try:
        return int(options.run(options))
    except MbdeskError as error:
        print(f"mbdesk: {error}", file=sys.stderr)
        return UNUSABLE_INPUT
    except (Cancelled, KeyboardInterrupt):
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants. Python would complain on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mbdesk",
        usage="mbdesk [FILE...]\n       mbdesk COMMAND ...",
        description="Medulloblastoma molecular groups. Without a command, opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"mbdesk {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", prog="mbdesk", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = import_module(f"mbdesk.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
