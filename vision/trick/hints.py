"""Turns trouble that comes and goes into hints that can be read."""

from fifthcard.core.reasons import NO_PICTURE, WORDS, Code
from fifthcard.vision.trick.events import Event

_AFTER = 0.7  # Seconds that trouble must last.
_READING_TIME = 2.0  # Seconds for which a hint stays up.


class Hints:
    """Reports trouble once it has lasted, and a lost camera at once."""

    def __init__(self) -> None:
        self._showing: Event | None = None
        self._trouble: Code | None = None
        self._trouble_since = 0.0

    def note(self, events: list[Event]) -> None:
        """Take note of the hints that others gave, so as to withdraw them in time."""
        self._showing = next((event for event in reversed(events) if event.event == "hint"), self._showing)

    def update(self, time: float, trouble: Code | None) -> list[Event]:
        if trouble != self._trouble:
            self._trouble, self._trouble_since = trouble, time
        showing = self._showing
        up_to_date = showing is None if trouble is None else showing is not None and showing.code is trouble
        urgent = trouble in NO_PICTURE or (showing is not None and showing.code in NO_PICTURE)
        lasting = time - self._trouble_since >= _AFTER
        read = showing is None or time - showing.time >= _READING_TIME
        if up_to_date or not (urgent or (lasting and read)):
            return []
        hint = Event("hint", time, reason=WORDS[trouble], code=trouble) if trouble else Event("hint", time)
        self._showing = hint if trouble else None
        return [hint]
