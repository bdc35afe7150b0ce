"""Works out where a video frame differs from the last one that was recognised whole, and carries the rest over."""

from collections.abc import Container
from dataclasses import replace

import cv2
import numpy as np

from fifthcard.core.cards import Card
from fifthcard.vision.media.arrays import Booleans, Floats, Image, placement, project
from fifthcard.vision.media.frames import THUMBNAIL, Frame
from fifthcard.vision.recognition.camera_motion import CameraMotion
from fifthcard.vision.recognition.recogniser import Focus
from fifthcard.vision.recognition.sightings import SeenCard, View

_SETTLED = 0.99  # Confidence.
# The seconds after which every card is read again. Under a moving camera, one card could pass for a similar one.
_LIFETIME, _LIFETIME_MOVING = 1.0, 0.28
_MOST_OF_IT = 0.3  # The share of the picture from which looking at a part saves little.
_NEIGHBOURS, _SURROUNDINGS = np.ones((3, 3), np.uint8), np.ones((7, 7), np.uint8)  # Thumbnail pixels.
_SLIVER = np.ones((11, 11), np.uint8)  # Half of it may lie beyond the picture.
_SUBPIXEL = 4  # Bits.


def _spread_over_a_quad(across: int, down: int) -> Floats:
    """The weights (across * down, 4) of a quad's corners in a grid of points on it."""
    x, y = (axis.ravel() for axis in np.meshgrid(np.linspace(0.04, 0.96, across), np.linspace(0.04, 0.96, down)))
    return np.stack([(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y], 1)


_ALL_OVER = _spread_over_a_quad(10, 14)


def is_settled(card: SeenCard) -> bool:
    """Whether the same picture of it is not worth another reading."""
    return card.confidence > _SETTLED or (card.unchanged and not card.card)


class Reference:
    """A frame that was recognised whole. Once a part of it has changed, that part is never trusted again.

    Args:
        known: The names that the keyframe before it had too. A name is read twice before it is carried over.
    """

    def __init__(self, frame: Frame, view: View, known: Container[Card | None]) -> None:
        self._time, self._view, self._camera = frame.time, view, CameraMotion(frame.thumbnail)
        shrinking = np.diag([*np.divide(THUMBNAIL, frame.pixels.shape[1::-1]), 1])
        self._to_thumbnail = placement(-0.5, -0.5) @ shrinking  # Between pixel centres.
        self._cards = (*view.cards, *view.faint, *view.backs)
        self._quads = project(self._to_thumbnail, np.array([card.quad for card in self._cards]).reshape(-1, 4, 2))
        self._kept = np.ones(len(self._cards), bool)
        self._new = np.array([card.card is not None and card.card not in known for card in self._cards], bool)
        self._doubtful = np.array([not is_settled(card) for card in self._cards], bool)
        self._changed, self._outlines = np.zeros_like(frame.thumbnail), np.zeros_like(frame.thumbnail)

    def focus(self, frame: Frame, naming: bool) -> Focus | None:
        """Where to look in a later frame, and what lies elsewhere. None if it is time to look at all of it.

        Args:
            naming: A new card is still to be named, so that any doubtful one is worth another look.
        """
        if frame.time - self._time > (_LIFETIME if self._camera.matrix is None else _LIFETIME_MOVING):
            return None
        self._changed = cv2.max(self._changed, self._camera.changes(frame.thumbnail))
        motion, points = self._camera.matrix, _ALL_OVER @ self._quads
        touched = _touches(cv2.dilate(self._changed, _NEIGHBOURS), points)
        if motion is not None:  # The rest of a card that was cut off must be read with it, or it passes for another.
            touched |= _touches(entered := _entered(motion), project(motion, points))
        self._drop(self._kept & (touched | self._new | (self._doubtful & naming)))
        mask = cv2.max(_filled(cv2.dilate(self._changed, _SURROUNDINGS), self._quads[self._kept], 0), self._outlines)
        if motion is not None:
            mask = cv2.max(_moved(mask, motion), entered)
        _, _, width, height = cv2.boundingRect(mask)
        if width * height > _MOST_OF_IT * mask.size and self._kept.sum() <= len(self._kept) / 2:
            return None
        return Focus(mask, self._carried_over(motion))

    def _drop(self, rows: Booleans) -> None:
        """Give up these cards, and any that they overlap, since a fan or a pile is read as one."""
        while rows.any():
            self._kept &= ~rows
            _filled(self._outlines, self._quads[rows], 1)
            dropped = [self._cards[row] for row in np.flatnonzero(rows)]
            rows = np.array([kept and self._meets(card, dropped) for kept, card in zip(self._kept, self._cards)])

    def _meets(self, card: SeenCard, dropped: list[SeenCard]) -> bool:
        near = [other for other in dropped if card.distance(other) < 1]
        if not near or not card.indices or any(map(card.overlaps, near)):
            return any(map(card.overlaps, near))
        return bool(_touches(self._outlines, project(self._to_thumbnail, np.array(card.indices))))

    def _carried_over(self, motion: Floats | None) -> View:
        affine = None if motion is None else (np.linalg.inv(self._to_thumbnail) @ motion @ self._to_thumbnail).tolist()
        kept = iter(self._kept.tolist())
        cards, faint, backs = (
            tuple(card.transformed(affine) if affine else card for card in kind if next(kept))
            for kind in (self._view.cards, self._view.faint, self._view.backs)
        )
        return replace(self._view, cards=cards, faint=faint, backs=backs)


def _moved(mask: Image, motion: Floats) -> Image:
    return cv2.warpAffine(mask, motion[:2], THUMBNAIL, flags=cv2.INTER_NEAREST)


def _entered(motion: Floats) -> Image:
    """The mask of whatever has come into the picture, once that is more than a sliver."""
    unseen = 1 - _moved(np.ones(THUMBNAIL[::-1], np.uint8), motion)
    return cv2.morphologyEx(unseen, cv2.MORPH_OPEN, _SLIVER)


def _touches(mask: Image, points: Floats) -> Booleans:
    """For each set of points (..., n, 2), whether any is on the mask."""
    x, y = ((points[..., axis] + 0.5).clip(0, THUMBNAIL[axis] - 1).astype(int) for axis in (0, 1))
    return np.asarray(mask[y, x].any(-1))


def _filled(mask: Image, quads: Floats, value: int) -> Image:
    for quad in np.rint(quads.clip(-1e3, 1e3) * 2**_SUBPIXEL).astype(np.int32):
        cv2.fillConvexPoly(mask, quad, value, cv2.LINE_8, _SUBPIXEL)
    return mask
