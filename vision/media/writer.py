"""Writes H.264 video that keeps its source's timing and sound, and stays playable if writing stops."""

import contextlib
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import cv2  # Before av, or imshow hangs on Linux.

# isort: split
import av
import numpy as np

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.arrays import Image, resize, with_bars
from fifthcard.vision.media.parallel import CORES, Behind

# At 1080p, each frame of lookahead takes 7 MB, and each thread twice that.
ENCODER_OPTIONS = {
    "preset": "veryfast",
    "crf": "21",
    "bf": "0",
    "g": "60",
    "threads": str(min(CORES, 4)),
    "x264-params": "rc-lookahead=3:sync-lookahead=0",
}
_AT_ONCE = {"preset": "superfast", "tune": "zerolatency", "x264-params": "rc-lookahead=0"}
_FORMATS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov"}
_QUEUED = 3  # Frames.
_TICK = Fraction(1, 90000)
# Each half second is a whole fragment on disk. A clean close turns the file into an ordinary MP4.
_FRAGMENTS = {"movflags": "hybrid_fragmented+delay_moov", "frag_duration": "500000", "flush_packets": "1"}


class VideoWriter:
    """A context manager that encodes BGR frames on its own thread. The file is made when the first frame comes.

    Args:
        sound: The source's audio stream.
        live: Write each frame at once, and cheaply.
    """

    def __init__(self, path: Path, rate: float = 30, sound: av.AudioStream | None = None, live: bool = False) -> None:
        if path.suffix.lower() not in _FORMATS:
            raise MediaError(f"cannot write {path}: the name must end in .mp4 or .mov")
        if not path.parent.is_dir():
            raise MediaError(f"cannot write {path}: there is no folder {path.parent}")
        self._path, self._sound, self._live = path, sound, live
        self._rate = Fraction(rate if 1 <= rate <= 240 else 30).limit_denominator(1001)
        self._file: av.container.OutputContainer | None = None
        self._tick, self._behind = -1, Behind(_QUEUED)

    def __enter__(self) -> VideoWriter:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        # A failure to close must not hide the failure that led to it.
        with contextlib.suppress(*([MediaError] if failure else [])):
            try:
                self._behind.finish()
            finally:
                self._close()

    def _close(self) -> None:
        if self._file is None:
            return
        with self._errors(), self._file:
            self._file.mux(self._video.encode())
            if self._sound and self._recode:
                self._file.mux(self._audio.encode())

    @contextlib.contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (av.FFmpegError, OSError) as error:
            raise MediaError(f"cannot write {self._path}: {error.strerror}") from None

    def _begin(self, width: int, height: int) -> av.container.OutputContainer:
        file = av.open(f"file:{self._path}", "w", _FORMATS[self._path.suffix.lower()], container_options=_FRAGMENTS)
        options = ENCODER_OPTIONS | (_AT_ONCE if self._live else {})
        self._video = file.add_stream(
            "libx264", self._rate, options, width=width + width % 2, height=height + height % 2
        )
        context = self._video.codec_context
        context.pix_fmt, context.time_base, context.thread_type = "yuv420p", _TICK, "AUTO"
        context.colorspace, context.color_primaries, context.color_trc = 6, 1, 1  # OpenCV converts with BT.601.
        if self._sound:
            self._recode = self._sound.codec_context.name != "aac" or not self._sound.codec_context.extradata
            self._audio: Any = (
                file.add_stream("aac", 48000) if self._recode else file.add_stream_from_template(self._sound)
            )
        return file

    def write(self, pixels: Image, time: float, sound: Iterable[Any] = ()) -> None:
        """Add a frame, which must not be changed afterwards, and the sound that came with it."""
        self._behind.do(partial(self._add_frame, pixels, time, sound))

    def write_sound(self, packets: Iterable[Any]) -> None:
        self._behind.do(partial(self._add_sound, packets))

    def _add_frame(self, pixels: Image, time: float, sound: Iterable[Any]) -> None:
        with self._errors():
            height, width = pixels.shape[:2]
            self._file = self._file or self._begin(width, height)
            if width % 2 or height % 2:
                pixels = cv2.copyMakeBorder(pixels, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
            size = self._video.codec_context.width, self._video.codec_context.height
            fitting = resize(with_bars(pixels, *size), *size)  # A phone may be turned in the middle of a show.
            planes = np.asarray(cv2.cvtColor(fitting, cv2.COLOR_BGR2YUV_I420), np.uint8)
            picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
            self._tick = max(self._tick + 1, round(time / _TICK))
            picture.pts, picture.time_base = self._tick, _TICK
            self._file.mux(self._video.encode(picture))
        self._add_sound(sound)

    def _add_sound(self, packets: Iterable[Any]) -> None:
        """Add packets of the source's sound: as they are if they suit an MP4 file, and otherwise as AAC."""
        if self._file is None:
            return
        with self._errors():
            for packet in packets:
                if self._recode:
                    with contextlib.suppress(av.InvalidDataError):
                        self._file.mux([coded for part in packet.decode() for coded in self._audio.encode(part)])
                else:
                    packet.stream = self._audio
                    self._file.mux(packet)
