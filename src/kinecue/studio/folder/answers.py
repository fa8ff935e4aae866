"""How a take is read, as the page shows it and changes it in `kinecue.toml`."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from kinecue.core.questions import Question
from kinecue.io import settings
from kinecue.io.options import OPTIONS
from kinecue.studio.fields import Fields, UnfitError
from kinecue.studio.folder.project import Project
from kinecue.studio.wording import for_page

# The page names no file, so that it reaches no more than the folder.
_ANSWERS = [name for name, option in OPTIONS.items() if option["takes"] != "FILE"]
_TRACKING = {"layout": "mediapipe-pose", "people": 1, "mirror": False}


def shown(project: Project, take: Path) -> Fields:
    """What is `stated` for the take, and for a `video`, how it is tracked. `version` changes with either."""
    options = project.options(take)
    stated = {
        name: ", ".join(value) if isinstance(value, tuple) else value.name if isinstance(value, Path) else value
        for name in _ANSWERS
        if (value := getattr(options, name)) not in (None, (), getattr(project.reading, name))
    }
    for name in ("up", "input_format"):  # The studio states these itself, when it records and renames.
        stated.pop(name, None)
    video = None
    if project.is_video(take):
        video = {name: stated.get(name) or usual for name, usual in _TRACKING.items()}
    stated = {name: value for name, value in stated.items() if name not in (video or ())}
    return {"stated": stated, "video": video, "version": str(hash(options))}


def as_asked(project: Project, question: Question) -> Fields:
    problem = f"{question.path}: {question.problem}" if question.path else question.problem
    return {"option": question.option, "problem": for_page(problem, project.folder), "choices": question.choices}


def take_asked_about(project: Project, question: Question, takes: Iterable[Path]) -> Path | None:
    """A question may name a take's labels file."""
    sources = filter(None, map(project.source, takes))
    return next((each.path for each in sources if question.path and question.path in (each.path, each.labels)), None)


def state(project: Project, take: Path, answers: Fields, everywhere: bool) -> None:
    """An answer of None is taken back, for the take or else for the folder."""
    if not set(answers) <= set(_ANSWERS) or str(answers.get("layout")).lower().endswith(".toml"):
        raise UnfitError("that is no question that the page can answer. State it in kinecue.toml.")
    values = {name: _typed(name, value) for name, value in answers.items()}
    with project.changing:
        settings.set_options(project.folder if everywhere else take, only=not everywhere, **values)
        stated = project.reading.at(take)
        if left := [name for name, value in values.items() if value is None and getattr(stated, name)]:
            settings.set_options(project.folder, only=False, **dict.fromkeys(left))


def _typed(name: str, value: object) -> object:
    """The page's fields hold text."""
    if isinstance(value, str) and OPTIONS[name]["takes"] in ("AMOUNT", "NUMBER"):
        with suppress(ValueError):
            return int(value) if value.isdecimal() else float(value.replace(",", "."))
    if isinstance(value, str) and OPTIONS[name]["takes"] == "FLAG":
        return value.lower() == "true"
    return value
