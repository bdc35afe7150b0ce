"""The reveal at centre stage, and the panels."""

from dataclasses import replace

import numpy as np
import pytest

import fifthcard
from fifthcard.core.cards import DECK, Card, join
from fifthcard.core.conventions import PRESETS
from fifthcard.vision.drawing.overlay import Overlay
from fifthcard.vision.media.arrays import placement
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.pipeline import Pipeline
from fifthcard.vision.trick.board import Board
from fifthcard.vision.trick.commands import Command
from stagecraft import BACK, SOLVED, THE_FOUR, ending, hidden_card_in, inside, play, table
from support import HIDDEN, TRICK, cards, dealing, face, photo

EMPTY = table([]).pixels


def test_every_card_of_the_house_deck_can_be_read():
    for at in range(0, len(DECK), 4):
        assert fifthcard.read(photo(join(DECK[at : at + 4]))).cards == list(DECK[at : at + 4])


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280), (3840, 2160)])
def test_with_the_view_clear_the_card_is_large_and_central(size):
    seen = hidden_card_in(ending(table([], size).pixels, rate=5))
    assert seen.height > 0.6 * min(size)
    assert np.divide(seen.centre, size) == pytest.approx((0.5, 0.5), abs=0.07)


def test_portrait_video_keeps_clear_of_the_phone_s_buttons():
    filmed = table(THE_FOUR, (540, 960)).pixels
    drawn = ending(filmed, clean=False, board_at=lambda _: replace(SOLVED, hint="too dark"))
    rows, columns = np.nonzero(np.abs(drawn.astype(int) - filmed).max(2) > 60)
    assert hidden_card_in(drawn).height > 200
    assert rows.min() > 0.1 * 960 and rows.max() < 0.8 * 960 and columns.max() < 0.87 * 540


def test_the_card_arrives_face_down_during_the_beat():
    guess = Board(cards(TRICK), likely=Card.parse(HIDDEN))
    *_, (_, _, drawn) = play(lambda _: EMPTY, 0.7, lambda _: guess)
    reading = fifthcard.read(drawn)
    assert (len(reading.backs), reading.seen) == (1, ())
    assert np.array_equal(ending(EMPTY, board_at=lambda _: guess, on_cue=True), EMPTY)
    assert np.array_equal(ending(EMPTY, board_at=lambda time: guess if time < 0.7 else Board()), EMPTY)


@pytest.mark.parametrize("seed", range(6))
def test_no_panel_covers_a_card(seed):
    """Not even when cards are put down where the panels were."""
    rng, board = np.random.default_rng(seed), replace(SOLVED, hint="too dark", message="wait")
    places = [
        placement(1.2 * (cell % 4) - 1.8, 1.5 * (cell // 4) - 0.75, rng.normal(0, 9)) for cell in rng.permutation(8)
    ]
    canvas = table(list(zip(map(face, TRICK.split()), places)))
    for time, filmed, drawn in play(
        lambda time: EMPTY if time < 1.5 else canvas.pixels, 2.6, lambda _: board, clean=False
    ):
        for card in canvas.cards if time > 1.5 else ():
            assert np.array_equal(inside(drawn, card.quad, 0.8), inside(filmed, card.quad, 0.8))
    assert hidden_card_in(drawn)


def test_a_picture_that_its_cards_fill_shrinks_to_make_room():
    filled = table(
        [(face(name), placement(1.26 * at - 1.89, 0, 0, 1.7)) for at, name in enumerate(TRICK.split())], (960, 400)
    )
    assert join(fifthcard.read(ending(filled.pixels)).cards) == f"{TRICK} {HIDDEN}"


def test_the_clean_view_shows_nothing_before_the_answer():
    board = replace(SOLVED, hidden=None, hint="too dark", message="wait")
    assert np.array_equal(ending(EMPTY, board_at=lambda _: board), EMPTY)


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("clean", [False, True])
def test_no_frame_before_the_cue_depends_on_the_answer(clean, in_place):
    """One clip, whose row means 5D or 9D by the convention; the real 5D is then shown, to confirm or to differ."""
    dealt, back = dealing("3D AH 2D QC")[0], photo([BACK], (640, 360), [placement(0, 0.8, 90)])
    fifth = photo("5D", (640, 360), [placement(0, -0.4)])

    def picture_at(time):
        picture = dealt(time) if time < 3.5 else fifth
        return np.vstack([picture[:240], (back if in_place else picture)[240:]])

    def film(convention):
        pipeline = Pipeline(convention._replace(order="auto"), on_cue=True)
        overlay, board, frames = Overlay("any", clean, on_cue=True), Board(), []
        source = (Frame.of(picture_at(n / 10), n / 10) for n in range(80))
        for step in pipeline.run(source):
            for event in step.events:
                board = board.after(event)
            overlay.draw(step.frame.pixels, step.frame.time, step.view, board)
            frames.append(step.frame.pixels)
            if len(frames) == 68:
                pipeline.commands.put(Command("cue"))
        return frames, f"{board.hidden} {board.verdict.event}"

    (one, first), (other, second) = film(PRESETS["acm"]), film(PRESETS["epfl"])
    assert (first, second) == ("5D confirmed", "9D differs")
    assert np.array_equal(one[:68], other[:68])
    assert not np.array_equal(one[-1], other[-1])
