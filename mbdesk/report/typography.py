"""The text styles of every PDF, and the one way in which plain text becomes a paragraph."""

from functools import cache
from html import escape

from reportlab.lib.enums import TA_CENTER, TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph

from mbdesk.report import fonts, inks


def _style(
    size: float, font: str = fonts.REGULAR, colour: str = inks.INK, **more: float
) -> ParagraphStyle:
    return ParagraphStyle(
        "", fontName=font, fontSize=size, leading=1.36 * size, textColor=colour, **more
    )


HEADLINE = _style(19, fonts.BOLD)
TITLE = _style(15, fonts.BOLD, inks.NAVY)
HEADING = _style(10.5, fonts.BOLD, inks.NAVY, spaceAfter=3)
STRONG = _style(9.25, fonts.BOLD)
BODY = _style(9.25)
SMALL_STRONG = _style(7.5, fonts.BOLD)
CELL = _style(8)
NOTE = _style(8, colour=inks.MUTED)
LABEL = _style(7, colour=inks.MUTED)
CENTRED = _style(7.5, colour=inks.MUTED, alignment=TA_CENTER)


@cache
def coloured(style: ParagraphStyle, colour: str) -> ParagraphStyle:
    return ParagraphStyle("", style, textColor=colour)


@cache
def flush_right(style: ParagraphStyle) -> ParagraphStyle:
    return ParagraphStyle("", style, alignment=TA_RIGHT)


class Words(Paragraph):
    """Breaks its lines once for each width, however often the tables around it ask."""

    _wrapped_at: float | None = None

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        if self._wrapped_at != width or not hasattr(self, "blPara"):
            super().wrap(width, height)
            self._wrapped_at = width
        return self.width, self.height


def words(text: str, style: ParagraphStyle = BODY, lead: str = "") -> Words:
    """`lead` opens the paragraph in bold. Neither is ever read as markup."""
    fonts.load(style.fontName)
    opening = f"{_markup(lead, fonts.BOLD, style)} " if lead else ""
    return Words(opening + _markup(text, style.fontName, style), style)


def _markup(text: str, font: str, style: ParagraphStyle) -> str:
    return "<br/>".join(
        "".join(
            escape(stretch, quote=False)
            if name == style.fontName
            else f'<font name="{name}">{escape(stretch, quote=False)}</font>'
            for name, stretch in fonts.runs(line, font)
        )
        for line in text.splitlines()
    )
