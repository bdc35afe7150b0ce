"""The window, and its keys."""

import contextlib
import ctypes
import os
import subprocess
import sys
import time
from collections.abc import Callable

import cv2

from fifthcard.keys import Keys, key_name
from fifthcard.vision.media.arrays import Image, with_bars
from fifthcard.vision.trick.commands import Command

_NAME = "fifthcard"


def why_no_window() -> str | None:
    if "GUI:                           NONE" in cv2.getBuildInformation():
        return "this OpenCV has no windows: replace opencv-python-headless with opencv-python"
    if sys.platform in ("win32", "darwin"):
        return None
    if not os.environ.get("DISPLAY"):
        return "there is no display"
    # Qt aborts the process that fails to reach the display, so let another process try first.
    trial = [sys.executable, "-P", "-c", "import cv2, os; cv2.namedWindow('trial'); os._exit(0)"]
    failed = subprocess.run(trial, capture_output=True, check=False).returncode
    return "the display cannot be opened (it also needs libsm6 and libxext6)" if failed else None


class Window:
    """Shows pictures in their own shape between black bars, and sends the keys' commands.

    Attributes:
        closed: The user has quit.
    """

    def __init__(self, send: Callable[[Command], None], title: str, full_screen: bool = False) -> None:
        self._keys, self._title, self._full = Keys(send), title, full_screen
        self._picture: Image | None = None
        self._size, self._appeared, self.closed = (0, 0), False, False
        os.environ.setdefault("QT_LOGGING_RULES", "*.warning=false")  # OpenCV's Qt ships no fonts, and says so often.

    def show(self, pixels: Image | None) -> None:
        """Show BGR pixels, or with None only attend to the keys."""
        if self.closed or (pixels is None and self._picture is None):
            return
        if pixels is not None:
            if self._picture is None:
                self._open(*pixels.shape[1::-1])
            self._picture, self._size = pixels, (0, 0)
        self._poll(1)

    def wait_until(self, moment: float) -> None:
        """``moment`` is on the monotonic clock."""
        while not self.closed and self._picture is not None and (left := moment - time.monotonic()) > 0.002:
            self._poll(min(100, int(left * 1000)))

    def _open(self, width: int, height: int) -> None:
        if sys.platform == "linux":
            # OpenCV's wheel has an older copy, whose call to leave X events to Qt has no effect on a newer libX11.
            # Xlib then swallows some, and a window whose MapNotify it took is never painted.
            with contextlib.suppress(OSError):
                ctypes.CDLL("libX11-xcb.so.1", ctypes.RTLD_GLOBAL)
        # The bars are ours: Qt's are nearly white, and Windows keeps no shape. github.com/opencv/opencv/issues/19457
        cv2.namedWindow(_NAME, cv2.WINDOW_NORMAL | cv2.WINDOW_FREERATIO | cv2.WINDOW_GUI_NORMAL)
        cv2.setWindowTitle(_NAME, self._title)
        shrink = min(1.0, 1280 / width, 800 / height)
        cv2.resizeWindow(_NAME, round(width * shrink), round(height * shrink))
        if self._full:
            self._fill_screen(True)

    def _fill_screen(self, full: bool) -> None:
        self._full = full
        cv2.setWindowProperty(_NAME, cv2.WND_PROP_FULLSCREEN, cv2.WINDOW_FULLSCREEN if full else cv2.WINDOW_NORMAL)

    def _poll(self, milliseconds: int) -> None:
        try:
            _, _, width, height = cv2.getWindowImageRect(_NAME)
            if self._picture is not None and (width, height) != self._size:
                self._size = width, height
                cv2.imshow(_NAME, with_bars(self._picture, width, height) if min(width, height) > 0 else self._picture)
            self._press(key_name(cv2.waitKeyEx(milliseconds)))
            # On macOS the window has no close button, and is invisible only while it is minimised.
            visible = sys.platform == "darwin" or cv2.getWindowProperty(_NAME, cv2.WND_PROP_VISIBLE) > 0
            self.closed, self._appeared = self.closed or (self._appeared and not visible), self._appeared or visible
        except cv2.error:  # Some backends raise once the user has closed the window.
            self.closed = True

    def _press(self, key: str | None) -> None:
        if key is None or self._keys.take(key):
            return
        if key in ("f", "f5", "escape"):  # A clicker's play button sends the last two in turn.
            self._fill_screen({"f": not self._full, "f5": True, "escape": False}[key])
        self.closed = key == "q"

    def close(self) -> None:
        cv2.destroyAllWindows()
