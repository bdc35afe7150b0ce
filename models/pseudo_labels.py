"""Turns photos labelled only with card names into training tiles, by locating each card's indices."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from tqdm import tqdm

from fifthcard.core.cards import DECK, SUITS, Card
from fifthcard.core.errors import DatasetError, MediaError
from fifthcard.core.letters import GLYPHS, ranks_of
from fifthcard.datasets.labelled.photos import Labelled
from fifthcard.datasets.rendering.annotations import ANNOTATION, UNKNOWN, Annotations, moved
from fifthcard.datasets.rendering.camera import photograph
from fifthcard.datasets.rendering.chance import Rng, log_uniform, pick
from fifthcard.datasets.rendering.scenes import TILE, tilt
from fifthcard.vision.media.arrays import Floats, Image, placement
from fifthcard.vision.media.pictures import load_reduced
from fifthcard.vision.photos import ENOUGH_PIXELS
from fifthcard.vision.recognition.grouping import Group
from fifthcard.vision.recognition.index_recogniser import IndexRecogniser
from fifthcard.vision.recognition.inputs import BACK, DECOY, FACE, FACE_SPAN, INDEX, Pyramid
from fifthcard.vision.recognition.recogniser import PHOTO, SceneState


def _named(groups: list[Group], cards: Sequence[Card]) -> dict[Group, Card] | None:
    """Give each labelled card to the group most like it; None unless every one finds its own."""
    groups = [group for group in groups if group.indices and group.presence > 0.8 and not group.is_a(BACK)]
    options = []
    for at, group in enumerate(groups):
        probabilities = group.probabilities
        for card in cards:
            as_v = probabilities[len(DECK) + SUITS.index(card.suit)] * (card.rank in ranks_of("V"))
            options.append((probabilities[DECK.index(card)] + as_v, at, card))
    named: dict[Group, Card] = {}
    for chance, at, card in sorted(options, reverse=True):
        last_one = len(groups) == len(cards) == len(named) + 1
        if groups[at] not in named and card not in named.values() and (chance > 0.02 or last_one):
            named[groups[at]] = card
    return named if len(named) == len(cards) else None


def _records(group: Group, card: Card | None) -> list[tuple[object, ...]]:
    corners = np.array(group.corners)
    quad, centre = np.stack([corners.real, corners.imag], 1), np.array([corners.mean().real, corners.mean().imag])
    label = (0, 0, False, False)
    if card:
        likeness = sum(mark.glyphs for mark in group.indices) * np.array([card.rank in ranks_of(g) for g in GLYPHS])
        label = (int(likeness.argmax()), SUITS.index(card.suit), False, False)

    def record(kind: int, seen: float, across: Floats, down: Floats, middle: Floats) -> tuple[object, ...]:
        return (kind, kind != INDEX, *label, (seen, seen), (middle - down / 2, middle + down / 2), across, quad)

    rows = [record(FACE if mark.is_face else INDEX, 1 if card else UNKNOWN, *mark.anchor) for mark in group.marks]
    # What was not found may still be there, and must not be learned as background.
    for across, down, middle in (mark.anchor for mark in group.indices):
        if all(np.hypot(*(2 * centre - middle - other.anchor[2])) > 2 * np.hypot(*down) for other in group.indices):
            rows.append(record(INDEX, UNKNOWN, -across, -down * 1.3, 2 * centre - middle))
    if not group.face:
        rows.append(
            record(
                FACE,
                1 if card and group.diagonal else UNKNOWN,
                quad[1] - quad[0],
                (quad[3] - quad[0]) * FACE_SPAN,
                centre,
            )
        )
    return rows


def _marks(groups: list[Group], named: dict[Group, Card]) -> Annotations:
    """An unlabelled find may be a half-hidden card, unless it is far smaller than the labelled ones."""
    smallest = min((group.height for group in named), default=0)
    parts = [np.zeros(0, ANNOTATION)]
    for group in groups:
        parts.append(np.array(_records(group, named.get(group)), ANNOTATION))
        if group not in named and group.height < 0.55 * smallest:
            parts[-1] = parts[-1][: len(group.marks)]
            parts[-1]["kind"], parts[-1]["visible"] = DECOY, 1
    return np.concatenate(parts)


def _tile(rng: Rng, picture: Pyramid, marks: Annotations) -> tuple[Image, Annotations]:
    """A random view of part of a photo, mostly about one of its indices."""
    known = marks[(marks["kind"] == INDEX) & (marks["visible"][:, 0] == 1)]
    centre, length = rng.uniform(0, (picture.width, picture.height)), max(picture.width, picture.height) / 40
    if len(known):
        mark = known[rng.integers(len(known))]
        length = float(np.hypot(*(mark["points"][1] - mark["points"][0])))
        if rng.random() < 0.88:
            centre = mark["points"].mean(0) + rng.uniform(0, 0.6) * (mark["quad"].mean(0) - mark["points"].mean(0))
    scale = min(log_uniform(rng, 6, pick(rng, [32, 32, 32, 90])) / length, 1.4)
    x, y = rng.uniform(0.3, 0.7, 2) * TILE
    view = placement(x, y, rng.uniform(0, 360)) @ tilt(rng, 0.75, 0)
    matrix = view @ placement(0, 0, scale=scale) @ placement(*-centre)
    warp = placement(-0.5, -0.5) @ view @ placement(*0.5 - centre * scale)
    scaled, _ = picture.scaled(scale)
    pixels = cv2.warpAffine(scaled, warp[:2], (TILE, TILE), borderValue=rng.uniform(0, 200, 3).tolist())
    marks = moved(marks, matrix)
    inside: Floats = np.abs(marks["points"] - TILE / 2).max(2) < TILE / 2 - 2
    marks["visible"] = np.where(inside.all(1, keepdims=True), marks["visible"], UNKNOWN)
    if rng.random() < 0.6:
        pixels = photograph(rng, pixels, length * scale, harshness=0.8)
    return pixels, marks[inside.any(1)]


def photo_tiles(
    pictures: Sequence[Labelled], recogniser: IndexRecogniser, count: int, seed: int
) -> Iterator[tuple[Image, Annotations]]:
    """About ``count`` annotated tiles, from those photos in which every labelled card can be located."""
    rng, used = np.random.default_rng(seed), 0
    total = sum(1 + min(len(picture.cards), 5) for picture in pictures)
    bar = tqdm(pictures, "locating indices", unit="photo", disable=None)
    for picture in bar:
        try:
            pixels, memory = load_reduced(picture.path, ENOUGH_PIXELS)[0], SceneState()
        except MediaError as error:
            bar.write(f"left out: {error}")
            continue
        groups = recogniser.groups(pixels, PHOTO, memory)
        if (named := _named(groups, picture.cards)) is None:
            continue
        used += bool(named)
        marks = _marks(groups, named)
        pyramid = Pyramid(cv2.flip(pixels, 1) if memory.mirrored else pixels)
        for _ in range(max(1, round(count * (1 + min(len(named), 5)) / total))):
            yield _tile(rng, pyramid, marks)
    if not used:
        raise DatasetError("no card's index could be located in these photos: take them closer, one card in each")
    tqdm.write(f"learning from {used} of {len(pictures)} photos (those in which every labelled card was located)")
