"""Masks of rank glyphs and suit pips: drawn from strokes and curves."""

from dataclasses import dataclass

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Floats, Image, trim

_HEIGHT = 96
_Stroke = list[tuple[float, float]]


@dataclass(frozen=True)
class Pen:
    """How stroke glyphs are drawn. Lengths are shares of the glyph's height.

    Attributes:
        serif: Half the length of a slab serif; 0 for none.
        roundness: 1 for elliptical bowls, less for squarer ones.
        variant: Bit flags that pick between the common forms of 3, 4, 6, 7, 8, 10 and Q.
    """

    weight: float = 0.14
    width: float = 0.52
    serif: float = 0.11
    roundness: float = 0.85
    variant: int = 0


def _strokes(glyph: str, pen: Pen) -> list[_Stroke]:
    """The centre lines of a glyph in a unit box."""
    serif = pen.serif / pen.width
    round_three, open_four, barred_seven, flagged_ten, side_tail, straight_six, even_eight, short_tail = (
        pen.variant >> bit & 1 for bit in range(8)
    )

    def arc(x: float, y: float, rx: float, ry: float, start: float, end: float) -> _Stroke:
        turn = np.radians(np.linspace(start, end, 28))
        cos, sin = (np.sign(wave) * np.abs(wave) ** pen.roundness for wave in (np.cos(turn), np.sin(turn)))
        return list(zip(x + rx * cos, y + ry * sin))

    def feet(*points: tuple[float, float]) -> list[_Stroke]:
        return [[(x - serif, y), (x + serif, y)] for x, y in points]

    def bowl(top: float, bottom: float, right: float) -> _Stroke:
        return [(0.1, top), *arc(0.5, (top + bottom) / 2, right - 0.5, (bottom - top) / 2, -90, 90), (0.1, bottom)]

    stem = [[(0.1, 0.0), (0.1, 1.0)], *feet((0.1, 0), (0.1, 1))]
    belly = arc(0.5, 0.68, 0.5, 0.32, -115, 160)
    tick = pen.serif * 1.3
    match glyph:
        case "A":
            return [[(0, 1), (0.5, 0), (1, 1)], [(0.17, 0.7), (0.83, 0.7)], *feet((0, 1), (1, 1))]
        case "1":
            return [[(0.2, 0.18), (0.5, 0), (0.5, 1)], *feet((0.45, 1), (0.55, 1))]
        case "2":
            return [[*arc(0.5, 0.26, 0.48, 0.26, 175, 395), (0, 1), (1, 1), (1, 1 - tick)]]
        case "3" if round_three:
            return [arc(0.48, 0.23, 0.45, 0.23, 195, 450), arc(0.5, 0.73, 0.5, 0.27, -100, 165)]
        case "3" if even_eight:
            return [[(0.03, tick), (0.03, 0), (0.95, 0), (0.36, 0.42), *arc(0.5, 0.7, 0.5, 0.3, -100, 175)]]
        case "3":
            return [[(0.03, tick), (0.03, 0), (0.95, 0), *belly]]
        case "4" if open_four and not serif:
            return [[(0.4, 0), (-0.05, 0.72), (1.1, 0.72)], [(0.8, 0.35), (0.8, 1)]]
        case "4":
            return [[(0.78, 1), (0.78, 0), (-0.08, 0.7), (1.1, 0.7)], *feet((0.78, 1))]
        case "5":
            return [[(0.92, 0), (0.1, 0), *arc(0.5, 0.67, 0.5, 0.33, -145, 160)]]
        case "6" | "9":
            hook = [(0.72, 0), (0.06, 0.54)] if straight_six else [*arc(0.55, 0.4, 0.55, 0.4, -55, -180), (0, 0.68)]
            six = [hook, arc(0.5, 0.69, 0.5, 0.31, 0, 360)]
            return six if glyph == "6" else [[(1 - x, 1 - y) for x, y in stroke] for stroke in six]
        case "7":
            seven = [[(0, tick), (0, 0), (1, 0), (0.58, 0.52), (0.38, 1)]]
            return [*seven, [(0.3, 0.52), (0.85, 0.52)]] if barred_seven and open_four and not serif else seven
        case "8" if even_eight:
            return [arc(0.5, 0.245, 0.49, 0.245, 0, 360), arc(0.5, 0.745, 0.5, 0.255, 0, 360)]
        case "8":
            return [arc(0.5, 0.23, 0.43, 0.23, 0, 360), arc(0.5, 0.73, 0.5, 0.27, 0, 360)]
        case "T":
            bar = -0.02 - pen.weight * 1.55 / pen.width
            flag = [[(bar - 0.2, 0.14), (bar, 0)]] if flagged_ten and side_tail else []
            return [[(bar, 0), (bar, 1)], *flag, arc(0.38, 0.5, 0.38, 0.5, 0, 360)]
        case "J":
            return [[(0.8, 0), *arc(0.4, 0.74, 0.4, 0.26, 0, 185)], *feet((0.8, 0))]
        case "Q" if short_tail and side_tail:
            return [arc(0.5, 0.46, 0.5, 0.46, 0, 360), [(0.45, 0.78), (0.65, 1.05), (1, 1.05)]]
        case "Q":
            tail = [(0, 0.72), (0.4, 0.68), (0.85, 1.02), (1.15, 1)] if side_tail else [(0.5, 0.68), (1.08, 1.06)]
            return [arc(0.5, 0.48, 0.5, 0.48, 0, 360), tail]
        case "K":
            return [*stem, [(0.92, 0), (0.1, 0.6)], [(0.42, 0.4), (0.97, 1)], *feet((0.92, 0), (0.97, 1))]
        case "B":
            return [*stem, bowl(0, 0.47, 0.93), bowl(0.47, 1, 1)]
        case "D":
            return [*stem, bowl(0, 1, 1.05)]
        case "R":
            return [*stem, bowl(0, 0.52, 0.95), [(0.52, 0.52), (0.97, 1)], *feet((0.97, 1))]
        case "H":
            return [*stem, [(0.1, 0.5), (0.95, 0.5)], [(0.95, 0), (0.95, 1)], *feet((0.95, 0), (0.95, 1))]
        case "Т":
            return [[(-0.05, tick), (-0.05, 0), (1.05, 0), (1.05, tick)], [(0.5, 0), (0.5, 1)], *feet((0.5, 1))]
        case "Д":
            roof = [(0.5, 0)] if open_four and barred_seven else [(0.24, 0.55), (0.3, 0), (0.88, 0)]
            return [[(0.08, 0.86), *roof, (0.88, 0.86)], [(-0.05, 1.05), (-0.05, 0.86), (1.05, 0.86), (1.05, 1.05)]]
        case "V":
            return [[(0, 0), (0.5, 1), (1, 0)], *feet((0, 0), (1, 0))]
        case _:
            return [[(-0.2, 0), (0.15, 1), (0.5, 0.1), (0.85, 1), (1.2, 0)], *feet((-0.2, 0), (1.2, 0))]


def stroke_glyph(glyph: str, pen: Pen) -> Image:
    """The mask of one of ``GLYPHS``, cut to its ink."""
    mask = np.zeros((2 * _HEIGHT, 3 * _HEIGHT), np.uint8)
    scale, origin = np.array([pen.width, 1]) * _HEIGHT, (_HEIGHT, _HEIGHT / 2)
    lines = [((np.array(stroke) * scale + origin) * 8).astype(np.int32) for stroke in _strokes(glyph, pen)]
    cv2.polylines(mask, lines, False, 255, round(pen.weight * _HEIGHT), cv2.LINE_AA, 3)
    return trim(mask)


def bezier(*points: tuple[float, float]) -> Floats:
    """Points (20, 2) along a cubic curve."""
    t = np.linspace(0, 1, 20)[:, None]
    a, b, c, d = np.array(points)
    return np.asarray((1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d)


def curve_pip(suit: str, plump: float = 0.5, foot: float = 0.5, height: int = _HEIGHT) -> Image:
    """The mask of a suit pip. ``plump`` and ``foot``, from 0 to 1, vary its body and its stem."""
    heart = np.concatenate(
        [
            bezier((0, 0.2 + 0.08 * foot), (0.06, -0.08), (0.47, -0.08), (0.47, 0.28)),
            bezier((0.47, 0.28), (0.47, 0.5), (0.08 + 0.12 * plump, 0.72), (0, 1)),
        ]
    )
    base = 0.1 + 0.13 * foot
    stem = np.concatenate([[(0, 0.4)], bezier((0.025, 0.5), (0.03, 0.8), (0.05, 0.93), (base, 1)), [(0, 1)]])
    if suit == "H":
        halves = [heart]
    elif suit == "S":
        halves = [heart * (0.92, -0.82) + (0, 0.82), stem]
    elif suit == "D":
        dent = 0.045 * (1 - plump)
        side = bezier((0, 0), (0.13 - dent, 0.17 + dent), (0.26 - dent, 0.33 + dent), (0.39, 0.5))
        halves = [np.concatenate([side, side[::-1] * (1, -1) + (0, 1)])]
    else:
        radius, turn = 0.195 + 0.045 * plump, np.linspace(0, 2 * np.pi, 40)
        leaf = radius * np.stack([np.cos(turn), np.sin(turn)], 1)
        hub = np.array([(0, 0.3), (0.07, 0.3), (0.05, 0.48), (0.25, 0.5), (0.25, 0.64), (0, 0.6)])
        halves = [np.add(leaf, (0, radius)), np.add(leaf, (0.485 - radius, 0.585)), hub, stem]
    mask = np.zeros((height + 8, height + 8), np.uint8)
    for half in halves:
        for side_sign in (1, -1):
            outline = (half * (side_sign, 1) + (0.5, 0)) * height + 4
            cv2.fillPoly(mask, [(outline * 8).astype(np.int32)], 255, cv2.LINE_AA, 3)
    return trim(mask)
