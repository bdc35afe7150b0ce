"""The trick's logic on made-up sightings. A scene is a list of (card, from, until, x, y)."""

import random
from dataclasses import replace

import pytest

from fifthcard.core.cards import DECK, Card, join
from fifthcard.core.conventions import PRESETS, layouts
from fifthcard.vision.recognition.sightings import View
from fifthcard.vision.trick.events import Board
from fifthcard.vision.trick.performance import Performance
from support import sighting

ROW = ["7H", "8S", "8C", "JD"]
RIGHT = ["7H 8S 8C JD QH"]
END = 99


def in_turn(names, start=1.0, pace=1.0, shown=0.8):
    return [(name, start + at * pace, start + (at + shown) * pace, 0, 0) for at, name in enumerate(names)]


def dealt(names, xs=(0, 0.8, 1.6, 2.4, 3.2), start=1.0, pace=1.0):
    return [(name, start + at * pace, END, x, 0) for at, (name, x) in enumerate(zip(names, xs))]


def play(scene, until=9, rate=30, commands=(), convention=PRESETS["acm"], spoil=None, on_cue=False, **view):
    performance, events, commands = Performance(convention, on_cue), [], sorted(commands)
    for frame in range(int(until * rate)):
        time, seen = frame / rate, []
        while commands and commands[0][0] <= time:
            events += performance.command(time, commands.pop(0)[1])
        for what, start, stop, x, y in scene:
            if start <= time < stop:
                x = x(time) if callable(x) else x
                seen.append(what(time, x, y) if callable(what) else sighting(what, x, y))
        events += performance.update(time, View(tuple(spoil(seen) if spoil else seen), **view))
    return events


def reveals(events):
    return [join([*event.shown, event.hidden]) for event in events if event.event == "reveal"]


def kinds(events):
    return [event.event for event in events]


def reason(events):
    return [event.reason for event in events if event.event == "withheld"][-1]


def like(name, chance):
    """An unreadable card that looks this much like the named one."""
    probabilities = tuple(chance if str(card) == name else (1 - chance) / 51 for card in DECK)
    return lambda _, x, y: sighting(None, x, y, probabilities=probabilities)


def test_an_empty_view_says_nothing():
    assert play([], 20) == []


@pytest.mark.parametrize("rate", [10, 30, 60])
@pytest.mark.parametrize(
    "scene",
    [
        in_turn(ROW),
        in_turn(ROW, start=0),
        in_turn(ROW, pace=0.3, shown=1),
        in_turn(ROW, shown=1),
        dealt(ROW),
        dealt(ROW, start=0),
        dealt(ROW, (2.4, 1.6, 0.8, 0)),
        dealt(ROW, (2.4, 1.6, 0.8, 0), pace=0.3),
        dealt(ROW, (1.6, 0, 2.4, 0.8)),
        dealt(ROW, (0, 0.2, 0.4, 0.6)),
        dealt(ROW, pace=0),
        dealt(ROW, start=0, pace=0),
        dealt(ROW[::-1], (2.4, 1.6, 0.8, 0), pace=0.15),
        [(name, 1, END, at * 0.7, at * 0.4) for at, name in enumerate(ROW)],
        in_turn(["7H", "8S", "7H", "8C", "8S", "JD"]),
        [*in_turn(ROW), ("2C", 1.85, 1.97, 2, 0)],
        [*in_turn(ROW), ("2C", 0, END, 3, 1)],
        [*dealt(ROW), ("2C", 0, END, 1, -1.3)],
        [*dealt(ROW)[1:], ("7H", 1, 2.2, 0, 0), ("7H", 3.5, END, -0.3, 0.4)],
        [*dealt(ROW)[1:], (None, 1, 3.5, 0, 0), ("7H", 3.5, END, 0, 0)],
        [*dealt(ROW)[1:], ("9H", 1, 2.5, 0, 0), ("7H", 2.5, END, 0, 0)],
        [("7H", 0, 1, 3, 0), *in_turn(ROW[1:], start=1.3)],
    ],
)
def test_ways_of_showing(scene, rate):
    assert reveals(play(scene, rate=rate)) == RIGHT


def test_slots_fill_in_order_and_the_reveal_follows_at_once():
    events = play(in_turn(ROW))
    assert [(event.position, str(event.card)) for event in events[:4]] == list(enumerate(ROW, 1))
    assert kinds(events[4:]) == ["reveal", "reset"]
    assert 4.14 < events[4].time < 4.2
    assert events[5].time == pytest.approx(7.8, abs=0.1)


@pytest.mark.parametrize("way", [1, -1])
def test_a_row_that_slides_in_is_read_by_position(way):
    def place(at):
        return lambda time: at * 0.8 + way * max(0, 4.5 - 1.5 * time)

    scene = [(name, 0.6 + (at if way > 0 else 3 - at) * 0.53, END, place(at), 0) for at, name in enumerate(ROW)]
    assert reveals(play(scene)) == RIGHT


def test_a_row_slowly_uncovered_from_the_right_is_read_by_position():
    def emerging(name, start):
        def at(time, x, y):
            card, covered = sighting(name, x, y), time < start + 0.35
            return replace(card, indices=card.indices[covered:], whole=not covered)

        return at

    assert (
        reveals(play([(emerging(n, 2.5 - at / 2), 2.5 - at / 2, END, at * 0.8, 0) for at, n in enumerate(ROW)]))
        == RIGHT
    )


def test_mirroring_the_reverse_key_and_the_order_setting():
    backwards = dealt(ROW[::-1], pace=0)
    assert reveals(play(backwards, mirrored=True)) == RIGHT
    assert reveals(play(backwards, commands=[(0.5, "reverse")])) == RIGHT
    assert reveals(play(backwards, commands=[(3, "reverse")]))[-1:] == RIGHT
    assert reveals(play(dealt(ROW[::-1]), convention=PRESETS["acm"].changed(order="right"))) == RIGHT
    assert reveals(play(backwards, convention=PRESETS["acm"].changed(order="time"))) == []
    assert reveals(play(dealt(["KC", "AS", "3S", "8H"], (2.4, 1.6, 0.8, 0)), convention=PRESETS["epfl"])) == [
        "8H 3S AS KC AH"
    ]


@pytest.mark.parametrize(
    ("scene", "why"),
    [
        ([(name, 1, END, at % 2, at // 2 * 1.2) for at, name in enumerate(ROW)], "no clear order"),
        ([(name, 1, END, 0, at * 1.1) for at, name in enumerate(ROW)], "no clear order"),
        (dealt([*ROW, "2C"], pace=0), "more than four"),
        (dealt([*ROW, "2C"], pace=0.1), "more than four"),
        (dealt([*ROW, "2C"], start=0, pace=0), "more than four"),
        ([*dealt(ROW, pace=0), ("2C", 1, 3, 3.2, 0)], "more than four"),
        (dealt([*ROW, None], pace=0), "more than four"),
        (in_turn(["7H", "8H", "2C", "2D"]), "impossible row"),
        (in_turn(["7H", None, "8C", "JD"]), "show card 2 again"),
        (in_turn(["7H", None, "8C", "JD", "QH"]), "not sure which was card 2"),
        (in_turn(["7H", None, "8S", "8C", "JD"]), "not sure which was card 2"),
        ([*in_turn(["7H", "8C", "JD", "QH"], pace=1.5, shown=0.4), ("8S", 2, 2.1, 0, 0)], "8S may have been"),
    ],
)
def test_withheld_with_the_reason(scene, why):
    events = play(scene)
    assert reveals(events) == []
    assert why in reason(events)
    assert all(event.hidden is None for event in events)


@pytest.mark.parametrize(
    "scene",
    [
        in_turn(["7H", like("8S", 0.4), "8C", "JD", "8S"]),
        in_turn(["7H", like("8S", 0.7), "8S", "8C", "JD"], shown=0.6),
        [*in_turn(["7H", None, "8C", "JD", "8S"]), ("8S", 7, 8, 0, 0)],
    ],
)
def test_an_unreadable_card_keeps_its_slot_until_shown_again(scene):
    events = play(scene)
    assert next(event.position for event in events if event.event == "unreadable") == 2
    assert reveals(events) == RIGHT


def test_a_card_laid_on_an_unreadable_one_does_not_inherit_its_slot():
    scene = [*dealt(["7H"]), (like("8S", 0.8), 2, 3, 0.8, 0), ("8C", 3, END, 0.8, 0), ("JD", 4, END, 1.6, 0)]
    assert "show card 2 again" in reason(play(scene))


def test_a_face_barely_taken_for_a_card_may_have_been_the_key():
    def reveal_after(name):
        performance, events = Performance(PRESETS["acm"]), []
        probabilities = tuple((card.suit == name[1]) / 13 for card in DECK)
        for frame in range(180):
            at = frame // 30
            faint = (sighting(None, probabilities=probabilities, indices=()),) * (at == 1)
            shown = [sighting(["8S", "8C", "JD", "QH"][at - 2])] if at > 1 and frame % 30 < 24 else []
            events += performance.update(frame / 30, View(tuple(shown), faint=faint))
        return reveals(events)

    assert (reveal_after("7H"), len(reveal_after("7S"))) == ([], 1)


def test_a_doubtful_card_takes_longer():
    def accepted(confidence):
        return play([(lambda _, x, y: sighting("7H", x, y, confidence), 1, END, 0, 0)], rate=60)[0].time

    assert accepted(0.999) < accepted(0.91) < 1.5


def test_a_v_waits_for_its_language():
    probabilities = tuple(0.5 * (str(card) in ("JD", "QD")) for card in DECK)
    scene = in_turn([*ROW[:3], lambda _, x, y: sighting(None, x, y, probabilities=probabilities, ambiguous=True)])
    assert "--letters" in reason(play(scene))
    assert reveals(play(scene, v_rank=11)) == RIGHT


def test_the_real_fifth_card():
    assert kinds(play(in_turn([*ROW, "QH"])))[5:] == ["confirmed", "reset"]
    late = play([*in_turn(ROW), ("QH", 40, 41, 0, 0), *in_turn(["TC", "2D", "AS", "5H"], start=42)], 47)
    assert (kinds(late)[5:8], reveals(late)) == (["reset", "confirmed", "card"], [*RIGHT, "TC 2D AS 5H AC"])
    differs = play(in_turn(["3D", "AH", "2D", "QC", "9D"]))[5]
    assert (differs.event, differs.reason) == ("differs", "the epfl convention gives 9D")


def test_the_answer_stays_until_the_next_trick_and_scenery_delays_no_reset():
    board, boards = Board(), {}
    for event in play([*in_turn(ROW), ("2C", 0, END, 3, 1), ("TC", 12, 13, 0, 0)], 13):
        boards[event.event] = board = board.after(event)
    assert (str(boards["reset"].hidden), boards["reset"].over) == ("QH", True)
    assert (board.hidden, join(board.slots)) == (None, "TC")


def test_an_unfinished_trick_waits_fifteen_seconds():
    assert reveals(play([*in_turn(ROW[:3]), ("JD", 18, 19, 0, 0)], 20)) == RIGHT
    assert kinds(play([*in_turn(ROW[:3]), ("JD", 19.5, 21, 0, 0)], 21))[3:] == ["reset", "card"]


def test_undo_and_new_trick_ignore_cards_still_in_view():
    slipped = dealt(["7H", "2C", "8S", "8C", "JD"])
    assert reveals(play(slipped, commands=[(2.5, "undo")])) == RIGHT
    assert kinds(play(dealt(ROW), commands=[(5, "new")]))[5:] == ["reset"]
    afresh = [*in_turn(ROW[:2], shown=1), *in_turn(ROW, start=4.5)]
    assert reveals(play(afresh, commands=[(2.5, "new")])) == RIGHT
    retaken = play(in_turn([*ROW[:3], "2D", "JD"]), commands=[(4.6, "undo")])
    assert (kinds(retaken)[4:8], reveals(retaken)[-1:]) == (["reveal", "removed", "card", "reveal"], RIGHT)


def test_only_an_answer_can_be_cued():
    events = play(in_turn(ROW), commands=[(2, "cue"), (8.5, "cue"), (8.6, "cue")], on_cue=True)
    assert (events[4].held, kinds(events)[4:]) == (True, ["reveal", "reset", "cue"])


def test_dropped_flickering_and_misread_sightings_never_give_a_wrong_reveal():
    right = 0
    for seed in range(400):
        rng = random.Random(seed)
        shown, hidden = rng.choice(layouts(rng.sample(DECK, 5)))
        names, pace, rate = [str(card) for card in shown], rng.uniform(0.5, 1), rng.choice([15, 30])
        scene = rng.choice(
            [
                in_turn([*names, str(hidden)], pace=pace),
                dealt(names, pace=pace),
                dealt(names, (2.4, 1.6, 0.8, 0), pace=pace),
                dealt(names, pace=0),
            ]
        )
        dropped, unread, misread = (rng.uniform(0, most) for most in (0.3, 0.2, 0.1))

        def spoil(seen, rng=rng, dropped=dropped, unread=unread, misread=misread):
            for card in seen:
                if rng.random() < misread:
                    other = rng.choice(
                        [Card(rng.randint(1, 13), card.card.suit), Card(card.card.rank, rng.choice("CDHS"))]
                    )
                    yield replace(card, card=other, confidence=rng.uniform(0.9, 1))
                elif rng.random() > dropped:
                    yield replace(card, card=None, confidence=0.1) if rng.random() < unread else card
            if rng.random() < misread:
                yield sighting(str(rng.choice(DECK)), rng.uniform(-3, 3), 2)

        found = reveals(play(scene, 7, rate, spoil=spoil))
        assert found in ([], [join([*shown, hidden])]), seed
        right += len(found)
    assert right > 340
