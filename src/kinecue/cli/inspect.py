"""`kinecue inspect`: what a file holds, and what was inferred from it."""

from typing import Any

import click

from kinecue.cli.options import label_options, reading_options
from kinecue.cli.output import emit, printable, table


@click.command("inspect")
@click.argument("path")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--picture", metavar="FILE.png", help="Draw a pose from the front and the side, with joint names.")
@reading_options
@label_options
def command(path: str, as_json: bool, picture: str | None, **options: Any) -> None:
    """Show what Kinecue reads in a recording, a file of labels, a folder of takes, or a model.

    What a file does not tell, such as its rate or layout, is shown as unknown, with the option that gives it.
    """
    import json

    from kinecue.io.options import ReadOptions
    from kinecue.results.inspection import inspect

    facts = _model_facts(path) if path.lower().endswith(".onnx") else inspect(path, ReadOptions.of(**options), picture)
    describe = {"labels": _labels, "folder": _folder, "model": _model}.get(facts["format"], _recording)
    advice = [printable(message) for message in facts.get("unknown", {}).values()]
    emit([json.dumps(facts)] if as_json else describe(facts) + (["", *advice] if advice else []))


def _fields(fields: dict[str, Any]) -> list[str]:
    return table(
        [[name, "unknown" if value is None else str(value)] for name, value in fields.items() if value != ""], "<<"
    )


def _counts(classes: dict[str, int]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in classes.items())


def _recording(facts: dict[str, Any]) -> list[str]:
    from kinecue.io.text.files import listed

    looks = f"not stated; the poses look {facts['looks_up']} up" if facts["looks_up"] else None
    bodies = f"{facts['bodies']} ({listed(facts['body_ids'])}), at most {facts['most_bodies_at_once']} at once"
    return _fields(
        {
            "Format": facts["format"],
            "Layout": facts["layout"],
            "Joints": f"{len(facts['joints'])} in {facts['dims']}D: {listed(facts['joints'], 5)}",
            "Frames": f"{facts['frames']}" + (f", {facts['duration']:.2f} s" if facts["duration"] else ""),
            "Rate": facts["fps"] and f"{facts['fps']:.4g} frames/s",
            "Units": facts["units"],
            "Up": facts["up"] or looks,
            "Bodies": bodies if facts["bodies"] > 1 else facts["bodies"],
            "Missing": f"{facts['missing_share']:.1%} of joints; {facts['empty_frames']} frames have nobody",
            "Columns": "; ".join(facts["notes"]),
            "Labels": facts.get("labels", "none found"),
            "Classes": _counts(facts.get("classes", {})),
            "Actor": listed(facts.get("actors", ())) if facts["bodies"] > 1 else "",
        }
    )


def _model_facts(path: str) -> dict[str, Any]:
    from kinecue.runtime.model_file import read_info

    info = read_info(path)
    fields = {name: getattr(info, name) for name in ("kind", "classes", "dims", "rate", "lookahead", "up")}
    return {"format": "model", "layout": info.frame_layout.name, "joints": info.frame_layout.joints, **fields}


def _model(facts: dict[str, Any]) -> list[str]:
    return _fields(
        {
            "Format": f"{facts['kind']} model",
            "Classes": ", ".join(facts["classes"]),
            "Layout": facts["layout"],
            "Joints": f"{len(facts['joints'])} in {facts['dims']}D: {', '.join(facts['joints'])}",
            "Up": facts["up"],
            "Rate": f"{facts['rate']:.4g} frames/s",
            "Look-ahead": f"{facts['lookahead']:.3g} s",
        }
    )


def _labels(facts: dict[str, Any]) -> list[str]:
    segments = facts["segments"]
    span = f"{segments[0]['start']:g} to {max(each['end'] for each in segments):g} {facts['unit']}" if segments else ""
    lists = {name.capitalize(): ", ".join(facts[name]) for name in ("tiers", "recordings")}
    return _fields(
        {"Format": "labels", "Segments": len(segments), "Span": span, "Classes": _counts(facts["classes"])} | lists
    )


def _folder(facts: dict[str, Any]) -> list[str]:
    rows, problems = [["Recording", "Layout", "Frames", "Rate", "Bodies", "Missing", "Labels"]], list[str]()
    for each in facts["recordings"]:
        problems += [each["error"]] if "error" in each else each["unknown"].values()
        if "error" not in each:
            rate, labels = f"{each['fps']:.4g}" if each["fps"] else "unknown", sum(each.get("classes", {}).values())
            counts = (
                each["frames"],
                rate,
                each["bodies"],
                f"{each['missing_share']:.1%}",
                labels if "classes" in each else "-",
            )
            rows.append([each["path"], each["layout"] or "unknown", *map(str, counts)])
    return [
        *table(rows, "<<>>>>>"),
        "",
        *map(printable, [f"Classes: {_counts(facts['classes']) or 'none'}", *problems]),
    ]
