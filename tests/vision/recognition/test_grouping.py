"""How the marks of one card are weighed together."""

import numpy as np
import pytest

from fifthcard.core.cards import DECK
from fifthcard.vision.recognition.grouping import Detection, Group, pair_indices, seen_card, whole_cards
from fifthcard.vision.recognition.inputs import BACK, FACE, INDEX, JOKER

QUAD = np.array([[0, 0], [70, 0], [70, 100], [0, 100]], float)
ANCHOR = np.array([[10, 0], [0, 10], [8, 12]], float)


def mark(kind, chances, place=(8, 12), shift=0, scale=1):
    probabilities = np.array([chances.get(str(card), 0.0) for card in DECK] + [0.0] * 4)
    return Detection(
        np.eye(8)[kind], 1.0, probabilities, np.zeros(1), np.array([*ANCHOR[:2], place]), scale * QUAD + (shift, 0)
    )


@pytest.mark.parametrize(("shift", "cards"), [(5, 1), (35, 2)])
def test_sure_indices_that_differ_are_two_cards_unless_they_share_an_outline(shift, cards):
    marks = [mark(INDEX, {"QS": 0.93, "QD": 0.07}), mark(INDEX, {"QD": 0.93, "QS": 0.07}, (62 + shift, 88), shift)]
    assert len(pair_indices(marks)) == cards


def test_a_face_settles_a_doubtful_suit():
    index, face = mark(INDEX, {"7S": 0.7, "7C": 0.3}), mark(FACE, {"7S": 0.99, "7C": 0.01})
    assert [str(seen_card(Group([index], witness)).card) for witness in (None, face)] == ["None", "7S"]


def test_a_card_s_two_indices_are_one_witness():
    index = mark(INDEX, {"JS": 0.8, "JC": 0.2})
    assert Group([index, index]).confidence == pytest.approx(Group([index]).confidence)


def test_a_court_face_settles_a_doubtful_rank():
    index, face = mark(INDEX, {"QH": 0.6, "9H": 0.4}), mark(FACE, {"QD": 0.7, "QH": 0.3})
    assert str(seen_card(Group([index], face)).card) == "QH"


@pytest.mark.parametrize(("back", "doubtful"), [(0.99, False), (0.93, True)])
def test_a_doubtful_back_may_be_a_face(back, doubtful):
    kinds = back * np.eye(8)[BACK] + (1 - back) * np.eye(8)[FACE]
    group = Group([], Detection(kinds, 1.0, np.full(56, 1 / 56), np.zeros(1), ANCHOR, QUAD))
    assert (group.is_a(BACK), group.may_be_a_face) == (True, doubtful)


def test_a_pattern_on_a_card_is_no_card_even_if_that_one_s_name_is_in_doubt():
    doubt = {"QS": 0.5, "9S": 0.5}
    card, face = Group([mark(INDEX, doubt), mark(INDEX, doubt, (62, 88))]), mark(FACE, doubt, (35, 50))
    pattern = mark(INDEX, {"4S": 0.99, "4C": 0.01}, (30, 40), scale=0.2, shift=28)
    assert [group.indices for group in whole_cards([card, Group([pattern])], [face])] == [card.indices]


def test_a_face_that_may_be_a_joker_says_little_about_its_name():
    kinds, queen = 0.1 * np.eye(8)[FACE] + 0.9 * np.eye(8)[JOKER], mark(FACE, {"QC": 1.0})
    seen = seen_card(Group([], Detection(kinds, 1.0, queen.probabilities, np.zeros(1), ANCHOR, QUAD)))
    assert str(seen.guess) == "QC"
    assert seen.chance(seen.guess) < 0.1


def test_a_doubtful_index_at_the_empty_corner_of_a_card_with_three_is_its_fourth():
    three = [mark(INDEX, {"8H": 0.999, "8D": 0.001}, place) for place in ((8, 12), (62, 12), (62, 88))]
    assert len(pair_indices([*three, mark(INDEX, {"8D": 0.9, "8H": 0.1}, (8, 88), shift=-22)])) == 1


@pytest.mark.parametrize("shift", [10, 25])
@pytest.mark.parametrize(("face", "cards"), [({"2D": 0.999}, ["JC", "2D"]), ({"2D": 0.6, "3D": 0.4}, ["JC"])])
def test_a_sure_face_is_not_hidden_by_the_corner_of_the_card_under_it(face, cards, shift):
    corner, top = Group([mark(INDEX, {"JC": 1.0})]), mark(FACE, face, (35 + shift, 50), shift)
    assert [str(seen_card(group).card) for group in whole_cards([corner], [top])] == cards


@pytest.mark.parametrize(("sureness", "face_is_read"), [(0.98, True), (0.999, False)])
def test_only_the_clearest_indices_spare_the_reading_of_their_face(sureness, face_is_read):
    nine = {"9C": sureness, "QC": 1 - sureness}
    assert Group([mark(INDEX, nine), mark(INDEX, nine, (62, 88))]).beyond_doubt != face_is_read


def test_a_half_covered_face_is_no_card_beside_its_own_index():
    index, half = Group([mark(INDEX, {"6H": 1.0})]), mark(FACE, {"3H": 0.999, "6H": 0.001}, (35, 50))
    assert [str(seen_card(group).card) for group in whole_cards([index], [half])] == ["6H"]


def test_the_table_around_a_card_is_not_its_face():
    card = Group([mark(INDEX, {"3H": 1.0}), mark(INDEX, {"3H": 1.0}, (62, 88))])
    table = mark(FACE, {"3H": 0.9, "2H": 0.1}, (35, 50), scale=3.5)
    assert [round(seen_card(group).height) for group in whole_cards([card], [table])] == [100]
