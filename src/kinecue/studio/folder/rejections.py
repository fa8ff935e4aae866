"""The suggestions that the user has rejected. They are kept by the take's identity, which a rename leaves alone."""

from collections.abc import Iterable
from pathlib import Path

from kinecue.core.events import Segment
from kinecue.io import read_labels, write_labels
from kinecue.studio.folder.project import Project, file_errors, identity


def load(project: Project, take: Path) -> list[Segment]:
    path = _file(project, take)
    return read_labels(path, input_format="table-labels", label_unit="s") if path.exists() else []


def change(project: Project, take: Path, add: Iterable[Segment], remove: Iterable[Segment]) -> None:
    with project.changing, file_errors(path := _file(project, take)):
        before = set(load(project, take))
        if (after := before - set(remove) | set(add)) != before:
            write_labels(after, path, body=True)


def _file(project: Project, take: Path) -> Path:
    return project.file(f".rejected/{identity(take)}.csv")
