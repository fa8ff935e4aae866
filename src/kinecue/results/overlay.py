"""What a rendered video draws on a scene: skeletons, ids, open events, and a strip of labels against detections."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from kinecue.core.events import Segment
from kinecue.core.recording import Recording
from kinecue.core.skeletons.layout import Layout
from kinecue.results.scenes import Scene

_CLASS_COLOURS = ("#56b4e9", "#e69f00", "#2fc79b", "#e38fbd", "#f0e442", "#ff7f50", "#a999ff", "#b5c24a", "#d9b38c")
_BODY_COLOURS = ("#00e5ff", "#ffea00", "#ff5cf0", "#76ff03", "#ff9100", "#b388ff")
_BACK, _LANE, _PALE = "#101216", "#2a2f38", "#e8eaed"
_SECONDS = 20.0
"""The most that the strip shows at once. It scrolls through a longer recording."""
_ROW, _MOST_ROWS, _GAP, _TITLES = 22, 6, 6, 92
_LONGEST_TEXT = 40
# Pillow's own font has little beyond ASCII. These come with Linux, macOS and Windows.
_FONTS = ("DejaVuSans.ttf", "Arial Unicode.ttf", "segoeui.ttf")


class _Lane:
    """Segments in as many rows as keep them apart."""

    def __init__(self, title: str, segments: Sequence[Segment], top: int) -> None:
        self.title, self.top, self.segments = title, top, sorted(segments)
        self.rows, ends = list[int](), dict[int, float]()
        for segment in self.segments:
            row = next(row for row in count() if ends.get(row, -np.inf) <= segment.start)
            self.rows.append(row % _MOST_ROWS)
            ends[row] = segment.end
        self.bottom = top + _ROW * (max(self.rows, default=0) + 1)
        self.spans = np.array([(segment.start, segment.end) for segment in self.segments]).reshape(-1, 2)


class Overlay:
    def __init__(
        self, recording: Recording, classes: Sequence[str], events: Sequence[Segment], labels: Sequence[Segment] | None
    ) -> None:
        """`classes` are the model's, which keep their colours in every video. `labels` is None for a take without."""
        self._bones, self._duration, self._events = _bones(recording.layout), recording.duration, events
        self._open = np.array([(event.detected_at, event.ended_at) for event in events], float).reshape(-1, 2)
        self._lanes = [] if labels is None else [_Lane("labels", labels, _GAP)]
        self._lanes.append(_Lane("detected", events, _GAP + sum(lane.bottom for lane in self._lanes)))
        segments = [*events, *(labels or ())]
        names = dict.fromkeys([*classes, *(segment.label for segment in segments)])
        self._classes = {name: i for i, name in enumerate(names)}
        self._several = len({segment.body for segment in segments}) > 1
        self._bodies: dict[str, int] = {}

    def draw(self, scene: Scene) -> Image.Image:
        """The scene with the strip below it. Its sides stay even."""
        width, height = scene.ground.size
        picture = Image.new("RGB", (width, height + self._lanes[-1].bottom + _ROW + _GAP))
        picture.paste(scene.ground)
        firing = np.flatnonzero((self._open[:, 0] <= scene.time + 1e-6) & (scene.time <= self._open[:, 1]))
        events = [self._events[i] for i in firing.tolist()]
        for body, points in scene.bodies.items():
            if np.isfinite(points).any():
                self._draw_body(picture, body, points.clip(-width, 2 * max(width, height)), height, events)
        picture.paste(self._strip(scene.time, width, picture.height - height), (0, height))
        return picture

    def _draw_body(
        self, picture: Image.Image, body: str, points: np.ndarray, height: int, events: list[Segment]
    ) -> None:
        colour = _BODY_COLOURS[self._bodies.setdefault(body, len(self._bodies)) % len(_BODY_COLOURS)]
        draw, seen, places = ImageDraw.Draw(picture), np.isfinite(points).all(axis=1), points.tolist()
        for a, b in self._bones:
            if seen[a] and seen[b]:
                draw.line(places[a] + places[b], colour, 3)
        for x, y in points[seen].tolist():
            draw.ellipse((x - 3, y - 3, x + 3, y + 3), _PALE)
        tags = [_tag(body, 20, _BACK, colour)]
        tags += [
            _tag(event.label, 26, _BACK, self._colour(event)) for event in events if body in (event.body, event.partner)
        ]
        wide, tall = sum(tag.width + _GAP for tag in tags), max(tag.height for tag in tags)
        left = max(min(round(points[seen, 0].mean() - wide / 2), picture.width - wide), 0)
        bottom = min(max(round(points[seen, 1].min()) - 3 * _GAP, tall), height)
        for tag in tags:
            picture.paste(tag, (left, bottom - tag.height))
            left += tag.width + _GAP

    def _strip(self, time: float, width: int, height: int) -> Image.Image:
        strip = Image.new("RGB", (width, height), _BACK)
        draw, shown = ImageDraw.Draw(strip), max(min(self._duration, _SECONDS), 1e-3)
        first = min(max(time - shown / 2, 0), max(self._duration - shown, 0))
        wide = max(width - _TITLES - _GAP, 1)

        def place(moment: float) -> int:
            return _TITLES + round(min(max((moment - first) / shown, 0), 1) * wide)

        for lane in self._lanes:
            strip.paste(_tag(lane.title, 14, _PALE, _BACK), (0, lane.top))
            draw.rectangle((_TITLES, lane.top, _TITLES + wide, lane.bottom - 1), _LANE)
            for i in np.flatnonzero((lane.spans[:, 0] < first + shown) & (lane.spans[:, 1] > first)):
                segment, top = lane.segments[i], lane.top + _ROW * lane.rows[i]
                who = ", ".join(filter(None, (segment.body, segment.partner)))
                text = f"{segment.label} ({who})" if self._several or segment.partner else segment.label
                left, colour = place(segment.start), self._colour(segment)
                bar = Image.new("RGB", (max(place(segment.end) - left - 1, 2), _ROW - 1), colour)
                bar.paste(_tag(text, 14, _BACK, colour))
                strip.paste(bar, (left, top))
        now, bottom = place(time), self._lanes[-1].bottom
        draw.line((now, 0, now, bottom + _GAP), _PALE, 2)
        clock = _tag(f"{time:.1f} s", 14, _PALE, _BACK)
        strip.paste(clock, (min(now - clock.width // 2, width - clock.width), bottom + _GAP))
        return strip

    def _colour(self, segment: Segment) -> str:
        return _CLASS_COLOURS[self._classes[segment.label] % len(_CLASS_COLOURS)]


def _bones(layout: Layout) -> list[list[int]]:
    """Where no spine joins the shoulders, a line does, or a seated person's arms would float apart."""
    shoulders = (*layout.part("arm_left")[:1], *layout.part("arm_right")[:1])
    across = [shoulders] if len(shoulders) == 2 and not layout.part("trunk") else []
    return [layout.indices(bone) for bone in (*layout.bones, *across)]


@lru_cache(maxsize=256)
def _tag(text: str, size: int, ink: str, ground: str) -> Image.Image:
    """One line of text on its own ground. Setting text is slow, and most of it is the same in every picture."""
    text, font = " ".join(text.split())[:_LONGEST_TEXT], _font(size)
    tag = Image.new("RGB", (round(font.getlength(text)) + 8, round(1.5 * size)), ground)
    ImageDraw.Draw(tag).text((4, tag.height / 2), text, ink, font, "lm")
    return tag


@lru_cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
