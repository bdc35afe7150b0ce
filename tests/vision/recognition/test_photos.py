from dataclasses import replace

import cv2
import numpy as np
import pytest

import fifthcard
from fifthcard.core.cards import DECK, Card, join
from fifthcard.datasets.rendering.art import Art
from fifthcard.datasets.rendering.artwork import smudged
from fifthcard.datasets.rendering.others import random_back, random_joker, random_lookalike
from fifthcard.datasets.rendering.scenes import spread
from fifthcard.vision.drawing.faces import blank, draw_face, indexed
from fifthcard.vision.drawing.house_deck import house_back, house_design
from fifthcard.vision.media.arrays import placement
from support import HIDDEN, TRICK, cards, face, photo


def of_design(names, **changes):
    return photo([draw_face(card, replace(house_design(), **changes), 400) for card in cards(names)])


def turned(poses, degrees):
    return [placement(0, 0, degrees) @ pose for pose in poses]


FOUR_COLOURS = {"C": (40, 140, 20), "D": (200, 80, 20), "H": (40, 30, 210), "S": (20, 20, 20)}
SILVER, GOLD = (220, 220, 220), (70, 180, 230)
JUMBO = replace(house_design(), rank_size=(0.12, 0.19), suit_height=0.125)
CASINO = replace(house_design(), sideways=True, rank_size=(0.21, 0.28), suit_height=0.27, gap=0.16)
SCENES = {
    "row": photo(TRICK),
    "tilted": photo(TRICK, poses=turned(spread("row", 4, 0.8), -25), height=190),
    "overlapped": photo(TRICK, poses=spread("row", 4, 0.25)),
    "upside down": photo(TRICK, poses=[pose @ placement(0, 0, 180) for pose in spread("row", 4, 0.8)]),
    "fan": photo(TRICK, poses=spread("fan", 4, 18), height=330),
    "beside a back": photo([*map(face, TRICK.split()), house_back(400)]),
    "mirrored": cv2.flip(photo(TRICK), 1),
    "monochrome": cv2.cvtColor(cv2.cvtColor(photo(TRICK), cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR),
    "dim": photo(TRICK) // 6,
    "far": photo(TRICK, height=75),
    "huge": photo(TRICK, (3840, 2160)),
    "low angle": cv2.resize(photo(TRICK), (960, 280), interpolation=cv2.INTER_AREA),
    "four corners": of_design(TRICK, corners=4),
    "jumbo": of_design(TRICK, rank_size=(0.12, 0.19), suit_height=0.125),
    "four colours": of_design(TRICK, inks=FOUR_COLOURS),
    "german": of_design(TRICK, letters="ABDK"),
    "russian": of_design(TRICK, letters="ТBДK"),
    "black": of_design(TRICK, paper=(20, 20, 20), inks=dict(zip("CDHS", [SILVER, GOLD, GOLD, SILVER]))),
    "tight jumbo fan": photo(
        [draw_face(card, JUMBO, 400) for card in cards(TRICK)], poses=spread("fan", 4, 12), height=330
    ),
    "magenta lamp": (photo(TRICK) * (0.9, 0.15, 1)).astype(np.uint8),
    "red lamp": (photo(TRICK) * (0.15, 0.15, 1)).astype(np.uint8),
    "pips alone": photo([*(smudged(face(name), erased=True) for name in TRICK.split()[:3]), face("JD")]),
    "polish": of_design(TRICK, letters="AWDK"),
}


@pytest.mark.parametrize("name", SCENES)
def test_a_trick_is_read(name):
    reading = fifthcard.read(SCENES[name])
    assert (join(reading.cards), str(reading.hidden), reading.mirrored) == (TRICK, HIDDEN, name == "mirrored")


def test_outlines_fit_the_card():
    (seen,) = fifthcard.read(photo("KS", height=400)).seen
    assert np.abs(np.sort(seen.quad, 0) - np.sort([(338, 70), (622, 70), (622, 470), (338, 470)], 0)).max() < 10


@pytest.mark.parametrize(
    ("letters", "names", "given", "expected"),
    [
        ("1VDR", "JH AS", None, "AS"),
        ("1VDR", "JH AS", "french", "JH AS"),
        ("1VDR", "JH KS", None, "JH KS"),
        ("ABVH", "QH 5S", "Dutch", "QH 5S"),
        ("ABVH", "QH JS KD", None, "QH JS KD"),
    ],
)
def test_a_v_is_settled_or_reported_but_never_guessed(letters, names, given, expected):
    reading = fifthcard.read(of_design(names, letters=letters), letters=given)
    assert join(reading.cards) == expected
    assert ("--letters" in reading.reason) == (expected != names)


@pytest.mark.parametrize(
    ("pixels", "reason"),
    [
        (photo(""), "0 cards, not 4"),
        (np.zeros((1, 1, 3), np.uint8), "0 cards, not 4"),
        (photo("7H"), "1 card, not 4"),
        (photo([*map(face, TRICK.split()), smudged(face("KC"))]), "1 of 5 cards could not be read"),
        (photo("7H 8S 8C 7H"), "7H appears twice"),
        (photo(TRICK, poses=[placement(x, y) for x in (-0.5, 0.5) for y in (-0.56, 0.56)]), "no clear row"),
        (photo("7H 8H 2C 2D"), "impossible row"),
    ],
)
def test_no_trick_says_why(pixels, reason):
    reading = fifthcard.read(pixels)
    assert reading.hidden is None
    assert reason in reading.reason


def test_backs_and_jokers_are_never_cards():
    rng = np.random.default_rng(6)
    for _ in range(10):
        assert (
            fifthcard.read(
                photo([other(rng, Art()) for other in (random_back, random_back, random_joker, random_lookalike)])
            ).cards
            == []
        )


@pytest.mark.parametrize("size", [(224, 224), (284, 400), (900, 1260)])
def test_a_card_that_fills_the_picture(size):
    for name in ("7H", "QS"):
        assert join(fifthcard.read(cv2.resize(face(name).pixels[4:-4, 4:-4, :3], size)).cards) == name


def test_a_corner_alone():
    assert join(fifthcard.read(face("KD", 1200).pixels[10:420, 10:260, :3].copy()).cards) == "KD"


@pytest.mark.parametrize("seed", range(4))
def test_a_joker_is_reported_and_nothing_is_decoded(seed):
    reading = fifthcard.read(photo([*map(face, TRICK.split()), random_joker(np.random.default_rng(seed), Art())]))
    assert (join(reading.cards), reading.hidden, reading.code) == (TRICK, None, "joker")
    assert [entry["joker"] for entry in reading.as_json()["unreadable"]] == [True]


def test_backs_take_no_slot_and_most_are_outlined():
    outlined = 0
    for seed in range(20):
        back = random_back(np.random.default_rng(seed), Art())
        reading = fifthcard.read(photo([*map(face, TRICK.split()), back]))
        assert str(reading.hidden) == HIDDEN, seed
        half_width = 115 * back.pixels.shape[1] / back.pixels.shape[0]
        corners = np.sort([(848 + x * half_width, 270 + y * 115) for x in (-1, 1) for y in (-1, 1)], 0)
        errors = [np.abs(np.sort(entry["quad"], 0) - corners).mean() for entry in reading.as_json()["backs"]]
        outlined += len(errors) == 1 and errors[0] < 0.02 * 230
    assert outlined >= 16


def test_a_deck_with_the_suit_beside_the_rank_is_mostly_named_and_never_misread():
    named = 0
    for row in np.random.default_rng(0).permutation(52).reshape(13, 4):
        shown = [DECK[at] for at in row]
        seen = fifthcard.read(photo([indexed(blank(284, 400, (250, 250, 250)), card, CASINO) for card in shown])).seen
        assert {card.card for card in seen} <= {None, *shown} and len(seen) >= 4
        named += sum(card.card is not None for card in seen)
    assert named >= 44


@pytest.mark.parametrize("slot", range(4))
@pytest.mark.parametrize("tucked", [False, True])
def test_a_fan_with_more_edges_than_names_is_not_decoded(slot, tucked):
    faces, turns = [face(name) for name in TRICK.split()], np.arange(5.0)
    faces.insert(slot, face("KC") if tucked else smudged(face("KC"), erased=True))
    turns[slot + 1 :] -= 0.82 * tucked
    poses = [placement(0, 0.55) @ placement(0, 0, 19 * (turn - 2)) @ placement(0.12, -0.55) for turn in turns]
    reading = fifthcard.read(photo(faces, poses=poses, height=330))
    assert (reading.hidden, len(reading.seen)) == (None, 5)


def test_a_whole_deck_is_read_line_by_line():
    deck = [str(Card(rank, suit)) for suit in "CDHS" for rank in range(1, 14)]
    poses = [placement((at % 13 - 6) * 0.78, (at // 13 - 1.5) * 1.1) for at in range(52)]
    assert join(fifthcard.read(photo(" ".join(deck), (1920, 1080), poses, height=90)).cards) == " ".join(deck)
