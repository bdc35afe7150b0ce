"""Draws a card in perspective, at any point of its turn from face down to face up."""

import math

import cv2
import numpy as np

from fifthcard.vision.drawing.sprites import Placed, Sprite
from fifthcard.vision.media.arrays import (
    Floats,
    Image,
    corners_of,
    homography,
    motion_blur,
    project,
    rectangle,
    warp,
)

TURN = 0.8
"""The seconds that a turn takes."""

_FLAT = rectangle(-0.355, -0.5, 0.355, 0.5)  # In card heights.
_EYE, _LIFT = 3.2, 0.4  # Card heights above the table: the camera, and the card's middle when it stands on edge.
_SHADOW = np.array([0.1, 0.16])  # Where a point's shadow falls, per card height above the table.
_DARKEST = 0.4  # Of the shadow, and of a card that stands on edge.


def eased(share: float) -> float:
    """From 0 to 1, gently at both ends."""
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


def laid_flat(
    pixels: Image, card: Image, quad: Floats, opacity: float = 1.0, smear: complex = 0, shade: float = 1.0
) -> Placed | None:
    """A BGRA card as it would be drawn onto a quad of this picture. None if it misses the picture.

    Args:
        smear: How far, in pixels, it moves while the shutter is open.
        shade: The share of its brightness that it keeps.
    """
    if (placed := warp(card, homography(corners_of(card), quad), pixels, 2 + int(abs(smear) / 2))) is None:
        return None
    warped, left, top = placed
    colour, alpha = cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), cv2.extractChannel(warped, 3)
    if shade < 1:
        colour = cv2.convertScaleAbs(colour, alpha=shade)
    if abs(smear) > 2:
        degrees = math.degrees(math.atan2(smear.imag, smear.real))
        under = pixels[top : top + len(alpha), left : left + alpha.shape[1]]
        colour = motion_blur(cv2.copyTo(colour, alpha // 255, under.copy()), abs(smear), degrees)
        alpha = motion_blur(alpha, abs(smear), degrees)
    return Placed(Sprite.of(colour, cv2.convertScaleAbs(alpha, alpha=opacity)), left, top)


def draw_flat(pixels: Image, card: Image, quad: Floats, opacity: float = 1.0, shade: float = 1.0) -> None:
    if placed := laid_flat(pixels, card, quad, opacity, shade=shade):
        placed.stamp(pixels)


def draw_shadow(pixels: Image, quad: Floats, strength: float) -> None:
    soft = cv2.GaussianBlur(np.pad(np.full((32, 24), 255 * strength, np.uint8), 4), (0, 0), 1.5)
    if soft.any() and (placed := warp(soft, homography(rectangle(4, 4, 28, 36), quad), pixels)):
        darkness, left, top = placed
        under = pixels[top : top + len(darkness), left : left + darkness.shape[1]]
        cv2.multiply(under, cv2.cvtColor(255 - darkness, cv2.COLOR_GRAY2BGR), under, 1 / 255)


def draw_turning(pixels: Image, back: Image, face: Image, quad: Floats, progress: float, opacity: float = 1.0) -> None:
    """Draw a card that rises from ``quad``, turns about its long axis and lies down again, from progress 0 to 1."""
    angle = math.pi * eased(progress)
    rise, facing = math.sin(angle), -math.cos(angle)
    side = math.copysign(1, facing)
    heights = _LIFT * rise + side * _FLAT[:, :1] * rise
    below = _FLAT * (max(abs(facing), 0.02), 1)
    on_the_table = homography(_FLAT, quad)
    draw_shadow(pixels, project(on_the_table, below + _SHADOW * heights), _DARKEST * rise**0.5 * opacity)
    lifted = project(on_the_table, below * _EYE / (_EYE - heights))
    draw_flat(pixels, face if facing > 0 else back, lifted, opacity, shade=1 - _DARKEST * rise**3)
