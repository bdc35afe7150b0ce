import os
import random
from itertools import combinations, permutations

import pytest

from fifthcard.core.cards import DECK, join
from fifthcard.core.conventions import KEYS, PRESETS, USUAL_TABLE, Convention, Layout, decode, encode, layouts
from fifthcard.core.errors import ConventionError, LayoutError
from fifthcard.core.explanations import other_readings
from fifthcard.core.search import Search
from support import cards


def random_convention(rng):
    suits, table = "".join(rng.sample("CDHS", 4)), tuple(rng.sample(USUAL_TABLE, 6))
    return Convention(rng.choice(["suit", "rank"]), suits, rng.choice(["low", "high"]), table, rng.choice(KEYS))


@pytest.mark.parametrize(
    ("convention", "shown", "hidden"),
    [
        ("acm", "7H 8S 8C JD", "QH"),
        ("acm", "TC 2D AS 5H", "AC"),
        ("epfl", "8H 3S AS KC", "AH"),
        ("mit", "TH QS JD 9D", "3H"),
        ("mit", "7S QH 8C 3D", "KS"),
        ("mit", "3C JH 5D 2S", "9C"),
        ("chased", "TH QS JC 9D", "3H"),
        ("acm", "3D AH 2D QC", "5D"),
        ("epfl", "3D AH 2D QC", "9D"),
        ("mit", "3D AH 2D QC", "4D"),
        (PRESETS["mit"].changed(ace="high"), "3D AH 2D QC", "8D"),
        (Convention(key="3"), "8S 8C 7H JD", "QH"),
        (Convention(key="sum"), "8S 8C 7H JD", "QH"),  # 8 + 8 + 7 + 11 = 34, which leaves 2: the third slot.
        (Convention(table=USUAL_TABLE[::-1]), "7H 8S 8C JD", "9H"),
    ],
)
def test_worked_examples(convention, shown, hidden):
    assert str(decode(shown, convention)) == hidden


@pytest.mark.parametrize(
    ("hand", "key", "hidden"),
    [
        ("JD 8S 7H 8C QH", "7H", "QH"),
        ("2S 3S 9C TC 4D", "9C", "TC"),
        ("2H 3H QH 5C 6D", "QH", "2H"),
        ("AH QH KH 5C 6D", "KH", "AH"),
    ],
)
def test_the_contests_choice(hand, key, hidden):
    layout = encode(hand)
    assert (str(layout.shown[0]), str(layout.hidden)) == (key, hidden)


def test_the_contests_sample_is_encoded_as_published():
    assert join(encode("JD 8S 7H 8C QH").shown) == "7H 8S 8C JD"


def test_a_row_that_names_a_showing_card_is_an_error():
    with pytest.raises(LayoutError, match="names 8H, which is showing"):
        decode("7H 8H 2C 2D")


@pytest.mark.parametrize("name", PRESETS)
def test_hands_survive_encode_then_decode(name):
    """All 2,598,960 of them with FIFTHCARD_EVERY_HAND=1, and otherwise a sample."""
    rng = random.Random(name)
    hands = (
        combinations(DECK, 5) if os.environ.get("FIFTHCARD_EVERY_HAND") else (rng.sample(DECK, 5) for _ in range(5000))
    )
    for hand in hands:
        shown, hidden = encode(hand, PRESETS[name])
        assert decode(shown, PRESETS[name]) == hidden
        assert {*shown, hidden} == set(hand)


def test_layouts_are_exactly_the_rows_that_decode_to_the_fifth_card():
    rng = random.Random(3)
    for _ in range(200):
        convention, hand = random_convention(rng), rng.sample(DECK, 5)
        legal = {(order[:4], order[4]) for order in permutations(hand) if convention.named(order[:4]) == order[4]}
        assert set(layouts(hand, convention)) == legal


@pytest.mark.parametrize("setting", [{"suits": "CDH"}, {"table": "LMH"}, {"key": 5}, {"ace": "mid"}, {"colour": "red"}])
def test_bad_settings_are_named(setting):
    with pytest.raises(ConventionError, match=next(iter(setting))):
        Convention().changed(**setting)


def test_a_differing_card_is_explained():
    row = cards("3D AH 2D QC")
    assert other_readings(row, *cards("9D"), PRESETS["acm"]) == "the epfl convention gives 9D"
    assert "other end" in other_readings(row, decode(row[::-1]), PRESETS["acm"])
    assert other_readings(row, *cards("9S"), PRESETS["acm"]) == ""


@pytest.mark.parametrize("seed", range(12))
def test_the_search_ends_on_a_convention_that_decodes_alike(seed):
    rng = random.Random(seed)
    secret, search, asked = random_convention(rng), Search(), 0
    search.add(encode(rng.sample(DECK, 5), secret))
    while search.found is None:
        row, asked = search.question(), asked + 1
        search.add(Layout(row, decode(row, secret)))
    assert asked <= 14
    assert all(search.found.named(row) == secret.named(row) for row in (rng.sample(DECK, 4) for _ in range(1000)))


def test_a_contradiction_leaves_the_search_as_it_was():
    search = Search()
    search.add(Layout(cards("7H 8S 8C JD"), *cards("QH")))
    before = search.count
    with pytest.raises(ConventionError, match="earlier examples"):
        search.add(Layout(cards("7H 8S 8C JD"), *cards("JH")))
    assert (search.count, "acm" in search.presets) == (before, True)
