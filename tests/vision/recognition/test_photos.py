from dataclasses import replace

import cv2
import numpy as np
import pytest

import fifthcard
from fifthcard.core.cards import Card, join
from fifthcard.datasets.rendering.art import Art
from fifthcard.datasets.rendering.decks import random_other, smudged
from fifthcard.datasets.rendering.scenes import spread
from fifthcard.vision.drawing.faces import draw_back, draw_face, house_design
from fifthcard.vision.media.arrays import placement
from support import HIDDEN, TRICK, cards, face, photo


def of_design(names, **changes):
    return photo([draw_face(card, replace(house_design(), **changes), 400) for card in cards(names)])


def turned(poses, degrees):
    return [placement(0, 0, degrees) @ pose for pose in poses]


FOUR_COLOURS = {"C": (40, 140, 20), "D": (200, 80, 20), "H": (40, 30, 210), "S": (20, 20, 20)}
SCENES = {
    "row": photo(TRICK),
    "tilted": photo(TRICK, poses=turned(spread("row", 4, 0.8), -25), height=190),
    "overlapped": photo(TRICK, poses=spread("row", 4, 0.25)),
    "upside down": photo(TRICK, poses=[pose @ placement(0, 0, 180) for pose in spread("row", 4, 0.8)]),
    "fan": photo(TRICK, poses=spread("fan", 4, 18), height=330),
    "beside a back": photo([*map(face, TRICK.split()), draw_back(400)]),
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
        assert fifthcard.read(photo([random_other(rng, Art()) for _ in range(5)])).cards == []


def test_a_whole_deck_is_read_line_by_line():
    deck = [str(Card(rank, suit)) for suit in "CDHS" for rank in range(1, 14)]
    poses = [placement((at % 13 - 6) * 0.78, (at // 13 - 1.5) * 1.1) for at in range(52)]
    assert join(fifthcard.read(photo(" ".join(deck), (1920, 1080), poses, height=90)).cards) == " ".join(deck)
