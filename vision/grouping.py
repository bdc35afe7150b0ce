"""Merges the indices and faces read in a picture into physical cards."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from fifthcard.core.cards import DECK
from fifthcard.datasets.arrays import Floats
from fifthcard.vision.sightings import SeenCard

SURE = 0.9
"""The confidence from which a card is named."""

_TEMPER = 0.85  # Two indices of one card share their faults, so they are less than two independent witnesses.
_FACE_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class Mark:
    """One index or face, as read.

    Attributes:
        presence: The probability that it is an index, or a face, at all.
        odds: (56,): the probability of each card of ``DECK``, then of an unsettled V in each suit.
        glyphs: The probability of each of ``GLYPHS``.
        anchor: (3, 2): its step across, its step down and its centre.
        quad: (4, 2): where it says that its card's corners are.
    """

    is_face: bool
    presence: float
    odds: Floats
    glyphs: Floats
    anchor: Floats
    quad: Floats

    @cached_property
    def corners(self) -> Floats:
        return np.asarray(self.quad[:, 0] + 1j * self.quad[:, 1])

    @cached_property
    def place(self) -> complex:
        return complex(*self.anchor[2])

    @cached_property
    def height(self) -> float:
        return max(1.0, float(abs(self.corners[2] + self.corners[3] - self.corners[0] - self.corners[1])) / 2)


def _aligned(corners: Floats, reference: Floats) -> Floats:
    """The same quad, starting from whichever end of the card the reference starts from."""
    turned = corners[[2, 3, 0, 1]]
    return corners if abs(corners - reference).sum() <= abs(turned - reference).sum() else turned


@dataclass(eq=False)
class Group:
    """The marks of one card."""

    indices: list[Mark]
    face: Mark | None = None

    @property
    def marks(self) -> list[Mark]:
        return [*self.indices, self.face] if self.face else self.indices

    def corners(self) -> Floats:
        """Each mark is trusted most for the corners nearest to it."""
        quads = np.array([_aligned(mark.corners, self.marks[0].corners) for mark in self.marks])
        reach = [np.full(4, 0.3) if m.is_face else abs(q - m.place) / m.height + 0.1 for m, q in zip(self.marks, quads)]
        weights = np.array(reach) ** -3
        return np.asarray((quads * weights).sum(0) / weights.sum(0))

    def odds(self) -> Floats:
        power = _TEMPER if len(self.indices) > 1 else 1.0
        product = np.prod([(mark.odds + 1e-5) ** (power * mark.presence) for mark in self.indices], 0)
        if self.face:
            product = product * (self.face.odds + 2e-3) ** _FACE_WEIGHT
        return np.asarray(product / product.sum())

    def presence(self) -> float:
        return 1 - float(np.prod([1 - mark.presence for mark in self.marks]))


def _misfit(mark: Mark, corners: Floats) -> float:
    """How far a mark's idea of its card is from these corners, in card heights."""
    return float(abs(_aligned(mark.corners, corners) - corners).mean()) / mark.height


def _cost(a: Mark, b: Mark, agreement: float) -> float:
    """Below 1 if two indices may be corners of one card. The better they agree in name, the less geometry must."""
    if abs(a.place - b.place) < 0.2 * a.height:
        return 0.0 if agreement > 0.5 and abs(a.place - b.place) < 0.1 * a.height else 9.0
    allowed = 1.1 if agreement > 0.5 else 0.45 if agreement > 0.03 else 0.24 if agreement > 0.002 else 0.085
    return _misfit(a, b.corners) / allowed


def _pair_indices(indices: list[Mark]) -> list[Group]:
    group_of = {mark: Group([mark]) for mark in indices}
    if len(indices) < 2:
        return list(group_of.values())
    odds, centres = np.array([mark.odds for mark in indices]), np.array([mark.corners.mean() for mark in indices])
    agreement, heights = odds @ odds.T, np.array([mark.height for mark in indices])
    near = np.triu(abs(centres - centres[:, None]) < heights * np.where(agreement > 0.5, 1.1, 0.45), 1)
    pairs = [
        (agreement[i, j] < 0.5, _cost(indices[i], indices[j], agreement[i, j]), i, j) for i, j in np.argwhere(near)
    ]
    for differ, cost, i, j in sorted(pairs):
        a, b = group_of[indices[i]], group_of[indices[j]]
        if cost >= 1 or a is b:
            continue
        if differ:
            crowded = any(abs(x.place - y.place) < 0.3 * x.height for x in a.indices for y in b.indices)
            if crowded or (min(len(a.indices), len(b.indices)) > 1 and a.odds() @ b.odds() < 0.002):
                continue
        a.indices += b.indices
        group_of.update(dict.fromkeys(b.indices, a))
    return list(dict.fromkeys(group_of.values()))


def _inside(place: complex, corners: Floats) -> float:
    """How deep a point lies in a quad, in pixels; negative outside it."""
    outline = np.stack([corners.real, corners.imag], 1).astype(np.float32)
    return float(cv2.pointPolygonTest(outline, (place.real, place.imag), True))


def group_marks(marks: list[Mark]) -> list[Group]:
    groups = _pair_indices([mark for mark in marks if not mark.is_face])
    outlines = [group.corners() for group in groups]
    lone_faces = []
    for face in sorted((mark for mark in marks if mark.is_face), key=lambda mark: -mark.presence):
        near = [at for at, outline in enumerate(outlines) if abs(outline.mean() - face.place) < 0.42 * face.height]
        # In a fan or a pile several cards fit; the face belongs to the top one, which shows the most indices.
        fits = [(_misfit(face, outlines[at]) - 0.12 * min(2, len(groups[at].indices)), at) for at in near]
        if not fits:
            lone_faces.append(Group([], face))
        elif (best := min(fits))[0] < 0.1 and groups[best[1]].face is None:
            groups[best[1]].face = face
    whole = [(g, outline) for g, outline in zip(groups, outlines) if len(g.marks) > 1 and g.odds().max() > SURE]

    def artwork(group: Group) -> bool:
        """A doubtful lone mark well inside a card that is sure is part of that card's picture."""
        mark = group.marks[0]
        doubtful = len(group.marks) == 1 and (mark.is_face or mark.presence * mark.odds.max() < 0.97)
        return doubtful and any(_inside(mark.place, outline) > 0.1 * g.marks[0].height for g, outline in whole)

    return [group for group in groups + lone_faces if not artwork(group)]


def seen_card(group: Group) -> SeenCard | None:
    """The card that a group shows, or None if there may be no card at all."""
    odds, presence = group.odds(), group.presence()
    best = int(odds.argmax())
    # A face alone is never trusted to name a card.
    confidence = float(odds[best]) * presence * (1 if group.indices else 0.5)
    sure = confidence >= SURE
    if not sure and presence < 0.95:
        return None
    shared = odds[: len(DECK)].reshape(4, 13).copy()
    shared[:, 10:12] += odds[len(DECK) :, None] / 2
    ambiguous = best >= len(DECK)
    return SeenCard(
        DECK[best] if sure and not ambiguous else None,
        confidence / 2 if ambiguous else confidence,
        tuple((float(corner.real), float(corner.imag)) for corner in group.corners()),
        tuple((mark.place.real, mark.place.imag) for mark in group.indices),
        tuple(shared.ravel().tolist()),
        sure and ambiguous,
    )
