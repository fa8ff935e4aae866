"""ELAN's `.eaf`, through pympi-ling."""

from pathlib import Path, PurePath
from typing import Any
from urllib.parse import unquote

from kinecue.core.errors import KinecueError
from kinecue.core.questions import ask
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.text.cells import name_of
from kinecue.io.text.files import safe_cell
from kinecue.io.text.xml_files import elements

OWN_TIER = "actions"
"""Kinecue writes the tiers `actions` and `actions BODY`, which it reads back as one."""


def read(path: Path, options: ReadOptions) -> list[Label]:
    from pympi import Eaf

    for _ in elements(path, ("TIME_SLOT", "ANNOTATION"), "an ELAN file"):
        pass  # pympi sets no limits.
    try:
        document = Eaf(str(path), suppress_version_warning=True)
        spans = [(tier, *span) for tier in document.tiers for span in _spans(document, tier)]
    except (
        Exception
    ) as error:  # pympi raises a bare Exception, with the XML parser's own, which has the line, behind it.
        raise KinecueError(f"{path}: cannot be read as an ELAN file: {error.__context__ or repr(error)}.") from error
    origin = _time_origin(document.media_descriptors, path) if options.label_offset is None else 0
    labels, wanted = [], {tier.casefold() for tier in options.tier}
    for tier, annotation, start, end, text in spans:
        place, body = f"{path}, tier {tier}, annotation {annotation}", document.tiers[tier][2].get("PARTICIPANT", "")
        if start is None or end is None:
            if not wanted or tier.casefold() in wanted:
                raise KinecueError(f"{place}: it is not aligned to a time. Align it, or choose another --tier.")
            continue
        own = tier == f"{OWN_TIER} {body}"
        shown = OWN_TIER if own and tier.casefold() not in wanted else tier
        labels.append(
            Label(
                (start + origin) / 1e3, (end + origin) / 1e3, name_of(safe_cell(text)), place, False, body * own, shown
            )
        )
    return labels


def _time_origin(media: list[dict[str, str]], path: Path) -> int:
    """The millisecond of the video at which the annotations' clock starts. Of several, the video with this name."""
    videos = [each for each in media if not each.get("MIME_TYPE", "").startswith("audio")] or media
    own = [each for each in videos if PurePath(unquote(each.get("MEDIA_URL", ""))).stem == path.stem] or videos
    try:
        origins = list(dict.fromkeys(int(each.get("TIME_ORIGIN") or 0) for each in own))
    except ValueError:
        raise KinecueError(f"{path}: a TIME_ORIGIN is not a whole number of milliseconds.") from None
    if len(origins) > 1:
        problem = "its videos differ in their TIME_ORIGIN. It needs that of the one that the poses are from."
        raise ask(path, problem, "label_offset", [f"{origin / 1000:g}" for origin in origins], origins[0] / 1000)
    return sum(origins)


def _spans(document: Any, tier: str) -> list[tuple[str, int | None, int | None, str]]:
    """A reference annotation has its parent's times. pympi's own lookup fails below a tier that has a parent."""
    aligned, referring = document.tiers[tier][:2]
    texts = {name: fields[2] for name, fields in aligned.items()} | {name: each[1] for name, each in referring.items()}
    if not any(map(str.strip, texts.values())):  # A tier for each action, with no need to name it again.
        texts = dict.fromkeys(texts, tier)
    spans = []
    for name, text in texts.items():
        parent = name
        for _ in document.tiers:
            if parent in (holder := document.tiers[document.annotations[parent]])[0]:
                break
            parent = holder[1][parent][0]
        first, last = holder[0][parent][:2]
        spans.append((name, document.timeslots[first], document.timeslots[last], text))
    return spans
