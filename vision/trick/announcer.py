"""Turns the leading story into events, and says nothing twice."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fifthcard.core.cards import Card
from fifthcard.core.reasons import WORDS, Code
from fifthcard.vision.trick.events import Event, Kind
from fifthcard.vision.trick.stories import Story
from fifthcard.vision.trick.visits import Visit


class Announcer:
    """Keeps what the displays have been told.

    Attributes:
        time: The source's time, which the next events bear.
        problem: The reason that stands for having no answer.
    """

    def __init__(self) -> None:
        self.time = 0.0
        self._events: list[Event] = []
        self.clear()

    def clear(self, slots: Sequence[Card | None] = ()) -> None:
        """Take it that the displays now have these slots, and neither a guess nor a reason."""
        self.slots = list(slots)
        self.problem: Code | None = None
        self._guess: tuple[Card, ...] = ()

    def take(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def emit(self, kind: Kind, why: Code | None = None, /, **fields: Any) -> None:
        self._events.append(replace(Event(kind, self.time, reason=why and WORDS[why], code=why), **fields))

    def fill_slots(self, members: Sequence[Visit]) -> None:
        slots = [member.card for member in members]
        for at, member in enumerate(members):
            if self.slots[at : at + 1] == [member.card]:
                continue
            if member.card:
                self.emit("card", card=member.card, position=at + 1)
            else:
                self.emit("unreadable", member.problem, position=at + 1)
        for position in range(len(self.slots), len(slots), -1):
            self.emit("removed", position=position)
        if slots != self.slots:
            self.clear(slots)

    def guess(self, story: Story) -> None:
        if story.hidden and story.shown != self._guess:
            self._guess, self.problem = story.shown, None
            self.emit("likely", shown=story.shown, hidden=story.hidden)

    def withhold(self, problem: Code | None) -> bool:
        """Give the reason, and say whether it is a new one."""
        if problem is self.problem:
            return False
        self.problem = problem
        self.emit("withheld", problem)
        return True

    def reset(self, why: Code, hidden: Card | None = None) -> None:
        self.clear()
        self.emit("reset", why, hidden=hidden)
