"""Matches each picture's cards to tracks.

A deck holds each card once, so a sure name identifies a track. Position identifies only what has no name yet.
"""

from dataclasses import replace

from fifthcard.core.cards import Card
from fifthcard.vision.recognition.sightings import SeenCard, View
from fifthcard.vision.trick.track import FLASH, GAP, STILL, Glimpse, Track, alike, convincing

_OPENING = 0.25  # A card seen within these first seconds was there from the start.


class Tracker:
    """Follows every card in view.

    Attributes:
        tracks: In order of first sighting.
        glimpses: The last few things that took no slot.
    """

    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.glimpses: list[Glimpse] = []
        self._began: float | None = None
        self._last_look = 0.0
        self._shadows: dict[bool, tuple[float, float, bool]] = {}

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

    def naming(self, time: float) -> bool:
        """Whether a card in view is close to being named, or new and without a name, so that every frame counts."""
        latest = (track for track in self.tracks if not track.name and track.last >= self._last_look)
        return any(convincing(track.latest) or time - track.returned < 0.7 for track in latest)

    def _note_shadows(self, time: float, view: View, matched: dict[Track, SeenCard]) -> None:
        """Remember when something card-like lingered that no sure card accounts for."""
        sure = [seen for seen in view.cards if seen.card]
        unread = [(track, seen) for track, seen in matched.items() if not seen.card]
        unlike = [seen for t, seen in unread if t.sliver or (t.name and (seen.whole or seen.chance(t.name) < 0.2))]
        shadows = [seen for seen in (*view.faint, *unlike) if all(seen.distance(card) > 0.3 for card in sure)]
        faces = [seen for seen in shadows if seen.whole and seen in view.faint]
        for is_face in [False] * bool(shadows) + [True] * bool(faces):
            since, last, noted = self._shadows.get(is_face, (time, time, False))
            since, noted = (since, noted) if time - last <= GAP else (time, False)
            self._shadows[is_face] = since, time, noted or time - since >= FLASH
            if time - since >= FLASH and not noted:
                look = max(faces, key=lambda seen: seen.height) if is_face else None
                self.glimpses = [*self.glimpses[-30:], Glimpse(since, None, True, look)]

    def _match_names(self, cards: tuple[SeenCard, ...]) -> tuple[dict[Track, SeenCard], list[SeenCard]]:
        owners = {track.claim: track for track in sorted(self.tracks, key=lambda track: track.name is not None)}
        matched, rest, named = {}, [], dict[Card, SeenCard]()
        for seen in sorted(cards, key=lambda seen: -seen.confidence):
            if seen.card in named:  # One of the two is misread, or from another deck.
                if seen.distance(named[seen.card]) > 0.5:
                    rest.append(replace(seen, card=None, confidence=0.0, probabilities=()))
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
        spot = (other for other, seen in rivals if seen.shift(track.latest) < STILL and time - track.last <= GAP)
        return any(other.first < track.last and (other.name or other.sure_looks > track.sure_looks) for other in spot)
    return any(other.name and other.first < track.first and track.fits(time, seen, False) for other, seen in rivals)


def _twins(time: float, old: Track, seen: SeenCard) -> bool:
    """Whether a new name has replaced a look-alike on the very spot, as a misreading does."""
    if not (old.claim and old.latest.card and seen.card and time - old.last <= GAP and seen.shift(old.latest) < STILL):
        return False
    return alike(seen.card, old.claim)
