"""Finds the cards in a fan that show an edge but no index, so that five cannot pass for four."""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np

from fifthcard.vision.media.arrays import Floats, Image
from fifthcard.vision.recognition.inputs import EDGE, Pyramid, fan_anchor
from fifthcard.vision.recognition.networks import Networks
from fifthcard.vision.recognition.rows import row_order, row_places, row_steps
from fifthcard.vision.recognition.sightings import Point, SeenCard

_HANDS = (4, 5)  # The numbers of cards that are decoded or encoded.
_WIDEST_STEP = 0.47  # Card heights, at the median. In a wider spread every face shows.
_SURE = 0.75
_GAP, _SURE_IN_A_GAP = 1.55, 0.1  # Where one step is so much longer than the others, far less evidence is needed.
_TUCKED = 0.07  # Card heights by which the unseen card is taken to lie behind the one in front of it.
_CROWDED = 0.13  # Card heights between two indices that leave no room for an edge.


def unnamed_cards(networks: Networks, pixels: Image, cards: Sequence[SeenCard]) -> list[SeenCard]:
    """An unreadable card behind each card of a fan that has one there."""
    if len(cards) not in _HANDS or not all(card.card and card.indices for card in cards):
        return []
    if all(card.whole for card in cards) or (order := row_order(cards)) is None:
        return []
    if median(row_steps([cards[at] for at in order])) > _WIDEST_STEP:
        return []
    places = row_places(cards)
    indices = [min(card.indices, key=lambda at: abs(complex(*at) - place)) for card, place in zip(cards, places)]
    anchors = np.array([fan_anchor(np.array(index), np.array(card.quad)) for index, card in zip(indices, cards)])
    chances = networks.read(Pyramid(pixels), anchors, EDGE).kinds[:, EDGE]
    return [
        _behind(card, index, anchor[0])
        for card, index, anchor, chance in zip(cards, indices, anchors, chances)
        if chance > _needed(index, anchor[0], indices)
    ]


def _needed(index: Point, across: Floats, indices: Sequence[Point]) -> float:
    """The probability from which a card is believed in, given the room between this index and the next behind it."""
    offsets = np.subtract(indices, index)
    room = np.hypot(*offsets[offsets @ across < 0].T)
    if not len(room):
        return _SURE
    if room.min() < _CROWDED * np.hypot(*across):
        return math.inf  # The half-covered index there is a named card's.
    usual = median(min(math.dist(one, other) for other in indices if other is not one) for one in indices)
    return _SURE_IN_A_GAP if room.min() > _GAP * usual else _SURE


def _behind(card: SeenCard, index: Point, across: Floats) -> SeenCard:
    *quad, moved_index = ((x, y) for x, y in (np.array([*card.quad, index]) - _TUCKED * across).tolist())
    return SeenCard(None, 0.0, tuple(quad), (moved_index,), whole=False)
