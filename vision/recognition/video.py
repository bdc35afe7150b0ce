"""Runs a recogniser on a video: on keyframes only, where they have changed, and at the size that the cards need."""

from collections import Counter, deque
from dataclasses import replace

import cv2
import numpy as np

from fifthcard.core.cards import Card
from fifthcard.core.reasons import Code
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.recognition.changes import Reference, is_settled
from fifthcard.vision.recognition.conditions import patch, trouble_in
from fifthcard.vision.recognition.keyframes import CHANGE, Decision, KeyframeSelector, changed_pixels
from fifthcard.vision.recognition.recogniser import DetectorSettings, Focus, Recogniser, SceneState, frame_settings
from fifthcard.vision.recognition.sightings import SeenCard, View

_SMALL = 1 / 7  # Large scenery says nothing about how far the trick's cards will be.
_SHAKE = 4  # Thumbnail pixels.
_NOISE = 10  # Grey levels.
_NAMING = 0.2  # Seconds after a new sighting in which every frame counts.
_WAKING = 2.0  # Seconds in which a camera may still be finding its exposure.
_FAR, _SCAN_EVERY, _REMEMBER = 1 / 13, 0.5, 4.0  # A far card's share of the picture's long side; seconds.


class VideoRecogniser:
    """Keeps the view of one source up to date.

    Attributes:
        view: The cards in the last keyframe.
        trouble: What, in that frame, stood in the way of reading cards.
    """

    def __init__(self, recogniser: Recogniser, letters: str | None = None) -> None:
        self._recogniser, self._scene, self._keyframes = recogniser, SceneState(letters), KeyframeSelector()
        self._opening: Image | None = None
        self._scanned: Image | None = None
        self._scanned_at, self._sizes = -_SCAN_EVERY, deque[tuple[float, float]]()
        self._naming_until = self._small = 0.0
        self._recent: list[tuple[float, Counter[Card | None]]] = []
        self._contested = False
        self._reference: Reference | None = None
        self.view = View()
        self.trouble: Code | None = None

    def update(self, frame: Frame) -> bool:
        """Take the next frame, and say whether ``view`` describes it."""
        naming = frame.time < self._naming_until
        certain = all(map(is_settled, self.view.cards)) and not self._contested
        decision = self._keyframes.decide(frame, naming, certain)
        if decision is Decision.RECOGNISE:
            self.view = self._recognise(frame, naming)
            self._note_names(frame.time)
        return decision is not Decision.SKIP

    def _note_names(self, time: float) -> None:
        """Begin naming if the view holds anything new. What has only dropped out for a moment is not."""
        names = _names(self.view)
        self._recent = [(then, earlier) for then, earlier in self._recent if time - then < _NAMING] or self._recent[-1:]
        if all(names - earlier for _, earlier in self._recent) and names:
            self._naming_until = time + _NAMING
        # Where one name has just given way to another, either may be a misreading, however sure.
        self._contested = any(any(names - earlier) and any(earlier - names) for _, earlier in self._recent)
        self._recent.append((time, names))

    def _recognise(self, frame: Frame, naming: bool) -> View:
        scanning = self._scan_is_due(frame)
        focus = self._reference.focus(frame, naming) if self._reference and not scanning else None
        if focus and not focus.mask.any():
            view, self.trouble = focus.elsewhere, None if focus.elsewhere.cards else self.trouble
        else:
            view = self._look(frame, self._settings(frame, scanning), focus)
            view = view.with_those_of(focus.elsewhere) if focus else view
            self.trouble, self._small = trouble_in(frame, view), _SMALL * frame.pixels.shape[1]
        if not focus:
            self._reference = Reference(frame, view, _names(self.view))
        if heights := [card.height for card in view.cards if not card.unchanged or card.height < self._small]:
            self._sizes.append((frame.time, min(heights)))
        return view

    def _look(self, frame: Frame, settings: DetectorSettings, focus: Focus | None) -> View:
        if self._opening is None or (frame.time < _WAKING and _brightened(frame.thumbnail, self._opening)):
            self._opening = frame.thumbnail
        view = self._recogniser.recognise(frame.pixels, settings, self._scene, focus)
        cards = tuple(replace(card, unchanged=_unchanged(card, frame, self._opening)) for card in view.cards)
        faint = tuple(card for card in view.faint if not _unchanged(card, frame, self._opening))
        return replace(view, cards=cards, faint=faint)

    def _scan_is_due(self, frame: Frame) -> bool:
        while self._sizes and frame.time - self._sizes[0][0] > _REMEMBER:
            self._sizes.popleft()
        due = frame.time - self._scanned_at >= _SCAN_EVERY * (4 if self._sizes else 1)
        return due and (self._scanned is None or changed_pixels(frame.thumbnail, self._scanned) > 1)

    def _settings(self, frame: Frame, scanning: bool) -> DetectorSettings:
        """Look at a small picture while cards are large, and scan a large one now and then for cards that are far."""
        longest = max(frame.pixels.shape)
        height = min((height for _, height in self._sizes), default=longest)
        if scanning:
            self._scanned_at, self._scanned, height = frame.time, frame.thumbnail, min(height, _FAR * longest)
        return frame_settings(height, longest)


def _names(view: View) -> Counter[Card | None]:
    return Counter(seen.card for seen in view.cards if seen.card or not seen.unchanged)


def _brightened(thumbnail: Image, earlier: Image) -> bool:
    """Whether nearly the whole picture has, which no card coming into view does."""
    return bool(np.mean(cv2.subtract(thumbnail, earlier) > 10) > 0.8)


def _unchanged(card: SeenCard, frame: Frame, opening: Image) -> bool:
    """Whether the first frame already showed this. Clutter that passes for a card may have shifted with the camera."""
    now = patch(frame.thumbnail, card, frame.pixels)
    difference = cv2.absdiff(now, patch(opening, card, frame.pixels)).max()
    if card.card or difference < _NOISE:  # A plain patch is all noise, and so has no likeness to itself.
        return bool(difference < CHANGE + 5)
    likeness = cv2.matchTemplate(patch(opening, card, frame.pixels, _SHAKE), now, cv2.TM_CCOEFF_NORMED)
    return bool(likeness.max() > 0.94)
