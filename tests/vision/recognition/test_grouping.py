"""How the marks of one card are weighed together."""

import numpy as np
import pytest

from fifthcard.core.cards import DECK
from fifthcard.vision.recognition.grouping import Detection, Group, seen_card
from fifthcard.vision.recognition.inputs import FACE, INDEX

QUAD = np.array([[0, 0], [70, 0], [70, 100], [0, 100]], float)
ANCHOR = np.array([[10, 0], [0, 10], [8, 12]], float)


def mark(kind, chances):
    probabilities = np.array([chances.get(str(card), 0.0) for card in DECK] + [0.0] * 4)
    return Detection(np.eye(8)[kind], 1.0, probabilities, np.zeros(1), ANCHOR, QUAD)


@pytest.mark.parametrize(("rank", "named"), [("7", "7S"), ("J", "None")])
def test_only_a_face_with_pips_settles_a_doubtful_suit(rank, named):
    index, face = mark(INDEX, {f"{rank}S": 0.7, f"{rank}C": 0.3}), mark(FACE, {f"{rank}S": 0.99, f"{rank}C": 0.01})
    assert str(seen_card(Group([index], face)).card) == named


def test_a_court_face_settles_a_doubtful_rank():
    index, face = mark(INDEX, {"QH": 0.6, "9H": 0.4}), mark(FACE, {"QD": 0.7, "QH": 0.3})
    assert str(seen_card(Group([index], face)).card) == "QH"
