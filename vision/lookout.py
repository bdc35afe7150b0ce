"""Decides which video frames are worth recognising, and notices conditions that stop cards being read."""

from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from fifthcard.datasets.arrays import Image
from fifthcard.vision.frames import Frame
from fifthcard.vision.recogniser import Effort, Memory, Recogniser, frame_effort
from fifthcard.vision.sightings import SeenCard, View

TOO_DARK = "too dark: add light"
TOO_FAR = "too far: bring the cards closer"
TOO_BLURRED = "too blurred: hold the cards still, a little farther from the lens"

_CHANGE = 20  # Grey levels by which a thumbnail's pixel must change to count.
# The seconds between looks: while a new card has no name yet, while much moves, while little moves, and at rest.
_CURIOUS, _BUSY, _STIRRING, _IDLE = 0.03, 0.06, 0.15, 2.0
_SMALL = 1 / 7  # Large scenery says nothing about how far the trick's cards will be.
_SHAKE = 4  # Thumbnail pixels.
_DARK = 48
_WAKING = 2.0  # Seconds in which a camera may still be finding its exposure.
_FAR, _SCAN_EVERY, _REMEMBER = 1 / 13, 0.5, 4.0  # A far card's share of the picture's long side; seconds.


class Lookout:
    """Runs the recogniser on the frames that need it.

    Attributes:
        view: The cards last seen.
        trouble: What, at the last look, stood in the way of reading cards.
    """

    def __init__(self, recogniser: Recogniser, letters: str | None = None) -> None:
        self._recogniser, self._memory = recogniser, Memory(letters)
        self._opening: Image | None = None
        self._thumbnail: Image | None = None
        self._scanned: Image | None = None
        self._looked_at = 0.0
        self._scanned_at, self._sizes = -_SCAN_EVERY, deque[tuple[float, float]]()
        self.view = View()
        self.trouble: str | None = None

    def look(self, frame: Frame, curious: bool) -> bool | None:
        """Returns True if ``view`` is new, False if it still holds, and None if the frame was passed over."""
        if self._thumbnail is not None:
            changed = _changes(frame.thumbnail, self._thumbnail)
            busy = changed > 0.012 * frame.thumbnail.size
            wait = _BUSY if busy or curious else _STIRRING if changed > 1 else _IDLE
            certain = all(card.confidence > 0.99 or (card.unchanged and not card.card) for card in self.view.cards)
            if curious and certain and changed <= 1:
                return True  # The same picture would give the same reading.
            if curious and (busy or not certain):
                wait = _CURIOUS
            if frame.time - self._looked_at < wait:
                return None if busy else False
        brightest = np.partition(frame.thumbnail.ravel(), -20)[-20]
        if self._opening is None or (frame.time < _WAKING and _brightened(frame.thumbnail, self._opening)):
            self._opening = frame.thumbnail
        self._thumbnail, self._looked_at = frame.thumbnail, frame.time
        view = self._recogniser.look(frame.pixels, self._effort(frame), self._memory)
        opening = self._opening
        cards = [replace(card, unchanged=_unchanged(card, frame, opening)) for card in view.cards]
        faint = tuple(card for card in view.faint if not _unchanged(card, frame, opening))
        self.view = replace(view, cards=tuple(cards), faint=faint)
        if heights := [
            card.height for card in cards if not card.unchanged or card.height < _SMALL * frame.pixels.shape[1]
        ]:
            self._sizes.append((frame.time, min(heights)))
        unread = [card for card in (*cards, *faint) if not card.card and not card.ambiguous]
        if brightest < _DARK and (unread or not cards):
            self.trouble = TOO_DARK
        elif any(card.height < max(70, 0.075 * max(frame.pixels.shape)) for card in unread):
            self.trouble = TOO_FAR
        else:
            self.trouble = TOO_BLURRED if any(_blurred(frame.pixels, card) for card in unread) else None
        return True

    def _effort(self, frame: Frame) -> Effort:
        """Look at a small picture while cards are large, and now and then at a large one for cards that are far."""
        while self._sizes and frame.time - self._sizes[0][0] > _REMEMBER:
            self._sizes.popleft()
        longest = max(frame.pixels.shape)
        height = min((height for _, height in self._sizes), default=longest)
        due = frame.time - self._scanned_at >= _SCAN_EVERY * (4 if self._sizes else 1)
        if due and (self._scanned is None or _changes(frame.thumbnail, self._scanned) > 1):
            self._scanned_at, self._scanned, height = frame.time, frame.thumbnail, min(height, _FAR * longest)
        return frame_effort(height, longest)


def _changes(thumbnail: Image, earlier: Image) -> int:
    return int(np.count_nonzero(cv2.absdiff(thumbnail, earlier) > _CHANGE))


def _brightened(thumbnail: Image, earlier: Image) -> bool:
    """Whether nearly the whole picture has, which no card coming into view does."""
    return bool(np.mean(cv2.subtract(thumbnail, earlier) > 10) > 0.8)


def _patch(pixels: Image, card: SeenCard, picture: Image, margin: int = 0) -> Image:
    """The part of a scaled copy of the picture that holds the card; at least one pixel."""
    corners = np.multiply(card.quad, np.divide(pixels.shape[1::-1], picture.shape[1::-1]))
    left, top = np.clip(corners.min(0), 0, np.subtract(pixels.shape[1::-1], 1)).astype(int)
    right, bottom = np.maximum(corners.max(0).astype(int), (left + 1, top + 1))
    return pixels[max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin]


def _unchanged(card: SeenCard, frame: Frame, opening: Image) -> bool:
    """Whether the first frame already showed this. Clutter that passes for a card may have shifted with the camera."""
    now = _patch(frame.thumbnail, card, frame.pixels)
    if card.card:
        return bool(cv2.absdiff(now, _patch(opening, card, frame.pixels)).max() < _CHANGE + 5)
    likeness = cv2.matchTemplate(_patch(opening, card, frame.pixels, _SHAKE), now, cv2.TM_CCOEFF_NORMED)
    return bool(likeness.max() > 0.94)


def _blurred(pixels: Image, card: SeenCard) -> bool:
    """Whether, at 160 pixels tall, the card's strongest edges along some axis take several pixels to rise."""
    grey = cv2.cvtColor(cv2.resize(_patch(pixels, card, pixels), (160, 160)), cv2.COLOR_BGR2GRAY).astype(np.int16)
    rise = min(np.percentile(np.abs(np.diff(grey, axis=axis)), 99.5) for axis in (0, 1))
    return bool(rise < 0.3 * np.ptp(grey))
