"""A model's results as the page shows them: counts and mistakes, in plain words."""

import json
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.results import verdicts
from kinecue.studio.folder.project import Project, identity
from kinecue.studio.wording import for_page


def shown(project: Project, file: Path) -> dict[str, Any]:
    try:
        results = json.loads(file.read_bytes())
        if "takes" not in results:
            results = _migrated(results, project, file)
        notes = dict.fromkeys(for_page(note, project.folder) for note in [*results["advice"], *results["warnings"]])
        return {"measured": results["figures"] and _measured(results["figures"], results["takes"]), "advice": [*notes]}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise KinecueError(f"{file}: these results cannot be read. Train again.") from error


def tallies(figures: dict[str, Any]) -> list[dict[str, Any]]:
    """A gesture whose event was mistimed counts as found: the user's app heard of it."""
    return [
        {
            "name": name,
            "labelled": row.labelled,
            "found": row.labelled - row.missed,
            "missed": row.missed,
            "false": row.false,
        }
        for name, row in verdicts.tallies(figures).items()
    ]


def _measured(figures: dict[str, Any], identities: dict[str, str]) -> dict[str, Any]:
    mistakes = [
        mistake | {"take": {"name": mistake["recording"], "id": identities.get(mistake["recording"], "")}}
        for mistake in verdicts.mistakes(figures)
    ]
    extent = {"seconds": figures["seconds"], "takes": figures["recordings"], "delay": figures["delay"]["median"]}
    return extent | {"gestures": tallies(figures), "mistakes": mistakes}


def _migrated(results: dict[str, Any], project: Project, file: Path) -> dict[str, Any]:
    """Version 0.1.0 knew takes by their names alone, and gave its advice by gesture."""
    written = file.stat().st_mtime + 10  # In a copy of the folder, the takes may be a little younger.
    takes = {name: project.file(name) for name in project.takes()}
    identities = {name: identity(path) for name, path in takes.items() if path.stat().st_mtime <= written}
    advice = [f"More examples of {', '.join(results['advice'])} would help."] if results["advice"] else []
    return results | {"takes": identities, "advice": advice}
