"""Decides whether cards form one row or fan, and puts cards in reading order."""

import cmath
import math
from collections.abc import Sequence
from itertools import combinations, pairwise
from statistics import median

from fifthcard.vision.recognition.sightings import SeenCard

_STEEPEST = math.radians(58)
_OWN_CORNER = 0.45  # Card heights from a corner to its index, at most. The next corner's is further.


def reads_backwards(order: str, mirrored: bool) -> bool:
    """Whether rows run from the picture's right, under a convention's ``order``."""
    return (order == "right") != mirrored


def overlapping(cards: Sequence[SeenCard]) -> bool:
    return any(a.overlaps(b) for a, b in combinations(cards, 2))


def row_places(cards: Sequence[SeenCard]) -> list[complex]:
    """One point for each card: its centre or, where cards overlap, the corner that they all show."""
    centres = [complex(*card.centre) for card in cards]
    if not overlapping(cards):
        return centres
    quads = [[complex(*corner) for corner in card.quad] for card in cards]
    downs = [(d + c - a - b) for a, b, c, d in quads]
    axis = cmath.sqrt(sum(down * down / (abs(down) ** 2 or 1) for down in downs))
    quads = [quad if (down * axis.conjugate()).real > 0 else quad[2:] + quad[:2] for quad, down in zip(quads, downs)]

    def shown(corner: int) -> int:
        return sum(
            any(abs(complex(*index) - quad[corner]) < 0.3 * card.height for index in card.indices)
            for card, quad in zip(cards, quads)
        )

    def reach(corner: int) -> float:
        """Corners lie furthest apart at a fan's open end, where a bad outline is least likely to change their order."""
        return max(abs(one[corner] - other[corner]) for one, other in combinations(quads, 2))

    counts = [shown(corner) for corner in range(4)]
    if max(counts) < len(cards) - 1:
        return centres
    best = max((corner for corner in range(4) if counts[corner] == max(counts)), key=reach)

    def place(card: SeenCard, corner: complex) -> complex:
        """A lone index is seen, whereas the outline hung from it is a guess."""
        nearest = min((complex(*index) for index in card.indices), key=lambda at: abs(at - corner), default=corner)
        return nearest if len(card.indices) == 1 or abs(nearest - corner) < _OWN_CORNER * card.height else corner

    return [place(card, quad[best]) for card, quad in zip(cards, quads)]


def row_steps(row: Sequence[SeenCard]) -> list[float]:
    """From each card of a row or fan to the next, in card heights."""
    steps = zip(pairwise(row_places(row)), pairwise(row))
    return [abs(there - here) * 2 / (a.height + b.height) for (here, there), (a, b) in steps]


def row_order(cards: Sequence[SeenCard], backwards: bool = False) -> list[int] | None:
    """The positions in ``cards`` from the picture's left to its right, or None if they form no clear row or fan."""
    if len(cards) < 2:
        return list(range(len(cards)))
    places, height = row_places(cards), median(card.height for card in cards)
    middle = sum(places) / len(places)
    slope = cmath.phase(sum((place - middle) ** 2 for place in places)) / 2
    level = [(place - middle) * cmath.rect(1 / height, -slope) for place in places]
    order = sorted(range(len(cards)), key=lambda at: level[at].real)
    steps = [level[b] - level[a] for a, b in pairwise(order)]
    straight = max(abs(place.imag) for place in level) < 0.3 + 0.02 * len(cards)
    if abs(slope) > _STEEPEST or not straight or any(not max(0.05, abs(s.imag)) < s.real < 3 for s in steps):
        return None
    return order[::-1] if backwards else order


def reading_order(cards: Sequence[SeenCard], backwards: bool = False) -> list[SeenCard]:
    """Along the row or fan if there is one, and otherwise line by line from the top.

    An unreadable card's outline is a guess. If that is all that spoils a row, such cards come last.
    """
    for row in (cards, [seen for seen in cards if seen.card]):
        if len(row) > len(cards) / 2 and (order := row_order(row, backwards)) is not None:
            return [row[at] for at in order] + [seen for seen in cards if seen not in row]
    lines: list[list[SeenCard]] = []
    for card in sorted(cards, key=lambda card: card.centre[1]):
        if not lines or card.centre[1] - lines[-1][0].centre[1] > 0.5 * math.dist(*card.quad[:2]):
            lines.append([])
        lines[-1].append(card)
    ordered = []
    for line in lines:
        places = row_places(line)
        ordered += [line[at] for at in sorted(range(len(line)), key=lambda at: places[at].real, reverse=backwards)]
    return ordered
