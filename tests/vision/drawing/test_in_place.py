"""The hidden card's face on the real face-down card."""

import threading
from concurrent.futures import Future

import cv2
import numpy as np
import pytest

import fifthcard
from fifthcard.core.cards import Card
from fifthcard.core.conventions import PRESETS
from fifthcard.datasets.rendering.art import Art
from fifthcard.datasets.rendering.others import random_back
from fifthcard.vision.drawing.card_pictures import CardPictures
from fifthcard.vision.drawing.in_place import InPlace
from fifthcard.vision.drawing.overlay import Overlay, draw_reading
from fifthcard.vision.media.arrays import between_centres, placement, project
from fifthcard.vision.media.feed import Feed
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.pipeline import Pipeline
from fifthcard.vision.recognition.index_recogniser import IndexRecogniser
from fifthcard.vision.recognition.sightings import SeenCard, View
from stagecraft import (
    BACK,
    FIFTH_PLACE,
    SIZE,
    SOLVED,
    TALL,
    THE_FOUR,
    camera,
    ending,
    hidden_card_in,
    inside,
    play,
    stack,
    table,
)
from support import HIDDEN, face

WITH_THE_FIFTH = table([*THE_FOUR, (BACK, FIFTH_PLACE)])
QUAD = WITH_THE_FIFTH.cards[-1].quad


def lies_at(seen, pose):
    return np.hypot(*(seen.centre - project(camera() @ pose, np.zeros(2)))) < 0.03 * TALL


@pytest.mark.parametrize(
    ("others", "place"),
    [
        ([], FIFTH_PLACE),
        ([], placement(-0.4, -0.85, 90)),
        (stack(placement(-0.5, -0.85)), FIFTH_PLACE),
        (stack(FIFTH_PLACE), placement(-0.5, -0.85)),
        ([(BACK, placement(0, -0.85))], FIFTH_PLACE),
    ],
    ids=["in the row", "above it", "the deck above", "the deck in the row", "another back above"],
)
def test_the_back_that_lies_with_the_four_turns_over(others, place):
    canvas = table([*THE_FOUR, *others, (BACK, place)])
    drawn = ending(canvas.pixels)
    assert lies_at(hidden_card_in(drawn), place)
    for untouched in canvas.cards[:-1]:
        assert np.array_equal(inside(drawn, untouched.quad), inside(canvas.pixels, untouched.quad))


@pytest.mark.parametrize(
    "backs",
    [
        stack(FIFTH_PLACE),
        [(BACK, placement(2, -0.85))],
        [(BACK, placement(-1.2, -0.85)), (BACK, placement(0.2, -0.85))],
    ],
    ids=["the deck", "a back in a corner", "two backs"],
)
def test_no_other_back_is_taken_for_the_fifth_card(backs):
    canvas = table([*THE_FOUR, *backs])
    drawn = ending(canvas.pixels)
    assert hidden_card_in(drawn)
    assert all(np.array_equal(inside(drawn, card.quad), inside(canvas.pixels, card.quad)) for card in canvas.cards)


def test_neither_a_checked_cloth_nor_a_touching_card_makes_a_deck_of_a_back():
    canvas, checks = table([]), np.indices((540, 960)) // 26 % 2
    canvas.pixels[checks.all(0)] = 250
    for side, pose in [*THE_FOUR, (BACK, touching := placement(1.52, 0.3))]:
        canvas.lay(side, camera() @ pose, 0)
    assert lies_at(hidden_card_in(ending(canvas.pixels)), touching)


def test_a_photo_gets_the_same_reveal():
    draw_reading(pixels := WITH_THE_FIFTH.pixels.copy(), fifthcard.read(pixels), "acm")
    assert lies_at(hidden_card_in(pixels), FIFTH_PLACE)


def test_the_card_turns_and_the_table_shows_beneath_it():
    shares = [
        np.mean(np.abs(inside(drawn, QUAD) - (70, 110, 40)).max(1) < 25)
        for *_, drawn in play(lambda _: WITH_THE_FIFTH.pixels, rate=30)
    ]
    assert max(shares[:6]) < 0.1 and max(shares) > 0.5 and shares[-1] < 0.05


def test_the_face_takes_on_the_light_and_the_softness():
    def steepest_edge(pixels):
        return np.abs(np.diff(inside(pixels, QUAD)[:, 1].astype(int))).max()

    filmed = cv2.GaussianBlur(cv2.transform(WITH_THE_FIFTH.pixels, np.diag([0.35, 0.5, 0.7])), (0, 0), 1.5)
    real = table([(face(HIDDEN), FIFTH_PLACE)]).pixels
    real, drawn = cv2.GaussianBlur(cv2.transform(real, np.diag([0.35, 0.5, 0.7])), (0, 0), 1.5), ending(filmed)
    assert np.median(inside(drawn, QUAD), 0) == pytest.approx(np.median(inside(real, QUAD), 0), abs=10)
    assert steepest_edge(drawn) == pytest.approx(steepest_edge(real), rel=0.35)


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_thumb_stays_in_front(from_the_start):
    held = table([*THE_FOUR, (BACK, FIFTH_PLACE)], thumb_on=FIFTH_PLACE).pixels
    *_, (_, _, drawn) = play(lambda time: held if from_the_start or time > 1.3 else WITH_THE_FIFTH.pixels)
    changed = (np.abs(held.astype(int) - WITH_THE_FIFTH.pixels).max(2) > 30).astype(np.uint8)
    thumb = cv2.erode(changed, np.ones((9, 9), np.uint8)) > 0
    assert len(inside(thumb, QUAD).nonzero()[0]) > 500
    assert np.abs(drawn[thumb].astype(int) - held[thumb]).mean() < 3
    assert lies_at(hidden_card_in(drawn), FIFTH_PLACE)


def test_a_back_that_is_held_up_after_the_four_is_followed():
    def pose(time):
        moving = max(time - 1.6, 0)
        return placement(2 * moving - 0.6, 0, 25 * moving, 1.5 + 0.3 * moving)

    def picture_at(time):
        return table([(face("JD"), pose(0))] if time < 0.2 else [(BACK, pose(time))], thumb_on=pose(time)).pixels

    *_, (time, _, drawn) = play(picture_at, 2.2, rate=30)
    assert lies_at(hidden_card_in(drawn), pose(time))


@pytest.mark.parametrize("real", [HIDDEN, "2C"])
def test_the_drawing_gives_way_to_the_real_card(real):
    turned = table([*THE_FOUR, (face(real), FIFTH_PLACE)]).pixels
    frames = list(play(lambda time: WITH_THE_FIFTH.pixels if time < 1.5 else turned, 2.5))
    assert all(np.array_equal(filmed, drawn) == (time >= 1.5) for time, filmed, drawn in frames if time > 1)


@pytest.mark.parametrize(
    ("first", "between", "again_at"),
    [(THE_FOUR, THE_FOUR, 7), (THE_FOUR, [], 4), ([*THE_FOUR, (BACK, FIFTH_PLACE)], [], 5)],
    ids=["beside the old row", "on the cleared table", "where the last one lay"],
)
def test_the_next_trick_s_back_does_not_get_the_last_answer(first, between, again_at):
    pictures = [table(laid).pixels for laid in (first, between, [*between, (BACK, FIFTH_PLACE)])]
    *_, (_, filmed, drawn) = play(lambda time: pictures[(time >= 2) + (time >= again_at)], again_at + 2, rate=5)
    assert np.array_equal(inside(drawn, QUAD), inside(filmed, QUAD))


def test_no_outline_however_wild_ends_a_show():
    rng = np.random.default_rng(0)
    for _ in range(40):
        quad = rng.uniform(-100, 1000, 2) + (QUAD - QUAD.mean(0) + rng.normal(0, 40, (4, 2))) * rng.choice([0.02, 1, 6])
        back = SeenCard(None, 1.0, tuple(map(tuple, quad)))
        overlay, view = Overlay("acm"), View(backs=(back,))
        for time in np.arange(0, 1.3, 0.26):
            pixels = rng.integers(0, rng.choice([2, 255]), (90, 160, 3), np.uint8).repeat(6, 0).repeat(6, 1)
            overlay.draw(pixels, time, view, SOLVED)
        assert pixels.any()


@pytest.mark.parametrize("seed", range(4))
def test_the_corners_hold_under_a_shaking_camera(seed):
    """Within 2% of the card's height, and the error changes by under half a pixel from frame to frame."""
    rng = np.random.default_rng(seed)
    canvas, errors = table([*THE_FOUR, (random_back(rng, Art()), FIFTH_PLACE)]), []
    outline = canvas.cards[-1].quad + rng.normal(0, 0.012 * TALL, (4, 2))
    back = SeenCard(None, 1.0, tuple(map(tuple, outline)))
    in_place = InPlace(canvas.pixels, 0, View(backs=(back,)), back)
    in_place.turn_into(canvas.pixels, CardPictures().face(Card.parse(HIDDEN)), -9)
    for time in np.arange(1, 45) / 30:
        x, y, turn, zoom = np.sin(time * np.array([9, 13, 7, 5])) * (14, 10, 1.5, 0.02)
        shake = placement(480 + x, 270 + y, turn, 1 + zoom) @ placement(-480, -270)
        pixels = cv2.warpPerspective(canvas.pixels, between_centres(shake), SIZE, borderMode=cv2.BORDER_REPLICATE)
        in_place.draw(cv2.add(pixels, rng.integers(0, 8, pixels.shape, np.uint8)), time, View())
        errors.append(in_place.quad - project(shake, canvas.cards[-1].quad))
    assert np.linalg.norm(errors, axis=2).max() < 0.02 * TALL
    assert np.linalg.norm(np.diff(errors, axis=0), axis=2).mean() < 0.5


@pytest.mark.parametrize("there", [True, False], ids=["found", "none"])
def test_a_back_that_the_view_lacks_is_sought_and_if_there_is_none_only_once(there):
    filmed, searches = WITH_THE_FIFTH.pixels, []
    reading = fifthcard.read(filmed)

    def search(pixels):
        searches.append(pixels)
        return Pipeline(PRESETS["acm"]).backs_in(pixels if there else np.zeros_like(pixels))

    overlay = Overlay("acm", clean=True, search=search)
    for number in range(20):
        overlay.draw(drawn := filmed.copy(), number / 12, View(reading.seen), SOLVED)
    assert lies_at(hidden_card_in(drawn), FIFTH_PLACE) == there
    assert there or len(searches) == 1


def test_frames_are_drawn_while_a_back_is_sought_and_it_turns_once_found():
    filmed, search = WITH_THE_FIFTH.pixels, Future()
    reading = fifthcard.read(filmed)
    overlay, view = Overlay("acm", clean=True, search=lambda _: search), View(reading.seen)
    for number in range(24):
        if number == 2:
            search.set_result(reading.backs)
        overlay.draw(drawn := filmed.copy(), number / 12, view, SOLVED)
    assert lies_at(hidden_card_in(drawn), FIFTH_PLACE)


@pytest.mark.parametrize("live", [False, True])
def test_only_a_live_show_does_not_wait_for_the_search(monkeypatch, live):
    pipeline, frame, released = Pipeline(PRESETS["acm"]), Frame.of(WITH_THE_FIFTH.pixels), threading.Event()
    if live:
        Feed("camera").put(frame)
    pipeline.step(frame)
    monkeypatch.setattr(IndexRecogniser, "recognise", lambda *_: (released.wait(30 if live else 0.05), View())[1])
    assert pipeline.backs_in(frame.pixels).done() != live
    released.set()
