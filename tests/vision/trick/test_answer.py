"""What follows an answer: a corrected row, or the next trick."""

import pytest

from fifthcard.core.conventions import PRESETS
from looks import joker, unlike
from scenes import (
    END,
    NEXT,
    NEXT_RIGHT,
    RIGHT,
    ROW,
    board_after,
    dealt,
    in_turn,
    kinds,
    like,
    moving,
    play,
    reveals,
)


@pytest.mark.parametrize("order", ["auto", "left", "time"])
def test_a_corrected_row_gives_a_corrected_answer(order):
    convention = PRESETS["acm"].changed(order=order)
    swapped = [*dealt(ROW[:2]), ("JD", 3, END, moving(1.6, 2.4, 7), 0), ("8C", 4, END, moving(2.4, 1.6, 7), 0)]
    assert reveals(play(swapped, convention=convention)) == ["7H 8S JD 8C KH", *RIGHT]
    replaced = [*dealt(ROW[:3]), ("2D", 4, 6, 2.4, 0), ("JD", 7, END, 2.4, 0)]
    events = play(replaced, convention=convention)
    assert (reveals(events), "differs" in kinds(events)) == (["7H 8S 8C 2D QH", *RIGHT], False)


def test_a_row_that_is_tidied_away_from_one_end_is_no_correction():
    assert reveals(play([("7H", 1, 7, 0, 0), *dealt(ROW)[1:], ("2C", 6.5, END, 3.2, 0)], 16)) == RIGHT


def test_a_card_left_over_from_the_last_trick_does_not_open_the_next():
    first = [("2C", 0.5, 12, 0, -0.6), *((*card[:4], 0.6) for card in dealt(ROW, start=4, until=12))]
    assert reveals(play([*first, *in_turn(NEXT[:3], start=14)], 25)) == RIGHT


def test_the_last_hidden_card_may_be_the_first_of_a_pile():
    pile = [("QH", 9, 10.1, 0, 0), ("2C", 10, 11, 0, 0), ("QH", 11, 12.3, 0, 0)]
    pile += [("3D", 12.2, 13.3, 0, 0), ("4S", 13.2, 14.3, 0, 0), ("9C", 14.2, END, 0, 0)]
    assert not any(answer.startswith("2C") for answer in reveals(play([*in_turn(ROW), *pile], 25)))


def test_a_row_is_corrected_although_a_swapped_card_was_lost_on_its_way():
    first = ("JD", 1, 6, 0, 0)
    last = ("7H", 4, END, moving(2.4, 0, 6.5), lambda time: 0.8 * (6.3 < time < 7.1))
    scene = [first, *dealt(ROW)[1:3], last, ("JD", 10, END, 2.4, 0)]
    assert reveals(play(scene, 16))[-1:] == RIGHT


def test_a_trick_that_opens_with_the_last_hidden_card_may_be_begun_again():
    again = in_turn(["QH", "2C", "QH", "3D", "4S", "9C"], start=14, pace=1.6)
    assert not any(answer.startswith("2C") for answer in reveals(play([*in_turn(ROW), *again], 30)))


def test_a_row_that_had_no_answer_is_not_answered_after_the_next_trick():
    old = [*((*card[:4], -1.3) for card in dealt(NEXT, pace=0.6)), ("2C", 3.2, 14, 3.2, -1.3)]
    assert reveals(play([*old, *dealt(ROW, start=6)], 20)) == RIGHT


def test_the_next_trick_may_open_with_one_of_the_last_four_and_its_hidden_card():
    pile = [("8S", 7, 8.1, 0, 0), ("QH", 8, 9.1, 0, 0), ("2C", 9, 10, 0, 0), ("QH", 10, 11.1, 0, 0)]
    events = play([*in_turn(ROW), *pile, ("2D", 11, 12.1, 0, 0), ("5C", 12, END, 0, 0)], 20)
    assert [answer[:11] for answer in reveals(events)[1:]] == ["8S QH 2D 5C"]


def test_the_next_trick_may_be_dealt_onto_the_last_row():
    old = [(name, start, start + 7.05, x, y) for name, start, _, x, y in dealt(ROW, pace=1.1)]
    assert reveals(play([*old, *dealt(NEXT, start=8, pace=1.1)], 16)) == RIGHT + NEXT_RIGHT


def test_a_replacement_that_is_misread_at_first_still_corrects_the_row():
    replacements = [("2C", 4, 6, 2.4, 0), ("JH", 7, 7.2, 2.4, 0), ("JD", 7.2, END, 2.4, 0)]
    assert reveals(play([*dealt(ROW[:3]), *replacements], 14))[-1:] == RIGHT


def test_a_neighbour_s_misreading_does_not_end_a_row_that_is_being_corrected():
    scene = [*dealt(ROW[:2]), ("2D", 3, 6, 1.6, 0), ("JD", 4, 6.9, 2.4, 0), ("JD", 7.1, END, 2.4, 0)]
    scene += [("JH", 6.9, 7.1, 2.4, 0), ("8C", 6.9, END, 1.6, 0)]
    assert reveals(play(scene))[-1:] == RIGHT


def test_an_answer_is_withdrawn_while_its_row_lies_otherwise_and_cannot_be_read():
    def there_and_back(here, there):
        return lambda time: moving(here, there, 7)(time) if time < 12 else moving(there, here, 12)(time)

    scene = [*dealt(ROW[:2]), ("8C", 3, END, there_and_back(1.6, 2.4), 0), ("JD", 4, END, there_and_back(2.4, 1.6), 0)]
    scene.append(("2C", 6.5, 12, 3.2, 0))
    meanwhile = board_after(play(scene, 12))
    assert (meanwhile.hidden, bool(meanwhile.message)) == (None, True)
    assert str(board_after(play(scene, 20)).hidden) == "QH"


def test_an_edge_that_shows_in_an_answered_row_does_not_stop_its_correction():
    swapped = [*dealt(ROW[:2]), ("JD", 3, END, moving(1.6, 2.4, 7), 0), ("8C", 4, END, moving(2.4, 1.6, 7), 0)]
    assert reveals(play([*swapped, (unlike, 7, END, 3.2, 0)], 16))[-1:] == RIGHT


def test_a_trick_with_a_joker_ends_and_does_not_haunt_the_next():
    after_talk = [*in_turn(ROW[:2], start=16), *in_turn(ROW[2:], start=25)]
    assert reveals(play([*in_turn(["4C", "AS", joker, "KD", "5S"]), *after_talk], 35)) == RIGHT


def test_a_trick_that_is_dealt_slowly_onto_the_last_row_is_no_series_of_corrections():
    covered = [(name, start, 8.1 + 2.8 * at, x, y) for at, (name, start, _, x, y) in enumerate(dealt(ROW))]
    assert reveals(play([*covered, *dealt(NEXT, start=8, pace=2.8)], 25)) == [*RIGHT, *NEXT_RIGHT]


@pytest.mark.parametrize(("gone_at", "answer"), [(6, "None"), (8.1, "QH")], ids=["in its place", "on top"])
def test_an_unreadable_card_withdraws_the_answer_if_it_replaces_one_of_the_row(gone_at, answer):
    scene = [*dealt(ROW[:3]), ("JD", 4, gone_at, 2.4, 0), (like("2D", 0.2), 8, END, 2.4, 0.15)]
    assert str(board_after(play(scene, 15)).hidden) == answer
