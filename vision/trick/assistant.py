"""The other role: sees five cards, and says which to hide and how to order the rest."""

from fifthcard.core.conventions import Convention, encode
from fifthcard.core.reasons import Code
from fifthcard.vision.recognition.sightings import View
from fifthcard.vision.trick import tuning
from fifthcard.vision.trick.commands import Command
from fifthcard.vision.trick.events import Event
from fifthcard.vision.trick.tracker import Tracker


class Assistant:
    """Takes the five cards together or one at a time. A clear view ends the hand."""

    def __init__(self, convention: Convention) -> None:
        self._convention, self._tracker = convention, Tracker()
        self._time = 0.0
        self._said: Event | None = None

    def command(self, time: float, command: Command) -> list[Event]:
        if command.verb not in ("new", "undo", "reread"):
            return []
        self._tracker, self._said = Tracker(), None
        return [Event("reset", time, reason="new hand", code=Code.NEW_TRICK)]

    def update(self, time: float, view: View) -> list[Event]:
        self._time = time
        self._tracker.update(time, view)
        shown = [visit for visit in self._tracker.visits if visit.shown and (visit.card or visit.in_view)]
        if shown and time - max(visit.last for visit in shown) > tuning.ENDS_AFTER:
            return self.command(time, Command("new"))
        return self.finish() if shown and time - shown[-1].first >= tuning.PATIENCE else []

    def interrupt(self, seconds: float) -> None:
        """The cards of a hand have no order, so that a lost camera changes nothing."""

    def finish(self) -> list[Event]:
        shown = [visit for visit in self._tracker.visits if visit.shown]
        cards = {visit.card for visit in shown if visit.card}
        count = len(cards) + sum(visit.in_view and not visit.card for visit in shown)
        if count < 5 or (self._said and self._said.shown):
            return []
        if count > 5:
            event = Event("withheld", self._time, reason="more than five cards", code=Code.TOO_MANY_CARDS)
        elif len(cards) < 5:
            event = Event("withheld", self._time, reason="a card cannot be read", code=Code.UNREADABLE)
        else:
            row, hidden = encode(cards, self._convention)
            event = Event("layout", self._time, shown=row, hidden=hidden)
        repeated, self._said = self._said and self._said.code == event.code, event
        return [] if repeated else [event]
