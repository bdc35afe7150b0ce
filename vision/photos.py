"""Reads the cards in a photo and, where they form a trick, the hidden card."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fifthcard.core.cards import Card
from fifthcard.core.conventions import Convention
from fifthcard.datasets.arrays import Image
from fifthcard.datasets.pictures import load_reduced
from fifthcard.vision.edges import fitted
from fifthcard.vision.recogniser import PHOTO, Memory, Recogniser
from fifthcard.vision.rows import reading_order, row_order
from fifthcard.vision.sightings import AMBIGUOUS, IMPOSSIBLE, SeenCard

ENOUGH_PIXELS = 1900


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
        return AMBIGUOUS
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
    hidden = convention.named(cards)
    return (None, IMPOSSIBLE) if hidden in cards else (hidden, None)


def read_pixels(pixels: Image, recogniser: Recogniser, convention: Convention, letters: str | None = None) -> Reading:
    view = recogniser.look(pixels, PHOTO, Memory(letters))
    seen = reading_order(view.cards, view.mirrored != (convention.order == "right"))
    return Reading(tuple(fitted(pixels, card) for card in seen), *_hidden(seen, convention), view.mirrored)


def read_file(path: Path, recogniser: Recogniser, convention: Convention, letters: str | None = None) -> Reading:
    """Positions are in the pixels of the upright photo at its full size."""
    pixels, scale = load_reduced(path, ENOUGH_PIXELS)
    reading = read_pixels(pixels, recogniser, convention, letters)
    return replace(reading, seen=tuple(card.scaled(scale) for card in reading.seen))
