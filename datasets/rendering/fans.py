"""Seeded fans in which some cards show no index, for the fan reader."""

from collections.abc import Iterator

import numpy as np

from fifthcard.core.cards import DECK
from fifthcard.datasets.rendering.annotations import ANNOTATION, Annotations
from fifthcard.datasets.rendering.art import Art
from fifthcard.datasets.rendering.artwork import smudged
from fifthcard.datasets.rendering.camera import photograph
from fifthcard.datasets.rendering.canvas import Canvas
from fifthcard.datasets.rendering.chance import Rng, log_uniform, pick
from fifthcard.datasets.rendering.decks import Deck
from fifthcard.datasets.rendering.others import random_back, random_joker
from fifthcard.datasets.rendering.props import background
from fifthcard.datasets.rendering.scenes import grip, nudge, tilt
from fifthcard.vision.drawing.faces import Face
from fifthcard.vision.media.arrays import Image, placement, project
from fifthcard.vision.recognition.inputs import BACK, DECOY, EDGE

_SIZE = (320, 200)
_LEGIBLE, _HIDDEN = 0.8, 0.4  # Shares of an index in view. Between the two it may or may not be read.
_FANS_PER_DECK = 4


def _fan(rng: Rng, art: Art, faces: list[Face], others: list[Face]) -> tuple[Image, Annotations]:
    count, height = int(rng.integers(4, 7)), log_uniform(rng, 85, 190)
    steps = log_uniform(rng, 0.14, 0.42) * np.exp(rng.normal(0, rng.uniform(0, 0.3), count))
    cards = [pick(rng, faces) for _ in range(count)]
    for at in np.flatnonzero(rng.random(count - 1) < 0.3):
        if (draw := rng.random()) < 0.45:
            steps[at] = rng.uniform(0.025, 0.075)
        else:
            cards[at] = smudged(cards[at], erased=True) if draw < 0.7 else pick(rng, others)
    bend, pivot = (
        pick(rng, [rng.uniform(0, 10), *[rng.uniform(25, 80)] * 2]),
        rng.uniform(-0.35, 0),
    )  # Degrees a height.
    canvas = Canvas(background(rng, art, *_SIZE))
    view = placement(_SIZE[0] / 2, 0.4 * _SIZE[1], rng.normal(0, 6), height) @ tilt(rng, pick(rng, [0.9, 0.6]), 0.2)
    shadow, radius, slop = log_uniform(rng, 0.08, 0.6), np.degrees(1 / max(bend, 1)), rng.uniform(0, 1)
    for face, step, along in zip(cards, steps, np.cumsum([0, *steps[:-1]]) - steps[:-1].sum() / 2):
        swing = placement(0, radius) @ placement(0, 0, along * max(bend, 1)) @ placement(0, -radius)
        pose = (
            view @ swing @ placement(-pivot, 0.4) @ nudge(rng, 0.1 * slop * min(step, 0.15), 12 * slop * min(step, 0.2))
        )
        canvas.lay(face, pose, shadow)
    if rng.random() < 0.3:
        grip(rng, canvas, pose, rng.uniform((-0.6, -0.1), (0.3, 0.4)), 0.22)
    return photograph(rng, canvas.pixels, 0.11 * height, 0.55), _gaps(canvas)


def _gaps(canvas: Canvas) -> Annotations:
    """For each legible index, whether the face-up card behind it shows none. Both ``points`` are the index's centre."""
    rows = []
    for number, placed in enumerate(canvas.cards):
        if canvas.index_in_view(number) < _LEGIBLE:
            continue
        behind = canvas.cards[number - 1].face if number else None
        shown = 1.0 if behind is None or behind.kind == BACK else canvas.index_in_view(number - 1)
        if not _HIDDEN < shown < _LEGIBLE:
            row = np.zeros(1, ANNOTATION)
            row["kind"], row["quad"] = EDGE if shown <= _HIDDEN else DECOY, placed.quad
            row["points"] = project(placed.matrix, placed.face.indices[0].reshape(4, 2).mean(0))
            rows.append(row)
    return np.concatenate([np.zeros(0, ANNOTATION), *rows])


def render_fans(seed: int, count: int, art: Art) -> Iterator[tuple[Image, Annotations]]:
    rng = np.random.default_rng([6, seed])
    faces, others = list[Face](), list[Face]()
    for number in range(count):
        if number % _FANS_PER_DECK == 0:
            deck = Deck(rng, art)
            faces = [deck.face(pick(rng, DECK)) for _ in range(5)]
            others = [*others[-8:], pick(rng, [random_joker, random_joker, random_back])(rng, art)]
        yield _fan(rng, art, faces, others)
