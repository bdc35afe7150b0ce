"""Turns a decoder's pictures into upright frames, as a player would show them."""

from typing import Any

import cv2  # Before av, or imshow hangs on Linux.

# isort: split
import av
import numpy as np
from av.video.reformatter import VideoReformatter

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.containers import check_size
from fifthcard.vision.media.frames import THUMBNAIL, Frame, shrunk

_PLANAR = frozenset({"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12", "gray"})
# Numbers of ITU-T H.273.
_BT709, _PQ, _HLG = 1, 16, 18
_BT2020, _CONVERTIBLE = 9, frozenset({0, 1, 2, 4, 5, 6, 7, 9})


class _Display:
    """What a picture's display matrix asks for: any quarter turn, mirrored or not."""

    def __init__(self, picture: av.VideoFrame) -> None:
        matrix = picture.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = (1, 0, 0, 0, 1) if matrix is None else np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        self._transposed = abs(b) > abs(a)
        across, down = (c, b) if self._transposed else (a, d)
        self._flip = {(True, False): 1, (False, True): 0, (True, True): -1}.get((across < 0, down < 0))

    def upright(self, pixels: Image) -> Image:
        pixels = cv2.transpose(pixels) if self._transposed else pixels
        return pixels if self._flip is None else cv2.flip(pixels, self._flip)


class Unpacker:
    """Serves one stream, and keeps the converters that are costly to set up.

    Args:
        true_colours: Map HDR to ordinary colours. That is several times slower, and recognition does without it.
    """

    def __init__(self, stream: av.VideoStream, name: str, true_colours: bool = True) -> None:
        self._colour, self._grey = VideoReformatter(), VideoReformatter()
        self._widen, self._name, self._true_colours = float(stream.sample_aspect_ratio or 1), name, true_colours
        self._display: _Display | None = None
        self._shape = (0, 0, 0)

    def frame(self, picture: av.VideoFrame, time: float, sound: list[Any]) -> Frame:
        if self._display is None or self._shape != (picture.width, picture.height, picture.rotation):
            self._shape, self._display = (picture.width, picture.height, picture.rotation), _Display(picture)
            check_size(round(picture.width * self._widen), picture.height, self._name)
        if picture.colorspace not in _CONVERTIBLE:  # Such as BT.2020 with constant luminance, which looks much alike.
            picture.colorspace = _BT2020
        display = self._display
        planar = picture if picture.format.name in _PLANAR else self._grey.reformat(picture, 512, 288, "gray")
        plane = planar.planes[0]
        grey = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
        thumbnail = cv2.resize(display.upright(shrunk(grey)), THUMBNAIL)
        return Frame(time, thumbnail, lambda: display.upright(self._bgr(picture)), sound)

    def _bgr(self, picture: av.VideoFrame) -> Image:
        target = _BT709 if self._true_colours and picture.color_trc in (_PQ, _HLG) else None
        width = max(1, round(picture.width * self._widen))
        try:
            converted = self._colour.reformat(
                picture, width, format="bgr24", dst_color_trc=target, dst_color_primaries=target, threads=1
            )
        except av.FFmpegError as error:
            raise MediaError(f"cannot convert the colours of {self._name}: {error.strerror}") from None
        return converted.to_ndarray()
