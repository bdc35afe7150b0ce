"""What it costs a story to explain every other card that was seen."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from fifthcard.core.cards import DECK
from fifthcard.core.reasons import Code
from fifthcard.vision.recognition.rows import overlapping
from fifthcard.vision.trick import tuning
from fifthcard.vision.trick.costs import Evidence, Term, taken_back
from fifthcard.vision.trick.layouts import Visits, lay_in_the_row, lay_together, lies_beside, share_a_spot, stands_apart
from fifthcard.vision.trick.visits import Role, Visit

_SINGLY = 4  # More earlier cards than this can only be explained all together.


@dataclass(frozen=True)
class Claim:
    """What a story says of its own cards.

    Attributes:
        members: As they were first seen.
        cast: The same, but with a card that was shown again in the slot of an unreadable one.
        row: The members from left to right, if they lie in a row.
    """

    members: Visits
    cast: Visits
    row: Visits | None
    pace: float

    @cached_property
    def opening(self) -> Visit:
        return min(self.members, key=lambda member: member.first)

    @cached_property
    def closing(self) -> Visit:
        return max(self.members, key=lambda member: member.first)


def other_terms(claim: Claim, evidence: Evidence) -> Iterator[Term]:
    """The cheapest explanation of each other visit, or of the earlier ones together."""
    earlier: dict[Visit, Term] = {}
    for other in reversed(evidence.visits):
        if other in claim.members or other in claim.cast:
            continue
        in_the_row = claim.row is not None and lay_in_the_row(other, claim.row)
        before = other.first < claim.opening.first and not in_the_row
        options = [("unexplained", tuning.UNEXPLAINED_CARD)]
        one_of_many = before and len(earlier) >= _SINGLY
        if not (other.named or one_of_many or _came_in_its_stead(other, claim)):
            options += _as_noise(other, claim, in_the_row)
            options += (_in_the_row if in_the_row else _elsewhere)(other, claim, evidence)
        why, cost = min(options, key=_cost)
        if before and cost >= tuning.APART:
            earlier[other] = f"{other} {why}", cost
        else:
            yield f"{other} {why}", cost
    if earlier:
        together = min(_as_earlier([*reversed(earlier)], claim, evidence), key=_cost)
        yield from earlier.values() if sum(map(_cost, earlier.values())) < _cost(together) else [together]


def _cost(term: Term) -> float:
    return term[1]


def _as_noise(other: Visit, claim: Claim, in_the_row: bool) -> Iterator[Term]:
    if other.problem is Code.JOKER and (other.certain or (other.shown and other.whole and not other.in_view)):
        return
    lasted = other.in_view or not any(member.outlasted(other) for member in claim.members)
    oversized = other.place.height > tuning.LARGEST_EDGE * max(member.place.height for member in claim.members)
    background = oversized or (other.scenery and not claim.opening.scenery)
    may_be_an_edge = other.distinct or overlapping([member.place for member in claim.members])
    edge_in_a_fan = in_the_row and other.shown and may_be_an_edge and lasted and not background
    if other.scenery and not (other.card or other.place.indices or claim.opening.scenery):
        yield "a shape in the room", tuning.APART
    had_a_turn = _held_like_a_member(other, claim)
    if not (other.certain or edge_in_a_fan or had_a_turn):
        yield "faint", 0.0  # It may have been no card at all, or the edge of a known one. Rooms are full of those.
    if any(_half_covered(other, member, claim) for member in claim.members):
        yield "a covered card, misread", tuning.MISREAD_UNDER
    if other.in_view:
        return
    of_another_design = had_a_turn and not other.distinct  # One of the deck is plainly a card, even when unreadable.
    if not (other.card or of_another_design) and any(_adjoins(other, member) for member in claim.members):
        yield "a poor look", tuning.POOR_LOOK * (other.duration / claim.pace) ** 2
    if any(_misread_of(other, member) for member in claim.members):
        yield "misread in motion", tuning.POOR_LOOK * (other.seen_for / claim.pace) ** 2
    paces = min(other.duration, other.seen_for) / min(claim.pace, tuning.USUAL_PACE)
    yield "fleeting", tuning.FLEETING * paces**2


def _held_like_a_member(other: Visit, claim: Claim) -> bool:
    """Whether a doubtful shape had a turn of its own, as large as the first member and on its spot."""
    opening = claim.opening
    as_large = abs(math.log(other.place.height / opening.place.height)) < math.log(tuning.EVEN_ROW)
    alone = not other.in_view and all(other.time_with(member) < tuning.GLIMPSE for member in claim.members)
    return other.presented and alone and as_large and other.place.overlaps(opening.place)


def _came_in_its_stead(other: Visit, claim: Claim) -> bool:
    """Whether a doubtful shape lay where a member then showed, so that the member may have come before another."""
    if claim.row or other.certain or other.in_view or not other.presented:
        return False
    heirs = (member for member in claim.members if member.first > other.first and _adjoins(other, member))
    return any(
        other.first + tuning.PATIENCE < between.first < heir.first and not between.place.overlaps(heir.place)
        for heir in heirs
        for between in claim.members
    )


def _adjoins(other: Visit, member: Visit) -> bool:
    pause = max(other.first - member.last, member.first - other.last)
    return member.card is not None and abs(pause) < tuning.DROPOUT and other.place.overlaps(member.place)


def _alike(other: Visit, member: Visit) -> bool:
    """Whether it has the member's rank or suit."""
    return bool(
        other.card and member.card and (other.card.rank == member.card.rank or other.card.suit == member.card.suit)
    )


def _misread_of(other: Visit, member: Visit) -> bool:
    """Whether it is like the member, and was on its spot as that came or went, but never at rest there."""
    in_passing = other.seen_for < tuning.SETTLING and other.time_with(member) > -tuning.GLIMPSE
    return _alike(other, member) and in_passing and any(stay.place.overlaps(member.place) for stay in other.stays)


def _half_covered(other: Visit, member: Visit, claim: Claim) -> bool:
    """Whether it is a corner like the member's that has shown in its stead, since a later card was laid on that."""
    if other.whole or not _alike(other, member) or other.time_with(member) > tuning.DROPOUT:
        return False
    on_top = (later for later in claim.members if member.first < later.first <= other.first and later.whole)
    return other.place.overlaps(member.place) and any(later.place.overlaps(member.place) for later in on_top)


def _in_the_row(other: Visit, claim: Claim, evidence: Evidence) -> Iterator[Term]:
    """Explanations of a card that lay in the row beside the members."""
    removed = all(member.outlasted(other) for member in claim.members)
    removed = removed or (other.in_view and stands_apart(other, claim.members, claim.row))
    if len(claim.members) == 4:
        tucked_in = not other.card and all(member.role is Role.USED for member in claim.members)
        if removed:
            yield "taken from five", min(_as_fifth(other, claim.members, evidence), tuning.FIFTH_REMOVED)
        elif other.first > claim.closing.first and (any(map(other.covers, claim.members)) or tucked_in):
            yield "the fifth card, over the row", _as_fifth(other, claim.cast, evidence)
    elif removed:
        yield "taken back", tuning.TAKEN_BACK
    elif other.scenery or other.role is Role.FIFTH:
        yield "left lying", tuning.APART


def _elsewhere(other: Visit, claim: Claim, evidence: Evidence) -> Iterator[Term]:
    members, finished = claim.members, len(claim.members) == 4
    if other.scenery and other.in_view and finished and not claim.row and not share_a_spot(members):
        yield "among scattered cards", tuning.APART
        return
    last_fifth = other.role is Role.FIFTH and not _lifted_off(claim.opening, other, evidence)
    if other.scenery or last_fifth or (other.role is Role.REPEAT and other.first < claim.opening.first):
        yield "scenery, or of the last trick", 0.0
        return
    for member in claim.cast:
        if other.card and other.card == member.card and other.first > member.first:
            yield "shown again", tuning.SHOWN_AGAIN if member in members else 0.0  # The program asks for that.
    alongside = any(other.time_with(member) >= tuning.NOISE for member in members)
    if (alongside or other.duration < tuning.PATIENCE) and stands_apart(other, members, claim.row):
        yield "apart", tuning.APART
    replaced = finished and claim.row and other.last > claim.opening.first and all(m.outlasted(other) for m in members)
    if replaced or taken_back(other, members, evidence):
        yield "taken back", tuning.TAKEN_BACK
    if finished and other.first > claim.closing.first:
        between = (visit for visit in evidence.visits if claim.closing.first < visit.first < other.first)
        if all(visit.card != other.card for visit in between):
            yield "the fifth card", _as_fifth(other, claim.cast, evidence)


def _lifted_off(member: Visit, other: Visit, evidence: Evidence) -> bool:
    """Whether the member was taken back from on top of the other card, which may then be the first of a pile."""
    return other.place.overlaps(member.place) and taken_back(member, (other,), evidence)


def _as_fifth(other: Visit, members: Visits, evidence: Evidence) -> float:
    """The cost of its being the members' hidden card, whichever card an unreadable member is."""
    unread, known = [member for member in members if not member.card], [member.card for member in members]
    any_card = math.log(len(DECK))
    if len(unread) > 1:
        return any_card
    guesses = {card: unread[0].chance(card) for card in DECK if card not in known} if unread else {DECK[0]: 1.0}
    named = evidence.convention.named
    chance = sum(p * other.chance(named([own or card for own in known])) for card, p in guesses.items())
    cost = -math.log(chance)
    may_be_a_joker = any(member.certain or member.presented for member in unread)  # After which any card may come.
    return min(cost, any_card) if may_be_a_joker else cost


def _as_earlier(visits: list[Visit], claim: Claim, evidence: Evidence) -> Iterator[Term]:
    """Explanations of all the cards before a story at once: they were no part of it."""
    opening, latest = claim.opening, visits[-1]
    paces = max(opening.first - latest.first, tuning.NOISE) / max(claim.pace, tuning.BEAT)
    closeness = math.log(tuning.BREAK / paces) / math.log(tuning.BREAK / tuning.NO_BREAK)
    yield "earlier", tuning.EARLIER + (tuning.UNEXPLAINED_CARD - tuning.EARLIER) * min(max(closeness, 0), 1)
    row = claim.row or ()
    in_a_row = len(row) > 2 and not any(visit.in_view and lies_beside(visit, row) for visit in visits)
    swept_up = len(visits) > 1 and lay_together(visits[-2:]) and max(v.last for v in visits) < opening.first
    if in_a_row or (swept_up and not latest.in_view and sum(bool(visit.card) for visit in visits) > 1):
        yield "cleared away", tuning.CLEARED
    fifths = (visit for visit in evidence.visits if visit.role is Role.FIFTH and visit is not opening)
    if opening.card and any(opening.card == start.card for start in (visits[0], *fifths)):
        yield "begun again", tuning.BEGUN_AGAIN
