"""The audience's picture: each frame with the overlay, in a window, a file or both."""

from fifthcard.vision.drawing.overlay import Overlay
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.writer import VideoWriter
from fifthcard.vision.pipeline import Step
from fifthcard.vision.recognition.edges import fitted
from fifthcard.vision.recognition.sightings import SeenCard, View
from fifthcard.vision.trick.board import Board
from fifthcard.window import Window

_CLOSING_FRAMES, _CLOSING_RATE = 45, 30


class AudiencePicture:
    """Folds each step's events into a board, and draws that on the step's frame."""

    def __init__(self, overlay: Overlay, window: Window | None, writer: VideoWriter | None) -> None:
        self._overlay, self._window, self._writer = overlay, window, writer
        self._board, self._view, self._cards = Board(), View(), list[SeenCard]()
        self._last: Image | None = None
        self._undrawn: Frame | None = None

    def show(self, step: Step) -> None:
        for event in step.events:
            self._board = self._board.after(event)
        if step.frame:
            # The end of a file may yet turn a likely card into an answer, which then needs a picture to stand on.
            self._undrawn = Frame.of(step.frame.pixels.copy(), step.frame.time) if self._board.likely else None
            self._draw(step.frame.pixels, step.frame.time, step.view)
            if self._writer:
                self._writer.write_sound(step.frame.sound)
        elif self._undrawn and any(event.event == "reveal" for event in step.events):
            for number in range(1, _CLOSING_FRAMES):
                self._draw(self._undrawn.pixels.copy(), self._undrawn.time + number / _CLOSING_RATE, step.view)
        elif self._window and self._last is not None and self._board.lost:
            self._window.show(self._overlay.stalled(self._last, self._board), None)

    def _draw(self, pixels: Image, time: float, view: View) -> None:
        self._last = pixels
        if view is not self._view:
            self._view, self._cards = view, [fitted(pixels, card) for card in view.cards]
        self._overlay.draw(pixels, time, self._cards, self._board)
        if self._writer:
            self._writer.write(pixels, time)
        if self._window:
            self._window.show(pixels, time)
