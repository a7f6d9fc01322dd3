"""mbdesk packs: list, import, export and choose model packs."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from mbdesk.cli.console import print_json, print_table, progress_bar, tell
from mbdesk.domain.terms import Assay, Evidence
from mbdesk.domain.text import TextTable
from mbdesk.training.recipes import BUNDLED_BUILDS
from mbdesk.workflows import bundling, packs

PACK_HELP = "a name from 'mbdesk packs list', or a pack's zip file or folder"


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(action=_list, json=False)
    actions = parser.add_subparsers(metavar="ACTION")

    def add(name: str, action: Callable[[Namespace], None], summary: str) -> ArgumentParser:
        command = actions.add_parser(name, help=summary, description=summary)
        command.set_defaults(action=action)
        return command

    add("list", _list, "the packs on this computer").add_argument("--json", action="store_true")
    command = add("show", _show, "a pack's method, cohorts and measured accuracy")
    command.add_argument("pack", help=PACK_HELP)
    command.add_argument("--json", action="store_true")
    command = add("export", _export, "save a pack to share it")
    command.add_argument("pack", help=PACK_HELP)
    command.add_argument("out", type=Path, help="a new zip file or folder")
    command = add("activate", _activate, "use a pack for every new sample of its assay")
    command.add_argument("name", help="a name from 'mbdesk packs list'")
    command = add("revert", _revert, "go back to the pack that was active before")
    command.add_argument("assay", type=str.lower, choices=[assay.value for assay in Assay])
    command = add("rebuild", _rebuild, "fit the bundled packs again (for developers)")
    command.add_argument("--data", type=Path, required=True, help="the folder of public cohorts")
    command.add_argument("--only", choices=BUNDLED_BUILDS)
    add("document", _document, "write docs/validation.md from the bundled packs (for developers)")


def run(options: Namespace) -> int:
    options.action(options)
    return 0


def _list(options: Namespace) -> None:
    print_table(TextTable(("Name",), tuple((entry.name,) for entry in packs.list_packs())))


def _show(options: Namespace) -> None:
    print_json(packs.find_pack(options.pack).card)


def _export(options: Namespace) -> None:
    packs.export_pack(options.pack, options.out)
    print(options.out)


def _activate(options: Namespace) -> None:
    card = packs.activate(options.name)
    tell(f"{packs.active_name(card.assay)} is now the active {card.assay} pack.")
    if card.evidence["group"] is Evidence.RESEARCH:
        tell("It is a research pack: its reports cannot be signed until it has been verified.")


def _revert(options: Namespace) -> None:
    tell(f"{packs.revert(Assay(options.assay))} is the active {options.assay} pack again.")


def _rebuild(options: Namespace) -> None:
    names = [options.only] if options.only else list(BUNDLED_BUILDS)
    with progress_bar() as progress:
        folders = bundling.rebuild(options.data, names, progress)
    print(*folders, sep="\n")


def _document(options: Namespace) -> None:
    print(bundling.write_validation_page())
