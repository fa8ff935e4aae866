"""XML files, an element at a time."""

from collections.abc import Container, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from kinecue.core.errors import KinecueError
from kinecue.io.text.files import check_whole, readable

MAX_DEPTH = 32
MAX_HELD = 1_000_000
"""Elements in memory at once. The most in a real file are the boxes of one long CVAT track."""


class _Tree:
    """Builds elements, and takes the wanted ones out of the tree as they end."""

    def __init__(self, tags: Container[str]) -> None:
        self._tags, self._builder, self._held = tags, TreeBuilder(), 0
        self._open: list[tuple[Element, int]] = []
        self.data, self.whole = self._builder.data, list[Element]()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append((self._builder.start(tag, attributes), self._held))
        self._held += 1
        if len(self._open) > MAX_DEPTH or self._held > MAX_HELD:
            raise ValueError(f"it is nested over {MAX_DEPTH} deep, or has over {MAX_HELD:,} elements in one place")

    def end(self, tag: str) -> None:
        element, before = self._builder.end(tag), self._open.pop()[1]
        if tag in self._tags:
            self.whole.append(element)
            self._held = before
            if self._open:
                del self._open[-1][0][-1]


def _refuse_entity(*_: object) -> None:
    raise ValueError("it declares entities, which could expand without limit")


def elements(path: Path, tags: Container[str], kind: str) -> Iterator[Element]:
    """Each element with one of `tags`, once it is whole. `kind` names the format in messages."""
    tree, parser = _Tree(tags), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = tree.start, tree.end, tree.data
    parser.EntityDeclHandler, parser.buffer_text = _refuse_entity, True
    with readable(path), path.open("rb") as file:
        check_whole(path.stat().st_size, path)
        piece = b"-"
        while piece:
            try:
                parser.Parse(piece := file.read(2**20), not piece)
            except (expat.ExpatError, LookupError, ValueError) as error:  # LookupError is for an unknown encoding.
                raise KinecueError(f"{path}: cannot be read as {kind}: {error}.") from None
            yield from tree.whole
            tree.whole.clear()
