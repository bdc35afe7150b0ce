"""Cards that look odd, and odd ways for a row to come into view, for the scenes of ``scenes.py``."""

from dataclasses import replace

from scenes import END, RIGHTWARDS
from support import sighting


def emerging(name, start, seconds):
    """A card of which only a corner shows at first."""

    def at(time, x, y):
        card, covered = sighting(name, x, y), time < start + seconds
        return replace(card, indices=card.indices[covered:], whole=not covered)

    return at


def uncovered_from_the_right(names, gap):
    starts = [1 + gap * at for at in range(len(names))][::-1]
    return [(emerging(name, start, 0.6 * gap), start, END, x, 0) for name, start, x in zip(names, starts, RIGHTWARDS)]


def slid_in(names, way, speed):
    """A row that comes in from one side. Each card is seen from when it passes the picture's edge."""
    places = [lambda time, at=at: at * 0.8 + way * max(0, 4.5 - speed * time) for at in range(4)]
    starts = [(1 + 0.8 * (at if way > 0 else 3 - at)) / speed for at in range(4)]
    return [(name, start, END, place, 0) for name, start, place in zip(names, starts, places)]


def faint(_, x, y):
    return replace(sighting(None, x, y), confidence=0.01)


def pale(_, x, y):
    return sighting("8C", x, y, unchanged=True)


def joker(_, x, y):
    return sighting(None, x, y, joker=True)


def unlike(_, x, y):
    return sighting(None, x, y, whole=False, indices=())


def with_four_indices(name, start, seconds):
    """Uncovered from the right, it shows its face and both indices of that side at once."""

    def at(time, x, y):
        card = sighting(name, x, y)
        (left, top), (right, bottom) = card.indices
        corners = ((right, top), (right, bottom), (left, top), (left, bottom))
        return replace(card, indices=corners[: 2 if time < start + seconds else 4])

    return at


def peeking(name, covered_at):
    """Once it is covered, its index alone suggests a smaller card elsewhere."""

    def at(time, x, y):
        card = sighting(name, x, y)
        left, top = card.quad[0]
        shrunk = tuple((left - (across - left) / 2, top - (down - top) / 2) for across, down in card.quad)
        return card if time < covered_at else replace(card, quad=shrunk, indices=card.indices[:1], whole=False)

    return at


def stain(_, x, y):
    return sighting(None, x, y, whole=False, unchanged=True)


def clutter(_, x, y):
    return sighting(None, x, y, unchanged=True)


def large(_, x, y):
    return sighting(None, x / 2.5, y, whole=False).scaled(2.5)
