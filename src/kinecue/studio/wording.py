"""The library's messages speak of paths and command-line options. The page has takes and fields."""

import os
import re
from pathlib import Path

from kinecue.core.questions import Question
from kinecue.io.options import OPTIONS

_FIELDS = {
    "joints": "“Joints” under Settings",
    "epochs": "“Epochs” under Settings",
    "lookahead": "“Look-ahead” under Settings",
    "pairs": "“Actions of two” under Settings",
    "sensitivity": "the slider in Live",
}
_SOURCE_FIELDS = {"layout": "“Its joints” in the source's settings", "people": "“People”"}
_OPTION = re.compile(r"(?<![\w-])--([a-z][a-z-]*)(?: ([A-Z]{2,}|[-+]?\d[\d.]*\b|\w+=\w+))?")
_NAMES_A_FILE = re.compile(r"\S*[.:]|[^:]*\.\w+[:,]")
_SENTENCE_END = re.compile(r"(?<=\.) +(?=[A-Z`-])")


def for_page(message: str | Exception, folder: Path, *, of_source: bool = False) -> str:
    """`"/my/project/a.csv: ... Give --fps 30."` becomes `"a.csv: ... Give fps = 30 in kinecue.toml."`"""
    if isinstance(message, Question) and message.path:
        message = f"{message.path}: {message.problem} Open its take under Label to answer that."
    text = str(message).replace(f"{folder}{os.sep}", "").replace("with `kinecue inspect`", "under Label")
    text = re.sub(r"\bwebcam:(\d+)", r"camera \1", text)
    fields = _FIELDS | (_SOURCE_FIELDS if of_source else {})
    first, *advice = (_reworded(sentence, fields) for sentence in _SENTENCE_END.split(text))
    if not _NAMES_A_FILE.match(first) and not str(message).startswith(str(folder)):
        first = first[:1].upper() + first[1:]
    # Advice that the page cannot follow is left out.
    return " ".join([first, *(each for each in advice if not (_OPTION.search(each) or "`kinecue " in each))])


def _reworded(sentence: str, fields: dict[str, str]) -> str:
    def words(option: re.Match[str]) -> str:
        name, value = option.groups()
        if name in fields:
            return fields[name]
        if name.replace("-", "_") in OPTIONS:
            return f"{name}{f' = {value}' if value else ''} in kinecue.toml"
        return option[0]

    return _OPTION.sub(words, sentence)
