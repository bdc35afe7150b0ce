"""Conventions, and the one decoder and encoder that serve them all."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

from fifthcard.core.cards import SUITS, Card, distinct, join
from fifthcard.core.errors import ConventionError, LayoutError

USUAL_TABLE = ("LMH", "LHM", "MLH", "MHL", "HLM", "HML")
KEYS = ("1", "2", "3", "4", "sum")


class Convention(NamedTuple):
    """What assistant and magician agree on beforehand.

    Attributes:
        first: Whether cards are compared by ``suit`` or by ``rank`` first.
        suits: The suits from low to high.
        ace: ``low`` or ``high``, in comparisons only.
        table: The orders of the low, middle and high card that mean the steps 1 to 6.
        key: The key card's slot, ``1`` to ``4``, or ``sum`` for the sum of the shown ranks mod 4.
        order: How ``watch`` orders the cards by default: ``auto``, ``time``, ``left`` or ``right``.
    """

    first: str = "suit"
    suits: str = "HCDS"
    ace: str = "low"
    table: tuple[str, ...] = USUAL_TABLE
    key: str = "1"
    order: str = "auto"

    def changed(self, **settings: object) -> Convention:
        """A copy with some settings as a person types them, checked. Those that are None stay."""
        result = self
        for name, value in settings.items():
            if value is not None:
                result = result._replace(**{name: _checked(name, value)})  # type: ignore[arg-type]
        return result

    @property
    def name(self) -> str:
        """The preset that decodes alike, or ``custom``."""
        return next((name for name, preset in PRESETS.items() if preset[:5] == self[:5]), "custom")

    def height(self, card: Card) -> tuple[int, int]:
        """The sort key that puts cards from low to high."""
        rank, suit = 14 if card.rank == 1 and self.ace == "high" else card.rank, self.suits.index(card.suit)
        return (suit, rank) if self.first == "suit" else (rank, suit)

    def key_slot(self, shown: Sequence[Card]) -> int:
        """Where the key lies among the four cards, from 0."""
        return sum(card.rank for card in shown) % 4 if self.key == "sum" else int(self.key) - 1

    def split(self, shown: Sequence[Card]) -> tuple[Card, str]:
        """The key card, and the order of the other three, such as ``MLH``."""
        slot = self.key_slot(shown)
        a, b, c = [self.height(card) for at, card in enumerate(shown) if at != slot]
        return shown[slot], "LMH"[(a > b) + (a > c)] + "LMH"[(b > a) + (b > c)] + "LMH"[(c > a) + (c > b)]

    def named(self, shown: Sequence[Card]) -> Card:
        """The card that a row names, even if that card is showing."""
        key, pattern = self.split(shown)
        return step_from(key, self.table.index(pattern) + 1)

    def hidden(self, shown: Sequence[Card]) -> Card | None:
        """The hidden card, or None for an impossible row, which names a card that is showing."""
        named = self.named(shown)
        return None if named in shown else named


PRESETS = {
    "acm": Convention(),
    "epfl": Convention(suits="CDHS", order="left"),
    "mit": Convention(first="rank", suits="CDHS"),
    "chased": Convention(first="rank", suits="CHSD"),
}
CHOICES = {"first": ("suit", "rank"), "ace": ("low", "high"), "key": KEYS, "order": ("auto", "time", "left", "right")}


def _checked(name: str, value: object) -> str | tuple[str, ...]:
    text = "".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    letters = "".join(filter(str.isalnum, text)).upper()
    if name == "suits":
        if sorted(letters) != list(SUITS):
            raise ConventionError(f"suits must be C, D, H and S, each once, from low to high, not {text!r}")
        return letters
    if name == "table":
        table = tuple(letters[at : at + 3] for at in range(0, len(letters), 3))
        if sorted(table) != sorted(USUAL_TABLE):
            raise ConventionError(f"table must hold each of {','.join(USUAL_TABLE)} once, not {text!r}")
        return table
    if name not in CHOICES:
        raise ConventionError(f"{name!r} is not a setting; they are {', '.join(Convention._fields)}")
    if letters.lower() not in CHOICES[name]:
        raise ConventionError(f"{name} must be one of {', '.join(CHOICES[name])}, not {text!r}")
    return letters.lower()


def preset(convention: Convention | str) -> Convention:
    """The preset of that name; a convention is returned as it is."""
    if isinstance(convention, Convention):
        return convention
    if str(convention).lower() not in PRESETS:
        raise ConventionError(f"{convention!r} is not a preset; they are {', '.join(PRESETS)}")
    return PRESETS[convention.lower()]


def step_from(key: Card, steps: int) -> Card:
    return Card((key.rank + steps - 1) % 13 + 1, key.suit)


def steps_between(key: Card, card: Card) -> int:
    """How far ``card`` lies after ``key`` on their suit's cycle; 0 if their suits differ."""
    return (card.rank - key.rank) % 13 if key.suit == card.suit else 0


def decode(shown: str | Iterable[Card | str], convention: Convention | str = "acm") -> Card:
    """The hidden card for four cards in the order shown.

    Raises:
        CardError: The cards are not four different ones.
        LayoutError: The row names a card that is showing.
    """
    row, rules = distinct(shown, 4), preset(convention)
    if (hidden := rules.hidden(row)) is None:
        raise LayoutError(f"{join(row)} is an impossible row: it names {rules.named(row)}, which is showing")
    return hidden


class Layout(NamedTuple):
    """Four cards in the order to show them, and the one to hide."""

    shown: tuple[Card, ...]
    hidden: Card


def layouts(hand: str | Iterable[Card | str], convention: Convention | str = "acm") -> list[Layout]:
    """Every legal layout of five cards, the contest's own choice first."""
    rules = preset(convention)
    cards = sorted(distinct(hand, 5), key=rules.height)
    pairs = [
        (step, key, hidden) for key, hidden in permutations(cards, 2) if 0 < (step := steps_between(key, hidden)) < 7
    ]
    pairs.sort(key=lambda pair: (rules.suits.index(pair[2].suit), rules.height(pair[2]), pair[0]))
    found = []
    for step, key, hidden in pairs:
        rest = [card for card in cards if card != key and card != hidden]
        row = [rest["LMH".index(letter)] for letter in rules.table[step - 1]]
        row.insert(rules.key_slot([key, *rest]), key)
        found.append(Layout(tuple(row), hidden))
    return found


def encode(hand: str | Iterable[Card | str], convention: Convention | str = "acm") -> Layout:
    """The contest's choice: the lowest suit that repeats, its lowest card that can be hidden, the nearer key."""
    return layouts(hand, convention)[0]
