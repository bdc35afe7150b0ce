import random

import pytest

from fifthcard.core.cards import (
    DECK,
    RANK_NAMES,
    SUIT_NAMES,
    SUIT_SYMBOLS,
    Card,
    distinct,
    find_cards,
    join,
    parse_cards,
)
from fifthcard.core.errors import CardError
from fifthcard.core.letters import ranks_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("7H 7h 10H TH 1S AS", "7H 7H TH TH AS AS"),
        ("7♥,10♠️, a♢", "7H TS AD"),
        ("seven of hearts ace_of_spades, King Of Clubs", "7H AS KC"),
        ("ten-of-diamonds;2 of spades\tQ H", "TD 2S QH"),
        (" ,7♥8♠,", "7H 8S"),
    ],
)
def test_what_people_type(text, expected):
    assert join(parse_cards(text)) == expected


@pytest.mark.parametrize("text", ["7", "H", "11H", "0S", "7X", "joker", "7HH", "seven", "7H 8"])
def test_what_is_no_card(text):
    with pytest.raises(CardError, match="not a card"):
        parse_cards(text)


def test_any_mix_of_spellings_parses_back():
    rng = random.Random(1)
    for _ in range(400):
        hand = rng.sample(DECK, rng.randint(1, 6))
        words = [
            rng.choice(
                [
                    str(c),
                    c.name,
                    c.name.replace(" ", "_"),
                    c.numeral + SUIT_SYMBOLS[c.suit],
                    f"{c.numeral} of {SUIT_NAMES[c.suit]}",
                ]
            )
            for c in hand
        ]
        text = rng.choice([" ", ",", ", ", "  "]).join(words)
        assert parse_cards(rng.choice([str.upper, str.lower, str.title])(text)) == hand


def test_random_text_gives_cards_or_a_card_error():
    rng = random.Random(2)
    outcomes = set()
    for _ in range(2000):
        text = "".join(rng.choices([*"AKT10789hsdc♥ ,_İ", "of", *RANK_NAMES[:2]], k=rng.randint(1, 6)))
        try:
            outcomes.add(set(parse_cards(text)) <= set(DECK))
        except CardError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize("name", ["10C", "10c", "Tc", "ten of clubs", "clubs_10", "C10"])
def test_class_names(name):
    assert Card.parse(name) == Card(10, "C")


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        ("IMG_1234", ""),
        ("cards_hash", ""),
        ("IMG_12_7H_8S", "7H 8S"),
        ("ace_of_spades-2", "AS"),
        ("KD3", "KD"),
        ("117d", ""),
        ("x%AC29", ""),
        ("3D_render", ""),
        ("such as this", ""),
        ("9f_2c_4d_e1", ""),
        ("H10", "TH"),
        ("table 10 Trefoils (2)", "TC"),
    ],
)
def test_cards_among_other_words(stem, expected):
    assert join(find_cards(stem)) == expected


def test_repeats_and_counts_are_named():
    with pytest.raises(CardError, match="7H appears twice"):
        distinct("7H 8S 7h")
    with pytest.raises(CardError, match="expected 4 cards, got 2"):
        distinct(["7H", Card(1, "S")], 4)


def test_only_v_is_ambiguous():
    assert {glyph: ranks_of(glyph) for glyph in "1BWDRHV"} == {
        "1": {1}, "B": {11}, "W": {11}, "D": {12}, "R": {13}, "H": {13}, "V": {11, 12},
    }  # fmt: skip
