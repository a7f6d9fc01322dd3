"""The ways in which samples come into the window, and what it says afterwards."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mbdesk.domain.progress import Progress
from mbdesk.gui.shell import Shell
from mbdesk.gui.widgets.files import choose_files, choose_folder
from mbdesk.gui.widgets.messages import inform
from mbdesk.gui.widgets.text import counted

if TYPE_CHECKING:
    from mbdesk.domain.profile import Profile
    from mbdesk.workflows.cases.intake import Added
    from mbdesk.workflows.classify import Classified

NAMED_SAMPLES = 8


class Intake:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def add_actions(self) -> None:
        add = self._shell.add_action
        add("File", "&Import files…", self.choose_files, shortcut="Ctrl+O", name="import")
        add("File", "Import a &folder…", self._choose_folder, shortcut="Ctrl+Shift+O")
        add("Help", "Try the &examples", self.add_examples)
        add("Help", "&Remove the examples", self._remove_examples)
        self._shell.add_separator("Help")

    def choose_files(self) -> None:
        self.open_paths(choose_files(self._shell.widget, "Import files"))

    def open_paths(self, paths: Sequence[Path]) -> None:
        def classify(progress: Progress) -> list["Classified"]:
            from mbdesk.workflows.classify import classify_files

            return classify_files(paths, progress=progress).classified

        if paths:
            self._store("Importing", classify, self._announce)

    def add_profiles(self, profiles: Sequence["Profile"]) -> None:
        def classify(progress: Progress) -> list["Classified"]:
            from mbdesk.workflows.classify import classify_profiles

            return classify_profiles(profiles, progress=progress)

        self._store("Classifying", classify, self._announce)

    def add_examples(self) -> None:
        def classify(progress: Progress) -> list["Classified"]:
            from mbdesk.workflows.classify import classify_examples

            # The newest case stands at the top, so the first example goes in last.
            return classify_examples(progress)[::-1]

        def announce(added: list["Added"]) -> None:
            self._shell.refresh(added[-1].case_id)
            self._shell.tell("These examples are synthetic. The Help menu removes them again.")

        self._store("Making the examples", classify, announce)

    def _choose_folder(self) -> None:
        if folder := choose_folder(self._shell.widget, "Import a folder"):
            self.open_paths([folder])

    def _remove_examples(self) -> None:
        def remove(progress: Progress) -> None:
            from mbdesk.workflows.cases.erasing import remove_examples

            remove_examples(progress)

        self._shell.run("Removing the examples", remove, lambda _: self._shell.refresh())

    def _store(
        self,
        title: str,
        classify: Callable[[Progress], list["Classified"]],
        on_done: Callable[[list["Added"]], None],
    ) -> None:
        def work(progress: Progress) -> list["Added"]:
            from mbdesk.workflows.cases.intake import add_cases

            return add_cases(classify(progress.part(0, 0.8)), progress=progress.part(0.8, 1))

        self._shell.run(title, work, on_done)

    def _announce(self, added: list["Added"]) -> None:
        new = [each for each in added if not each.known]
        known = [each.sample for each in added if each.known]
        if added:
            self._shell.refresh((new or added)[-1].case_id)
        self._shell.tell(f"Imported {counted(len(new), 'sample')}.")
        if known:
            more = " and others" if len(known) > NAMED_SAMPLES else ""
            inform(
                self._shell.widget,
                f"Already imported, and left unchanged: {', '.join(known[:NAMED_SAMPLES])}{more}.",
            )
