"""One physical card through time, and the evidence for its name. Distances are in card heights, times in seconds."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from fifthcard.core.cards import DECK, Card
from fifthcard.vision.recognition.sightings import PLACES, SeenCard

FLASH = 0.149
"""A card in view for less than this was not shown."""

GAP = 0.31
"""The longest dropout within one appearance."""

STILL = 0.12
"""A card that has moved less than this is in the same place."""

_EVIDENCE = 0.095  # Seconds of sure readings that name a card.
_WINDOW = 0.65
_TWIN_SPAN = 0.199
_RESEMBLES, _POSSIBLE = 0.1, 0.002


class Glimpse(NamedTuple):
    """A sure name that went by too quickly to count or, without a name, something that may have been a card."""

    time: float
    card: Card | None
    repeated: bool
    look: SeenCard | None = None  # Its face, if that was seen.


class _Vote(NamedTuple):
    """One reading, which stands for the ``step`` seconds since the last look."""

    time: float
    step: float
    card: Card
    weight: float


class Track:
    """One card, from its first sighting on.

    Attributes:
        name: Set once the evidence suffices.
        plain: It has been held still, or in view for long, and so counts as shown even without a name.
        initial: It was already lying there when the source began.
        sliver: It may be only the half-covered corner of an earlier card, in a pile or a fan.
        twin: The look-alike whose place it took from one frame to the next.
        returned: When it last came into view.
        travel: The farthest that it has been from where it was first seen.
        set_off: When it first left that place.
        rest: Where it last stood still, since ``rest_since``.
        beside: The cards in view when it appeared, each as it lay then.
        emerged: For a card at first partly covered: how long its indices took to come into view, without its moving.
    """

    def __init__(self, time: float, seen: SeenCard, initial: bool) -> None:
        self.first = self.last = self.rest_since = self.returned = time
        self.start = self.latest = self.rest = seen
        self.name: Card | None = None
        self.initial, self.plain, self.ambiguous, self.sliver = initial, False, False, False
        self.twin: Track | None = None
        self.travel = self.emerged = 0.0
        self.set_off = math.inf
        self.beside: dict[Track, SeenCard] = {}
        self.companions: set[Track] = set()
        self.looks = 0
        self._votes: list[_Vote] = []
        self._sure: Counter[Card] = Counter()
        self._probabilities, self._probabilities_count = [0.0] * len(DECK), 0
        self._plain_at: SeenCard | None = None
        self._strayed, self._most_indices = False, len(seen.indices)

    @property
    def shown(self) -> bool:
        return self.name is not None or self.plain

    @property
    def claim(self) -> Card | None:
        """Its name, or the name that at least half of its sightings so far were sure of."""
        if self.name or not self._sure:
            return self.name
        card, count = self._sure.most_common(1)[0]
        return card if 2 * count >= self.looks or not self.plain else None

    @property
    def sure_looks(self) -> int:
        return max(self._sure.values(), default=0)

    def other_names(self, least: int) -> list[Glimpse]:
        """Hand over the names other than its own that at least so many sightings were sure of."""
        sure, self._sure = self._sure, Counter()
        return [Glimpse(self.first, card, n > 1) for card, n in sure.items() if card != self.name and n >= least]

    def chance(self, card: Card) -> float:
        """The probability that it is this card, from its sightings without a name; never quite 0."""
        mean = (
            self._probabilities[PLACES[card]] / self._probabilities_count
            if self._probabilities_count
            else 1 / len(DECK)
        )
        return 0.95 * mean + 0.05 / len(DECK)

    def add(self, time: float, step: float, seen: SeenCard, fresh: bool) -> None:
        moved = seen.shift(self.start)
        if time - self.last > GAP:
            self.returned = time
        self.last, self.latest, self.travel = time, seen, max(self.travel, moved)
        if seen.shift(self.rest) > STILL:
            self.rest, self.rest_since = seen, time
        if moved > STILL:
            self.set_off = min(self.set_off, time)
        self.initial |= seen.unchanged and not self.shown and self.travel < 0.3
        if moved > 0.3 and time - self.first < 0.5:
            self.initial = False
        if not self.start.whole and self.travel < STILL and len(seen.indices) > self._most_indices:
            self.emerged, self._most_indices = time - self.first, len(seen.indices)
        if self.name:
            return
        self._strayed |= self._plain_at is not None and seen.shift(self._plain_at) > 0.3
        span = time - self.first
        if fresh:
            self._weigh(time, seen, step)
        lead = self._votes[-1].card if self._votes else None
        if lead and span >= (_TWIN_SPAN if self.twin else FLASH) and self._proven(time, lead):
            self.name, self.sliver = lead, False
        held = time - self.rest_since >= FLASH and self.looks > 1
        self.sliver &= not seen.whole and self.sure_looks < 3
        if not self.plain and not self.sliver and (span >= 0.6 or (held and not self.twin)):
            self.plain, self._plain_at = True, seen

    def _proven(self, time: float, card: Card) -> bool:
        """Whether recent readings say this card often enough, steadily enough and without rivals."""
        votes = [vote for vote in self._votes if vote.card == card]
        support = sum(vote.weight * vote.step for vote in votes)
        if support < _EVIDENCE or support < 0.8 * sum(vote.weight * vote.step for vote in self._votes):
            return False
        if any(other != card and count > 1 for other, count in self._sure.items()):
            votes = [vote for vote in votes if vote.weight == 1]
        covered = sum(vote.step for vote in votes)
        return len(votes) > 1 and covered > 0.135 and covered > 0.55 * (time - votes[0].time + votes[0].step)

    def _weigh(self, time: float, seen: SeenCard, step: float) -> None:
        self.looks += 1
        self.ambiguous |= seen.ambiguous
        if seen.card:
            self._sure[seen.card] += 1
        if seen.card and convincing(seen):
            weight = 1.0 if seen.confidence >= 0.98 else 0.4
            self._votes = [vote for vote in self._votes if time - vote.time < _WINDOW]
            self._votes.append(_Vote(time, step, seen.card, weight))
        if not self._strayed:
            self._probabilities = [total + seen.chance(card) for total, card in zip(self._probabilities, DECK)]
            self._probabilities_count += 1

    def on_table(self, in_view: Iterable["Track"]) -> bool:
        """Whether a card that was beside this one, other than scenery, is still there, as on a table."""
        return any(
            o in self.companions and o.initial <= self.initial and not o.latest.overlaps(self.latest) for o in in_view
        )

    def fits(self, time: float, seen: SeenCard, on_table: bool) -> bool:
        """Whether a sighting that does not bear this track's name may still be of it."""
        gap, distance = time - self.last, seen.distance(self.latest)
        in_place, recent = seen.shift(self.latest) < STILL, gap <= GAP
        if claim := self.claim:
            if seen.card and not self.shown:  # Two names for one card, which its votes must settle.
                return alike(seen.card, claim) and gap < 0.11 and distance < 0.5
            chance = 0.0 if seen.card else seen.chance(claim)
            if in_place and not seen.card and (gap < 0.11 or on_table) and chance >= _POSSIBLE:
                return True
            return chance >= _RESEMBLES and (in_place or (recent and distance < 1.3))
        if not in_place and not 0.6 < seen.height / self.latest.height < 1.67:
            return False
        if not self.plain:
            return recent and distance < (1.3 if self.last - self.rest_since < 0.06 and gap < FLASH else 0.5)
        # An unreadable card still has a look, and another card must not inherit its slot.
        chances = [self.chance(card) for card in DECK]
        if sum(own * seen.chance(card) for own, card in zip(chances, DECK)) < 0.1 * sum(own * own for own in chances):
            return False
        if seen.card is None:
            return (recent and distance < 0.7) or (on_table and distance < 0.2)
        chance = self.chance(seen.card)
        if chance >= _RESEMBLES and recent and distance < 1.3:
            return True
        return chance >= _POSSIBLE and distance < 0.25 and not self._strayed and (gap < FLASH or on_table)

    def settle_v(self, rank: int) -> None:
        """Name a card that was plainly a V, now that the deck's language is known."""
        card = max((Card(rank, suit) for suit in "CDHS"), key=self.chance)
        if self.chance(card) > 0.4:
            self.name = card


def convincing(seen: SeenCard) -> bool:
    """Whether a reading counts towards a name.

    Looking again at the same card repeats the same mistake, so time cannot make up for much doubt. A model that gives
    no probabilities has no calibrated confidence either, and is taken at its word.
    """
    return seen.card is not None and (seen.confidence >= 0.97 or not seen.probabilities)


def alike(one: Card, other: Card) -> bool:
    return one.rank == other.rank or one.suit == other.suit
