"""What it costs to say that some cards were shown in turn. Each term of a cost has a name."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from fifthcard.core.conventions import Convention
from fifthcard.vision.trick import tuning
from fifthcard.vision.trick.layouts import (
    Visits,
    as_row,
    lay_together,
    share_a_spot,
    stands_apart,
    steps,
)
from fifthcard.vision.trick.visits import Role, Visit

Term = tuple[str, float]


@dataclass(frozen=True)
class Evidence:
    """All that the stories must account for.

    Attributes:
        visits: Those not yet used, in order of arrival.
        outages: When the camera was lost, and for how many seconds.
    """

    visits: Visits
    convention: Convention
    outages: tuple[tuple[float, float], ...] = ()


def rhythm(gaps: Sequence[float]) -> tuple[float, float]:
    """The pace that fits the gaps best, and what their unevenness then costs."""

    def cost(pace: float) -> float:
        return sum(min(tuning.RHYTHM * math.log(gap / pace) ** 2, tuning.PAUSE) for gap in gaps)

    gaps = sorted(max(gap, tuning.GLIMPSE) for gap in gaps)
    means = [math.prod(gaps[:count]) ** (1 / count) for count in range(1, len(gaps) + 1)]
    pace = min([*means, *gaps], key=cost, default=tuning.USUAL_PACE)
    return pace, cost(pace) + sum(math.log(gap / tuning.LONG_TALK) for gap in gaps if gap > tuning.LONG_TALK)


def in_turn_terms(members: Visits, row: Visits | None, evidence: Evidence) -> Iterator[Term]:
    """What speaks against these cards' having been shown one after another."""
    for member in members:
        if not member.card and member.clear < tuning.NOISE:
            yield f"{member} faint", tuning.FAINT_MEMBER
        elif not member.shown:
            yield f"{member} only glimpsed", tuning.GLIMPSED_MEMBER
        if member.role is Role.FIFTH:
            yield f"{member} is the last fifth card", tuning.FIFTH_AS_MEMBER
        if member.scenery and not row and not _made_way(member, members):
            yield f"{member} is scenery", tuning.SCENERY_MEMBER
    if any(member.shown and taken_back(member, members[:at], evidence) for at, member in enumerate(members[:-1])):
        yield "left out of turn", tuning.LEFT_OUT_OF_TURN
    for time, seconds in evidence.outages:
        if members[0].first < time < members[-1].first:
            yield "camera lost", tuning.OUTAGE * seconds
    if len(members) < 4:
        return
    together = any(b.first - a.first < tuning.TOGETHER or b.carried for a, b in pairwise(members))
    if together or (lay_together(members) and _rearranged(members)):
        yield "not in turn", tuning.NOT_IN_TURN
    if taken_back(members[-1], members[:-1], evidence) or (
        not lay_together(members) and _side_by_side(as_row(members[1:]))
    ):
        yield "left out of turn", tuning.LEFT_OUT_OF_TURN
    if any(_replaced(*members[at : at + 3]) for at in (0, 1)):
        yield "one replaced", tuning.LEFT_OUT_OF_TURN
    usual = median(member.duration for member in members[:3])
    brief = (member for member in members[:3] if member.shown and member.duration < tuning.BRIEF * usual)
    if any(not member.in_view for member in brief) and not lay_together(members[:2]):
        yield "one shown briefly", tuning.BRIEF_MEMBER
    if odd := next((member for member in members if _odd_one_out(member, members)), None):
        lying = any(
            odd.time_with(member) > tuning.PATIENCE or (odd.in_view and member.in_view)
            for member in members
            if member is not odd
        )
        yield f"{odd} the odd one out", tuning.LYING_APART if lying else tuning.ODD_ONE_OUT


def _made_way(first: Visit, members: Visits) -> bool:
    """Whether the second card took its place, as that of a first card which is already up when the source begins."""
    return (
        first.card is not None
        and not first.left_over
        and first is members[0]
        and first.place.distance(members[1].place) < tuning.NEIGHBOURING
        and members[1].first - tuning.ENDS_AFTER < first.last < members[-1].first
    )


def _replaced(member: Visit, successor: Visit, following: Visit) -> bool:
    """Whether the next card took its very place although that is no pile, since the one after was laid beside it."""
    on_the_spot = member.place.shift(successor.place) < tuning.ON_ITS_SPOT
    return on_the_spot and lay_together((successor, following)) and not share_a_spot((successor, following))


def _rearranged(members: Visits) -> bool:
    """Whether a card was moved after the next had come. Those of a pile or a hand may slip about a little."""
    reach = tuning.ELSEWHERE if share_a_spot(members) else tuning.SAME_PLACE
    return any(
        stay.restful and stay.until > following.first + tuning.RESTING and stay.place.shift(member.place) > reach
        for member, following in pairwise(members)
        for stay in member.stays
    )


def _odd_one_out(member: Visit, members: Visits) -> bool:
    rest = tuple(other for other in members if other is not member)
    if _dealt_along(rest):
        return stands_apart(member, rest, rest)
    held_there = any(stay.place.distance(rest[0].place) < tuning.ELSEWHERE for stay in member.rests)
    return share_a_spot(rest) and stands_apart(member, rest, None) and not held_there


def _side_by_side(row: Visits | None) -> bool:
    return row is not None and max(steps(row)) < tuning.NEIGHBOURING and not share_a_spot(row)


def _dealt_along(visits: Visits) -> bool:
    """Whether they were dealt side by side, from one end to the other."""
    return (row := as_row(visits)) in (visits, visits[::-1]) and _side_by_side(row)


def taken_back(visit: Visit, members: Sequence[Visit], evidence: Evidence) -> bool:
    """Whether it went while an earlier member stayed, and was not merely covered by the next card.

    A card that takes its very place, beside cards that keep places of their own, replaces it.
    """
    stayed = [member for member in members if member.first < visit.first and member.outlasted(visit)]
    if not stayed:
        return False
    followers = (other for other in evidence.visits if visit.first < other.first < visit.last + tuning.DEALING)
    on_top = [other for other in followers if other.certain and other.place.overlaps(visit.place)]
    in_a_pile = any(member.place.overlaps(visit.place) for member in stayed)
    replaced = not in_a_pile and any(other.place.shift(visit.place) < tuning.SAME_PLACE for other in on_top)
    return replaced or not on_top
