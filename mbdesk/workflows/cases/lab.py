"""How this laboratory's reports are headed."""

from dataclasses import replace

from mbdesk.disk.preferences import load_preference, save_preference
from mbdesk.domain.case import Lab
from mbdesk.domain.errors import InputError
from mbdesk.workflows.cases.entries import tidy_text

PAPERS = ("A4", "Letter")


def load_lab() -> Lab:
    return load_preference("lab", Lab, Lab())


def save_lab(lab: Lab) -> None:
    if lab.paper not in PAPERS:
        raise InputError(f"The paper must be {' or '.join(PAPERS)}.")
    name = tidy_text(lab.name, "laboratory's name")
    address = tidy_text(lab.address, "address", paragraphs=True)
    save_preference("lab", replace(lab, name=name, address=address))
