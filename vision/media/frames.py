"""A video frame, whose pixels are converted only when someone needs them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Image

if TYPE_CHECKING:
    import av

THUMBNAIL = (128, 72)
_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}
_PLANAR = frozenset({"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12", "gray"})


def _shrunk(pixels: Image) -> Image:
    return cv2.resize(cv2.resize(pixels, (2 * THUMBNAIL[0], 2 * THUMBNAIL[1])), THUMBNAIL)


@dataclass
class Frame:
    """One upright picture, ``time`` seconds into its source.

    Attributes:
        thumbnail: A grey copy of size ``THUMBNAIL``, for telling whether anything has moved.
        sound: The packets of sound that came just before it.
        outage: The seconds for which a live source was lost just before it, which ``time`` does not count.
        captured: When it was taken, in seconds by the camera's own clock, if that is known.
    """

    time: float
    thumbnail: Image
    _convert: Callable[[], Image]
    sound: list[Any] = field(default_factory=list)
    outage: float = 0.0
    captured: float | None = None

    @classmethod
    def of(cls, pixels: Image, time: float = 0.0) -> "Frame":
        return cls(time, cv2.cvtColor(_shrunk(pixels), cv2.COLOR_BGR2GRAY), lambda: pixels)

    @cached_property
    def pixels(self) -> Image:
        """BGR. The overlay draws on this very array."""
        return self._convert()


class Unpacker:
    """Makes frames of one stream's decoded pictures, keeping the converters that are costly to set up."""

    def __init__(self, stream: "av.VideoStream") -> None:
        from av.video.reformatter import VideoReformatter

        self._colour, self._grey = VideoReformatter(), VideoReformatter()
        self._widen = float(stream.sample_aspect_ratio or 1)

    def frame(self, picture: "av.VideoFrame", time: float, sound: list[Any]) -> Frame:
        turn = _TURNS.get(picture.rotation % 360)

        def upright(pixels: Image) -> Image:
            return pixels if turn is None else cv2.rotate(pixels, turn)

        def convert() -> Image:
            width = round(picture.width * self._widen)
            return upright(self._colour.reformat(picture, width, format="bgr24", threads=1).to_ndarray())

        planar = picture if picture.format.name in _PLANAR else self._grey.reformat(picture, 512, 288, "gray")
        plane = planar.planes[0]
        grey = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
        return Frame(time, cv2.resize(upright(_shrunk(grey)), THUMBNAIL), convert, sound)
