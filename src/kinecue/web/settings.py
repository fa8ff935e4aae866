"""All that the JavaScript runtime needs to know of a model, worked out here so that it need not be there."""

from dataclasses import asdict
from types import ModuleType
from typing import Any

from kinecue.core import missing
from kinecue.core.recording import Skeleton
from kinecue.core.skeletons import posture
from kinecue.core.skeletons.axes import reorient, turn
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import KNOWN, get_layout
from kinecue.pose.kinds import DIMS, UP, kind_for
from kinecue.runtime import body, clock, compass, decoder, engine, pairs, resampler, roster, sets, sight
from kinecue.runtime.model_file import ModelInfo

type Json = dict[str, Any]


def settings(info: ModelInfo, stance: compass.Stance) -> Json:
    """`Settings` in runtime/model.js describes the fields."""
    scored, rules = info.scored_layout, decoder.Rules(info.decoder, info.rate, info.delay)
    fitting = [layout for layout in map(get_layout, KNOWN) if set(layout.joints) >= set(info.layout.joints)]
    layouts = {layout.name: _source(layout, info) for layout in (*fitting, info.layout, info.frame_layout)}
    tracker, modules = kind_for(None, info.layout), (body, clock, compass, decoder, engine, missing, pairs, posture)
    camera = {"kind": tracker.name, "layout": tracker.layout.name, "up": UP, "model": tracker.url}
    return {
        "classes": info.classes,
        "dims": info.dims,
        "rate": info.rate,
        "delay": info.delay,
        "groups": info.groups,
        "pairs": info.pairs,
        "layout": info.frame_layout.name,
        "ownLayout": info.layout.name,
        "layouts": layouts,
        "camera": camera if info.dims == DIMS and tracker.layout.name in layouts else None,
        "memory": info.details["memory"],
        "precision": info.details["precision"],
        "decoder": asdict(info.decoder) | {"needed": rules.needed, "gap": rules.gap, "reach": rules.reach},
        "setGaps": sets.set_gaps(None, info.decoder.durations),
        "needs": [asdict(need) for need in info.needs or [sight.assumed_need(scored)] * len(info.classes)],
        "shares": sight.body_shares(scored).tolist(),
        "farJoint": roster.far_joint(scored),
        "jump": roster.jump_limits(scored),
        "trunk": info.layout.indices(info.layout.part("trunk")),
        "axes": _axes(info, stance),
        "constants": {
            module.__name__.rpartition(".")[2]: _constants(module) for module in (*modules, resampler, roster)
        },
        "markers": sorted(missing.MARKERS),
    }


def _constants(module: ModuleType) -> dict[str, float]:
    return {name.lstrip("_"): n for name, n in vars(module).items() if name.isupper() and isinstance(n, int | float)}


def _source(layout: Layout, info: ModelInfo) -> Json:
    return {
        "joints": layout.joints,
        "picked": layout.indices(info.layout.joints),
        "roots": missing.roots(layout),
        "limbed": bool(layout.part("arm_left") or layout.part("leg_left")),
        "up": compass.expected_up(Skeleton(layout, info.dims, None), info.skeleton),
    }


def _axes(info: ModelInfo, stance: compass.Stance) -> Json:
    up, dims, names = info.up, info.dims, posture.AXES[: 2 * info.dims]
    starts, ends, groups = posture.joint_pairs(info.layout)
    turns = {}
    for source in names if up else ():
        assert up
        flips = False, dims == 3  # Only depth can be reversed.
        changes = (reorient(up, stance.right, dims, away, flipped) for away in (False, True) for flipped in flips)
        turns[source] = {
            "matrices": [(turn(source, up, dims) @ change).tolist() for change in changes],
            "names": {axis: compass.turned_axis(axis, source, up, dims) for axis in names},
        }
    return asdict(stance) | {
        "up": up,
        "names": names,
        "usual": compass.UPS,
        "able": bool(up) and posture.has_trunk(info.layout),
        "vectors": [list(zip(starts[row > 0].tolist(), ends[row > 0].tolist(), strict=True)) for row in groups],
        "depth": posture.depth_weight(info.layout),
        "turns": turns,
    }
