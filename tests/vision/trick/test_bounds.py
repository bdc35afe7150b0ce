"""The work for a frame stays bounded, however long the show and however many its cards."""

import pytest

from fifthcard.core.cards import DECK
from fifthcard.core.conventions import Convention
from fifthcard.vision.recognition.sightings import View
from fifthcard.vision.trick import performance, stories
from fifthcard.vision.trick.costs import Evidence
from fifthcard.vision.trick.tracker import Tracker
from scenes import dealt, play
from support import sighting


def after_a_parade(cards, frames_each):
    tracker = Tracker()
    for frame in range(30 * cards):
        showing = frame > 30 and frame % 30 < frames_each
        tracker.update(frame / 30, View((sighting(str(DECK[frame // 30 % 52])),) * showing))
    return tracker


def test_old_visits_are_forgotten():
    assert len(after_a_parade(100, 15).visits) == len(after_a_parade(50, 15).visits)


@pytest.mark.parametrize("glimpsed", [False, True])
def test_stories_are_made_of_the_latest_visits_only(monkeypatch, glimpsed):
    def choices(cards):
        tracker, counted = after_a_parade(cards, 15), []
        for visit in tracker.visits[: -3 * glimpsed]:
            visit.last = visit.first + 0.05
        monkeypatch.setattr(stories, "_repeats_a_card", lambda members: counted.append(members) or True)
        stories.tell(Evidence(tuple(tracker.visits), Convention()), None, False)
        return len(counted)

    assert 0 < choices(10) == choices(14)


def test_a_crowded_table_is_not_told_again_at_every_change(monkeypatch):
    told, names = [], [str(card) for card in DECK[:40]]
    monkeypatch.setattr(performance, "tell", lambda *arguments: told.append(arguments) or stories.tell(*arguments))
    play(dealt(names, range(40), pace=0.07), 4)
    assert len(told) < len(names) * 2 / 3
