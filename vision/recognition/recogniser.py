"""What every recogniser takes and gives."""

import math
from dataclasses import dataclass, field
from typing import Protocol

import cv2
import numpy as np

from fifthcard.core.errors import CardError
from fifthcard.core.letters import LETTERS
from fifthcard.vision.media.arrays import Booleans, Floats, Image
from fifthcard.vision.recognition.inputs import Window
from fifthcard.vision.recognition.sightings import View

_V_RANKS = {"french": 11, "dutch": 12}
_MIRRORED = 2.0  # Log-odds.
_CONTEXT = 3  # Pixels of a focus's mask.


@dataclass(frozen=True)
class DetectorSettings:
    """How hard to look.

    Attributes:
        sides: The long sides, in pixels, at which the detector sees the picture.
        min_score: The lowest detector score that is worth a reading.
        passes: How often a doubtful mark is read, each time from where the last reading said that it is.
        every_mark: Read even those on a card of which two indices leave no doubt.
    """

    sides: tuple[int, ...]
    min_score: float
    passes: int
    every_mark: bool


PHOTO = DetectorSettings((1120, 560, 256, 128), 0.2, 3, every_mark=True)


def frame_settings(card_height: float, longest: int) -> DetectorSettings:
    """The cheapest settings that find cards this tall, or taller, in a video frame with this long side."""
    side = max(448, min(64 * math.ceil(longest / card_height), 1152, round(1.4 * longest)))  # Cards of 64 pixels.
    return DetectorSettings((side, 320, 160) if side > 640 else (side, round(side * 0.357)), 0.28, 2, every_mark=False)


@dataclass(frozen=True)
class Focus:
    """The part of a picture that needs recognising.

    Attributes:
        mask: Is not 0 there. It spans the picture, at a lower resolution.
        elsewhere: The cards that are known to lie outside it.
    """

    mask: Image
    elsewhere: View

    def window(self, width: int, height: int) -> Window:
        """The rows and columns of the picture that hold the mask and what surrounds it."""
        x, y, across, down = cv2.boundingRect(self.mask)
        rows, columns = self.mask.shape
        return (
            slice(max(0, y - _CONTEXT) * height // rows, (y + down + _CONTEXT) * height // rows),
            slice(max(0, x - _CONTEXT) * width // columns, (x + across + _CONTEXT) * width // columns),
        )

    def holds(self, shares: Floats) -> Booleans:
        """For points (n, 2), given as shares of the picture's width and height."""
        x, y = (shares.clip(0, 0.999) * self.mask.shape[::-1]).astype(int).T
        return np.asarray(self.mask[y, x] > 0)

    def mirrored(self) -> Focus:
        return Focus(cv2.flip(self.mask, 1), self.elsewhere)


class Recogniser(Protocol):
    """Finds the cards in a BGR picture. Those outside a focus may be left out."""

    def recognise(
        self, pixels: Image, settings: DetectorSettings, scene: SceneState, focus: Focus | None = None
    ) -> View: ...


@dataclass
class SceneState:
    """What is known about one camera and deck, and is pooled over a picture and over time.

    Attributes:
        letters: The deck's language, if the user has named it.
        mirror: For each glyph lately seen, its evidence, in log-odds, that the picture is mirrored.
        inferred: ``french`` or ``dutch``, if other letters seen have shown what a V would be.
    """

    letters: str | None = None
    mirror: dict[int, float] = field(default_factory=dict)
    inferred: str | None = None

    def __post_init__(self) -> None:
        if self.letters is not None:
            wanted = self.letters.lower()
            self.letters = next((name for name, own in LETTERS.items() if wanted in (name, own.lower())), None)
            if self.letters is None:
                raise CardError(f"letters must be one of {', '.join(LETTERS)}, not {wanted!r}")

    @property
    def mirrored(self) -> bool:
        return sum(self.mirror.values()) > _MIRRORED

    @property
    def v_rank(self) -> int | None:
        return _V_RANKS.get(self.letters or self.inferred or "")
