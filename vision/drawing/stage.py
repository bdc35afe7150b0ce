"""The reveal at centre stage: a large card that arrives face down, and turns over where it hides no other."""

import math
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from fifthcard.core.cards import Card
from fifthcard.vision.drawing.card_pictures import CardPictures
from fifthcard.vision.drawing.room import Box, Room, Seat
from fifthcard.vision.drawing.sprites import GOLD, NIGHT, Sprite, pill
from fifthcard.vision.drawing.turning import TURN, draw_turning, eased
from fifthcard.vision.media.arrays import Colour, Image, resize

_ARRIVAL = 0.35  # Seconds.
_LARGEST, _SMALLEST = 0.66, 0.22  # The card's height, as a share of the picture's shorter side.
_WIDE, _TALL = 0.74, 1.15  # Of the card's height: with its caption.
_GLOW = 0.16  # Card heights.
_CORNER = 0.02  # Card heights from its edge, beyond the reach of its rounded corners.
_LIFTED = 1.15  # A turning card's largest size, over that at rest.
_SHRUNK = 0.6  # The picture's size when it has to make room.


@lru_cache(maxsize=1)
def _glow(height: int, ink: Colour) -> Sprite:
    rim = round(_GLOW * 100)
    mask = cv2.GaussianBlur(np.pad(np.full((100, 71), 150, np.uint8), rim), (0, 0), rim / 2.8)
    return Sprite.of(ink, resize(mask, height * mask.shape[1] / 100, height * len(mask) / 100))


@lru_cache(maxsize=2)
def _picture(pictures: CardPictures, card: Card | None, height: int) -> Image:
    """None stands for the back."""
    return resize(pictures.face(card) if card else pictures.back(), 0.71 * height, height)


@lru_cache(maxsize=1)
def _at_rest(pictures: CardPictures, card: Card | None, height: int, ink: Colour) -> Sprite:
    """A face in its glow, or the back."""
    picture = _picture(pictures, card, height)
    whole = sprite = Sprite.of(cv2.cvtColor(picture, cv2.COLOR_BGRA2BGR), cv2.extractChannel(picture, 3))
    if card:
        glow = _glow(height, ink)
        whole = Sprite(glow.colour.copy(), glow.clear.copy())
        sprite.stamp(whole, whole.size[0] / 2, whole.size[1] / 2, (0.5, 0.5))
    left, top = (math.ceil((outer - inner) / 2 + _CORNER * height) for outer, inner in zip(whole.size, sprite.size))
    return replace(whole, core=((top, whole.size[1] - top), (left, whole.size[0] - left)))


@lru_cache(maxsize=1)
def _sizes(shorter_side: int) -> list[tuple[float, float]]:
    """The boxes that the card and its caption may take, largest first."""
    return [(_WIDE * tall, _TALL * tall) for tall in (np.geomspace(_LARGEST, _SMALLEST, 14) * shorter_side).tolist()]


class Stage:
    """Shows a card while it is wanted, and lets it go when it is not. With ``still``, neither takes any time."""

    def __init__(self, pictures: CardPictures, still: bool) -> None:
        self._pictures, self._still, self._seat = pictures, still, Seat()
        self._presence = self._time = self._turned_at = 0.0
        self._card: Card | None = None
        if not still:
            pictures.back()  # Made before the show, since that takes longer than a frame.

    @property
    def is_up(self) -> bool:
        return self._presence > 0

    def update(self, time: float, wanted: bool, card: Card | None) -> None:
        """``card`` is None while it has to stay face down."""
        step, self._time = 1 if self._still else (time - self._time) / _ARRIVAL, time
        self._presence = min(max(self._presence + (step if wanted else -step), 0), 1)
        if not (wanted or self._presence):
            self._seat, self._card = Seat(), None
        elif wanted and card != self._card:
            self._card, self._turned_at = card, -math.inf if self._still else time + (1 - self._presence) * _ARRIVAL

    def draw(self, pixels: Image, room: Room, caption: str | None = None, ink: Colour = GOLD) -> None:
        """``caption`` stands in for the card's name."""
        height, width = pixels.shape[:2]
        if box := self._seat.find(room, self._time, _sizes(min(width, height)), (width / 2, height / 2)):
            with room.behind_the_cards(pixels, box._replace(width=1.5 * box.width, height=1.4 * box.height)):
                self._draw_in(pixels, box, caption, ink)
        elif self._card:
            self._draw_in(pixels, _make_room(pixels), caption, ink)

    def _draw_in(self, pixels: Image, box: Box, caption: str | None, ink: Colour) -> None:
        height, there, card = round(box.height / _TALL), eased(self._presence), self._card
        x, y = box.x, box.y - (box.height - height) / 2
        progress = (self._time - self._turned_at) / TURN if card else 0
        if there == 1 and (progress >= 1 or not card):
            _at_rest(self._pictures, card, height, ink).stamp(pixels, x, y, (0.5, 0.5))
        else:
            if card and (glow := there * eased(3 * progress - 2)):
                _glow(height, ink).faded(glow).stamp(pixels, x, y, (0.5, 0.5))
            size = height * (0.7 + 0.3 * there)
            back, face = (_picture(self._pictures, side, round(_LIFTED * height)) for side in (None, card))
            quad = Box(x, y, 0.71 * size, size).corners
            draw_turning(pixels, back, face, quad, progress, there)
        if card and progress >= 0.8 and there == 1:
            words = caption or card.name.capitalize()
            size = round(min(0.062 * height, 1.75 * box.width / (len(words) + 3)))
            pill(words, size, ink).stamp(pixels, x, box.y + box.height / 2, (0.5, 1))


def _make_room(pixels: Image) -> Box:
    """Shrink a picture that its cards fill, and give the box that this frees."""
    height, width = pixels.shape[:2]
    small = resize(pixels, _SHRUNK * width, _SHRUNK * height)
    cv2.rectangle(pixels, (0, 0), (width, height), NIGHT, cv2.FILLED)
    spare_x, spare_y = width - small.shape[1], height - len(small)
    left, top = (0, spare_y // 2) if width >= height else (spare_x // 2, spare_y)
    pixels[top : top + len(small), left : left + small.shape[1]] = small
    if width >= height:
        tall = 0.85 * min(height / _TALL, spare_x / _WIDE)
        return Box(width - spare_x / 2, height / 2, _WIDE * tall, _TALL * tall)
    tall = 0.65 * spare_y / _TALL
    return Box(width / 2, 0.65 * spare_y, _WIDE * tall, _TALL * tall)
