"""Outlines fitted to a card's edges."""

import cv2
import numpy as np
import pytest

from fifthcard.vision.recognition.edges import fitted, fitted_like
from support import sighting

FACE, BACK = sighting("7H", 0.6, 0.9).scaled(2), sighting(None, 1.7, 0.9, indices=()).scaled(2)


def pale_table():
    """A white card, and a dark back without a border."""
    pixels = np.full((360, 480, 3), 190, np.uint8)
    for card, level in ((FACE, 250), (BACK, 60)):
        (left, top), _, (right, bottom), _ = np.int32(card.quad)
        pixels[top:bottom, left:right] = level
    return cv2.GaussianBlur(pixels, (3, 3), 0)


def error(card):
    return np.abs(np.subtract(card.quad, BACK.quad)).max() / BACK.height


@pytest.mark.parametrize("faces", [[], [FACE]], ids=["alone", "beside a face"])
def test_a_good_estimate_stays_good(faces):
    assert error(fitted_like(pale_table(), BACK.moved_to(np.add(BACK.quad, 3).tolist()), faces)) < 0.01


def test_a_back_is_not_given_the_table_for_its_border():
    estimate = BACK.moved_to(np.add(BACK.quad, [(0, -20), (28, -20), (28, 0), (0, 0)]).tolist())
    assert error(fitted(pale_table(), estimate)) > 0.05
    assert error(fitted_like(pale_table(), estimate, [FACE])) < 0.01


def test_a_back_that_is_held_nearer_keeps_its_own_size():
    far = sighting("7H", 0.4, 0.4).scaled(1.6)
    assert error(fitted_like(pale_table(), BACK, [far])) < 0.01
