"""Matches each view's sightings to visits, with one cost and one gate."""

from collections.abc import Sequence

from fifthcard.vision.recognition.sightings import SeenCard, View
from fifthcard.vision.trick import tuning
from fifthcard.vision.trick.matching import match_cost
from fifthcard.vision.trick.visits import Role, Visit

_LONGEST_STEP = 0.07  # Seconds that one sighting can stand for, so that a name always takes two.
_NOWHERE = SeenCard(None, 0.0, ((0, 0), (1, 0), (1, 1), (0, 1)))


class Tracker:
    """Follows every card in view.

    Attributes:
        visits: In order of arrival.
    """

    def __init__(self) -> None:
        self.visits: list[Visit] = []
        self._began: float | None = None
        self._time, self._view = 0.0, View()
        self._matches: dict[Visit, SeenCard] = {}
        self._backs: dict[SeenCard, float] = {}

    def update(self, time: float, view: View) -> None:
        if self._began is None:
            self._began, self._time = time, time - 1 / 30
        step, self._time = min(max(time - self._time, 1e-3), _LONGEST_STEP), time
        if view is not self._view or any(seen.card != visit.read for visit, seen in self._matches.items()):
            self._matches = self._match(time, view)
            self._view = view
        self._backs = {back: seen_at for back, seen_at in self._backs.items() if time - seen_at < tuning.DEALING}
        self._backs.update(dict.fromkeys(view.backs, time))
        for visit, seen in sorted(self._matches.items(), key=lambda match: match[0].first):
            brought_in = seen.whole and seen.shift(visit.entrance) > tuning.SAME_PLACE  # Unlike a pattern in the room.
            faint = seen in view.faint
            visit.faint_for += step if faint else 0
            if not visit.read and (brought_in or not faint):
                if seen.whole and not (visit.solid or visit.presented):  # Until now it may have been the wall behind.
                    visit.first = max(visit.first, time - tuning.GLIMPSE)
                visit.solid = True
                visit.clear += step if seen.whole and not self._overlaid(visit, seen) else 0
                visit.companions.update(self._matches)
            visit.add(time, step, seen)
            if visit.ambiguous and view.v_rank and not visit.read:
                visit.settle_v(view.v_rank)
            self._review_scenery(time, visit, seen)
        self.visits.sort(key=lambda visit: visit.first)
        for visit in [visit for visit in self.visits if visit.in_view and time - visit.last > tuning.DROPOUT]:
            visit.depart()
            self._forget(visit)

    def open_visits(self) -> list[Visit]:
        """Those that stories must account for. A card that has only just appeared is not yet among them."""
        unused = (visit for visit in self.visits if visit.role not in (Role.USED, Role.DISMISSED))
        return [visit for visit in unused if visit.shown or not visit.in_view or visit.duration >= tuning.PATIENCE]

    def arriving(self, time: float, known: Sequence[Visit]) -> bool:
        """Whether another card, or what may prove to be one, has only just appeared."""
        if time > self._time:  # The source has ended.
            return False
        present = (visit for visit in self.visits if visit.last == time or (visit.in_view and visit.solid))
        others = (visit for visit in present if visit not in known and not visit.scenery)
        return any(self._time - other.first < (tuning.BEAT if other.shown else tuning.PATIENCE) for other in others)

    def unseen(self, time: float, before: Visit | None) -> Visit:
        """Add a visit for a card that the camera missed."""
        visit = Visit(time, before.place if before else _NOWHERE, {})
        visit.in_view = False
        self.visits.append(visit)
        return visit

    def reopen(self, visits: list[Visit]) -> None:
        """Open used visits again, in place of any that came after them."""
        for visit in self.open_visits():
            visit.role = visit.role if visit.scenery else Role.USED
        for visit in visits:
            visit.role = Role.OPEN
        self.visits = sorted({*self.visits, *visits}, key=lambda visit: visit.first)

    def _match(self, time: float, view: View) -> dict[Visit, SeenCard]:
        sightings = [*view.cards, *(seen for seen in view.faint if not any(map(seen.overlaps, view.cards)))]
        costs = [
            (cost, number, at)
            for at, visit in enumerate(self.visits)
            for number, seen in enumerate(sightings)
            if (cost := match_cost(time, visit, seen, self.visits)) < tuning.MATCH_GATE
        ]
        matches, unmatched = dict[Visit, SeenCard](), dict(enumerate(sightings))
        for _, number, at in sorted(costs):
            if number in unmatched and self.visits[at] not in matches:
                matches[self.visits[at]] = unmatched.pop(number)
        present = (visit for visit in self.visits if visit.in_view or visit in matches)
        neighbours = {visit: visit.outlined(matches.get(visit, visit.seen)) for visit in present}
        for seen in sorted(unmatched.values(), key=lambda seen: seen.centre[0], reverse=view.mirrored):
            visit = Visit(time, seen, neighbours)
            visit.turned = any(back.distance(seen) < tuning.SAME_PLACE for back in self._backs)
            if seen.unchanged or time - (self._began or 0) <= tuning.OPENING:
                visit.scenery = seen
            self.visits.append(visit)
            matches[visit] = seen
        return matches

    def _overlaid(self, visit: Visit, seen: SeenCard) -> bool:
        """Whether a sure card lies on it. A shape that came later and shows steadily lies on that card instead."""
        steady = visit.duration > tuning.RESTING and visit.seen_for > visit.duration - tuning.GLIMPSE
        tops = (top for other, top in self._matches.items() if not (steady and other.first < visit.first))
        return any(top.card and top.whole and top.overlaps(seen) for top in tops if top is not seen)

    def _review_scenery(self, time: float, visit: Visit, seen: SeenCard) -> None:
        """Decide, after a sighting, whether the visit is part of the room."""
        if seen.unchanged and not (seen.card or visit.scenery) and time - visit.first < tuning.GLIMPSE:
            visit.scenery = seen  # It first showed while a passing card still covered a part of it.
        if visit.scenery and visit.first > (self._began or 0) + tuning.OPENING and self._came_in(visit, seen):
            visit.scenery = None
        if visit.scenery and self._picked_up(visit, visit.scenery):
            visit.scenery, visit.first = None, visit.stay.since

    def _came_in(self, visit: Visit, seen: SeenCard) -> bool:
        """Whether a card moves as soon as it is seen. A pale one can pass for the pale wall that was there before."""
        return visit.duration < tuning.PATIENCE and seen.shift(visit.entrance) > tuning.STILL

    def _picked_up(self, visit: Visit, spot: SeenCard) -> bool:
        """Whether scenery has come to rest elsewhere. If other cards moved meanwhile, so did the camera."""
        if visit.place.shift(spot) < tuning.ELSEWHERE:
            return False
        others = [other for other in self._matches if other is not visit and other.first < visit.stays[0].until]
        if others and all(other.stays[-1].since > visit.stays[0].until - tuning.RESTING for other in others):
            visit.scenery = visit.place
            return False
        return True

    def _forget(self, gone: Visit) -> None:
        """Drop a visit that was noise or a poor reading of the card that lies there, and the oldest of all."""
        misread = gone.duration < tuning.RESTING or not gone.read
        on_the_spot = (other for other in self.visits if other.read and other.seen.shift(gone.seen) <= tuning.STILL)
        if gone.duration < tuning.NOISE or (
            misread
            and any(
                other.first < gone.first and other.last > gone.last and other not in gone.companions
                for other in on_the_spot
            )
        ):
            self.visits.remove(gone)
        alike = [visit for visit in self.visits if not visit.in_view and visit.certain == gone.certain]
        for visit in alike[: -tuning.REMEMBERED]:
            visit.neighbours, visit.companions = {}, set()
            self.visits.remove(visit)
