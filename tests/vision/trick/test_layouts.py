"""Cards that lie in a row or a fan: which belong to it, and from which end it is read."""

from dataclasses import replace

import pytest

from fifthcard.core.conventions import PRESETS
from looks import (
    clutter,
    emerging,
    faint,
    uncovered_from_the_right,
)
from scenes import (
    END,
    LEFTWARDS,
    RIGHT,
    RIGHTWARDS,
    ROW,
    dealt,
    in_turn,
    like,
    moving,
    play,
    reveals,
    time_of,
)
from support import sighting


def test_cards_turned_over_from_the_right_were_dealt_and_not_uncovered():
    backs = tuple(sighting(None, x) for x in LEFTWARDS)
    assert reveals(play(uncovered_from_the_right(ROW[::-1], 0.5), backs=backs)) == RIGHT


def test_mirroring_and_the_order_setting():
    backwards = dealt(ROW[::-1], pace=0)
    assert reveals(play(backwards, mirrored=True)) == RIGHT
    assert reveals(play(dealt(ROW[::-1]), convention=PRESETS["acm"].changed(order="right"))) == RIGHT
    assert reveals(play(dealt(["KC", "AS", "3S", "8H"], LEFTWARDS), convention=PRESETS["epfl"])) == ["8H 3S AS KC AH"]
    assert reveals(play(in_turn(ROW), convention=PRESETS["epfl"])) == []
    by_time = PRESETS["acm"].changed(order="time")
    assert reveals(play(backwards, convention=by_time)) == []
    assert reveals(play(dealt(ROW, (1.6, 0, 2.4, 0.8)), convention=by_time)) == RIGHT


@pytest.mark.parametrize(("leaving", "aside"), [(0.19, 0.0), (0.0, 0.3)], ids=["seen leaving", "laid askew"])
def test_a_card_that_replaces_another_in_a_row_does_not_cover_it(leaving, aside):
    taken = ("2C", 2, 3, 0.8, lambda time: leaving * (time > 2.9))
    rest = [("8S", 3.7, END, 0.8, aside - leaving), ("8C", 5, END, 1.6, 0), ("JD", 6.5, END, 2.4, 0)]
    assert reveals(play([("7H", 1, END, 0, 0), taken, *rest])) == RIGHT


def test_a_card_that_went_before_a_row_was_laid_is_not_its_first_although_two_were_swapped():
    swapped = [("8C", 3, END, moving(0.8, 1.6, 4.3), 0), ("JD", 4, END, moving(1.6, 0.8, 4.3), 0)]
    assert reveals(play([("7H", 1, 1.8, -0.8, 0), ("8S", 2, END, 0, 0), *swapped])) == []


def test_one_card_that_comes_into_focus_late_does_not_turn_a_row_round():
    scene = dealt([ROW[0], emerging("8S", 1.7, 0.55), *ROW[2:]], LEFTWARDS, pace=0.7)
    assert reveals(play(scene)) in ([], RIGHT)


def test_neighbours_that_are_swapped_at_once_are_not_read_in_turn():
    aside = ("8C", 4, END, moving(2.1, 1.4, 4.9, 0.2), lambda time: 1.1 * (4.4 < time < 7))
    scene = [*dealt(ROW[:2], (0, 0.7)), ("JD", 3, END, moving(1.4, 2.1, 4.45, 0.1), 0), aside]
    assert reveals(play(scene)) == RIGHT


def test_a_back_that_was_faintly_a_face_does_not_fill_its_place_early():
    backs = [(faint, 0.5, start, x, 0) for start, x in ((2, 1.6), (3, 0.8))]
    assert reveals(play([*backs, *dealt(ROW, LEFTWARDS)])) == RIGHT


def test_cards_that_lie_under_earlier_ones_were_not_dealt_after_them():
    def covered_from(moment, name):
        return lambda time, x, y: sighting(name, x, y, whole=time < moment)

    fan = [
        (covered_from(1.1 + at / 2 if at else END, name), 1 + at / 2, END, -0.3 * at, 0)
        for at, name in enumerate(ROW[::-1])
    ]
    assert reveals(play(fan)) in ([], RIGHT)


def test_a_shape_of_the_room_without_an_index_may_lie_in_line_with_the_row():
    def shape(_, x, y):
        return sighting(None, x, y, indices=(), unchanged=True)

    assert reveals(play([(shape, 0, END, 3.3, 0), *dealt(ROW)])) == RIGHT


def test_a_corner_that_is_mostly_faint_is_no_fifth_card_of_a_row_that_is_no_fan():
    def corner(time, x, y):
        return replace(sighting(None, x, y, whole=False), confidence=0.1 if time < 3.2 else 0.01)

    assert reveals(play([*dealt(ROW), (corner, 3, END, 3.2, 0)])) == RIGHT


def test_the_ends_of_two_rows_are_not_read_as_one():
    abandoned = [("2H", 1, END, -0.1, -1.25), ("9D", 2, END, 0.7, -1.2)]
    assert reveals(play([*abandoned, *dealt(ROW, start=6, pace=1.6), (clutter, 10, END, 3.2, -0.5)], 20)) == []


def test_an_uneven_row_waits_longer_than_an_even_one():
    even, uneven = (time_of("reveal", play(dealt(ROW, xs))) for xs in (RIGHTWARDS, (0, 0.8, 1.6, 3.6)))
    assert uneven > even + 0.5


def test_a_fifth_card_held_before_a_row_does_not_stand_in_for_its_unreadable_first():
    def held(_, x, y):
        return sighting("3S", x / 1.45, y / 1.45).scaled(1.45)

    row = dealt([like("AS", 0.2), "2H", "5D", "4H"], LEFTWARDS, pace=0.6)
    assert reveals(play([*row, (held, 3.6, END, 1.2, -0.1)])) == []
