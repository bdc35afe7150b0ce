"""Cameras and streams."""

import contextlib
import logging
import os
import sys
import threading
import time as clock
from collections.abc import Callable, Generator
from pathlib import Path

import cv2  # Before av, or imshow hangs on Linux.

# isort: split
import av
from av.container import InputContainer

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.containers import STREAM_OPTIONS, open_container, redacted
from fifthcard.vision.media.feed import Feed
from fifthcard.vision.media.frames import Frame, Unpacker

_log = logging.getLogger(__name__)
_ADVICE = {
    "darwin": "allow it in System Settings > Privacy & Security > Camera",
    "win32": "allow it in Settings > Privacy & security > Camera",
}


class Live(Feed):
    """A camera or stream, which a thread reads and connects to again when it fails."""

    def __init__(self, name: str, connect: Callable[[], Generator[Frame, None, None]], patience: float) -> None:
        super().__init__(name, patience)
        self._connect = connect
        self._connection = connect()  # Here, since macOS asks for permission only on the main thread.
        if (first := next(self._connection, None)) is None:
            raise MediaError(f"{name} gives no picture")
        self.size = first.pixels.shape[1::-1]
        self.put(first)
        self._stop, self._thread = threading.Event(), threading.Thread(target=self._pump, daemon=True)

    def _pump(self) -> None:
        """Reconnect after a fault of the device or the network, and hand any other failure to the reader."""
        while not self._stop.is_set():
            try:
                self._receive()
            except (MediaError, av.FFmpegError, cv2.error) as error:
                _log.debug("%s failed with %s; reconnecting", self.name, type(error).__name__)
            except Exception as error:
                self.failure = error
                return
            self._stop.wait(0.3)
            self._connection = self._connect()

    def _receive(self) -> None:
        with contextlib.closing(self._connection):
            for frame in self._connection:
                self.put(frame)
                if self._stop.is_set():
                    return

    def frames(self) -> Generator[Frame | None, None, None]:
        self._thread.start()
        yield from super().frames()

    def close(self) -> None:
        self._stop.set()
        if self._thread.ident is None:
            self._connection.close()
        else:
            self._thread.join(5)


def camera_frames(number: int) -> Generator[Frame, None, None]:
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


def stream_frames(url: str, opened: list[InputContainer]) -> Generator[Frame, None, None]:
    with opened.pop() if opened else open_container(url, redacted(url), STREAM_OPTIONS) as container:
        unpacker = Unpacker(container.streams.video[0])
        try:
            for packet in container.demux(video=0):
                with contextlib.suppress(av.InvalidDataError):
                    yield from (
                        unpacker.frame(picture, 0.0, []) for picture in container.streams.video[0].decode(packet)
                    )
        except av.FFmpegError:
            return
