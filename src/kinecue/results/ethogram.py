"""An ethogram as SVG: a row for each class of each body, with a bar for each action."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from kinecue.core.events import Segment
from kinecue.core.files import StrPath, replacing
from kinecue.io.labels.writing import xml_text
from kinecue.results.colours import clock, colour

type Sheet = tuple[str, float, Mapping[str, Sequence[Segment]]]
"""A recording's name, its duration, and each body's actions."""

# In pixels. A letter's width is a generous guess, since the viewer chooses the font.
_WIDTH, _ROW, _MARGIN, _LETTER = 900, 18, 20, 7.5
_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_MOST_TICKS = 12


def write_ethogram(sheets: Sequence[Sheet], classes: Sequence[str], path: StrPath) -> None:
    """All recordings share one time axis, so that they can be compared by eye."""
    longest = max(1.0, *(duration for _, duration, _ in sheets))
    step = next((step for step in _STEPS if longest / step <= _MOST_TICKS), round(longest / _MOST_TICKS))
    left, scale, top = 2 * _MARGIN + _LETTER * max(map(len, classes)), _WIDTH / longest, _MARGIN
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif", "font-size": "12"})
    _add(svg, "rect", width="100%", height="100%", fill="white")
    for name, duration, bodies in sheets:
        for body, segments in bodies.items():
            title = f"{name}, body {body}" if len(bodies) > 1 else name
            _add(svg, "text", title, x=_MARGIN, y=top + 12, font_weight="bold")
            rows = {label: (top + _ROW * (i + 1), colour(i)) for i, label in enumerate(classes)}
            for label, (y, _) in rows.items():
                _add(svg, "text", label, x=left - 8, y=y + 12, text_anchor="end")
                _add(svg, "rect", x=left, y=y, width=duration * scale, height=_ROW - 2, fill="#f0f0f0")
            for each in segments:
                # The gap keeps touching repetitions apart.
                (y, fill), width = rows[each.label], max(each.duration * scale - 1, 0.5)
                bar = _add(svg, "rect", x=left + each.start * scale, y=y, width=width, height=_ROW - 2, fill=fill)
                _add(bar, "title", f"{each.label}, {each.start:.2f} to {each.end:.2f} s")
            top += _ROW * (len(classes) + 1)
            for seconds in range(0, int(duration) + 1, step):
                _add(svg, "rect", x=left + seconds * scale, y=top, width=1, height=4, fill="#555")
                _add(
                    svg, "text", clock(seconds), x=left + seconds * scale, y=top + 16, text_anchor="middle", fill="#555"
                )
            top += _ROW + _MARGIN
    width = round(left + _WIDTH + 2 * _MARGIN)
    svg.attrib |= {"width": str(width), "height": str(top), "viewBox": f"0 0 {width} {top}"}
    with replacing(path) as scratch:
        scratch.write_bytes(tostring(svg, encoding="utf-8"))


def _add(parent: Element, tag: str, text: str = "", **attributes: str | float) -> Element:
    written = {name.replace("_", "-"): v if isinstance(v, str) else str(round(v, 2)) for name, v in attributes.items()}
    element = SubElement(parent, tag, written)
    element.text = xml_text(text)
    return element
