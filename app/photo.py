"""What ``fifthcard.read`` gives: a reading that also has arrays, and shows itself in a notebook."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from fifthcard.core.cards import DECK
from fifthcard.own_deck import OwnDeck
from fifthcard.vision.drawing.overlay import draw_reading
from fifthcard.vision.media.arrays import Image, resize
from fifthcard.vision.media.pictures import jpeg
from fifthcard.vision.trick import reading

_PREVIEW = 960  # Pixels along the long side.


@dataclass(frozen=True)
class Reading(reading.Reading):
    """What a photo shows. The rows of its arrays are those of ``cards``."""

    _preview: tuple[Image, float, str] = field(kw_only=True, repr=False, compare=False)

    @classmethod
    def of(cls, found: reading.Reading, pixels: Image, scale: float, convention: str) -> Reading:
        """``found`` is in ``pixels``, each of which spans ``scale`` of the photo's own."""
        shrink = min(1, _PREVIEW / max(pixels.shape[:2]))
        small = np.array(resize(pixels, shrink * pixels.shape[1], shrink * len(pixels)))
        in_the_photo = found.with_each(lambda card: card.scaled(scale))
        return cls(**vars(in_the_photo), _preview=(small, shrink / scale, convention))

    @property
    def boxes(self) -> NDArray[np.float32]:
        """(n, 4): left, top, right and bottom."""
        quads = np.array([seen.quad for seen in self.seen if seen.card], np.float32).reshape(-1, 4, 2)
        return np.concatenate([quads.min(1), quads.max(1)], 1)

    @property
    def classes(self) -> NDArray[np.int64]:
        """(n,): places in ``fifthcard.DECK``."""
        return np.array([DECK.index(card) for card in self.cards], np.int64)

    @property
    def confidences(self) -> NDArray[np.float32]:
        return np.array([seen.confidence for seen in self.seen if seen.card], np.float32)

    def _repr_jpeg_(self) -> bytes:
        small, shrink, convention = self._preview
        scaled = self.with_each(lambda card: card.scaled(shrink))
        draw_reading(pixels := small.copy(), scaled, convention, OwnDeck().pictures())
        return jpeg(pixels, 88)
