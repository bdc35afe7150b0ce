"""Puts the cards of one photo in order and finds, where they form a trick, the hidden card."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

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
        hidden: The fifth card, if four readable ones form one row or fan; otherwise ``reason`` says why not.
    """

    seen: tuple[SeenCard, ...]
    hidden: Card | None
    reason: str | None
    mirrored: bool = False

    @property
    def cards(self) -> list[Card]:
        """The readable cards, in reading order."""
        return [seen.card for seen in self.seen if seen.card]

    def as_json(self) -> dict[str, object]:
        def described(seen: SeenCard) -> dict[str, object]:
            return {"confidence": round(seen.confidence, 4), "quad": [[round(x), round(y)] for x, y in seen.quad]}

        return {
            "cards": [{"card": str(seen.card), **described(seen)} for seen in self.seen if seen.card],
            "unreadable": [{"ambiguous": seen.ambiguous, **described(seen)} for seen in self.seen if not seen.card],
            "hidden": self.hidden and str(self.hidden),
            "reason": self.reason,
            "mirrored": self.mirrored,
        }


def doubt_about(seen: Sequence[SeenCard]) -> str | None:
    """Why these are not a set of known, different cards, if they are not."""
    if any(card.ambiguous for card in seen):
        return WORDS[Code.AMBIGUOUS_LETTER]
    if unreadable := sum(card.card is None for card in seen):
        return f"{unreadable} of {len(seen)} cards could not be read" if len(seen) > 1 else "1 card could not be read"
    twice = [card for card, count in Counter(card.card for card in seen).items() if count > 1]
    return f"{twice[0]} appears twice" if twice else None


def _hidden(seen: Sequence[SeenCard], convention: Convention) -> tuple[Card | None, str | None]:
    cards = [card.card for card in seen if card.card]
    if doubt := doubt_about(seen):
        return None, doubt
    if len(cards) != 4:
        return None, f"{len(cards)} card{'s' * (len(cards) != 1)}, not 4"
    if row_order(seen) is None:
        return None, "the four cards form no clear row or fan"
    hidden = convention.hidden(cards)
    return hidden, None if hidden else WORDS[Code.IMPOSSIBLE_ROW]


def read_view(view: View, convention: Convention) -> Reading:
    seen = reading_order(view.cards, reads_backwards(convention.order, view.mirrored))
    return Reading(tuple(seen), *_hidden(seen, convention), view.mirrored)
