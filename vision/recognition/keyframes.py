"""Decides, from thumbnails, which video frames are worth recognising."""

from enum import Enum, auto

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.frames import Frame

CHANGE = 20
"""Grey levels by which a thumbnail's pixel must change to count."""

BUSY_SHARE = 0.012
"""The share of a thumbnail's pixels from which much has changed."""

# The seconds between keyframes: while a new card has no name yet, while much moves, while little moves, and at rest.
_URGENT, _BUSY, _STIRRING, _IDLE = 0.03, 0.06, 0.15, 2.0


class Decision(Enum):
    """What to do with a frame."""

    RECOGNISE = auto()
    HOLD = auto()  # The last view still holds.
    SKIP = auto()  # The picture has changed, but the last keyframe is too recent.


def changed_pixels(thumbnail: Image, earlier: Image) -> int:
    return int(np.count_nonzero(cv2.absdiff(thumbnail, earlier) > CHANGE))


class KeyframeSelector:
    """Takes more keyframes the more the picture moves."""

    def __init__(self) -> None:
        self._keyframe: Image | None = None
        self._taken_at = 0.0

    def decide(self, frame: Frame, naming: bool, certain: bool) -> Decision:
        """``naming``: a new card is still to be named. ``certain``: the last view left no doubt."""
        if self._keyframe is not None:
            changed = changed_pixels(frame.thumbnail, self._keyframe)
            busy, still = changed > BUSY_SHARE * frame.thumbnail.size, changed <= 1
            if naming and certain and still:
                return Decision.HOLD  # The same picture would give the same reading.
            if naming:
                interval = _URGENT if busy or not certain else _BUSY
            else:
                interval = _BUSY if busy else _IDLE if still else _STIRRING
            if frame.time - self._taken_at < interval:
                return Decision.SKIP if busy else Decision.HOLD
        self._keyframe, self._taken_at = frame.thumbnail, frame.time
        return Decision.RECOGNISE
