"""The ground truth of a rendered picture: a record for each mark, which is a corner index or a whole card."""

import numpy as np
from numpy.typing import NDArray

from fifthcard.vision.media.arrays import Floats, project

ANNOTATION = np.dtype(
    [
        ("kind", "i1"),
        ("whole", "?"),  # Whether it spans a whole card, or a look-alike of one.
        ("glyph", "i1"),  # Position in GLYPHS.
        ("suit", "i1"),  # Position in SUITS.
        ("mirrored", "?"),
        ("exact", "?"),  # Whether the geometry is known rather than estimated.
        ("visible", "f4", 2),  # The shares in view of rank and suit; of the whole card, twice, for a face.
        ("points", "f4", (2, 2)),  # The centres of rank and suit; two points on the long axis for a face.
        ("across", "f4", 2),  # The step along the card's width that is as long, on the card, as that between points.
        ("quad", "f4", (4, 2)),  # The card's corners, clockwise from the top left with the mark upright.
    ]
)

Annotations = NDArray[np.void]
"""Records of ``ANNOTATION``."""

UNKNOWN = 0.3
"""A visibility at which no network is taught anything about a mark."""


def moved(marks: Annotations, matrix: Floats) -> Annotations:
    """The marks after an affine change of the picture, which may mirror it."""
    marks = marks.copy()
    marks["points"], marks["quad"] = project(matrix, marks["points"]), project(matrix, marks["quad"])
    marks["across"] = marks["across"] @ matrix[:2, :2].T
    if np.linalg.det(matrix[:2, :2]) < 0:
        marks["mirrored"] ^= True
        marks["across"] *= -1
        marks["quad"] = marks["quad"][:, [1, 0, 3, 2]]
    return marks
