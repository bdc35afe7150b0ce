"""Seeded still scenes: small crowded tiles for training, and whole photos with known cards."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

import cv2
import numpy as np

from fifthcard.core.cards import DECK, Card
from fifthcard.datasets.rendering.annotations import UNKNOWN, Annotations
from fifthcard.datasets.rendering.art import Art
from fifthcard.datasets.rendering.artwork import smudged
from fifthcard.datasets.rendering.camera import photograph
from fifthcard.datasets.rendering.canvas import Canvas, centred
from fifthcard.datasets.rendering.chance import Rng, log_uniform, pick
from fifthcard.datasets.rendering.decks import Deck
from fifthcard.datasets.rendering.others import random_back, random_joker, random_lookalike
from fifthcard.datasets.rendering.props import background, finger, hand
from fifthcard.vision.drawing.faces import Face
from fifthcard.vision.media.arrays import Booleans, Floats, Image, placement, project
from fifthcard.vision.recognition.inputs import BACK

TILE = 192
_INDEX_SHARE = 0.11  # From rank to suit on a standard card, as a share of its height.
_FACES_PER_DECK = 4
_FAN_SHARE = 0.25
_SPACING = {"row": (0.76, 0.95), "overlap": (0.24, 0.55), "fan": (17.0, 26.0)}


@dataclass(frozen=True)
class Scene:
    """A rendered photo. ``cards`` are the legible ones, from left to right in a row or fan."""

    pixels: Image
    cards: tuple[Card, ...]
    marks: Annotations
    layout: str


def spread(layout: str, count: int, step: float) -> list[Floats]:
    """Poses, in card heights about the origin, of a fan (``step`` in degrees) or a row, from left to right."""
    offsets = (np.arange(count) - (count - 1) / 2) * step
    if layout == "fan":
        return [placement(0, 0.55) @ placement(0, 0, turn) @ placement(0.12, -0.55) for turn in offsets]
    return [placement(x, 0) for x in offsets]


def tilt(rng: Rng, least: float, depth: float) -> Floats:
    """A view from a random side that shortens lengths down to ``least``; ``depth`` sets the perspective."""
    turn, squash = rng.uniform(0, 360), rng.uniform(least, 1)
    lean = np.array([[1, 0, 0], [0, squash, 0], [0, -(1 - squash) * depth, 1]])
    return np.asarray(placement(0, 0, turn) @ lean @ placement(0, 0, -turn))


def nudge(rng: Rng, distance: float, degrees: float) -> Floats:
    return placement(rng.normal(0, distance), rng.normal(0, distance), rng.normal(0, degrees))


def _tile_poses(rng: Rng, reach: float) -> list[Floats]:
    """Poses that fill a square ``reach`` card heights wide about the origin."""
    layout = pick(rng, ["grid", "grid", "grid", "scatter", "scatter", "fan", "fan", "overlap"])
    side = int(np.ceil(reach)) + 1
    if layout == "grid":
        step_x, step_y, skew = rng.uniform(0.74, 1), rng.uniform(1.03, 1.25), pick(rng, [1, 4, 14])
        start = placement(*rng.normal(0, 0.12, 2)) if reach < 1.6 else placement(*rng.uniform(-0.5, 0.5, 2))
        cells = [(x + 0.5, y + 0.5) for x in range(-side, side) for y in range(-side, side)]
        grid = [start @ placement(x * step_x, y * step_y) @ nudge(rng, 0.02, skew) for x, y in cells]
        keep = rng.uniform(0.45, 1.2) if reach > 1.3 else rng.uniform(0.7, 1.3)
        return [pose for pose in grid if np.hypot(*pose[:2, 2]) < reach * 0.55 + 0.55 and rng.random() < keep]
    if layout == "scatter":
        count = 1 + int(rng.uniform(0.3, 1) * (reach + 0.6) ** 2)
        spots = rng.uniform(-1, 1, (count, 2)) * (reach / 2 + 0.2)
        return [placement(x, y, rng.uniform(0, 360)) for x, y in spots]
    poses: list[Floats] = []
    for row in range(max(1, round(reach / 1.3))):
        step = rng.uniform(6, 22) if layout == "fan" else rng.uniform(0.1, 0.4)
        start = placement(rng.normal(0.2, 0.15), 0.3 + (row - (round(reach / 1.3) - 1) / 2) * 1.3 * (reach > 2))
        if layout == "overlap" and rng.random() < 0.3:  # A solitaire column, or a diagonal.
            run = [placement(x * rng.random() ** 3, x + 0.1) for x in np.arange(-2, 3) * (step + 0.08)]
        else:
            run = spread(layout, int(rng.integers(4, 9)), step)
        poses += [start @ pose @ nudge(rng, 0.012, 1.5) for pose in run]
    return poses


def _tight_fans(rng: Rng, reach: float, faces: list[Face]) -> list[tuple[Face, Floats]]:
    """Fans in tiers that fill a square ``reach`` card heights wide, opened just far enough to show each index."""
    laid = list[tuple[Face, Floats]]()
    for top in np.arange(-reach / 2 + rng.uniform(0, 0.15), reach / 2 - 0.15, rng.uniform(0.42, 0.8)):
        deck, opening = _one_deck(rng, faces), rng.uniform(0.85, 1.45)
        bend = pick(rng, [rng.uniform(0, 15), rng.uniform(25, 80)])  # Degrees a card height.
        corner = placement(rng.uniform(-0.5, -0.1) * reach, top, -0.3 * bend * min(reach, 1))
        for face in islice(cycle(deck), int(rng.integers(3, 9))):  # In turn, so that no neighbour gives a name away.
            height, width = face.pixels.shape[:2]
            laid.append((face, corner @ placement(width / height / 2, 0.5)))
            step = face.indices[0, :, 2].max() / height * opening * rng.uniform(0.88, 1.15)
            corner = corner @ placement(step, rng.normal(0, 0.015), bend * step + rng.normal(0, 2.5))
    return laid


def _one_deck(rng: Rng, faces: list[Face]) -> list[Face]:
    start = _FACES_PER_DECK * int(rng.integers(len(faces) // _FACES_PER_DECK))
    return faces[start : start + _FACES_PER_DECK]


def grip(rng: Rng, canvas: Canvas, pose: Floats, spot: Floats, width: float) -> None:
    """Put a fingertip on a spot of a card, coming from outside the card."""
    sprite = finger(rng)
    turn = np.degrees(np.arctan2(-spot[0], spot[1])) + rng.normal(0, 35)
    tip = placement(spot[0], spot[1], turn, 3 * width) @ placement(0, 0.42)
    canvas.cover(sprite, pose @ tip @ centred(sprite), 0.3)


def _fill_the_picture(rng: Rng, canvas: Canvas, face: Face) -> float:
    """Lay one card, often squashed to a square, and end the picture at about its edges. Returns its height."""
    height, stretch = log_uniform(rng, 85, 420), pick(rng, [1, 1.4, 1.4, rng.uniform(0.8, 1.6)])
    half = np.array([0.35 * stretch, 0.5]) * height
    centre = TILE / 2 + rng.choice([-1, 1], 2) * np.maximum(half - TILE / 2 + 16, 0)
    canvas.lay(face, placement(centre[0], centre[1], rng.normal(0, 1.5), height) @ np.diag([stretch, 1, 1]))
    corners = canvas.cards[-1].quad
    canvas.crop(corners.min(0) + rng.normal(0, 0.02 * height, 2), corners.max(0) + rng.normal(0, 0.02 * height, 2))
    return height


def _spoilt(rng: Rng, face: Face) -> Face:
    """Now and then a face has to be known without its indices."""
    return smudged(face, erased=rng.random() < 0.6) if face.card and rng.random() < 0.07 else face


def _shot(rng: Rng, canvas: Canvas, detail: float) -> tuple[Image, Annotations]:
    """Photograph a tile, now and then so far out of focus that only the pips are left to read."""
    marks = canvas.marks()
    if rng.random() > 0.1:
        return photograph(rng, canvas.pixels, detail), marks
    softness = rng.uniform(0.08, 0.22)
    if softness > 0.15:  # To learn that such blots are indices is to find indices in every stain.
        visible: Floats = marks["visible"]
        is_index: Booleans = np.logical_not(marks["whole"])
        visible[is_index] = visible[is_index].clip(max=UNKNOWN)
    return photograph(rng, cv2.GaussianBlur(canvas.pixels, (0, 0), softness * min(detail, 45)), detail, 0.4), marks


def _view(rng: Rng, height: float) -> Floats:
    """From card heights about the origin to a tile's pixels."""
    slant = tilt(rng, pick(rng, [0.9, 0.8, 0.65, 0.38]), min(height / 1000, 0.3))
    turn = pick(rng, [rng.uniform(0, 360), rng.normal(0, 8) + 90 * rng.integers(4)])
    return np.asarray(placement(TILE / 2, TILE / 2, 0, height) @ slant @ placement(0, 0, turn))


def _fan_tile(rng: Rng, art: Art, faces: list[Face]) -> tuple[Image, Annotations]:
    canvas, height = Canvas(background(rng, art, TILE, TILE)), log_uniform(rng, 75, 230)
    view, shadow = _view(rng, height), log_uniform(rng, 0.1, 1)
    for face, pose in _tight_fans(rng, TILE / height, faces):
        canvas.lay(face, view @ pose, shadow)
    return photograph(rng, canvas.pixels, height * _INDEX_SHARE, rng.uniform(0.3, 1)), canvas.marks()


def _tile(rng: Rng, art: Art, faces: list[Face], others: list[Face]) -> tuple[Image, Annotations]:
    canvas = Canvas(background(rng, art, TILE, TILE))
    if rng.random() < 0.08:
        height = _fill_the_picture(rng, canvas, pick(rng, others if rng.random() < 0.1 else faces))
        return photograph(rng, canvas.pixels, height * _INDEX_SHARE, 0.7), canvas.marks()
    height = log_uniform(rng, 38, 290) if rng.random() < 0.5 else rng.uniform(70, 170)
    close = rng.random() < 0.1  # Part of one card: a glyph or a pip that is large is not a small index.
    height = log_uniform(rng, 260, 1100) if close else height
    view = _view(rng, height)
    poses = [] if rng.random() < 0.08 else [view @ pose for pose in _tile_poses(rng, TILE / height)]
    if close:
        spot = pick(rng, [rng.normal((0.25, 0.36), 0.06), rng.uniform(-0.4, 0.4, 2)])
        poses = [view @ placement(*spot)]
    elif rng.random() < 0.15:
        poses = poses[-2:]
    shadow, other_share = rng.uniform(0.03, 0.6), pick(rng, [0.04, 0.04, 0.15, 0.7])
    faces = pick(rng, [faces, _one_deck(rng, faces)])
    for pose in poses:
        face = pick(rng, others if rng.random() < other_share else faces)
        if face.kind == BACK and rng.random() < 0.15:  # The top of a deck.
            lean = rng.normal(0, 0.008, 2)
            for _ in range(3):
                canvas.lay(face, pose, shadow)
                pose = pose @ placement(*lean)
        canvas.lay(_spoilt(rng, face), pose @ tilt(rng, 0.88, 1.5), shadow)
    if poses and rng.random() < 0.36:
        for _ in range(rng.integers(1, 4)):
            spot = rng.choice([-1, 1], 2) * (rng.uniform(0.03, 0.36), rng.uniform(0.03, 0.5))
            grip(rng, canvas, pick(rng, poses), spot, rng.uniform(0.15, 0.26))
    if rng.random() < 0.1:
        sprite = hand(rng, art)
        x, y = rng.uniform(0, TILE, 2)
        reach = placement(x, y, rng.uniform(0, 360), min(height * 1.8, 240))
        canvas.cover(sprite, reach @ centred(sprite), 0.3)
    return _shot(rng, canvas, height * _INDEX_SHARE)


def render_tiles(seed: int, count: int, art: Art) -> Iterator[tuple[Image, Annotations]]:
    """Training tiles of ``TILE`` pixels square, with their annotations."""
    rng = np.random.default_rng([1, seed])
    faces: list[Face] = []
    others: list[Face] = []
    for number in range(count):
        if number % 2 == 0:
            for _ in range(1 if faces else min(count, 20)):
                deck, other = Deck(rng, art), pick(rng, [*[random_back] * 3, random_joker, random_lookalike])
                faces = [*faces[-148:], *(deck.random_face() for _ in range(_FACES_PER_DECK))]
                others = [*others[-30:], other(rng, art)]
        yield _fan_tile(rng, art, faces) if rng.random() < _FAN_SHARE else _tile(rng, art, faces, others)


def render_scene(seed: int, art: Art, size: tuple[int, int] = (960, 540)) -> Scene:
    """A photo of one English-lettered deck: a card held up, a row, a fan or a scatter."""
    rng = np.random.default_rng([2, seed])
    layout = pick(rng, ["single", "row", "overlap", "fan", "scatter"])
    count = 1 if layout == "single" else pick(rng, [3, 4, 4, 4, 5])
    poses: list[Floats]
    if layout == "scatter":
        cells = [divmod(int(cell), 2) for cell in rng.permutation(6)[:count]]
        poses = [placement((x - 1) * 1.2, (y - 0.5) * 1.2, rng.uniform(0, 360)) for x, y in cells]
    elif layout == "single":
        poses = [placement(0, 0, rng.normal(0, 25))]
    else:
        poses = [pose @ nudge(rng, 0.008, 1) for pose in spread(layout, count, rng.uniform(*_SPACING[layout]))]
    view: Floats = tilt(rng, 0.75, 0.3) @ placement(0, 0, rng.normal(0, 7))
    corners = np.array([(x, y) for x in (-0.38, 0.38) for y in (-0.52, 0.52)])
    extent = np.abs(np.concatenate([project(view @ pose, corners) for pose in poses])).max(0) * 2
    height = (size / extent).min() * rng.uniform(0.6, 0.97)
    x, y = np.divide(size, 2) + (size - extent * height) * rng.uniform(-0.5, 0.5, 2)
    view = placement(x, y, 0, height) @ view
    canvas, deck = Canvas(background(rng, art, *size)), Deck(rng, art, "AJQK", novelty=False)
    for pose, number in zip(poses, rng.permutation(52)):
        canvas.lay(deck.face(DECK[number]), view @ pose, 0.4)
    if layout in ("single", "fan"):
        grip(rng, canvas, view @ poses[-1], np.array([-0.1, 0.36]), 0.22)
    pixels = photograph(rng, canvas.pixels, height * _INDEX_SHARE, harshness=0.5)
    return Scene(pixels, tuple(canvas.legible()), canvas.marks(), "row" if layout == "overlap" else layout)
