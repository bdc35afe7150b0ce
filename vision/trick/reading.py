"""Puts the cards of one photo in order and finds, where they form a trick, the hidden card."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from fifthcard.core.cards import Card
from fifthcard.core.conventions import Convention
from fifthcard.core.reasons import WORDS, Code
from fifthcard.vision.recognition.rows import reading_order, reads_backwards, row_order
from fifthcard.vision.recognition.sightings import SeenCard, View


@dataclass(frozen=True)
class Reading:
    """What a photo shows.

    Attributes:
        seen: Every face-up card in reading order, readable or not.
        hidden: The fifth card, if four readable ones form one row or fan.
        reason: Why there is none, in words; ``code`` is the same for programs.
        backs: The face-down cards.
    """

    seen: tuple[SeenCard, ...]
    hidden: Card | None
    reason: str | None
    mirrored: bool = False
    code: Code | None = None
    backs: tuple[SeenCard, ...] = ()

    @property
    def cards(self) -> list[Card]:
        """The readable cards, in reading order."""
        return [seen.card for seen in self.seen if seen.card]

    def with_each(self, change: Callable[[SeenCard], SeenCard]) -> Reading:
        """The reading with every card's outline changed, face up or down."""
        return replace(self, seen=tuple(map(change, self.seen)), backs=tuple(map(change, self.backs)))

    def as_json(self) -> dict[str, object]:
        def described(seen: SeenCard) -> dict[str, object]:
            return {"confidence": round(seen.confidence, 4), "quad": [[round(x), round(y)] for x, y in seen.quad]}

        return {
            "cards": [{"card": str(seen.card), **described(seen)} for seen in self.seen if seen.card],
            "unreadable": [
                {"ambiguous": seen.ambiguous, "joker": seen.joker, **described(seen)}
                for seen in self.seen
                if not seen.card
            ],
            "backs": [described(back) for back in self.backs],
            "hidden": self.hidden and str(self.hidden),
            "reason": self.reason,
            "code": self.code,
            "mirrored": self.mirrored,
        }


def doubt_about(seen: Sequence[SeenCard]) -> tuple[Code, str] | None:
    """Why these are not a set of known, different cards, if they are not."""
    if any(card.joker for card in seen):
        return Code.JOKER, WORDS[Code.JOKER]
    if any(card.ambiguous for card in seen):
        return Code.AMBIGUOUS_LETTER, WORDS[Code.AMBIGUOUS_LETTER]
    if unreadable := sum(card.card is None for card in seen):
        which = f"{unreadable} of {len(seen)} cards" if len(seen) > 1 else "1 card"
        return Code.UNREADABLE, f"{which} could not be read"
    twice = [card for card, count in Counter(card.card for card in seen).items() if count > 1]
    return (Code.CARD_TWICE, f"{twice[0]} appears twice") if twice else None


def _no_trick(seen: Sequence[SeenCard]) -> tuple[Code, str] | None:
    if doubt := doubt_about(seen):
        return doubt
    if len(seen) != 4:
        count = "1 card" if len(seen) == 1 else f"{len(seen)} cards"
        return Code.TOO_FEW_CARDS if len(seen) < 4 else Code.TOO_MANY_CARDS, f"{count}, not 4"
    return None if row_order(seen) else (Code.NO_CLEAR_ORDER, "the four cards form no clear row or fan")


def read_view(view: View, convention: Convention) -> Reading:
    seen = reading_order(view.cards, reads_backwards(convention.order, view.mirrored))
    reading = Reading(tuple(seen), None, None, view.mirrored, backs=tuple(reading_order(view.backs)))
    problem = _no_trick(seen)
    if problem is None and (hidden := convention.hidden(reading.cards)):
        return replace(reading, hidden=hidden)
    code, reason = problem or (Code.IMPOSSIBLE_ROW, WORDS[Code.IMPOSSIBLE_ROW])
    return replace(reading, reason=reason, code=code)
