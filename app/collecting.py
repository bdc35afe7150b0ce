"""Collects the performer's own deck from photos, videos and cameras."""

from collections.abc import Callable
from pathlib import Path

from fifthcard.core.cards import DECK, Card
from fifthcard.own_deck import OwnDeck
from fifthcard.vision.drawing.outlines import draw_outline, unit_of
from fifthcard.vision.drawing.scans import scans_in
from fifthcard.vision.drawing.sprites import AMBER, GREEN, pill
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.pictures import load_reduced
from fifthcard.vision.media.sources import Source
from fifthcard.vision.photos import ENOUGH_PIXELS
from fifthcard.vision.recognition.edges import fitted
from fifthcard.vision.recognition.recogniser import PHOTO, Recogniser, SceneState
from fifthcard.vision.recognition.sightings import View
from fifthcard.vision.recognition.video import VideoRecogniser
from fifthcard.window import Window

_AFTER_THE_LAST = 2.0  # Seconds for which a camera stays on once the deck is complete, for a better picture.


class Collector:
    """Keeps the best picture of each card that it sees.

    Args:
        on_new: Is told of each card, or of the back as None, that had no picture before.
    """

    def __init__(
        self, deck: OwnDeck, recogniser: Recogniser, letters: str | None, on_new: Callable[[Card | None], None]
    ) -> None:
        self._deck, self._recogniser, self._letters, self._on_new = deck, recogniser, letters, on_new

    def from_photo(self, path: Path) -> None:
        pixels = load_reduced(path, 2 * ENOUGH_PIXELS)[0]
        self._take(pixels, self._recogniser.recognise(pixels, PHOTO, SceneState(self._letters)))

    def from_video(self, source: Source, window: Window | None) -> None:
        """Until the source ends, the window is closed, or a live source has completed the deck."""
        video, view, completing = VideoRecogniser(self._recogniser, self._letters), None, bool(self._deck.missing)
        wanted_at = 0.0
        for frame in source.frames():
            if frame and video.update(frame) and video.view is not view:
                self._take(frame.pixels, view := video.view)
            if window:
                window.show(self._annotated(frame.pixels, video.view) if frame else None)
            if frame and (self._deck.missing or not completing):
                wanted_at = frame.time
            complete = frame is not None and source.live and frame.time - wanted_at > _AFTER_THE_LAST
            if complete or (window and window.closed):
                return

    def _take(self, pixels: Image, view: View) -> None:
        for scan in scans_in(pixels, view):
            if self._deck.wants(scan) and scan.reads_as_its_card(self._recogniser, self._letters):
                new = scan.card not in self._deck
                self._deck.keep(scan)
                if new:
                    self._on_new(scan.card)

    def _annotated(self, pixels: Image, view: View) -> Image:
        for seen in view.cards:
            draw_outline(pixels, fitted(pixels, seen), GREEN if seen.card and seen.card in self._deck else AMBER)
        missing, unit = self._deck.missing, unit_of(pixels)
        words = f"{len(DECK) - len(missing)} of {len(DECK)}"
        if 0 < len(missing) <= len(DECK) // 4:
            words += f"; missing {' '.join(card.numeral + card.suit for card in missing)}"
        pill(words, round(24 * unit)).stamp(pixels, pixels.shape[1] / 2, 18 * unit, (0.5, 0))
        return pixels
