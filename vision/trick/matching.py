"""The cost of taking a sighting for a visit's card."""

import math
from collections.abc import Sequence

from fifthcard.vision.recognition.sightings import SeenCard
from fifthcard.vision.trick import tuning
from fifthcard.vision.trick.visits import Visit


def match_cost(time: float, visit: Visit, seen: SeenCard, visits: Sequence[Visit]) -> float:
    """How unlike a visit the sighting is: in name, in place, and in the time since that was last seen.

    Args:
        visits: All that are remembered, since its neighbours tell whether a card can have been covered.
    """
    if seen.card and ((visit.read and seen.card != visit.read) or (_is_clutter(visit) and not seen.unchanged)):
        return math.inf
    if seen.card and visit.read and _never_left(time, visit, seen, visits):
        return min(seen.distance(visit.seen), 1.0)
    if not visit.read and _is_held_before(seen, visit):
        return math.inf
    distance = seen.shift(visit.seen)
    if tuning.MATCH_DISTANCE * distance >= tuning.MATCH_GATE:
        return math.inf
    went_from_rest = visit.stay.restful and visit.seen.shift(visit.place) <= tuning.ON_ITS_SPOT
    on_its_spot = went_from_rest and distance <= tuning.ON_ITS_SPOT
    absence = time - visit.last
    if on_its_spot and _may_be_hidden_there(time, visit, visits):
        absence = min(absence, tuning.GLIMPSE)
    # One card may have been laid on the other, and an unreadable card must keep its own slot.
    unsure_for = time - (visit.last_sure if visit.read else visit.first)
    established = (visit.certain and visit.stay.restful) or visit.presented
    changed = bool(seen.card) != bool(visit.read) and established and unsure_for > tuning.GLIMPSE
    suspect = changed and not (on_its_spot and _lies_among_others(visit, visits))
    cost = tuning.MATCH_DISTANCE * distance + tuning.MATCH_ABSENCE * absence + tuning.MATCH_CHANGE * suspect
    return cost - math.log(visit.likeness(seen)) if cost < tuning.MATCH_GATE else cost


def _is_clutter(visit: Visit) -> bool:
    """Whether it has long been part of the room without ever being clearly a card."""
    return visit.scenery is not None and not visit.certain and visit.duration > tuning.PATIENCE


def _is_held_before(seen: SeenCard, visit: Visit) -> bool:
    """Whether it is far larger than a card that lies there, and so another that is nearer to the camera."""
    lying = visit.certain and visit.stay is visit.stays[-1]
    larger = tuning.NEARER if seen.whole and visit.place.whole else tuning.EVEN_ROW  # Other outlines are guesses.
    return lying and seen.height > larger * max(visit.place.height, visit.stay.anchor.height)


def _never_left(time: float, visit: Visit, seen: SeenCard, visits: Sequence[Visit]) -> bool:
    """A deck holds each card once. One just lost among others, or uncovered in its pile, is the same card."""
    absence = time - visit.last
    if absence <= tuning.DROPOUT or (absence < tuning.MOVED_UNSEEN and _lies_among_others(visit, visits)):
        return True
    if not visit.stay.restful or seen.shift(visit.place) > tuning.STILL:
        return False
    laid = (other for other in visits if other.shown and visit.first < other.first <= visit.stay.until)
    return any(other.place.overlaps(visit.place) and time - other.last < tuning.DEALING for other in laid)


def _may_be_hidden_there(time: float, visit: Visit, visits: Sequence[Visit]) -> bool:
    """Whether its absence from its spot need not mean that it went."""
    if not (visit.read or visit.scenery):
        return time - visit.last < tuning.DROPOUT or _lies_among_others(visit, visits)
    if visit.scenery or _witnesses(visit, visits):
        return True
    return time - visit.last < tuning.COVERED and not any(_carried_off(other, visit) for other in visits)


def _carried_off(other: Visit, visit: Visit) -> bool:
    """Whether a card that lay with this one was seen to leave just as this one was lost."""
    together = other.time_with(visit) > tuning.PATIENCE and abs(other.last - visit.last) < tuning.DROPOUT
    return together and other.certain and other.seen.shift(other.place) > tuning.SAME_PLACE


def _witnesses(visit: Visit, visits: Sequence[Visit]) -> list[Visit]:
    """The trick's other cards that were there when this one was last seen, and still are."""
    others = (other for other in visits if other.in_view and other.shown and not other.scenery)
    return [other for other in others if other is not visit and other.first <= visit.last + tuning.DEALING]


def _lies_among_others(visit: Visit, visits: Sequence[Visit]) -> bool:
    """Whether it has neighbours beside it, unlike a card in a pile."""
    peers = (other for other in _witnesses(visit, visits) if other.role is visit.role and other.first < visit.last)
    return any(not (other.seen.overlaps(visit.place) or other.place.overlaps(visit.place)) for other in peers)
