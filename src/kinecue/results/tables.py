"""The figures of `Evaluation.to_dict` in words, for the terminal and the report alike."""

from typing import Any

from kinecue.results import verdicts

Rows = list[tuple[str, ...]]


def shown(value: float | None, style: str = ".2f", unit: str = "") -> str:
    return "-" if value is None else format(value, style) + unit


def extent(figures: dict[str, Any]) -> str:
    """What the figures were measured on."""
    seconds = figures["seconds"]
    parts = [
        _counted(figures["recordings"], "recording"),
        f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.1f} min",
    ]
    if "segments" in figures:
        parts += [_counted(figures["segments"], "labelled action"), _counted(figures["detections"], "detection")]
    else:
        parts.append(_counted(figures["frames"], "window"))
    if figures["failures"]:
        parts.append(f"{len(figures['failures'])} left out")
    return ", ".join(parts)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def overall(figures: dict[str, Any]) -> Rows:
    """`(name, value, meaning)`."""
    actions = shown(figures["action_accuracy"], ".1%")
    if "event_f1" not in figures:
        return [("Action accuracy", actions, "windows of an action that got its class, as the paper counts")]
    rows: Rows = [
        (f"Event F1@{iou}", shown(figures["event_f1"][iou]), f"right class, and an overlap (IoU) of {iou} or more")
        for iou in ("0.5", "0.6")
    ]
    false = sum(tally.false for tally in verdicts.tallies(figures).values())
    meaning = f"a minute, {false} in all: on no labelled action or twice on one"
    rows.append(("False events", shown(figures["false_events_per_minute"]), meaning))
    exact = shown(figures["count"]["exact"], ".0%")
    rows.append(
        ("Count error", shown(figures["count"]["mean_error"]), f"repetitions, for a class in a take; {exact} exact")
    )
    for name, key, edge in (("Delay", "delay", "start"), ("End delay", "end_delay", "end")):
        median, p90 = (shown(figures[key][part], unit=" s") for part in ("median", "p90"))
        rows.append((name, median, f"median, from the true {edge} to its event; 90th percentile {p90}"))
    return [
        *rows,
        ("Action accuracy", actions, "frames inside an action, background aside"),
        ("Frame accuracy", shown(figures["frame_accuracy"], ".1%"), "all frames, background included"),
        ("mAP@0.5", shown(figures["map"]["0.5"]), "mean average precision"),
        ("Start score", shown(figures["start_score"]), "1 if every action is found and starts exactly"),
        ("End score", shown(figures["end_score"]), "1 if every action is found and ends exactly"),
        ("Detection rate", shown(figures["detection_rate"]), "actions that a detection covers by over half"),
        ("False rate", shown(figures["false_rate"]), "other detections, per labelled action"),
    ]


def per_class(figures: dict[str, Any]) -> Rows:
    """A header, and a row for each class. Counts are at an IoU of 0.5."""
    classes = figures["per_class"].items()
    if "event_f1" not in figures:
        windows = map(sum, figures["confusion"]["actions"][1:])
        rows = zip(classes, windows, strict=True)
        return [("Class", "Windows", "F1"), *((name, str(n), shown(row["action_f1"])) for (name, row), n in rows)]
    return [("Class", "Labelled", "Found", "Missed", "False", "Precision", "Recall", "F1@0.5", "F1@0.6")] + [
        (
            name,
            *(str(row[key]) for key in ("segments", "found", "missed", "false")),
            *map(shown, (row["precision"], row["recall"], row["event_f1"]["0.5"], row["event_f1"]["0.6"])),
        )
        for name, row in classes
    ]


def per_class_by_verdict(figures: dict[str, Any]) -> Rows:
    """`per_class`, with mistimed actions in a column of their own, and not among both the missed and the false."""
    header, *rows = per_class(figures)
    if "event_f1" not in figures:
        return [header, *rows]
    tallies = verdicts.tallies(figures)
    header = ("Class", *map(str.capitalize, verdicts.Tally._fields), *header[5:])
    return [header, *((row[0], *map(str, tallies[row[0]]), *row[5:]) for row in rows)]
