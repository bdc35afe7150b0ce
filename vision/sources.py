"""Frames from video files, streams and cameras."""

import contextlib
import os
import re
import sys
import threading
import time as clock
from collections.abc import Callable, Generator, Iterator
from pathlib import Path

import cv2  # Before av, or imshow hangs on Linux.

# isort: split
import av
from av.container import InputContainer

from fifthcard.core.errors import MediaError
from fifthcard.datasets.arrays import Image
from fifthcard.vision.frames import Frame, Unpacker
from fifthcard.vision.parallel import ahead

MAX_SIDE = 8192
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_STREAM_OPTIONS = {"analyzeduration": "200000", "probesize": "500000", "rtsp_transport": "tcp"}
_ADVICE = {
    "darwin": "allow it in System Settings > Privacy & Security > Camera",
    "win32": "allow it in Settings > Privacy & security > Camera",
}


def redacted(url: str) -> str:
    """A URL without its user name, password and query, any of which may be a secret."""
    url = re.sub(r"(:/+).*@", r"\1***@", url, flags=re.DOTALL)
    return re.sub(r"(?i)(\?|pass(?:word|wd)?=|pwd=).*", r"\1***", url)


def _open(address: str, name: str, options: dict[str, str]) -> InputContainer:
    try:
        container = av.open(address, options=options, timeout=None if address.startswith("file:") else (8, 4))
    except av.InvalidDataError:
        raise MediaError(f"{name} is not a video, or is damaged") from None
    except (av.FFmpegError, UnicodeError) as error:
        cause = "no answer" if isinstance(error, av.ExitError) else getattr(error, "strerror", "bad text in it")
        raise MediaError(f"cannot open {name}: {cause}") from None
    video = next(iter(container.streams.video), None)
    problem = None
    if video is None or video.codec_context is None or container.format.name == "tty":
        problem = "holds no video"
    elif address.startswith("file:") and (re.match(r"image2|.*_pipe", container.format.name) or video.frames == 1):
        problem = "is a still picture: use 'fifthcard read'"
    elif max(video.width, video.height) > MAX_SIDE:
        problem = f"is too large: the limit is {MAX_SIDE} pixels on a side"
    if problem:
        container.close()
        raise MediaError(f"{name} {problem}")
    return container


class Recording:
    """A video of known length. Every frame is given, with the sound that precedes it."""

    live = False

    def __init__(self, container: InputContainer, name: str) -> None:
        self.name, self._container = name, container
        self._video = container.streams.video[0]
        self._video.thread_type = "AUTO"
        self.sound = next((stream for stream in container.streams.audio if stream.codec_context), None)
        self.rate = float(self._video.average_rate or self._video.guessed_rate or 30)
        self.origin = (container.start_time or 0) / av.time_base
        """The file's own timestamp for time 0."""
        self.duration = container.duration / av.time_base if container.duration else None
        self.last_sound: list[av.Packet[av.AudioStream]] = []
        """The sound that follows the latest frame."""
        # Far enough ahead to keep decoding through a burst of looks, within about 30 MB.
        self._frames = ahead(
            self._decode(), min(48, max(3, 18_000_000 // max(1, self._video.width * self._video.height)))
        )

    def _decode(self) -> Iterator[Frame]:
        unpacker, time, reached, packets, damaged = Unpacker(self._video), None, 0.0, 0, False
        try:
            for packet in self._container.demux(*filter(None, (self._video, self.sound))):
                if packet.pts is not None and packet.time_base:
                    reached = max(
                        reached, float((packet.pts + (packet.duration or 0)) * packet.time_base) - self.origin
                    )
                if packet.stream is not self._video:
                    self.last_sound += [packet] * (packet.size > 0)  # type: ignore[list-item]
                    continue
                packets += packet.size > 0
                damaged |= packet.is_corrupt
                try:
                    pictures = self._video.decode(packet)
                except av.InvalidDataError:
                    if time is None:  # A recording may begin between key frames.
                        continue
                    raise
                for picture in pictures:
                    stamp = None if picture.time is None else max(0.0, picture.time - self.origin)
                    if time is not None and (stamp is None or stamp <= time):
                        stamp = time + 1 / self.rate
                    time = stamp or 0.0
                    yield unpacker.frame(picture, time, self.last_sound)
                    self.last_sound = []
        except av.FFmpegError:
            damaged = True
        if time is None:
            raise MediaError(f"{self.name} holds no readable frames")
        counted = self._video.frames
        if damaged or (self.duration and reached < self.duration - 0.5 and not 0 < counted <= packets):
            raise MediaError(f"{self.name} is damaged or cut short: the results stop at {time:.1f} s")

    def frames(self) -> Generator[Frame | None, None, None]:
        return self._frames

    def close(self) -> None:
        self._frames.close()  # The decoding thread must stop before its file goes.
        self._container.close()


class Live:
    """A camera or stream. Only the newest frame is given, and None every so often while the source is lost.

    Time stands still while it is lost, so that no trick times out meanwhile.
    """

    live, sound, origin, rate, duration = True, None, 0.0, 30.0, None

    def __init__(self, name: str, connect: Callable[[], Generator[Frame, None, None]], patience: float) -> None:
        self.name, self._connect, self._patience = name, connect, patience
        self._feed = connect()  # Here, since macOS asks for permission only on the main thread.
        self._newest: Frame | None = next(self._feed, None)
        if self._newest is None:
            raise MediaError(f"{name} gives no picture")
        self.size = self._newest.pixels.shape[1::-1]
        self._arrival, self._stop = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._pump, daemon=True)
        self.dropped = 0

    def _pump(self) -> None:
        while not self._stop.is_set():
            with contextlib.suppress(MediaError, av.FFmpegError), contextlib.closing(self._feed):
                for frame in self._feed:
                    with self._arrival:
                        self.dropped += self._newest is not None
                        self._newest = frame
                        self._arrival.notify()
                    if self._stop.is_set():
                        return
            self._stop.wait(0.3)
            self._feed = self._connect()

    def frames(self) -> Generator[Frame | None, None, None]:
        self._thread.start()
        time, last = 0.0, clock.monotonic()
        while True:
            with self._arrival:
                self._arrival.wait_for(lambda: self._newest, 0.1)
                frame, self._newest = self._newest, None
            now = clock.monotonic()
            if frame:
                time += now - last if now - last < 1 else 0.1
                frame.time, last = time, now
                yield frame
            elif now - last > self._patience:
                raise MediaError(f"{self.name} was lost, and did not come back within {self._patience:.0f} s")
            elif now - last >= 1:
                yield None

    def close(self) -> None:
        self._stop.set()
        if self._thread.ident is None:
            self._feed.close()
        else:
            self._thread.join(5)


def _camera_frames(number: int) -> Generator[Frame, None, None]:
    cv2.utils.logging.setLogLevel(0)  # Each backend that fails would otherwise say so at length.
    capture = cv2.VideoCapture(number)
    # OpenCV does not wait while macOS asks for permission: github.com/opencv/opencv/issues/15307
    for _ in range(10 * (sys.platform == "darwin")):
        if not capture.isOpened():
            clock.sleep(1)
            capture.open(number)
    try:
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # Raw 720p is often limited to 10 a second.
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
        while (pixels := capture.read()[1]) is not None:
            yield Frame.of(pixels)
        raise MediaError(_camera_trouble(number))
    finally:
        capture.release()


def _camera_trouble(number: int) -> str:
    device = Path(f"/dev/video{number}")
    if sys.platform in _ADVICE:
        advice = f"close other programs that use it, {_ADVICE[sys.platform]}, or pick one from 'fifthcard cameras'"
        return f"cannot use camera {number}: {advice}"
    if not device.exists():
        return f"there is no camera {number}: connect one, pick one from 'fifthcard cameras', or try 'fifthcard demo'"
    if not os.access(device, os.R_OK | os.W_OK):
        return f"camera {number} is denied: add yourself to the 'video' group and log in again"
    return f"camera {number} is busy or gives no picture: close other programs that use it"


def _stream_frames(url: str, opened: list[InputContainer]) -> Generator[Frame, None, None]:
    with opened.pop() if opened else _open(url, redacted(url), _STREAM_OPTIONS) as container:
        unpacker = Unpacker(container.streams.video[0])
        try:
            for packet in container.demux(video=0):
                with contextlib.suppress(av.InvalidDataError):
                    yield from (
                        unpacker.frame(picture, 0.0, []) for picture in container.streams.video[0].decode(packet)
                    )
        except av.FFmpegError:
            return


class Drawn:
    """Frames that are made as they are needed, each with its time."""

    live, sound, origin, rate = False, None, 0.0, 30.0

    def __init__(self, pictures: Iterator[tuple[float, Image]], duration: float) -> None:
        self._pictures, self.duration = pictures, duration

    def frames(self) -> Generator[Frame | None, None, None]:
        return ahead((Frame.of(pixels, time) for time, pixels in self._pictures), 3)

    def close(self) -> None:
        """Nothing is held open."""


Source = Recording | Live | Drawn


def open_source(source: str | int | Path) -> Source:
    """Open a camera by number, a stream by URL, or a video file."""
    text = str(source)
    if isinstance(source, int) or (isinstance(source, str) and text.isdecimal() and len(text) < 5):
        return Live(f"camera {source}", lambda: _camera_frames(int(text)), patience=120)
    if camera := re.fullmatch(r"/dev/video(\d+)", text):
        return open_source(int(camera[1]))
    if _URL.match(text):
        opened = [_open(text, redacted(text), _STREAM_OPTIONS)]
        if opened[0].duration:
            return Recording(opened[0], redacted(text))
        return Live(redacted(text), lambda: _stream_frames(text, opened), patience=30)
    path = Path(source)
    if not path.is_file() or not path.stat().st_size:
        fault = "is empty" if path.is_file() else "is not a file" if path.exists() else "does not exist"
        raise MediaError(f"{redacted(text)} {fault}")
    # A playlist may name remote files; a local video must not reach the network.
    return Recording(_open(f"file:{path}", text, {"protocol_whitelist": "file"}), text)
