"""Outlines and names the cards in a picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from fifthcard.core.cards import Card
from fifthcard.vision.drawing.room import Box
from fifthcard.vision.drawing.sprites import AMBER, GOLD, IVORY, name_tag, pill
from fifthcard.vision.media.arrays import Colour, Floats, Image
from fifthcard.vision.recognition.sightings import SeenCard


def unit_of(pixels: Image) -> float:
    """The pixels in 1/720 of the picture's shorter side, by which all that is drawn on it scales."""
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


def draw_outline(pixels: Image, seen: SeenCard, ink: Colour, covered: bool = False, weight: float = 1) -> None:
    width = max(1, round(2.4 * weight * unit_of(pixels)))
    cv2.polylines(pixels, [_outline(seen, covered)], not covered, ink, width, cv2.LINE_AA, 4)


def draw_cards(pixels: Image, cards: Sequence[SeenCard], slots: Sequence[Card | None] = ()) -> list[Box]:
    """Outline and name each card in view, and number those that hold a slot. Returns where the names are."""
    unit, tags = unit_of(pixels), []
    overlapped = [any(other is not seen and seen.overlaps(other) for other in cards) for seen in cards]
    for seen, crowded in zip(cards, overlapped):
        covered = crowded and len(seen.indices) == 1
        ink = AMBER if seen.card is None else GOLD if seen.card in slots else IVORY
        draw_outline(pixels, seen, ink, covered)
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
        tags.append(Box(min(max(x, half), pixels.shape[1] - half), max(y, tag.size[1]) - tag.size[1] / 2, *tag.size))
        tag.stamp(pixels, tags[-1].x, tags[-1].y, (0.5, 0.5))
    return tags
