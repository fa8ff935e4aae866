"""Writing labels, as Kinecue's own CSV or for ELAN."""

import re
from collections.abc import Iterable

from kinecue.core.events import Segment
from kinecue.core.files import StrPath, replacing
from kinecue.core.recording import DEFAULT_BODY
from kinecue.io.text.files import csv_cell


def write_labels(segments: Iterable[Segment], path: StrPath, *, body: bool | None = None) -> None:
    """Save labels or detections as `label,start,end`, `body` and any `partner`. A nameless body is left out."""
    segments = sorted(segments, key=lambda segment: (segment.start, segment.end))
    if body is None:
        body = any(segment.body not in ("", DEFAULT_BODY) for segment in segments)
    width = 5 if any(segment.partner for segment in segments) else 3 + body
    rows = [["label", "start", "end", "body", "partner"]] + [
        [csv_cell(s.label), *(str(round(float(t), 9)) for t in (s.start, s.end)), csv_cell(s.body), csv_cell(s.partner)]
        for s in segments
    ]
    with replacing(path) as scratch:
        scratch.write_bytes("".join(",".join(row[:width]) + "\n" for row in rows).encode())


def write_elan(segments: Iterable[Segment], path: StrPath) -> None:
    """Save labels or detections as an ELAN file, with a tier for each body. Times are rounded to milliseconds."""
    from pympi import Eaf

    from kinecue.io.labels.tools.elan import OWN_TIER

    document = Eaf(author="Kinecue")
    document.remove_tier("default")
    for segment in segments:
        tier = f"{OWN_TIER} {segment.body}".strip()
        if tier not in document.tiers:
            document.add_tier(tier, part=segment.body or None)
        start = max(round(segment.start * 1000), 0)
        document.add_annotation(tier, start, max(round(segment.end * 1000), start + 1), xml_text(segment.label))
    if not document.tiers:
        document.add_tier(OWN_TIER)
    with replacing(path) as scratch:
        document.to_file(str(scratch))


def xml_text(text: str) -> str:
    """XML has no way to write most control characters."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
