"""The event stream of a performance."""

from dataclasses import dataclass, fields
from typing import Literal

from fifthcard.core.cards import Card, join
from fifthcard.core.reasons import Code

Kind = Literal[
    "card",
    "unreadable",
    "removed",
    "likely",
    "reveal",
    "cue",
    "withheld",
    "confirmed",
    "differs",
    "reset",
    "hint",
    "peek",
    "audience",
    "camera",
    "layout",
]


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
            case "likely" if self.shown:
                return f"likely: {self.hidden}"
            case "layout" if self.shown:
                return f"hide {self.hidden} and show {join(self.shown)}"
            case "confirmed":
                return f"confirmed: {self.card}"
            case "differs":
                return "; ".join(filter(None, (f"differs: {self.card} was shown, not {self.hidden}", self.reason)))
            case "hint" if not self.reason:
                return "hint: resolved"
        return ": ".join(filter(None, (self.event, self.reason or self.url)))
