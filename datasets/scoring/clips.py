"""Scores whole performances: right, withheld and wrong reveals, and their delay."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from fifthcard.core.cards import Card
from fifthcard.core.conventions import Convention
from fifthcard.core.errors import MediaError
from fifthcard.datasets.labelled.clips import Clip, Trick
from fifthcard.datasets.rendering.art import Art
from fifthcard.datasets.rendering.film import Film
from fifthcard.datasets.rendering.scripts import random_script
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.sources import open_source
from fifthcard.vision.pipeline import Pipeline
from fifthcard.vision.trick.events import Event


@dataclass(frozen=True)
class Verdict:
    """How one clip went.

    Attributes:
        delays: For each right reveal, the seconds after the fourth card came to rest; negative if before.
        in_order: For a clip judged by its cards alone: whether those reported came in the labelled order.
    """

    name: str
    tricks: int = 0
    right: int = 0
    wrong: int = 0
    delays: tuple[float, ...] = ()
    in_order: bool | None = None
    error: str | None = None

    @property
    def withheld(self) -> int:
        return self.tricks - self.right

    @property
    def exact(self) -> bool:
        return not (self.withheld or self.wrong or self.error or self.in_order is False)


def judge(name: str, events: Iterable[Event], tricks: Sequence[Trick], error: str | None = None) -> Verdict:
    """A reveal is right if it is that of a labelled trick later than the last one revealed."""
    left, right, wrong, delays = list(tricks), 0, 0, []
    for event in (event for event in events if event.event == "reveal"):
        at = next((at for at, trick in enumerate(left) if trick.layout == (event.shown, event.hidden)), None)
        if at is None:
            wrong += 1
            continue
        if (still_at := left[at].still_at) is not None:
            delays.append(round(event.time - still_at, 3))
        right, left = right + 1, left[at + 1 :]
    return Verdict(name, len(tricks), right, wrong, tuple(delays), error=error)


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
    events = list(pipeline.events(frames))
    if not script.legal:  # Seeing through a slip to the card that was meant is no fault.
        events = [event for event in events if (event.shown, event.hidden) != script.trick]
    name = f"{seed}: {script.style}, {script.slip}"
    return judge(name, events, [Trick(script.trick, script.fourth_at)] * script.legal)


def totals(verdicts: Sequence[Verdict]) -> dict[str, float | None]:
    delays = [delay for verdict in verdicts for delay in verdict.delays]
    return {
        "videos": len(verdicts),
        "exact": sum(verdict.exact for verdict in verdicts) / len(verdicts),
        **{
            name: sum(getattr(verdict, name) for verdict in verdicts)
            for name in ("tricks", "right", "withheld", "wrong")
        },
        "median_delay": round(median(delays), 3) if delays else None,
        "worst_delay": max(delays, default=None),
    }
