"""Fits a card's estimated outline to its edges in the picture."""

from dataclasses import replace

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Image, project
from fifthcard.vision.recognition.sightings import SeenCard

_WIDTH, _HEIGHT, _REACH = 112, 160, 14  # The card, upright, and how far from its outline an edge is sought.
_UPRIGHT = np.array([(0, 0), (_WIDTH, 0), (_WIDTH, _HEIGHT), (0, _HEIGHT)], np.float32) + _REACH
_STRONG = 10
_PULL = 1 - 0.5 * np.abs(np.arange(1 - _REACH, _REACH - 1) + 0.5) / _REACH
_SPOTS = np.linspace(0.12, 0.88, 18)


def _edge(strip: Image, darker: float) -> tuple[float, float]:
    """How far inwards the edge lies at each end of a side. The strip's rows lead from outside the card to inside."""
    samples = strip[:, (_REACH + _SPOTS * (strip.shape[1] - 2 * _REACH)).astype(int)].astype(np.int16)
    rises = np.sort((samples[2:] - samples[:-2]).reshape(-1, 2, 9))[..., 4]  # The median of each half of the side.
    strength = np.maximum(rises, -darker * rises) * _PULL[:, None]
    if strength.max(0).min() < _STRONG:
        return 0.0, 0.0
    near, far = strength.argmax(0) + 1.5 - _REACH
    return near - 0.7 * (far - near), far + 0.7 * (far - near)


def fitted(pixels: Image, card: SeenCard) -> SeenCard:
    """The card with each side of its quad moved onto a clear, straight edge nearby, where there is one."""
    if card.height < 24 or len(card.indices) == 1:
        return card
    to_picture = np.asarray(cv2.getPerspectiveTransform(_UPRIGHT, np.array(card.quad, np.float32)), float)
    size, flags = (_WIDTH + 2 * _REACH, _HEIGHT + 2 * _REACH), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    flat = cv2.warpPerspective(pixels, to_picture, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    grey = cv2.cvtColor(flat, cv2.COLOR_BGR2GRAY)
    # Most cards are paler than what is around them. On a back, what is darker is the pattern within its border.
    darker = 0.4 if card.indices else 0.0
    top, bottom, left, right = (_edge(view[: 2 * _REACH], darker) for view in (grey, grey[::-1], grey.T, grey.T[::-1]))
    moves = [(left[0], top[0]), (-right[0], top[1]), (-right[1], -bottom[1]), (left[1], -bottom[0])]
    return replace(card, quad=tuple((x, y) for x, y in project(to_picture, _UPRIGHT + np.array(moves)).tolist()))
