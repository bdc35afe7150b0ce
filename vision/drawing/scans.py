"""Takes straightened, evenly lit pictures of the cards in view, for the performer's own deck."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from fifthcard.core.cards import Card
from fifthcard.vision.drawing.lighting import PAPER, light_on
from fifthcard.vision.media.arrays import Floats, Image, resize
from fifthcard.vision.recognition.backs import is_a_deck
from fifthcard.vision.recognition.edges import fitted, fitted_from_afar
from fifthcard.vision.recognition.occlusion import fingers_on, without_fingers
from fifthcard.vision.recognition.patches import PATCH, PatchShape, sides, upright
from fifthcard.vision.recognition.recogniser import Recogniser, SceneState, frame_settings
from fifthcard.vision.recognition.sightings import SeenCard, View

_SCAN = PatchShape(500, 704, -4)  # The margin trims the rim, where the table may show.
_SURE = 0.97
_SMALLEST = 90  # Pixels of card height.
_OVERLAP = 0.01  # The share of a card that another may seem to cover, outlines being inexact.
_MOST_FINGERS = 0.15  # The share of a card under fingers at which its picture is worthless.
_MOST_TABLE = 0.15  # The same for its rim, where that differs from the paper by so many grey levels:
_OTHER_COLOUR = 50
_LEAST_PAPER = 0.2  # The share of a card from which the light on it can be told.
_MAT = 100  # Pixels around a picture when it is read again.


@dataclass(frozen=True)
class Scan:
    """A BGR picture of a card's face, or of the back if ``card`` is None. Its ``quality`` is from 0 to about 1."""

    card: Card | None
    picture: Image
    quality: float

    def reads_as_its_card(self, recogniser: Recogniser, letters: str | None) -> bool:
        """A picture under the wrong name would be a wrong reveal, so each is read again as it will be shown."""
        matted = cv2.copyMakeBorder(self.picture, _MAT, _MAT, _MAT, _MAT, cv2.BORDER_CONSTANT, value=(90, 90, 90))
        view = recogniser.recognise(matted, frame_settings(len(self.picture), len(matted)), SceneState(letters))
        if self.card is None:
            return bool(view.backs) and not view.cards
        return [seen.card or seen.ambiguous for seen in view.cards] in ([self.card], [True]) and not view.mirrored


def scans_in(pixels: Image, view: View) -> Iterator[Scan]:
    """One for each card that is surely named, or face down, and wholly in view."""
    faces = [fitted(pixels, seen) for seen in view.cards]
    backs = [fitted(pixels, seen) for seen in view.backs]
    sure = [seen for seen in faces if seen.card and seen.confidence >= _SURE and len(seen.indices) > 1]
    for seen in (*sure, *(back for back in backs if not is_a_deck(pixels, back, faces + backs))):
        if seen.height >= _SMALLEST and _lies_clear(seen, [*faces, *backs], pixels):
            yield _scan(pixels, fitted_from_afar(pixels, seen) if seen.card else seen, sure, view.mirrored)


def _lies_clear(seen: SeenCard, cards: list[SeenCard], pixels: Image) -> bool:
    quad = np.array(seen.quad, np.float32)
    others = (np.array(other.quad, np.float32) for other in cards if other is not seen)
    shared = sum(cv2.intersectConvexConvex(quad, other)[0] for other in others)
    rim = _OVERLAP * seen.height
    in_frame = (quad > -rim).all() and (quad < np.add(pixels.shape[1::-1], rim)).all()
    return bool(in_frame) and shared < _OVERLAP * cv2.contourArea(quad)


def _scan(pixels: Image, seen: SeenCard, faces: list[SeenCard], mirrored: bool) -> Scan:
    quad, light = upright(np.array(seen.quad)), light_on(pixels, seen, faces)
    fingers = fingers_on(PATCH.cut(pixels, quad), light.white)
    picture = _SCAN.cut(pixels, quad)
    picture = _evenly_lit(picture, light.white) if seen.card else cv2.transform(picture, np.diag(PAPER / light.white))
    picture = without_fingers(picture, fingers)
    flaws = cv2.mean(fingers)[0] / 255 / _MOST_FINGERS + (_table_at_the_rim(picture) / _MOST_TABLE if seen.card else 0)
    quality = _sharpness(picture) * max(0, 1 - flaws)
    return Scan(seen.card, cv2.flip(picture, 1) if mirrored else picture, quality)


def _evenly_lit(picture: Image, white: Floats) -> Image:
    """Divide by a plane fitted to the white paper or, on a dark card, by the colour of white."""
    small = resize(picture, 36, 50).astype(np.float32)
    x, y = np.meshgrid(np.linspace(-1, 1, 36), np.linspace(-1, 1, 50))
    terms, light = np.stack([x**0, x, y, x * y], 2), np.ones_like(small) * white
    for share in (0.5, 0.75, 0.88, 0.92):
        paper = (small > share * light).all(2)
        if paper.mean() < _LEAST_PAPER:
            break
        light = terms @ np.linalg.lstsq(terms[paper], small[paper])[0]
    gains = cv2.resize((PAPER / np.maximum(light, white / 2)).astype(np.float32), picture.shape[1::-1])
    lit: Image = picture * gains
    return cv2.convertScaleAbs(lit)


def _table_at_the_rim(picture: Image) -> float:
    """The share of the rim that is not the card's paper, as when the outline is off or something lies over it."""
    rim = np.concatenate([strip[2, 40:-40] for strip in sides(picture, 3)])
    return float(np.mean(np.abs(rim - np.median(rim, 0)).max(1) > _OTHER_COLOUR))


def _sharpness(picture: Image) -> float:
    """How steep its steepest edges are, for its contrast, in the direction in which they are least so."""
    grey = cv2.GaussianBlur(cv2.extractChannel(picture, 1), (3, 3), 0).astype(np.int16)
    steepest = min(np.percentile(np.abs(np.diff(grey, axis=axis))[::2, ::2], 99.7) for axis in (0, 1))
    return float(2 * steepest / max(np.ptp(np.percentile(grey[::4, ::4], (0.5, 99.5))), 1))
