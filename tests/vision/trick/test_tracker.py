"""Which sightings are one card, what it is called, and whether it is part of the room."""

from dataclasses import replace

import pytest

from fifthcard.core.cards import DECK
from fifthcard.vision.recognition.sightings import View
from fifthcard.vision.trick.tracker import Tracker
from looks import (
    faint,
    pale,
)
from scenes import (
    END,
    RIGHT,
    ROW,
    dealt,
    in_turn,
    kinds,
    like,
    moving,
    play,
    reveals,
    time_of,
)
from support import sighting


def test_a_doubtful_reading_names_no_card():
    def held(confidence):
        probabilities = tuple(confidence if str(card) == "7H" else (1 - confidence) / 51 for card in DECK)
        return kinds(play([(lambda _, x, y: sighting("7H", x, y, confidence, probabilities), 1, END, 0, 0)], 3))

    assert (held(0.98), held(0.93)) == (["card"], ["unreadable"])


def test_a_pale_card_that_comes_in_before_a_pale_wall_is_no_scenery():
    scene = [*in_turn(ROW[:2]), (pale, 3, 3.8, 0, moving(0.6, 0, 3, 0.2)), *in_turn(ROW[3:], start=4)]
    assert time_of("reveal", play(scene)) < 5


def test_two_unreadable_cards_are_told_apart_by_their_places():
    events = play([(None, 1, 2, 0, 0), (None, 2, 3, 0.9, 0)])
    assert [event.position for event in events] == [1, 2]


def test_a_pile_s_card_is_the_same_when_uncovered_though_it_had_crept():
    def creeping(time):
        return 0.1 + 0.09 * (time > 2.3) + 0.08 * (time > 2.5) + 0.05 * (time > 2.9)

    scene = [("7H", 1, 2, 0, 0), ("8S", 2, 3, creeping, 0), ("2C", 3, 4, 0, 0), ("8S", 4, 5, creeping, 0)]
    assert reveals(play([*scene, ("8C", 5, 6, 0, 0), ("JD", 6, END, 0, 0)], 14)) == RIGHT


def test_a_name_takes_more_than_one_sure_reading():
    assert [event.card for event in play([("2C", 1, 1.03, 0, 0), (None, 1.03, END, 0, 0)], 3)] == [None]


def test_a_card_that_flickers_between_two_names_gives_no_answer():
    def flickering(time, x, y):
        return sighting(["7H", "7D"][round(30 * time) % 2], x, y)

    assert reveals(play(in_turn([flickering, *ROW[1:]]))) == []


def test_a_v_waits_for_its_language():
    probabilities = tuple(0.5 * (str(card) in ("JD", "QD")) for card in DECK)
    scene = in_turn([*ROW[:3], lambda _, x, y: sighting(None, x, y, probabilities=probabilities, ambiguous=True)])
    assert play(scene)[-1].code == "ambiguous_letter"
    assert reveals(play(scene, v_rank=11)) == RIGHT


def test_a_fan_s_card_whose_guessed_outline_jumps_has_not_been_carried():
    def covered(time, x, y):
        """Its index stays put, while its outline slides along with the next card."""
        return sighting("8S", x + moving(0, 0.5, 2, 0.2)(time), y, indices=((100 * x - 28, -38),), whole=False)

    tracker, arriving = Tracker(), moving(0.3, 0.8, 2, 0.2)
    for time in (frame / 30 for frame in range(30, 75)):
        seen = [covered(time, 0, 0), *([sighting("8C", arriving(time))] if time >= 2 else [])]
        tracker.update(time, View(tuple(seen)))
    assert [visit.carried for visit in tracker.visits] == [False, False]


def test_a_faint_shape_that_is_lifted_takes_no_slot_by_itself():
    assert play([(faint, 1, 3, 0, moving(0, -0.6, 1, 0.2))]) == []


def test_a_card_that_never_rested_was_where_it_lingered():
    tracker = Tracker()
    for frame in range(30):
        tracker.update(frame / 30, View((sighting("8C", 0, 0.9 * (frame == 15)),) if 10 <= frame <= 15 else ()))
    assert [visit.place.centre for visit in tracker.visits] == [(0, 0)]


def test_a_pile_s_card_is_the_same_when_uncovered_though_its_outline_jumped_as_it_was_covered():
    covered = ("8S", 2, 3.1, lambda time: 0.5 * (time > 3.05), 0.1)
    scene = [("7H", 1, 2.1, 0, 0), covered, ("2C", 3, 4, 0, 0), ("8S", 4, 5.1, 0, 0.1)]
    assert reveals(play([*scene, ("8C", 5, 6.1, 0, 0), ("JD", 6, END, 0, 0)], 16)) == RIGHT


def test_a_card_held_before_a_card_like_pattern_in_the_room_is_no_scenery():
    def pattern(_, x, y):
        return sighting(None, x, y, whole=False, unchanged=True)

    assert (
        reveals(play([(pattern, 0, 1, 0, 0), (pattern, 1.85, 2, 0, 0), *in_turn(ROW[:1]), *in_turn(ROW[1:], 2)]))
        == RIGHT
    )


def test_a_pattern_that_a_leaving_card_uncovers_is_scenery():
    def pattern(time, x, y):
        return sighting(None, x, y, unchanged=time > 4.75)

    assert reveals(play([*in_turn(ROW), (pattern, 4.7, END, 0.2, 0.5)])) == RIGHT


def test_any_number_of_faint_shapes_leave_a_trick_as_it_is():
    shapes = [(faint, 1 + 0.4 * at, 1.1 + 0.4 * at, 2 + at % 3, at % 2) for at in range(15)]
    scene = [*in_turn(ROW[:3]), *in_turn(ROW[3:], start=7)]
    assert time_of("reveal", play([*scene, *shapes], 16)) == time_of("reveal", play(scene, 16))


@pytest.mark.parametrize("size", [1.35, 1.7])
@pytest.mark.parametrize("blurred_until", [0, 6.2])
def test_a_card_held_up_before_an_unreadable_one_does_not_lend_it_its_name(blurred_until, size):
    def nearer(time, x, y):
        card = sighting("2C" if time > blurred_until else None, x / size, y).scaled(size)
        return replace(card, indices=sighting(None, x, y).indices)

    row = [*dealt(ROW)[::2], (like("2C", 0.1), 2, 6, 0.8, 0), dealt(ROW)[3]]
    assert reveals(play([*row, (nearer, 6.1, 7, 0.8, 0)])) == []


def test_a_pile_s_unreadable_card_keeps_its_slot_although_a_corner_under_it_jumps():
    def first(time, x, y):
        return sighting("7H", x, y, whole=time < 2)

    under = (first, 1, END, 0, lambda time: 0.7 * (3.9 < time < 4.05))
    pile = [under, (like("JD", 0.1), 2, 3.1, 0, 0), ("8C", 3, END, 0.1, 0), ("JD", 4, END, 0, 0)]
    assert reveals(play([*pile, ("QH", 5.5, END, 0.1, 0.1)])) == []


def test_a_card_that_slides_by_its_own_length_leaves_its_old_outline_behind():
    tracker = Tracker()
    tracker.update(0, View((sighting("QC", indices=((-28, -38), (28, 38))),)))
    for number in range(1, 20):
        x, y = (-distance * min(number / 4, 1) for distance in (0.56, 0.76))
        tracker.update(number / 30, View((sighting("QC", x, y, indices=((100 * x + 28, 100 * y + 38),), whole=False),)))
    assert [visit.place.centre for visit in tracker.visits] == [pytest.approx((-56, -76))]


def test_an_unreadable_card_on_a_pile_counts_although_both_corners_of_the_one_beneath_show():
    pile = [("7H", 1, 2.4, 0, 0), (like("8S", 0.2), 1.7, 2.4, 0.15, 0), ("8C", 2.3, END, 0, 0.12)]
    assert not reveals(play([*pile, ("JD", 3, END, 0.12, 0), ("QH", 4, END, -0.12, 0)]))


def test_a_card_lost_as_its_fan_was_carried_off_is_new_when_held_up_on_its_spot():
    others = [
        (name, 1, 4.1, x, moving(0, 1.5, 3.8)) for name, x in (("JD", -0.6), ("8C", -0.3), ("QH", 0.3), ("8S", 0.6))
    ]
    assert reveals(play([*others, ("7H", 1, 3.9, 0, 0), *in_turn(ROW, start=5.2)], 16)) == RIGHT


def test_a_card_that_is_found_just_after_the_source_begins_is_scenery():
    tracker = Tracker()
    for frame in range(10):
        tracker.update(frame / 30, View((sighting("2C"),) * (frame > 3)))
    assert tracker.visits[0].scenery


def test_a_flicker_of_a_fast_camera_is_forgotten():
    tracker = Tracker()
    for frame in range(240):
        tracker.update(frame / 120, View((sighting("2C"),) * (120 <= frame < 123)))
    assert tracker.visits == []


def test_even_a_sure_name_leaves_a_chance_for_any_other():
    tracker = Tracker()
    for frame in range(10):
        tracker.update(frame / 30, View((sighting("2C"),)))
    assert min(map(tracker.visits[0].chance, DECK)) > 1e-4


def test_of_two_cards_that_leave_together_neither_has_outlasted_the_other():
    tracker, outlasted = Tracker(), set()
    for frame in range(60):
        tracker.update(frame / 30, View((sighting("2C"),) * (frame < 32) + (sighting("9D", 2),) * (frame < 30)))
        outlasted.add(tracker.visits[0].outlasted(tracker.visits[1]))
    assert outlasted == {False}
