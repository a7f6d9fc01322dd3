"""A chart as an SVG file, laid out as in the PDF, with text that stays editable."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from io import BytesIO
from xml.etree.ElementTree import Element, SubElement, tostring

from PIL import Image

from mbdesk.figures.chart import Chart
from mbdesk.report import inks
from mbdesk.report.chart_layout import lay_out
from mbdesk.report.marks import (
    BASELINE_DROP,
    DASH,
    TEXT_SIZE,
    Clipped,
    Discs,
    Frame,
    Mark,
    Picture,
    Polygons,
    Strokes,
    Text,
)


def chart_svg(chart: Chart, width: float = 480.0) -> bytes:
    height = chart.height
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=f"{width}pt")
    root.set("height", f"{height}pt")
    # Marks count upwards from the foot, so y is negated and the view lies above the origin.
    root.set("viewBox", f"0 {-height} {width} {height}")
    page = _add(root, "g", font_family="Noto Sans, Arial, sans-serif", font_size=TEXT_SIZE)
    _add(page, "rect", fill=inks.PAPER, **_box(Frame(0, 0, width, height)))
    _draw(page, lay_out(chart, width, height))
    return tostring(root, encoding="utf-8", xml_declaration=True)


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    written = {
        name.replace("_", "-"): f"{value:.2f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    return SubElement(parent, tag, written)


def _box(frame: Frame) -> dict[str, float]:
    return asdict(frame) | {"y": -frame.y - frame.height}


def _points(points: Sequence[Sequence[float]]) -> str:
    return " ".join(f"{x:.2f},{-y:.2f}" for x, y in points)


def _draw(parent: Element, marks: Iterable[Mark]) -> None:
    for mark in marks:
        match mark:
            case Polygons():
                group = _add(parent, "g", fill=mark.colour, fill_opacity=mark.opacity)
                for outline in mark.outlines:
                    _add(group, "polygon", points=_points(outline))
            case Discs():
                group = _add(parent, "g", fill=mark.colour, fill_opacity=mark.opacity)
                for x, y, size in mark.circles:
                    _add(group, "circle", cx=x, cy=-y, r=size / 2)
            case Strokes():
                group = _add(parent, "g", fill="none", stroke=mark.colour, stroke_width=mark.width)
                group.set("stroke-opacity", str(mark.opacity))
                group.set("stroke-dasharray", ",".join(map(str, DASH)) if mark.dashed else "none")
                for path in mark.paths:
                    _add(group, "polyline", points=_points(path))
            case Text() if mark.text:
                place = f"translate({mark.x:.2f} {-mark.y:.2f}) rotate({-90 * mark.upright})"
                label = _add(parent, "text", y=BASELINE_DROP, transform=place, fill=mark.colour)
                label.set("text-anchor", mark.anchor)
                label.text = " ".join(mark.text.split())
            case Picture():
                png = BytesIO()
                Image.fromarray(mark.rgb).save(png, "PNG")
                source = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
                _add(parent, "image", href=source, preserveAspectRatio="none", **_box(mark.frame))
            case Clipped():
                box = _box(mark.frame)
                view = " ".join(f"{value:.2f}" for value in box.values())
                _draw(_add(parent, "svg", viewBox=view, **box), mark.marks)
