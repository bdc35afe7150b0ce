"""Fits a card's estimated outline to its edges in the picture."""

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Floats, Image, project
from fifthcard.vision.recognition.patches import PATCH, PatchShape, sides
from fifthcard.vision.recognition.sightings import SeenCard

_SMALLEST = 24  # Pixels of card height.
_COARSE = PatchShape(PATCH.width // 2, PATCH.height // 2, PATCH.margin)  # Its margin reaches twice as far.
_STRETCHES, _END = 8, 0.08  # Into which a side is cut; the share at each end that is left to the rounded corner.
_ALONG = _END + (1 - 2 * _END) * (np.arange(_STRETCHES) + 0.5) / _STRETCHES
_NOISE = 2.0  # Grey levels.
_DARKER = 0.12  # The weight of a step down. Most are the edge of a neighbour, or of the pattern within a white border.
_SPREAD = 8.0  # Patch pixels by which the estimate may be off.
_OUTWARDS = 0.05  # Score per patch pixel. The printed pattern often has a stronger edge than the card, further in.
_CLEAR = 0.8  # The score of an edge that is worth moving to.

# Every line that is tried: how far inwards it lies at each end of a side, and its row in each stretch.
_LINES = np.array(
    [(near, near + lean) for near in range(-12, 13) for lean in range(-10, 11) if abs(near + lean) <= 12], float
)
_ROWS = np.rint(_LINES @ [1 - _ALONG, _ALONG]).astype(int) + PATCH.margin - 1
_PRIOR = -((_LINES / _SPREAD) ** 2).mean(1) - _OUTWARDS * _LINES.mean(1)
_STRETCH = np.arange(_STRETCHES)
_LINE_THROUGH = np.linalg.pinv(np.stack([1 - _ALONG, _ALONG], 1))


def _edge(strip: Image) -> Floats:
    """How far inwards the edge lies at each end of a side."""
    skipped = PATCH.margin + round(_END * (strip.shape[1] - 2 * PATCH.margin))
    stretches = cv2.resize(
        strip[:, skipped:-skipped].astype(np.float32), (_STRETCHES, len(strip)), interpolation=cv2.INTER_AREA
    )
    rises = stretches[1:] - stretches[:-1]
    steps = np.maximum(rises.max(2), -_DARKER * rises.min(2))
    scores = np.log1p(steps / _NOISE)[_ROWS, _STRETCH].mean(1)
    best = int((scores + _PRIOR).argmax())
    if scores[best] < _CLEAR:
        return np.zeros(2)
    rows = _ROWS[best] + np.array([[-1], [0], [1]])
    weights = steps[rows, _STRETCH] ** 2 + 1e-3
    return np.asarray(_LINE_THROUGH @ ((weights * rows).sum(0) / weights.sum(0) + 1 - PATCH.margin))


def snapped(pixels: Image, quad: Floats, shape: PatchShape = PATCH) -> Floats:
    """The quad with each side moved onto a clear, straight edge nearby, where there is one."""
    top, bottom, left, right = map(_edge, sides(shape.cut(pixels, quad), 2 * PATCH.margin))
    moves = [(left[0], top[0]), (-right[0], top[1]), (-right[1], -bottom[1]), (left[1], -bottom[0])]
    return project(shape.onto(quad), shape.corners + np.array(moves))


def fitted(pixels: Image, card: SeenCard) -> SeenCard:
    """The card with its quad snapped, unless it is tiny or its outline hangs from one index."""
    if card.height < _SMALLEST or len(card.indices) == 1:
        return card
    return card.moved_to(snapped(pixels, np.array(card.quad)).tolist())


def fitted_from_afar(pixels: Image, card: SeenCard) -> SeenCard:
    """For a card that lies clear of others. In strong perspective, a corner without an index is estimated badly."""
    return fitted(pixels, card.moved_to(snapped(pixels, np.array(card.quad), _COARSE).tolist()))
