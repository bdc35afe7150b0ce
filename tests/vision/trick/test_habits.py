"""Seeded habits and whole shows, simulated with dropped, unread and misread sightings."""

import pytest

from fifthcard.core.conventions import PRESETS, Convention
from fifthcard.datasets.rendering.habits import HABITS, habit_script
from fifthcard.datasets.rendering.simulation import simulated_views
from fifthcard.datasets.scoring.clips import judge, judge_simulated, totals
from fifthcard.vision.trick.performance import Performance


@pytest.mark.parametrize("name", HABITS)
def test_a_habit_gives_its_tricks_and_no_other(name):
    for seed in range(3):
        script, performance = habit_script(seed, Convention(), [name]), Performance(Convention())
        events = [
            event for time, view in simulated_views(script, seed, 0.3) for event in performance.update(time, view)
        ]
        assert judge(name, events + performance.finish(), script.tricks).exact, seed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("convention", "seeds"), [(Convention(), range(600)), (PRESETS["chased"]._replace(key="sum"), range(150))]
)
def test_faulty_sightings_give_no_wrong_reveal(convention, seeds):
    result = totals([judge_simulated(seed, convention) for seed in seeds])
    assert result["wrong"] == 0
    assert result["right"] >= 0.98 * result["tricks"]
