"""Draws a card's face in a given design, for the renderer and the overlay alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import cv2
import numpy as np

from fifthcard.core.cards import Card
from fifthcard.core.letters import glyph_of
from fifthcard.vision.media.arrays import Colour, Floats, Image, paint, resize
from fifthcard.vision.recognition.inputs import FACE

_SIDES = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX = [*_SIDES, (-1, 0), (1, 0)]
_EIGHT = [*_SIDES, *((x, y / 3) for x, y in _SIDES)]
_PIPS: dict[int, list[tuple[float, float]]] = {
    2: [(0, -1), (0, 1)],
    3: [(0, -1), (0, 0), (0, 1)],
    4: [*_SIDES],
    5: [*_SIDES, (0, 0)],
    6: [*_SIX],
    7: [*_SIX, (0, -0.5)],
    8: [*_SIX, (0, -0.5), (0, 0.5)],
    9: [*_EIGHT, (0, 0)],
    10: [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


@dataclass(frozen=True)
class Face:
    """One side of a card.

    Attributes:
        pixels: BGRA, with transparent corners.
        card: None unless ``kind`` is ``FACE``.
        indices: (n, 2, 4): the left, top, right and bottom of each index's rank glyph and suit pip, in pixels.
    """

    pixels: Image
    card: Card | None = None
    glyph: str = ""
    indices: Floats = field(default_factory=lambda: np.zeros((0, 2, 4)))
    kind: int = FACE


@dataclass(frozen=True)
class Design:
    """The look of a deck. Lengths are shares of the card's height.

    Attributes:
        glyphs: Masks by glyph; ``pips`` and ``inks`` are by suit.
        margin: From the card's left and top edges to the index.
        panel: The colour of a framed field behind the pips, as on jumbo decks.
        inset: From the index's top to the artwork's, in heights of the rank.
        sideways: The suit stands beside the rank instead of below it.
    """

    glyphs: Mapping[str, Image]
    pips: Mapping[str, Image]
    inks: Mapping[str, Colour]
    letters: str = "AJQK"
    paper: Colour = (250, 252, 252)
    aspect: float = 0.71
    corners: int = 2
    margin: tuple[float, float] = (0.03, 0.045)
    rank_size: tuple[float, float] = (0.085, 0.125)
    gap: float = 0.018
    suit_height: float = 0.08
    pip_height: float = 0.175
    ace_height: float = 0.4
    panel: Colour | None = None
    inset: float = 0.38
    sideways: bool = False

    @property
    def column(self) -> float:
        """The width of an index."""
        return max(self.rank_size[0], self.suit_height * 0.9)


@lru_cache(maxsize=64)
def rounded(width: int, height: int, radius: int) -> Image:
    """The mask of a rectangle with rounded corners."""
    mask = np.full((height, width), 255, np.uint8)
    radius = min(radius, width // 2, height // 2)
    if radius:
        reach = np.arange(radius, 0, -1) - 0.5
        corner = (np.clip(radius + 0.5 - np.hypot(reach, reach[:, None]), 0, 1) * 255).astype(np.uint8)
        for view in (mask, mask[::-1], mask[:, ::-1], mask[::-1, ::-1]):
            view[:radius, :radius] = corner
    return mask


def blank(width: int, height: int, colour: Colour) -> Image:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), colour, -1)


def cut_to_shape(canvas: Image) -> Image:
    height, width = canvas.shape[:2]
    return cv2.merge([canvas, rounded(width, height, height // 26)])


def print_mask(canvas: Image, mask: Image, ink: Colour, x: float, y: float, height: float, width: float = 0) -> Floats:
    """Print a mask centred on (x, y), and return its box."""
    mask = resize(mask, width or height * mask.shape[1] / mask.shape[0], height)
    left, top = round(x - mask.shape[1] / 2), round(y - mask.shape[0] / 2)
    paint(canvas, ink, mask, left, top)
    return np.array([left, top, left + mask.shape[1], top + mask.shape[0]], float)


def draw_face(card: Card, design: Design, height: int, picture: Image | None = None) -> Face:
    """Draw a card. ``picture`` (BGR, on white) is the figure of a court card or an ace."""
    width = round(height * design.aspect)
    canvas = blank(width, height, design.paper)
    ink, pip = design.inks[card.suit], design.pips[card.suit]
    left = round((design.margin[0] + design.column * 1.12) * height)
    upper = round((design.margin[1] + design.rank_size[1] * design.inset) * height)
    inner = canvas[upper : height - upper, left : width - left]
    if picture is not None:
        inner[:] = cv2.multiply(resize(picture, *inner.shape[1::-1]), inner, scale=1 / 255)
    elif design.panel:
        inner[:] = design.panel
    if card.rank > 10 or design.panel:
        cv2.rectangle(canvas, (left, upper), (width - left, height - upper), (110, 70, 50), max(1, height // 260))
    if card.rank == 1 and picture is None:
        print_mask(canvas, pip, ink, width / 2, height / 2, min(design.ace_height * height, inner.shape[1] * 0.9))
    size = min(design.pip_height * height, inner.shape[1] * 0.4)
    for x, y in _PIPS.get(card.rank, ()):
        reach_x, reach_y = inner.shape[1] / 2 - size * 0.5, inner.shape[0] / 2 - size * 0.56
        print_mask(canvas, pip[::-1] if y > 0 else pip, ink, width / 2 + x * reach_x, height / 2 + y * reach_y, size)

    return indexed(canvas, card, design)


def indexed(canvas: Image, card: Card, design: Design) -> Face:
    """Finish a card whose artwork is on the BGR canvas, by printing its indices."""
    height, width = canvas.shape[:2]
    glyph, ink, pip = glyph_of(card.rank, design.letters), design.inks[card.suit], design.pips[card.suit]
    rank_width, rank_height = (length * height for length in design.rank_size)
    suit_height, (side, top) = design.suit_height * height, (length * height for length in design.margin)
    column = design.column * height
    mask, five = design.glyphs[glyph], design.glyphs["5"]
    natural = rank_width * (mask.shape[1] / mask.shape[0]) / (five.shape[1] / five.shape[0]) * 0.85
    glyph_width = min(natural, rank_width * 1.15, column + 1.6 * side)
    boxes = []
    for _ in range(2):
        for x in [side + column / 2, width - side - column / 2][: design.corners // 2]:
            rank_box = print_mask(canvas, mask, ink, x, top + rank_height / 2, rank_height, glyph_width)
            below = x, top + rank_height + design.gap * height + suit_height / 2
            beside = x + column + design.gap * height, top + rank_height / 2
            boxes.append([rank_box, print_mask(canvas, pip, ink, *(beside if design.sideways else below), suit_height)])
        canvas = cv2.flip(canvas, -1)
    return Face(cut_to_shape(canvas), card, glyph, with_far_end(np.array(boxes[: len(boxes) // 2]), width, height))


def with_far_end(indices: Floats, width: int, height: int) -> Floats:
    """The boxes of the indices at a card's top, followed by those of their twins at its bottom."""
    return np.concatenate([indices, (width, height, width, height) - indices[..., [2, 3, 0, 1]]])
