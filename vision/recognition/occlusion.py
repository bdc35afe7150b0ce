"""Finds what lies in front of a card: fingers by their colour, and anything at all once the bare card is known."""

from collections.abc import Sequence

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Booleans, Floats, Image
from fifthcard.vision.recognition.patches import PATCH, sides

_FLOOR = 14  # Grey levels that are added before taking logs, so that noise in the dark is no change of colour.
_OTHER_HUE, _BRIGHTER, _SHADOW = 0.11, 0.22, -0.75  # Logs of ratios. Between the last two, only the light has changed.
_PATTERNED, _SMOOTH = 0.07, 0.3  # The contrast of a pattern, and the share of it that a finger in front leaves.
_SKIN = np.array([(0.07, 0.75), (-0.1, 0.6)])  # The logs of red over green and of green over blue, in white light.
_SAME_COLOUR = 0.16
_SPECK = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
_RIM = 4  # Patch pixels.
_LOGS = np.log(np.arange(256, dtype=np.float32) + _FLOOR)
_THIRDS = np.full((1, 3), 1 / 3)


class Appearance:
    """A picture's colours as logs, without its fine pattern, and the contrast of that pattern."""

    def __init__(self, pixels: Image) -> None:
        self.colours = cv2.LUT(cv2.blur(pixels, (3, 3)), _LOGS)
        grey = cv2.transform(cv2.LUT(pixels, _LOGS), _THIRDS)
        self.pattern = cv2.blur(cv2.absdiff(grey, cv2.blur(grey, (5, 5))), (5, 5))

    def against(self, bare: Appearance, covered: Image | None = None) -> tuple[Booleans, Floats, Floats]:
        """Where it shows something else; and the logs of the change in light, on the whole and at each pixel.

        Args:
            covered: The mask of what is best left out in judging the light.
        """
        change = np.asarray(self.colours - bare.colours)
        samples = change[::6, ::6].reshape(-1, 3)
        overall = np.median(samples if covered is None else samples[covered[::6, ::6].ravel() == 0], 0)
        change = np.asarray(cv2.blur(change - overall, (3, 3)))
        light: Floats = np.asarray(cv2.transform(change, _THIRDS))
        hue = np.maximum(np.abs(change[..., 0] - light), np.abs(change[..., 2] - light))
        sharpness = min(1.0, cv2.mean(self.pattern)[0] / (cv2.mean(bare.pattern)[0] + 1e-6))
        smoothed = (bare.pattern > _PATTERNED) & (self.pattern < _SMOOTH * sharpness * bare.pattern)
        return (hue > _OTHER_HUE) | (light > _BRIGHTER) | (light < _SHADOW) | smoothed, overall, light

    def likeness(self, bare: Appearance, covered: Image) -> float:
        """The correlation of their uncovered parts."""
        mine, its = (cv2.extractChannel(picture.colours, 1)[covered == 0] for picture in (self, bare))
        mine, its = mine - mine.mean(), its - its.mean()
        return float(mine @ its / np.sqrt((mine @ mine) * (its @ its) + 1e-9))


def _solid(marked: Booleans, seeds: Booleans) -> Image:
    """The mask of the marked shapes that hold a seed, without their specks and holes."""
    mask = cv2.morphologyEx(marked.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    mask = cv2.morphologyEx(cv2.morphologyEx(mask, cv2.MORPH_OPEN, _SPECK), cv2.MORPH_CLOSE, _SPECK)
    solid = np.zeros_like(mask)
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        x, y = outline[:, 0].astype(int).T
        if seeds[y, x].any():
            cv2.drawContours(solid, [outline], 0, 255, cv2.FILLED)
    return solid


def reaching_in(marked: Booleans) -> Image:
    """The mask of the marked shapes that come over the card's edge."""
    rim = np.ones_like(marked)
    rim[_RIM:-_RIM, _RIM:-_RIM] = False
    return _solid(marked, rim)


def fingers_on(patch: Image, white: Floats, neighbours: Sequence[Floats] = ()) -> Image:
    """The mask, as large as the card, of skin that runs in over its edge and that the opposite end does not show.

    Args:
        white: The colour of white paper in this light.
        neighbours: The quads of other cards in the patch, which count as fingers where they lie on top.
    """
    whole, card = Appearance(patch), PATCH.card(patch)
    asymmetric = Appearance(card).against(Appearance(cv2.flip(card, -1)))[0]
    colours = np.asarray(whole.colours) - np.log(white + _FLOOR)
    hues, crossings = np.diff(colours, axis=2)[..., ::-1], np.zeros(patch.shape[:2], bool)
    for strip, crossing in zip(*(sides(picture, PATCH.margin + _RIM) for picture in (colours, crossings))):
        crossing[PATCH.margin :] = np.abs(strip[PATCH.margin + 2] - strip[PATCH.margin - 3]).max(1) < _SAME_COLOUR
    hues = np.asarray(PATCH.card(hues))
    skin = ((hues > _SKIN[:, 0]) & (hues < _SKIN[:, 1])).all(2) & asymmetric
    if (seeds := skin & (PATCH.card(crossings) > 0)).any():  # A picture on the card may be of other skin, or of wood.
        skin &= (np.abs(hues - np.median(hues[seeds], 0)) < _SAME_COLOUR).all(2)
    beside = np.zeros(card.shape[:2], np.uint8)
    for quad in neighbours:
        cv2.fillConvexPoly(beside, np.rint(quad - PATCH.margin).astype(np.int32), 1)
    return _solid(skin | (asymmetric & (beside > 0)), seeds | (beside > 0))


def without_fingers(card: Image, fingers: Image) -> Image:
    """The card, of any size, with what the fingers hide taken from its opposite end."""
    if not fingers.any():
        return card
    hidden = cv2.resize(cv2.blur(cv2.dilate(fingers, _SPECK), (3, 3)), card.shape[1::-1]).astype(np.float32) / 255
    return cv2.blendLinear(cv2.flip(card, -1), card, hidden, 1 - hidden)
