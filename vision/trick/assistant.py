"""The other role: sees five cards, and says which to hide and how to order the rest."""

from fifthcard.core.conventions import Convention, encode
from fifthcard.vision.recognition.sightings import View
from fifthcard.vision.trick.events import Command, Event
from fifthcard.vision.trick.performance import ENDS_AFTER
from fifthcard.vision.trick.tracker import Tracker

_SETTLE = 0.4


class Assistant:
    """Takes the five cards together or one at a time. A clear view ends the hand."""

    def __init__(self, convention: Convention) -> None:
        self._convention, self._tracker = convention, Tracker()
        self._said: Event | None = None

    def naming(self, time: float) -> bool:
        return self._tracker.naming(time)

    def command(self, time: float, command: Command) -> list[Event]:
        if command not in ("new", "undo"):
            return []
        self._tracker, self._said = Tracker(), None
        return [Event("reset", time, reason="new hand")]

    def update(self, time: float, view: View, fresh: bool = True) -> list[Event]:
        self._tracker.update(time, view, fresh)
        for track in [t for t in self._tracker.tracks if not t.name and time - t.last > 1]:
            self._tracker.drop(track)
        shown = [track for track in self._tracker.tracks if track.shown]
        if shown and time - max(track.last for track in shown) > ENDS_AFTER:
            return self.command(time, "new")
        if len(shown) < 5 or time - max(track.first for track in shown) < _SETTLE:
            return []
        names = [track.name for track in shown if track.name]
        if self._said and self._said.shown:
            return []
        if len(names) == len(shown) == 5:
            row, hidden = encode(names, self._convention)
            event = Event("layout", time, shown=row, hidden=hidden)
        else:
            event = Event(
                "withheld", time, reason="more than five cards" if len(shown) > 5 else "a card cannot be read"
            )
        repeated, self._said = self._said and self._said.reason == event.reason, event
        return [] if repeated else [event]
