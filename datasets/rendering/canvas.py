"""A picture under construction: cards and whatever covers them, with a record of what stays visible."""

from dataclasses import dataclass

import cv2
import numpy as np

from fifthcard.core.cards import SUITS, Card
from fifthcard.core.letters import GLYPHS
from fifthcard.datasets.rendering.annotations import ANNOTATION, Annotations
from fifthcard.vision.drawing.faces import Face
from fifthcard.vision.media.arrays import Floats, Image, corners_of, paint, placement, project, warp
from fifthcard.vision.recognition.inputs import FACE_SPAN, INDEX

_GRID = np.stack(np.meshgrid(*[np.linspace(0.1, 0.9, 5)] * 2), -1).reshape(-1, 2)


@dataclass(frozen=True)
class Placed:
    """A face, and the homography from its pixels to the picture's."""

    face: Face
    matrix: Floats

    @property
    def quad(self) -> Floats:
        return project(self.matrix, corners_of(self.face.pixels))


def centred(pixels: Image) -> Floats:
    """The matrix from a sprite's pixels to units of its height, measured from its centre."""
    height, width = pixels.shape[:2]
    return placement(-width / height / 2, -0.5, scale=1 / height)


class Canvas:
    """Draws sprites over a BGR background, in order."""

    def __init__(self, background: Image) -> None:
        self.pixels = background.copy()
        self.cards: list[Placed] = []
        self._owner = np.zeros(background.shape[:2], np.uint8)

    def cover(self, sprite: Image, matrix: Floats, shadow: float = 0.0, owner: int = 0) -> None:
        """Draw a BGRA sprite through a homography, over a soft shadow of the given strength from 0 to 1."""
        if (placed := warp(sprite, matrix, self.pixels)) is None:
            return
        warped, left, top = placed
        alpha = cv2.extractChannel(warped, 3)
        if shadow:
            paint(self.pixels, (0, 0, 0), cv2.convertScaleAbs(cv2.blur(alpha, (4, 4)), alpha=shadow), left, top)
        paint(self.pixels, cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), alpha, left, top)
        self._owner[top : top + len(alpha), left : left + alpha.shape[1]][alpha > 128] = owner

    def lay(self, face: Face, pose: Floats, shadow: float = 0.3) -> None:
        """Draw a card. ``pose`` maps units of its height, from its centre, to the picture."""
        self.cards.append(Placed(face, pose @ centred(face.pixels)))
        self.cover(face.pixels, self.cards[-1].matrix, shadow, len(self.cards))

    def crop(self, low: Floats, high: Floats) -> None:
        """Black out all but a box, as when a picture that ends there is padded."""
        (left, top), (right, bottom) = np.maximum(low, 0).astype(int), np.maximum(high, 0).astype(int)
        outside = np.ones(self._owner.shape, bool)
        outside[top:bottom, left:right] = False
        self.pixels[outside], self._owner[outside] = 0, 0

    def _in_view(self, number: int, boxes: Floats) -> Floats:
        """The visible share of each box (..., 4), given in the pixels of the card laid ``number``-th."""
        spots = boxes[..., None, :2] + _GRID * (boxes[..., None, 2:] - boxes[..., None, :2])
        x, y = np.moveaxis(np.floor(project(self.cards[number].matrix, spots)).astype(int), -1, 0)
        height, width = self.pixels.shape[:2]
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        return np.asarray((inside & (self._owner[y % height, x % width] == number + 1)).mean(-1))

    def index_in_view(self, number: int) -> float:
        """The share that shows of the top-left index of the card laid ``number``-th; 0 if it has none."""
        indices = self.cards[number].face.indices
        return float(self._in_view(number, indices[0]).mean()) if len(indices) else 0.0

    def legible(self) -> list[Card]:
        """The cards with an index in full view, in the order laid."""
        return [
            placed.face.card
            for number, placed in enumerate(self.cards)
            if placed.face.card and (self._in_view(number, placed.face.indices).min(1) > 0.9).any()
        ]

    def marks(self) -> Annotations:
        """Every index and face that is at least partly in view, as ``ANNOTATION`` records."""
        rows = []
        for number, placed in enumerate(self.cards):
            face = placed.face
            height, width = face.pixels.shape[:2]
            label = GLYPHS.index(face.glyph), SUITS.index(face.card.suit) if face.card else 0, False, True
            axis = np.array([[(width / 2, height * (1 + way * FACE_SPAN) / 2) for way in (-1, 1)]])
            points = np.concatenate([axis, (face.indices[..., :2] + face.indices[..., 2:]) / 2])
            whole = self._in_view(number, np.array([[(0, 0, width, height)] * 2]))
            visible = np.concatenate([whole, self._in_view(number, face.indices)])
            middle, step = points.mean(1), (points[:, 1] - points[:, 0])[:, ::-1] * (0.5, -0.5)
            across = project(placed.matrix, middle + step) - project(placed.matrix, middle - step)
            upright = np.concatenate([[True], middle[1:, 1] < height / 2])
            points, quad = project(placed.matrix, points), placed.quad
            for row in np.flatnonzero(visible.max(1) > 0.1):
                corners = quad if upright[row] else quad[[2, 3, 0, 1]]
                kind = INDEX if row else face.kind
                rows.append((kind, not row, *label, visible[row], points[row], across[row], corners))
        return np.array(rows, ANNOTATION)
