"""Straightens a card, with some of its surroundings, into a picture of fixed size."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Floats, Image, between_centres, homography, placement, project, rectangle
from fifthcard.vision.recognition.sightings import Quad


@dataclass(frozen=True)
class PatchShape:
    """The card's size in the patch and the margin around it, in pixels."""

    width: int
    height: int
    margin: int = 0

    @property
    def size(self) -> tuple[int, int]:
        return self.width + 2 * self.margin, self.height + 2 * self.margin

    @cached_property
    def corners(self) -> Floats:
        return rectangle(self.margin, self.margin, self.margin + self.width, self.margin + self.height)

    def card(self, patch: Image) -> Image:
        """The patch without its margin."""
        return patch[self.margin : self.margin + self.height, self.margin : self.margin + self.width]

    def onto(self, quad: Quad | Floats) -> Floats:
        """The homography from the patch to a picture in which the card has these corners."""
        return homography(self.corners, quad)

    def around(self, quad: Floats) -> Floats:
        """Where in that picture the patch's own corners lie."""
        return project(self.onto(quad), rectangle(0, 0, *self.size))

    def cut(self, pixels: Image, quad: Quad | Floats) -> Image:
        """A card that is larger than the patch is sampled finely and averaged, or its pattern would give moiré."""
        fineness = 2 if np.hypot(*np.subtract(quad[0], quad[3])) > 1.3 * self.height else 1
        matrix = between_centres(self.onto(quad) @ placement(0, 0, scale=1 / fineness))
        size, flags = (fineness * self.size[0], fineness * self.size[1]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = cv2.warpPerspective(pixels, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(patch, self.size) if fineness > 1 else patch


PATCH = PatchShape(112, 160, 16)
"""Fine enough for edges, motion and fingers."""


def sides(patch: Image, depth: int) -> tuple[Image, ...]:
    """The top, bottom, left and right strips of a patch, each with its rows leading from outside the card inwards."""
    turned = patch.swapaxes(0, 1)
    return tuple(view[:depth] for view in (patch, patch[::-1], turned, turned[::-1]))


def upright(quad: Floats) -> Floats:
    """The quad from whichever end of the card is nearer the top of the picture."""
    return quad if quad[:2, 1].sum() < quad[2:, 1].sum() else np.roll(quad, 2, 0)
