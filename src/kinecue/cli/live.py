"""`kinecue live`: frames in, events out."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kinecue.cli.options import reading_options
from kinecue.cli.sensitivity import sensitivity_option
from kinecue.cli.sets import set_gap_option
from kinecue.core.errors import KinecueError

if TYPE_CHECKING:
    from kinecue.core.events import Message


@click.command("live")
@click.argument("model")
@click.option("--from", "origin", default="-", metavar="SOURCE", help="Where frames come from.")
@click.option("--to", "targets", multiple=True, metavar="SINK", help="Where events go. Repeatable.  [default: -]")
@click.option("--scores", is_flag=True, help="Also send class probabilities, at the model's rate.")
@click.option("--progress", is_flag=True, help="Also send how far each open action has come, from 0 to 1.")
@click.option("--body", metavar="BODY", help="Follow only the body with this id.")
@click.option("--lock", is_flag=True, help="Follow only whoever comes first, until they leave.")
@sensitivity_option
@set_gap_option
@click.option(
    "--speed", type=click.FloatRange(min=0), default=1.0, help="Of a replayed file. 0 is as fast as possible."
)
@click.option(
    "--silence",
    type=click.FloatRange(min=0, min_open=True),
    default=2.0,
    metavar="SECONDS",
    help="Close a sender's open events after this long without a newer frame.",
)
@click.option("--token", envvar="KINECUE_TOKEN", metavar="SECRET", help="Needed to listen on other than 127.0.0.1.")
@click.option("--allow-origin", multiple=True, metavar="ORIGIN", help="A website whose pages may connect. Repeatable.")
@reading_options
def command(
    model: str,
    origin: str,
    targets: tuple[str, ...],
    scores: bool,
    progress: bool,
    body: str | None,
    lock: bool,
    sensitivity: dict[str, float],
    set_gap: float | None,
    speed: float,
    silence: float,
    token: str | None,
    allow_origin: tuple[str, ...],
    **reading: Any,
) -> None:
    """Detect actions as frames arrive, and send an event when each starts and ends.

    \b
    SOURCE is one of:
      -                     JSON lines on standard input
      ws://127.0.0.1:8765   listen there for WebSocket clients that send JSON
      osc://127.0.0.1:9000  listen there for OSC over UDP
      webcam, webcam:1      a camera, by its number
      take.csv, clip.mp4    a recording, a video or .jsonl frames, at true speed
      demo                  the synthetic performer, without end

    \b
    SINK is one of:
      -                     JSON lines on standard output
      events.jsonl          JSON lines, added to a file
      ws://127.0.0.1:8765   listen there, and send JSON to every WebSocket client.
                            With the source's address, one socket goes both ways
      osc://127.0.0.1:9001  send OSC there

    \b
    A frame in JSON, with time in seconds and null for a missing joint:
      {"time": 1.25, "body": "a", "joints": [[x, y, z], ...]}
      {"time": 1.25, "bodies": {"a": [...], "b": [...]}}

    \b
    In OSC, with times as 64-bit floats and NaN for a missing joint:
      /kinecue/frame  time [body] x y z x y z ...
      /kinecue/start  id label body start confidence detected_at
      /kinecue/end    id label body start end confidence detected_at ended_at
      /kinecue/body/BODY/LABEL/active, /count, /set, /progress, /score  one number

    Senders' joints are the model's, unless --layout says otherwise. A malformed frame is reported and skipped. Ctrl-C
    closes open events and stops.
    """
    import logging

    from kinecue.io.options import ReadOptions
    from kinecue.live.endpoints import Endpoints
    from kinecue.live.guard import Guard
    from kinecue.live.pipeline import Pipeline, run
    from kinecue.runtime.model_file import read_info

    info = read_info(model)
    targets = tuple(dict.fromkeys(targets or ["-"]))
    if Path(origin).is_file() and any(Path(to).is_file() and Path(to).samefile(origin) for to in targets):
        raise KinecueError(f"{origin}: it cannot be both the source and a sink.")

    def emit(message: Message) -> None:
        for sink in sinks:
            sink.send(message)

    logging.basicConfig(format="Warning: %(message)s")
    with Endpoints(Guard(token, allow_origin, local_pages=True)) as endpoints:
        expected = info.skeleton._replace(layout=info.frame_layout)
        options = replace(ReadOptions.of(**reading), model_layout=info.scored_layout)
        source = endpoints.source(origin, expected, speed or float("inf"), options)
        settings: dict[str, Any] = {"scores": scores, "body": body, "lock": lock, "silence": silence}
        pipeline = Pipeline(
            model, source, emit, sensitivity=sensitivity, set_gap=set_gap, progress=progress, **settings
        )
        # With one sink and a source that can wait, holding up the stream harms nobody.
        patient = len(targets) == 1 and source.kind != "sensor"
        sinks = [endpoints.sink(target, patient) for target in targets]
        with _stop_signals() as stopped:
            if origin != "-" or targets != ("-",):
                route = f"from {source.name} to {', '.join(sink.name for sink in sinks)}"
                click.echo(f"Detecting {route}. Ctrl-C stops.", err=True)
            run(source, pipeline, sinks, stopped)
        losses = {
            "malformed frames skipped": source.skipped,
            "stale frames dropped": source.stale,
            "repeated or late frames dropped": pipeline.late,
            **{f"messages not sent to {sink.name}": sink.dropped for sink in sinks if not sink.dead},
        }
        if any(losses.values()):
            counts = ", ".join(f"{count} {what}" for what, count in losses.items() if count)
            click.echo(f"Warning: {pipeline.frames} frames handled, {counts}.", err=True)
        if failures := [sink.failure for sink in sinks if sink.failure]:
            raise KinecueError(" ".join(failures))


@contextmanager
def _stop_signals() -> Iterator[Callable[[], bool]]:
    """Ctrl-C is only noted. An exception could strike inside the detector, and leave a start without its end."""
    caught: list[int] = []
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    numbers = [n for n in numbers if n == signal.SIGINT or signal.getsignal(n) != signal.SIG_IGN]  # As under nohup.
    before = {number: signal.signal(number, lambda got, _: caught.append(got)) for number in numbers}
    try:
        yield lambda: bool(caught)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
