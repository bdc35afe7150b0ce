"""A video file, or a stream of known length."""

from collections.abc import Generator, Iterator
from typing import Any

import cv2  # noqa: F401  # Before av, or imshow hangs on Linux.

# isort: split
import av
from av.container import InputContainer

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.parallel import CORES, ahead
from fifthcard.vision.media.unpacking import Unpacker

_QUEUED_PIXELS = 18_000_000  # Enough to keep decoding through a burst of looks, in about 30 MB.
_JOINABLE = ("mpegts", "mpeg")  # Formats that declare no length, and whose files may be joined end to end.
_LEAP = 10.0  # Seconds ahead, beyond which a stamp in one of those belongs to the next piece.
# By how much a header may overstate the length: in seconds if it counts the frames, else in seconds and as a share.
_EXACT, _SLACK, _SLACK_SHARE = 0.5, 1.5, 0.3


class _Timeline:
    """Turns one stream's stamps into seconds from the start that never go back."""

    def __init__(self, origin: float, joinable: bool) -> None:
        self._shift, self._leap = -origin, _LEAP if joinable else float("inf")
        self.last: float | None = None

    def place(self, stamp: float | None, step: float) -> float:
        """``step`` is the usual time from one stamp to the next."""
        time = None if stamp is None else stamp + self._shift
        if self.last is not None and (time is None or not 0 < time - self.last < self._leap):
            if time is not None and abs(time - self.last) > _SLACK:
                self._shift += self.last + step - time
            time = self.last + step
        self.last = time or 0.0
        return self.last


class Recording:
    """Every frame is given, with the sound that precedes it.

    Attributes:
        last_sound: The sound that follows the latest frame. Its stamps count from the start, as the frames' do.
    """

    live = False

    def __init__(self, container: InputContainer, video: av.VideoStream, name: str, true_colours: bool) -> None:
        self.name, self._container, self._video = name, container, video
        decoder = video.codec_context
        decoder.thread_type, decoder.thread_count = "AUTO", CORES  # FFmpeg would take one more, which is slower.
        self.sound = next((stream for stream in container.streams.audio if stream.codec_context), None)
        self.rate = float(video.average_rate or video.guessed_rate or 30)
        self._origin, self._joinable = (container.start_time or 0) / av.time_base, container.format.name in _JOINABLE
        self.duration = self._declared_length()
        self.last_sound: list[Any] = []
        self._reached, self._packets, self._damaged = 0.0, 0, False
        depth = min(48, max(3, _QUEUED_PIXELS // max(1, decoder.width * decoder.height)))
        self._frames = ahead(self._decode(Unpacker(video, name, true_colours)), depth)

    def _declared_length(self) -> float | None:
        kind, length = self._container.format.name, (self._container.duration or 0) / av.time_base
        if kind == "avi":  # FFmpeg shortens the length to suit the file's size, but leaves the count of frames.
            return self._video.frames / self.rate or None
        return max(0, length - self._origin if "matroska" in kind and length > self._origin else length) or None

    def _pictures(self) -> Iterator[av.VideoFrame]:
        """Collects the sound on the way. Any stream may be the longest, so all of them are read."""
        sound_line, decoding = _Timeline(self._origin, self._joinable), False
        for packet in self._container.demux():
            if packet.pts is not None and packet.time_base:
                stamp, length = (float(ticks * packet.time_base) for ticks in (packet.pts, packet.duration or 0))
                self._reached = max(self._reached, stamp + length - self._origin)
                if packet.stream is self.sound and packet.size:
                    packet.pts = packet.dts = round(sound_line.place(stamp, length) / packet.time_base)
                    self.last_sound.append(packet)
            if packet.stream is self._video:
                self._packets += packet.size > 0
                self._damaged |= packet.is_corrupt and not self._joinable
                try:
                    pictures = self._video.decode(packet)
                except av.InvalidDataError:
                    if decoding and not self._joinable:  # Otherwise a piece has begun between key frames.
                        raise
                    continue
                decoding |= bool(pictures)
                yield from pictures

    def _decode(self, unpacker: Unpacker) -> Iterator[Frame]:
        line = _Timeline(self._origin, self._joinable)
        try:
            for picture in self._pictures():
                yield unpacker.frame(picture, max(0.0, line.place(picture.time, 1 / self.rate)), self.last_sound)
                self.last_sound = []
        except av.FFmpegError:
            self._damaged = True
        if line.last is None:
            raise MediaError(f"{self.name} holds no readable frames")
        if self._damaged or self._is_cut_short():
            raise MediaError(f"{self.name} is damaged or cut short: the results stop at {line.last:.1f} s")

    def _is_cut_short(self) -> bool:
        if not self.duration or self._joinable or 0 < self._video.frames <= self._packets:
            return False
        counted = self._video.frames > 0  # Then the header is exact.
        return self._reached < self.duration - (_EXACT if counted else min(_SLACK, _SLACK_SHARE * self.duration))

    def frames(self) -> Generator[Frame | None]:
        return self._frames

    def close(self) -> None:
        self._frames.close()  # The decoding thread must stop before its file goes.
        self._container.close()
