"""Draws the trick on a picture. Sizes are in units of 1/720 of its shorter side, so that all of it scales."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from fifthcard.core.cards import Card
from fifthcard.vision.drawing.sprites import (
    AMBER,
    GOLD,
    GREEN,
    IVORY,
    MUTED,
    Sprite,
    name_tag,
    pill,
    plate,
    playing_card,
    text,
)
from fifthcard.vision.media.arrays import Colour, Floats, Image
from fifthcard.vision.recognition.sightings import SeenCard
from fifthcard.vision.trick.board import Board
from fifthcard.vision.trick.reading import Reading

_TURN = 0.6  # Seconds that the hidden card takes to turn face up.
_SLOT, _ANSWER, _MARGIN = 104, 250, 18


def _unit(pixels: Image) -> float:
    return max(0.3, float(min(pixels.shape[0] / 720, pixels.shape[1] / 720)))


def _rounding() -> Floats:
    """The weights (20, 4) of a quad's corners in five points on the curve around each."""
    along = np.linspace(0, 1, 5)
    after, before = 0.07 * along**2, 0.07 * (1 - along) ** 2
    curve = np.stack([1 - after - before, after, 0 * along, before], 1)
    return np.concatenate([np.roll(curve, at, 1) for at in range(4)])


_ROUNDING = _rounding()


def _outline(seen: SeenCard, covered: bool) -> Image:
    """A card's edge with rounded corners, in sixteenths of a pixel; of a covered card, only the corner in view."""
    points = _ROUNDING @ np.array(seen.quad)
    if covered:
        at = min(range(4), key=lambda corner: math.dist(seen.quad[corner], seen.indices[0]))
        corner = np.array(seen.quad[at])
        before, after = (corner + 0.28 * (seen.quad[(at + way) % 4] - corner) for way in (-1, 1))
        points = np.vstack([before, points[5 * at : 5 * at + 5], after])
    return np.asarray(points * 16).astype(np.int32)


def _draw_outline(pixels: Image, seen: SeenCard, ink: Colour, covered: bool = False) -> None:
    width = max(1, round(2.4 * _unit(pixels)))
    cv2.polylines(pixels, [_outline(seen, covered)], not covered, ink, width, cv2.LINE_AA, 4)


def draw_cards(pixels: Image, cards: Sequence[SeenCard], slots: Sequence[Card | None] = ()) -> None:
    """Outline and name each card in view, and number those that hold a slot."""
    unit = _unit(pixels)
    overlapped = [any(other is not seen and seen.overlaps(other) for other in cards) for seen in cards]
    for seen, crowded in zip(cards, overlapped):
        covered = crowded and len(seen.indices) == 1
        ink = AMBER if seen.card is None else GOLD if seen.card in slots else IVORY
        _draw_outline(pixels, seen, ink, covered)
    for seen, crowded in zip(cards, overlapped):
        size = round(min(24 * unit, max(14 * unit, seen.height / 24 // 2 * 6)))
        tag = pill("Joker" if seen.joker else "V?" if seen.ambiguous else "?", size, AMBER)
        if seen.card:
            tag = name_tag(seen.card, size, slots.index(seen.card) + 1 if seen.card in slots else None)
        x, y = seen.centre[0], min(y for _, y in seen.quad) - 0.3 * size
        if crowded and seen.indices:
            # In a fan only the corners are apart, so the tag goes just outside the index.
            index = complex(*min(seen.indices, key=lambda point: point[1] + point[0] / 2))
            outwards = index - complex(*seen.centre)
            spot = index + outwards / (abs(outwards) or 1) * (0.16 * seen.height + size)
            x, y = spot.real, spot.imag + 0.75 * size
        half = tag.size[0] / 2
        tag.stamp(pixels, min(max(x, half), pixels.shape[1] - half), max(y, tag.size[1]), (0.5, 1))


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


@lru_cache(maxsize=4)
def _answer(card: Card | None, width_share: float, caption: str, ink: Colour, unit: float) -> Sprite:
    """The hidden card, or its back for None, part of the way through its turn."""
    face, pad = playing_card(card, round(_ANSWER * unit)), 14 * unit
    width, height = face.size
    stand = plate(width + 2 * pad, height + 3.9 * pad, pad)
    lift = 1 + 0.06 * (1 - width_share)
    face.resized(width * width_share, height * lift).stamp(stand, width / 2 + pad, height / 2 + pad, (0.5, 0.5))
    text(caption, round(19 * unit), ink).stamp(stand, width / 2 + pad, height + 2.45 * pad, (0.5, 0.5))
    return stand


class Overlay:
    """Draws a board and the cards in view.

    Args:
        convention: Its name, for the caption.
        clean: Draw only the cards and the answer, which give nothing of the method away.
        on_cue: Until the cue, show nothing that depends on the answer.
    """

    def __init__(self, convention: str, clean: bool = False, on_cue: bool = False) -> None:
        self._caption, self._clean, self._on_cue = f"{convention} convention", clean, on_cue

    def draw(self, pixels: Image, time: float, cards: Sequence[SeenCard], board: Board) -> None:
        """Draw in place on a BGR frame."""
        unit, (height, width) = _unit(pixels), pixels.shape[:2]
        margin = _MARGIN * unit
        if board.public_since is None:
            board = replace(board, hidden=None, verdict=None, message=None if self._on_cue else board.message)
        if not self._clean:
            draw_cards(pixels, cards, () if board.over else board.slots)
            _tray(board.slots, self._caption, unit).stamp(pixels, margin, height - margin, (0, 1))
            notes = [(note, ink) for note, ink in ((board.message, AMBER), (board.hint, IVORY)) if note]
            for line, (note, ink) in enumerate(notes):
                size = round(min(22 * unit, 1.8 * width / (len(note) + 4)))
                pill(note[0].upper() + note[1:], size, ink).stamp(
                    pixels, width / 2, margin + line * 46 * unit, (0.5, 0)
                )
        if board.hidden and board.public_since is not None:
            self._reveal(board, board.hidden, time - board.public_since, unit).stamp(
                pixels, width - margin, height - margin, (1, 1)
            )

    def stalled(self, pixels: Image, board: Board) -> Image:
        """What to show while the source is lost, given the last frame drawn."""
        if self._clean or not board.hint:
            return pixels
        dimmed: Image = pixels // 3
        notice = pill(board.hint.capitalize(), round(30 * _unit(pixels)), AMBER)
        notice.stamp(dimmed, pixels.shape[1] / 2, pixels.shape[0] / 2, (0.5, 0.5))
        return dimmed

    def _reveal(self, board: Board, hidden: Card, age: float, unit: float) -> Sprite:
        progress = min(1.0, max(0.0, age / _TURN))
        facing = -math.cos(math.pi * progress * progress * (3 - 2 * progress))
        caption, ink = (hidden.name.capitalize() if facing > 0 else ""), GOLD
        if board.verdict and board.verdict.event == "confirmed":
            ink = GREEN
        elif board.verdict and not self._clean:
            caption, ink = f"Shown instead: {board.verdict.card}", AMBER
        return _answer(hidden if facing > 0 else None, abs(facing), caption, ink, unit)


def draw_reading(pixels: Image, reading: Reading, convention: str) -> None:
    """Annotate a photo in place."""
    for back in reading.backs:
        _draw_outline(pixels, back, MUTED)
    trick = len(reading.seen) == 4
    slots = tuple(seen.card for seen in reading.seen)
    if trick:
        Overlay(convention).draw(pixels, _TURN, reading.seen, Board(slots, reading.hidden, 0.0, message=reading.reason))
    else:
        draw_cards(pixels, reading.seen)
