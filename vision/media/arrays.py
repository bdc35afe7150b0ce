"""Array types, and the few array operations that drawing and recognition share."""

from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = cv2.typing.MatLike
"""uint8 pixels, height x width x channels, in BGR or BGRA order. A mask has no channel axis.

OpenCV's own type, since its functions do not declare the depth of what they return.
"""

Floats = NDArray[np.floating[Any]]
"""Real numbers. Points are (x, y) in pixels, with y pointing down."""

Integers = NDArray[np.integer[Any]]
Booleans = NDArray[np.bool_]
Colour = tuple[int, int, int]


def project(matrix: Floats, points: Floats | Integers) -> Floats:
    """Apply a 3x3 homography to points of shape (..., 2)."""
    moved = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])


def placement(x: float, y: float, degrees: float = 0.0, scale: float = 1.0) -> Floats:
    """The 3x3 matrix that scales, turns clockwise and then moves the origin to (x, y)."""
    cos, sin = scale * np.cos(np.radians(degrees)), scale * np.sin(np.radians(degrees))
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])


def resize(image: Image, width: float, height: float) -> Image:
    """Resize without aliasing. Halving first is several times faster than one area resize."""
    size = (max(1, round(width)), max(1, round(height)))
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return image if image.shape[1::-1] == size else cv2.resize(image, size)


def paint(canvas: Image, ink: Image | Colour, alpha: Image, left: int, top: int) -> None:
    """Blend a colour or a BGR picture into a BGR canvas through a mask, clipping at the edges."""
    x0, y0 = max(left, 0), max(top, 0)
    x1, y1 = min(left + alpha.shape[1], canvas.shape[1]), min(top + alpha.shape[0], canvas.shape[0])
    if x0 >= x1 or y0 >= y1:
        return
    inside = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
    target = canvas[y0:y1, x0:x1]
    weight = alpha[inside].astype(np.float32) * np.float32(1 / 255)
    if isinstance(ink, tuple):
        over = cv2.rectangle(np.empty_like(target), (0, 0), (x1 - x0, y1 - y0), ink, -1)
    else:
        over = ink[inside]
    target[:] = cv2.blendLinear(over, target, weight, 1 - weight)


def trim(mask: Image) -> Image:
    """A mask cut to its ink."""
    x, y, width, height = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[y : y + height, x : x + width]
