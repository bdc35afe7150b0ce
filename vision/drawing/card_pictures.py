"""The pictures that a reveal shows: the performer's own cards where there are any, and otherwise the project's."""

from collections.abc import Callable
from functools import lru_cache

from fifthcard.core.cards import Card
from fifthcard.vision.drawing.faces import cut_to_shape
from fifthcard.vision.drawing.house_deck import house_back, house_face
from fifthcard.vision.media.arrays import Image

_HEIGHT = 900


class CardPictures:
    """Gives BGRA pictures.

    Args:
        own: Gives the performer's BGR picture of a card, or of the back for None, if there is one.
    """

    def __init__(self, own: Callable[[Card | None], Image | None] = lambda _: None) -> None:
        self._own, self._picture = own, lru_cache(4)(self._make)

    def _make(self, card: Card | None) -> Image:
        if (picture := self._own(card)) is not None:
            return cut_to_shape(picture)
        return (house_face(card, _HEIGHT) if card else house_back(_HEIGHT)).pixels

    def face(self, card: Card) -> Image:
        return self._picture(card)

    def back(self) -> Image:
        return self._picture(None)
