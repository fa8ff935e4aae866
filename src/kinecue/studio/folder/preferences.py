"""What the page remembers, in the `[studio]` table of `kinecue.toml`. People edit it, so it is checked where used."""

from contextlib import suppress
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.io import settings
from kinecue.studio.fields import Fields, plain_values
from kinecue.studio.folder.project import Project


def load(project: Project) -> Fields:
    table = settings.load(project.folder).get("studio")
    return table if isinstance(table, dict) else {}


def table(project: Project, name: str) -> Fields:
    """Such as `[studio.source]`. Empty if it is missing, or holds what no form can."""
    with suppress(KinecueError):
        return plain_values(load(project).get(name, {}))
    return {}


def save(project: Project, name: str, value: Any) -> None:
    """`value` is a number or a table. A table's empty fields are left out."""
    if isinstance(value, dict):
        value = {key: each for key, each in plain_values(value).items() if each is not None}
    with project.changing:
        if (kept := load(project)).get(name) != value:
            with settings.edit(project.folder) as document:
                if not kept:
                    document["studio"] = {}
                document["studio"][name] = value


def update(project: Project, name: str, values: Fields) -> None:
    with project.changing:
        save(project, name, table(project, name) | plain_values(values))
