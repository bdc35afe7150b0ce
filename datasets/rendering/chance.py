"""The seeded random draws that all rendering shares."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from fifthcard.vision.media.arrays import Colour

Rng = np.random.Generator
_Item = TypeVar("_Item")


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def pick(rng: Rng, items: Sequence[_Item]) -> _Item:
    return items[int(rng.integers(len(items)))]


def colour_between(rng: Rng, low: Colour, high: Colour) -> Colour:
    blue, green, red = (int(channel) for channel in rng.integers(low, np.add(high, 1)))
    return blue, green, red
