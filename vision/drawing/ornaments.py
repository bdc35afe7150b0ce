"""The masks that decorate the project's own deck: court letters, their crowns, and engraved rosettes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import cv2
import numpy as np

from fifthcard.vision.drawing.glyphs import bezier
from fifthcard.vision.media.arrays import Floats, Image, rectangle, trim

_UNIT = 400  # Pixels to a letter's height, or to a crown's width.
_HAIRLINE = 0.028
_Shape = Floats | Sequence[tuple[float, float]]


def _filled(shapes: Iterable[_Shape], holes: Iterable[_Shape] = (), over: Iterable[_Shape] = ()) -> Image:
    mask = np.zeros((2 * _UNIT, 2 * _UNIT), np.uint8)
    for group, ink in ((shapes, 255), (holes, 0), (over, 255)):
        for shape in group:
            cv2.fillPoly(mask, [((np.array(shape) + 0.6) * _UNIT * 8).astype(np.int32)], ink, cv2.LINE_AA, 3)
    return trim(mask)


def _ellipse(x: float, y: float, across: float, down: float = 0) -> Floats:
    turns = np.linspace(0, 2 * np.pi, 90)
    return np.stack([x + across * np.cos(turns), y + (down or across) * np.sin(turns)], 1)


def _serif(left: float, right: float, y: float) -> Floats:
    """The bracketed serif of a stem that spans ``left`` to ``right``, at the letter's top (0) or foot (1)."""
    inwards, reach = 1 - 2 * y, 0.13
    bracket = bezier((reach, _HAIRLINE), (0.03, _HAIRLINE), (0, 0.04), (0, 0.13))
    side = np.concatenate([[(reach, 0)], bracket]) * (1, inwards)
    return np.concatenate([side + np.array([right, y]), side[::-1] * (-1, 1) + (left, y)])


def court_letter(rank: int) -> Image:
    """J, Q or K, with heavy stems and hairline serifs."""
    if rank == 11:
        hook = [bezier((0.55, 0.68), (0.55, 1.1), (0.02, 1.1), (0.01, 0.8))]
        hook.append(bezier((0.05, 0.8), (0.06, 1.04), (0.38, 1.06), (0.38, 0.76)))
        stem = np.concatenate([[(0.55, 0)], *hook, [(0.38, 0)]])
        return _filled([stem, _serif(0.38, 0.55, 0), _ellipse(0.1, 0.79, 0.092)])
    if rank == 12:
        tail = [bezier((0.2, 0.9), (0.55, 0.72), (0.72, 1.24), (1.04, 1.04))]
        tail.append(bezier((1.05, 1.06), (0.66, 1.42), (0.55, 0.84), (0.22, 0.92)))
        return _filled([_ellipse(0.45, 0.5, 0.46, 0.51)], [_ellipse(0.45, 0.5, 0.275, 0.478)], [np.concatenate(tail)])
    arm, leg = (
        [(0.28, 0.58), (0.76, 0.01), (0.805, 0.01), (0.28, 0.635)],
        [(0.39, 0.48), (0.5, 0.35), (0.93, 1), (0.73, 1)],
    )
    serifs = [
        _serif(0.13, 0.3, 0),
        _serif(0.13, 0.3, 1),
        rectangle(0.6, 0, 0.93, _HAIRLINE),
        rectangle(0.58, 1 - _HAIRLINE, 1.02, 1),
    ]
    return _filled([rectangle(0.13, 0, 0.3, 1), arm, leg, *serifs])


def _petal(degrees: float, length: float, width: float) -> Floats:
    side = bezier((0, 0), (0.2 * width, -0.35 * length), (1.5 * width, -0.7 * length), (0, -length))
    turned = (np.concatenate([side, side[::-1] * (-1, 1)]) @ (1, 1j)) * np.exp(1j * np.radians(degrees))
    return np.stack([turned.real, turned.imag], 1)


def crown(rank: int) -> Image:
    """A plume for the jack, a tiara of pearls for the queen, and a pointed crown for the king."""
    if rank == 11:
        petals = [_petal(0, 0.6, 0.13), *(_petal(way * 38, 0.47, 0.1) for way in (-1, 1))]
        petals += [_petal(way * 74, 0.38, 0.08) for way in (-1, 1)]
        return _filled([*petals, _ellipse(0, 0, 0.055)], [_ellipse(0, 0, 0.085)], [_ellipse(0, 0, 0.055)])
    xs = np.linspace(-0.48, 0.48, 7 if rank == 12 else 5)
    tips = [(x, -0.5 + (0.95 if rank == 12 else 0.4) * x * x) for x in xs.tolist()]
    scallops = [
        bezier(left, (0.8 * left[0] + 0.04, -0.04), (0.8 * right[0] - 0.04, -0.04), right)
        for left, right in pairwise(tips)
    ]
    shapes = [np.concatenate([[(-0.36, 0)], *scallops, [(0.36, 0)]]), rectangle(-0.37, 0.03, 0.37, 0.11)]
    shapes += [_ellipse(x, y - 0.02, 0.045) for x, y in tips]
    if rank == 13:
        shapes += [rectangle(-0.017, -0.6, 0.017, -0.5)]
    return _filled(shapes, [_ellipse(x, 0.07, 0.02) for x in np.linspace(-0.28, 0.28, 5).tolist()])


def rosette(inner: float = 0.72, lobes: int = 18, strands: int = 5) -> Image:
    """A ring of interwoven waves, as on a banknote. ``inner`` is its hole's share of the diameter."""
    drawn = 2 * _UNIT
    mask, turns = np.zeros((drawn, drawn), np.uint8), np.linspace(0, 2 * np.pi, 720)
    waves = [np.sin(lobes * turns + 2 * np.pi * strand / strands) for strand in range(strands)]
    radii = [(1 + inner) / 2 + 0.42 * (1 - inner) * wave for wave in waves] + [0 * turns + 1, 0 * turns + inner]
    for radius in radii:
        points = 0.5 + 0.49 * radius[:, None] * np.stack([np.sin(turns), np.cos(turns)], 1)
        cv2.polylines(mask, [(points * drawn * 8).astype(np.int32)], True, 255, drawn // 330, cv2.LINE_AA, 3)
    return mask
