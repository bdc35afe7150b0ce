"""The recogniser that runs our own networks."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from fifthcard.core.letters import GLYPHS, ranks_of
from fifthcard.vision.media.arrays import Floats, Image, Integers, quantile
from fifthcard.vision.recognition.conditions import patch
from fifthcard.vision.recognition.fans import unnamed_cards
from fifthcard.vision.recognition.grouping import Detection, Group, depths, pair_indices, seen_card, whole_cards
from fifthcard.vision.recognition.inputs import BACK, DECOY, FACE, INDEX, WHOLE, Pyramid, anchors_of
from fifthcard.vision.recognition.networks import Candidates, Networks, ReaderOutput
from fifthcard.vision.recognition.recogniser import DetectorSettings, Focus, SceneState
from fifthcard.vision.recognition.sightings import SeenCard, View

_TELLING = {"R": "french", "D": "french", "B": "dutch", "H": "dutch"}
_SAME_PAPER = 0.6  # The share of another card's brightness that one in its shadow still has.
_SETTLED = 0.98  # The sureness from which a mark is not read again.
_STRONG = 0.6  # A detector score.
_ONE_FACE = 2.0  # The ratio of lengths within which two faces that were read in one place are one.
_CROWD = 32  # The indices beyond which weak ones wait for the strong, since most are pips on a card that those name.
_RIM, _MIDDLE = 0.03, 0.2  # Card heights from a card's edge.
_MIRROR_PRIOR = -1.3  # The log-odds of a mirrored crop in training.
_MOST_EVIDENCE = 5.0  # Log-odds from one index.
_EARLIER_GLYPHS = 3  # Those not in the picture that still vote. A source may change cameras.


@cache
def _rank_table(letters: str | None, v_rank: int | None) -> Floats:
    """(len(GLYPHS), 14): each glyph's weight for the 13 ranks and, last, for an unsettled V."""
    table = np.zeros((len(GLYPHS), 14))
    for row, glyph in enumerate(GLYPHS):
        column = min(ranks_of(glyph)) - 1 if glyph != "V" else (v_rank or 14) - 1
        table[row, column] = 1 if letters is None or ranks_of(glyph, frozenset([letters])) else 0.03
    return table


def _blend(old: ReaderOutput, rows: Integers, new: ReaderOutput, share: float) -> None:
    """Mix later readings into some rows, as a weighted geometric mean."""
    for before, after in ((old.kinds, new.kinds), (old.glyphs, new.glyphs), (old.suits, new.suits)):
        mixed = before[rows] ** (1 - share) * after**share
        before[rows] = mixed / mixed.sum(tuple(range(1, mixed.ndim)), keepdims=True)
    old.anchors[rows], old.quads[rows] = new.anchors, new.quads


class IndexRecogniser:
    """Finds corner indices and faces with the detector, reads them with the readers, and merges them into cards."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks

    def _read(self, picture: Pyramid, found: Candidates, kind: int, passes: int) -> ReaderOutput:
        readings = self._networks.read(picture, anchors_of(found.points), kind)
        for number in range(1, passes):
            presence = 1 - readings.kinds[:, DECOY]
            sureness = presence * readings.glyphs.sum(1).max(1) * readings.suits.max(1)
            again = np.flatnonzero((sureness < _SETTLED) & ((presence > 0.05) | (found.scores > _STRONG)))
            if not len(again):
                break
            later = self._networks.read(picture, readings.anchors[again], kind)
            _blend(readings, again, later, 0.65 if number == 1 else 0.45)
        return readings

    def _confirmed(self, picture: Pyramid, found: Candidates, passes: int) -> tuple[Candidates, ReaderOutput] | None:
        """Read candidates of one kind, and keep one of each that is real. Their scores become their presence."""
        if not len(found.kinds):
            return None
        readings = self._read(picture, found, int(found.kinds[0]), passes)
        # A reader has seen fewer things that are not cards than the detector has, so both must believe in a mark.
        presence = (1 - readings.kinds[:, DECOY]) * np.minimum(0.55 + found.scores, 1)
        down, centre = readings.anchors[:, 1], readings.anchors[:, 2]
        settled = Candidates(found.kinds, presence, np.stack([centre - down / 2, centre + down / 2], 1))
        needed, ranked = np.full(len(presence), 0.5), settled
        if found.kinds[0] == FACE:
            # A face of an unknown design must not vanish: the surer the detector is, the less the reader need be.
            needed = np.minimum(needed, 1 - found.scores)
            ranked = replace(settled, scores=presence * found.scores)  # The best-framed reading has the best corners.
        rows = [row for row in ranked.nms(_ONE_FACE) if presence[row] > needed[row]]
        return (settled[rows], readings[rows]) if rows else None

    def _detect(self, pixels: Image, settings: DetectorSettings, focus: Focus | None) -> tuple[Pyramid, Candidates]:
        height, width = pixels.shape[:2]
        picture, window = Pyramid(pixels), focus.window(width, height) if focus else WHOLE
        scales = sorted({min(side / picture.longest, 2.0) for side in settings.sides})
        found = self._networks.detect(picture, scales, settings.min_score, window)
        return picture, found[focus.holds(found.points.mean(1) / (width, height))] if focus else found

    def groups(
        self,
        pixels: Image,
        settings: DetectorSettings,
        scene: SceneState,
        focus: Focus | None = None,
        may_flip: bool = True,
    ) -> list[Group]:
        """The cards' marks, in the picture as it is once mirroring is undone."""
        flipped = scene.mirrored
        if flipped:
            picture, found = self._detect(cv2.flip(pixels, 1), settings, focus and focus.mirrored())
        else:
            picture, found = self._detect(pixels, settings, focus)
        indices, faces = found[found.kinds == INDEX], found[found.kinds == FACE]
        weak = (indices.scores < _STRONG) & (np.arange(len(indices.scores)) >= _CROWD) & (not settings.every_mark)
        marks = []
        if confirmed := self._confirmed(picture, indices[~weak], settings.passes):
            glyphs = confirmed[1].glyphs[confirmed[0].scores > 0.9]
            if may_flip:
                _pool_mirroring(scene, glyphs, flipped)
                if scene.mirrored != flipped:
                    return self.groups(pixels, settings, scene, focus, may_flip=False)
            _pool_letters(scene, glyphs[:, 0])
            marks = _marks(*confirmed, scene)
        groups = pair_indices(marks)

        def read_beside(known: list[Group], candidates: Candidates, depth: float) -> list[Detection]:
            """Those that lie no deeper than this on any of the known cards."""
            if known and len(candidates.scores):
                candidates = candidates[depths(candidates.points.mean(1) @ (1, 1j), known).max(1) < depth]
            confirmed = self._confirmed(picture, candidates, settings.passes)
            return _marks(*confirmed, scene) if confirmed else []

        known = [] if settings.every_mark else [group for group in groups if group.beyond_doubt]
        if more := [mark for mark in read_beside(known, indices[weak], _RIM) if not any(map(mark.repeats, marks))]:
            groups = known + pair_indices([mark for g in groups if g not in known for mark in g.indices] + more)
        return whole_cards(groups, read_beside(known, faces, _MIDDLE), [card.height for card in _known(focus)])

    def recognise(
        self, pixels: Image, settings: DetectorSettings, scene: SceneState, focus: Focus | None = None
    ) -> View:
        cards, faint, backs = list[SeenCard](), list[SeenCard](), list[SeenCard]()
        for group in self.groups(pixels, settings, scene, focus):
            card = _unflipped(seen_card(group), pixels.shape[1]) if scene.mirrored else seen_card(group)
            if not group.is_a(BACK):
                (faint if group.faint else cards).append(card)
                continue
            if not group.faint:
                backs.append(SeenCard(None, group.presence, card.quad))
            if group.may_be_a_face:
                faint.append(card)
        printed = _printed_on_the_table(pixels, [*cards, *(card for card in _known(focus) if card.card)])
        cards, faint = [card for card in cards if card not in printed], faint + printed
        cards += unnamed_cards(self._networks, pixels, cards)
        return View(tuple(cards), scene.mirrored, scene.v_rank, tuple(faint), tuple(backs))


def _known(focus: Focus | None) -> list[SeenCard]:
    """The sure cards, face up or down, that lie outside it."""
    return [*(card for card in focus.elsewhere.cards if card.card), *focus.elsewhere.backs] if focus else []


def _printed_on_the_table(pixels: Image, cards: list[SeenCard]) -> list[SeenCard]:
    """The shapes without an index that are far darker than any card named beside them, and so not of that deck."""
    named, shapes = [card for card in cards if card.card], [card for card in cards if not (card.card or card.indices)]
    if not (named and shapes):
        return []

    def paper(card: SeenCard) -> float:
        middle = replace(card, quad=tuple(((x + card.centre[0]) / 2, (y + card.centre[1]) / 2) for x, y in card.quad))
        return quantile(patch(pixels, middle, pixels)[::2, ::2].min(2), 0.9)

    dimmest = min(map(paper, named))
    return [shape for shape in shapes if paper(shape) < _SAME_PAPER * dimmest]


def _marks(found: Candidates, readings: ReaderOutput, scene: SceneState) -> list[Detection]:
    glyphs = readings.glyphs[:, 0] + 0.02 * readings.glyphs[:, 1]
    ranks = glyphs @ _rank_table(scene.letters, scene.v_rank)
    joint = readings.suits[:, :, None] * (ranks / ranks.sum(1, keepdims=True))[:, None]
    probabilities = np.concatenate([joint[:, :, :13].reshape(-1, 52), joint[:, :, 13]], 1)
    kinds = readings.kinds * (np.arange(readings.kinds.shape[1]) != DECOY)
    kinds /= kinds.sum(1, keepdims=True)
    return list(map(Detection, kinds, found.scores, probabilities, glyphs, readings.anchors, readings.quads))


def _pool_mirroring(scene: SceneState, glyphs: Floats, flipped: bool) -> None:
    """Each glyph has one vote, however often it is read: an 8 or an A says little, and the same each time."""
    plain, mirrored = glyphs.sum(2).T + 1e-9
    evidence = np.clip(np.log(mirrored / plain) - _MIRROR_PRIOR, -_MOST_EVIDENCE, _MOST_EVIDENCE)
    names = glyphs.sum(1).argmax(1)
    votes = np.bincount(names, -evidence if flipped else evidence).tolist()
    fresh = {name: (votes[name] + scene.mirror.get(name, votes[name])) / 2 for name in names.tolist()}
    earlier = [(name, vote) for name, vote in scene.mirror.items() if name not in fresh]
    scene.mirror = dict(earlier[-_EARLIER_GLYPHS:]) | fresh


def _pool_letters(scene: SceneState, glyphs: Floats) -> None:
    if languages := {name for glyph, name in _TELLING.items() if (glyphs[:, GLYPHS.index(glyph)] > 0.95).any()}:
        scene.inferred = languages.pop() if len(languages) == 1 else None


def _unflipped(card: SeenCard, width: int) -> SeenCard:
    quad = tuple((width - card.quad[at][0], card.quad[at][1]) for at in (1, 0, 3, 2))
    return replace(card, quad=quad, indices=tuple((width - x, y) for x, y in card.indices))
