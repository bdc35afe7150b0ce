"""Seeded scripts of single tricks, in each style of showing and with each slip of the hand or the eye."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from fifthcard.core.cards import DECK, Card
from fifthcard.core.conventions import Convention, Layout, layouts
from fifthcard.datasets.rendering.actors import Actor, Key, Script
from fifthcard.datasets.rendering.chance import Rng, pick
from fifthcard.datasets.rendering.habits import HABITS, habit_script
from fifthcard.datasets.rendering.scenes import spread
from fifthcard.datasets.tricks import Trick
from fifthcard.vision.media.arrays import placement

_BELOW = 2.0


@dataclass
class _Draft:
    """A script of one trick in the making, with its actors from the bottom up.

    Attributes:
        trick: What the assistant meant.
        legal: Whether it should be revealed. If not, any reveal but that of ``trick`` is wrong.
        fourth_at: When the fourth card comes to rest.
    """

    style: str
    slip: str
    trick: Layout
    actors: list[Actor] = field(default_factory=list)
    legal: bool = True
    fourth_at: float = 0.0
    duration: float = 0.0

    def finished(self) -> Script:
        tricks = [Trick(self.trick, self.fourth_at, may_withhold=not self.legal)]
        return Script(f"{self.style}, {self.slip}", self.actors, tricks, self.duration)


_LATER = 1000.0


def _shown(card: Card, rng: Rng, start: float, pace: float) -> Actor:
    """Raised into view, held, and lowered."""
    move, scale = min(0.2, pace * 0.12), rng.uniform(1.3, 1.7)
    x, y, turn = rng.normal(0, 0.12), rng.normal(0, 0.06), rng.normal(0, 8)
    times, heights = (start, start + move, start + pace - move, start + pace), (_BELOW + 0.2, y, y + 0.02, _BELOW + 0.2)
    return Actor(card, [Key(time, x, height, turn, 1, scale) for time, height in zip(times, heights)], held=True)


def _row(rng: Rng, cards: int = 4, layout: str = "row") -> list[Key]:
    step = {"row": rng.uniform(0.77, 0.84), "fan": rng.uniform(19, 25)}[layout]
    whole = placement(0, 0.1, rng.normal(0, 5)) @ placement(0, 0, scale=1.4 if layout == "fan" else 1)
    poses = [whole @ pose for pose in spread(layout, cards, step)]
    return [Key(0, p[0, 2], p[1, 2], np.degrees(np.arctan2(p[1, 0], p[0, 0])), 1, np.hypot(*p[:2, 0])) for p in poses]


def _dealt(places: Callable[[Rng], list[Key]]) -> Callable[[_Draft, Rng, float], None]:
    def play(script: _Draft, rng: Rng, pace: float) -> None:
        for number, (card, place) in enumerate(zip(script.trick.shown, places(rng))):
            start, move = 0.5 + number * pace, min(0.25, pace * 0.3)
            away = place._replace(time=start, x=place.x + 0.4, y=_BELOW + 0.2, degrees=place.degrees + 12)
            script.actors.append(Actor(card, [away, place._replace(time=start + move), place._replace(time=_LATER)]))
            script.fourth_at = start + move

    return play


def _pile(rng: Rng) -> list[Key]:
    return [Key(0, rng.normal(0, 0.04), rng.normal(0, 0.04), rng.normal(0, 6), 1, 1.3) for _ in range(4)]


def _anywhere(rng: Rng) -> list[Key]:
    cells = [divmod(int(cell), 2) for cell in rng.permutation(6)[:4]]
    return [Key(0, (x - 1) * 1.25, (y - 0.5) * 1.2, rng.normal(0, 14)) for x, y in cells]


def _one_by_one(script: _Draft, rng: Rng, pace: float) -> None:
    script.actors += [_shown(card, rng, 0.5 + number * pace, pace) for number, card in enumerate(script.trick.shown)]
    script.fourth_at = script.actors[-1].keys[1].time


def _turned(script: _Draft, rng: Rng, pace: float) -> None:
    for number, (card, place) in enumerate(zip(script.trick.shown, _row(rng)[:: pick(rng, [1, -1])])):
        start = 0.5 + number * pace
        script.fourth_at = start + min(0.3, pace * 0.5)
        moments = ((0, -1), (start, -1), (script.fourth_at, 1), (_LATER, 1))
        script.actors.append(Actor(card, [place._replace(time=time, facing=facing) for time, facing in moments]))


def _together(layout: str) -> Callable[[_Draft, Rng, float], None]:
    """The whole row comes in at once, from below or from a side; a row may have a face-down fifth card."""

    def play(script: _Draft, rng: Rng, pace: float) -> None:
        cards = [*script.trick.shown, *[None] * (layout == "row" and rng.random() < 0.4)]
        dx, dy = pick(rng, [(0, 2.4), (0, 2.4), (4.4, 0), (-4.4, 0)])
        script.fourth_at = 0.5 + pace * pick(rng, [0.01, 0.5, 1.5])
        for card, place in zip(cards, _row(rng, len(cards), layout)):
            away = place._replace(time=0.5, x=place.x + dx, y=place.y + dy)
            script.actors.append(
                Actor(card, [away, place._replace(time=script.fourth_at), place._replace(time=_LATER)])
            )

    return play


def _uncovered(script: _Draft, rng: Rng, pace: float) -> None:
    """An arm lies along the row and is drawn off to one side."""
    places, way = _row(rng), pick(rng, [1, -1])
    script.fourth_at = 0.6 + 2.5 * pace
    script.actors += [Actor(card, [at, at._replace(time=_LATER)]) for card, at in zip(script.trick.shown, places)]
    for offset in (-0.8, 0.2, 1.2):
        moments = ((0, 0), (0.6, 0), (script.fourth_at + 0.4 * pace, 4.9))
        keys = [Key(time, way * (offset + x), 0.1, -90 * way, 1, 3.6) for time, x in moments]
        script.actors.append(Actor(None, keys, is_hand=True))


STYLES: dict[str, Callable[[_Draft, Rng, float], None]] = {
    "one by one": _one_by_one,
    "pile": _dealt(_pile),
    "row from the left": _dealt(_row),
    "row from the right": _dealt(lambda rng: _row(rng)[::-1]),
    "no row": _dealt(_anywhere),
    "turned over": _turned,
    "added to a fan": _dealt(lambda rng: _row(rng, layout="fan")),
    "row at once": _together("row"),
    "fan at once": _together("fan"),
    "uncovered": _uncovered,
}
_IN_TURN = tuple(STYLES)[:7]
_ON_TABLE = ("row from the left", "row from the right", "no row", "turned over")
SLIPS = {
    "none": tuple(STYLES),
    "fast": _IN_TURN,
    "fifth shown": ("one by one", "pile"),
    "shown twice": ("one by one",),
    "covered": _ON_TABLE,
    "flash": ("one by one", "row from the left", "pile"),
    "scenery": ("one by one", "pile", "added to a fan"),
    "readable later": _ON_TABLE,
    "unreadable": ("one by one", "pile", "row from the right"),
    "only three": _IN_TURN,
    "five at once": ("row at once",),
    "impossible": ("one by one", "row from the left", "row at once"),
}
CASES = [(style, slip) for slip, styles in SLIPS.items() for style in styles]
CASES += [("habit", name) for name in HABITS]


def _delay(actors: list[Actor], script: _Draft, seconds: float) -> None:
    for actor in actors:
        actor.keys = [key._replace(time=key.time + seconds) for key in actor.keys]
    script.fourth_at += seconds


def _slip(script: _Draft, rng: Rng, pace: float, stray: Card) -> None:
    cards, which = script.actors[:4], int(rng.integers(3))
    if script.slip == "shown twice":
        script.actors.append(_shown(script.trick.shown[rng.integers(which + 1)], rng, cards[which].keys[-1].time, pace))
        _delay(cards[which + 1 :], script, pace)
    elif script.slip == "covered":
        place, start = cards[0].keys[-1], 0.5 + 1.6 * pace
        moments = ((start, 3.5), (start + 0.15, place.y + 0.3), (start + 0.55, place.y + 0.3), (start + 0.7, 3.5))
        script.actors.insert(1, Actor(None, [Key(time, place.x, y, 0, 1, 2) for time, y in moments], is_hand=True))
    elif script.slip == "flash":
        start = pick(rng, [0.3, cards[which + 1].keys[0].time - 0.05])
        script.actors.append(
            Actor(stray, [Key(start, -1.7, -0.65, 10), Key(start + rng.uniform(0.04, 0.13), -1.6, -0.65, 10)])
        )
    elif script.slip == "scenery":
        place = Key(0, pick(rng, [-1.8, 1.8]), -0.7, rng.normal(0, 8), 1, 0.85)
        script.actors.insert(0, Actor(stray, [place, place._replace(time=_LATER)]))
    elif script.slip == "readable later":
        cards[which].smudged_until = 0.5 + (which + 1.8) * pace
    elif script.slip == "unreadable":
        cards[which].smudged_until, script.legal = _LATER, False
    elif script.slip == "only three":
        script.actors.remove(cards[which])
        script.legal = False
    elif script.slip == "five at once":
        row = zip(rng.permutation(5), _row(rng, 5))
        faces = [*script.trick.shown, stray]
        script.actors = [Actor(faces[at], [place._replace(time=0.5), place._replace(time=_LATER)]) for at, place in row]
        script.legal = False
    if script.slip in ("fifth shown", "unreadable"):
        script.actors.append(_shown(script.trick.hidden, rng, script.fourth_at + pace + 0.2, 0.7))
        script.duration = script.fourth_at + pace + 1.0


def random_script(seed: int, convention: Convention, case: tuple[str, str] | None = None) -> Script:
    """A performance of the given style and slip; by default successive seeds go through all ``CASES`` in turn."""
    rng = np.random.default_rng([3, seed])
    style, slip = case or CASES[seed % len(CASES)]
    if style == "habit":
        return habit_script(seed, convention, [slip])
    while True:
        stray, *hand = (DECK[at] for at in rng.permutation(52)[:6])
        trick = pick(rng, layouts(hand, convention))
        if slip == "impossible":
            trick = Layout(tuple(hand[:4]), convention.named(hand[:4]))
        if (slip == "impossible") == (convention.hidden(trick.shown) is None):
            break
    script, pace = (
        _Draft(style, slip, trick, legal=slip != "impossible"),
        0.3 if slip == "fast" else rng.uniform(0.55, 0.9),
    )
    STYLES[style](script, rng, pace)
    _slip(script, rng, pace, stray)
    script.duration = max(script.duration, script.fourth_at + 1.2)
    return script.finished()


def demo_script(seed: int, convention: Convention) -> Script:
    """An unhurried row beside the face-down fifth card, with time left to enjoy the reveal."""
    rng = np.random.default_rng([5, seed])
    trick = pick(rng, layouts([DECK[at] for at in rng.permutation(52)[:5]], convention))
    script = _Draft("row from the left", "none", trick)
    places = [Key(0, 0.83 * (at - 2), -0.15 + rng.normal(0, 0.02), rng.normal(0, 2.5)) for at in range(5)]
    _dealt(lambda _: places)(script, rng, 1.0)
    script.actors.append(Actor(None, [places[4], places[4]._replace(time=_LATER)]))
    script.duration = script.fourth_at + 3.5
    return script.finished()
