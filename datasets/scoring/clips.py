"""Scores whole performances: right, withheld and wrong reveals, and their delay."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from fifthcard.core.cards import Card
from fifthcard.core.conventions import Convention
from fifthcard.core.errors import MediaError
from fifthcard.datasets.labelled.clips import Clip
from fifthcard.datasets.rendering.art import Art
from fifthcard.datasets.rendering.film import Film
from fifthcard.datasets.rendering.habits import show_script
from fifthcard.datasets.rendering.scripts import random_script
from fifthcard.datasets.rendering.simulation import simulated_views
from fifthcard.datasets.tricks import Trick
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.sources import open_source
from fifthcard.vision.pipeline import Pipeline
from fifthcard.vision.trick.events import Event
from fifthcard.vision.trick.performance import Performance

_SHOW_EVERY = 5


@dataclass(frozen=True)
class Verdict:
    """How one clip went.

    Attributes:
        delays: For each right reveal, the seconds after the fourth card came to rest; negative if before.
        likely_delays: The same for the magician's first guess at it.
        in_order: For a clip judged by its cards alone: whether those reported came in the labelled order.
    """

    name: str
    tricks: int = 0
    right: int = 0
    wrong: int = 0
    delays: tuple[float, ...] = ()
    likely_delays: tuple[float, ...] = ()
    in_order: bool | None = None
    error: str | None = None

    @property
    def withheld(self) -> int:
        """The tricks that got no answer, right or wrong."""
        return max(0, self.tricks - self.right - self.wrong)

    @property
    def exact(self) -> bool:
        return not (self.withheld or self.wrong or self.error or self.in_order is False)


def judge(name: str, events: Iterable[Event], tricks: Sequence[Trick], error: str | None = None) -> Verdict:
    """A reveal is right if it is that of a labelled trick later than the last one revealed.

    A trick that may be withheld counts only if it was revealed.
    """
    left, revealed, wrong, unmatched = list(tricks), list[Trick](), 0, 0
    delays, likely_delays, guessed_at = [], [], dict[object, float]()
    for event in events:
        if event.event in ("likely", "reveal"):
            guessed_at.setdefault(event.shown, event.time)
        if event.event != "reveal":
            continue
        at = next((at for at, trick in enumerate(left) if trick.layout == (event.shown, event.hidden)), None)
        if at is None:
            unmatched += 1
            continue
        trick, left = left[at], left[at + 1 :]
        wrong, unmatched = wrong + (0 if trick.corrected else unmatched), 0
        revealed.append(trick)
        if trick.still_at is not None:
            delays.append(round(event.time - trick.still_at, 3))
            likely_delays.append(round(guessed_at[event.shown] - trick.still_at, 3))
    due = sum(not trick.may_withhold or trick in revealed for trick in tricks)
    return Verdict(name, due, len(revealed), wrong + unmatched, tuple(delays), tuple(likely_delays), error=error)


def _in_order(events: Iterable[Event], cards: Sequence[Card]) -> bool:
    reported = list(dict.fromkeys(event.card for event in events if event.card))
    return bool(reported) and reported == [card for card in cards if card in reported]


def judge_clip(clip: Clip, pipeline: Pipeline) -> Verdict:
    events, error = [], None
    try:
        with contextlib.closing(open_source(clip.path)) as source:
            for step in pipeline.run(source.frames()):
                events += step.events
    except MediaError as failure:
        error = str(failure)
    if clip.tricks is None:
        return Verdict(clip.path.name, in_order=_in_order(events, clip.cards), error=error)
    return judge(clip.path.name, events, clip.tricks, error)


def judge_rendered(seed: int, art: Art, pipeline: Pipeline, convention: Convention) -> Verdict:
    """Film the performance of this seed and watch it."""
    script = random_script(seed, convention)
    frames = (Frame.of(pixels, time) for time, pixels in Film(script, seed, art).frames())
    return judge(f"{seed}: {script.name}", pipeline.events(frames), script.tricks)


def judge_simulated(seed: int, convention: Convention) -> Verdict:
    """Follow the performance of this seed without pixels. Every fifth is a whole show."""
    script = random_script(seed, convention) if seed % _SHOW_EVERY else show_script(seed, convention)
    performance = Performance(convention)
    events = [event for time, view in simulated_views(script, seed) for event in performance.update(time, view)]
    return judge(f"{seed}: {script.name}", events + performance.finish(), script.tricks)


def totals(verdicts: Sequence[Verdict]) -> dict[str, float | None]:
    delays = [delay for verdict in verdicts for delay in verdict.delays]
    likely_delays = [delay for verdict in verdicts for delay in verdict.likely_delays]
    return {
        "videos": len(verdicts),
        "exact": sum(verdict.exact for verdict in verdicts) / len(verdicts),
        **{
            name: sum(getattr(verdict, name) for verdict in verdicts)
            for name in ("tricks", "right", "withheld", "wrong")
        },
        "median_delay": round(median(delays), 3) if delays else None,
        "median_likely_delay": round(median(likely_delays), 3) if delays else None,
        "worst_delay": max(delays, default=None),
    }
