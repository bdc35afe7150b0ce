"""What a recogniser reports about one picture."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from fifthcard.core.cards import DECK, Card

Point = tuple[float, float]
Quad = tuple[Point, ...]

PLACES = {card: number for number, card in enumerate(DECK)}
_CENTRE_ERROR = 0.35  # Card heights, for an outline that hangs from one index.
_OVERLAP, _SAME_PLACE = 0.55, 0.2  # Card heights between centres.


@dataclass(frozen=True)
class SeenCard:
    """One physical card. Positions are in the picture's pixels.

    Attributes:
        card: Its name, or None if it cannot be read for sure.
        confidence: The probability that ``guess`` is right.
        quad: Its corners, clockwise, starting at one end of a short side.
        indices: The centres of the corner indices found on it.
        probabilities: The probability of each card of ``DECK``; empty if nothing is known beyond ``card``.
        ambiguous: It is a clear V, which is a jack in French and a queen in Dutch.
        whole: Most of its face is in view: the face itself was found, or two opposite indices were.
        joker: It is a joker, and so has no name.
        unchanged: In a video: that part of the picture still looks as it did in the first frame.
    """

    card: Card | None
    confidence: float
    quad: Quad
    indices: tuple[Point, ...] = ()
    probabilities: tuple[float, ...] = field(default=(), repr=False)
    ambiguous: bool = False
    unchanged: bool = False
    whole: bool = True
    joker: bool = False

    @cached_property
    def guess(self) -> Card | None:
        """The likeliest name, sure or not."""
        return self.card or (DECK[self.probabilities.index(max(self.probabilities))] if self.probabilities else None)

    def chance(self, card: Card) -> float:
        if self.probabilities:
            return self.probabilities[PLACES[card]]
        return float(card == self.card) if self.card else 1 / len(DECK)

    @cached_property
    def centre(self) -> Point:
        return sum(x for x, _ in self.quad) / 4, sum(y for _, y in self.quad) / 4

    @cached_property
    def height(self) -> float:
        a, b, c, d = self.quad
        return max(1.0, (math.dist(a, d) + math.dist(b, c)) / 2)

    def scaled(self, factor: float) -> SeenCard:
        return self.transformed(((factor, 0, 0), (0, factor, 0)))

    def transformed(self, affine: Sequence[Sequence[float]]) -> SeenCard:
        (a, b, c), (d, e, f), *_ = affine
        quad, indices = (
            tuple([(a * x + b * y + c, d * x + e * y + f) for x, y in points]) for points in (self.quad, self.indices)
        )
        return replace(self, quad=quad, indices=indices)

    def moved_to(self, corners: Iterable[Sequence[float]]) -> SeenCard:
        return replace(self, quad=tuple((x, y) for x, y in corners))

    def distance(self, other: SeenCard) -> float:
        """From centre to centre, in card heights."""
        return math.dist(self.centre, other.centre) * 2 / (self.height + other.height)

    def overlaps(self, other: SeenCard) -> bool:
        """Whether one card covers part of the other, as in a fan or a pile."""
        return self.distance(other) < _OVERLAP

    def index_shift(self, other: SeenCard) -> float:
        """Between the nearest of their indices, in card heights; infinite if either shows none."""
        return min((math.dist(a, b) for a in self.indices for b in other.indices), default=math.inf) / self.height

    def shift(self, other: SeenCard) -> float:
        """How far the card has moved, in card heights: by its indices if it shows any, as they are the more exact."""
        if not (self.indices and other.indices):
            return self.distance(other)
        distance = self.distance(other)  # The nearest indices may be those of opposite corners.
        return min(max(self.index_shift(other), distance - _CENTRE_ERROR), distance + 0.05)


@dataclass(frozen=True)
class View:
    """The cards in one picture.

    Attributes:
        mirrored: The picture is a mirror image, so that the camera's left is on its right.
        v_rank: What a V stands for, 11 or 12, once that is settled.
        faint: Things that are somewhat like cards, but not enough to be reported as unreadable ones.
        backs: The cards that lie face down. ``cards`` are those that lie face up.
    """

    cards: tuple[SeenCard, ...] = ()
    mirrored: bool = False
    v_rank: int | None = None
    faint: tuple[SeenCard, ...] = ()
    backs: tuple[SeenCard, ...] = ()

    def with_those_of(self, earlier: View) -> View:
        """This view of a part of the picture, with the cards from elsewhere that it has not found again."""

        def joined(fresh: tuple[SeenCard, ...], known: tuple[SeenCard, ...]) -> tuple[SeenCard, ...]:
            return (*(card for card in known if all(card.distance(other) > _SAME_PLACE for other in fresh)), *fresh)

        cards, faint = joined(self.cards, earlier.cards), joined(self.faint, earlier.faint)
        return replace(self, cards=cards, faint=faint, backs=joined(self.backs, earlier.backs))
