"""Lists the stories that could be told of the cards seen. Each picks up to four, and explains all the others."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations, pairwise

from fifthcard.core.cards import Card
from fifthcard.core.conventions import Convention
from fifthcard.core.reasons import Code
from fifthcard.vision.trick import tuning
from fifthcard.vision.trick.costs import Evidence, Term, in_turn_terms, rhythm
from fifthcard.vision.trick.layouts import Filling, Visits, as_row, crookedness, filling, unevenness
from fifthcard.vision.trick.others import Claim, other_terms
from fifthcard.vision.trick.visits import Visit


@dataclass(frozen=True)
class Story:
    """One reading of what happened.

    Attributes:
        members: The cards of the trick, in order.
        pace: The seconds from one of them to the next.
        problem: Why it names no hidden card.
        leftwards: For cards read as they lie: whether from the picture's right. None for cards read in turn.
        gradual: Its row came into view bit by bit, so that more of it may still come.
    """

    members: Visits
    terms: tuple[Term, ...]
    pace: float = tuning.USUAL_PACE
    hidden: Card | None = None
    problem: Code | None = None
    leftwards: bool | None = None
    gradual: bool = False

    @cached_property
    def cost(self) -> float:
        return sum(cost for _, cost in self.terms)

    @cached_property
    def latest(self) -> Visit:
        return max(self.members, key=lambda member: member.first)

    @cached_property
    def shown(self) -> tuple[Card, ...]:
        return tuple(member.card for member in self.members if member.card)

    def recast(self, members: Visits, convention: Convention) -> Story:
        """The story as the magician has put it right."""
        return Story(members, (), self.pace, *_outcome(members, convention), self.leftwards)

    def reversed(self, convention: Convention) -> Story:
        return replace(self.recast(self.members[::-1], convention), leftwards=not self.leftwards)

    def __str__(self) -> str:
        manner = {None: "in turn", False: "from the left", True: "from the right"}[self.leftwards]
        terms = ", ".join(f"{name} {cost:.1f}" for name, cost in self.terms if abs(cost) >= 0.05)
        told = " ".join([*map(repr, self.members), manner]) if self.members else "no story"
        return f"{told} -> {self.hidden or self.problem} ({terms})"


def tell(evidence: Evidence, answered: Story | None, backwards: bool) -> list[Story]:
    """Every story worth weighing.

    Args:
        answered: A row that has had its answer and may still be corrected.
        backwards: Rows that do not show their direction are read from the picture's right.
    """
    plain = [visit for visit in evidence.visits if visit.shown and visit.certain and (visit.card or not visit.scenery)]
    doubtful = [visit for visit in evidence.visits if visit not in plain and (visit.shown or not visit.in_view)]
    shown = plain[-tuning.CANDIDATES :]
    glimpses = sorted(doubtful, key=lambda visit: (visit.solid, visit.last))[-tuning.DOUBTFUL_CANDIDATES :]
    stories: list[Story] = []
    for members in _choices(shown, glimpses):
        on_the_table = len(members) == 4 and all(member.in_view for member in members)
        if _repeats_a_card(members) or (_skips(members, shown) > tuning.MOST_SKIPPED and not on_the_table):
            continue
        row = as_row(members) if len(members) > 1 else None
        laid_out = list(_laid_out(row, evidence, backwards)) if row and len(row) == 4 else []
        by_position_only = len(members) == 4 and evidence.convention.order in ("left", "right")
        stories += laid_out or ([] if by_position_only else _in_turn(members, row, evidence, backwards))
    if answered:
        stories += _corrections(answered, shown, evidence)
    hopeful = (story for story in stories if story.cost < tuning.UNEXPLAINED)
    return [*sorted(hopeful, key=lambda story: (story.cost, -len(story.members))), _no_story(shown)]


def _choices(shown: Sequence[Visit], glimpses: Sequence[Visit]) -> Iterator[Visits]:
    """Up to four visits, in order of arrival. Scenery alone begins no trick, and a doubtful card only completes one.

    Four cards that lie there from the start are a trick, but not once another has been answered beside them.
    """
    for count in range(1, 5):
        for members in combinations(shown, count):
            if not all(member.scenery and (count < 4 or member.left_over) for member in members):
                yield members
            for glimpse in glimpses if count == 3 else ():
                yield tuple(sorted((*members, glimpse), key=lambda visit: visit.first))


def _skips(members: Visits, shown: Sequence[Visit]) -> int:
    cards = {member.card for member in members}
    later = (visit for visit in shown if visit.first >= members[0].first and not visit.scenery)
    return sum(visit.card is not None and visit.card not in cards for visit in later)


def _until_hopeless(terms: Iterable[Term]) -> tuple[Term, ...]:
    """The terms, but no more than it takes to rule the story out."""
    kept, total = [], 0.0
    for term in terms:
        kept.append(term)
        if (total := total + term[1]) > tuning.UNEXPLAINED:
            break
    return tuple(kept)


def _no_story(shown: Sequence[Visit]) -> Story:
    problem = Code.TOO_MANY_CARDS if len(shown) > 4 else Code.NO_CLEAR_ORDER
    if any(visit.problem is Code.JOKER for visit in shown):
        problem = Code.JOKER
    return Story((), (("unexplained", tuning.UNEXPLAINED),), problem=problem)


def _outcome(members: Visits, convention: Convention) -> tuple[Card | None, Code | None]:
    cards = [member.card for member in members if member.card]
    if len(members) < 4:
        return None, Code.MORE_MAY_COME
    if any(not member.shown for member in members):
        return None, Code.MISSED_CARD
    if len(cards) < 4:
        return None, min(member.problem for member in members if member.problem)
    hidden = convention.hidden(cards)
    return hidden, None if hidden else Code.IMPOSSIBLE_ROW


def _repeats_a_card(members: Visits) -> bool:
    cards = [member.card for member in members if member.card]
    return len(set(cards)) < len(cards)


def _pace(members: Visits, cast: Visits, evidence: Evidence) -> tuple[float, float]:
    """The pace and its cost. A member that is shown again takes its turn like any other card."""
    began, ended = members[0].first, members[-1].first
    if len(members) == 1:
        starts = [visit.first for visit in evidence.visits if visit.shown and visit.first < began][-3:]
        return rhythm([later - earlier for earlier, later in pairwise(starts)])[0], 0.0
    cards = {member.card for member in cast} - {None}
    turns = [v for v in evidence.visits if v in members or (v.card in cards and began < v.first < ended)]
    times = [turn.first for turn in turns]
    for at in range(1, len(turns) - 1):
        if turns[at].card and not turns[at].shown:  # The glimpse may have come at any moment of its turn.
            times[at] = (times[at - 1] + times[at + 1]) / 2
    return rhythm([later - earlier for earlier, later in pairwise(times)])


def _in_turn(members: Visits, row: Visits | None, evidence: Evidence, backwards: bool) -> Iterator[Story]:
    own = _until_hopeless(in_turn_terms(members, row, evidence))
    if sum(cost for _, cost in own) > tuning.UNEXPLAINED:
        return
    part_of_a_row = row is not None and len(members) < 4
    for cast, refill in _refills(members, evidence):
        if _repeats_a_card(cast):
            continue
        pace, unevenness = _pace(members, cast, evidence)
        others = other_terms(Claim(members, cast, row, pace), evidence)
        terms = _until_hopeless(chain([("rhythm", 0 if part_of_a_row else unevenness)], own, refill, others))
        if row and part_of_a_row and not refill:  # The slots follow a row that is put right before it is finished.
            leftwards, _ = next(_directions(row, evidence, backwards), (False, 0))
            cast = row[::-1] if leftwards else row
        yield Story(cast, terms, pace, *_outcome(cast, evidence.convention))


def _refills(members: Visits, evidence: Evidence) -> Iterator[tuple[Visits, list[Term]]]:
    """The members as they are; then with each later card in the slot of an unreadable one, as that card shown again."""
    yield members, []
    unread = [member for member in members if not member.card and member.shown]
    for again in evidence.visits if len(unread) == 1 and unread[0].problem is not Code.JOKER else ():
        if again.card and again.shown and again.first > unread[0].last and again not in members:
            unasked = again.first < members[-1].first or len(members) < 4
            cost = tuning.REFILL - math.log(unread[0].chance(again.card)) + tuning.REFILL_UNASKED * unasked
            cast = tuple(again if member is unread[0] else member for member in members)
            yield cast, [(f"{unread[0]} shown again", cost)]


def _directions(row: Visits, evidence: Evidence, backwards: bool) -> Iterator[tuple[bool, float]]:
    """Whether the row may be read leftwards or rightwards, and at what cost. Nothing if it is not to be read as one."""
    order = evidence.convention.order
    manner = filling(row, [visit for visit in evidence.visits if visit not in row])
    if order in ("left", "right") or (manner is Filling.TOGETHER and order == "auto"):
        yield backwards, 0.0
    elif manner in (Filling.RIGHTWARDS, Filling.LEFTWARDS):
        yield manner is Filling.LEFTWARDS, 0.0
    elif order == "auto":
        yield False, tuning.FILLED_OUT_OF_TURN
        if manner is Filling.UNCLEAR or backwards:
            yield True, tuning.FILLED_OUT_OF_TURN


def _laid_out(row: Visits, evidence: Evidence, backwards: bool) -> Iterator[Story]:
    for leftwards, cost in _directions(row, evidence, backwards):
        yield _row_story(row, leftwards, [("filled out of turn", cost)], evidence)


def _row_story(row: Visits, leftwards: bool, terms: list[Term], evidence: Evidence) -> Story:
    members = row[::-1] if leftwards else row
    gaps = [later - earlier for earlier, later in pairwise(sorted(visit.first for visit in row))]
    gradual = sum(visit.carried or visit.uncovering > tuning.GRADUAL * min(gaps) for visit in row) > 2
    pace = rhythm(gaps)[0] if gradual else min(max(rhythm(gaps)[0], tuning.USUAL_PACE), tuning.ENDS_AFTER)
    terms = [
        *terms,
        ("uneven", tuning.UNEVEN_ROW * unevenness(row)),
        ("crooked", tuning.CROOKED_ROW * crookedness(row)),
    ]
    later = [visit for visit in evidence.visits if visit.first > max(member.first for member in row)]
    if 0 < sum(member.in_view or any(visit.covers(member) for visit in later) for member in row) < 4:
        terms.append(("a card is missing from the row", tuning.UNEXPLAINED))
    terms += [(f"{visit} only glimpsed", tuning.GLIMPSED_MEMBER) for visit in row if not visit.shown]
    others = other_terms(Claim(members, members, row, max(pace, tuning.TOGETHER)), evidence)
    return Story(
        members,
        _until_hopeless(chain(terms, others)),
        pace,
        *_outcome(members, evidence.convention),
        leftwards,
        gradual,
    )


def _corrections(answered: Story, shown: Sequence[Visit], evidence: Evidence) -> Iterator[Story]:
    """The answered row as it lies now, with other cards in its places for those that have gone."""
    kept = tuple(member for member in answered.members if member.in_view)
    places = [stay.place for member in answered.members for stay in member.rests]
    emptied_at = max((member.last for member in answered.members if not member.in_view), default=0)
    # An unreadable card that came before the place was empty may be the fifth, laid on top.
    comers = (visit for visit in shown if visit.in_view and (visit.card or visit.first > emptied_at + tuning.DEALING))
    fresh = [visit for visit in comers if any(map(visit.place.overlaps, places))]
    for new in combinations(fresh, 4 - len(kept)) if len(kept) >= 2 else ():
        if not _repeats_a_card((*kept, *new)) and (row := as_row((*kept, *new))):
            story = _row_story(row, bool(answered.leftwards), [("replaced", tuning.REPLACED * len(new))], evidence)
            if legible := len(story.shown) == 4:
                yield story
            if story.shown != answered.shown and (story.cost > tuning.ROW_CHANGED or not legible):
                terms = (("the answer no longer holds", tuning.ROW_CHANGED),)
                yield replace(story, terms=terms, hidden=None, problem=Code.ROW_CHANGED)
