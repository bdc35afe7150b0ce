import random

import pytest

from fifthcard.core.cards import DECK
from fifthcard.core.trumps import rounds
from support import cards


def beats(led, card, trump):
    order = "23456789TJQKA".index
    return order(str(card)[0]) > order(str(led)[0]) if card.suit == led.suit else card.suit == trump


def can_be_paired(pile, trump):
    return not pile or any(
        (beats(pile[0], other, trump) or beats(other, pile[0], trump))
        and can_be_paired([card for card in pile[1:] if card != other], trump)
        for other in pile[1:]
    )


def check(pile, trump, possible):
    pairs = rounds(pile, trump)
    assert (pairs is not None) == possible
    if possible:
        assert sorted(card for pair in pairs for card in pair) == sorted(pile)
        assert all(beats(led, card, trump) for led, card in pairs)


@pytest.mark.parametrize(
    ("trump", "pile", "possible"),
    [
        ("S", "", True),
        ("S", "3C 9S 4C 6D 3S 7S", True),
        ("C", "3S 5D 9S 6H", False),
        ("H", "6C 5D", False),
        ("S", "7S 3S", True),
        ("H", "9S 9H", True),
        ("S", "9S 9H", True),
        ("C", "9D 8H", False),
        ("C", "9C 9S 6H 8C", True),
        ("C", "AH KH", True),
    ],
)
def test_worked_examples(trump, pile, possible):
    check(cards(pile), trump, possible)


def test_agreement_with_brute_force():
    rng = random.Random(4)
    for _ in range(1500):
        pile, trump = rng.sample(DECK, 2 * rng.randint(1, 4)), rng.choice("CDHS")
        check(pile, trump, can_be_paired(pile, trump))
