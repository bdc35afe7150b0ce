"""Draws the trick on a picture: the reveal and, for the performer, outlines, slots and hints."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from fifthcard.core.cards import Card
from fifthcard.vision.drawing.card_pictures import CardPictures
from fifthcard.vision.drawing.outlines import draw_cards, draw_outline, unit_of
from fifthcard.vision.drawing.reveal import BackSearch, Reveal
from fifthcard.vision.drawing.room import Box, Room, Seat
from fifthcard.vision.drawing.sprites import AMBER, GOLD, GREEN, IVORY, MUTED, Sprite, pill, plate, playing_card, text
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.recognition.edges import fitted
from fifthcard.vision.recognition.sightings import Point, SeenCard, View
from fifthcard.vision.trick.board import Board
from fifthcard.vision.trick.reading import Reading

_SLOT = 88  # Units of ``unit_of``.


@lru_cache(maxsize=4)
def _tray(slots: tuple[Card | None, ...], caption: str, unit: float) -> Sprite:
    """The four slots, and the convention under them."""
    height, pad = round(_SLOT * unit), 12 * unit
    width = height * 0.71
    tray = plate(4 * width + 5 * pad, height + pad * (3.6 if caption else 2), pad)
    for at in range(4):
        x, y = pad + at * (width + pad) + width / 2, pad + height / 2
        if at < len(slots) and slots[at]:
            playing_card(slots[at], height).stamp(tray, x, y, (0.5, 0.5))
            continue
        ink = AMBER if at < len(slots) else GOLD if at == len(slots) else MUTED
        plate(width, height, 6 * unit, ink, 0.2).stamp(tray, x, y, (0.5, 0.5))
        text("?" if at < len(slots) else str(at + 1), round(34 * unit), ink).stamp(tray, x, y, (0.5, 0.5))
    text(caption, round(15 * unit), MUTED).stamp(tray, tray.size[0] / 2, height + 2.3 * pad, (0.5, 0.5))
    return tray


class Overlay:
    """Draws one show, frame after frame.

    Args:
        convention: Its name, for the caption.
        clean: Draw only the answer, which gives nothing of the method away.
        on_cue: Until the cue, show nothing that depends on the answer.
        still: The one picture is a photo, which shows the reveal as it ends.
        search: Looks harder for the face-down fifth card.
    """

    def __init__(
        self,
        convention: str,
        clean: bool = False,
        on_cue: bool = False,
        pictures: CardPictures | None = None,
        still: bool = False,
        search: BackSearch | None = None,
    ) -> None:
        self._caption, self._clean, self._on_cue = f"{convention} convention", clean, on_cue
        self._reveal = Reveal(pictures or CardPictures(), on_cue, still, search)
        self._seats = {name: Seat() for name in ("tray", "message", "hint")}
        self._view: View | None = None
        self._cards: list[SeenCard] = []
        self._rooms: dict[tuple[Box, ...], Room] = {}

    def draw(self, pixels: Image, time: float, view: View, board: Board) -> None:
        """Draw in place on a BGR frame."""
        if board.public_since is None:
            board = replace(board, verdict=None, message=None if self._on_cue else board.message)
        if view is not self._view and (not self._clean or board.likely or board.hidden or self._reveal.stage.is_up):
            self._view, self._cards, self._rooms = view, self._fitted_cards(pixels, view), {}
        self._reveal.draw_in_place(pixels, time, view, board)
        taken: tuple[Box, ...] = ()
        if not self._clean:
            for name, sprite, wish in self._panels(pixels, board):
                room = self._room(pixels, view, taken)
                if box := self._seats[name].find(room, time, [sprite.size], wish):
                    with room.behind_the_cards(pixels, box):
                        sprite.stamp(pixels, box.x, box.y, (0.5, 0.5))
                    taken += (box,)
            taken += tuple(draw_cards(pixels, self._cards, () if board.over else board.slots))
        if not self._reveal.stage.is_up:
            return
        caption, ink = None, GOLD
        if board.verdict and board.verdict.event == "confirmed":
            ink = GREEN
        elif board.verdict and not self._clean:
            caption, ink = f"Shown instead: {board.verdict.card}", AMBER
        self._reveal.stage.draw(pixels, self._room(pixels, view, taken), caption, ink)

    def _fitted_cards(self, pixels: Image, view: View) -> list[SeenCard]:
        """Fitting is slow, so a card that was carried over from the last view keeps its correction."""
        earlier = zip(self._view.cards if self._view else (), self._cards)
        corrections = {
            card.probabilities: np.subtract(fit.quad, card.quad) for card, fit in earlier if card.probabilities
        }
        return [
            card.moved_to((corrections[card.probabilities] + card.quad).tolist())
            if card.probabilities in corrections
            else fitted(pixels, card)
            for card in view.cards
        ]

    def _panels(self, pixels: Image, board: Board) -> list[tuple[str, Sprite, Point]]:
        """Each one's name and picture, and the point that it keeps near."""
        unit, (height, width) = unit_of(pixels), pixels.shape[:2]
        panels = [("tray", _tray(board.slots, self._caption, unit), (0.0, float(height)))]
        for name, note, ink in (("message", board.message, AMBER), ("hint", board.hint, IVORY)):
            if note:
                size = round(min(22 * unit, 1.5 * width / (len(note) + 4)))
                panels.append((name, pill(note[0].upper() + note[1:], size, ink), (width / 2, 0)))
        return panels

    def _room(self, pixels: Image, view: View, taken: tuple[Box, ...]) -> Room:
        if taken not in self._rooms:
            cards = [card.quad for card in (*self._cards, *view.backs)]
            self._rooms[taken] = Room(pixels, cards, taken)
        return self._rooms[taken]

    def stalled(self, pixels: Image, board: Board) -> Image:
        """What to show while the source is lost, given the last frame drawn."""
        if self._clean or not board.hint:
            return pixels
        dimmed: Image = pixels // 3
        notice = pill(board.hint.capitalize(), round(30 * unit_of(pixels)), AMBER)
        notice.stamp(dimmed, pixels.shape[1] / 2, pixels.shape[0] / 2, (0.5, 0.5))
        return dimmed


def draw_reading(pixels: Image, reading: Reading, convention: str, pictures: CardPictures | None = None) -> None:
    """Annotate a photo in place."""
    for back in () if reading.hidden else reading.backs:
        draw_outline(pixels, back, MUTED)
    if len(reading.seen) != 4:
        draw_cards(pixels, reading.seen)
        return
    view = View(reading.seen, reading.mirrored, backs=reading.backs)
    board = Board(tuple(seen.card for seen in reading.seen), reading.hidden, 0.0, message=reading.reason)
    Overlay(convention, pictures=pictures, still=True).draw(pixels, 0.0, view, board)
