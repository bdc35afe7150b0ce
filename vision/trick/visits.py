"""A visit: one physical card's time in view, with its name and the places where it rested."""

from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum, auto
from operator import mul

from fifthcard.core.cards import DECK, Card
from fifthcard.core.reasons import Code
from fifthcard.vision.recognition.sightings import PLACES, SeenCard
from fifthcard.vision.trick import tuning

_FLAT = (1 / len(DECK),) * len(DECK)


class Role(Enum):
    OPEN = auto()  # It may be part of the next answer, and otherwise needs an explanation.
    FIFTH = auto()  # It is the last answer's hidden card, which is explanation enough.
    REPEAT = auto()  # So is being one of the answer's four, shown once more before the trick is over.
    USED = auto()
    DISMISSED = auto()  # By the magician.


@dataclass
class Stay:
    """A time in one place. ``anchor`` is its first sighting there, and ``place`` its latest at rest."""

    anchor: SeenCard
    place: SeenCard
    since: float
    until: float

    @property
    def duration(self) -> float:
        return self.until - self.since

    @property
    def restful(self) -> bool:
        return self.duration >= tuning.RESTING


class Visit:
    """One card, from when it comes into view until it goes. Being covered for a while does not end that.

    Attributes:
        read: Its name, once the readings suffice.
        named: Its name as the magician gave it, which counts for more.
        stays: Where it has rested and, last, where it is or was last seen.
        stay: Where it last rested or, if it never has, where it is. ``place`` is that stay's.
        seen: Its latest sighting anywhere.
        scenery: Where it has lain since before the trick, if it has not been picked up.
        left_over: It became scenery by lying there while another trick was answered.
        uncovering: The seconds for which more and more of it came to light, in place or from under another card.
        from_under: It first showed from under another card.
        turned: It was turned face up where it lay.
        carried: It came into view moving as one with a neighbour, as in a sliding row or under a panning camera.
        solid: It has been more than a faint sighting, or a whole shape that was brought in.
        seen_for: The seconds for which it was seen, without its dropouts.
        faint_for: The seconds for which it was only faint.
        clear: The seconds for which it was solid, whole, and not under a sure card.
        companions: The cards that were in the same picture with it.
    """

    def __init__(self, time: float, seen: SeenCard, neighbours: dict[Visit, SeenCard]) -> None:
        self.first = self.last = self.last_sure = time
        self.role, self.stays = Role.OPEN, [Stay(seen, seen, time, time)]
        self.stay, self.place, self.seen = self.stays[0], seen, seen
        self.read: Card | None = None
        self.named: Card | None = None
        self.scenery: SeenCard | None = None
        self.entrance, self.neighbours = seen, neighbours
        self._sighting, self._passing = seen, Stay(seen, seen, time, time)
        self._longest = self.stay
        self._in_full = seen if seen.whole else None
        self.in_view = True
        self.solid = self.whole = self.carried = self.turned = self.ambiguous = self.left_over = False
        self.uncovering = self.clear = self.seen_for = self.faint_for = self._joker_for = 0.0
        self.companions: set[Visit] = set()
        self._traded: tuple[Visit, complex] | None = None
        self._exposure = _exposure(seen)
        self.from_under = not seen.whole and any(seen.overlaps(other) for other in neighbours.values())
        self._sure: defaultdict[Card, float] = defaultdict(float)
        self._belief, self._weight = list(_FLAT), 0.0

    def __repr__(self) -> str:
        return f"{self.card or '??'}@{self.first:.1f}"

    @property
    def card(self) -> Card | None:
        return self.named or self.read

    @property
    def problem(self) -> Code | None:
        """Why it has no name."""
        if self.card:
            return None
        if self._joker_for > self.seen_for / 2:
            return Code.JOKER
        return Code.AMBIGUOUS_LETTER if self.ambiguous else Code.UNREADABLE

    @property
    def rests(self) -> list[Stay]:
        return [stay for stay in self.stays if stay.restful] or self.stays

    @property
    def duration(self) -> float:
        return self.last - self.first

    @property
    def shown(self) -> bool:
        """Whether it was seen well enough to take a slot."""
        needed = tuning.PATIENCE if self.in_view and not self.card else tuning.GLIMPSE
        return self.named is not None or (self.solid and self.duration >= needed)

    @property
    def certain(self) -> bool:
        """Whether it is surely a card of its own, and not the edge or a blur of another."""
        return self.card is not None or (self.clear >= tuning.GLIMPSE and self.stay.restful)

    @property
    def distinct(self) -> bool:
        """Whether it has a name, or has mostly been more than faint."""
        return self.card is not None or self.faint_for < self.seen_for / 2

    @property
    def presented(self) -> bool:
        """Whether it came into view with a card's whole shape and stayed, however faint."""
        return self.whole and not self.scenery and self.stay.restful and self.seen_for >= tuning.PATIENCE

    def time_with(self, other: Visit) -> float:
        return min(self.last, other.last) - max(self.first, other.first)

    def outlasted(self, other: Visit) -> bool:
        """Of two that leave together, one may count as in view a moment longer."""
        return not other.in_view and self.last > other.last + (tuning.GLIMPSE if self.in_view else tuning.DROPOUT)

    def covers(self, other: Visit) -> bool:
        return self.in_view and not other.in_view and self.place.overlaps(other.place)

    def state(self) -> tuple[object, ...]:
        """What the stories depend on. While it stays the same, they need not be told again."""
        place, grid = self.place, tuning.STILL / 2 * self.stay.anchor.height
        where = (self.stay.since, place.centre[0] // grid, place.centre[1] // grid) if self.stay.restful else None
        return (
            self,
            self.card or self.problem,
            self.role,
            self.shown,
            self.certain,
            self.in_view,
            self.scenery,
            self.carried,
            where,
        )

    def chance(self, card: Card) -> float:
        """The probability that it is this card; never quite 0."""
        believed = float(card == self.read) if self.read else self._belief[PLACES[card]]
        return (1 - tuning.DOUBT) * believed + tuning.DOUBT / len(DECK)

    def likeness(self, seen: SeenCard) -> float:
        """The probability that it and the sighting have the same name."""
        if seen.joker and self.problem is Code.JOKER:
            return 1.0
        same = seen.chance(self.read) if self.read else sum(map(mul, self._belief, _probabilities(seen)))
        return (1 - tuning.DOUBT) * same + tuning.DOUBT / len(DECK)

    def add(self, time: float, step: float, seen: SeenCard) -> None:
        """Take a sighting, which stands for the last ``step`` seconds."""
        self.last, self.in_view = time, True
        self._locate(time, self.seen if seen is self._sighting else self.outlined(seen))
        self._sighting = seen
        self.seen_for += step
        self._joker_for += step if seen.joker else 0
        self.whole |= seen.whole
        self.ambiguous |= seen.ambiguous
        if seen.card:
            if not self.certain:  # What was seen of it long before may have been another card's edge.
                self.first = max(self.first, time - tuning.PATIENCE)
            self.last_sure = time
        if time - self.first < tuning.CARRIED_WITHIN:
            self._watch_entrance(time, seen)
        if self._traded:
            self._check_trade(*self._traded)
        if not self.read:
            self._learn_name(step, seen)

    def _locate(self, time: float, place: SeenCard) -> None:
        latest = self.stays[-1]
        if place is self.seen or place.shift(latest.anchor) <= tuning.STILL:
            latest.until = time
            if place is not self.seen and (not latest.restful or place.shift(self.seen) <= tuning.ON_ITS_SPOT):
                latest.place = place  # Unless it may be leaving.
        else:
            latest = Stay(place, place, time, time)
            self.stays = [*(stay for stay in self.stays if stay.restful), latest]
            del self.stays[1 : -tuning.REMEMBERED]
        self._longest = max(latest, self._longest, key=lambda stay: stay.duration)
        self.stay = latest if len(self.stays) == 1 or latest.restful else self.stays[-2]
        self.place, self.seen = self.stay.place, place

    def depart(self) -> None:
        """It has gone. If it never rested, its place is where it lingered, and not where it left the picture."""
        self.in_view = False
        if not self.stay.restful:
            self.stays, self.stay, self.place = [self._longest], self._longest, self._longest.place

    def outlined(self, seen: SeenCard) -> SeenCard:
        """An outline that hangs from one index is a guess. While that index stays put, the whole card's still holds."""
        if seen.whole:
            self._in_full = seen
        elif self._in_full and seen.index_shift(self._in_full) < tuning.ON_ITS_SPOT:
            return replace(seen, quad=self._in_full.quad)
        elif self._in_full and seen.indices and seen.shift(self._in_full) > tuning.SAME_PLACE:
            self._in_full = None  # It has moved, and its other index may yet come to lie where this one was.
        return seen

    def _watch_entrance(self, time: float, seen: SeenCard) -> None:
        in_place = self.stays[-1].anchor is self.entrance
        more_in_view = in_place and _exposure(seen) > self._exposure
        if more_in_view or (self.from_under and not self.whole):
            self.uncovering, self._exposure = time - self.first, _exposure(seen)
        if seen.shift(self._passing.anchor) > tuning.ON_ITS_SPOT:
            self._passing = Stay(seen, seen, time, time)
        elif time - self._passing.since > tuning.PATIENCE:
            self.neighbours = {}  # It has arrived. Whatever moves it now did not bring it.
        if self.neighbours and seen.shift(self.entrance) > tuning.SAME_PLACE:
            own = _move(self.entrance, seen)
            earlier = (
                other
                for other in self.neighbours
                if other.last == time and other.certain and other.first < self.first - tuning.TOGETHER
            )
            moves = [_drift(self.neighbours[other], other.seen) for other in earlier]
            self.carried, self.neighbours = any(abs(move - own) < 0.5 * abs(own) for move in moves), {}

    def _learn_name(self, step: float, seen: SeenCard) -> None:
        weight = step * (tuning.DOUBT + seen.confidence)
        self._weight += weight
        share = weight / self._weight
        self._belief = [old + share * (new - old) for old, new in zip(self._belief, _probabilities(seen))]
        # A model that gives no probabilities has no calibrated confidence either, and is taken at its word.
        if seen.card and (seen.confidence >= tuning.SURE or not seen.probabilities):
            self._sure[seen.card] += step
            if self._sure[seen.card] >= tuning.NAMED_AFTER:
                self.read = seen.card

    def trade_names(self, other: Visit) -> None:
        """Swap two slots in secret. That holds until the assistant swaps the cards themselves."""
        self.named, other.named = other.card, self.card
        self._traded = other, _move(self.place, other.place)

    def _check_trade(self, other: Visit, offset: complex) -> None:
        changed_sides = (_move(self.place, other.place) * offset.conjugate()).real < 0
        if other.in_view and changed_sides and not self.place.overlaps(other.place):
            self.named, other.named, self._traded = other.card, self.card, None

    def settle_v(self, rank: int) -> None:
        """Name a card that was plainly a V, now that the deck's language is known."""
        self.read = max((card for card in DECK if card.rank == rank), key=self.chance)


def _probabilities(seen: SeenCard) -> tuple[float, ...]:
    return seen.probabilities or (tuple(map(seen.chance, DECK)) if seen.card else _FLAT)


def _exposure(seen: SeenCard) -> int:
    """From 0 to 3: one for its face, and one for each long side that shows an index."""
    across = complex(*seen.quad[1]) - complex(*seen.quad[0])
    sides = {((complex(*index) - complex(*seen.centre)) * across.conjugate()).real > 0 for index in seen.indices}
    return seen.whole + len(sides)


def _move(before: SeenCard, after: SeenCard) -> complex:
    return complex(*after.centre) - complex(*before.centre)


def _drift(before: SeenCard, after: SeenCard) -> complex:
    """A card's move, by its index if it is partly covered, since its outline is then a guess."""
    moves = [complex(*there) - complex(*here) for here in before.indices for there in after.indices]
    return min(moves, key=abs) if moves and not (before.whole and after.whole) else _move(before, after)
