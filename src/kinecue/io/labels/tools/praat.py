"""Praat's TextGrid. Its long and short forms have the same texts and numbers in the same order, and Praat itself skips
the words between them."""

import re
from collections.abc import Iterator
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.text.cells import is_number, name_of, plain_number
from kinecue.io.text.files import read_text, safe_cell

_TOKEN = re.compile(r'"((?:[^"]++|"")*+)"|![^\n]*+|([^\s"=]++)')


class _Values:
    def __init__(self, path: Path) -> None:
        self._path, self._text = path, read_text(path)
        self._tokens = (each for each in _TOKEN.finditer(self._text) if each[1] is not None or is_number(each[2] or ""))
        self._line, self._position = 1, 0

    @property
    def place(self) -> str:
        return f"{self._path}, line {self._line}"

    def take(self, group: int) -> str:
        if token := next(self._tokens, None):
            self._line += self._text.count("\n", self._position, token.start())
            self._position = token.start()
        if token is None or token[group] is None:
            wanted = "a text in quotation marks" if group == 1 else "a number"
            raise KinecueError(f"{self.place}: expected {wanted}. The TextGrid is cut short or damaged.")
        return token[group]

    def text(self) -> str:
        return self.take(1).replace('""', '"')

    def number(self) -> float:
        return plain_number(self.take(2))

    def count(self) -> range:
        return range(int(min(self.number(), len(self._text))))

    def finish(self) -> None:
        if next(self._tokens, None):
            raise KinecueError(f"{self.place}: more follows than the TextGrid's sizes state. Correct them.")


def read(path: Path, options: ReadOptions) -> Iterator[Label]:
    values = _Values(path)
    if not values.text().startswith("ooTextFile") or values.text() != "TextGrid":
        raise KinecueError(f"{path}: this is not a TextGrid as Praat's Save as text file writes it.")
    values.number(), values.number()  # The span of the sound.
    for _ in values.count():
        has_ends, tier = values.text() == "IntervalTier", name_of(values.text())
        values.number(), values.number()
        for _ in values.count():
            start, place = values.number(), values.place
            end = values.number() if has_ends else start
            # The gaps between labels are intervals without text.
            if name := name_of(safe_cell(" ".join(values.text().split()))) or ("" if has_ends else tier):
                yield Label(start, end, name, place, tier=tier)
    values.finish()
