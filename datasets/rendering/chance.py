"""The seeded random draws that all rendering shares."""

from collections.abc import Sequence

import cv2
import numpy as np

from fifthcard.vision.media.arrays import Colour, Floats

Rng = np.random.Generator


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def pick[Item](rng: Rng, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def colour_between(rng: Rng, low: Colour, high: Colour) -> Colour:
    blue, green, red = (int(channel) for channel in rng.integers(low, np.add(high, 1)))
    return blue, green, red


def smooth_noise(rng: Rng, width: int, height: int, cells: int, channels: int = 1) -> Floats:
    """float32 noise of unit strength that varies ``cells`` times across the picture."""
    coarse = rng.standard_normal((cells, cells, channels), np.float32)
    noise = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    return np.asarray(noise, np.float32).reshape(height, width, channels)
