"""The table of the kinds of model. Nothing else asks which kind it has."""

import os
from dataclasses import fields
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from kinecue.core.errors import KinecueError, require
from kinecue.core.files import StrPath
from kinecue.models.options import TrainOptions

if TYPE_CHECKING:
    from kinecue.runtime.model_file import ModelInfo
    from kinecue.runtime.scorer import Scorer


class Kind(NamedTuple):
    """Code is named as `module:name` below `kinecue.models`, and imported when it is first needed."""

    scorer: str
    """A `Scorer`, made from the model's path, its `ModelInfo` and a number of threads."""
    fit: str
    """From a `Job` to its `Stages`."""
    extra: str
    modules: tuple[str, ...]
    """What `fit` needs from that extra."""
    settings: str = "options:KindSettings"
    classify: str = ""
    """For a kind whose models may lack a background class: gives a `WindowConfusion` for each take."""
    as_recorded: bool = False
    """Whether it takes every frame and every joint. Other kinds get only as many as they need."""
    combines: bool = False
    """Whether it learns actions at once, and actions of two."""


KINDS = {
    "stream": Kind("stream.scorer:StreamScorer", "stream.fit.stages:fit", "train", ("torch", "onnx"), combines=True),
    "vgg16": Kind(
        "vgg16.scorer:Vgg16Scorer",
        "vgg16.fit.recipe:fit",
        "vgg16",
        ("torch", "onnx", "huggingface_hub", "platformdirs", "safetensors"),
        settings="vgg16.settings:Settings",
        classify="vgg16.paper_protocol:classify",
        as_recorded=True,
    ),
}


def code(name: str) -> Any:
    """What a field of a `Kind` names."""
    return resolve_name(f"kinecue.models.{name}")


def kind_of(model: StrPath, info: ModelInfo) -> Kind:
    if info.kind not in KINDS:
        raise KinecueError(f"{model}: this Kinecue does not know models of kind {info.kind!r}. Upgrade Kinecue.")
    return KINDS[info.kind]


def open_scorer(model: StrPath, info: ModelInfo, threads: int | None = None) -> Scorer:
    scorer = code(kind_of(model, info).scorer)(model, info, threads or os.process_cpu_count() or 1)
    if not info.pairs:
        return scorer
    from kinecue.runtime.pair_scorer import PairScorer

    return PairScorer(scorer, info.skeleton)


def train_options(model: str = TrainOptions.model, **given: Any) -> TrainOptions:
    """Checked options, from keyword arguments that mix the common ones with those of one kind."""
    if model not in KINDS:
        raise KinecueError(f"--model is {' or '.join(KINDS)}, not {model!r}.")
    if given.get("pairs") and not KINDS[model].combines:
        raise KinecueError(f"--pairs does not apply to --model {model}.")
    require(KINDS[model].extra, "Training", *KINDS[model].modules)
    own = {}
    for name, kind in KINDS.items():
        for field in fields(code(kind.settings)):
            value = given.pop(field.name, field.default)
            if name == model:
                own[field.name] = value
            elif value != field.default:
                raise KinecueError(f"--{field.name.replace('_', '-')} applies to --model {name} only.")
    return TrainOptions(model, **given, settings=code(KINDS[model].settings)(**own))
