"""The audience's picture: each frame with the overlay, in a window, on a page, in a file, or all of them."""

import time as clock
from collections.abc import Iterable
from typing import TYPE_CHECKING

from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.sources import Source
from fifthcard.vision.pipeline import Step
from fifthcard.vision.recognition.sightings import View
from fifthcard.vision.trick.board import Board
from fifthcard.window import Window

if TYPE_CHECKING:
    from fifthcard.vision.drawing.overlay import Overlay
    from fifthcard.vision.media.writer import VideoWriter
    from fifthcard.web.audience import AudiencePage

_CLOSING, _CLOSING_RATE = 1.5, 30  # The seconds for which a reveal is shown at least, and frames a second to make up.
_LAST_FRAMES = 0.1  # Seconds.
_LINGER = 2.0  # Seconds for which the last frame stays up.
_MOST_LAG = 0.5  # Seconds by which a recording may fall behind and then catch up.


class AudiencePicture:
    """Draws each step's board on its frame.

    Args:
        source: A recording is slowed to real time while anybody watches.
        on_demand: The page was only offered, so nothing need be drawn for it until it is opened.
    """

    def __init__(
        self,
        overlay: Overlay,
        source: Source,
        window: Window | None,
        page: AudiencePage | None,
        writer: VideoWriter | None,
        on_demand: bool = False,
    ) -> None:
        self._overlay, self._source, self._on_demand = overlay, source, on_demand
        self._window, self._page, self._writer = window, page, writer
        self._board = Board()
        self._began = self._time = self._ahead = 0.0
        self._last: Image | None = None
        self._undrawn: tuple[Frame, View] | None = None

    @property
    def watched(self) -> bool:
        return self._window is not None or (self._page is not None and (self._page.watched or not self._on_demand))

    def show(self, step: Step) -> None:
        self._board = step.board
        self._began = self._began if self.watched else 0.0
        if not (self._writer or self.watched):
            return
        if step.frame:
            # The end of a file may yet turn a likely card into an answer, which then needs a picture to stand on.
            may_conclude = self._board.likely and not self._source.live
            self._undrawn = (Frame.of(step.frame.pixels.copy(), step.frame.time), step.view) if may_conclude else None
            self._hurry(step.frame.time)
            self._draw(step.frame.pixels, step.frame.time, step.view, step.frame.sound)
        elif self._last is not None and self._board.lost:
            self._display(self._overlay.stalled(self._last, self._board))

    def _hurry(self, time: float) -> None:
        """Let the overlay's clock run fast, if the recording would otherwise end before the reveal has played."""
        since, duration = self._board.public_since, self._source.duration
        if since is not None and duration and since < time and duration - since < _CLOSING:
            self._ahead += (time - self._time) * (_CLOSING / max(duration - since - _LAST_FRAMES, _LAST_FRAMES) - 1)
        self._time = time

    def finish(self) -> None:
        """The source has ended."""
        if self._undrawn and self._board.public_since is not None and not self._board.likely:
            frame, view = self._undrawn
            for number in range(1, round(_CLOSING * _CLOSING_RATE)):
                self._draw(frame.pixels.copy(), frame.time + number / _CLOSING_RATE, view)
        if self.watched:
            self._wait_until(clock.monotonic() + _LINGER)

    def _draw(self, pixels: Image, time: float, view: View, sound: Iterable[object] = ()) -> None:
        self._last = pixels
        self._overlay.draw(pixels, time + self._ahead, view, self._board)
        if self._writer:
            self._writer.write(pixels, time, sound)
        if self.watched and not self._source.live:
            self._began = max(self._began or clock.monotonic() - time, clock.monotonic() - time - _MOST_LAG)
            self._wait_until(self._began + time)
        self._display(pixels)

    def _display(self, pixels: Image) -> None:
        if self._window:
            self._window.show(pixels)
        if self._page and self.watched:
            self._page.show(pixels)

    def _wait_until(self, moment: float) -> None:
        if self._window:
            self._window.wait_until(moment)
        else:
            clock.sleep(max(0, moment - clock.monotonic()))
