"""Pairs a discard pile of the trump game back into its rounds."""

from collections.abc import Iterable

from fifthcard.core.cards import SUITS, Card, distinct, parse_suit
from fifthcard.core.errors import CardError


def rounds(pile: str | Iterable[Card | str], trump: str) -> list[tuple[Card, Card]] | None:
    """Pairs of a led card and the card that beats it, or None if there is no such pairing. The ace is high."""
    trump, cards = parse_suit(trump), sorted(distinct(pile), key=lambda card: (card.rank - 2) % 13)
    if len(cards) % 2:
        raise CardError(f"a pile holds an even number of cards, not {len(cards)}")
    trumps = [card for card in cards if card.suit == trump]
    pairs: list[tuple[Card, Card]] = []
    for suit in SUITS.replace(trump, ""):
        plain = [card for card in cards if card.suit == suit]
        if len(plain) % 2:
            if not trumps:
                return None
            plain.append(trumps.pop())
        pairs += zip(plain[::2], plain[1::2])
    return [*pairs, *zip(trumps[::2], trumps[1::2])]
