"""The moves from which habits are scripted: holding up, dealing, sliding, swapping and sweeping away."""

import math
import random
from collections.abc import Sequence

from fifthcard.core.cards import DECK, Card
from fifthcard.core.conventions import Convention, Layout, layouts
from fifthcard.datasets.rendering.actors import Actor, Key
from fifthcard.datasets.tricks import Trick

_OUTSIDE = 2.9  # Card heights below its place, from where a card comes and to where it goes.
_FOR_GOOD = 1e6
HELD = 1.5
"""The scale of a card that is held up to the camera."""


class Routine:
    """A performance in the making. A move starts at ``now``; the clock advances only where a method says so."""

    def __init__(self, rng: random.Random, convention: Convention) -> None:
        self.rng, self._convention = rng, convention
        self.now, self.pace = 0.6, rng.uniform(0.8, 1.8)
        self.actors: list[Actor] = []
        self.tricks: list[Trick] = []
        self._present: dict[Card, Actor] = {}
        self._stock: list[Card] = []
        self.shuffle()

    def shuffle(self) -> None:
        self._stock = self.rng.sample(
            [card for card in DECK if card not in self._present], len(DECK) - len(self._present)
        )

    def draw(self, count: int) -> list[Card]:
        drawn, self._stock = self._stock[:count], self._stock[count:]
        return drawn

    def hand(self) -> Layout:
        return self.rng.choice(layouts(self.draw(5), self._convention))

    def expect(self, layout: Layout, may_withhold: bool = False, corrected: bool = False) -> None:
        """The trick's cards are now all there, at rest and in order."""
        self.tricks.append(Trick(layout, self.now, may_withhold, corrected))

    def wait(self, least: float, most: float | None = None) -> None:
        self.now += self.rng.uniform(least, most) if most else least * self.rng.uniform(0.88, 1.12)

    def spot(self, x: float = 0, y: float = 0, scale: float = 1, slop: float = 1) -> Key:
        gauss = self.rng.gauss
        return Key(0, x + gauss(0, 0.02 * slop), y + gauss(0, 0.03 * slop), gauss(0, 2.5 * slop), 1, scale)

    def row(self, count: int = 4, y: float = 0, either_way: bool = False) -> list[Key]:
        step = self.rng.uniform(0.8, 0.88) * (self.rng.choice([1, -1]) if either_way else 1)
        return [self.spot((at - (count - 1) / 2) * step, y) for at in range(count)]

    def fan(self, count: int) -> list[Key]:
        step = self.rng.uniform(18, 23)
        turns = [(at - (count - 1) / 2) * step for at in range(count)]
        return [Key(0, math.sin(math.radians(t)), 0.9 - math.cos(math.radians(t)), t, 1, 1.4) for t in turns]

    def place_of(self, card: Card) -> Key:
        return self._present[card].keys[-1]

    def lay(self, card: Card, place: Key, since: float | None = None) -> None:
        """Put a card there at once or, with ``since``, have it lie there from that time."""
        keys = [place._replace(time=time) for time in (self.now if since is None else since, _FOR_GOOD)]
        self._present[card] = Actor(card, keys)
        self.actors.append(self._present[card])

    def move(self, card: Card, place: Key, seconds: float = 0.3, lift: bool = True) -> None:
        """A card that is not there comes from below. With ``lift`` it goes on top of all else."""
        if card not in self._present:
            self.lay(card, place._replace(y=place.y + _OUTSIDE))
        keys = self._present[card].keys
        start = keys.pop()
        start = start._replace(time=max(self.now, keys[-1].time), layer=self.now if lift else start.layer)
        end = place._replace(time=start.time + seconds, layer=start.layer)
        keys += [start, end, end._replace(time=_FOR_GOOD)]

    def shift(self, cards: Sequence[Card], x: float, y: float, seconds: float = 0.4) -> None:
        for card in cards:
            place = self.place_of(card)
            self.move(card, place._replace(x=place.x + x, y=place.y + y), seconds, lift=False)

    def remove(self, cards: Sequence[Card], x: float = 0, seconds: float = 0.3) -> None:
        self.shift(cards, x, _OUTSIDE + 0.6, seconds)
        for card in cards:
            self._present.pop(card).keys.pop()

    def clear(self) -> None:
        self.remove(list(self._present), self.rng.uniform(-2, 2), self.rng.uniform(0.3, 0.7))

    def raise_up(self, card: Card) -> None:
        """Takes the time of the move."""
        self.move(card, self.spot(scale=HELD, slop=3), 0.2)
        self._present[card].held = True
        self.now += 0.2

    def hold_up(self, cards: Sequence[Card], trick: Layout | None = None, may_withhold: bool = False) -> None:
        """One at a time, each for a pace. The last completes ``trick``."""
        for at, card in enumerate(cards, 1):
            self.raise_up(card)
            if trick and at == len(cards):
                self.expect(trick, may_withhold)
            self.wait(self.pace - 0.4)
            self.remove([card], seconds=0.25)
            self.now += 0.2

    def deal(self, cards: Sequence[Card], places: Sequence[Key], trick: Layout | None = None) -> None:
        """One at a time, each in a pace. The last completes ``trick``."""
        for at, (card, place) in enumerate(zip(cards, places), 1):
            self.move(card, place)
            self.now += 0.3
            if trick and at == len(cards):
                self.expect(trick)
            self.wait(self.pace - 0.3)

    def spread(self, cards: Sequence[Card], places: Sequence[Key], seconds: float = 0.4) -> None:
        """All at once, each on top of the one before. Takes that time."""
        for card, place in zip(cards, places):
            self.move(card, place, seconds)
            self.now += 1e-3
        self.now += seconds

    def swap(self, one: Card, other: Card) -> None:
        """Draw one out, slide the other across, and put the first back. Takes that time."""
        here, there = self.place_of(one), self.place_of(other)
        self.move(one, here._replace(y=here.y + 0.75))
        self.wait(0.3, 0.9)
        self.move(other, here, 0.45, lift=False)
        self.move(one, there._replace(y=there.y + 0.75), 0.45)
        self.wait(0.45, 0.8)
        self.move(one, there)
        self.now += 0.3

    def cover(self, path: Sequence[tuple[float, float, float]], scale: float = 2.2, degrees: float = 0) -> None:
        """Send a hand along a path of (seconds from now, x, y)."""
        keys = [Key(self.now + time, x, y, degrees, 1, scale, _FOR_GOOD) for time, x, y in path]
        self.actors.append(Actor(None, keys, is_hand=True))
