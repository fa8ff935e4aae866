"""From scores to events, one tick at a time. docs/model.md describes the rules for those who port them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, NamedTuple

from kinecue.core.errors import KinecueError
from kinecue.runtime.scorer import Row

# An action begins at most this share of its class's usual duration before the evidence for that class does.
REACH = 0.5
# Progress that rises above the first and then falls below the second, inside an action, is the next repetition. They
# are not tuned, because most validation sets have no touching repetitions and would choose never to split.
LATE, RESTART = 0.7, 0.3
# Progress that falls by this much in a tick is on its way from one repetition to the next, and is not told.
FALLING = 0.1
# Midway through an action, progress does not follow a fall of less than this, so that it stands still in a hold.
WOBBLE = 0.25

Sensitivity = float | Mapping[str, float]


@dataclass(frozen=True)
class DecoderSettings:
    """Chosen on validation recordings at the end of training. Times are shares of each class's usual duration."""

    durations: tuple[float, ...]
    """Each class's median duration in seconds."""
    threshold: float = 0.6
    """A class gathers evidence while its probability is above this, and loses it while below."""
    early_threshold: float = 0.8
    """The same for the scores that do not look ahead."""
    membership: float = 0.3
    """A tick belongs to an open action where its probability is above this."""
    min_duration: float = 0.08
    """How long certainty takes to fire a start. Less certainty takes longer."""
    max_gap: float = 0.1
    """How long certain absence takes to fire an end. A shorter dip is bridged."""
    begun: float = 0.0
    """After a repetition, the next starts only once its progress is this high, since a pause begins the same way."""


class Mark(NamedTuple):
    """A start, an end, or the progress between them, in ticks."""

    type: Literal["start", "progress", "end"]
    column: int
    start: int
    end: int
    value: float
    """The confidence, or the progress."""
    fired: int
    """The input tick that caused it."""


class Rules:
    """Decoder settings per score column and in ticks. Column 0, background, is a filler."""

    def __init__(self, settings: DecoderSettings, rate: float, delay: int, shifts: Sequence[float] = ()) -> None:
        ticks = [duration * rate for duration in settings.durations]
        self.delay, self.settings = delay, settings
        self.needed = [0.0, *(max(1.0, settings.min_duration * n) for n in ticks)]
        self.gap = [0.0, *(max(1.0, settings.max_gap * n) for n in ticks)]
        self.reach = [0, *(math.ceil(REACH * n) for n in ticks)]
        self.shift(shifts or [0.0] * len(settings.durations))

    def shift(self, shifts: Sequence[float]) -> None:
        """Lower each class's thresholds, in log-odds. Decoders follow from their next tick."""
        settings = self.settings
        self.late = [1.0, *(_shifted(settings.threshold, shift) for shift in shifts)]
        self.early = [1.0, *(_shifted(settings.early_threshold, shift) for shift in shifts)]
        self.membership = [0.0, *(min(settings.membership, 0.9 * threshold) for threshold in self.late[1:])]
        self.floor = min(self.membership[1:])
        self.early_floor = min(self.early)


def _shifted(probability: float, shift: float) -> float:
    return probability / (probability + (1 - probability) * math.exp(shift))


def sensitivity_shifts(sensitivity: Sensitivity, classes: Sequence[str]) -> list[float]:
    """Log-odds per class, from values between -1 (fewest false events) and 1 (fewest misses). `*` is all the rest."""
    chosen = sensitivity if isinstance(sensitivity, Mapping) else {"*": sensitivity}
    for name, value in chosen.items():
        if name != "*" and name not in classes:
            raise KinecueError(f"sensitivity: the model has no class {name!r}. It has {', '.join(classes)}.")
        if not -1 <= value <= 1:
            raise KinecueError(f"sensitivity lies between -1 (fewest false events) and 1 (fewest misses), not {value}.")
    return [2.5 * chosen.get(name, chosen.get("*", 0.0)) for name in classes]


class _Evidence:
    """A running sum of how far one class's probability exceeds its threshold, in ticks of certainty."""

    __slots__ = ("column", "since", "total")

    def __init__(self) -> None:
        self.column, self.since, self.total = 0, 0, 0.0

    def add(self, row: list[float], thresholds: list[float], tick: int) -> None:
        best = row.index(max(row[1:]), 1)
        gain = (row[best] - thresholds[best]) / (1 - thresholds[best])
        if best != self.column and gain > 0:
            self.total = 0.0
        if not self.total:
            self.column, self.since = best, tick
        elif best != self.column:
            gain = (row[self.column] - thresholds[self.column]) / (1 - thresholds[self.column])
        self.total = max(0.0, self.total + gain)


class Decoder:
    """One body's open action, if any.

    The late scores or the early ones can fire a start. The boundaries come from the late ones alone: they enclose the
    run of ticks with the largest sum of probability above the membership level.
    """

    def __init__(self, rules: Rules, marks_progress: bool = False) -> None:
        self.rules, self.marks_progress = rules, marks_progress
        self.tick = -1 - rules.delay
        self.late, self.early = _Evidence(), _Evidence()
        self.run_start, self.run_sum = 0, 0.0
        self.column, self.between = 0, False
        self.start = self.end = self.hold_until = self.count = 0
        self.best = self.confidence = self.mass = self.progress = self.shown = 0.0

    def feed(self, rows: Iterable[Row]) -> list[Mark]:
        marks: list[Mark] = []
        rules, late, early = self.rules, self.late, self.early
        quiet, early_quiet = 1 - rules.floor, 1 - rules.early_floor
        for row, present, progress in rows:
            self.tick += 1
            if self.column:
                if self.tick >= 0:
                    self._follow(row, progress, marks)
                if self.marks_progress and self.column and present and progress:
                    self._show(present[self.column], progress[-1], marks)
                continue
            if self.tick >= 0 and (row[0] < quiet or self.run_sum):
                self._watch(row)
                if self.between and progress:
                    self.between = bool(self.run_sum) and progress[-1] < rules.settings.begun
                    if self.between:
                        continue
                if late.total >= rules.needed[late.column] and late.total:
                    marks.append(self._open(late, self.tick, row[late.column]))
                    continue
            if present and (present[0] < early_quiet or early.total):
                now = self.tick + rules.delay
                early.add(present, rules.early, now)
                if early.total >= rules.needed[early.column] and early.total:
                    marks.append(self._open(early, now, present[early.column]))
        return marks

    def close(self) -> list[Mark]:
        """The stream is over: end the open action. Every real tick's row must have been fed."""
        if not self.column:
            return []
        self.end = min(self.end, self.tick + 1)
        self.start = min(self.start, self.end - 1)
        return [self._end()]

    def _watch(self, row: list[float]) -> None:
        """Nothing is open. The onset is that of any action, since classes often begin alike."""
        if not self.run_sum:
            self.run_start, self.mass, self.count = self.tick, 0.0, 0
        self.run_sum = max(0.0, self.run_sum + 1 - row[0] - self.rules.floor)
        self.late.add(row, self.rules.late, self.tick)
        if not self.run_sum:
            self.late.total = 0.0

    def _open(self, evidence: _Evidence, seen_at: int, confidence: float) -> Mark:
        column = evidence.column
        self.run_start = max(self.run_start, min(self.tick, evidence.since - self.rules.reach[column]))
        start = self.run_start if self.run_sum else evidence.since
        self.column, self.start, self.end, self.hold_until = column, start, seen_at + 1, seen_at
        self.confidence, self.best, self.progress, self.mass, self.count = confidence, self.run_sum, 0.0, 0.0, 0
        self.late.total = self.early.total = self.shown = 0.0
        return Mark("start", column, start, self.end, confidence, self.tick + self.rules.delay)

    def _follow(self, row: list[float], progress: list[float] | None, marks: list[Mark]) -> None:
        rules, tick, column = self.rules, self.tick, self.column
        probability, level = row[column], rules.membership[column]
        if progress and probability > level and tick > self.hold_until:
            if progress[0] > self.progress:
                self.progress = progress[0]
            elif progress[0] < RESTART and self.progress > LATE:
                marks.append(self._end())
                self._watch(row)
                self.between = bool(self.run_sum)
                return
        if tick <= self.hold_until:
            # An early start runs ahead of these scores, which may yet move the onset.
            if not self.run_sum:
                self.run_start, self.best, self.mass, self.count = tick, 0.0, 0.0, 0
            self.run_sum = max(0.0, self.run_sum + 1 - row[0] - level)
        else:
            self.run_sum += probability - level
        self.mass += probability
        self.count += 1
        if self.run_sum > self.best:
            self.best, self.start, self.end = self.run_sum, self.run_start, tick + 1
            self.confidence = self.mass / self.count
        elif tick > self.hold_until and self.best - self.run_sum >= rules.gap[column] * level:
            marks.append(self._end())
            self._watch(row)
            if self.run_sum and row[0] < level:
                # Another class took over with no pause, so it began where this one ended.
                self.run_start = marks[-1].end

    def _show(self, probability: float, progress: float, marks: list[Mark]) -> None:
        """An event outlasts its action by the look-ahead. The network's progress means nothing then, so it is kept."""
        fall = self.shown - progress
        if probability > self.rules.membership[self.column] and not (progress >= RESTART and 0 < fall < WOBBLE):
            self.shown = progress
            if fall > FALLING:
                return
        marks.append(Mark("progress", self.column, self.start, self.end, self.shown, self.tick + self.rules.delay))

    def _end(self) -> Mark:
        mark = Mark("end", self.column, self.start, self.end, self.confidence, self.tick + self.rules.delay)
        self.column, self.run_sum = 0, 0.0
        return mark


class GroupDecoder:
    """A decoder for each group of classes, to which the other groups are background."""

    def __init__(self, rules: Rules, groups: Sequence[Sequence[int]], marks_progress: bool = False) -> None:
        self._decoders = [(Decoder(rules, marks_progress), columns) for columns in groups]

    @property
    def tick(self) -> int:
        return self._decoders[0][0].tick

    def feed(self, rows: Sequence[Row]) -> list[Mark]:
        marks = []
        for i, (decoder, columns) in enumerate(self._decoders):
            marks += decoder.feed(
                (_only(late, columns), early and _only(early, columns), progress and progress[2 * i : 2 * i + 2])
                for late, early, progress in rows
            )
        return sorted(marks, key=attrgetter("fired"))

    def close(self) -> list[Mark]:
        return [mark for decoder, _ in self._decoders for mark in decoder.close()]


def _only(row: list[float], columns: Sequence[int]) -> list[float]:
    own = [0.0] * len(row)
    for column in columns:
        own[column] = row[column]
    own[0] = 1 - sum(own)
    return own


def new_decoder(rules: Rules, groups: Sequence[Sequence[int]], marks_progress: bool = False) -> Decoder | GroupDecoder:
    return GroupDecoder(rules, groups, marks_progress) if groups else Decoder(rules, marks_progress)
