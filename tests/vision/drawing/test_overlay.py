from dataclasses import replace

import numpy as np
import pytest

import fifthcard
from fifthcard.core.cards import join
from fifthcard.core.conventions import PRESETS
from fifthcard.vision.drawing.overlay import Overlay
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.pipeline import Pipeline
from fifthcard.vision.trick.board import Board
from fifthcard.vision.trick.commands import Command
from support import TRICK, cards, dealing, photo, sighting

SOLVED = Board(cards(TRICK), *cards("QH"), public_since=0.0)


def drawn(board, time=5.0, size=(1280, 720), **style):
    pixels = photo("", size)
    Overlay("acm", **style).draw(pixels, time, [sighting("7H", 2, 2)], board)
    return pixels


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280), (3840, 2160)])
def test_the_hidden_card_is_drawn_so_well_that_it_can_be_read(size):
    assert join(fifthcard.read(drawn(SOLVED, size=size, clean=True)).cards) == "QH"


def test_the_card_starts_face_down():
    assert fifthcard.read(drawn(SOLVED, time=0.0, clean=True)).cards == []


def test_the_overlay_scales_with_the_frame():
    shares = [(drawn(SOLVED, size=size) != photo("", size)).any(2).mean() for size in ((854, 480), (3840, 2160))]
    assert shares[0] == pytest.approx(shares[1], rel=0.15)


def test_the_clean_view_shows_nothing_before_the_answer():
    board = replace(SOLVED, hidden=None, hint="too dark", message="wait")
    assert np.array_equal(drawn(board, clean=True), photo("", (1280, 720)))


@pytest.mark.parametrize("clean", [False, True])
def test_no_frame_before_the_cue_depends_on_the_answer(clean):
    """One clip, whose row means 5D or 9D by the convention; the real 5D is then shown, to confirm or to differ."""
    picture_at, _ = dealing("3D AH 2D QC")
    fifth = photo("5D", (640, 360))

    def film(convention):
        pipeline = Pipeline(convention._replace(order="auto"), on_cue=True)
        overlay, board, frames = Overlay("any", clean, on_cue=True), Board(), []
        source = (Frame.of((picture_at(n / 10) if n < 35 else fifth).copy(), n / 10) for n in range(75))
        for step in pipeline.run(source):
            for event in step.events:
                board = board.after(event)
            overlay.draw(step.frame.pixels, step.frame.time, step.view.cards, board)
            frames.append(step.frame.pixels)
            if len(frames) == 68:
                pipeline.commands.put(Command("cue"))
        return frames, f"{board.hidden} {board.verdict.event}"

    (one, first), (other, second) = film(PRESETS["acm"]), film(PRESETS["epfl"])
    assert (first, second) == ("5D confirmed", "9D differs")
    assert np.array_equal(one[:68], other[:68])
    assert not np.array_equal(one[-1], other[-1])
