"""From the files that a user gives to one profile per sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mbdesk.domain.errors import InputError
from mbdesk.domain.profile import Profile
from mbdesk.domain.progress import SILENT, Progress
from mbdesk.domain.table import ImportOptions, Wanted
from mbdesk.identifiers.profiles import to_profiles
from mbdesk.identifiers.recognition import recognise
from mbdesk.readers.registry import read_table

AUTOMATIC = ImportOptions()


@dataclass(frozen=True)
class Imported:
    profiles: list[Profile]
    failures: list[InputError]


def import_files(
    paths: Sequence[Path],
    options: ImportOptions = AUTOMATIC,
    wanted: Wanted | None = None,
    progress: Progress = SILENT,
) -> Imported:
    """One bad file does not stop the others."""
    imported = Imported([], [])
    for path, part in progress.parts(paths):
        try:
            table = read_table(path, options, recognise, wanted, part)
            imported.profiles.extend(to_profiles(table, None, options.reference_genes))
        except InputError as error:
            imported.failures.append(error)
    return imported
