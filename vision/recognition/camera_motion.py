"""Follows the camera from one thumbnail to later ones, and finds what else has changed."""

from functools import cached_property

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Floats, Image, project
from fifthcard.vision.media.frames import THUMBNAIL
from fifthcard.vision.recognition.keyframes import BUSY_SHARE, CHANGE

# All lengths are in thumbnail pixels.
_CORNERS, _FEWEST, _APART = 32, 8, 6
_WINDOW, _LEVELS = (9, 9), 2  # Of the optical flow.
_FIT = 0.5  # By how much a corner may miss the motion.
_AT_REST = 0.1
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def _smooth(thumbnail: Image) -> Image:
    """Thin lines alias in a thumbnail, and so flicker as it moves."""
    return cv2.GaussianBlur(thumbnail, (3, 3), 0)


class CameraMotion:
    """Compares every thumbnail with the first, so that errors do not add up.

    Attributes:
        matrix: (3, 3): the affine map from the first to the latest, between pixel centres. None while at rest.
    """

    def __init__(self, thumbnail: Image) -> None:
        self._first, self._smooth = thumbnail, _smooth(thumbnail)
        self.matrix: Floats | None = None

    @cached_property
    def _corners(self) -> Floats:
        corners = cv2.goodFeaturesToTrack(self._smooth, _CORNERS, 0.01, _APART)
        return np.zeros((0, 2), np.float32) if corners is None else np.asarray(corners[:, 0], np.float32)

    def changes(self, thumbnail: Image) -> Image:
        """Take the next thumbnail, and give the mask of the first one's pixels that now show something else."""
        difference = cv2.absdiff(thumbnail, self._first)
        busy = np.count_nonzero(difference > CHANGE) > BUSY_SHARE * difference.size
        self.matrix = self._estimate(now := _smooth(thumbnail)) if busy else None
        if self.matrix is not None:
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            now = cv2.warpAffine(now, self.matrix[:2], THUMBNAIL, self._smooth.copy(), flags, cv2.BORDER_TRANSPARENT)
            # The map is not exact, so a pixel must be unlike all its neighbours.
            brighter = cv2.subtract(now, cv2.dilate(self._smooth, _NEIGHBOURS))
            difference = cv2.max(brighter, cv2.subtract(cv2.erode(self._smooth, _NEIGHBOURS), now))
        return cv2.threshold(difference, CHANGE, 1, cv2.THRESH_BINARY)[1]

    def _estimate(self, now: Image) -> Floats | None:
        """The map on which most corners agree, unless most have stayed put."""
        if len(before := self._corners) < _FEWEST:
            return None
        guess = before.copy() if self.matrix is None else project(self.matrix, before).astype(np.float32)
        after, _, _ = cv2.calcOpticalFlowPyrLK(
            self._smooth, now, before, guess, winSize=_WINDOW, maxLevel=_LEVELS, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
        )
        if 2 * np.count_nonzero(np.abs(after - before).max(1) < _AT_REST) > len(before):
            return None
        matrix, agree = cv2.estimateAffine2D(before, after, ransacReprojThreshold=_FIT, maxIters=50)
        return None if matrix is None or 2 * agree.sum() < len(before) else np.vstack([matrix, (0, 0, 1)])
