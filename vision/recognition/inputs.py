"""How pictures are prepared for the two networks, in training and in use alike."""

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Floats, Image, resize

INDEX, FACE, DECOY = 0, 1, 2
"""The kinds of mark: a corner index, the whole face of a card, and something that only resembles either."""

FACE_SPAN = 0.46
"""The distance between a face's two points, as a share of the card's height."""

STRIDE = 8
CROP_WIDTH, CROP_HEIGHT = 40, 48
CROP_UNIT = 17
"""Crop pixels between a mark's two points."""

QUAD_UNIT = 4
"""The reader gives card corners in this many times the distance between a mark's two points."""


def brighten(pixels: Image) -> Image:
    """Raise a dim picture's exposure, at most fourfold, so that its highlights are near white."""
    sample = cv2.resize(pixels, (64, 48), interpolation=cv2.INTER_NEAREST).reshape(-1)
    gain = 215 / max(int(np.partition(sample, -24)[-24]), 54)
    return cv2.convertScaleAbs(pixels, alpha=gain) if gain > 1.15 else pixels


def anchors_of(points: Floats) -> Floats:
    """Upright, unsheared anchors for pairs of points (n, 2, 2).

    An anchor (3, 2) is a mark's own coordinate system: its step across, its step down and its centre, in pixels.
    """
    down = points[:, 1] - points[:, 0]
    return np.stack([down[:, ::-1] * (1, -1), down, points.mean(1)], 1)


class Pyramid:
    """A picture with its halvings, made when first needed."""

    def __init__(self, pixels: Image) -> None:
        self._levels = [pixels]
        self.height, self.width = pixels.shape[:2]

    def _level(self, number: int) -> Image:
        while len(self._levels) <= number:
            last = self._levels[-1]
            self._levels.append(cv2.resize(last, None, fx=0.5, fy=0.5) if min(last.shape[:2]) > 1 else last)
        return self._levels[number]

    def scaled(self, scale: float) -> Image:
        level = self._level(max(0, int(-np.log2(scale) + 1e-6)))
        return resize(level, self.width * scale, self.height * scale)

    def cut(self, anchors: Floats) -> Image:
        """The reader's crops (n, CROP_HEIGHT, CROP_WIDTH, 3) for anchors (n, 3, 2)."""
        steps = anchors[:, :2] / CROP_UNIT
        levels = np.log2(np.maximum(np.linalg.norm(steps, axis=2).mean(1) * 1.33, 1)).astype(int)
        corner = anchors[:, 2] - steps[:, 0] * (CROP_WIDTH - 1) / 2 - steps[:, 1] * (CROP_HEIGHT - 1) / 2
        matrices = np.stack([steps[:, 0], steps[:, 1], corner], 2) / (2.0**levels)[:, None, None]
        matrices[:, :, 2] -= 0.5
        crops = np.empty((len(anchors), CROP_HEIGHT, CROP_WIDTH, 3), np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        for crop, matrix, level in zip(crops, matrices, levels):
            cv2.warpAffine(self._level(level), matrix, (CROP_WIDTH, CROP_HEIGHT), crop, flags, cv2.BORDER_REPLICATE)
        return crops
