"""Measures the light and the softness of a picture at a card, and gives them to a drawn one."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Floats, Image, highlights, resize
from fifthcard.vision.recognition.patches import PATCH, PatchShape, sides
from fifthcard.vision.recognition.sightings import SeenCard

PAPER = 250  # The grey level of a drawn card's paper.
_BORDER = 7  # Patch pixels within which a back's white border is at its brightest.
_UNEVEN = 0.14  # The most by which the light at a side may differ from that on the whole card, and that from the next.
_WARP_BLUR = 0.62  # Pixels that straightening adds to an edge's blur, as drawing does.
_SOFTEST = 0.012  # Card heights.


@dataclass(frozen=True)
class Light:
    """How the camera shows a card.

    Attributes:
        paper: (2, 2, 3): the BGR of white paper at its corners.
        ink: The grey level of black ink.
        blur: The standard deviation of the blur, in pixels.
    """

    paper: Floats
    ink: float
    blur: float

    @property
    def white(self) -> Floats:
        return np.asarray(self.paper.mean((0, 1)))

    def cast_on(self, card: Image, height: float) -> Image:
        """A BGRA card as the camera would show it, so many pixels tall."""
        card = resize(card, height * card.shape[1] / len(card), height)
        gains = cv2.resize(((self.paper - self.ink) / PAPER).astype(np.float32), card.shape[1::-1])
        lit = cv2.convertScaleAbs(card[..., :3] * gains + self.ink)
        return cv2.merge([cv2.GaussianBlur(lit, (0, 0), self.blur) if self.blur > 0.2 else lit, card[..., 3]])


def light_on(pixels: Image, back: SeenCard, faces: Sequence[SeenCard]) -> Light:
    """From the back's own border if that is white, from the nearest face, and failing both from the whole picture."""
    card, scene = PATCH.card(PATCH.cut(pixels, back.quad)), highlights(pixels)
    nearest = sorted((face for face in faces if face.whole), key=back.distance)[:3]
    patches = [PATCH.card(PATCH.cut(pixels, face.quad)) for face in nearest]
    papers = [np.median(np.concatenate([strip[3] for strip in sides(patch, 4)]), 0) for patch in patches]
    papers = [paper + 1 for paper in papers if paper.mean() > 0.4 * scene.mean()]
    white = papers[0] if papers else 0.9 * scene + 1
    if (paper := _border(card, white)) is None:
        paper = np.tile(white, (2, 2, 1))
    elif papers:  # A narrow border takes on some of the pattern's colour, and of the table's.
        shares = paper[..., 1:2] / white[1]
        paper = white * shares / shares.mean() * np.clip(shares.mean(), 1 - _UNEVEN, 1 + _UNEVEN / 2)
    darkest = min(float(np.percentile(patch[::2, ::2].max(2), 1)) for patch in [card, *patches])
    return Light(paper, min(0.7 * darkest, 0.2 * float(paper.mean())), _blur(pixels, back))


def _border(card: Image, white: Floats) -> Floats | None:
    """The colours at a back's corners, if its border is white."""
    profiles = [np.median(strip[:, ::4], 1) for strip in sides(card, _BORDER)]
    colours = np.array([profile[profile.min(1).argmax()] for profile in profiles]) + 1
    usual = np.median(colours, 0)
    shares = usual / white
    if shares.min() < max(0.62, 0.75 * shares.max()) or usual.mean() < 0.85 * np.percentile(card.mean(2), 95):
        return None
    top, bottom, left, right = np.clip(colours.mean(1) / usual.mean(), 1 - _UNEVEN, 1 + _UNEVEN)
    return np.asarray(np.outer([top, bottom], [left, right])[..., None] * usual)


def _blur(pixels: Image, back: SeenCard) -> float:
    """From how steeply the strongest edge at the card's rim rises."""
    height = round(back.height)
    shape = PatchShape(round(0.7 * height), height, max(4, height // 25))
    grey = cv2.cvtColor(shape.cut(pixels, back.quad), cv2.COLOR_BGR2GRAY)
    rim = np.concatenate(
        [strip[:, 2 * shape.margin : -2 * shape.margin : 3] for strip in sides(grey, 3 * shape.margin)], 1
    )
    rises = np.ptp(rim, axis=0) / np.maximum(np.abs(np.diff(rim.astype(int), axis=0)).max(0), 1)
    sigma = float(np.percentile(rises, 35)) / np.sqrt(2 * np.pi)
    return min(float(np.sqrt(max(sigma**2 - _WARP_BLUR**2, 0))), _SOFTEST * height)
