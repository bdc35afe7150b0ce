"""How the marks of one card are weighed together."""

import numpy as np
import pytest

from fifthcard.core.cards import DECK
from fifthcard.vision.recognition.grouping import Detection, Group, seen_card
from fifthcard.vision.recognition.inputs import BACK, FACE, INDEX

QUAD = np.array([[0, 0], [70, 0], [70, 100], [0, 100]], float)
ANCHOR = np.array([[10, 0], [0, 10], [8, 12]], float)


def mark(kind, chances):
    probabilities = np.array([chances.get(str(card), 0.0) for card in DECK] + [0.0] * 4)
    return Detection(np.eye(8)[kind], 1.0, probabilities, np.zeros(1), ANCHOR, QUAD)


def test_a_face_settles_a_doubtful_suit():
    index, face = mark(INDEX, {"7S": 0.7, "7C": 0.3}), mark(FACE, {"7S": 0.99, "7C": 0.01})
    assert [str(seen_card(Group([index], witness)).card) for witness in (None, face)] == ["None", "7S"]


def test_a_card_s_two_indices_are_one_witness():
    index = mark(INDEX, {"JS": 0.8, "JC": 0.2})
    assert Group([index, index]).confidence == pytest.approx(Group([index]).confidence)


def test_a_court_face_settles_a_doubtful_rank():
    index, face = mark(INDEX, {"QH": 0.6, "9H": 0.4}), mark(FACE, {"QD": 0.7, "QH": 0.3})
    assert str(seen_card(Group([index], face)).card) == "QH"


@pytest.mark.parametrize(("back", "doubtful"), [(0.99, False), (0.7, True)])
def test_a_doubtful_back_may_be_a_face(back, doubtful):
    kinds = back * np.eye(8)[BACK] + (1 - back) * np.eye(8)[FACE]
    group = Group([], Detection(kinds, 1.0, np.full(56, 1 / 56), np.zeros(1), ANCHOR, QUAD))
    assert (group.is_a(BACK), group.may_be_a_face) == (True, doubtful)
