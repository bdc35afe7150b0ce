"""Small pictures with transparency, made once and stamped onto many frames."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
from PIL import ImageFont

from fifthcard.core.cards import Card
from fifthcard.vision.drawing.faces import rounded
from fifthcard.vision.drawing.house_deck import house_design, house_face
from fifthcard.vision.media.arrays import Colour, Image, resize

NIGHT: Colour = (30, 20, 17)
IVORY: Colour = (240, 246, 248)
MUTED: Colour = (180, 165, 158)
GOLD: Colour = (90, 195, 240)
GREEN: Colour = (140, 215, 110)
AMBER: Colour = (60, 140, 255)
_Span = tuple[int, int]


@dataclass(frozen=True)
class Sprite:
    """BGR ``colour``, already multiplied by its opacity, and the ``clear`` share of each channel, from 0 to 255.

    Attributes:
        core: The rows and columns of a part that is known to be opaque.
    """

    colour: Image
    clear: Image
    core: tuple[_Span, _Span] | None = None

    @classmethod
    def of(cls, ink: Image | Colour, alpha: Image) -> Sprite:
        opacity = cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR)
        flat = cv2.merge([np.full_like(alpha, level) for level in ink]) if isinstance(ink, tuple) else ink
        return cls(cv2.multiply(flat, opacity, scale=1 / 255), 255 - opacity)

    @cached_property
    def size(self) -> tuple[int, int]:
        return self.colour.shape[1], self.colour.shape[0]

    @cached_property
    def _parts(self) -> list[tuple[_Span, _Span, bool]]:
        """The rows and columns of each part, and whether it is opaque. Copying is far quicker than blending."""
        width, height = self.size
        if self.core is None:
            return [((0, height), (0, width), False)]
        (top, bottom), (left, right) = rows, columns = self.core
        ends = [(span, (0, width), False) for span in ((0, top), (bottom, height))]
        return [(rows, columns, True), *ends, *((rows, span, False) for span in ((0, left), (right, width)))]

    def resized(self, width: float, height: float) -> Sprite:
        return Sprite(resize(self.colour, width, height), resize(self.clear, width, height))

    def faded(self, opacity: float) -> Sprite:
        if opacity >= 1:
            return self
        colour, clear = (cv2.convertScaleAbs(part, alpha=opacity) for part in (self.colour, 255 - self.clear))
        return Sprite(colour, 255 - clear)

    def stamp(self, target: Image | Sprite, x: float, y: float, anchor: tuple[float, float] = (0, 0)) -> None:
        """Draw onto a BGR picture or another sprite. ``anchor`` is the point put at (x, y), in shares of the size."""
        canvas = target.colour if isinstance(target, Sprite) else target
        left, top = round(x - anchor[0] * self.size[0]), round(y - anchor[1] * self.size[1])
        for rows, columns, opaque in self._parts:
            x0, y0 = max(left + columns[0], 0), max(top + rows[0], 0)
            x1, y1 = min(left + columns[1], canvas.shape[1]), min(top + rows[1], canvas.shape[0])
            if x0 >= x1 or y0 >= y1:
                continue
            here, there = np.s_[y0 - top : y1 - top, x0 - left : x1 - left], np.s_[y0:y1, x0:x1]
            if opaque:
                canvas[there] = self.colour[here]
            else:
                cv2.add(cv2.multiply(canvas[there], self.clear[here], scale=1 / 255), self.colour[here], canvas[there])
            if isinstance(target, Sprite):
                target.clear[there] = cv2.multiply(target.clear[there], self.clear[here], scale=1 / 255)


class Placed(NamedTuple):
    """A sprite, and where in a picture it goes."""

    sprite: Sprite
    left: int
    top: int

    def stamp(self, pixels: Image) -> None:
        self.sprite.stamp(pixels, self.left, self.top)


def plate(width: float, height: float, radius: float, ink: Colour = NIGHT, opacity: float = 0.84) -> Sprite:
    mask = rounded(max(1, round(width)), max(1, round(height)), round(radius))
    return Sprite.of(ink, cv2.convertScaleAbs(mask, alpha=opacity))


@lru_cache(maxsize=256)
def text(words: str, size: int, ink: Colour = IVORY) -> Sprite:
    """One line of text, ``size`` pixels to the em, with its capitals centred on the sprite's middle."""
    font = ImageFont.load_default(max(size, 7))
    mask = PIL.Image.new("L", (int(font.getlength(words)) + 2, round(max(size, 7) * 1.3)))
    PIL.ImageDraw.Draw(mask).text((1, max(size, 7)), words, 255, font, "ls", stroke_width=size / 70)
    return Sprite.of(ink, np.asarray(mask))


@lru_cache(maxsize=64)
def pill(words: str, size: int, ink: Colour = IVORY) -> Sprite:
    line = text(words, size, ink)
    base = plate(line.size[0] + 1.3 * size, 1.8 * size, size)
    line.stamp(base, base.size[0] / 2, base.size[1] / 2, (0.5, 0.5))
    return base


@lru_cache(maxsize=128)
def name_tag(card: Card, size: int, number: int | None = None) -> Sprite:
    """A card's rank and pip on a pale tag, after its slot's number if it has one."""
    design = house_design()
    ink, mask = design.inks[card.suit], design.pips[card.suit]
    rank = text(card.numeral, size, ink)
    pip = Sprite.of(ink, resize(mask, 0.8 * size * mask.shape[1] / mask.shape[0], 0.8 * size))
    start, height = size * (1.6 if number else 0.5), size * 1.5
    tag = plate(start + rank.size[0] + pip.size[0] + 0.6 * size, height, size, IVORY, 0.97)
    rank.stamp(tag, start, height / 2, (0, 0.5))
    pip.stamp(tag, start + rank.size[0] + 0.08 * size, height / 2, (0, 0.5))
    if number:
        plate(1.2 * size, 1.2 * size, size, GOLD, 1).stamp(tag, height / 2, height / 2, (0.5, 0.5))
        text(str(number), round(0.85 * size), NIGHT).stamp(tag, height / 2, height / 2, (0.5, 0.5))
    return tag


@lru_cache(maxsize=32)
def playing_card(card: Card, height: int) -> Sprite:
    pixels = house_face(card, max(2 * height, 300)).pixels
    return Sprite.of(pixels[..., :3].copy(), pixels[..., 3].copy()).resized(height * 0.71, height)
