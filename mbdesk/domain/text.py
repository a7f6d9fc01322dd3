"""Prose and tables as plain data, for the window, a PDF or Markdown alike."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reason:
    """Why there is no call, or a remark on the input. `code` is stable; `message` is prose."""

    code: str
    message: str
    remedy: str = ""


@dataclass(frozen=True)
class TextTable:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    table: TextTable | None = None
