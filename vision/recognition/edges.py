"""Fits a card's estimated outline to its edges in the picture."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Floats, Image, project, rectangle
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
_ALIKE = 6.0  # Patch pixels by which a card's size may differ from its neighbours'.
_COMPARED = 3  # Neighbours, of which one may itself be fitted badly.
_CLEARER = 0.3  # The score by which another outline's faintest side must lead.

# Every line that is tried: how far inwards it lies at each end of a side, and its row in each stretch.
_LINES = np.array(
    [(near, near + lean) for near in range(-12, 13) for lean in range(-10, 11) if abs(near + lean) <= 12], float
)
_ROWS = np.rint(_LINES @ [1 - _ALONG, _ALONG]).astype(int) + PATCH.margin - 1
_PRIOR = -((_LINES / _SPREAD) ** 2).mean(1) - _OUTWARDS * _LINES.mean(1)
_STRETCH = np.arange(_STRETCHES)
_LINE_THROUGH = np.linalg.pinv(np.stack([1 - _ALONG, _ALONG], 1))


def _steps(strip: Image) -> Floats:
    """(rows - 1, stretches): how much brighter it gets from each row to the next one inwards."""
    skipped = PATCH.margin + round(_END * (strip.shape[1] - 2 * PATCH.margin))
    stretches = cv2.resize(
        strip[:, skipped:-skipped].astype(np.float32), (_STRETCHES, len(strip)), interpolation=cv2.INTER_AREA
    )
    rises = stretches[1:] - stretches[:-1]
    return np.asarray(np.maximum(rises.max(2), -_DARKER * rises.min(2)))


def _steps_around(pixels: Image, quad: Floats, shape: PatchShape) -> list[Floats]:
    """At the top, bottom, left and right."""
    return [_steps(strip) for strip in sides(shape.cut(pixels, quad), 2 * PATCH.margin)]


def _scores(steps: Floats) -> Floats:
    """For each of ``_LINES``."""
    return np.asarray(np.log1p(steps / _NOISE)[_ROWS, _STRETCH].mean(1))


def _along(steps: Floats, line: int) -> Floats:
    """How far inwards the edge near this line lies at each end of its side, to a fraction of a pixel."""
    rows = _ROWS[line] + np.array([[-1], [0], [1]])
    weights = steps[rows, _STRETCH] ** 2 + 1e-3
    return np.asarray(_LINE_THROUGH @ ((weights * rows).sum(0) / weights.sum(0) + 1 - PATCH.margin))


def _edge(steps: Floats) -> Floats:
    scores = _scores(steps)
    best = int((scores + _PRIOR).argmax())
    return _along(steps, best) if scores[best] >= _CLEAR else np.zeros(2)


def _moved(quad: Floats, shape: PatchShape, edges: Sequence[Floats]) -> Floats:
    top, bottom, left, right = edges
    moves = [(left[0], top[0]), (-right[0], top[1]), (-right[1], -bottom[1]), (left[1], -bottom[0])]
    return project(shape.onto(quad), shape.corners + np.array(moves))


def snapped(pixels: Image, quad: Floats, shape: PatchShape = PATCH) -> Floats:
    """The quad with each side moved onto a clear, straight edge nearby, where there is one."""
    return _moved(quad, shape, [_edge(steps) for steps in _steps_around(pixels, quad, shape)])


def fitted(pixels: Image, card: SeenCard) -> SeenCard:
    """The card with its quad snapped, unless it is tiny or its outline hangs from one index."""
    if card.height < _SMALLEST or len(card.indices) == 1:
        return card
    return card.moved_to(snapped(pixels, np.array(card.quad)).tolist())


def fitted_from_afar(pixels: Image, card: SeenCard) -> SeenCard:
    """For a card that lies clear of others. In strong perspective, a corner without an index is estimated badly."""
    return fitted(pixels, card.moved_to(snapped(pixels, np.array(card.quad), _COARSE).tolist()))


def fitted_like(pixels: Image, back: SeenCard, faces: Sequence[SeenCard]) -> SeenCard:
    """A back fitted as usual or, if that has clearer edges, at the size of the nearest faces.

    A back has no index to show its size, and a pale table can pass for its border.
    """
    usual, whole = fitted(pixels, back), [face for face in faces if face.card and face.whole]
    if not whole or back.height < _SMALLEST:
        return usual
    nearest = sorted(whole, key=back.distance)[:_COMPARED]
    size = np.median([np.linalg.norm(_axes(fitted(pixels, face)), axis=1, keepdims=True) for face in nearest], 0)
    axes = _axes(back)
    quad = back.centre + rectangle(-0.5, -0.5, 0.5, 0.5) @ (axes * size / np.linalg.norm(axes, axis=1, keepdims=True))
    quad = _slid(pixels, _slid(pixels, quad, _COARSE, 2 * _SPREAD), PATCH, _ALIKE)
    clearer = _faintest(pixels, quad) > _faintest(pixels, np.array(usual.quad)) + _CLEARER
    return back.moved_to(quad.tolist()) if clearer else usual


def _axes(card: SeenCard) -> Floats:
    """Its step across and its step down."""
    a, b, c, d = np.array(card.quad)
    return np.array([(b - a + c - d) / 2, (d - a + c - b) / 2])


@cache
def _shrinkage() -> Floats:
    """For each two of ``_LINES`` at opposite sides, the mean square of what they take from the card's size."""
    return np.asarray(((_LINES[:, None] + _LINES) ** 2).mean(2))


def _slid(pixels: Image, quad: Floats, shape: PatchShape, spread: float) -> Floats:
    """The quad with opposite sides moved onto edges together, so that it keeps its size."""
    resizing = _shrinkage() / (_ALIKE * shape.height / PATCH.height) ** 2
    top, bottom, left, right = _steps_around(pixels, quad, shape)
    edges = []
    for pair in ((top, bottom), (left, right)):
        one, other = (_scores(steps) - ((_LINES / spread) ** 2).mean(1) for steps in pair)
        lines = divmod(int((one[:, None] + other - resizing).argmax()), len(_LINES))
        edges += [_along(steps, line) for steps, line in zip(pair, lines)]
    return _moved(quad, shape, edges)


def _faintest(pixels: Image, quad: Floats) -> float:
    """The score of the side that has least of an edge."""
    on_the_side = slice(PATCH.margin - 2, PATCH.margin + 1)
    around = _steps_around(pixels, quad, PATCH)
    return min(float(np.log1p(steps[on_the_side].max(0) / _NOISE).mean()) for steps in around)
