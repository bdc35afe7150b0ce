"""A finished trick, and what the cards after it mean for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from fifthcard.vision.trick import tuning
from fifthcard.vision.trick.stories import Story
from fifthcard.vision.trick.visits import Role, Visit


@dataclass
class Answer:
    """The last finished trick. Its story names no hidden card if the row was impossible.

    Attributes:
        active_at: When it was last revealed or cued.
        held: It waits for the cue.
        over: The view has been clear for a while since, or the next trick has begun.
        withdrawn: Its row has changed, and the displays no longer show it.
        differing: The card that was taken for a wrong fifth one.
    """

    story: Story
    active_at: float
    held: bool
    over: bool = False
    withdrawn: bool = False
    confirmed: bool = False
    differing: Visit | None = None

    def adopt(self, story: Story, visits: Sequence[Visit]) -> None:
        """The story's cards are used up, and so is whatever it explained. What still lies about becomes scenery."""
        self.story = story
        for visit in visits:
            if visit.card == story.hidden and visit.first > story.latest.first:
                continue
            if visit in story.members or not visit.in_view:
                visit.role = Role.USED
            else:
                visit.scenery, visit.left_over = visit.place, True

    def _newcomers(self, visits: Sequence[Visit]) -> list[Visit]:
        since = (self.differing or self.story.latest).first
        named = (visit for visit in visits if visit.card and visit.shown and visit.role is Role.OPEN)
        return [visit for visit in named if visit.first > since and not visit.scenery]

    def confirm(self, visits: Sequence[Visit]) -> bool:
        """Say whether the next card has just proved to be the hidden one."""
        for visit in () if self.over else visits:
            visit.role = Role.REPEAT if visit.card in self.story.shown else visit.role
        newcomers = self._newcomers(visits)
        if self.confirmed or not newcomers or newcomers[0].card != self.story.hidden:
            return False
        # After another card, or after only some of the four again, it may as well belong to the next trick.
        repeats = sum(visit.role is Role.REPEAT for visit in visits)
        after_others = self.differing or 0 < repeats < len(self.story.members)
        self.confirmed, newcomers[0].role = True, Role.OPEN if after_others else Role.FIFTH
        return True

    def differ(self, visits: Sequence[Visit], stories: Sequence[Story], now: float) -> Visit | None:
        """Another card, once it has stayed alone, and so is neither the next trick's first nor a replacement."""
        if self.confirmed or self.differing or not self.story.hidden or len(newcomers := self._newcomers(visits)) != 1:
            return None
        replacing = any(story.hidden and newcomers[0] in story.members for story in stories)
        if not replacing and now - newcomers[0].first > tuning.BREAK * max(self.story.pace, tuning.USUAL_PACE):
            self.differing = newcomers[0]
        return self.differing

    def is_about_more(self, story: Story) -> bool:
        """Whether a story is about more than this trick and what may be its fifth card."""
        if len(story.members) == 4:
            return self.over or self.withdrawn or story.shown != self.story.shown
        if self._may_mend_the_row(story):
            return False
        if len(story.members) == 1:
            return (
                self.over
                and not self.held
                and story.latest.role is not Role.FIFTH
                and story.latest.first > self.active_at
            )
        return self.over or any(member.role is not Role.REPEAT for member in story.members)

    def may_be_repeated_by(self, story: Story) -> bool:
        """Whether the story is the same four once more, as far as its cards can be read."""
        if self.over or self.withdrawn or not story.shown or len(story.members) < 4:
            return False
        pairs = zip(story.members, self.story.shown)
        return all(member.role is Role.REPEAT and member.card == card for member, card in pairs if member.card)

    def _may_mend_the_row(self, story: Story) -> bool:
        """Whether its cards came to places of the answered row, of which at most one card has gone."""
        row = self.story.members
        watched = not self.over and self.story.leftwards is not None and sum(not card.in_view for card in row) <= 1
        return watched and all(any(member.place.overlaps(card.place) for card in row) for member in story.members)
