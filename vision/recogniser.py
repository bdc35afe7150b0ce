"""From pixels to the cards in view."""

import math
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from fifthcard.core.errors import CardError, ModelError
from fifthcard.core.letters import GLYPHS, LETTERS, ranks_of
from fifthcard.datasets.arrays import Floats, Image
from fifthcard.datasets.stage import FACE, INDEX
from fifthcard.models.inputs import Pyramid, anchors_of
from fifthcard.models.networks import SHIPPED, Candidates, Networks, Readings
from fifthcard.vision.grouping import Group, Mark, pair_indices, seen_card, whole_cards
from fifthcard.vision.sightings import SeenCard, View

VIDEO_THREADS = 1  # A second thread for the networks only competes with the decoder.
_V_RANKS = {"french": 11, "dutch": 12}
_TELLING = {"R": "french", "D": "french", "B": "dutch", "H": "dutch"}
_MIRROR_PRIOR = -1.3  # The log-odds of a mirrored crop in training.


@dataclass(frozen=True)
class Effort:
    """How hard to look.

    Attributes:
        sides: The long sides, in pixels, at which the detector sees the picture.
        least: The lowest detector score that is worth a reading.
        passes: How often a doubtful mark is read, each time from where the last reading said that it is.
        every_face: Read a card's face even when two of its indices leave no doubt.
    """

    sides: tuple[int, ...]
    least: float
    passes: int
    every_face: bool


PHOTO = Effort((1120, 560, 224), 0.2, 3, every_face=True)


def frame_effort(card_height: float, longest: int) -> Effort:
    """The least effort that finds cards this tall, or taller, in a video frame with this long side."""
    side = max(448, min(64 * math.ceil(longest / card_height), 1152, round(1.4 * longest)))  # Cards of 64 pixels.
    return Effort((side, 320, 160) if side > 640 else (side, round(side * 0.357)), 0.28, 2, every_face=False)


class Recogniser(Protocol):
    """Finds the cards in a BGR picture."""

    def look(self, pixels: Image, effort: Effort, memory: "Memory") -> View: ...


@dataclass
class Memory:
    """What is known about one camera and deck, and is pooled over a picture and over time.

    Attributes:
        letters: The deck's language, if the user has named it.
        mirror: The evidence, in log-odds, that the picture is mirrored.
        inferred: ``french`` or ``dutch``, if other letters seen have shown what a V would be.
    """

    letters: str | None = None
    mirror: float = 0.0
    inferred: str | None = None

    def __post_init__(self) -> None:
        if self.letters is not None:
            wanted = self.letters.lower()
            self.letters = next((name for name, own in LETTERS.items() if wanted in (name, own.lower())), None)
            if self.letters is None:
                raise CardError(f"letters must be one of {', '.join(LETTERS)}, not {wanted!r}")

    @property
    def mirrored(self) -> bool:
        return self.mirror > 2

    @property
    def v_rank(self) -> int | None:
        return _V_RANKS.get(self.letters or self.inferred or "")


@cache
def _rank_table(letters: str | None, v_rank: int | None) -> Floats:
    """(len(GLYPHS), 14): each glyph's weight for the 13 ranks and, last, for an unsettled V."""
    table = np.zeros((len(GLYPHS), 14))
    for row, glyph in enumerate(GLYPHS):
        column = min(ranks_of(glyph)) - 1 if glyph != "V" else (v_rank or 14) - 1
        table[row, column] = 1 if letters is None or ranks_of(glyph, frozenset([letters])) else 0.03
    return table


def _blend(old: Readings, rows: Floats, new: Readings, share: float) -> None:
    """Mix later readings into some rows, as a weighted geometric mean."""
    for before, after in ((old.kinds, new.kinds), (old.glyphs, new.glyphs), (old.suits, new.suits)):
        mixed = before[rows] ** (1 - share) * after**share
        before[rows] = mixed / mixed.sum(tuple(range(1, mixed.ndim)), keepdims=True)
    old.anchors[rows], old.quads[rows] = new.anchors, new.quads


class IndexRecogniser:
    """Finds corner indices and faces with the detector, reads them with the reader, and merges them into cards."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks

    def _read(self, picture: Pyramid, found: Candidates, passes: int) -> Readings:
        readings = self._networks.read(picture, anchors_of(found.points))
        rows = np.arange(len(found.kinds))
        for number in range(1, passes):
            presence = readings.kinds[rows, found.kinds]
            sureness = presence * readings.glyphs.sum(1).max(1) * readings.suits.max(1)
            doubtful = np.where(found.kinds == INDEX, sureness < 0.98, presence < 0.9)
            again = rows[doubtful & ((presence > 0.05) | (found.scores > 0.6))]
            if not len(again):
                break
            _blend(readings, again, self._networks.read(picture, readings.anchors[again]), (0.65, 0.45)[number > 1])
        return readings

    def _confirmed(self, picture: Pyramid, found: Candidates, passes: int) -> tuple[Candidates, Readings] | None:
        """Read the candidates, and keep the distinct ones that are real. Their scores become their presence."""
        if not len(found.kinds):
            return None
        readings = self._read(picture, found, passes)
        # The reader has seen fewer things that are not cards than the detector has, so both must believe in a mark.
        presence = readings.kinds[np.arange(len(found.kinds)), found.kinds] * np.minimum(0.55 + found.scores, 1)
        down, centre = readings.anchors[:, 1], readings.anchors[:, 2]
        settled = Candidates(found.kinds, presence, np.stack([centre - down / 2, centre + down / 2], 1))
        rows = [row for row in settled.distinct() if presence[row] > 0.5]
        return (settled[rows], readings[rows]) if rows else None

    def groups(self, pixels: Image, effort: Effort, memory: Memory, may_flip: bool = True) -> list[Group]:
        """The cards' marks, in the picture as it is once mirroring is undone."""
        flipped = memory.mirrored
        picture = Pyramid(cv2.flip(pixels, 1) if flipped else pixels)
        scales = sorted({min(side / max(pixels.shape[:2]), 2.0) for side in effort.sides})
        found = self._networks.detect(picture, scales, effort.least)
        marks = []
        if indices := self._confirmed(picture, found[found.kinds == INDEX], effort.passes):
            glyphs = indices[1].glyphs[indices[0].scores > 0.9]
            if may_flip:
                _pool_mirroring(memory, glyphs, flipped)
                if memory.mirrored != flipped:
                    return self.groups(pixels, effort, memory, may_flip=False)
            _pool_letters(memory, glyphs[:, 0])
            marks = _marks(*indices, memory)
        groups, faces = pair_indices(marks), found[found.kinds == FACE]
        if not effort.every_face:
            known = [group for group in groups if group.diagonal and group.confidence > 0.99]
            centres = [complex(x, y) for x, y in faces.points.mean(1).tolist()]
            faces = faces[[at for at, centre in enumerate(centres) if all(g.depth(centre) < 0.2 for g in known)]]
        confirmed = self._confirmed(picture, faces, effort.passes)
        return whole_cards(groups, _marks(*confirmed, memory) if confirmed else [])

    def look(self, pixels: Image, effort: Effort, memory: Memory) -> View:
        cards, faint = list[SeenCard](), list[SeenCard]()
        for group in self.groups(pixels, effort, memory):
            card = _unflipped(seen_card(group), pixels.shape[1]) if memory.mirrored else seen_card(group)
            (faint if group.faint else cards).append(card)
        return View(tuple(cards), memory.mirrored, memory.v_rank, tuple(faint))


def _marks(found: Candidates, readings: Readings, memory: Memory) -> list[Mark]:
    glyphs = readings.glyphs[:, 0] + 0.02 * readings.glyphs[:, 1]
    ranks = glyphs @ _rank_table(memory.letters, memory.v_rank)
    joint = readings.suits[:, :, None] * (ranks / ranks.sum(1, keepdims=True))[:, None]
    odds = np.concatenate([joint[:, :, :13].reshape(-1, 52), joint[:, :, 13]], 1)
    return list(map(Mark, found.kinds == FACE, found.scores, odds, glyphs, readings.anchors, readings.quads))


def _pool_mirroring(memory: Memory, glyphs: Floats, flipped: bool) -> None:
    if len(glyphs):
        plain, mirrored = glyphs.sum(2).T + 1e-9
        evidence = float(np.clip(np.log(mirrored / plain) - _MIRROR_PRIOR, -5, 5).sum())
        memory.mirror = float(np.clip(0.7 * memory.mirror + (-evidence if flipped else evidence), -20, 20))


def _pool_letters(memory: Memory, glyphs: Floats) -> None:
    if languages := {name for glyph, name in _TELLING.items() if (glyphs[:, GLYPHS.index(glyph)] > 0.95).any()}:
        memory.inferred = languages.pop() if len(languages) == 1 else None


def _unflipped(card: SeenCard, width: int) -> SeenCard:
    quad = tuple((width - card.quad[at][0], card.quad[at][1]) for at in (1, 0, 3, 2))
    return replace(card, quad=quad, indices=tuple((width - x, y) for x, y in card.indices))


@cache
def load_recogniser(model: str | Path | None = None, threads: int = 2) -> Recogniser:
    """The shipped model, a folder made by ``fifthcard train``, or a file of 52-class Ultralytics weights."""
    path = Path(model) if model else SHIPPED
    if path.is_dir():
        return IndexRecogniser(Networks(path, threads))
    if not path.is_file():
        raise ModelError(f"there is no model at {path}")
    from fifthcard.vision.yolo_recogniser import YoloRecogniser

    return YoloRecogniser(path)
