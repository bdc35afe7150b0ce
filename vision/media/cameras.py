"""Lists and opens this computer's cameras, through OpenCV."""

import os
import sys
import time as clock
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple

import cv2

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.live import Live

# Each backend numbers the cameras in its own way, so one is both listed and opened.
_BACKENDS = {"darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_MSMF, "linux": cv2.CAP_V4L2}
_ADVICE = {
    "darwin": "allow it in System Settings > Privacy & Security > Camera",
    "win32": "allow it in Settings > Privacy & security > Camera",
}
_SIZE = (1280, 720)
_PATIENCE, _PROMPT, _WAKING = 120, 60, 10  # Seconds: for a lost camera, for a permission and for a first frame.
_RETRY = 0.25  # Seconds.


class Camera(NamedTuple):
    """``device`` tells it from other cameras, even when its ``number`` changes."""

    number: int
    name: str
    device: object


def _backend_of(number: int) -> int:
    """OpenCV lets a number's hundreds name the backend."""
    return number - number % 100 or _BACKENDS.get(sys.platform, cv2.CAP_ANY)


def list_cameras(backend: int | None = None) -> list[Camera]:
    cv2.utils.logging.setLogLevel(0)  # Each backend that fails would otherwise say so at length.
    import cv2_enumerate_cameras

    try:
        found = cv2_enumerate_cameras.enumerate_cameras(backend or _backend_of(0))
    except NotImplementedError:
        return []
    # On Linux the path is only the number over again.
    devices = ((one, (one.name, one.vid, one.pid, sys.platform == "linux" or one.path)) for one in found)
    return sorted((Camera(one.index % 100, one.name, device) for one, device in devices), key=lambda one: one.number)


def number_of(name: str) -> int | None:
    """The camera whose name is this or, failing that, has it as a part."""
    cameras, wanted = list_cameras(), name.casefold()
    named = [one for one in cameras if one.name.casefold() == wanted] or [
        one for one in cameras if wanted in one.name.casefold()
    ]
    if len(named) > 1:
        raise MediaError(f"{len(named)} cameras are called {name!r}: give a number from 'fifthcard cameras'")
    return named[0].number if named else None


def open_camera(number: int) -> Live:
    """When it is lost, only the same device takes its place."""
    backend, index = _backend_of(number), number % 100
    at_first = list_cameras(backend)
    chosen = next((camera for camera in at_first if camera.number == index), None)

    def connect() -> Generator[Frame]:
        if chosen is None:
            yield from _frames(index, backend, listed=False)
            return
        same = [camera.number for camera in list_cameras(backend) if camera.device == chosen.device]
        twins = sum(camera.device == chosen.device for camera in at_first)
        if index not in same and len(same) < twins:
            raise MediaError(f"{chosen.name} is unplugged")
        yield from _frames(index if index in same else same[0], backend, listed=True)

    return Live(f"camera {number}", connect, _PATIENCE)


def _frames(index: int, backend: int, listed: bool) -> Generator[Frame]:
    capture = cv2.VideoCapture(index, backend)
    try:
        # OpenCV does not wait while macOS asks for permission: github.com/opencv/opencv/issues/15307
        answered_by = clock.monotonic() + (_PROMPT if listed and sys.platform == "darwin" else 0)
        while not capture.isOpened() and clock.monotonic() < answered_by:
            clock.sleep(_RETRY)
            capture.open(index, backend)
        if not capture.isOpened():
            raise MediaError(_trouble(index, listed))
        _ask_for_720p(capture)
        awake_by = clock.monotonic() + _WAKING  # On macOS a read waits for only a second.
        while (pixels := capture.read()[1]) is None and clock.monotonic() < awake_by:
            clock.sleep(_RETRY)
        while pixels is not None:
            yield Frame.of(pixels)
            pixels = capture.read()[1]
        raise MediaError(f"camera {index} gives no picture: close other programs that use it")
    finally:
        capture.release()


def _ask_for_720p(capture: cv2.VideoCapture) -> None:
    """In MJPG, since raw 720p is often limited to 10 frames a second. DirectShow forgets that when the size is set."""
    size = [(cv2.CAP_PROP_FRAME_WIDTH, _SIZE[0]), (cv2.CAP_PROP_FRAME_HEIGHT, _SIZE[1])]
    compression = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))]
    for setting in size + compression if sys.platform == "win32" else compression + size:
        capture.set(*setting)


def _trouble(index: int, listed: bool) -> str:
    if not listed:
        return f"there is no camera {index}: connect one, pick one from 'fifthcard cameras', or try 'fifthcard demo'"
    if sys.platform in _ADVICE:
        return f"cannot use camera {index}: close other programs that use it, or {_ADVICE[sys.platform]}"
    if not os.access(Path(f"/dev/video{index}"), os.R_OK | os.W_OK):
        return f"camera {index} is denied: add yourself to the 'video' group and log in again"
    return f"camera {index} is busy: close other programs that use it"
