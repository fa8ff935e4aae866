"""Recording one take: its clock, its prompts, and what went wrong on the way."""

import time
from collections import deque
from dataclasses import replace
from typing import Any

from kinecue.core.events import Segment
from kinecue.core.recording import Skeleton
from kinecue.live.pipeline import SILENCE
from kinecue.runtime.clock import POSES
from kinecue.studio.folder import labels
from kinecue.studio.folder.project import Project
from kinecue.studio.stream.attempts import EARLY, Attempt, attempts_at, performed
from kinecue.studio.stream.prompts import Plan
from kinecue.studio.stream.scene import Moment
from kinecue.studio.stream.take_file import TakeFile

# Seconds after a prompt in which its movement is looked for. People overrun.
_LATE = 1.0


class Recorder:
    """The countdown starts once somebody is in view, and the file is made when it is over.

    A prompted gesture is either labelled or cut out, since unlabelled time is taught as background.
    """

    def __init__(self, project: Project, stem: str, skeleton: Skeleton, plan: Plan) -> None:
        self.path, self.plan = project.new_take(stem), plan
        self.labels: list[Segment] = []
        self._project, self._skeleton = project, skeleton
        self._file: TakeFile | None = None
        self._origin: float | None = None
        self._time = 0.0
        """Seconds into the take."""
        self._paused = 0.0
        """Seconds by which the plan is behind that. It waits while no frames come."""
        self._waiting = deque(plan.prompts)
        self._recent: list[Moment] = []
        """Since the last prompt."""
        self._before_prompt: int | None = None
        """The file's size when the first waiting prompt came near."""
        self._attempts: list[list[Attempt]] = []
        self._bodies: set[str] = set()
        self._frames, self._arrived = 0, time.monotonic()
        self._silences: list[float] = []

    @property
    def finished(self) -> bool:
        return self._file is not None and self._planned >= self.plan.duration

    def add(self, moment: Moment) -> None:
        if self._origin is None:
            if not (moment.bodies or self.plan.is_copy):
                return
            self._origin = moment.time + self.plan.countdown
        elif self._file is None:
            self._origin += moment.gap
        else:
            self._note_silence(moment.gap)
            if moment.gap:
                resumed = self._settle()
                self._paused = moment.time - self._origin - resumed
        self._time, self._arrived = round(moment.time - self._origin, 6), time.monotonic()
        if self._file is None and self._time >= 0:
            self._file = TakeFile(self._project, self.path, self._skeleton)
            self._origin, self._time = moment.time, 0.0
        if self._file:
            self._record(self._file, moment._replace(time=self._time))

    def close(self, bad_clock: bool = False) -> None:
        """The frames that it took to find a `bad_clock` make no take."""
        if self._file is None:
            return
        try:
            self._note_silence(0)
            self._settle()
        finally:
            self._file.close()
        if bad_clock and self._frames <= POSES and not self.labels:
            self.path.unlink()
            self._silences.clear()

    def notes(self) -> list[str]:
        """What the user should know before they rely on the take."""
        notes = []
        if self._silences:
            times = f", in {len(self._silences)} gaps" if len(self._silences) > 1 else ""
            notes.append(f"No frames came for {sum(self._silences):.0f} s{times}.")
        if unseen := len(self._attempts) - len(self.labels):
            notes.append(f"The performer was not in view for {unseen} of the prompts, which got no label.")
        return notes

    def status(self) -> dict[str, Any]:
        phase = {"phase": "waiting"} if self._origin is None else self.plan.at(self._planned)
        take = {"take": self._project.name(self.path), "seconds": int(max(self._time, 0))}
        return take | phase | {"form": self.plan.form}

    @property
    def _planned(self) -> float:
        return self._time - self._paused

    def _note_silence(self, gap: float) -> None:
        """A sender's own clock may stand still while it is silent."""
        waited = time.monotonic() - self._arrived
        if (gap or waited > SILENCE) and not self.plan.is_copy:
            self._silences.append(gap or waited)

    def _record(self, file: TakeFile, moment: Moment) -> None:
        prompt = self._waiting[0] if self._waiting else None
        if prompt and self._before_prompt is None and self._planned >= prompt.start - EARLY:
            self._before_prompt = file.size()
        file.add(moment.time, moment.bodies)
        self._frames += 1
        self._bodies.update(moment.bodies)
        if prompt:
            self._recent.append(moment)
            if self._planned >= prompt.end + min(_LATE, self.plan.rest / 2):
                self._label()

    def _settle(self) -> float:
        """The frames have stopped. Returns the time in the plan from which to go on if they come again."""
        if self._before_prompt is None or self._file is None:
            self._save_labels()
            return self._planned
        prompt = self._waiting[0]
        if self._planned >= prompt.end:
            self._label()
            return self._planned
        self._file.cut(self._before_prompt)
        self._recent, self._before_prompt = [], None
        self._save_labels()
        return prompt.start - self.plan.rest * 0.9

    def _label(self) -> None:
        prompt = self._waiting.popleft()
        shown = replace(prompt, start=prompt.start + self._paused, end=prompt.end + self._paused)
        self._attempts.append(attempts_at(shown, self._recent))
        self._recent, self._before_prompt = [], None
        self._save_labels()

    def _save_labels(self) -> None:
        """Each prompt says more about who the performer is, so earlier labels may change too."""
        found = performed(self._attempts)
        if len(self._bodies) == 1:
            found = [replace(label, body="") for label in found]
        if found != self.labels:
            labels.change(self._project, self.path, add=found, remove=self.labels)
            self.labels = found
