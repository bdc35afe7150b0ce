"""Joins the stages: frames in, events out."""

import queue
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from fifthcard.vision.assistant import Assistant
from fifthcard.vision.events import LOST, Command, Event
from fifthcard.vision.frames import Frame
from fifthcard.vision.lookout import Lookout
from fifthcard.vision.performance import Performance
from fifthcard.vision.recogniser import Recogniser
from fifthcard.vision.sightings import View

_HINT_AFTER, _HINT_FOR = 0.7, 2.0


@dataclass(frozen=True)
class Step:
    """One frame, the cards in it and what happened. The frame is None while a live source is lost."""

    frame: Frame | None
    view: View
    events: list[Event]


class Watcher:
    """Plays one role, the magician's or the assistant's, on a source's frames.

    Attributes:
        commands: Any thread may put commands here; they take effect at the next step.
    """

    def __init__(self, recogniser: Recogniser, role: Performance | Assistant, letters: str | None = None) -> None:
        self.commands: queue.SimpleQueue[Command] = queue.SimpleQueue()
        self._lookout = Lookout(recogniser, letters)
        self._role = role
        self._time = self._hinted_at = self._trouble_since = 0.0
        self._hint: str | None = None
        self._trouble: str | None = None

    def run(self, frames: Iterable[Frame | None]) -> Iterator[Step]:
        for frame in frames:
            events: list[Event] = []
            while not self.commands.empty():
                events += self._role.command(self._time, self.commands.get())
            for event in (event for event in events if event.event == "hint"):
                self._hint, self._hinted_at = event.reason, self._time
            if frame:
                self._time = frame.time
                fresh = self._lookout.look(frame, self._role.curious(frame.time))
                if fresh is not None:
                    events += self._role.update(frame.time, self._lookout.view, fresh)
            yield Step(frame, self._lookout.view, events + self._hints(self._lookout.trouble if frame else LOST))

    def _hints(self, trouble: str | None) -> list[Event]:
        """Report trouble once it has lasted, and leave a hint up long enough to be read."""
        if trouble != self._trouble:
            self._trouble, self._trouble_since = trouble, self._time
        lasting = self._time - self._trouble_since >= _HINT_AFTER
        read = self._hint is None or self._time - self._hinted_at >= _HINT_FOR
        if trouble == self._hint or not (LOST in (trouble, self._hint) or (lasting and read)):
            return []
        self._hint, self._hinted_at = trouble, self._time
        return [Event("hint", self._time, reason=trouble)]
