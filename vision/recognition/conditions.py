"""Notices what stands in the way of reading cards."""

import cv2
import numpy as np

from fifthcard.core.reasons import Code
from fifthcard.vision.media.arrays import Image, quantile
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.recognition.sightings import SeenCard, View

_DARK = 48  # The grey level that a thumbnail's highlights should reach.
_SMALL_PIXELS, _SMALL_SHARE = 70, 0.075  # A far card's height: in pixels, and as a share of the picture's long side.


def trouble_in(frame: Frame, view: View) -> Code | None:
    faint = () if any(card.card for card in view.cards) else view.faint  # Beside a legible card, they are the room's.
    unread = [card for card in (*view.cards, *faint) if not (card.card or card.ambiguous or card.joker)]
    highlights = np.partition(frame.thumbnail.ravel(), -20)[-20]
    if highlights < _DARK and (unread or not view.cards):
        return Code.TOO_DARK
    if any(card.height < max(_SMALL_PIXELS, _SMALL_SHARE * max(frame.pixels.shape)) for card in unread):
        return Code.TOO_FAR
    return Code.TOO_BLURRED if any(_blurred(frame.pixels, card) for card in unread) else None


def _span(places: list[float], size: int, full_size: int) -> tuple[int, int]:
    first = int(min(max(min(places) * size / full_size, 0), size - 1))
    return first, max(int(max(places) * size / full_size), first + 1)


def patch(pixels: Image, card: SeenCard, picture: Image, margin: int = 0) -> Image:
    """The part of a scaled copy of the picture that holds the card; at least one pixel."""
    (left, right), (top, bottom) = (
        _span([corner[axis] for corner in card.quad], pixels.shape[1 - axis], picture.shape[1 - axis])
        for axis in (0, 1)
    )
    return pixels[max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin]


def _blurred(pixels: Image, card: SeenCard) -> bool:
    """Whether, at 160 pixels tall, the card's strongest edges along some axis take several pixels to rise."""
    grey = cv2.cvtColor(cv2.resize(patch(pixels, card, pixels), (160, 160)), cv2.COLOR_BGR2GRAY).astype(np.int16)
    rise = min(quantile(np.abs(np.diff(grey, axis=axis)), 0.995) for axis in (0, 1))
    return bool(rise < 0.3 * np.ptp(grey))
