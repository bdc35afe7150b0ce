"""Follows physical cards through time and adds up the evidence for their names.

A deck holds each card once, so a sure name identifies a track. Position identifies only what has no name yet.
Distances are in card heights and times in seconds.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from fifthcard.core.cards import DECK, Card
from fifthcard.vision.sightings import PLACES, SeenCard, View

FLASH = 0.149
"""A card in view for less than this was not shown."""

GAP = 0.31
"""The longest dropout within one appearance."""

_OPENING = 0.25
_EVIDENCE = 0.095  # Seconds of sure readings that name a card.
_WINDOW = 0.65
_TWIN_SPAN = 0.199
_STILL = 0.12
_RESEMBLES, _POSSIBLE = 0.1, 0.002


class Glimpse(NamedTuple):
    """A sure name that went by too quickly to count or, without a name, something that may have been a card."""

    time: float
    card: Card | None
    repeated: bool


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
        self._odds, self._odds_count = [0.0] * len(DECK), 0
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
        mean = self._odds[PLACES[card]] / self._odds_count if self._odds_count else 1 / len(DECK)
        return 0.95 * mean + 0.05 / len(DECK)

    def add(self, time: float, step: float, seen: SeenCard, fresh: bool) -> None:
        moved = seen.shift(self.start)
        if time - self.last > GAP:
            self.returned = time
        self.last, self.latest, self.travel = time, seen, max(self.travel, moved)
        if seen.shift(self.rest) > _STILL:
            self.rest, self.rest_since = seen, time
        if moved > _STILL:
            self.set_off = min(self.set_off, time)
        self.initial |= seen.unchanged and not self.shown and self.travel < 0.3
        if moved > 0.3 and time - self.first < 0.5:
            self.initial = False
        if not self.start.whole and self.travel < _STILL and len(seen.indices) > self._most_indices:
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
        # Looking again at the same card repeats the same mistake, so time cannot make up for much doubt.
        if seen.card and (seen.confidence >= 0.97 or not seen.odds):
            weight = 1.0 if seen.confidence >= 0.98 else 0.4
            self._votes = [vote for vote in self._votes if time - vote.time < _WINDOW]
            self._votes.append(_Vote(time, step, seen.card, weight))
        if not self._strayed:
            self._odds = [total + seen.chance(card) for total, card in zip(self._odds, DECK)]
            self._odds_count += 1

    def on_table(self, in_view: Iterable["Track"]) -> bool:
        """Whether a card that was beside this one, other than scenery, is still there, as on a table."""
        return any(
            o in self.companions and o.initial <= self.initial and o.latest.distance(self.latest) > 0.55
            for o in in_view
        )

    def fits(self, time: float, seen: SeenCard, on_table: bool) -> bool:
        """Whether a sighting that does not bear this track's name may still be of it."""
        gap, distance = time - self.last, seen.distance(self.latest)
        in_place, recent = seen.shift(self.latest) < _STILL, gap <= GAP
        if claim := self.claim:
            if seen.card and not self.shown:  # Two names for one card, which its votes must settle.
                return _alike(seen.card, claim) and gap < 0.11 and distance < 0.5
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


class Tracker:
    """Attributes:
    tracks: In order of first sighting.
    glimpses: The last few things that took no slot.
    """

    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.glimpses: list[Glimpse] = []
        self._began: float | None = None
        self._last_look = 0.0
        self._shadow: tuple[float, float] | None = None

    def update(self, time: float, view: View, fresh: bool = True) -> None:
        """Take one picture's cards. ``fresh`` is False for a repeat of the last view, which is no new evidence."""
        if self._began is None:
            self._began, self._last_look = time, time - 1 / 30
        step = min(time - self._last_look, 0.1)
        self._last_look = time if fresh else self._last_look
        matched, rest = self._match_names(view.cards)
        by_name = dict(matched)
        options = [
            (seen.distance(track.latest) + time - track.last, number, at)
            for at, track in enumerate(self.tracks)
            for number, seen in enumerate(rest)
            if track not in matched and track.fits(time, seen, track.on_table(by_name))
        ]
        unmatched = dict(enumerate(rest))
        for _, number, at in sorted(options):
            if number in unmatched and self.tracks[at] not in matched:
                matched[self.tracks[at]] = unmatched.pop(number)
        beside = dict(matched)
        for seen in unmatched.values():
            track = Track(time, seen, seen.unchanged or time - self._began <= _OPENING)
            track.beside = beside
            track.sliver = any(old.name and seen.distance(old.latest) < 0.45 for old in self.tracks)
            track.twin = next((old for old in self.tracks if old not in matched and _twins(time, old, seen)), None)
            self.tracks.append(track)
            matched[track] = seen
        for track, seen in matched.items():
            track.add(time, step, seen, fresh)
            track.companions.update(other for other in matched if other.shown and other is not track)
        self._tidy(time, view, by_name)
        self._note_shadows(time, view, matched)

    def curious(self, time: float) -> bool:
        """Whether a card in view is close to being named, or new and without a name, so that every frame counts."""
        latest = (track for track in self.tracks if not track.name and track.last >= self._last_look)
        return any(track.latest.card or time - track.returned < 0.7 for track in latest)

    def _note_shadows(self, time: float, view: View, matched: dict[Track, SeenCard]) -> None:
        """Remember when something card-like lingered that no sure card accounts for."""
        sure = [seen for seen in view.cards if seen.card]
        unread = [(track, seen) for track, seen in matched.items() if not seen.card]
        unlike = [seen for t, seen in unread if t.sliver or (t.name and (seen.whole or seen.chance(t.name) < 0.2))]
        if any(all(seen.distance(card) > 0.3 for card in sure) for seen in (*view.faint, *unlike)):
            since = self._shadow[0] if self._shadow and time - self._shadow[1] <= GAP else time
            self._shadow = since, time
            if time - since >= FLASH and Glimpse(since, None, True) not in self.glimpses:
                self.glimpses.append(Glimpse(since, None, True))

    def _match_names(self, cards: tuple[SeenCard, ...]) -> tuple[dict[Track, SeenCard], list[SeenCard]]:
        owners = {track.claim: track for track in sorted(self.tracks, key=lambda track: track.name is not None)}
        matched, rest, named = {}, [], dict[Card, SeenCard]()
        for seen in sorted(cards, key=lambda seen: -seen.confidence):
            if seen.card in named:  # One of the two is misread, or from another deck.
                if seen.distance(named[seen.card]) > 0.5:
                    rest.append(replace(seen, card=None, confidence=0.0, odds=()))
                continue
            if seen.card:
                named[seen.card] = seen
            owner = owners.get(seen.card) if seen.card else None
            if owner and (owner.name or seen.distance(owner.latest) < 1.5):
                matched[owner] = seen
            else:
                rest.append(seen)
        return matched, rest

    def _tidy(self, time: float, view: View, by_name: dict[Track, SeenCard]) -> None:
        names: set[Card] = set()
        for track in list(self.tracks):
            if track.ambiguous and not track.name and view.v_rank:
                track.settle_v(view.v_rank)
            if track.name and (old := track.twin):
                track.twin = None
                # Among cards that lie on a table, nothing was swapped: this is a better reading of the same card.
                if old in self.tracks and 0 < track.first - old.last < FLASH and old.on_table(by_name):
                    track.first, track.initial, track.beside = old.first, old.initial, old.beside
                    self.drop(old)
            rivals = [(other, seen) for other, seen in by_name.items() if other not in track.companions]
            gone = not track.name and track.last < time and _explained(time, track, rivals)
            if gone or track.name:
                self.glimpses = [*self.glimpses[-30:], *track.other_names(1 if time - track.last > GAP else 2)]
            if track in self.tracks and (gone or track.name in names):
                self.drop(track)
            elif track.name:
                names.add(track.name)

    def drop(self, track: Track) -> None:
        self.tracks.remove(track)
        track.beside, track.companions = {}, set()
        for other in self.tracks:
            other.companions.discard(track)


def _explained(time: float, track: Track, rivals: list[tuple[Track, SeenCard]]) -> bool:
    """Whether a nameless track that is out of sight was a flash, or a poor reading of one of these other cards."""
    if not track.plain and time - track.last > (GAP if track.looks > 1 or track.claim else FLASH):
        return True
    if track.claim:
        spot = (other for other, seen in rivals if seen.shift(track.latest) < _STILL and time - track.last <= GAP)
        return any(other.first < track.last and (other.name or other.sure_looks > track.sure_looks) for other in spot)
    return any(other.name and other.first < track.first and track.fits(time, seen, False) for other, seen in rivals)


def _twins(time: float, old: Track, seen: SeenCard) -> bool:
    """Whether a new name has replaced a look-alike on the very spot, as a misreading does."""
    if not (old.claim and old.latest.card and seen.card and time - old.last <= GAP and seen.shift(old.latest) < _STILL):
        return False
    return _alike(seen.card, old.claim)


def _alike(one: Card, other: Card) -> bool:
    return one.rank == other.rank or one.suit == other.suit
