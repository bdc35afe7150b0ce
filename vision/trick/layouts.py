"""How cards lie: whether they form a row or share a spot, and from which end a row was filled."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from itertools import combinations, pairwise
from statistics import median

from fifthcard.vision.recognition.rows import row_order, row_steps
from fifthcard.vision.recognition.sightings import SeenCard
from fifthcard.vision.trick import tuning
from fifthcard.vision.trick.visits import Stay, Visit

Visits = tuple[Visit, ...]


class Filling(Enum):
    """How the places of a row were first filled, in the picture's own directions."""

    TOGETHER = auto()
    RIGHTWARDS = auto()
    NEARLY_RIGHTWARDS = auto()
    LEFTWARDS = auto()
    UNCLEAR = auto()


def lay_together(visits: Sequence[Visit]) -> bool:
    """Whether they were all in their places at once."""
    if all(visit.in_view for visit in visits):
        return True
    return max(visit.stay.since for visit in visits) + tuning.RESTING <= min(visit.stay.until for visit in visits)


def as_row(visits: Sequence[Visit]) -> Visits | None:
    """The cards from the picture's left to its right, if they lay in one row or fan."""
    order = row_order([visit.place for visit in visits]) if lay_together(visits) else None
    return None if order is None else tuple(visits[at] for at in order)


def steps(row: Sequence[Visit]) -> list[float]:
    return row_steps([visit.place for visit in row])


def unevenness(row: Sequence[Visit]) -> float:
    lengths = steps(row)
    sizes = (abs(math.log(a.place.height / b.place.height)) for a, b in pairwise(row))
    return max(0.0, max(math.log(max(lengths) / min(lengths)), *sizes) - math.log(tuning.EVEN_ROW))


def crookedness(row: Visits) -> float:
    first, *middle, last = (complex(*visit.place.centre) for visit in row)
    along = (last - first) / (abs(last - first) or 1)
    furthest = max(abs(((centre - first) * along.conjugate()).imag) for centre in middle)
    return max(0.0, furthest / median(visit.place.height for visit in row) - tuning.STRAIGHT_ROW)


def share_a_spot(visits: Sequence[Visit]) -> bool:
    return all(a.place.distance(b.place) < tuning.ELSEWHERE for a, b in combinations(visits, 2))


def _joins(place: SeenCard, row: Visits) -> bool:
    nearest = min(place.distance(member.place) for member in row)
    if nearest > max(tuning.NEXT_IN_ROW * max(steps(row)), tuning.ELSEWHERE):
        return False
    places = [member.place for member in row]
    return any(map(place.overlaps, places)) or row_order([*places, place]) is not None


def lay_in_the_row(other: Visit, row: Visits) -> bool:
    """Whether another card rested in the row while it was whole."""
    whole_since = max(member.stay.since for member in row) + tuning.RESTING
    return any(
        (stay.until >= whole_since or (other.in_view and stay is other.stay)) and _joins(stay.place, row)
        for stay in other.rests
    )


def lies_beside(other: Visit, row: Visits) -> bool:
    """Whether it is as near to a card of a full row as that card's neighbours are."""
    return len(row) == 4 and any(other.place.distance(member.place) < tuning.BESIDE for member in row)


def stands_apart(other: Visit, members: Visits, row: Visits | None) -> bool:
    """Whether the members form a row or share a spot, and the other card is no part of that."""
    if row:
        return not (lies_beside(other, row) or _joins(other.place, row))
    nearest = min(other.place.distance(stay.place) for member in members for stay in member.rests)
    return nearest > (tuning.ELSEWHERE if len(members) > 1 else tuning.NEIGHBOURING) and share_a_spot(members)


def filling(row: Visits, others: Sequence[Visit]) -> Filling:
    """Places count for more than cards, since cards may have been swapped; but the whole row may have been moved."""
    arrivals = [(_since(visit, visit.stays[0]), visit) for visit in row]
    began = min(visit.first for visit in row)
    fillers = [*row, *(other for other in others if other.shown and other.last > began and not other.in_view)]
    reach = min(tuning.SAME_PLACE, min(steps(row)) / 2)
    for fills in ([_first_fill(visit, fillers, reach) for visit in row], arrivals):
        times = [time for time, _ in fills]
        pushed_along = len({visit for _, visit in fills}) < 3  # One card has been in most of the places.
        if (
            not pushed_along
            and _manners(fills).count(True) >= 2
            and times in (sorted(times), sorted(times, reverse=True))
        ):
            return Filling.RIGHTWARDS if times[0] < times[-1] else Filling.LEFTWARDS
    if _manners(arrivals).count(False) >= 2:
        return Filling.TOGETHER
    leftward_pairs = sum(a > b + tuning.TOGETHER for (a, _), (b, _) in combinations(arrivals, 2))
    return {0: Filling.RIGHTWARDS, 1: Filling.NEARLY_RIGHTWARDS}.get(leftward_pairs, Filling.UNCLEAR)


def _since(visit: Visit, stay: Stay) -> float:
    """What was faintly seen there before the card may have been its back."""
    return max(stay.since, visit.first)


def _first_fill(member: Visit, fillers: Sequence[Visit], reach: float) -> tuple[float, Visit]:
    """When a card first rested where this member lies, and which."""
    fills = [
        (_since(visit, stay), visit)
        for visit in fillers
        for stay in visit.stays
        if stay is member.stay or (stay.restful and stay.place.shift(member.place) < reach)
    ]
    return min(fills, key=lambda fill: fill[0])


def _uncovering(visit: Visit) -> float:
    """It counts for nothing if the card was then seen whole, and moved on to its place."""
    return (
        0.0
        if visit.turned or (any(stay.place.whole for stay in visit.rests[:-1]) and visit.from_under)
        else visit.uncovering
    )


def _manners(fills: Sequence[tuple[float, Visit]]) -> list[bool | None]:
    """For each card after the first: True if it was dealt, False if it came along, and None if that is unclear."""
    manners: list[bool | None] = []
    in_turn = sorted(fills, key=lambda fill: fill[0])
    shortest_gap = min(later - earlier for (earlier, _), (later, _) in pairwise(in_turn))
    # One alone may only have come into focus, and any card takes a moment to show all of itself.
    several_uncovered = sum(_uncovering(visit) > tuning.SWEPT * shortest_gap for _, visit in fills) > 1
    first_on_top = in_turn[0][1].place.whole
    for (before, earlier), (time, visit) in pairwise(in_turn):
        gap = time - before
        uncovering = max(_uncovering(earlier), _uncovering(visit))
        gradual = uncovering > (tuning.GRADUAL * gap if gap > tuning.QUICK else 0)
        swept = several_uncovered and uncovering > tuning.SWEPT * gap
        came_along = gap < tuning.TOGETHER or visit.carried or (swept and (gap < tuning.SWEEP or not visit.whole))
        underneath = first_on_top and not visit.place.whole and visit.place.overlaps(earlier.place)
        manners.append(False if came_along else None if gradual or underneath else True)
    return manners
