"""The project's own deck, which the reveal and the demo use."""

from functools import cache

import cv2
import numpy as np

from fifthcard.core.cards import SUITS, Card
from fifthcard.core.letters import GLYPHS
from fifthcard.vision.drawing.faces import Design, Face, blank, cut_to_shape, draw_face, indexed, print_mask, rounded
from fifthcard.vision.drawing.glyphs import Pen, curve_pip, stroke_glyph
from fifthcard.vision.drawing.ornaments import court_letter, crown, rosette
from fifthcard.vision.media.arrays import Colour, Image, paint
from fifthcard.vision.recognition.inputs import BACK

_CRIMSON: Colour = (44, 26, 196)
_INK: Colour = (34, 25, 22)
_GOLD: Colour = (72, 158, 200)
_CREAM: Colour = (226, 243, 250)
_NAVY: Colour = (92, 46, 24)
_PANEL = (0.135, 0.07)  # From the card's sides and ends to a court's panel, in card heights.


@cache
def house_design() -> Design:
    inks = {suit: _CRIMSON if suit in "DH" else _INK for suit in SUITS}
    glyphs = {glyph: stroke_glyph(glyph, Pen(0.14, 0.54, 0.1, 0.92)) for glyph in GLYPHS}
    pips = {suit: curve_pip(suit, 0.45, 0.6, height=384) for suit in SUITS}
    return Design(
        glyphs,
        pips,
        inks,
        margin=(0.032, 0.048),
        rank_size=(0.08, 0.112),
        gap=0.016,
        suit_height=0.075,
        pip_height=0.15,
        ace_height=0.27,
        inset=0.6,
    )


def _frame(canvas: Image, left: float, top: float, line: float, ink: Colour, fill: Colour | None = None) -> None:
    """A rounded frame, so many pixels in from the card's sides and ends."""
    x, y, line = round(left), round(top), max(1, round(line))
    width, height, radius = canvas.shape[1] - 2 * x, len(canvas) - 2 * y, len(canvas) // 60
    mask = rounded(width, height, radius).copy()
    if fill:
        paint(canvas, fill, mask, x, y)
    inside = mask[line:-line, line:-line]
    cv2.subtract(inside, rounded(width - 2 * line, height - 2 * line, max(0, radius - line)), inside)
    paint(canvas, ink, mask, x, y)


def _court(canvas: Image, card: Card) -> Image:
    """A crowned letter in a rosette. The pips keep to the corners, where they cannot make an index with the letter."""
    height, width = canvas.shape[:2]
    ink, pip = house_design().inks[card.suit], house_design().pips[card.suit]
    left, top = (length * height for length in _PANEL)
    _frame(canvas, left, top, height / 170, ink, _CREAM)
    _frame(canvas, left + height / 75, top + height / 75, height / 400, _GOLD)
    for _ in range(2):
        print_mask(canvas, crown(card.rank), _GOLD, width / 2, 0.245 * height, 0.115 * height)
        print_mask(canvas, pip, ink, left + 0.068 * height, top + 0.072 * height, 0.082 * height)
        canvas = cv2.flip(canvas, -1)
    print_mask(canvas, rosette(0.84, 24, 3), _GOLD, width / 2, height / 2, 0.385 * height)
    descends = card.rank == 12
    size, drop = (0.235, 0.008) if descends else (0.2, 0)
    print_mask(canvas, court_letter(card.rank), ink, width / 2 + drop * height, (0.5 + drop) * height, size * height)
    return canvas


def house_face(card: Card, height: int) -> Face:
    design = house_design()
    if 1 < card.rank <= 10:
        return draw_face(card, design, height)
    width = round(height * design.aspect)
    canvas = blank(width, height, design.paper)
    if card.rank > 10:
        return indexed(_court(canvas, card), card, design)
    print_mask(canvas, rosette(0.8), _GOLD, width / 2, height / 2, 0.5 * height)
    print_mask(
        canvas, design.pips[card.suit], design.inks[card.suit], width / 2, height / 2, design.ace_height * height
    )
    return indexed(canvas, card, design)


def house_back(height: int) -> Face:
    """A fine lattice on navy, with a rosette and a white border."""
    width, border = round(height * house_design().aspect), height / 24
    canvas = blank(width, height, house_design().paper)
    _frame(canvas, border, border, 1, _NAVY, _NAVY)
    inset = round(1.7 * border)
    field = canvas[inset:-inset, inset:-inset]
    x, y = np.arange(width - 2 * inset) - width / 2 + inset + 0.5, np.arange(len(field))[:, None] - len(field) / 2 + 0.5
    lines = np.maximum(*(np.cos((x + way * 0.71 * y) * 2 * np.pi * 22 / height) for way in (-1, 1)))
    paint(field, _GOLD, np.asarray(np.clip(lines - 0.86, 0, 1) * 900, np.uint8), 0, 0)
    _frame(canvas, inset, inset, height / 220, _GOLD)
    for mask, ink, size in (
        (rounded(height, height, height), _NAVY, 0.48),
        (rosette(0.62), _GOLD, 0.46),
        (rosette(0.2, 8, 3), _CREAM, 0.25),
    ):
        print_mask(canvas, mask, ink, width / 2, height / 2, size * height)
    return Face(cut_to_shape(canvas), kind=BACK)
