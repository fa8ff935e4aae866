"""A recording as a stream that arrives quickly: the events of pushing it frame by frame, many frames at a time."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import Event
from kinecue.core.recording import Recording
from kinecue.core.skeletons.axes import infer_up
from kinecue.runtime.adapter import Adapter
from kinecue.runtime.body import ActiveModel, Body
from kinecue.runtime.resampler import stays, visible

# Frames handled at once, which bounds the copies made of a long recording.
RUN = 16384


def replay(chunks: Iterable[Recording], model: ActiveModel) -> Iterator[Event]:
    """The events of a recording's consecutive runs of frames, in order for each body."""
    info = model.info
    bodies: dict[str, Body] = {}
    now = -math.inf
    for chunk in (whole.slice(i, i + RUN) for whole in chunks for i in range(0, len(whole.times), RUN)):
        adapt = Adapter(chunk.name, chunk.skeleton, info.skeleton)
        rising = np.diff(chunk.times, prepend=now) > 0
        if not rising.all():
            raise KinecueError(f"{chunk.name}: time does not run forwards at {chunk.times[rising.argmin()]:g} s.")
        if now == -math.inf:
            _check_upright(chunk, info.up)
        for name in chunk.bodies:
            frames, joints = chunk.track(name)
            times, joints = visible(chunk.times[frames], adapt(joints))
            for stay in stays(times):
                if name in bodies and bodies[name].is_lost(times[stay.start]):
                    yield from _lose(bodies.pop(name), chunk.times)
                if name not in bodies:
                    bodies[name] = Body(name, float(times[stay.start]), model)
                yield from bodies[name].feed(times[stay], joints[stay])
        now = float(chunk.times[-1])
        for name in [name for name, body in bodies.items() if body.is_lost(now)]:
            yield from _lose(bodies.pop(name), chunk.times)
    for body in bodies.values():
        yield from body.close(now)
    if now > -math.inf and (doubt := model.scorer.doubt(round(now * info.rate) + 1)):
        warn(f"{chunk.name}: {doubt}")


def _check_upright(recording: Recording, up: str | None) -> None:
    """A body may be lying down, so its posture cannot stand in for a stated axis. It can only raise a doubt."""
    if up and not recording.up and recording.joints.size:
        seen = infer_up(recording.joints[:: 1 + len(recording.times) // 100, 0], recording.layout)
        if seen not in (None, up):
            warn(
                f"{recording.name}: the body stands along {seen}, but the model's up is {up}. "
                f"Unless it is lying down, give --up {seen}."
            )


def _lose(body: Body, times: np.ndarray) -> list[Event]:
    """Close a body at the first of `times` that shows it to be lost."""
    return body.close(float(times[np.argmax(body.is_lost(times))]))
