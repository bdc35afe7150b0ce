"""The scores that the shipped weights have reached, and must not fall below."""

import json
import subprocess
import sys

import pytest

import fifthcard
from fifthcard.core.cards import join
from fifthcard.datasets.rendering.scripts import CASES
from fifthcard.vision.recognition.loading import load_recogniser
from fifthcard.vision.recognition.recogniser import SceneState, frame_settings
from support import SHARED, av, needs_shared

pytestmark = pytest.mark.slow


def score(cli, *arguments):
    return json.loads(cli("eval", *arguments, "--json").out)


def test_rendered_photos(cli, tmp_path):
    cli("render", tmp_path / "set", "--count", "150", "--seed", "7")
    result = score(cli, tmp_path / "set")
    assert result["exact"] >= 0.96
    assert (result["wrong_cards"], result["dropped_cards"]) == (0, 0)
    assert (result["rows_in_order"], result["tricks_wrong"]) == (result["rows_exact"], 0)


def test_rendered_performances(cli):
    result = score(cli, "--performances", len(CASES))
    assert result["wrong"] == 0
    assert result["withheld"] <= 2


@needs_shared
def test_real_photos(cli):
    result = score(cli, SHARED / "photos" / "dev")
    assert result["exact"] >= 0.997
    assert result["wrong_cards"] == 0
    assert (result["rows_in_order"], result["tricks_wrong"]) == (result["rows_exact"], 0)
    reading = fifthcard.read(SHARED / "photos" / "dev" / "d01" / "008.jpg")
    assert join([*reading.cards, reading.hidden]) == "AH KD 9D JS 4H"


@needs_shared
def test_real_photos_under_hard_conditions(cli, tmp_path):
    subprocess.run([sys.executable, SHARED / "degrade.py", SHARED / "photos" / "dev", tmp_path], check=True)
    for condition in ("far", "moving", "dim", "mirrored"):
        result = score(cli, tmp_path / condition)
        assert result["exact"] >= 0.993, condition
        assert result["images_with_wrong_cards"] == 0, condition
        assert result["rows_in_order"] == result["rows_exact"], condition


@needs_shared
def test_real_photos_under_stage_light(cli, tmp_path):
    degrade = [sys.executable, SHARED / "degrade.py", SHARED / "photos" / "dev", tmp_path, "--harder"]
    subprocess.run(degrade, check=True)
    result = score(cli, tmp_path / "coloured")
    assert result["exact"] >= 0.99
    assert result["wrong_cards"] == 0


@needs_shared
def test_real_photos_of_tight_fans_and_odd_decks(cli):
    result = score(cli, SHARED / "photos" / "dev-hard")
    least = {"jumbo-fans": 0.97, "fans": 1, "casino": 1, "russian": 1, "crops": 0.92, "novelty": 0.8}
    assert [name for name, share in least.items() if result["by_source"][name]["exact"] < share] == []
    assert result["wrong_cards"] == 0
    assert result["dropped_cards"] <= 2


@needs_shared
def test_real_clips(cli):
    result = score(cli, SHARED / "videos")
    assert (result["right"], result["wrong"], result["exact"]) == (22, 0, 1)
    assert result["median_likely_delay"] <= 0.15
    assert result["median_delay"] <= 0.8
    hard = score(cli, SHARED / "videos-hard")
    assert (hard["right"], hard["wrong"]) == (1, 0)


@needs_shared
@pytest.mark.parametrize("name", ["no-cards-bottles.mp4", "no-cards-room.mp4"])
def test_a_card_free_clip_has_no_card_and_takes_no_slot(name):
    assert {event.event for event in fifthcard.watch(SHARED / "videos" / name)} <= {"hint"}
    with av.open(str(SHARED / "videos" / name)) as file:
        for number, frame in enumerate(file.decode(video=0)):
            settings = frame_settings(frame.width / (4 if number % 4 else 13), frame.width)
            view = load_recogniser().recognise(frame.to_ndarray(format="bgr24"), settings, SceneState())
            assert [seen.card for seen in view.cards if seen.card] == []
