"""Turns stored tiles into training samples: target maps for the detector, crops for the readers."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from fifthcard.core.letters import GLYPHS
from fifthcard.datasets.rendering.annotations import ANNOTATION, Annotations, moved
from fifthcard.datasets.rendering.chance import Rng, log_uniform
from fifthcard.datasets.rendering.scenes import TILE
from fifthcard.datasets.rendering.tiles import Tiles
from fifthcard.vision.media.arrays import Booleans, Floats, Image, Integers, placement, project
from fifthcard.vision.recognition.inputs import (
    CROPS,
    DECOY,
    EDGE,
    FACE,
    INDEX,
    STRIDE,
    Pyramid,
    anchors_of,
    fan_anchor,
    white_balanced,
)

_CELLS = TILE // STRIDE
_CORNERS = np.stack(np.meshgrid(np.arange(_CELLS), np.arange(_CELLS)), -1).reshape(-1, 2) * float(STRIDE)
_MIRROR = np.array([[-1, 0, TILE], [0, 1, 0], [0, 0, 1]], float)
_QUARTER_TURN = placement(TILE, 0, 90)
_MIRRORED_SHARE = 0.22
_LARGEST = {INDEX: 44, FACE: 78}  # Larger marks are found in a reduced picture.


def _varied(rng: Rng, pixels: Image, marks: Annotations) -> tuple[Image, Annotations]:
    if rng.random() < _MIRRORED_SHARE:
        pixels, marks = cv2.flip(pixels, 1), moved(marks, _MIRROR)
    gains = np.exp(rng.normal(0, 0.05, 3) + rng.normal(0, 0.08))
    return cv2.transform(pixels, np.diag(gains)), marks


def _lengths(points: Floats) -> Floats:
    return np.asarray(np.linalg.norm(points[:, 1] - points[:, 0], axis=-1))


def detector_sample(rng: Rng, pixels: Image, marks: Annotations) -> dict[str, NDArray[Any]]:
    """A tile (RGB, channels first) with what each grid cell should say, and how much that counts."""
    pixels, marks = _varied(rng, pixels, marks)
    turns = int(rng.integers(4))
    if turns:
        pixels, marks = cv2.rotate(pixels, turns - 1), moved(marks, np.linalg.matrix_power(_QUARTER_TURN, turns))
    cells = len(_CORNERS)
    heat, counts = np.zeros((2, cells), np.float32), np.ones((2, cells), np.float32)
    points, pull, either_way = np.zeros((cells, 4), np.float32), np.zeros(cells, np.float32), np.zeros(cells, bool)
    for kind in (FACE, INDEX):
        rows = marks[(marks["kind"] != DECOY) & (marks["whole"] == (kind == FACE))]
        if not len(rows):
            continue
        length = _lengths(rows["points"])
        distance = ((_CORNERS + STRIDE / 2 - rows["points"].mean(1)[:, None]) ** 2).sum(-1)
        spread = 2 * np.maximum(4.0, length * (0.3 if kind == INDEX else 0.16))[:, None] ** 2
        bumps = np.exp((np.minimum(distance.min(1, keepdims=True), 32) - distance) / spread)
        wanted = (rows["visible"] >= (0.55, 0.3 if kind == INDEX else 0.55)).all(1) & (length < _LARGEST[kind])
        doubtful = ~wanted & (rows["visible"][:, 0] > 0.25) & (length < (1.3, 2)[kind] * _LARGEST[kind])
        counts[kind, (bumps[doubtful] > 0.03).any(0)] = 0
        if wanted.any():
            rows, length, bumps = rows[wanted], length[wanted], bumps[wanted]
            nearest, heat[kind] = distance[wanted].argmin(0), bumps.max(0)
            near = heat[kind] > 0.25
            # Small marks come many to a tile, and would otherwise drown the large ones.
            weight = np.clip(length / (9 if kind == INDEX else 40), 0.3, 1)[nearest]
            counts[kind, near] = weight[near]
            points[near] = ((rows["points"][nearest] - _CORNERS[:, None]) / (2 * STRIDE)).reshape(-1, 4)[near]
            share = heat[kind] / (bumps * (bumps > 0.25)).sum(1).clip(1)[nearest]
            pull[near] = (weight * share * 2 * STRIDE / length[nearest].clip(6))[near]
            either_way[near] = kind == FACE
    pixels = cv2.cvtColor(white_balanced(pixels) if rng.random() < 0.75 else pixels, cv2.COLOR_BGR2RGB)
    targets = {"heat": heat, "counts": counts, "points": points, "pull": pull, "either_way": either_way}
    return {"img": pixels.transpose(2, 0, 1), **targets}


def matches(points: Floats, marks: Annotations) -> Booleans:
    """Whether each pair of points (n, 2, 2) is near enough to some true index or face to pass for it."""
    real = marks[(marks["kind"] != DECOY) & (marks["visible"][:, 0] > 0.25)]
    truths = np.concatenate([real["points"], real["points"][real["whole"], ::-1]])
    miss = np.linalg.norm(points[:, None] - truths, axis=-1).max(-1)
    return np.asarray((miss < 0.62 * _lengths(truths)).any(1))


def _decoy(rng: Rng, marks: Annotations) -> Floats:
    """Two points that mark nothing: artwork, a large pip, an index on its head, or any place at all."""
    draw, real = rng.random(), marks[marks["kind"] == INDEX]
    if draw < 0.2 or not len(real):
        centre, turn, length = rng.uniform(0, TILE, 2), rng.uniform(0, 360), log_uniform(rng, 6, 70)
        down = np.array([0, length])
    else:
        mark = real[rng.integers(len(real))]
        down = (mark["points"][1] - mark["points"][0]) * log_uniform(rng, 0.7, 1.8)
        if draw > 0.8:  # A detail of a glyph or a pip.
            centre, turn = rng.normal(mark["points"][rng.integers(2)], 0.25 * np.hypot(*down)), rng.uniform(0, 360)
            down = down * rng.uniform(0.15, 0.33)
        elif draw < 0.4:
            centre, turn = mark["points"].mean(0) + rng.normal(0, 0.25, 2) * np.hypot(*down), rng.uniform(70, 290)
        else:
            centre, turn = rng.dirichlet([0.8] * 4) @ mark["quad"], rng.choice([0, 0, 180, rng.uniform(0, 360)])
    down = placement(0, 0, turn)[:2, :2] @ down
    return np.array([centre - down / 2, centre + down / 2])


def _jittered(rng: Rng, marks: Annotations) -> Floats:
    """Anchors as far off as the detector's, or the reader's own first correction, may be."""
    count = len(marks)
    anchors = anchors_of(marks["points"])
    sheared = rng.random(count) < 0.4
    anchors[sheared, 0] = marks["across"][sheared]
    slip = rng.choice([0.4, 1.0, 2.0], count, p=[0.35, 0.5, 0.15])[:, None]
    turn, zoom, x, y = (rng.normal(0, 1, (count, 4)).clip(-2.2, 2.2) * slip * (0.11, 0.09, 0.07, 0.07)).T
    turn += np.pi * (marks["whole"] & (rng.random(count) < 0.5))
    cos, sin, wide = np.exp(zoom) * np.cos(turn), np.exp(zoom) * np.sin(turn), np.exp(rng.normal(0, 0.07, count))
    change = np.stack([cos * wide, sin * wide, -sin, cos, x, y], 1).reshape(count, 3, 2)
    result = change @ anchors[:, :2]
    result[:, 2] += anchors[:, 2]
    return np.asarray(result)


def _chosen_indices(rng: Rng, marks: Annotations) -> Annotations:
    """A tile's indices, the more likely the more legible, and look-alikes of indices."""
    length, seen, real = _lengths(marks["points"]), marks["visible"][:, 0], marks["kind"] == INDEX
    chances = np.select(
        [marks["whole"], real & (seen > 0.45), ~real, seen < 0.2],
        [0, np.minimum(1, (length / 11) ** 2.5), np.minimum(0.5, length / 12), 0.3],
    )
    chosen = rng.permutation(marks[rng.random(len(marks)) < chances])[:10]
    chosen["kind"][chosen["visible"][:, 0] < 0.2] = DECOY
    return _with_decoy(chosen, _decoy(rng, marks), marks) if rng.random() < 0.4 else chosen


def _chosen_cards(rng: Rng, marks: Annotations) -> Annotations:
    """A tile's whole cards, large ones more than once, and look-alikes of cards."""
    length, seen = _lengths(marks["points"]), marks["visible"][:, 0]
    wanted = np.minimum(2, length / 36) * (marks["whole"] & (seen > 0.5)) * np.where(marks["kind"] == DECOY, 0.4, 1)
    chosen = rng.permutation(np.repeat(marks, (wanted + rng.random(len(marks))).astype(int)))[:6]
    if rng.random() < 0.3:
        centre, down = (
            rng.uniform(30, TILE - 30, 2),
            placement(0, 0, rng.uniform(0, 360))[0, :2] * log_uniform(rng, 16, 90),
        )
        return _with_decoy(chosen, np.array([centre - down / 2, centre + down / 2]), marks)
    return chosen


def decoys_at(points: Floats, whole: Booleans | bool) -> Annotations:
    """Annotations that say that these pairs of points (n, 2, 2) mark nothing."""
    decoys = np.zeros(len(points), ANNOTATION)
    decoys["kind"], decoys["whole"], decoys["visible"], decoys["points"] = DECOY, whole, 1, points
    decoys["across"] = anchors_of(points)[:, 0]
    return decoys


def _with_decoy(chosen: Annotations, points: Floats, marks: Annotations) -> Annotations:
    return chosen if matches(points[None], marks)[0] else np.concatenate([chosen, decoys_at(points[None], False)])


def _reader_samples(rng: Rng, kind: int, pixels: Image, marks: Annotations) -> tuple[Image, Integers, Floats]:
    pixels, marks = _varied(rng, pixels, marks)
    chosen = _chosen_indices(rng, marks) if kind == INDEX else _chosen_cards(rng, marks)
    anchors = _jittered(rng, chosen)
    truth = anchors_of(chosen["points"])
    truth[:, 0], truth[:, 2] = chosen["across"], truth[:, 2] - anchors[:, 2]
    geometry = np.concatenate([truth, chosen["quad"] - anchors[:, 2:]], 1) @ np.linalg.inv(anchors[:, :2])
    inverted = geometry[:, 1, 1] < 0  # A face is the same either way up.
    geometry[inverted] = geometry[inverted][:, [0, 1, 2, 5, 6, 3, 4]] * np.array([-1, -1, 1, 1, 1, 1, 1])[:, None]
    glyph = chosen["glyph"] + len(GLYPHS) * (chosen["mirrored"] & ~chosen["whole"]).astype(int)
    labels = np.stack([chosen["kind"], glyph, chosen["suit"], chosen["exact"]], 1)
    return Pyramid(pixels).cut(anchors, CROPS[kind]), labels, geometry.astype(np.float32)


def _fan_samples(rng: Rng, pixels: Image, marks: Annotations) -> tuple[Image, Integers, Floats]:
    """Each gap twice, as far off as an outline that hangs from one index may be."""
    marks = np.repeat(marks, 2)
    anchors = np.zeros((len(marks), 3, 2))
    for anchor, mark in zip(anchors, marks):
        index, slip = mark["points"][0], placement(0, 0, rng.normal(0, 3), np.exp(rng.normal(0, 0.12)))
        anchor[:] = fan_anchor(index + rng.normal(0, 1, 2), project(slip, mark["quad"] - index) + index)
    labels = np.zeros((len(marks), 4), int)
    labels[:, 0] = marks["kind"]
    pixels = cv2.transform(pixels, np.diag(np.exp(rng.normal(0, 0.07, 3))))
    return Pyramid(pixels).cut(anchors, CROPS[EDGE]), labels, np.zeros((len(marks), 7, 2), np.float32)


def reader_batches(rng: Rng, tiles: Tiles, kind: int, size: int) -> Iterator[tuple[Image, Integers, Floats]]:
    """Endless batches for the reader of one kind of mark.

    Each has crops, labels (kind, glyph, suit, exact) and geometry (anchor, then card corners).
    """
    while True:
        parts, count = [], 0
        while count < 16 * size:
            tile = tiles[int(rng.integers(len(tiles)))]
            parts.append(_fan_samples(rng, *tile) if kind == EDGE else _reader_samples(rng, kind, *tile))
            count += len(parts[-1][0])
        crops, labels, geometry = (np.concatenate(column) for column in zip(*parts))
        for batch in rng.permutation(count)[: 16 * size].reshape(16, size):
            yield crops[batch], labels[batch], geometry[batch]
