"""The trick's logic: times, views and commands in, events out. No pixels and no clock."""

from fifthcard.core.cards import DECK, SUITS, Card
from fifthcard.core.conventions import Convention
from fifthcard.core.explanations import other_readings
from fifthcard.core.reasons import WORDS, Code
from fifthcard.vision.recognition.rows import reads_backwards
from fifthcard.vision.recognition.sightings import View
from fifthcard.vision.trick.events import Command, Event
from fifthcard.vision.trick.lineup import Lineup, in_view, line_up, one_out, stand_in, taking_part
from fifthcard.vision.trick.track import Track
from fifthcard.vision.trick.tracker import Tracker

ENDS_AFTER = 3.0
ABANDONED_AFTER = 15.0
_CROWD_CLEARS_AFTER = 1.0
_AFRESH_AFTER = 0.7
_PATIENCE = 0.5  # How long a card that is in view may stay unread before its slot says so.


class Performance:
    """Follows one trick after another.

    Args:
        on_cue: Hold each answer back from the audience until the ``cue`` command.
    """

    def __init__(self, convention: Convention, on_cue: bool = False) -> None:
        self._convention, self._on_cue = convention, on_cue
        self._tracker = Tracker()
        self._reversed, self._mirrored = False, False
        self._scenery: set[Track] = set()
        self._dismissed: dict[Track, float] = {}  # With the last time at which each was known to be there.
        self._answer: Event | None = None
        self._uncued = self._awaiting_fifth = False
        self._last_card_at = 0.0
        self._begin()

    def _begin(self) -> None:
        self._slots: list[Card | None] = []
        self._lineup = Lineup([])
        self._solved = False
        self._withheld: str | None = None
        self._asked_at: float | None = None
        self._late_fifth: Card | None = None
        self._accounted: set[Track] = set()

    def naming(self, time: float) -> bool:
        return self._tracker.naming(time)

    def update(self, time: float, view: View, fresh: bool = True) -> list[Event]:
        """Take the cards seen at this time. ``fresh`` is False when the last view is repeated for a still picture."""
        self._mirrored = view.mirrored
        self._tracker.update(time, view, fresh)
        self._forget(time, view)
        return self._advance(time)

    def command(self, time: float, command: Command) -> list[Event]:
        if command == "cue":
            due, self._uncued = self._uncued, False
            return [Event("cue", time)] if due else []
        if command == "reverse":
            self._reversed = not self._reversed
            side = "right" if reads_backwards(self._convention.order, self._reversed) else "left"
            events = [Event("hint", time, reason=f"rows now read from the {side}")]
            if self._solved and self._lineup.by_position:
                events += self._conclude(time, Lineup(self._lineup.tracks[::-1], True))
            return events
        self._answer, self._uncued, self._awaiting_fifth = None, False, False
        if command == "new" or not self._lineup.tracks:
            self._dismissed.update({track: track.last for track in self._tracker.tracks})
            self._begin()
            return [Event("reset", time, reason="new trick")]
        *kept, last = self._lineup.tracks
        extras = self._accounted.difference(kept)
        self._dismissed.update({track: track.last for track in (last, *extras) if track in self._tracker.tracks})
        self._solved, self._withheld, self._asked_at, self._accounted = False, None, None, set()
        self._lineup = Lineup(kept)
        return self._announce(time, kept[:4])

    def _forget(self, time: float, view: View) -> None:
        for track, there in list(self._dismissed.items()):
            # A card under another is still there.
            if track.last == time or any(
                seen.distance(track.latest) < 0.3 for seen in view.cards if time - there < 0.2
            ):
                self._dismissed[track] = time
            elif time - there > _AFRESH_AFTER and track in self._tracker.tracks:
                self._tracker.drop(track)
        for track in [t for t in self._tracker.tracks if t.initial and t not in self._lineup.tracks]:
            if time - track.last > ABANDONED_AFTER:
                self._tracker.drop(track)
        alive = set(self._tracker.tracks)
        self._scenery &= alive
        self._dismissed = {track: there for track, there in self._dismissed.items() if track in alive}

    def _candidates(self) -> list[Track]:
        return [track for track in self._tracker.tracks if track not in self._dismissed]

    def _advance(self, time: float) -> list[Event]:
        shown = [track for track in self._candidates() if track.shown and track not in self._scenery]
        newcomers = [track for track in shown if not track.initial]
        events = self._check_fifth(time, newcomers)
        if self._solved:
            members = [*self._lineup.tracks, *newcomers]
        else:
            newcomers = [track for track in newcomers if track not in self._dismissed]
            members = taking_part([track for track in shown if track.initial], newcomers, time) + newcomers
            events += self._follow(time, members)
        if not members:
            return events
        self._last_card_at = max(self._last_card_at, *(track.last for track in members))
        return events + self._end(time, members)

    def _check_fifth(self, time: float, newcomers: list[Track]) -> list[Event]:
        answer, events = self._answer, []
        if answer is None or answer.shown is None:
            return []
        for track in newcomers:
            if track.name is None or track in self._accounted:
                continue
            if track.name == answer.hidden and self._awaiting_fifth:
                self._awaiting_fifth = False
                events.append(Event("confirmed", time, card=track.name))
                if not self._solved:
                    self._dismissed[track] = time
                    self._late_fifth = track.name
            elif self._solved:
                reason = other_readings(answer.shown, track.name, self._convention) or None
                events.append(Event("differs", time, card=track.name, hidden=answer.hidden, reason=reason))
            if self._solved:
                self._accounted.add(track)
        return events

    def _follow(self, time: float, members: list[Track]) -> list[Event]:
        backwards = reads_backwards(self._convention.order, self._mirrored) != self._reversed
        crowd = sum(in_view(track, time) for track in members)
        if crowd <= 4:
            members = self._refill(members)
        self._lineup = lineup = line_up(members, time, self._convention.order, backwards)
        others = [track for track in self._candidates() if track not in members and in_view(track, time)]
        # Whatever has only just appeared may yet prove to be a card that belongs before, or among, these.
        began = min((track.first for track in members), default=time)
        newest = max((track.first for track in members), default=time)
        waiting = any(
            not track.shown and time - track.first < 0.35 and track.looks > (track.first > newest) for track in others
        )
        waiting |= any(not t.name and time - t.first < _PATIENCE and in_view(t, time) for t in members)
        if waiting:
            return []
        events = self._announce(time, lineup.tracks[:4]) if len(members) <= 4 or not self._withheld else []
        unread = [at for at, track in enumerate(lineup.tracks, 1) if not track.name]
        crowd += (
            sum(track.shown and track.set_off > began and track.travel > 0.6 for track in others)
            if len(members) >= 4
            else 0
        )
        problem = None
        if crowd > 4 or len(members) - len(unread) > 4:
            problem = "more than four cards: clear the view and show four"
        elif len(members) >= 4 and any(track.ambiguous and not track.name for track in members):
            problem = WORDS[Code.AMBIGUOUS_LETTER]
        elif len(members) > 4 and len(unread) == 1:
            problem = f"not sure which was card {unread[0]}: take the cards away and show it once more"
            if time - max(track.last for track in members) > _AFRESH_AFTER:
                self._asked_at = time
        elif len(members) >= 4 and unread:
            problem = f"show card {unread[0]} again" if len(unread) == 1 else "cards could not be read: start again"
        elif len(members) == 4 and lineup.settled:
            problem = lineup.problem or one_out(lineup, self._passed_over(lineup.tracks), self._convention)
            if not problem:
                return events + self._conclude(time, lineup)
        extra = lineup.tracks[-1].name if crowd <= 4 < len(members) and not unread else None
        if problem and (problem != self._withheld or (extra and lineup.tracks[-1] not in self._accounted)):
            events.append(Event("withheld", time, card=extra, reason=problem))
            self._accounted.update(lineup.tracks[4:] if extra else ())
        self._withheld = problem or (self._withheld if len(members) >= 4 else None)
        return events

    def _refill(self, members: list[Track]) -> list[Track]:
        """Let a card shown again take the place in time of the unreadable one that it was."""
        members = sorted(members, key=lambda track: track.first)
        if again := stand_in(members, self._convention, self._asked_at):
            unread = next(track for track in members if not track.name)
            again.first, again.initial, again.beside = unread.first, unread.initial, {}
            self._tracker.drop(unread)
            members.remove(unread)
        return members

    def _passed_over(self, tracks: list[Track]) -> list[tuple[Card | None, int, bool]]:
        """Cards that took no slot: each with the slot that it might have taken, and whether it has since gone."""
        start = tracks[0].first
        glimpses = [glimpse for glimpse in self._tracker.glimpses if glimpse.time > start - ENDS_AFTER]
        if len(glimpses) > 2:  # Noise, of which only what was read more than once is worth a thought.
            glimpses = [glimpse for glimpse in glimpses if glimpse.repeated]
        if sum(glimpse.time <= start for glimpse in glimpses) > 3:  # A shuffle.
            glimpses = [glimpse for glimpse in glimpses if glimpse.time > start]
        found = [
            (card, at, card is not None)
            for when, card, *_ in glimpses
            for at in {sum(track.first < when for track in tracks), sum(track.returned < when for track in tracks)}
        ]
        # Any unknown card could be the key to any fifth card, so that suspicion needs a face, which tells the suit.
        for when, _, _, look in glimpses:
            if look and 0.7 < look.height / tracks[0].rest.height < 1.4:
                suits = [suit for suit in SUITS if sum(look.chance(Card(rank, suit)) for rank in range(1, 14)) > 0.2]
                found += [(card, sum(t.first < when for t in tracks), False) for card in DECK if card.suit in suits]
        found += [(self._late_fifth, 0, False)] if self._late_fifth else []
        for track in self._candidates():
            if track.shown and track not in tracks:
                slots = 4 if track.travel > 0.6 else 0 if track in self._scenery else 1
                found += [
                    (track.name, at, bool(track.name) and not in_view(track, tracks[3].last)) for at in range(slots)
                ]
        return found

    def _announce(self, time: float, tracks: list[Track]) -> list[Event]:
        """The events that bring every display's slots up to date."""
        events, slots = [], [track.name for track in tracks]
        for at, (track, slot) in enumerate(zip(tracks, slots)):
            if self._slots[at : at + 1] != [slot]:
                reason = (
                    WORDS[Code.AMBIGUOUS_LETTER]
                    if track.ambiguous
                    else "could not be read; show it again after the fourth card"
                )
                kind = Event("card", time, track.name, at + 1)
                events.append(kind if track.name else Event("unreadable", time, position=at + 1, reason=reason))
        events += [Event("removed", time, position=at) for at in range(len(self._slots), len(slots), -1)]
        self._slots = slots
        if events:
            self._answer, self._uncued = None, False
        return events

    def _conclude(self, time: float, lineup: Lineup) -> list[Event]:
        events = self._announce(time, lineup.tracks)
        self._lineup, self._solved = lineup, True
        self._accounted.update(lineup.tracks)
        self._scenery.update(track for track in self._tracker.tracks if track.initial and track not in lineup.tracks)
        shown = tuple(track.name for track in lineup.tracks if track.name)
        if (hidden := self._convention.hidden(shown)) is None:
            return [*events, Event("withheld", time, shown=shown, reason=WORDS[Code.IMPOSSIBLE_ROW])]
        self._answer = Event("reveal", time, shown=shown, hidden=hidden, held=self._on_cue or None)
        self._uncued, self._awaiting_fifth = self._on_cue, True
        return [*events, self._answer]

    def _end(self, time: float, members: list[Track]) -> list[Event]:
        named = sum(track.name is not None for track in members)
        limit = ENDS_AFTER if self._solved or named == len(members) == 4 else ABANDONED_AFTER
        if not self._solved and (named > 4 or len(members) > 5):
            limit = _CROWD_CLEARS_AFTER
        if time - self._last_card_at < limit:
            return []
        for track in set(members).intersection(self._tracker.tracks):
            self._tracker.drop(track)
        hidden = self._answer.hidden if self._answer else None
        reason = "trick over" if self._solved else f"no cards for {limit:.0f} s"
        self._tracker.glimpses.clear()
        self._begin()
        return [Event("reset", time, hidden=hidden, reason=reason)]
