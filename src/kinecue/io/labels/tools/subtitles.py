"""Subtitles as labels: SubRip (`.srt`) and WebVTT. A cue's text is the label's name."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.text.cells import clock_seconds, name_of
from kinecue.io.text.files import read_text, safe_cell

_TIME = r"((?:\d{1,4}:)?\d\d?:\d\d?(?:[.,]\d{1,9})?)"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_NO_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)")
_MARKUP = re.compile(r"</?[A-Za-z0-9][^<>]*>|\{\\[^{}]*\}")


def read(path: Path, options: ReadOptions) -> Iterator[Label]:
    lines = [line.strip() for line in re.split(r"\r\n|\r|\n", read_text(path))]
    is_vtt = next(filter(None, lines), "").startswith("WEBVTT")
    cues: list[tuple[Label, list[str]]] = []
    after_gap, skipping = True, False
    for i, line in enumerate(lines):
        place, is_next_a_cue = f"{path}, line {i + 1}", "-->" in "".join(lines[i + 1 : i + 2])
        if timing := _TIMING.fullmatch(line):
            cues.append((Label(clock_seconds(timing[1]), clock_seconds(timing[2]), "", place), []))
            skipping = False
        elif not line:
            skipping = False
        elif skipping or (after_gap and is_vtt and _NO_CUE.match(line)):
            skipping = True
        elif is_next_a_cue and (after_gap or (line.isdecimal() and not is_vtt)):
            pass  # The cue's number or id.
        elif "-->" in line or not cues or (after_gap and (is_vtt or re.fullmatch(r"\d+|\d+:\d\d.*", line))):
            raise KinecueError(f"{place}: expected a cue's times, as in 00:00:01,000 --> 00:00:02,500.")
        else:
            cues[-1][1].append(line)
        after_gap = not line
    for label, text in cues:
        if name := name_of(safe_cell(" ".join(html.unescape(_MARKUP.sub("", " ".join(text))).split()))):
            yield label._replace(name=name)
