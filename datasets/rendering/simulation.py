"""The views that a recogniser would give of a script, worked out from its geometry. No pixels.

Each run draws its own rates of dropped, unread, misread and invented sightings.
"""

import cmath
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from fifthcard.core.cards import DECK, SUITS, Card
from fifthcard.datasets.rendering.actors import VIEW, Actor, Key, Script
from fifthcard.vision.recognition.sightings import SeenCard, View

_PIXELS = 200  # To the card height.
_RATE = 15
_IDLE_LOOKS = 2.0  # Seconds between looks at a still picture.
_NAMING = 0.25  # Seconds after a change in which every frame is looked at.
_BLURRING = 7.0  # Card heights a second.
_CORNERS = (-0.355 - 0.5j, 0.355 - 0.5j, 0.355 + 0.5j, -0.355 + 0.5j)
_INDICES = (-0.28 - 0.38j, 0.28 + 0.38j)
_FACE = (0j, -0.2 - 0.25j, 0.2 - 0.25j, 0.2 + 0.25j, -0.2 + 0.25j)
_HAND_WIDTH = 0.556


class _Placed:
    """An actor's rectangle in the view. Points are complex numbers."""

    def __init__(self, actor: Actor, key: Key) -> None:
        self.centre, self._turn = complex(key.x, key.y), cmath.rect(key.scale, math.radians(key.degrees))
        self._squeeze = max(abs(key.facing), 0.03)
        self._half_width = (_HAND_WIDTH / 2 if actor.is_hand else _CORNERS[2].real) * self._squeeze

    def at(self, point: complex) -> complex:
        return self.centre + self._turn * complex(point.real * self._squeeze, point.imag)

    def covers(self, point: complex) -> bool:
        local = (point - self.centre) / self._turn
        return abs(local.real) < self._half_width and abs(local.imag) < 0.5


def _visible(points: Sequence[complex], placed: _Placed, above: Sequence[_Placed]) -> list[complex]:
    in_frame = (p for p in map(placed.at, points) if abs(p.real) < VIEW[0] / 2 and abs(p.imag) < VIEW[1] / 2)
    return [point for point in in_frame if not any(other.covers(point) for other in above)]


@cache
def _probabilities(card: Card, confidence: float) -> tuple[float, ...]:
    """The rest goes mostly to the cards of the same rank or suit."""
    weights = [
        0 if other == card else 10 if card.rank == other.rank or card.suit == other.suit else 1 for other in DECK
    ]
    return tuple((1 - confidence) * weight / sum(weights) or confidence for weight in weights)


class _Eye:
    """One run's faults."""

    def __init__(self, rng: random.Random, faults: float) -> None:
        self._rng = rng
        self._dropped, self._unread, self._misread, self._invented = (
            faults * most * rng.random() ** 2 for most in (0.15, 0.12, 0.03, 0.03)
        )

    def look(self, time: float, poses: list[tuple[Actor, Key]]) -> View:
        rng, cards, faint, backs = self._rng, list[SeenCard](), list[SeenCard](), list[SeenCard]()
        layers = [_Placed(actor, key) for actor, key in poses]
        for at, (actor, key) in enumerate(poses):
            if actor.is_hand or abs(key.facing) < 0.4:
                continue
            indices = _visible(_INDICES, layers[at], layers[at + 1 :])
            whole = len(indices) == 2 or len(_visible(_FACE, layers[at], layers[at + 1 :])) > 2
            before = actor.key_at(time - 0.02) or key
            blurred = math.hypot(key.x - before.x, key.y - before.y) / key.scale / 0.02 > _BLURRING
            if not (indices or whole) or rng.random() < (0.4 if blurred else self._dropped):
                continue
            if actor.card is None or key.facing < 0 or actor.joker:
                unnamed = replace(self._sighting(DECK[0], False, layers[at], [], True), probabilities=())
                if whole:
                    (cards if actor.joker else backs).append(replace(unnamed, joker=actor.joker))
            else:
                legible = bool(indices) and time >= actor.smudged_until and not (blurred and rng.random() < 0.5)
                cards.append(self._sighting(actor.card, legible, layers[at], indices, whole))
        if rng.random() < self._invented:
            nothing = _Placed(Actor(None, []), Key(0, rng.uniform(-2, 2), rng.uniform(-1, 1), rng.uniform(0, 360)))
            faint.append(self._sighting(rng.choice(DECK), False, nothing, [nothing.at(_INDICES[0])], False))
        return View(tuple(cards), faint=tuple(faint), backs=tuple(backs))

    def _sighting(self, card: Card, legible: bool, placed: _Placed, indices: list[complex], whole: bool) -> SeenCard:
        rng, confidence = self._rng, 0.999
        if not legible:
            card, confidence = Card(rng.randint(1, 13), card.suit), 0.1
        elif rng.random() < self._misread:
            card = rng.choice([Card(rng.randint(1, 13), card.suit), Card(card.rank, rng.choice(SUITS))])
            confidence = rng.choice([0.6, 0.92, 0.98])
        elif rng.random() < self._unread:
            confidence = rng.choice([0.1, 0.5, 0.8, 0.95])
        error = complex(rng.gauss(0, 1), rng.gauss(0, 1)) * (0.01 if whole else 0.04)
        quad = [placed.at(corner) + error for corner in _CORNERS]
        points = (tuple((_PIXELS * p.real, _PIXELS * p.imag) for p in group) for group in (quad, indices))
        name = card if confidence >= 0.9 else None
        return SeenCard(name, confidence, next(points), next(points), _probabilities(card, confidence), whole=whole)


def simulated_views(script: Script, seed: int, faults: float = 1) -> Iterator[tuple[float, View]]:
    """Each frame's time and view. As with a real video, a still picture is looked at only now and then.

    Args:
        faults: Scales the rates of faulty sightings.
    """
    eye, view, last_state = _Eye(random.Random(f"eye {seed}"), faults), View(), None
    changed_at = looked_at = 0.0
    for number in range(round(script.duration * _RATE)):
        time = number / _RATE
        poses = script.poses_at(time)
        state = [(actor, key[1:], time < actor.smudged_until) for actor, key in poses]
        if state != last_state:
            changed_at, last_state = time, state
        if time - changed_at < _NAMING or time - looked_at >= _IDLE_LOOKS:
            before, view, looked_at = view, eye.look(time, poses), time
            if [seen.card for seen in (*view.cards, *view.faint)] != [
                seen.card for seen in (*before.cards, *before.faint)
            ]:
                changed_at = time
        yield time, view
