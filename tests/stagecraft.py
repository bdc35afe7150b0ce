"""Made-up shows with pixels, for the reveals."""

import cv2
import numpy as np

import fifthcard
from fifthcard.core.cards import Card
from fifthcard.datasets.rendering.canvas import Canvas, centred
from fifthcard.datasets.rendering.props import finger
from fifthcard.vision.drawing.house_deck import house_back
from fifthcard.vision.drawing.overlay import Overlay
from fifthcard.vision.media.arrays import placement
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.recognition.loading import load_recogniser
from fifthcard.vision.recognition.video import VideoRecogniser
from fifthcard.vision.trick.board import Board
from support import HIDDEN, TRICK, cards, face

SIZE, TALL = (960, 540), 190
BACK = house_back(400)
SOLVED = Board(cards(TRICK), Card.parse(HIDDEN), public_since=0.0)
THE_FOUR = [(face(name), placement(0.82 * (at - 2), 0.3)) for at, name in enumerate(TRICK.split())]
FIFTH_PLACE = placement(1.64, 0.3, 3)
THUMB = finger(np.random.default_rng(1))


def camera(size=SIZE):
    return placement(size[0] / 2, size[1] / 2, 0, TALL * size[0] / SIZE[0])


def table(laid, size=SIZE, thumb_on=None):
    """``laid`` is a list of (face, pose in card heights from the middle)."""
    canvas = Canvas(np.full((size[1], size[0], 3), (70, 110, 40), np.uint8))
    for side, pose in laid:
        canvas.lay(side, camera(size) @ pose)
    if thumb_on is not None:
        canvas.cover(THUMB, camera(size) @ thumb_on @ placement(-0.1, 0.55, 10, 0.7) @ centred(THUMB), 0.3)
    return canvas


def stack(pose):
    """A deck, which shows two of its sides."""
    return [(BACK, pose @ placement(0.012 * depth, 0.02 * depth)) for depth in range(4, -1, -1)]


def play(picture_at, seconds=1.6, board_at=lambda _: SOLVED, rate=15, **style):
    """Yield each frame's time, and its pixels as filmed and as drawn on."""
    video, overlay = VideoRecogniser(load_recogniser()), Overlay("acm", **{"clean": True, **style})
    for number in range(round(seconds * rate)):
        filmed = picture_at(number / rate)
        video.update(frame := Frame.of(filmed.copy(), number / rate))
        overlay.draw(frame.pixels, frame.time, video.view, board_at(frame.time))
        yield frame.time, filmed, frame.pixels


def ending(pixels, **style):
    """A still picture once the reveal has played on it."""
    return list(play(lambda _: pixels, **style))[-1][2]


def hidden_card_in(pixels):
    return next((seen for seen in fifthcard.read(pixels).seen if str(seen.card) == HIDDEN), None)


def inside(pixels, quad, shrink=0.9):
    """The pixels (n, 3) of a card."""
    quad = np.mean(quad, 0) + shrink * (np.array(quad) - np.mean(quad, 0))
    return pixels[cv2.fillConvexPoly(np.zeros(pixels.shape[:2], np.uint8), quad.astype(np.int32), 1) > 0]
