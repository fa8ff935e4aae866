"""A prompted take: what the performer is asked to do when."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.events import Segment
from kinecue.core.recording import Recording
from kinecue.io.text.cells import usual_spellings
from kinecue.studio.fields import Fields, number
from kinecue.studio.folder.labels import gesture_name

MOST_PROMPTS = 1000
_REACTION = 0.25
# A steady beat could be learned in place of the gesture, so rests last these multiples of the chosen time.
_REST_RHYTHM = (1.0, 1.25, 0.9, 1.4, 1.1)


@dataclass(frozen=True)
class Plan:
    """Times are seconds from the take's first frame, so the countdown lies before 0."""

    countdown: float = 0.0
    prompts: tuple[Segment, ...] = ()
    rest: float = 0.0
    free: float = 0.0
    """Seconds of other movement at the end, from which the model learns what to ignore."""
    is_copy: bool = False
    """Whether the source is a file, every frame of which is wanted."""
    form: Fields = field(default_factory=dict)
    """What was asked for, as the page's form shows it."""

    @classmethod
    def from_page(cls, fields: Fields, known: Iterable[str] = ()) -> Plan:
        """`known` are the project's gestures, whose spelling a prompt takes."""
        countdown, gestures = number(fields, "countdown", 0, 60), fields.get("gestures")
        if not gestures:
            return cls(countdown, form={"gestures": "", "countdown": countdown})
        if not isinstance(gestures, list):
            raise KinecueError("gestures must be a list of names.")
        names = list(map(gesture_name, gestures))
        spellings = usual_spellings(names, list(known))
        gestures = list(dict.fromkeys(spellings[name] for name in names))
        repeats = int(number(fields, "repeats", 1, 100))
        seconds, rest = number(fields, "seconds", 0.5, 60), number(fields, "rest", 1, 60)
        if repeats * len(gestures) > MOST_PROMPTS:
            raise KinecueError(f"a take has at most {MOST_PROMPTS} prompts. Record several takes.")
        prompts, clock = [], 0.0
        for i, gesture in enumerate(gestures * repeats):
            start = clock + rest * _REST_RHYTHM[i % len(_REST_RHYTHM)]
            clock = start + seconds
            prompts.append(Segment(start, clock, gesture))
        free = number(fields, "free", 0, 600)
        form = {"gestures": ", ".join(gestures), "countdown": countdown, "repeats": repeats, "seconds": seconds}
        form |= {"rest": rest, "free": bool(free), "beep": bool(fields.get("beep"))}
        return cls(countdown, tuple(prompts), rest, free, form=form)

    @property
    def duration(self) -> float:
        return self.prompts[-1].end + self.rest + self.free if self.prompts else math.inf

    def at(self, time: float) -> dict[str, Any]:
        """What the page shows: the phase, the gesture that is on or next, and the seconds that the phase has left."""
        done = sum(prompt.end <= time for prompt in self.prompts)
        prompt = self.prompts[done] if done < len(self.prompts) else None
        last = self.prompts[done - 1].end if done else 0.0
        if time < 0:
            phase, start, end = "countdown", -self.countdown, 0.0
        elif not self.prompts:
            return {"phase": "open"}
        elif prompt:
            on = time >= prompt.start
            phase, start, end = ("gesture", prompt.start, prompt.end) if on else ("rest", last, prompt.start)
        elif time < last + self.rest or not self.free:
            phase, start, end = "rest", last, last + self.rest
        else:
            phase, start, end = "free", last + self.rest, self.duration
        times = {"left": round(end - time, 2), "length": end - start}
        return {"phase": phase, "gesture": prompt and prompt.label, "done": done, "total": len(self.prompts), **times}

    def acted(self, seed: int) -> Recording:
        """A synthetic performer, from the countdown on, who follows the prompts and then does other gestures."""
        from kinecue.synthetic import GESTURES, perform
        from kinecue.synthetic.moves import LABELLED

        prompts = [replace(prompt, label=prompt.label.lower().replace(" ", "_")) for prompt in self.prompts]
        if unknown := [prompt.label for prompt in prompts if prompt.label not in GESTURES]:
            raise KinecueError(
                f"the demo performer cannot do {unknown[0]!r}, only {', '.join(GESTURES)}. For a gesture of your own, "
                "choose your webcam or sensor as the source."
            )
        tempo = max(1.0, *(LABELLED[prompt.label].seconds / prompt.duration for prompt in prompts))
        script, clock = [], -self.countdown
        for prompt in prompts:
            script.append((prompt.label, prompt.start + _REACTION - clock))
            clock = prompt.start + _REACTION + LABELLED[prompt.label].seconds / tempo
        pause = self.duration - self.free + _REACTION - clock
        for gesture in cycle(sorted(set(GESTURES) - {prompt.label for prompt in prompts})):
            clock += pause + LABELLED[gesture].seconds / tempo
            if clock > self.duration:
                break
            script.append((gesture, pause))
            pause = 2 * _REACTION
        return perform(seed, script=script, tempo=tempo, seconds=self.countdown + self.duration + 1).recording
