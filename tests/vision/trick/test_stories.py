"""Which card is revealed, if any, and when."""

import pytest

from fifthcard.core.cards import join
from looks import (
    clutter,
    emerging,
    faint,
    joker,
    large,
    peeking,
    slid_in,
    stain,
    uncovered_from_the_right,
    unlike,
    with_four_indices,
)
from scenes import (
    END,
    LEFTWARDS,
    NEXT,
    RIGHT,
    RIGHTWARDS,
    ROW,
    board_after,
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

REVEALED = {
    "held up": in_turn(ROW),
    "held up from the first frame": in_turn(ROW, start=0),
    "held up fast": in_turn(ROW, pace=0.3, shown=1),
    "held up slowly": in_turn(ROW, pace=2.5),
    "dealt": dealt(ROW),
    "dealt from the first frame": dealt(ROW, start=0),
    "dealt from the right": dealt(ROW, LEFTWARDS),
    "dealt fast from the right": dealt(ROW, LEFTWARDS, pace=0.3),
    "dealt overlapping": dealt(ROW, (0, 0.2, 0.4, 0.6)),
    "dealt anywhere": [(name, 1 + at, END, at % 2 * 1.2, at // 2 * 1.2) for at, name in enumerate(ROW)],
    "dealt anywhere, beside scenery": [
        ("2C", 0, END, 3, 0.6),
        *((name, 1 + at, END, at % 2 * 1.2, at // 2 * 1.2) for at, name in enumerate(ROW)),
    ],
    "a place filled late": dealt(["7H", "8S", "JD", "8C"], (0, 0.8, 2.4, 1.6)),
    "at once": dealt(ROW, pace=0),
    "there from the start": dealt(ROW, start=0, pace=0),
    "at once on a slope": [(name, 1, END, at * 0.7, at * 0.4) for at, name in enumerate(ROW)],
    "flicked open from the right": dealt(ROW[::-1], LEFTWARDS, pace=0.1),
    "uncovered from the right": uncovered_from_the_right(ROW, 0.5),
    "a deck with four indices, uncovered from the right": [
        (with_four_indices(name, start, 0.35), start, END, x, 0)
        for name, start, x in zip(ROW, (2.8, 2.2, 1.6, 1), RIGHTWARDS)
    ],
    "dealt from the right, and the table bumped": [
        (name, start, END, x, lambda time, start=start: moving(0.18, 0, start, 0.1)(time) - 0.3 * (time > 3.7))
        for name, start, x in zip(ROW, (1, 1.7, 2.4, 3.1), LEFTWARDS)
    ],
    "a pile from which the corners peek": [
        ("7H", 1, END, -0.1, 0),
        (peeking("8S", 3), 2, 4, 0, 0),
        ("8C", 3, END, 0.05, 0.05),
        ("JD", 4, END, 0, 0.05),
    ],
    "a stain in line with the row": [(stain, 0, END, -0.8, 0), *dealt(ROW)],
    "swapped at once, the second card still moving": [
        *dealt(ROW)[::2],
        ("JD", 2, END, moving(0.8, 2.4, 4.35, 0.8), lambda time: 0.8 * (4.3 < time < 5.2)),
        ("8S", 4, END, moving(2.4, 0.8, 4.3, 0.2), 0),
    ],
    "misread while it was raised": [*in_turn(ROW[:3], pace=0.8), ("JH", 3.4, 3.68, 0, 0.2), ("JD", 3.68, END, 0, 0)],
    "held up fast before a faint shape": [(faint, 1.3, 1.58, 0, 0.75), *in_turn(ROW, pace=0.3, shown=0.9)],
    "a large stain under the row's end": [(large, 2.5, END, -0.5, 0), *dealt(ROW)],
    "a cluttered room": [
        *in_turn(ROW, pace=1.5),
        *((clutter, 2 + 0.7 * at, END, 2 + at, at % 2 * 2) for at in range(6)),
    ],
    "slid in from the right": slid_in(ROW, 1, 1.5),
    "slid in from the left": slid_in(ROW, -1, 1.5),
    "slid in slowly from the left": slid_in(ROW, -1, 0.7),
    "taken away at once": dealt(ROW, pace=0, until=1.6),
    "two shown again": in_turn(["7H", "8S", "8C", "8S", "JD"]),
    "a flash": [*in_turn(ROW), ("2C", 1.85, 1.97, 0.4, 0)],
    "a faint shape": [*in_turn(ROW), (faint, 1.5, 3, 0.6, 0.4)],
    "the edge of a covered card": [*in_turn(ROW, shown=1), (unlike, 2, 3, -0.15, 0.1)],
    "a finger on each card as it is laid on the pile": [
        entry
        for at, name in enumerate(ROW)
        for entry in ((None, 1 + 3 * at, 1.6 + 3 * at, 0, 0), (name, 1.6 + 3 * at, 4 + 3 * at, 0, 0))
    ],
    "misread for one frame, as it came": [("2C", 1.95, 2, 0, 0.12), *in_turn(ROW)],
    "a stain that passes for an index": [*in_turn(ROW), (unlike, 2.1, 2.9, 0.7, 0)],
    "moved under the hand": [*dealt(ROW[:2]), ("JD", 3, 3.5, 1.6, 0), ("JD", 5, END, 2.4, 0), ("8C", 6, END, 1.6, 0)],
    "a flash that would make the fourth card the fifth": [("9D", 0.8, 0.9, 0.4, 0), *in_turn(ROW)],
    "begun again with talk before the fourth": [
        *in_turn(["7H", "JD"], start=0.9),
        *in_turn(ROW[:3], start=3),
        *in_turn(ROW[3:], start=8),
    ],
    "a card waved about": [*in_turn(ROW[:3]), ("JD", 4, END, lambda time: abs(time % 1 - 0.5) * 3, 0)],
    "abandoned, and a slow start": [*in_turn(NEXT[:3], pace=0.8), *in_turn(ROW, start=9, pace=2.2)],
    "scenery": [*in_turn(ROW), ("2C", 0, END, 3, 1)],
    "scenery beside a row": [*dealt(ROW), ("2C", 0, END, 1, -1.3)],
    "scenery in line with a row": [*dealt(ROW), ("2C", 0, END, -2.6, 0)],
    "scenery taken away": [("2C", 0, 3, 3, 1), *in_turn(ROW, start=4)],
    "scenery taken away, and talk": [("2C", 0, 3, 3, 1), *in_turn(ROW[:3], start=3.5), *in_turn(ROW[3:], start=13)],
    "scenery, and talk": [("2C", 0, END, 0.7, 0), *in_turn(ROW[:3]), *in_turn(ROW[3:], start=12)],
    "a stray below the row's end": [*dealt(ROW), ("2C", 1.1, END, -0.5, 1.1)],
    "a stray diagonally off the row": [*dealt(ROW, start=2), ("2C", 1, END, 0.1, 1.15)],
    "covered for a while": [*dealt(ROW)[1:], ("7H", 1, 2.2, 0, 0), ("7H", 4.5, END, 0, 0)],
    "readable later": [*dealt(ROW)[1:], (None, 1, 3.5, 0, 0), ("7H", 3.5, END, 0, 0)],
    "misread at first": [*dealt(ROW)[1:], ("9H", 1, 2.5, 0, 0), ("7H", 2.5, END, 0, 0)],
    "the fifth follows at once": in_turn([*ROW, "QH"], pace=0.5),
    "the second replaced at once": [
        *dealt(ROW[:1]),
        ("2C", 3, 4.6, 0.8, 0),
        *dealt(ROW[1:], RIGHTWARDS[1:], start=5, pace=2),
    ],
    "a minute's talk": [*in_turn(ROW[:2]), *in_turn(ROW[2:], start=62)],
    "abandoned": [*in_turn(NEXT[:3]), *in_turn(ROW, start=8)],
    "abandoned, and begun again at once": [*in_turn(["7H", "2C"]), *in_turn(ROW, start=3)],
    "a fan of five first": [*dealt([*NEXT, "2C"], pace=0, until=3), *in_turn(ROW, start=3.3, pace=2)],
    "one of five taken away": [*dealt(ROW, pace=0), ("2C", 1, 3, 3.2, 0)],
}


@pytest.mark.parametrize("name", REVEALED)
def test_revealed(name):
    scene = REVEALED[name]
    assert reveals(play(scene, max(start for _, start, *_ in scene) + 9, rate=20)) == RIGHT


@pytest.mark.parametrize("rate", [10, 60])
@pytest.mark.parametrize("name", ["held up", "held up fast", "dealt fast from the right", "at once", "a flash"])
def test_the_frame_rate_does_not_matter(name, rate):
    assert reveals(play(REVEALED[name], 7, rate)) == RIGHT


WITHHELD = {
    "a square": ([(name, 1, END, at % 2, at // 2 * 1.2) for at, name in enumerate(ROW)], "no_clear_order"),
    "a column": ([(name, 1, END, 0, at * 1.1) for at, name in enumerate(ROW)], "no_clear_order"),
    "filled in no order": (dealt(ROW, (1.6, 0, 2.4, 0.8)), "unclear_direction"),
    "slowly uncovered or dealt": (uncovered_from_the_right(ROW, 1.2), "unclear_direction"),
    "quickly uncovered or turned": (
        [(emerging(name, 1 + 0.3 * at, 0.04), 1 + 0.3 * at, END, LEFTWARDS[at], 0) for at, name in enumerate(ROW)],
        "unclear_direction",
    ),
    "turned from the right, with one card slow to come clear": (
        [
            (emerging(name, 1 + 0.6 * at, seconds), 1 + 0.6 * at, END, LEFTWARDS[at], 0)
            for at, (name, seconds) in enumerate(zip(ROW, (0, 0, 0.6, 0.07)))
        ],
        "unclear_direction",
    ),
    "five at once": (dealt([*ROW, "2C"], pace=0), "too_many_cards"),
    "five in quick turn": (dealt([*ROW, "2C"], pace=0.6), "too_many_cards"),
    "five held up": (in_turn([*ROW, "2C"], pace=0.6), "too_many_cards"),
    "run through, with one card missed": (
        [*in_turn(NEXT, pace=0.33), *in_turn(ROW, start=2.65, pace=0.33)],
        "too_many_cards",
    ),
    "five from the start": (dealt([*ROW, "2C"], start=0, pace=0), "too_many_cards"),
    "five slowly uncovered": (uncovered_from_the_right([*ROW, "2C"], 0.79), "too_many_cards"),
    "five, one unreadable": (dealt([*ROW, None], pace=0), "too_many_cards"),
    "five after an odd gap": ([*in_turn(["2C"], pace=0.7), *in_turn(ROW, start=1.7, pace=1.4)], "too_many_cards"),
    "a joker": (in_turn(["7H", joker, "8C", "JD", "8S"]), "joker"),
    "a joker, soon put down": (
        [*in_turn(ROW[:1], pace=1.5), (joker, 2.5, 3.3, 0, 0), *in_turn(["8C", "JD", "8S"], start=3.45, pace=1.5)],
        "joker",
    ),
    "a joker, barely shown": ([*in_turn(ROW[:2]), (joker, 2.85, 3.15, 0, 0), *in_turn(ROW[2:], start=3.3)], "joker"),
    "a joker, missed in some frames": (
        [*in_turn(ROW[:2]), (joker, 3, 3.15, 0, 0), (joker, 3.4, 3.55, 0, 0), *in_turn(ROW[2:], start=3.7)],
        "joker",
    ),
    "two unreadable, side by side": (
        [*in_turn(["7H"]), (None, 2, 3, 0, 0), (None, 3, 4, 0.7, 0), *in_turn(["JD", "QH"], start=4)],
        "unreadable",
    ),
    "a faint shape that is held up": (
        [*in_turn(["7H"]), (faint, 2, 2.8, 0, moving(0.6, 0, 2, 0.2)), *in_turn(["8C", "JD", "QH"], start=3)],
        "unreadable",
    ),
    "impossible": (in_turn(["7H", "8H", "2C", "2D"]), "impossible_row"),
    "unreadable": (in_turn(["7H", None, "8C", "JD"]), "unreadable"),
    "unreadable, and the fifth shown": (in_turn(["7H", None, "8C", "JD", "QH"]), "unreadable"),
    "unreadable in a row, and the fifth held over it": (
        [*dealt(ROW)[::2], *dealt(ROW)[3:], (like("8S", 0.4), 2, 6, 0.8, 0), ("QH", 6.2, END, 0.85, 0.15)],
        "unreadable",
    ),
    "a member covered by what may be the fifth card": (
        [("7H", 1, 4.5, 0, 0), *dealt(ROW)[1:], ("QH", 4.5, END, 0.2, 0.3)],
        "two_readings",
    ),
    "unreadable, and any of three": (in_turn(["7H", None, "8S", "8C", "JD"]), "unreadable"),
    "unreadable, and a little like the fifth": (in_turn([*ROW[:3], like("KS", 0.06), "KS"]), "unreadable"),
    "laid on an unreadable one": (
        [("7H", 1, 2, 0, 0), (None, 2, 3, 0, 0), ("8C", 3, 4, 0, 0), ("JD", 4, END, 0, 0)],
        "unreadable",
    ),
    "a flash in its turn": (
        [*in_turn(["7H"]), ("8S", 2, 2.1, 0, 0), *in_turn(["8C", "JD", "QH"], start=3)],
        "missed_card",
    ),
    "swapped about on the table": (
        [
            ("7H", 1, END, moving(0, 2.4, 3.3), 0),
            ("8S", 2, END, 1.2, 1.2),
            ("8C", 3, END, 0, 1.2),
            ("JD", 4, END, 1.2, 0),
        ],
        "no_clear_order",
    ),
}


@pytest.mark.parametrize("name", WITHHELD)
def test_withheld_with_the_reason(name):
    scene, code = WITHHELD[name]
    events = play(scene, 14, rate=20)
    assert reveals(events) == []
    assert [event.code for event in events if event.event == "withheld"][-1:] == [code]
    assert all(event.reason for event in events if event.code)


UNFINISHED = {
    "nothing": [],
    "three": in_turn(ROW[:3]),
    "three and scenery": [*in_turn(ROW[:3]), ("2C", 0, END, 0.7, 0)],
    "three and a flash": [*in_turn(ROW[:3]), ("JD", 4, 4.1, 0, 0)],
    "three and a faint shape": [*in_turn(ROW[:3]), (faint, 4, 5, 0, 0)],
    "cards pushed about a table": [
        *[(name, 0, END, 1.1 * at, moving(0, 1.2 + at % 2, 1 + at * at)) for at, name in enumerate(ROW)],
        *[(name, 0, END, 1.1 * at, -1.2) for at, name in enumerate(NEXT[:3])],
    ],
    "a fan of five, one a mere edge, taken away": dealt(
        [*ROW[:2], unlike, *ROW[2:]], (0, 0.3, 0.6, 0.9, 1.2), pace=0, until=3
    ),
    "three, the first misnamed for a while": [("7D", 0.5, 1, 0, 0), *dealt(ROW[:3], (0, 0.8, 2.4), pace=0.7)],
    "the fourth taken back": [*dealt(ROW[:3]), ("JD", 4, 4.4, 2.4, 0)],
    "the first taken back": [("7H", 1, 1.6, 0, 0), *dealt(ROW[1:], start=2)],
    "a pan along cards": [
        (name, 1 + 2 * at, 4 + 2 * at, moving(1.5 + at, at - 4, 1, 11), at % 2) for at, name in enumerate(ROW)
    ],
}


@pytest.mark.parametrize("name", UNFINISHED)
def test_what_is_no_trick_reveals_nothing(name):
    assert reveals(play(UNFINISHED[name], 20, rate=20)) == []


def test_talk_of_over_an_hour_is_taken_for_a_new_beginning():
    scene = [*in_turn(ROW[:3]), *in_turn(ROW[3:], start=5000)]
    assert reveals(play(scene, 5010, rate=8)) == []


@pytest.mark.parametrize("scene", [in_turn(ROW), dealt(ROW), dealt(ROW, pace=0, start=4)])
def test_the_magician_hears_at_once_and_the_audience_a_beat_later(scene):
    events = play(scene)
    assert [(event.position, str(event.card)) for event in events[:4]] == list(enumerate(ROW, 1))
    assert kinds(events[4:6]) == ["likely", "reveal"]
    assert events[4].hidden == events[5].hidden
    assert 4.1 < events[4].time < 4.17 and 4.7 < events[5].time < 4.8


@pytest.mark.parametrize(
    "scene",
    [
        [*in_turn(ROW[:2]), *in_turn(ROW[2:], start=9)],
        dealt(ROW, (0, 0.8, 2.9, 3.7), start=7),
        dealt(["7H", "8S", "JD", "8C"], (0, 0.8, 2.4, 1.6), start=7),
        [*dealt(ROW, start=7), ("2C", 7.5, 8.5, 1.6, 0)],
        [*dealt(ROW, start=7), ("2C", 8, END, 1, 2)],
        [*dealt(ROW, start=2, pace=0), ("2C", 2, 9, 3.2, 0)],
    ],
)
def test_the_wait_is_longer_when_something_was_odd(scene):
    assert 11 < time_of("reveal", play(scene, 16)) < 15


def test_a_card_that_is_whisked_away_is_not_taken_for_one_of_the_four():
    scene = [*in_turn(["7H", "8S"]), ("2C", 3, 3.35, 0, 0), *in_turn(ROW[2:], start=4)]
    assert reveals(play(scene)) in ([], RIGHT)


def test_the_reveal_waits_for_whatever_is_just_coming_into_view():
    assert time_of("reveal", play([*dealt(ROW), (None, 4.6, 4.95, 1, 2)])) >= 4.95


@pytest.mark.parametrize(
    "scene",
    [
        in_turn(["7H", like("8S", 0.4), "8C", "JD", "8S"]),
        in_turn(["7H", like("8S", 0.7), "8S", "8C", "JD"], shown=0.6),
        [*in_turn(["7H", None, "8C", "JD", "8S"]), ("8S", 7, 8, 0, 0.4)],
    ],
)
def test_an_unreadable_card_keeps_its_slot_until_shown_again(scene):
    events = play(scene, 15)
    assert next(event.position for event in events if event.event == "unreadable") == 2
    assert reveals(events) == RIGHT


def test_a_trick_begun_again_is_not_joined_to_the_false_start():
    events = play(in_turn(["7H", "2C", *ROW], pace=1.5), 16)
    assert reveals(events) == RIGHT
    assert time_of("reveal", events) > 10


def test_a_faint_shape_before_the_trick_causes_no_complaint():
    assert "withheld" not in kinds(play([(faint, 0.5, 1.3, 0.7, 0), *in_turn(ROW, start=1.5)]))


@pytest.mark.parametrize("then", [0.0, moving(0, 0.6, 1.4, 0.1)])
def test_a_faint_shape_that_has_a_turn_of_its_own_may_be_a_joker(then):
    assert reveals(play([(faint, 0.5, 1.5, 0, then), *in_turn(ROW, start=1.5)])) == []


def test_a_card_cleared_from_afar_is_not_the_next_trick_s_first():
    scattered = [("8S", 1.2, END, 0, 0), ("8C", 2.4, END, -1, 1), ("JD", 3.6, END, -1.5, -0.5)]
    assert reveals(play([("7H", 0, 1, 2, -1), *scattered])) == []


def test_the_wait_after_slow_talk_has_an_end():
    scene = [*in_turn(ROW[:3], pace=12, shown=0.1), *in_turn(ROW[3:], start=70)]
    assert time_of("reveal", play(scene, 95, rate=10)) < 90


def test_shapes_that_were_never_clearly_cards_need_no_explanation():
    def corner(_, x, y):
        return sighting(None, x, y, whole=False)

    assert play([(corner, 1, 2, 0, 0), (corner, 5, END, 2, 1)]) == []


def test_an_unreadable_card_beside_a_shape_was_not_cleared_away():
    assert reveals(play([(None, 1, 2.1, 0, 0), (None, 1.1, 2, 0.8, 0), *in_turn(ROW, 2.5, 1.3)])) == []


def test_a_faint_shape_with_a_turn_of_its_own_is_no_poor_look_at_the_next_card():
    scene = [("7H", 1, 1.8, 0, 0), (faint, 2, 2.7, 0, 0), *in_turn(ROW[1:3], start=2.95), ("JD", 6, 6.8, 0, 0)]
    assert reveals(play(scene, 16)) == []


def test_a_fifth_card_that_is_missed_for_a_moment_still_holds_the_reveal():
    fifth = [("2C", 4.6, 4.7, 3.2, 0), ("2C", 4.9, END, 3.2, 0)]
    assert reveals(play([*dealt(ROW), *fifth])) == []


def test_a_poor_look_at_the_card_beneath_does_not_cover_one_that_was_taken_back():
    leaving = ("2C", 2.5, 4, 0, lambda time: 0.5 * (time > 3.95))
    pile = [("7H", 1, 2.6, 0, 0), leaving, (unlike, 4, 4.2, 0.25, 0), ("7H", 4.25, 5.3, 0, 0)]
    assert reveals(play([*pile, ("8S", 5.2, 6.8, 0, 0), ("8C", 6.7, 8.3, 0, 0), ("JD", 8.2, END, 0, 0)], 16)) == RIGHT


def test_a_card_glimpsed_late_in_its_turn_may_be_one_of_the_four():
    glimpse = ("8S", 2.68, 2.8, 0, 0.12)
    assert reveals(play([*in_turn(ROW[:1]), glimpse, *in_turn([*ROW[2:], "QH"], start=3)])) == []


def test_the_misread_corner_of_a_covered_card_is_no_fifth_card():
    def corner(_, x, y):
        return sighting("3C", x, y, whole=False)

    pile = [(name, 1 + at, END if at == 3 else 2.1 + at, 0, 0) for at, name in enumerate(ROW)]
    assert reveals(play([*pile, (corner, 4.1, END, -0.1, 0)])) == RIGHT


def slots_after(scene, until):
    return join(board_after(play(scene, until)).slots)


def test_the_slots_follow_a_row_from_which_a_card_is_taken_back():
    assert slots_after([("7H", 1, END, 0, 0), ("2C", 2, 4, 0.8, 0), ("8S", 3, END, 1.6, 0)], 5) == "7H 8S"


def test_the_slots_fill_beside_cards_that_were_left_lying():
    assert slots_after([*dealt(NEXT[:2], (-1.6, -0.8), start=0, pace=0), *dealt(ROW[:3])], 3.6) == "7H 8S 8C"


@pytest.mark.parametrize(
    "stray", [(faint, 4.4, 4.6, 0.5, 0), ("2C", 6, 6.3, 1.5, 0)], ids=["a faint shape", "a card elsewhere"]
)
def test_what_shows_during_talk_is_not_taken_for_the_fourth_card(stray):
    scene = [*in_turn(ROW[:3]), stray, *in_turn(["QH"], start=9)]  # Which could also be a fifth card.
    assert [answer[:11] for answer in reveals(play(scene, 18))] == ["7H 8S 8C QH"]


@pytest.mark.parametrize(
    "oddity",
    [
        dealt(NEXT[:2], pace=0.5, until=3),
        [(lambda _, x, y: sighting("3C", x, y, whole=False), 6.6, END, -0.1, 0)],
    ],
    ids=["cards cleared away", "a misread corner"],
)
def test_an_explanation_is_not_free(oddity):
    pile = [(name, 3.5 + at, END if at == 3 else 4.6 + at, 0, 0) for at, name in enumerate(ROW)]
    assert time_of("reveal", play([*oddity, *pile])) > time_of("reveal", play(pile)) + 0.3


def test_a_joker_counts_however_briefly_it_was_seen():
    assert reveals(play([(joker, 1, 1.2, 0, 0), *in_turn(ROW, start=2.4, pace=1.4)], 16)) == []


def test_a_card_that_lay_faint_until_after_the_next_is_not_read_out_of_turn():
    def small(_, x, y):
        return faint(_, x / 0.6, y / 0.6).scaled(0.6)

    scene = [("7H", 1, END, 0, 0), ("8S", 2, END, 1.2, 1.2), (small, 3, 4.6, 1.4, 0.2), ("JD", 4, END, 2.4, 1.2)]
    assert reveals(play([*scene, ("8C", 4.7, END, 1.2, 0)])) in ([], RIGHT)


def test_one_card_beside_a_shape_was_not_cleared_away():
    scene = [(None, 1.1, 1.8, 0.8, 0), *in_turn([*ROW, "QH"], pace=0.6, start=1.3)]
    assert reveals(play(scene)) in ([], RIGHT)


def test_a_held_card_that_lingers_at_the_edge_as_it_leaves_is_one_of_the_four():
    first, (name, start, stop, x, y), *rest = in_turn(ROW, start=6, pace=1.6)
    lingering = (name, start, stop + 0.2, x, moving(y, 1.3, stop - 0.3, 0.2))
    assert reveals(play([("2C", 0.3, 1, 0, 0), first, lingering, *rest], 25)) == RIGHT


def test_a_card_that_was_only_glimpsed_on_its_way_to_a_pile_is_not_taken_to_have_left():
    pile = [("7H", 1, END, 0, 0), ("8S", 2, 4.1, 0.12, 0), (like("8C", 0.9), 3, 3.1, 0, 0.65), ("JD", 4, END, 0, 0.12)]
    assert not reveals(play([*pile, ("QH", 5, END, -0.12, 0)]))
