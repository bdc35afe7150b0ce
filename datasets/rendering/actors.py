"""A script: who moves where and when, and what should be revealed. No pixels.

Places are in card heights from the middle of the view, which reaches 2.2 to each side and 1.24 up and down.
"""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fifthcard.core.cards import Card
from fifthcard.datasets.tricks import Trick
from fifthcard.vision.media.arrays import Floats, placement

VIEW = (4.4, 2.475)


class Key(NamedTuple):
    """A pose at one time. ``facing`` goes from 1, face up, through 0, edge on, to -1."""

    time: float
    x: float
    y: float
    degrees: float = 0.0
    facing: float = 1.0
    scale: float = 1.0
    layer: float = 0.0


@dataclass(eq=False)
class Actor:
    """A card, a face-down card (``card`` is None) or a hand, in view from its first key to its last.

    Attributes:
        held: A thumb lies on it.
        joker: It shows a joker instead of ``card``.
        smudged_until: Its indices cannot be read before this time.
    """

    card: Card | None
    keys: list[Key]
    is_hand: bool = False
    held: bool = False
    smudged_until: float = 0.0
    joker: bool = False

    def key_at(self, time: float) -> Key | None:
        if not self.keys[0].time <= time <= self.keys[-1].time:
            return None
        at = min(bisect_right(self.keys, time, key=lambda key: key.time), len(self.keys) - 1)
        before, after = self.keys[at - 1], self.keys[at]
        share = (time - before.time) / (after.time - before.time or 1)
        return Key._make([time, *(a + share * (b - a) for a, b in zip(before[1:-1], after[1:-1])), before.layer])


def pose_of(key: Key) -> Floats:
    return np.asarray(placement(key.x, key.y, key.degrees, key.scale) @ np.diag([max(abs(key.facing), 0.03), 1, 1]))


@dataclass(frozen=True)
class Script:
    """One performance. Of two actors in the same layer, the later is on top."""

    name: str
    actors: list[Actor]
    tricks: list[Trick]
    duration: float

    def poses_at(self, time: float) -> list[tuple[Actor, Key]]:
        """The actors that are there, from the bottom up."""
        poses = [(actor, key) for actor in self.actors if (key := actor.key_at(time))]
        return sorted(poses, key=lambda pose: pose[1].layer)
