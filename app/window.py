"""The window, and its keys."""

import os
import subprocess
import sys
import time
from collections.abc import Callable

import cv2

from fifthcard.keys import Keys
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.trick.commands import Command

_NAME = "fifthcard"
_KEYS = "U undo, N new, T table afresh, R reverse, S swap, E enter a card, Space cue, F full screen, Q quit"
_LINGER = 2.0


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
    """Shows frames at their own pace, and sends the keys' commands.

    Args:
        live: Frames arrive in real time already.
        clean: Keep the keys out of the title, where an audience would read them.
    """

    def __init__(self, send: Callable[[Command], None], live: bool, clean: bool) -> None:
        self._keys, self._live = Keys(send), live
        self._began: float | None = None
        self._full = self._sized = self._appeared = self.closed = False
        os.environ.setdefault("QT_LOGGING_RULES", "*.warning=false")  # OpenCV's Qt ships no fonts, and says so often.
        cv2.namedWindow(_NAME, cv2.WINDOW_NORMAL | cv2.WINDOW_GUI_NORMAL)
        cv2.setWindowTitle(_NAME, _NAME if clean else f"{_NAME}: {_KEYS}")

    def show(self, pixels: Image, moment: float | None) -> None:
        """Show BGR pixels that belong ``moment`` seconds into the source."""
        if not self._sized:
            shrink, self._sized = min(1.0, 1280 / pixels.shape[1], 800 / pixels.shape[0]), True
            cv2.resizeWindow(_NAME, round(pixels.shape[1] * shrink), round(pixels.shape[0] * shrink))
        if moment is not None and not self._live:
            self._began = self._began or time.monotonic() - moment
            self._wait_until(self._began + moment)
        if not self.closed:
            cv2.imshow(_NAME, pixels)
            self._poll(1)

    def linger(self) -> None:
        """Leave the last frame up for a moment."""
        self._wait_until(time.monotonic() + _LINGER)

    def _wait_until(self, moment: float) -> None:
        while not self.closed and (left := moment - time.monotonic()) > 0.002:
            self._poll(min(100, int(left * 1000)))

    def _poll(self, milliseconds: int) -> None:
        key = chr(cv2.waitKey(milliseconds) & 0xFF).lower()
        if self._keys.take(key):
            return
        if key == "f":
            self._full = not self._full
            cv2.setWindowProperty(_NAME, cv2.WND_PROP_FULLSCREEN, cv2.WINDOW_FULLSCREEN * self._full)
        try:
            visible = cv2.getWindowProperty(_NAME, cv2.WND_PROP_VISIBLE) > 0
            self.closed, self._appeared = key in "q\x1b" or (self._appeared and not visible), self._appeared or visible
        except cv2.error:  # Some backends raise once the user has closed the window.
            self.closed = True

    def close(self) -> None:
        cv2.destroyAllWindows()
