"""The card type, and the ways that people write cards."""

import contextlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from fifthcard.core.errors import CardError

RANKS = "A23456789TJQK"
SUITS = "CDHS"
RANK_NAMES = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
SUIT_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}

_RANK_WORDS = {word: rank for words in (RANKS.lower(), RANK_NAMES) for rank, word in enumerate(words, 1)}
_RANK_WORDS |= {"1": 1, "10": 10, "deuce": 2}
_SUIT_WORDS = {
    word: suit
    for (suit, name), outline in zip(SUIT_NAMES.items(), "♧♢♡♤")
    for word in (name, name[:-1], suit.lower(), SUIT_SYMBOLS[suit], outline)
}
_SUIT_WORDS |= dict.fromkeys(("trefoils", "trefoil", "clovers", "clover"), "C")
_RANK, _SUIT = ("|".join(sorted(words, key=len, reverse=True)) for words in (_RANK_WORDS, _SUIT_WORDS))
_CARD = rf"({_RANK})[\s_-]*(?:of[\s_-]*)?({_SUIT})[\ufe0e\ufe0f]?"
_SUIT_FIRST = rf"({_SUIT})[\s_-]*({_RANK})"
_PICTURE_WORDS = {"img", "image", "photo", "pic", "dsc", "frame", "scan", "card", "cards", "copy", "jpg", "png"}
_GAP = r"[\s,;|_-]"


class Card(NamedTuple):
    """One of the 52 cards. ``str(card)`` is its two-letter code, such as ``TH``.

    Attributes:
        rank: 1 for the ace to 13 for the king.
        suit: One of ``CDHS``.
    """

    rank: int
    suit: str

    @classmethod
    def parse(cls, text: str) -> Card:
        """Read one card: ``7H``, ``10h``, ``1S``, ``7♥``, ``seven of hearts``, ``ace_of_spades`` or ``hearts 7``."""
        if found := re.fullmatch(_CARD, text.strip().lower()):
            return cls(_RANK_WORDS[found[1]], _SUIT_WORDS[found[2]])
        if found := re.fullmatch(_SUIT_FIRST, text.strip().lower()):
            return cls(_RANK_WORDS[found[2]], _SUIT_WORDS[found[1]])
        raise _not_a_card(text)

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit

    def __repr__(self) -> str:
        return str(self)

    @property
    def numeral(self) -> str:
        """The rank as printed on the card: ``10``, not ``T``."""
        return "10" if self.rank == 10 else RANKS[self.rank - 1]

    @property
    def name(self) -> str:
        """Such as ``queen of hearts``."""
        return f"{RANK_NAMES[self.rank - 1]} of {SUIT_NAMES[self.suit]}"

    @property
    def red(self) -> bool:
        return self.suit in "DH"


DECK = tuple(Card(rank, suit) for suit in SUITS for rank in range(1, 14))
_CODES = {str(card): card for card in DECK} | {f"1{suit}": Card(1, suit) for suit in SUITS}


def parse_cards(text: str) -> list[Card]:
    """Read any number of cards with spaces or commas between them."""
    try:
        return [_CODES[word] for word in text.split()]
    except KeyError:
        pass
    pattern = re.compile(rf"{_CARD}(?:{_GAP}+|$|(?<![a-z]))")
    text = re.sub(rf"^{_GAP}+", "", text)
    lower, cards, at = text.lower(), [], 0
    while at < len(lower):
        found = pattern.match(lower, at)
        if not found:
            raise _not_a_card(re.split(r"[\s,;]", text[at:])[0])
        cards.append(Card(_RANK_WORDS[found[1]], _SUIT_WORDS[found[2]]))
        at = found.end()
    return cards


def find_cards(text: str) -> list[Card]:
    """The cards that a file's name plainly gives, as ``IMG_12_7H_8S`` does. A lone code may be a word: ``3D``."""
    text = text.lower()
    with contextlib.suppress(CardError):
        return [Card.parse(text)]
    pattern = re.compile(rf"(?<![^\s_.,;+(-])(?:{_CARD}(?![^\s\d_.,;+()-])|{_SUIT_FIRST}(?![^\s_.,;+()-]))")
    names = [found[0] for found in pattern.finditer(text)]
    others = re.findall(r"[^\s\d_.,;+()-]+", pattern.sub(" ", text))
    if len(names) > 1 or any(len(name) > 4 for name in names):
        plain = all(len(word) > 1 and word.isalpha() for word in others)
    else:
        plain = set(others) <= _PICTURE_WORDS
    return list(map(Card.parse, names)) if plain else []


def parse_suit(text: str) -> str:
    """Read a suit given as a letter, a name or a symbol."""
    try:
        return _SUIT_WORDS[text.strip().lower().rstrip("\ufe0e\ufe0f")]
    except KeyError:
        raise CardError(f"{text[:40]!r} is not a suit: write C, D, H or S") from None


def join(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def distinct(cards: str | Iterable[Card | str], count: int | None = None) -> list[Card]:
    """The cards as a list, checked to be all different and, if given, ``count`` in number."""
    if isinstance(cards, str):
        hand = parse_cards(cards)
    else:
        hand = [_checked(card) for card in (cards if isinstance(cards, Iterable) else [cards])]
    if count is not None and len(hand) != count:
        raise CardError(f"expected {count} cards, got {len(hand)}")
    if len(set(hand)) != len(hand):
        raise CardError(f"{next(card for card in hand if hand.count(card) > 1)} appears twice")
    return hand


def _checked(card: object) -> Card:
    if isinstance(card, str):
        return Card.parse(card)
    if isinstance(card, Card) and card in DECK:
        return DECK[DECK.index(card)]
    raise _not_a_card(repr(tuple(card) if isinstance(card, Card) else card))


def _not_a_card(text: str) -> CardError:
    return CardError(f"{text[:40]!r} is not a card: write it like 7H, 10S or 'queen of clubs'")
