"""The board: what any display shows, folded from the events so far."""

from dataclasses import dataclass, replace

from fifthcard.core.cards import Card
from fifthcard.core.reasons import NO_PICTURE, Code
from fifthcard.vision.trick.events import Event


@dataclass(frozen=True)
class Board:
    """What a display shows, after some events.

    Attributes:
        slots: The cards so far; None for one that could not be read.
        public_since: When the audience was first allowed to see ``hidden``.
        verdict: The ``confirmed`` or ``differs`` event for the real fifth card.
        likely: The magician's private guess, before there is an answer.
        to_hide: When the program is the assistant: the card that is not to be shown.
        lost: The source gives no frames.
        over: The slots are those of a trick that has ended.
        past: So is the answer. It stays up until the next trick's second card or, while held, until the next answer.
    """

    slots: tuple[Card | None, ...] = ()
    hidden: Card | None = None
    public_since: float | None = None
    verdict: Event | None = None
    likely: Card | None = None
    to_hide: Card | None = None
    message: str | None = None
    hint: str | None = None
    lost: bool = False
    over: bool = False
    past: bool = False

    @property
    def held(self) -> bool:
        return self.hidden is not None and self.public_since is None

    def after(self, event: Event) -> Board:
        at, blank = (event.position or 1) - 1, Board(hint=self.hint, lost=self.lost)
        match event.event:
            case "card" | "unreadable":
                kept = () if self.over else self.slots
                slots = (*kept[:at], event.card, *kept[at + 1 :])
                pending = self.message if None in slots else None
                return replace(self._going_on(slots), message=pending if event.card else str(event))
            case "removed":
                return replace(blank if self.over else self._going_on(self.slots), slots=self.slots[:at])
            case "likely":
                return replace(self, likely=event.hidden, message=None)
            case "reveal":
                since = None if event.held else event.time
                return replace(blank, slots=event.shown or (), hidden=event.hidden, public_since=since)
            case "layout":
                return replace(blank, slots=event.shown or (), to_hide=event.hidden, message=str(event))
            case "cue":
                return replace(self, public_since=event.time, past=False)
            case "withheld":
                slots = () if self.over else self.slots
                kept_answer = blank if event.shown else self._going_on(slots)
                likely = self.likely if event.code is Code.MORE_MAY_COME else None
                return replace(kept_answer, slots=slots, message=event.reason, likely=likely)
            case "confirmed" | "differs":
                return replace(self, verdict=event)
            case "reset" if event.hidden and self.hidden:
                return replace(self, over=True, past=True, likely=None, message=None)
            case "reset":
                return replace(blank, message=event.reason if event.code is Code.NEW_TRICK else None)
            case "hint":
                return replace(self, hint=event.reason, lost=event.code in NO_PICTURE)
        return self

    def _going_on(self, slots: tuple[Card | None, ...]) -> Board:
        """The board with these slots, and with the last trick's answer if that is still to be shown."""
        if self.past and (self.held or len(slots) < 2):
            return replace(self, slots=slots, over=False, likely=None, message=None)
        return Board(slots, hint=self.hint, lost=self.lost)
