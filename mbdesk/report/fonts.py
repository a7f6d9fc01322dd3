"""Picks an embedded font for each character, and refuses text that would print wrongly.

reportlab drops what a font lacks without a word, and neither joins nor reorders letters.
"""

import unicodedata
from functools import cache, lru_cache
from itertools import groupby

from reportlab.pdfbase.pdfmetrics import registerFont, registerFontFamily, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

from mbdesk.disk.locations import bundled
from mbdesk.domain.errors import InputError

REGULAR = "NotoSans-Regular.ttf"
BOLD = "NotoSans-Bold.ttf"
FALLBACKS = ("DejaVuSans.ttf", "wqy-microhei.ttc")

_RIGHT_TO_LEFT = {"R", "AL", "AN"}
_SHAPED_SCRIPTS = range(0x0900, 0x10A0)  # Devanagari to Myanmar
_ACCENTS = range(0x0300, 0x0370)
_LAST_SEARCHABLE = 0xFFFF  # Beyond it, reportlab maps glyphs back to the wrong characters.
_QUOTED_LENGTH = 60


@cache
def load(font: str) -> TTFont:
    """Fonts go by their file's name. The large ones load only when a text needs them."""
    loaded = TTFont(font, str(bundled("resources") / "fonts" / font), asciiReadable=False)
    registerFont(loaded)
    registerFontFamily(font)
    return loaded


@lru_cache(maxsize=4096)
def runs(line: str, font: str = REGULAR) -> tuple[tuple[str, str], ...]:
    """One line as stretches of (font, text)."""
    visible = "".join(
        " " if character.isspace() else character
        for character in unicodedata.normalize("NFC", line)
        if unicodedata.category(character) != "Cf"
    )
    chosen = []
    for before, character in zip(f" {visible}", visible, strict=False):
        found = _font_for(character, font)
        # A loose accent is drawn at the height of a small letter, so it would cross a capital.
        if found is None or (ord(character) in _ACCENTS and not before.islower()):
            raise _refusal(visible, character)
        chosen.append((found, character))
    return tuple(
        (name, "".join(character for _, character in stretch))
        for name, stretch in groupby(chosen, key=lambda pair: pair[0])
    )


@lru_cache(maxsize=4096)
def width(line: str, size: float, font: str = REGULAR) -> float:
    return sum(stringWidth(text, name, size) for name, text in runs(line, font))


def or_withheld(name: str) -> str:
    """For the name of a file or an account, which the user cannot respell and nobody treats by."""
    try:
        runs(name)
    except InputError:
        return "[name cannot be printed]"
    return name


@cache
def _font_for(character: str, font: str) -> str | None:
    code, category = ord(character), unicodedata.category(character)
    if (
        code > _LAST_SEARCHABLE
        or code in _SHAPED_SCRIPTS
        or category.startswith("C")
        or (category.startswith("M") and code not in _ACCENTS)
        or unicodedata.bidirectional(character) in _RIGHT_TO_LEFT
    ):
        return None
    return next(
        (name for name in (font, *FALLBACKS) if load(name).face.charToGlyph.get(code)), None
    )


def _refusal(line: str, character: str) -> InputError:
    quoted = line if len(line) <= _QUOTED_LENGTH else f"{line[:_QUOTED_LENGTH]}…"
    name = unicodedata.name(character, f"U+{ord(character):04X}").lower()
    return InputError(
        f"No PDF was made, because “{quoted}” cannot be printed correctly ({name}). "
        "Write it in Latin, Greek, Cyrillic, Chinese, Japanese or Korean letters."
    )
