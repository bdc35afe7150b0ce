"""What happens around the reveal: the fifth card, the next trick, commands and a lost camera."""

import pytest

from fifthcard.core.cards import join
from fifthcard.core.errors import CardError
from fifthcard.vision.trick.commands import Command
from scenes import (
    END,
    LEFTWARDS,
    NEXT,
    NEXT_RIGHT,
    RIGHT,
    ROW,
    board_after,
    dealt,
    in_turn,
    kinds,
    moving,
    play,
    reveals,
)


def test_the_real_fifth_card_confirms_at_once_however_late():
    assert kinds(play(in_turn([*ROW, "QH"])))[5:] == ["reveal", "confirmed", "reset"]
    late = play([*in_turn(ROW), ("QH", 20, 21, 0, 0), *in_turn(NEXT, start=21.2)], 30)
    assert (kinds(late)[6:9], reveals(late)) == (["reset", "confirmed", "card"], [*RIGHT, *NEXT_RIGHT])


def test_the_fifth_card_does_not_open_the_next_trick_while_the_assistant_talks():
    scene = [*in_turn(ROW), ("QH", 9, 10, 0, 0), *in_turn(NEXT[:3], start=12), *in_turn(NEXT[3:], start=24)]
    assert reveals(play(scene, 30)) == [*RIGHT, *NEXT_RIGHT]


def test_another_fifth_card_differs_with_the_convention_that_explains_it():
    (differs,) = (event for event in play(in_turn(["3D", "AH", "2D", "QC", "9D"])) if event.event == "differs")
    assert (differs.reason, differs.code) == ("the epfl convention gives 9D", "other_reading")


def test_a_wrong_fifth_card_long_after_differs_and_spoils_no_trick():
    events = play([*in_turn(ROW), ("2C", 8.8, 9.8, 0, 0), *in_turn(NEXT, start=13)], 22)
    assert (kinds(events).count("differs"), reveals(events)) == (1, [*RIGHT, *NEXT_RIGHT])
    board = board_after(events[: kinds(events).index("differs") + 1])
    assert (str(board.hidden), str(board.verdict.card)) == ("QH", "2C")


def test_the_next_trick_needs_no_pause_and_differs_from_nothing():
    events = play([*in_turn(ROW), *in_turn(NEXT, start=5.5)])
    assert (reveals(events), "differs" in kinds(events)) == ([*RIGHT, *NEXT_RIGHT], False)


def test_the_four_shown_once_more_are_no_second_trick_until_the_view_has_been_clear():
    assert reveals(play([*in_turn(ROW), *dealt(ROW, start=5.5, pace=0)])) == RIGHT
    assert reveals(play([*in_turn(ROW), *in_turn(ROW, start=9)], 15)) == RIGHT * 2
    again_and_next = [*in_turn(ROW), ("8S", 5, 5.8, 0, 0.4), *in_turn(NEXT, start=6)]
    assert reveals(play(again_and_next)) == [*RIGHT, *NEXT_RIGHT]


def shown_once_more(slot, comes_clear_as, after):
    """The four in turn and then in a row, where one is unreadable at first."""
    again = dealt(ROW, start=5.5, pace=0)
    x = again.pop(slot)[3]
    return [*in_turn(ROW), *again, (None, 5.5, 5.5 + after, x, 0), (comes_clear_as, 5.5 + after, END, x, 0)]


@pytest.mark.parametrize("slot", range(4))
def test_the_answer_stays_while_one_of_the_four_shown_once_more_comes_clear(slot):
    events = play(shown_once_more(slot, ROW[slot], after=0.6))
    assert (reveals(events), kinds(events)[-1]) == (RIGHT, "reveal")


@pytest.mark.parametrize(("card", "after"), [("2C", 0.6), ("JD", 20)])
def test_the_trick_ends_if_one_of_the_four_shown_once_more_is_another_card_or_stays_unreadable(card, after):
    events = play(shown_once_more(3, card, after))
    assert (reveals(events), kinds(events)[5:7]) == (RIGHT, ["reveal", "reset"])


def test_the_answer_stays_until_the_next_trick_and_scenery_delays_no_reset():
    scene = [*in_turn(ROW), ("2C", 0, END, 3, 1), *in_turn(NEXT[:2], start=12)]
    ended, begun, going_on = (board_after(play(scene, until)) for until in (9.5, 12.5, 13.5))
    assert (str(ended.hidden), ended.over) == ("QH", True)
    assert (str(begun.hidden), begun.past, join(begun.slots)) == ("QH", True, "TC")
    assert (going_on.hidden, join(going_on.slots)) == (None, "TC 2D")


def test_a_crowd_of_cards_is_forgotten_once_it_has_gone():
    events = play(dealt([*ROW, "2C"], pace=0, until=3))
    assert (kinds(events), board_after(events).message) == (["withheld", "reset"], None)


def test_an_unfinished_trick_keeps_its_slots():
    assert join(board_after(play(in_turn(ROW[:3]), 40, rate=10)).slots) == "7H 8S 8C"


def test_undo_and_new_trick_ignore_cards_still_in_view():
    assert reveals(play(dealt(["7H", "2C", "8S", "8C", "JD"]), commands=[(2.5, "undo")])) == RIGHT
    afresh = [*in_turn(ROW[:2], shown=1), *in_turn(ROW, start=4.5)]
    assert reveals(play(afresh, commands=[(2.5, "new")])) == RIGHT
    retaken = play(in_turn([*ROW[:3], "2D", "JD"]), commands=[(4.9, "undo")])
    assert (kinds(retaken)[5:9], reveals(retaken)[-1:]) == (
        ["reveal", "removed", "card", "likely"],
        RIGHT,
    )


@pytest.mark.parametrize(("first", "hidden_for"), [([], 1), (["7H"], 1), (["7H"], 5)])
def test_an_undone_card_stays_dismissed_when_it_has_been_covered(first, hidden_for):
    scene = [*dealt(first), ("2C", 2, 3, 0.8, 0), ("2C", 3 + hidden_for, END, 0.8, 0)]
    assert [str(card) for card in board_after(play(scene, commands=[(2.5, "undo")])).slots] == first


def test_dismissed_cards_stay_so_when_a_hand_moves_one():
    scene = [*dealt(["7H"]), ("2C", 2, 4, 0.8, 0), ("2C", 6, END, 2, 1)]
    assert board_after(play(scene, commands=[(3, "new")])).slots == ()


@pytest.mark.parametrize("wrong", ["2D", "8H"])
def test_a_late_undo_leaves_three_cards(wrong):
    shown = ["7H", "8S", "8C", wrong] if wrong == "2D" else ["7H", "2H", "3H", "8H"]
    board = board_after(play(in_turn(shown), 9.5, commands=[(9, "undo")]))
    assert (join(board.slots), board.hidden, board.over) == (" ".join(shown[:3]), None, False)


def test_after_a_late_undo_the_right_card_completes_the_trick():
    scene = [*in_turn([*ROW[:3], "2D"]), ("JD", 10, 11, 0, 0)]
    assert reveals(play(scene, 16, commands=[(9, "undo")]))[1:] == RIGHT


def test_a_row_left_lying_after_new_trick_gets_a_hint_and_can_be_read_afresh():
    events = play(dealt(ROW), commands=[(6, "new"), (8, "reread")])
    assert [event.code for event in events if 6 <= event.time < 8] == ["new_trick", "cards_ignored"]
    assert reveals(events) == RIGHT * 2


def test_a_row_filled_in_no_order_can_be_read_as_it_lies():
    assert reveals(play(dealt(["8C", "7H", "JD", "8S"], (1.6, 0, 2.4, 0.8)), commands=[(8, "reread")])) == RIGHT


@pytest.mark.parametrize("scene", [dealt(ROW[::-1], pace=0), dealt(ROW[::-1])])
def test_reverse_turns_an_answered_row_round(scene):
    assert reveals(play(scene, commands=[(6, "reverse")]))[1:] == RIGHT


def test_reverse_holds_for_later_rows():
    assert reveals(play(dealt(ROW[::-1], pace=0), commands=[(0.5, "reverse")])) == RIGHT


@pytest.mark.parametrize("show", [in_turn, dealt])
@pytest.mark.parametrize("at", [3.5, 5.5, 9])
def test_slots_can_be_swapped_and_set_before_and_after_the_answer(show, at):
    assert reveals(play(show(["7H", "8C", "8S", "JD"]), commands=[(at, "swap 2 3")]))[-1:] == RIGHT
    assert reveals(play(show(["7H", "2C", "8C", "JD"]), commands=[(at, "set 2 8S")]))[-1:] == RIGHT
    assert reveals(play(show(["7H", None, "8C", "JD"]), commands=[(at, "set 2 8S")])) == RIGHT


def test_a_swap_in_secret_is_dropped_when_the_assistant_swaps_the_cards():
    scene = [*dealt(ROW[:2]), ("JD", 3, END, moving(1.6, 2.4, 7), 0), ("8C", 4, END, moving(2.4, 1.6, 7), 0)]
    assert reveals(play(scene, commands=[(6, "swap 3 4")]))[1:] == RIGHT


def test_cards_that_the_camera_missed_can_be_entered():
    assert reveals(play(in_turn(ROW[:3]), commands=[(5, "set 4 JD")])) == RIGHT
    assert reveals(play(in_turn(["7H"]) + in_turn(ROW[2:], start=3), commands=[(2, "set 2 8S")])) == RIGHT
    assert reveals(play([], commands=[(at, f"set {at} {card}") for at, card in enumerate(ROW, 1)])) == RIGHT


@pytest.mark.parametrize(
    ("command", "code"), [("swap 1 4", "empty_slot"), ("set 4 2C", "empty_slot"), ("set 1 8S", "card_twice")]
)
def test_an_edit_that_cannot_be_made_says_why_and_changes_nothing(command, code):
    events = play(in_turn(ROW[:2]), commands=[(3, command)])
    assert (events[-1].code, join(board_after(events).slots)) == (code, "7H 8S")


@pytest.mark.parametrize("text", ["", "quit", "swap", "swap 1", "swap 0 5", "set 1", "set 1 XX", "undo 2"])
def test_what_is_no_command_is_refused(text):
    with pytest.raises(CardError):
        Command.parse(text)


def test_only_an_answer_can_be_cued_and_a_late_cue_shows_it_as_current():
    events = play(in_turn(ROW), commands=[(2, "cue"), (8.5, "cue"), (8.6, "cue")], on_cue=True)
    assert (events[5].held, kinds(events)[5:]) == (True, ["reveal", "reset", "cue"])
    assert (board_after(events).public_since, board_after(events).past) == (8.5, False)


@pytest.mark.parametrize("count", [1, 2])
def test_a_held_answer_outlasts_other_cards(count):
    events = play([*in_turn(ROW), *in_turn(NEXT[:count], start=10)], 16, commands=[(15, "cue")], on_cue=True)
    assert (str(board_after(events).hidden), board_after(events).public_since) == ("QH", 15)


def test_a_held_answer_gives_way_to_a_new_trick_or_the_next_answer():
    assert "cue" not in kinds(play(in_turn(ROW), commands=[(9, "new"), (10, "cue")], on_cue=True))
    events = play([*in_turn(ROW), *in_turn(NEXT, start=6)], commands=[(11, "cue")], on_cue=True)
    assert str(board_after(events).hidden) == "AC"


def test_a_lost_camera_ends_an_answered_trick():
    assert board_after(play(in_turn(ROW), 5.2, outage=(5, 20))).past


def test_cards_are_joined_across_a_short_outage_but_not_a_long_one():
    assert reveals(play(in_turn(ROW), outage=(2.9, 3))) == RIGHT
    assert reveals(play(in_turn(ROW), outage=(2.9, 20))) == []
    assert reveals(play(in_turn([*NEXT[:2], *ROW]), outage=(2.9, 20))) == RIGHT
    assert reveals(play(dealt(ROW, LEFTWARDS), outage=(2.9, 20))) == RIGHT
