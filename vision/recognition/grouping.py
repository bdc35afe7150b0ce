"""Merges the indices and faces read in a picture into physical cards. Points are complex numbers, x + iy."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from statistics import median

import numpy as np
from numpy.typing import ArrayLike

from fifthcard.core.cards import DECK
from fifthcard.vision.media.arrays import Floats
from fifthcard.vision.recognition.inputs import BACK, FACE, INDEX, JOKER, REACH
from fifthcard.vision.recognition.sightings import SeenCard

SURE = 0.9
"""The confidence from which a card is named."""

_CERTAIN = 0.97
_CLEAR = 0.99  # The sureness of one index. Below it, both indices of a queen can pass for nines.
_PRESENT = 0.95  # The presence from which a card that cannot be read is reported.
_LIKELY, _DOUBLE = 0.3, 0.4  # A confidence, and card heights between centres.
# Fitted, by their log-loss, to blurred scenes of held-out art and blurred training photos.
_INDEX_WEIGHT, _FACE_WEIGHT = 1.2, 0.75  # All the indices of a card share their faults, and so count as one witness.
_INDEX_DOUBT, _FACE_DOUBT = 1e-6, 1e-4  # A face may be that of another card in the same pile, or of an unknown design.
_ONE_OUTLINE = 0.2  # Card heights by which two guesses at the same corners differ, on average.
_LARGEST_FACE = 2.0  # Over the height that its indices give. A larger one is the table around the card.
_COURT_SHARE = 0.5  # Of a face's confidence, where it has no pips to count.
Corners = list[complex]


class Detection:
    """One index or whole card, as read.

    Args:
        kinds: The probability of each kind of mark, if it is a mark at all.
        presence: The probability that it is an index, or a whole card, at all.
        probabilities: (56,): the probability of each card of ``DECK``, then of an unsettled V in each suit.
        glyphs: The probability of each of ``GLYPHS``.
        anchor: (3, 2): its step across, its step down and its centre.
        quad: (4, 2): where it says that its card's corners are.
    """

    def __init__(
        self, kinds: Floats, presence: float, probabilities: Floats, glyphs: Floats, anchor: Floats, quad: Floats
    ) -> None:
        self.kinds, self.presence = kinds, float(presence)
        self.kind = int(kinds.argmax())
        self.is_face = self.kind != INDEX
        self.probabilities, self.glyphs, self.anchor = probabilities, glyphs, anchor
        _, down, self.place = (complex(x, y) for x, y in anchor.tolist())
        self.down = down or 1j
        self.corners = a, b, c, d = [complex(x, y) for x, y in quad.tolist()]
        self.height = max(1.0, abs(c + d - a - b) / 2)
        self.sureness = self.presence * float(probabilities.max())

    def repeats(self, other: Detection) -> bool:
        """Whether both are readings of one index."""
        return abs(self.place - other.place) < REACH[INDEX] * abs(other.down)


def _apartness(one: Corners, other: Corners) -> float:
    return sum(abs(a - b) for a, b in zip(one, other)) / 4


def _aligned(corners: Corners, reference: Corners) -> Corners:
    """The same quad, starting from whichever end of the card the reference starts from."""
    turned = corners[2:] + corners[:2]
    return corners if _apartness(corners, reference) <= _apartness(turned, reference) else turned


class Group:
    """The marks of one card."""

    def __init__(self, indices: Sequence[Detection], face: Detection | None = None) -> None:
        self.indices, self.face = list(indices), face
        self.marks = [*indices, face] if face else self.indices
        self.height = self.marks[0].height
        self.presence = 1 - math.prod(1 - mark.presence for mark in self.marks)

    @cached_property
    def corners(self) -> Corners:
        """Each index is trusted most for the corners nearest to it."""
        totals, weights = [0j] * 4, [0.0] * 4
        for mark in self.marks:
            for at, corner in enumerate(_aligned(mark.corners, self.marks[0].corners)):
                weight = (0.25 if mark.is_face else abs(corner - mark.place) / mark.height + 0.1) ** -3
                totals[at] += weight * corner
                weights[at] += weight
        return [total / weight for total, weight in zip(totals, weights)]

    @cached_property
    def centre(self) -> complex:
        return sum(self.corners) / 4

    @cached_property
    def probabilities(self) -> Floats:
        if not self.indices and self.face:
            return self.face.probabilities
        power = _INDEX_WEIGHT / len(self.indices)
        product = np.ones(1)
        if self.face:
            product = (self.face.probabilities + _FACE_DOUBT) ** (_FACE_WEIGHT * self.face.kinds[FACE])
        for mark in self.indices:
            product = product * (mark.probabilities + _INDEX_DOUBT) ** (power * mark.presence)
        return np.asarray(product / np.sum(product))

    @cached_property
    def best(self) -> int:
        """The place of its likeliest name in ``probabilities``."""
        return int(self.probabilities.argmax())

    @cached_property
    def confidence(self) -> float:
        """A face alone names only a number card, by its pips."""
        confidence = float(self.probabilities[self.best]) * self.presence
        if self.face:
            by_index = 1 - math.prod(1 - mark.sureness for mark in self.indices)
            confidence *= max(float(self.face.kinds[FACE]), by_index)
        has_pips = self.best < len(DECK) and DECK[self.best].rank <= 10
        return confidence if self.indices or has_pips else confidence * _COURT_SHARE

    def is_a(self, kind: int) -> bool:
        """Whether it is a ``BACK`` or a ``JOKER``. A sure index overrules the face, which may be a picture."""
        return self.face is not None and self.face.kind == kind and self.confidence < SURE

    @property
    def may_be_a_face(self) -> bool:
        """An ornate joker looks much like a back."""
        return self.face is None or self.face.kinds[BACK] < _CERTAIN

    @property
    def faint(self) -> bool:
        """Whether there may be no card here at all. Less is asked of a back, which takes no slot."""
        return self.confidence < SURE and self.presence < (SURE if self.is_a(BACK) else _PRESENT)

    @cached_property
    def diagonal(self) -> bool:
        """Whether two of its indices lie in opposite corners."""
        return any(
            abs((a.place + b.place) / 2 - self.centre) < 0.13 * self.height for a, b in combinations(self.indices, 2)
        )

    @property
    def beyond_doubt(self) -> bool:
        """Whether two opposite indices are so clear that no other mark could add anything."""
        return self.diagonal and min(mark.sureness for mark in self.indices) > _CLEAR


def depths(places: ArrayLike, groups: Sequence[Group]) -> Floats:
    """(places, groups): how far inside each card each point lies, in card heights; negative outside it."""
    corners = np.array([group.corners for group in groups], complex).reshape(-1, 4)
    sides = np.roll(corners, -1, 1) - corners
    inwards = sides.conj() / np.maximum(abs(sides), 1e-9)
    pixels = ((np.asarray(places)[:, None, None] - corners) * inwards).imag.min(2)
    return np.asarray(pixels / [group.height for group in groups])


def _misfit(mark: Detection, corners: Corners) -> float:
    """How far a mark's idea of its card is from these corners, in card heights."""
    return _apartness(_aligned(mark.corners, corners), corners) / mark.height


def _cost(a: Detection, b: Detection, agreement: float) -> float:
    """Below 1 if two indices may be corners of one card. The better they agree in name, the less geometry must."""
    if abs(a.place - b.place) < 0.2 * a.height:
        return 0.0 if agreement > 0.5 and abs(a.place - b.place) < 0.1 * a.height else 9.0
    allowed = 1.1 if agreement > 0.5 else 0.45 if agreement > 0.03 else 0.24 if agreement > 0.002 else 0.085
    return _misfit(a, b.corners) / allowed


def _uncrossed(indices: list[Detection]) -> list[Detection]:
    """Without those that lie across a clearer index: only in a fan do indices come close, and then side by side."""
    marks = sorted(indices, key=lambda mark: -mark.sureness)
    places, downs = np.array([mark.place for mark in marks]), np.array([mark.down for mark in marks])
    near = abs(places[:, None] - places) < np.maximum.outer(abs(downs), abs(downs))
    crossed: set[int] = set()
    for at, clearer in np.argwhere(np.tril(near, -1)).tolist():
        if clearer not in crossed and abs(marks[at].down / marks[clearer].down - 1) >= 0.5:
            crossed.add(at)
    return [mark for at, mark in enumerate(marks) if at not in crossed]


def _are_two_cards(a: Group, b: Group) -> bool:
    """For groups that would be joined by two indices which differ in name."""
    if any(abs(x.place - y.place) < 0.42 * x.height for x in a.indices for y in b.indices):
        return True  # No card has two indices so close.
    if min(len(a.indices), len(b.indices)) > 1 and a.probabilities @ b.probabilities < 0.002:
        return True
    if sorted((len(a.indices), len(b.indices))) == [1, 3] and min(a.confidence, b.confidence) < _CERTAIN:
        return False  # A card with three indices has a fourth, which a doubtful one beside it is likely to be.
    both_sure = min(a.confidence, b.confidence) >= SURE and a.best != b.best
    return both_sure and _apartness(_aligned(a.corners, b.corners), b.corners) > _ONE_OUTLINE * a.height


def pair_indices(indices: list[Detection]) -> list[Group]:
    """Gather indices by the card that they are on."""
    indices = _uncrossed(indices)
    group_of = {mark: Group([mark]) for mark in indices}
    if len(indices) < 2:
        return list(group_of.values())
    probabilities, centres = (
        np.array([mark.probabilities for mark in indices]),
        np.array([sum(mark.corners) / 4 for mark in indices]),
    )
    # A matrix product of this size would wake BLAS's threads, which then spin on the core that the readers need.
    agreement = np.einsum("ik,jk->ij", probabilities, probabilities)
    heights = np.array([mark.height for mark in indices])
    near = np.argwhere(abs(centres - centres[:, None]) < heights * np.where(agreement > 0.5, 1.1, 0.45)).tolist()
    pairs = [(agreement[i, j] < 0.5, _cost(indices[i], indices[j], agreement[i, j]), i, j) for i, j in near if i < j]
    for differ, cost, i, j in sorted(pairs):
        a, b = group_of[indices[i]], group_of[indices[j]]
        if cost >= 1 or a is b or (differ and _are_two_cards(a, b)):
            continue
        both = Group(a.indices + b.indices)
        group_of.update(dict.fromkeys(both.indices, both))
    return list(dict.fromkeys(group_of.values()))


def _face_cost(face: Detection, group: Group) -> float:
    """Below 0.1 if the face may be that of the group's card.

    In a fan or a pile several cards fit; the face belongs to the top one, which shows the most indices.
    """
    as_large = face.height < _LARGEST_FACE * group.height
    if group.diagonal and as_large and abs(group.centre - face.place) < 0.1 * face.height:
        return -1.0
    return _misfit(face, group.corners) - 0.12 * min(2, len(group.indices))


def _lies_under(group: Group, face: Detection) -> bool:
    """Whether it is only the corner of another card, which shows beside this face.

    An index on the face is its own, whatever the pips say: half a six looks like a three.
    """
    if group.diagonal or group.face:
        return False
    top = Group([], face)
    differ = top.confidence >= _CERTAIN and group.confidence >= SURE and top.best != group.best
    return differ and bool(depths([mark.place for mark in group.indices], [top]).max() < 0)


def _with_faces(groups: list[Group], faces: list[Detection]) -> list[Group]:
    groups, centres, lone = list(groups), [group.centre for group in groups], []
    for face in sorted(faces, key=lambda mark: -mark.presence):
        near = [at for at, centre in enumerate(centres) if abs(centre - face.place) < 0.42 * face.height]
        near = [at for at in near if not _lies_under(groups[at], face)]
        cost, best = min(((_face_cost(face, groups[at]), at) for at in near), default=(1.0, 0))
        if cost < 0.1 and groups[best].face is None:
            groups[best] = Group(groups[best].indices, face)
        elif all(groups[at].faint for at in near):
            lone.append(Group([], face))
    return groups + lone


def _without_doubles(groups: list[Group]) -> list[Group]:
    """Merge those that lie in one place and have one likeliest name, which a deck holds only once."""
    kept: list[Group] = []
    for group in sorted(groups, key=lambda group: -group.confidence):
        alike = (at for at, other in enumerate(kept) if other.best == group.best and group.confidence > _LIKELY)
        at = next((at for at in alike if abs(kept[at].centre - group.centre) < _DOUBLE * group.height), None)
        if at is None:
            kept.append(group)
        else:
            kept[at] = Group(kept[at].indices + group.indices, kept[at].face or group.face)
    return kept


def _phantom(group: Group, whole: list[Group], sure_heights: list[float]) -> bool:
    """Part of the picture on what is surely a card or, if doubtful, far from the size of the sure cards."""
    doubtful = group.confidence < _CERTAIN
    margin = 0.1 if group.confidence < 0.5 else 0.2  # An outline is only an estimate, and a fan's indices lie near it.
    lone, large = doubtful and len(group.marks) == 1, [other for other in whole if other.height > 2 * group.height]
    for hosts, least in ((large, 0.0), (whole if lone else [], margin)):
        others = [other for other in hosts if other is not group]
        if others and depths([mark.place for mark in group.marks], others).min(0).max() > least:
            return True
    heights = sure_heights or [group.height]
    return doubtful and (
        group.height < 0.45 * min(heights) or (len(group.marks) == 1 and group.height > 1.8 * max(heights))
    )


def whole_cards(groups: list[Group], faces: list[Detection], elsewhere: Sequence[float] = ()) -> list[Group]:
    """Give each face to its card, or make it a card without indices, and drop what cannot be a card.

    Args:
        elsewhere: The heights of the sure cards in other parts of the picture.
    """
    groups = _without_doubles(_with_faces(groups, faces))
    whole = [group for group in groups if len(group.marks) > 1 and group.confidence >= _CERTAIN]
    whole += [group for group in groups if not group.faint and (group.is_a(BACK) or group.is_a(JOKER))]
    heights = [*elsewhere, *(group.height for group in whole)]
    whole += [group for group in groups if group.diagonal and group.face and group not in whole]  # Whatever its name.
    groups = [group for group in groups if not _phantom(group, whole, heights)]
    # Cards pictured on a joker or a box are a fraction of the size of the real ones around them.
    heights = [*elsewhere, *(group.height for group in groups if group.confidence >= _CERTAIN)]
    least = 0.25 * median(heights) if len(heights) >= 4 else 0
    return [group for group in groups if group.height > least]


def seen_card(group: Group) -> SeenCard:
    probabilities, best, sure = group.probabilities, group.best, group.confidence >= SURE
    shared = probabilities[: len(DECK)].reshape(4, 13).copy()
    shared[:, 10:12] += probabilities[len(DECK) :, None] / 2
    trust = min(group.confidence / probabilities[best], 1)  # It may be no card of the deck, and so as like any.
    shared = trust * shared + (1 - trust) / len(DECK)
    ambiguous = best >= len(DECK)
    return SeenCard(
        DECK[best] if sure and not ambiguous else None,
        group.confidence / 2 if ambiguous else group.confidence,
        tuple((corner.real, corner.imag) for corner in group.corners),
        tuple((mark.place.real, mark.place.imag) for mark in group.indices),
        tuple(shared.ravel().tolist()),
        sure and ambiguous,
        whole=group.face is not None or group.diagonal,
        joker=group.is_a(JOKER),
    )
