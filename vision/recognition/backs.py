"""Decides which face-down card, if any, is the trick's fifth."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Booleans, Floats, Image, Integers, project
from fifthcard.vision.recognition.patches import PatchShape, sides
from fifthcard.vision.recognition.rows import row_order
from fifthcard.vision.recognition.sightings import SeenCard

_SAME_SIZE, _HELD_UP = 0.75, 1.25  # A back's height over that of the four.
_SMALLEST = 40  # Pixels of height, below which nobody could read a face drawn on it.
_BESIDE = 1.65  # Card heights from the nearest of the four.
_IN_LINE = 0.35  # Card heights from the line of their row.
_AROUND = PatchShape(112, 160, 38)
_TABLE, _PATTERNS = 0.6, (0.55, 0.7, 0.85)  # Shares of the paper's brightness. Patterns come dark or pale.
_BARE, _PRINTED = 8, 3  # Patch pixels for which each must last, unlike the lines between a deck's cards.
_THICK = 5  # Patch pixels by which the paper at one side is wider than at the opposite one.


def _runs(marked: Booleans, length: int) -> Integers:
    """Where so many in a row begin."""
    return np.flatnonzero(np.convolve(marked, np.ones(length), "valid") == length)


def _paper_widths(strip: Floats) -> list[float]:
    """From the table to the pattern, for each of ``_PATTERNS``. NaN where either is too pale to tell."""
    darker, usual = np.percentile(strip, (25, 50), 1)  # A checked cloth is still a table.
    border = _AROUND.margin - 2 + int(usual[_AROUND.margin - 2 : _AROUND.margin + 5].argmax())
    if usual[border] < _TABLE:
        return [0.0] * len(_PATTERNS)
    table = _runs(darker[:border] < _TABLE, _BARE) + _BARE
    patterns = (_runs(usual[border:] < level, _PRINTED) + border for level in _PATTERNS)
    return [pattern[0] - table[-1] if len(table) and len(pattern) else np.nan for pattern in patterns]


def is_a_deck(pixels: Image, back: SeenCard, cards: Sequence[SeenCard]) -> bool:
    """Whether it shows its thickness: a single card has the same border all round. On a pale table none does."""
    patch, margin = _AROUND.cut(pixels, back.quad).min(2), _AROUND.margin
    paper = max(1, np.percentile(_AROUND.card(patch)[::2, ::2], 97))
    # Lest the margin of a card that touches it pass for its side.
    for other in (other for other in cards if not other.overlaps(back)):
        quad = project(np.linalg.inv(_AROUND.onto(back.quad)), np.array(other.quad))
        cv2.fillConvexPoly(patch, quad.clip(-1e4, 1e4).astype(np.int32), int(paper))
    strips: list[Floats] = [
        np.asarray(strip[:, margin + 16 : -margin - 16 : 4] / paper) for strip in sides(patch, 2 * margin)
    ]
    if not _wholly_in(pixels, back) or np.median([np.median(strip[: margin // 2]) for strip in strips]) > _TABLE:
        return False
    widths = np.array([_paper_widths(strip) for strip in strips])
    usual = np.sort(widths, 0)[1]  # The narrowest may be under a hand.
    excess = widths - np.maximum(widths[[1, 0, 3, 2]], usual)
    return bool(((excess >= _THICK).any(1) & ~(excess < _THICK).any(1)).any())


def _wholly_in(pixels: Image, card: SeenCard) -> bool:
    return all(0 <= x <= pixels.shape[1] and 0 <= y <= len(pixels) for x, y in card.quad)


def _place_beside(back: SeenCard, four: Sequence[SeenCard]) -> complex:
    """In card heights: how far it lies beyond the nearer end of their row, and how far from its line."""
    order = row_order(four) or range(len(four))
    first, last = (complex(*four[order[at]].centre) for at in (0, -1))
    along = (last - first) / abs(last - first) if last != first else 1
    offset = (complex(*back.centre) - (first + last) / 2) / along
    return complex(abs(offset.real) - abs(last - first) / 2, abs(offset.imag)) / back.height


def the_fifth(backs: Sequence[SeenCard], in_view: Sequence[SeenCard], height: float, laid_out: bool) -> SeenCard | None:
    """The one single back that is held up or lies with the four, and best in their row. None if that is unclear.

    Args:
        in_view: Those of the four that still are.
        height: Of the four, as they were shown.
        laid_out: They lay together. Once they are cleared away, a back on that table is the next trick's.
    """
    least = _HELD_UP if laid_out and not in_view else _SAME_SIZE
    backs = [back for back in backs if back.height > max(least * height, _SMALLEST)]
    if in_view:
        held = [back for back in backs if back.height > _HELD_UP * median(card.height for card in in_view)]
        near = [back for back in backs if min(map(back.distance, in_view)) < _BESIDE and back not in held]
        if len(in_view) > 2 and not all(in_view[0].overlaps(card) for card in in_view):
            places = {back: _place_beside(back, in_view) for back in near}
            in_line = [back for back, place in places.items() if place.imag < _IN_LINE]
            near = in_line or [back for back, place in places.items() if place.real < _IN_LINE]
        backs = held + near
    return backs[0] if len(backs) == 1 else None
