"""Follows a show: times, views and commands in, events out. No pixels and no clock."""

import logging
import math
from functools import partial

from fifthcard.core.conventions import Convention
from fifthcard.core.explanations import other_readings
from fifthcard.core.reasons import Code
from fifthcard.vision.recognition.rows import reads_backwards
from fifthcard.vision.recognition.sightings import View
from fifthcard.vision.trick import tuning
from fifthcard.vision.trick.announcer import Announcer
from fifthcard.vision.trick.answer import Answer
from fifthcard.vision.trick.commands import Command, edit
from fifthcard.vision.trick.costs import Evidence
from fifthcard.vision.trick.events import Event
from fifthcard.vision.trick.stories import Story, tell
from fifthcard.vision.trick.tracker import Tracker
from fifthcard.vision.trick.verdict import Verdict, ripe_at, weigh
from fifthcard.vision.trick.visits import Role, Visit

_log = logging.getLogger(__name__)
_LOGGED_STORIES = 4


class Performance:
    """Follows one trick after another.

    Args:
        on_cue: Hold each answer back from the audience until the ``cue`` command.
    """

    def __init__(self, convention: Convention, on_cue: bool = False) -> None:
        self._convention, self._on_cue = convention, on_cue
        self._tracker, self._announcer = Tracker(), Announcer()
        self._reversed = self._mirrored = False
        self._lost = self._leading_since = 0.0
        self._outages: tuple[tuple[float, float], ...] = ()
        self._answer: Answer | None = None
        self._told: object = None
        self._told_at, self._stale = -math.inf, False
        self._stories: list[Story] = []
        self._verdict = Verdict(Story((), ()), None, [])

    @property
    def _now(self) -> float:
        """The logic's clock, which unlike the source's runs on while the camera is lost."""
        return self._announcer.time + self._lost

    @property
    def _current(self) -> Answer | None:
        return self._answer if self._answer and not self._answer.over else None

    def update(self, time: float, view: View) -> list[Event]:
        self._announcer.time, self._mirrored = time, view.mirrored
        self._tracker.update(self._now, view)
        return self._advance(self._now)

    def interrupt(self, seconds: float) -> None:
        """Take note that the camera has been lost for so long since the last view."""
        self._outages = (*self._outages[-tuning.REMEMBERED :], (self._now, seconds))
        self._lost += seconds

    def finish(self) -> list[Event]:
        """The source has ended, so that no further card will come."""
        return self._advance(math.inf)

    def _advance(self, now: float) -> list[Event]:
        visits = self._tracker.open_visits()
        self._check_fifth(visits, now)
        story = self._weigh(visits, now)
        if self._stale:
            return self._announcer.take()
        ripe = now >= ripe_at(story, self._leading_since) and not self._tracker.arriving(now, story.members)
        coming_clear = not ripe and self._answer is not None and self._answer.may_be_repeated_by(story)
        if self._is_news(story, visits) and not coming_clear:
            self._announce(story, ripe)
        elif ripe and len(story.members) == 4 and self._answer:
            self._answer.adopt(story, visits)
        self._end(story, visits)
        return self._announcer.take()

    def _weigh(self, visits: list[Visit], now: float) -> Story:
        answer = self._current
        row = answer.story if answer and answer.story.leftwards is not None else None
        backwards = reads_backwards(self._convention.order, self._mirrored) != self._reversed
        facts = row, backwards, [visit.state() for visit in (*visits, *(row.members if row else ()))]
        putting_off = len(visits) >= tuning.CROWD and now - self._told_at < tuning.RETELL_EVERY
        self._stale = facts != self._told and putting_off
        if facts != self._told and not putting_off:
            evidence = Evidence(tuple(visits), self._convention, self._outages)
            self._told, self._told_at, self._stories = facts, now, tell(evidence, row, backwards)
        four_in_view = sum(visit.shown and visit.in_view and not visit.scenery for visit in visits) >= 4
        joker_seen = any(visit.certain and visit.problem is Code.JOKER and not visit.scenery for visit in visits)
        before, self._verdict = self._verdict.story, weigh(self._stories, now, four_in_view or joker_seen)
        if (before.members, before.hidden) != (self._verdict.story.members, self._verdict.story.hidden):
            self._leading_since = self._now
            self._log()
        return self._verdict.story

    def _log(self) -> None:
        for cost, story in self._verdict.ranking[:_LOGGED_STORIES]:
            _log.info("%6.1f s  %4.1f  %s", self._announcer.time, cost, story)

    def _is_news(self, story: Story, visits: list[Visit]) -> bool:
        if story.members:
            begun = any(member.distinct for member in story.members)  # Many things are faintly cards.
            return (begun or self._has_open_slots) and (self._answer is None or self._answer.is_about_more(story))
        strangers = sum(v.shown and v.certain and v.role is Role.OPEN and not v.scenery for v in visits)
        four_in_view = sum(visit.shown and visit.in_view for visit in visits) >= 4
        return strangers > 1 or self._has_open_slots or (four_in_view and not self._answer)

    @property
    def _has_open_slots(self) -> bool:
        return bool(self._announcer.slots) and not self._current

    def _announce(self, story: Story, ripe: bool) -> None:
        """Bring the slots up to date. Then reveal, or give the magician the likely card and the reason to wait."""
        correcting = any(member.role is Role.USED for member in story.members)
        if not correcting:  # A row that is being put right keeps its slots until it has its new answer.
            if self._current:
                self._close(self._current)
            self._announcer.fill_slots([member for member in story.members if member.shown])
        if ripe and self._verdict.problem in (None, story.problem) and story.problem in (None, Code.IMPOSSIBLE_ROW):
            self._conclude(story)
            return
        self._announcer.guess(story)
        if ripe and story.problem is not Code.MORE_MAY_COME and self._announcer.withhold(self._verdict.problem):
            self._log()
            if self._current:
                self._current.withdrawn = True

    def _conclude(self, story: Story) -> None:
        self._log()
        self._announcer.fill_slots(story.members)
        self._announcer.clear(story.shown)
        if story.hidden:
            self._announcer.emit("reveal", shown=story.shown, hidden=story.hidden, held=self._on_cue or None)
        else:
            self._announcer.emit("withheld", Code.IMPOSSIBLE_ROW, shown=story.shown)
        self._answer = Answer(story, self._now, held=self._on_cue and story.hidden is not None)
        self._answer.adopt(story, self._tracker.open_visits())
        self._check_fifth(self._tracker.open_visits(), self._now)

    def _check_fifth(self, visits: list[Visit], now: float) -> None:
        if not (answer := self._answer):
            return
        if answer.confirm(visits):
            self._announcer.emit("confirmed", card=answer.story.hidden)
        elif (other := answer.differ(visits, self._stories, now)) and other.card:
            why = other_readings(answer.story.shown, other.card, self._convention)
            explained = {"reason": why, "code": Code.OTHER_READING} if why else {}
            self._announcer.emit("differs", card=other.card, hidden=answer.story.hidden, **explained)

    def _end(self, story: Story, visits: list[Visit]) -> None:
        """A trick with an answer, or beyond all hope of one, ends once its cards have been gone for a while."""
        answer = self._current
        hopeless = self._announcer.problem and (not story.members or story.problem is Code.JOKER)
        if not (answer or hopeless):
            return
        times = [visit.last for visit in visits if visit.shown and not (answer and visit.scenery)]
        times += [answer.active_at, *(member.last for member in answer.story.members)] if answer else []
        if self._now - max(times, default=0) < tuning.ENDS_AFTER:
            return
        for visit in visits:
            if not visit.in_view and (not answer or visit.role is Role.REPEAT):
                visit.role = Role.USED
        if answer:
            self._close(answer)
        else:
            waiting = self._answer.story.hidden if self._answer and self._answer.held else None
            self._announcer.reset(Code.TRICK_OVER, waiting)

    def _close(self, answer: Answer) -> None:
        answer.over = True
        self._announcer.reset(Code.TRICK_OVER, answer.story.hidden)

    def command(self, time: float, command: Command) -> list[Event]:
        self._announcer.time, self._told_at = time, -math.inf
        match command.verb:
            case "cue":
                self._cue()
            case "reverse":
                self._reverse()
            case "new":
                self._begin_anew()
                if any(visit.in_view and visit.shown and not visit.scenery for visit in self._tracker.visits):
                    self._announcer.emit("hint", Code.CARDS_IGNORED)
            case "reread":
                self._begin_anew()
                self._tracker = Tracker()
            case _:
                self._edit(command)
        return self._advance(self._now)

    def _cue(self) -> None:
        if self._answer and self._answer.held:
            self._answer.held, self._answer.active_at = False, self._now
            self._announcer.emit("cue")

    def _reverse(self) -> None:
        self._reversed = not self._reversed
        from_the_right = reads_backwards(self._convention.order, self._reversed)
        self._announcer.emit("hint", Code.READING_FROM_RIGHT if from_the_right else Code.READING_FROM_LEFT)
        if self._current and self._current.story.leftwards is not None:
            self._conclude(self._current.story.reversed(self._convention))

    def _begin_anew(self) -> None:
        for visit in self._tracker.visits:
            visit.role = Role.DISMISSED
        self._answer = None
        self._announcer.reset(Code.NEW_TRICK)

    def _edit(self, command: Command) -> None:
        """Undo, swap or set. With no newer slots, that mends the answered trick, however long ago it was."""
        mended = self._answer if self._current or not self._announcer.slots else None
        story = mended.story if mended else self._verdict.story
        members = [member for member in story.members if member.shown]
        if not members and command.verb == "undo":
            self._begin_anew()
            return
        if problem := edit(members, command, partial(self._tracker.unseen, self._now)):
            self._announcer.emit("hint", problem)
            return
        if mended:
            self._answer = None
            self._tracker.reopen(members)
            self._announcer.clear(mended.story.shown)
            self._announcer.fill_slots(members)
            if mended.over:  # Some displays have cleared their slots.
                self._announcer.clear()
        if len(members) == 4 and all(member.card for member in members):
            self._conclude(story.recast(tuple(members), self._convention))
