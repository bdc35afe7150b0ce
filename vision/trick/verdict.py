"""Weighs the stories at one moment, and says whether they agree."""

from collections.abc import Sequence
from dataclasses import dataclass

from fifthcard.core.reasons import Code
from fifthcard.vision.trick import tuning
from fifthcard.vision.trick.stories import Story


@dataclass(frozen=True)
class Verdict:
    """The leading story, and why it cannot be revealed, if it cannot.

    Attributes:
        ranking: Every story with its cost at this moment, best first.
    """

    story: Story
    problem: Code | None
    ranking: list[tuple[float, Story]]


def weigh(stories: Sequence[Story], time: float, stuck: bool) -> Verdict:
    """An answer stands only if every story with another outcome trails it by the margin.

    Args:
        stories: Cheapest first, and last the one that explains nothing.
        stuck: A trick that stays unfinished needs a word of explanation, as when four cards lie there.
    """
    ranking = sorted(((story.cost + _overdue(story, time), story) for story in stories), key=lambda pair: pair[0])
    lowest, best = ranking[0]
    none_fits = lowest + tuning.MARGIN > tuning.UNEXPLAINED
    if stories[0].cost + tuning.MARGIN > tuning.UNEXPLAINED or (none_fits and stuck):
        best = stories[-1]
    elif best.problem is not Code.ROW_CHANGED and (none_fits or best.hidden is None):
        best = stories[0]  # Talk may go on for any time, so that an overdue trick keeps its slots.
    rivals = (story for cost, story in ranking if story.hidden != best.hidden and cost < lowest + tuning.MARGIN)
    rival = next(rivals, None)
    if best.problem or rival is None:
        return Verdict(best, best.problem, ranking)
    reversed_row = rival.members == best.members[::-1]
    return Verdict(best, Code.UNCLEAR_DIRECTION if reversed_row else rival.problem or Code.TWO_READINGS, ranking)


def _overdue(story: Story, time: float) -> float:
    """An unfinished story grows less likely the longer its next card fails to come."""
    if story.problem is not Code.MORE_MAY_COME:
        return 0.0
    expected = max(story.pace, tuning.LONE_PACE if len(story.members) == 1 else tuning.USUAL_PACE)
    paces = (time - story.latest.first) / min(expected, tuning.SLOWEST_PACE)
    return min(max(paces - tuning.OVERDUE_AFTER, 0) * tuning.OVERDUE, tuning.MOST_OVERDUE)


def ripe_at(story: Story, leading_since: float) -> float:
    """When no further card is to be expected: a beat after the cards came to rest, and later if something was odd."""
    if not story.members or story.problem is Code.ROW_CHANGED:
        return leading_since + tuning.BEAT
    latest = story.latest
    wait = min(tuning.BEAT + tuning.ODD_WAIT * max(story.cost - tuning.PLAIN, 0) * story.pace, tuning.LONGEST_WAIT)
    next_card_due = latest.first + tuning.NEXT_CARD_DUE * story.pace
    if story.leftwards is None:
        lying = (member.stays[-1].since for member in story.members if member.in_view and member is not latest)
        at_rest = max([min(latest.stays[0].since, latest.first + tuning.SETTLING), *lying])
        return max(at_rest + tuning.BEAT, min(latest.first + wait, next_card_due))
    at_rest = max(member.stays[-1].since for member in story.members)
    changed_at = max(latest.first, leading_since - tuning.RESTING)
    return max(at_rest + tuning.BEAT, changed_at + wait, next_card_due * story.gradual)
