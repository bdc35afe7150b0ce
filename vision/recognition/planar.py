"""Follows one flat card from frame to frame, to a fraction of a pixel."""

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Floats, Image, project, resize
from fifthcard.vision.recognition.edges import snapped
from fifthcard.vision.recognition.patches import PATCH, PatchShape

_SEARCH = PatchShape(56, 80, 24)
_MATCH, _BETTER = 0.55, 0.15  # The correlation of a rough match, and its lead over staying put.
_WINDOW, _LEVELS = (17, 17), 2  # Of the optical flow.
_FIT = 0.8  # Patch pixels by which a point may miss the homography.
_FEWEST, _LEAST_SHARE = 6, 0.35  # Of the points in view, that must agree.
_PLAIN = 20  # Points, below which the card is followed by its edges.
_SPREAD_OUT = 0.5  # The share of the card that they must span to tell its perspective.
_SLIVER = 0.015  # Area over the square of the perimeter. A card that faces the camera has 0.06.
_JUMP = 4.0  # Patch pixels of correction, beyond which the flow is worked out again from the new place.
_STEADY, _MOVING = 0.15, 0.6  # Patch pixels. Less than the first is noise; more than the second is all motion.


def _grey(patch: Image) -> Image:
    """The pattern alone, without the light on it, since the flow takes a change of light for motion."""
    grey = cv2.GaussianBlur(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY), (3, 3), 0)
    return cv2.divide(grey, cv2.add(cv2.blur(grey, (21, 21)), np.array([8.0])), scale=100)


def _coarse(patch: Image) -> Image:
    return cv2.pyrDown(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY))


def _is_a_card(quad: Floats) -> bool:
    """Rather than a twisted quad or, as a card is when it is half turned, a sliver."""
    corners = quad.astype(np.float32)
    return cv2.isContourConvex(corners) and cv2.contourArea(corners) > _SLIVER * cv2.arcLength(corners, True) ** 2


class PlanarTracker:
    """Matches every frame to one template, so that errors do not add up.

    Args:
        template: The card as a ``PATCH``.

    Attributes:
        quad: (4, 2): where it was last found.
        motion: How far each corner moved in the last frame.
    """

    def __init__(self, template: Image, quad: Floats) -> None:
        self._template = _grey(template)
        self._whole = _coarse(resize(PATCH.card(template), _SEARCH.width, _SEARCH.height))
        on_the_card = np.zeros_like(self._template)
        PATCH.card(on_the_card)[3:-3, 3:-3] = 1
        points = cv2.goodFeaturesToTrack(self._template, 48, 0.003, 13, mask=on_the_card)
        self._points = np.zeros((0, 1, 2), np.float32) if points is None else np.asarray(points, np.float32)
        self._plain = len(self._points) < _PLAIN
        self.quad, self.motion = quad, np.zeros((4, 2))

    def follow(self, pixels: Image, covered: Image, guess: Floats | None = None) -> bool:
        """Find the card near a guess, by default where its motion leads, and say whether it is there.

        Args:
            covered: The mask, as large as the card in the template, of what was last in front of it.
        """
        x, y = (self._points[:, 0].astype(int) - PATCH.margin).T
        points, start = self._points[covered[y, x] == 0], self.quad + self.motion.mean(0) if guess is None else guess
        if len(points) < _FEWEST:
            points = self._points
        start, match = self._roughly(pixels, start)
        found = self._locate(pixels, points, start, _LEVELS)
        if found is None:  # At the coarse levels a passing hand drags every point along.
            found = self._locate(pixels, points, start, 0)
        if found is None and match > _MATCH and (self._plain or not covered.any()):
            found = snapped(pixels, start)  # The card is too plain or too blurred for the flow.
        if found is None or not _is_a_card(found):
            self.motion = np.zeros((4, 2))
            return False
        moved = float(np.abs(found - self.quad).max() * PATCH.height / np.hypot(*(found[3] - found[0])))
        step = (found - self.quad) * np.clip((moved - _STEADY) / (_MOVING - _STEADY), 0, 1)
        self.quad, self.motion = self.quad + step, step * (guess is None)
        return True

    def _roughly(self, pixels: Image, guess: Floats) -> tuple[Floats, float]:
        """Where the card as a whole matches, and how well. A sudden move may be longer than its pattern's period."""
        scores = cv2.matchTemplate(_coarse(_SEARCH.cut(pixels, guess)), self._whole, cv2.TM_CCOEFF_NORMED)
        _, best, _, place = cv2.minMaxLoc(scores)
        middle = len(scores) // 2
        if best < max(_MATCH, scores[middle, middle] + _BETTER):
            return guess, float(scores[middle, middle])
        return project(_SEARCH.onto(guess), _SEARCH.corners + 2 * (np.array(place) - middle)), best

    def _locate(self, pixels: Image, points: Floats, guess: Floats, levels: int) -> Floats | None:
        for _ in range(0 if self._plain else 3):
            if (corners := self._corners_in(PATCH.cut(pixels, guess), points, levels)) is None:
                return None
            guess = project(PATCH.onto(guess), corners)
            if np.abs(corners - PATCH.corners).max() < _JUMP:
                return guess
        return None

    def _corners_in(self, patch: Image, before: Floats, levels: int) -> Floats | None:
        after, found, _ = cv2.calcOpticalFlowPyrLK(
            self._template, _grey(patch), before, before.copy(), winSize=_WINDOW, maxLevel=levels
        )
        needed = max(_FEWEST, _LEAST_SHARE * len(before))
        before, after = before[found[:, 0] > 0] + 0.5, after[found[:, 0] > 0] + 0.5
        if len(before) < needed:
            return None
        matrix, agree = cv2.findHomography(before, after, cv2.RANSAC, _FIT, maxIters=200)
        if matrix is None or agree.sum() < needed:
            return None
        before, after = before[agree[:, 0] > 0], after[agree[:, 0] > 0]
        if cv2.contourArea(cv2.convexHull(before)) < _SPREAD_OUT * PATCH.width * PATCH.height:
            rigid = cv2.estimateAffinePartial2D(before, after)[0]
            matrix = np.vstack([rigid, (0, 0, 1)])
        return project(np.asarray(matrix, float), PATCH.corners)
