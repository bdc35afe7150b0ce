"""Finds places in a picture where panels hide no card."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Floats, Image, rectangle
from fifthcard.vision.recognition.sightings import Point, Quad

_CELLS = 120  # Along the picture's longer side.
# The shares kept clear at the left, top, right and bottom. Phone apps lay their buttons over a portrait video.
_LANDSCAPE, _PORTRAIT = (0.015, 0.025, 0.015, 0.025), (0.04, 0.13, 0.15, 0.22)
_PATIENCE = 0.35  # Seconds for which a panel waits behind a card that may only be passing.
_GLIDE = 0.1  # Seconds in which a panel covers most of the way to its new place.
_WORTH_MOVING = 1.3  # The gain in size.


class Box(NamedTuple):
    """A rectangle by its centre."""

    x: float
    y: float
    width: float
    height: float

    @property
    def edges(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        return self.x - self.width / 2, self.y - self.height / 2, self.x + self.width / 2, self.y + self.height / 2

    @property
    def corners(self) -> Floats:
        return rectangle(*self.edges)


class Room:
    """What one picture's cards and panels leave free."""

    def __init__(self, pixels: Image, cards: Sequence[Quad], panels: Sequence[Box]) -> None:
        height, width = pixels.shape[:2]
        self._cards, self._cell = [np.array(quad) for quad in cards], max(width, height) / _CELLS
        self._bounds = [(*map(min, zip(*quad)), *map(max, zip(*quad))) for quad in cards]
        rows, columns = math.ceil(height / self._cell), math.ceil(width / self._cell)
        left, top, right, bottom = _PORTRAIT if height > 1.4 * width else _LANDSCAPE
        self._taken = np.ones((rows, columns), np.uint8)
        self._taken[
            round(top * rows) : round((1 - bottom) * rows), round(left * columns) : round((1 - right) * columns)
        ] = 0
        for quad in (*self._cards, *(panel.corners for panel in panels)):
            outline = np.asarray(quad / self._cell).astype(np.int32)
            cv2.polylines(cv2.fillConvexPoly(self._taken, outline, 1), [outline], True, 1, 2)

    def holds(self, box: Box) -> bool:
        """Whether the box is free, but for a rim that cards may stray into."""
        left, top, right, bottom = (round(edge / self._cell) for edge in box.edges)
        return not self._taken[top + 1 : bottom - 1, left + 1 : right - 1].any()

    def nearest(self, width: float, height: float, wish: Point) -> Box | None:
        """The free box of this size that lies nearest to a point."""
        columns, rows = math.ceil(width / self._cell), math.ceil(height / self._cell)
        sums = np.asarray(cv2.integral(self._taken))
        taken = sums[rows:, columns:] - sums[:-rows, columns:] - sums[rows:, :-columns] + sums[:-rows, :-columns]
        centres = (np.argwhere(taken == 0)[:, ::-1] + (columns / 2, rows / 2)) * self._cell
        if not len(centres):
            return None
        x, y = centres[((centres - wish) ** 2).sum(1).argmin()].tolist()
        return Box(x, y, width, height)

    @contextlib.contextmanager
    def behind_the_cards(self, pixels: Image, box: Box) -> Iterator[None]:
        """Whatever is drawn in the box meanwhile ends up behind the cards."""
        left, top, right, bottom = (int(max(edge, 0)) for edge in box.edges)
        area = pixels[top:bottom, left:right]
        near = [
            quad - (left, top)
            for quad, (x0, y0, x1, y1) in zip(self._cards, self._bounds)
            if x1 > left and y1 > top and x0 < right and y0 < bottom
        ]
        before = area.copy() if near else area
        yield
        if near and area.size:
            mask = np.zeros(area.shape[:2], np.uint8)
            for quad in near:
                cv2.fillConvexPoly(mask, np.rint(quad).astype(np.int32), 1)
            cv2.copyTo(before, mask, area)


class Seat:
    """A panel's place. It stays while it can, and glides to another when it must."""

    def __init__(self) -> None:
        self._box: Box | None = None
        self._goal: Box | None = None
        self._asked: tuple[Room, Sequence[Point]] | None = None
        self._best: Box | None = None
        self._time = self._content_at = -math.inf

    def find(self, room: Room, time: float, sizes: Sequence[Point], wish: Point) -> Box | None:
        """The panel's box at this moment, in the first of these sizes that fits; None if none does."""
        if (room, sizes) != self._asked:
            self._asked = room, sizes
            self._best = next(filter(None, (room.nearest(*size, wish) for size in sizes)), None)
        goal, best = self._goal, self._best
        if goal and goal[2:] not in sizes:
            self._box, goal, self._content_at = None, None, -math.inf
        if goal and room.holds(goal) and not (best and best.height > _WORTH_MOVING * goal.height):
            self._content_at = time
        elif time - self._content_at > _PATIENCE:
            goal, self._content_at = best, time
        share, self._time, self._goal = 1 - math.exp((self._time - time) / _GLIDE), time, goal
        if goal and self._box and math.dist(goal, self._box) > 0.5:
            self._box = Box(*(now + share * (end - now) for now, end in zip(self._box, goal)))
        else:
            self._box = goal
        return self._box
