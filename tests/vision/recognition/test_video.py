from dataclasses import replace

import cv2
import numpy as np
import pytest

from fifthcard.core.cards import DECK
from fifthcard.core.conventions import Convention
from fifthcard.vision.media.arrays import placement
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.pipeline import Pipeline
from fifthcard.vision.recognition.conditions import trouble_in
from fifthcard.vision.recognition.index_recogniser import IndexRecogniser
from fifthcard.vision.recognition.networks import Networks
from fifthcard.vision.recognition.recogniser import PHOTO, SceneState, frame_settings
from fifthcard.vision.recognition.sightings import View
from fifthcard.vision.recognition.video import VideoRecogniser
from support import photo, sighting


def hints(*pictures):
    frames = (Frame.of(pictures[number // 40].copy(), number / 10) for number in range(40 * len(pictures)))
    steps = Pipeline(Convention()).run(frames)
    return [
        event.reason and event.reason.split(":")[0] for step in steps for event in step.events if event.event == "hint"
    ]


@pytest.mark.parametrize(
    ("pixels", "hint"),
    [
        (photo("") // 5, "too dark"),
        (cv2.GaussianBlur(photo("8S 9C", height=44), (0, 0), 1.5), "too far"),
        (cv2.GaussianBlur(photo("KS", height=330), (0, 0), 10), "too blurred"),
    ],
)
def test_a_hint_comes_with_its_trouble_and_goes_with_it(pixels, hint):
    assert hints(pixels, photo("8S")) == [hint, None]


def test_good_conditions_need_no_hint():
    assert hints(photo(""), photo("8S")) == []


def test_a_faint_shape_beside_a_legible_card_is_no_trouble():
    frame, shape = Frame.of(photo("")), sighting(None, 3, 2).scaled(0.5)
    assert trouble_in(frame, View(faint=(shape,))) == "too_far"
    assert trouble_in(frame, View((sighting("8S", 1, 1),), faint=(shape,))) is None


def test_scenery_that_appears_as_the_camera_wakes_takes_no_slot():
    scenery = photo("2C", poses=[placement(-1.6, -0.5)])
    frames = (Frame.of(scenery if number > 6 else scenery // 50, number / 10) for number in range(30))
    steps = list(Pipeline(Convention()).run(frames))
    assert [str(seen.card) for seen in steps[-1].view.cards] == ["2C"]
    assert [event for step in steps for event in step.events if event.event != "hint"] == []


class DoubtingTheLeft(Networks):
    def detect(self, *arguments):
        found = super().detect(*arguments)
        return replace(found, scores=np.where(found.points[:, 0, 0] < 250, found.scores / 2, found.scores))


def test_on_a_crowded_table_weak_indices_are_read_too():
    names = [str(card) for card in DECK[:40]]
    poses = [placement(0.8 * (at % 10 - 4.5), 1.1 * (at // 10 - 1.5)) for at in range(len(names))]
    pixels = photo(" ".join(names), (1920, 1080), poses, height=110)
    view = IndexRecogniser(DoubtingTheLeft()).recognise(pixels, frame_settings(220, 1920), SceneState())
    assert {str(seen.card): len(seen.indices) for seen in view.cards} == dict.fromkeys(names, 2)


class Misreading:
    """Sees a card come in, and misreads it once as it comes to rest."""

    def __init__(self):
        self._names = iter(["2C", "2C", "2S"])

    def recognise(self, *_):
        return View((sighting(next(self._names, "2C"), 4, 2),))


def test_a_name_that_has_just_replaced_another_is_read_again():
    video = VideoRecogniser(Misreading())
    for number in range(12):
        video.update(Frame.of(np.full((540, 960, 3), 50 * min(number, 2), np.uint8), number / 30))
    assert [str(seen.card) for seen in video.view.cards] == ["2C"]


@pytest.mark.parametrize("mirrored", [False, True])
def test_symmetric_glyphs_do_not_outvote_the_others_however_often_they_are_read(mirrored):
    recogniser, scene, step = IndexRecogniser(Networks()), SceneState(), -1 if mirrored else 1
    recogniser.recognise(photo("2H JH")[:, ::step].copy(), PHOTO, scene)
    the_other_way = photo("8H")[:, ::-step].copy()
    assert {recogniser.recognise(the_other_way, PHOTO, scene).mirrored for _ in range(12)} == {mirrored}


def test_a_change_to_a_camera_that_mirrors_is_followed():
    recogniser, scene = IndexRecogniser(Networks()), SceneState()
    for names in ("2H JH 5S", "7C KD 4S"):
        assert not recogniser.recognise(photo(names), PHOTO, scene).mirrored
    assert recogniser.recognise(cv2.flip(photo("3D 9S QC 6H"), 1), PHOTO, scene).mirrored
