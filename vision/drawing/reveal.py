"""Chooses between the two reveals, and times them."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from statistics import median

import numpy.ma  # noqa: F401  # NumPy's first median would load it, and hold the reveal up for two frames.

from fifthcard.core.cards import Card
from fifthcard.vision.drawing.card_pictures import CardPictures
from fifthcard.vision.drawing.in_place import InPlace
from fifthcard.vision.drawing.stage import Stage
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.recognition.backs import is_a_deck, the_fifth
from fifthcard.vision.recognition.edges import fitted
from fifthcard.vision.recognition.sightings import SeenCard, View
from fifthcard.vision.trick.board import Board

_STEADY_FOR, _STEADY_WITHIN = 0.25, 0.15  # Seconds and card heights. A back that is still arriving is blurred.
_MISSED_FOR = 0.4  # Seconds for which the detector may miss a back.
_GRACE = 0.6  # Seconds for which a reveal waits for its back to come to rest.
_BELONGS_FOR = 6.0  # Seconds after the reveal. A back that comes later is taken for the next trick's.
_BEAT_BEGINS = 0.2  # Seconds for which a card must have been likely before the face-down card arrives.

BackSearch = Callable[[Image], Future[tuple[SeenCard, ...]]]
"""Finds the backs in a frame with the care given to a photo, which is too slow for every frame."""


class Reveal:
    """Follows a board. It reads the hidden card only once the audience may see it.

    Args:
        on_cue: Do not even show that there is an answer until then.
        still: Skip to the end.
        search: For a back that the view lacks. It is tried as a row's card becomes likely, and again at the reveal.

    Attributes:
        stage: To be drawn last, over the panels.
    """

    def __init__(self, pictures: CardPictures, on_cue: bool, still: bool, search: BackSearch | None) -> None:
        self._pictures, self._on_cue, self._still = pictures, on_cue, still
        self.stage = Stage(pictures, still)
        self._search, self._may_search = search, True
        self._searching: Future[tuple[SeenCard, ...]] | None = None
        self._heights: dict[Card, float] = {}
        self._view: View | None = None
        self._back: SeenCard | None = None
        self._anchor: SeenCard | None = None
        self._steady_since = self._back_seen_at = -math.inf
        self._likely_since = math.inf
        self._in_place: InPlace | None = None
        self._answer: tuple[Card, float] | None = None
        self._turned_into: tuple[Card, float] | None = None
        self._turned_for_real = self._laid_out = False

    def draw_in_place(self, pixels: Image, time: float, view: View, board: Board) -> None:
        """Take a frame on which nothing has been drawn yet."""
        answer = (board.hidden, board.public_since) if board.hidden and board.public_since is not None else None
        if answer is None:
            self._in_place = None
        self._turned_for_real &= answer == self._answer
        four = {seen.card: seen for seen in view.cards if seen.card and seen.card in board.slots}
        self._heights = {card: height for card, height in self._heights.items() if card in board.slots}
        self._heights |= {card: seen.height for card, seen in four.items() if seen.whole}
        self._laid_out = len(board.slots) == 4 and (self._laid_out or len(four) > 2)
        recent = answer is None or time - answer[1] < _BELONGS_FOR
        if answer != self._answer or not (board.likely or board.hidden):
            self._view, self._may_search, self._searching = None, True, None
        if (board.likely or board.hidden) and recent and not self._in_place:
            self._look_for_the_back(pixels, time, view, list(four.values()))
        else:
            self._back = self._view = None
        if answer:
            self._turn(pixels, time, view, answer)
        self._answer = answer
        self._likely_since = min(self._likely_since, time) if board.likely else math.inf
        beat = not self._on_cue and time - self._likely_since > _BEAT_BEGINS
        just_now = answer is None or time - answer[1] < _GRACE
        waiting_for_it = time - self._back_seen_at < _MISSED_FOR and just_now
        self.stage.update(time, bool(answer or beat) and not (self._in_place or waiting_for_it), answer and answer[0])

    def _look_for_the_back(self, pixels: Image, time: float, view: View, four: list[SeenCard]) -> None:
        if view is not self._view:
            self._view, self._back = view, self._fifth_among(view.backs, pixels, view, four)
            if self._search and self._may_search and len(four) == 4 and not (self._back or self._searching):
                self._searching = self._search(pixels)
        if self._searching and self._searching.done():
            found, self._searching = self._fifth_among(self._searching.result(), pixels, view, four), None
            self._back, self._may_search = self._back or found, found is not None
        if not self._back:
            return
        strayed = self._anchor is None or self._back.distance(self._anchor) > _STEADY_WITHIN
        if strayed or time - self._back_seen_at > _MISSED_FOR:
            self._anchor, self._steady_since = self._back, time
        self._back_seen_at = time

    def _fifth_among(
        self, backs: Sequence[SeenCard], pixels: Image, view: View, four: list[SeenCard]
    ) -> SeenCard | None:
        single = [back for back in backs if not is_a_deck(pixels, fitted(pixels, back), (*view.cards, *backs))]
        return the_fifth(single, four, median(self._heights.values() or [0]), self._laid_out)

    def _turn(self, pixels: Image, time: float, view: View, answer: tuple[Card, float]) -> None:
        hidden = answer[0]
        self._turned_for_real |= any(seen.card == hidden for seen in view.cards)
        if self._turned_for_real:
            return
        if not self._in_place and self._back and (self._still or time - self._steady_since >= _STEADY_FOR):
            self._in_place, self._turned_into = InPlace(pixels, time, view, self._back), None
            if not self._still:
                return  # Taking hold of the back and beginning the turn are each a frame's work.
        if self._in_place:
            if answer != self._turned_into:
                self._in_place.turn_into(pixels, self._pictures.face(hidden), -math.inf if self._still else time)
                self._turned_into = answer
            self._in_place.draw(pixels, time, view)
