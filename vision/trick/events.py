"""The event stream of a performance, and the board that any display folds it into."""

from dataclasses import dataclass, fields, replace
from typing import Literal

from fifthcard.core.cards import Card, join
from fifthcard.core.reasons import Code

Kind = Literal[
    "card",
    "unreadable",
    "removed",
    "reveal",
    "cue",
    "withheld",
    "confirmed",
    "differs",
    "reset",
    "hint",
    "peek",
    "layout",
]
Command = Literal["undo", "new", "reverse", "cue"]


@dataclass(frozen=True)
class Event:
    """Something that happened ``time`` seconds into the source. Fields that do not apply are None.

    Attributes:
        position: A slot, from 1 to 4.
        reason: Why, in words. A hint without one withdraws the last hint.
        code: The same, for programs.
        held: On a reveal: the audience's picture must wait for the ``cue`` event.
    """

    event: Kind
    time: float
    card: Card | None = None
    position: int | None = None
    shown: tuple[Card, ...] | None = None
    hidden: Card | None = None
    reason: str | None = None
    held: bool | None = None
    url: str | None = None
    code: Code | None = None

    def as_json(self) -> dict[str, object]:
        values = {field.name: value for field in fields(self) if (value := getattr(self, field.name)) is not None}
        values.update({name: str(value) for name, value in values.items() if isinstance(value, Card)})
        if self.shown:
            values["shown"] = [str(card) for card in self.shown]
        return values | {"time": round(self.time, 3)}

    def __str__(self) -> str:
        match self.event:
            case "card":
                return f"card {self.position}: {self.card}"
            case "unreadable":
                return f"card {self.position}: {self.reason}"
            case "removed":
                return f"card {self.position} removed"
            case "reveal" if self.shown and self.hidden:
                return f"{join(self.shown)} -> {self.hidden}, the {self.hidden.name}"
            case "layout" if self.shown:
                return f"hide {self.hidden} and show {join(self.shown)}"
            case "confirmed":
                return f"confirmed: {self.card}"
            case "differs":
                return "; ".join(filter(None, (f"differs: {self.card} was shown, not {self.hidden}", self.reason)))
            case "hint" if not self.reason:
                return "hint: resolved"
        return ": ".join(filter(None, (self.event, self.reason or self.url)))


@dataclass(frozen=True)
class Board:
    """What a display shows, after some events.

    Attributes:
        slots: The cards so far; None for one that could not be read.
        public_since: When the audience was first allowed to see ``hidden``.
        verdict: The ``confirmed`` or ``differs`` event for the real fifth card.
        lost: The source gives no frames.
        over: The trick has ended; its answer stays up until the next one begins.
    """

    slots: tuple[Card | None, ...] = ()
    hidden: Card | None = None
    public_since: float | None = None
    verdict: Event | None = None
    message: str | None = None
    hint: str | None = None
    lost: bool = False
    over: bool = False

    def after(self, event: Event) -> "Board":
        at, blank = (event.position or 1) - 1, Board(hint=self.hint, lost=self.lost)
        match event.event:
            case "card" | "unreadable":
                kept = () if self.over else self.slots
                slots = (*kept[:at], event.card, *kept[at + 1 :])
                pending = self.message if None in slots else None
                return replace(blank, slots=slots, message=pending if event.card else str(event))
            case "removed":
                return replace(blank, slots=self.slots[:at])
            case "reveal":
                since = None if event.held else event.time
                return replace(blank, slots=event.shown or (), hidden=event.hidden, public_since=since)
            case "layout":
                return replace(blank, slots=event.shown or (), message=str(event))
            case "cue":
                return replace(self, public_since=event.time)
            case "withheld":
                return replace(blank, slots=self.slots, message=event.reason)
            case "confirmed" | "differs":
                return replace(self, verdict=event)
            case "reset":
                return replace(self, over=True) if event.hidden else replace(blank, message=f"reset: {event.reason}")
            case "hint":
                return replace(self, hint=event.reason, lost=event.code is Code.CAMERA_LOST)
        return self
