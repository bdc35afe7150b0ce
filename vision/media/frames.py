"""A video frame, whose pixels are converted only when someone needs them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import cv2

from fifthcard.vision.media.arrays import Image, resize

THUMBNAIL = (128, 72)
_SAMPLES = 4  # Across and down, for each of its pixels.


def shrunk(pixels: Image) -> Image:
    """Each pixel is the mean of evenly spread samples. With fewer, a card's thin lines flicker as the camera moves."""
    width, height = THUMBNAIL
    samples = cv2.resize(pixels, (_SAMPLES * width, _SAMPLES * height), interpolation=cv2.INTER_NEAREST)
    return resize(samples, width, height)


@dataclass
class Frame:
    """One upright picture, ``time`` seconds into its source.

    Attributes:
        thumbnail: A grey copy of size ``THUMBNAIL``, for telling whether anything has moved.
        sound: The packets of sound that came just before it.
        outage: The seconds for which a live source was lost just before it, which ``time`` does not count.
        captured: When it was taken, in seconds by the camera's own clock, if that is known.
        live: The next frame will not wait for this one.
    """

    time: float
    thumbnail: Image
    _convert: Callable[[], Image]
    sound: list[Any] = field(default_factory=list)
    outage: float = 0.0
    captured: float | None = None
    live: bool = False

    @classmethod
    def of(cls, pixels: Image, time: float = 0.0) -> Frame:
        return cls(time, cv2.cvtColor(shrunk(pixels), cv2.COLOR_BGR2GRAY), lambda: pixels)

    @cached_property
    def pixels(self) -> Image:
        """BGR. The overlay draws on this very array."""
        return self._convert()
