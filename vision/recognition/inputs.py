"""How pictures are prepared for the networks, in training and in use alike."""

from functools import cached_property
from math import ceil
from typing import NamedTuple

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Floats, Image, highlights, resize

INDEX, FACE, DECOY, BACK, JOKER, EDGE = range(6)
"""The kinds of mark: a corner index, the face of one of the 52 cards, a mere look-alike, a back, a joker, and
the edge of a card in a fan that shows no index.

The detector tells only ``INDEX`` from ``FACE``, which there stands for any whole card.
"""

FACE_SPAN = 0.46
"""The distance between a face's two points, as a share of the card's height."""

REACH = (0.36, 0.55)
"""Within how many of its own lengths an index, or a face, has no other. The indices of a tight jumbo fan lie close."""

type Window = tuple[slice, slice]
"""Rows and columns of a picture."""

WHOLE: Window = np.s_[:, :]
STRIDE = 8
_WHITE, _MOST_GAIN = 215, 6


class Crop(NamedTuple):
    """The shape of a reader's input, in pixels. ``unit`` is the distance between a mark's two points."""

    width: int
    height: int
    unit: int


INDEX_CROP = Crop(40, 48, 17)
FACE_CROP = Crop(64, 88, 33)  # Large enough to tell the pips apart.
FAN_CROP = Crop(80, 56, 110)  # What lies behind an index in a fan. Its unit is the card's height.
CROPS = {INDEX: INDEX_CROP, FACE: FACE_CROP, EDGE: FAN_CROP}
"""By the kind of mark that a reader reads."""


def white_balanced(pixels: Image, white: Floats | None = None) -> Image:
    """Scale each colour until the highlights, or ``white``, are near white: that undoes dim or coloured light."""
    gains = np.clip(_WHITE / np.maximum(highlights(pixels) if white is None else white, 1), 1, _MOST_GAIN)
    return cv2.transform(pixels, np.diag(gains)) if gains.max() > 1.15 else pixels


def anchors_of(points: Floats) -> Floats:
    """Upright, unsheared anchors for pairs of points (n, 2, 2).

    An anchor (3, 2) is a mark's own coordinate system: its step across, its step down and its centre, in pixels.
    """
    down = points[:, 1] - points[:, 0]
    return np.stack([down[:, ::-1] * (1, -1), down, points.mean(1)], 1)


def fan_anchor(index: Floats, quad: Floats) -> Floats:
    """The anchor of what lies beside an index, outside its card. Its step across always leads into the card."""
    inwards, down = quad.mean(0) - index, (quad[2] + quad[3] - quad[0] - quad[1]) / 2
    down, across = (step * np.sign(step @ inwards) for step in (down, down[::-1] * (1, -1)))
    return np.stack([across, down, index - 0.24 * across + 0.08 * down])


class Pyramid:
    """A picture with its halvings, made when first needed.

    Attributes:
        longest: The picture's long side.
    """

    def __init__(self, pixels: Image) -> None:
        self._levels = [pixels]
        self.height, self.width = pixels.shape[:2]
        self.longest = max(self.height, self.width)

    @cached_property
    def white(self) -> Floats:
        return highlights(self._levels[0])

    def _level(self, number: int) -> Image:
        while len(self._levels) <= number:
            last = self._levels[-1]
            self._levels.append(cv2.resize(last, None, fx=0.5, fy=0.5) if min(last.shape[:2]) > 1 else last)
        return self._levels[number]

    def scaled(self, scale: float, window: Window = WHOLE) -> tuple[Image, tuple[int, int]]:
        """A window at this scale, and its left and top in the picture. It may begin a little earlier than asked."""
        number = max(0, int(-np.log2(scale) + 1e-6))
        step = 2**number
        (top, bottom, _), (left, right, _) = map(slice.indices, window, (self.height, self.width))
        top, left = top - top % step, left - left % step
        part = self._level(number)[top // step : ceil(bottom / step), left // step : ceil(right / step)]
        return resize(part, (right - left) * scale, (bottom - top) * scale), (left, top)

    def cut(self, anchors: Floats, shape: Crop) -> Image:
        """Upright crops (n, height, width, 3) for anchors (n, 3, 2). Beyond the picture they are black."""
        steps = anchors[:, :2] / shape.unit
        levels = np.log2(np.maximum(np.linalg.norm(steps, axis=2).mean(1) * 1.33, 1)).astype(int)
        corner = anchors[:, 2] - steps[:, 0] * (shape.width - 1) / 2 - steps[:, 1] * (shape.height - 1) / 2
        matrices = np.stack([steps[:, 0], steps[:, 1], corner], 2) / (2.0**levels)[:, None, None]
        matrices[:, :, 2] -= 0.5
        crops = np.empty((len(anchors), shape.height, shape.width, 3), np.uint8)
        for crop, matrix, level in zip(crops, matrices, levels):
            cv2.warpAffine(self._level(level), matrix, shape[:2], crop, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return crops


def sharpness(crops: Image) -> Floats:
    """For each index crop, how fast its slopes change down the rank and the suit: near 1 if crisp, and 0 for a blot."""
    columns = crops[:, 4:-4, INDEX_CROP.width // 2 - 6 : INDEX_CROP.width // 2 + 6, 1].astype(np.float32)
    slopes = columns[:, 2:] - columns[:, :-2]
    bends = slopes[:, 2:] - slopes[:, :-2]
    return np.asarray(np.sqrt(np.square(bends).sum((1, 2)) / (2 * np.square(slopes).sum((1, 2)) + 1)))
