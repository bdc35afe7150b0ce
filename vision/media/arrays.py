"""Array types, and the few array operations that drawing and recognition share."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

type Image = cv2.typing.MatLike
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


def motion_blur(pixels: Image, length: float, degrees: float) -> Image:
    size = int(length) + 3 | 1
    kernel = np.zeros((size, size), np.uint8)
    reach = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]) * length / 2
    start, end = (tuple(int(v) for v in (size // 2 + way * reach) * 16) for way in (-1, 1))
    cv2.line(kernel, start, end, 255, 1, cv2.LINE_AA, 4)
    return cv2.filter2D(pixels, -1, kernel.astype(np.float32) / kernel.sum())


def between_centres(matrix: Floats) -> Floats:
    """Our coordinates count from pixel corners, and those of OpenCV's warps from pixel centres."""
    return np.asarray(placement(-0.5, -0.5) @ matrix @ placement(0.5, 0.5))


def rectangle(left: float, top: float, right: float, bottom: float) -> Floats:
    """Its corners, clockwise from the top left."""
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)


def corners_of(image: Image) -> Floats:
    return rectangle(0, 0, *image.shape[1::-1])


def homography(corners: Floats, quad: ArrayLike) -> Floats:
    return np.asarray(cv2.getPerspectiveTransform(corners.astype(np.float32), np.array(quad, np.float32)))


def warp(sprite: Image, matrix: Floats, canvas: Image, pad: int = 5) -> tuple[Image, int, int] | None:
    """A sprite as a homography puts it on a canvas, without aliasing, and its left and top there. None if it misses."""
    quad = project(matrix, corners_of(sprite))
    left, top = np.maximum(np.floor(quad.min(0)).astype(int) - pad, 0).tolist()
    right, bottom = np.minimum(np.ceil(quad.max(0)).astype(int) + pad, canvas.shape[1::-1]).tolist()
    if left >= right or top >= bottom:
        return None
    scale = (cv2.contourArea(quad.astype(np.float32)) / (sprite.shape[0] * sprite.shape[1])) ** 0.5
    while scale < 0.62 and min(sprite.shape[:2]) > 8:
        step = max(0.5, scale / 0.8)
        smaller = cv2.resize(sprite, None, fx=step, fy=step)
        matrix = matrix @ placement(0, 0, scale=1 / step)
        sprite, scale = smaller, scale / step
    local = between_centres(placement(-left, -top) @ matrix)
    return cv2.warpPerspective(sprite, local, (right - left, bottom - top)), left, top


def quantile(values: Image, share: float) -> float:
    """The value that this share of them lie below. NumPy's own is slow to load and to call."""
    rank = int(share * (values.size - 1))
    return float(np.partition(np.asarray(values), rank, axis=None)[rank])


def highlights(pixels: Image) -> Floats:
    """The BGR that only a few points of a picture exceed: its white, if it shows any."""
    sample = cv2.resize(pixels, (64, 48), interpolation=cv2.INTER_NEAREST).reshape(-1, 3)
    return np.asarray(np.partition(sample, -8, axis=0)[-8], float)


def with_bars(pixels: Image, width: int, height: int) -> Image:
    """The picture with as much black at two sides as gives it the shape of that size."""
    rows, columns = pixels.shape[:2]
    side, top = (
        max(0, round((rows * width / height - columns) / 2)),
        max(0, round((columns * height / width - rows) / 2)),
    )
    return cv2.copyMakeBorder(pixels, top, top, side, side, cv2.BORDER_CONSTANT) if side or top else pixels
