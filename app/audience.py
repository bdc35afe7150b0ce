"""The audience's picture: each frame with the overlay, in a window, a file or both."""

from fifthcard.vision.drawing.overlay import Overlay
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.writer import VideoWriter
from fifthcard.vision.pipeline import Step
from fifthcard.vision.recognition.edges import fitted
from fifthcard.vision.recognition.sightings import SeenCard, View
from fifthcard.vision.trick.events import Board
from fifthcard.window import Window


class AudiencePicture:
    """Folds each step's events into a board, and draws that on the step's frame."""

    def __init__(self, overlay: Overlay, window: Window | None, writer: VideoWriter | None) -> None:
        self._overlay, self._window, self._writer = overlay, window, writer
        self._board, self._view, self._cards = Board(), View(), list[SeenCard]()
        self._last: Image | None = None

    def show(self, step: Step) -> None:
        for event in step.events:
            self._board = self._board.after(event)
        if step.frame:
            self._last, time = step.frame.pixels, step.frame.time
            if step.view is not self._view:
                self._view, self._cards = step.view, [fitted(self._last, card) for card in step.view.cards]
            self._overlay.draw(self._last, time, self._cards, self._board)
            if self._writer:
                self._writer.write(self._last, time)
                self._writer.write_sound(step.frame.sound)
            if self._window:
                self._window.show(self._last, time)
        elif self._window and self._last is not None:
            self._window.show(self._overlay.stalled(self._last, self._board), None)
